"""The sections on the data and on their size."""

from logitcheck.analysis.messages.message import Message, method
from logitcheck.analysis.messages.references import Reference


class Data:
    every_row = Message("All {read:count} rows")
    some_rows = Message("{used:count} of the {read:count} rows ({share:percent})")
    lead = Message(
        {
            "logistic": "{rows} of {file} were used, with {target} in {extent}.",
            "poisson": "{rows} of {file} were used, with {extent}.",
        }
    )
    first_cause = Message("A row with several causes counts under the first.")
    with_event = Message({"logistic": "Event", "poisson": "Any event"})
    guide = Message(
        "Check that these are the people or items that you meant to study. A standardised difference is the"
        " gap between two groups in standard deviations; beyond ±0.2 it is worth a look."
    )


class SampleSize:
    lead = Message(
        "A model with {parameters:of candidate parameter} needs about {needed:of {unit}} like these, and"
        " there are {available:count}."
    )
    shrinkage = Message("Little overfitting: expected shrinkage of {limit} or more")
    optimism = Message("Optimism in Nagelkerke R² of {limit} or less")
    overall_risk = Message("Overall risk known to within ±{limit}")
    given = Message("the value given in the study")
    own = Message("this model’s own, adjusted for optimism")
    cautious = Message("{share:percent0} of the largest possible, since this model shows no clear signal")
    assumes = Message(
        "Assumes a Cox–Snell R² of {cox_snell:fixed4}, of a possible {largest:fixed3}: {origin}."
    )
    repeated = Message("Sizes are multiplied by {effect:fixed2} for the repeated rows.")
    guide = Message(
        "Every parameter considered counts, even one that selection removes. The answer depends on the"
        " assumed R², which is best taken from earlier studies."
    )
    methods = method(
        "Sample size was judged by Riley’s criteria, assuming a Cox–Snell R² of {cox_snell:fixed3}"
        " ({origin}).",
        Reference.RILEY_SIZE,
    )
    validation_lead = Message("The model is tested on {extent}.")
    validation_guide = Message(
        "The precision of a validation depends mostly on the number of events, not of rows."
    )
