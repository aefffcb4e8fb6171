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
        "Check that these are the {units} that you meant to study. A standardised difference is the"
        " gap between two groups in standard deviations; beyond ±0.2 it is worth a look."
    )


class SampleSize:
    lead = Message(
        "A model with {parameters:of candidate parameter} needs about {needed:of {noun}} like these, and"
        " there are {available:count}."
    )
    lead_without_signal = Message(
        "These predictors show no clear signal. Were it moderate, {parameters:of candidate parameter} would"
        " need about {needed:of {noun}}; a weaker one needs more. There are {available:count}."
    )
    criteria = Message({"logistic": "Riley’s criteria", "poisson": "Criteria, in events"})
    shrinkage = Message("Little overfitting: expected shrinkage of {limit} or more")
    optimism = Message("Optimism in Nagelkerke R² of {limit} or less")
    overall_risk = Message("Overall risk known to within ±{limit}")
    overall_rate = Message("Overall rate known to within ±{limit:percent0}")
    given = Message("the value given in the study")
    own = Message("this model’s own, adjusted for optimism")
    cautious = Message(
        {
            "logistic": "{share:percent0} of the largest possible, since this model shows no clear signal",
            "poisson": "taken as a χ² of {share} for each event, since this model shows no clear signal",
        }
    )
    assumes = Message(
        {
            "logistic": "Assumes a Cox–Snell R² of {cox_snell:fixed4}, of a possible {largest:fixed3}:"
            " {origin}.",
            "poisson": "The strength of the predictors is {origin}.",
        }
    )
    inflated = Message(
        "Sizes are multiplied by {effect:fixed2}, since the rows vary more than independent ones would."
    )
    guide = Message(
        "Every parameter considered counts, even one that selection removes. The answer depends on the"
        " assumed R², which is best taken from earlier studies."
    )
    methods = method(
        {
            "logistic": "Sample size was judged by Riley’s criteria, assuming a Cox–Snell R² of"
            " {cox_snell:fixed3} ({origin}).",
            "poisson": "Sample size was judged by the events needed to know the overall rate within 20% and"
            " for a shrinkage of 0.9, which is Logitcheck’s own form for counts of Riley’s criteria.",
        },
        Reference.RILEY_SIZE,
    )
    validation_lead = Message("The model is tested on {extent}.")
    validation_guide = Message(
        "The precision of a validation depends mostly on the number of events, not of rows."
    )
