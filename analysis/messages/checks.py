"""What the checks before fitting say."""

from logitcheck.analysis.messages.message import Message, concern, note, too_little_data


class Extent:
    """How much data there is, as part of a sentence."""

    subjects = Message("{subjects:of {unit}}")
    related = Message("{subjects:of {unit}} from {independent:count} {clusters}")
    events = Message("{events:of event} in {subjects}")
    exposed = Message("{events:of event} in {subjects} with total {exposure} {total:number}")
    share = Message({"logistic": "{events:count} of {subjects}", "poisson": "{extent}"})
    predicting = Message("Predicting {target}: {extent}, {parameters:of parameter}")
    validating = Message("Validating predictions of {target}: {extent}")


class LostRows:
    kind = "rows_dropped"
    few = note(
        "{lost:of row} of {rows:count} ({share:percent}) {lost:is|are} left out for missing values in"
        " {gaps:and}."
    )
    many = few.but(
        "The results describe complete rows only. Fill the gaps, or do without the column that has most.",
        "concern",
    )
    unlike = concern(
        "{lost:of row} of {rows:count} ({share:percent}) {lost:is|are} left out for missing values in"
        " {gaps:and}. They have the event in {theirs:percent}, against {ours:percent} in the rows used.",
        many.advice,
    )
    no_size = note("“{column}” is zero in {rows:of row}. Such rows carry no information and are left out.")
    no_exposure = note(no_size.text, kind="exposure_not_positive")


class RateUnit:
    kind = "rate_unit"
    multiples = concern(
        "“{outcome}” × “{exposure}” implies {events:count} events, in multiples of {factor:count}.",
        "Intervals and tests rest on that number. Check what the rate is per (1, 100, 1,000 …).",
    )
    fractions = concern(
        "“{outcome}” × “{exposure}” implies {events:count} events, but not in whole numbers.",
        multiples.advice,
    )


class Predictors:
    identifier = concern(
        "“{column}” has a different whole number in every row, like an identifier.",
        "Remove it unless it is a real measurement.",
    )
    unused_exposure = concern(
        "“{column}” looks like time at risk, but the model treats all rows as equally exposed.",
        "If it is, make it the exposure, so that rates are compared rather than counts.",
    )
    rare_level = too_little_data(
        "“{column}” has {count:a level|levels} with few {evidence}s: {levels:and}.",
        "Their effects are known only roughly. Merge a level only with one that is like it.",
    )
    level_size = Message("{level} ({amount:of {evidence}})")
    dummy_columns = note("{columns:and} look like levels of one category.", "Test them together as a group.")
    constant = note("Left out of the model for having the same value in every row used: {columns:and}.")
    aliased = concern(
        "Left out of the model for adding nothing to the predictors before them: {terms:and 10}.",
        "Their effects cannot be told apart from those of the others. Keep whichever you need.",
    )
    aliased_part = note(aliased.text, aliased.advice, kind="aliased")


class FewEvents:
    few_events = too_little_data(
        "With only {count:of {noun}}, no estimate, test or validation figure can be relied on.",
        "Collect more data before drawing conclusions.",
    )
    per_parameter = too_little_data(
        "There are {count:of {noun}} for {parameters:of predictor parameter}: {each:fixed1} each, where"
        " {least} is a common minimum.",
        "Expect overfitting. Use fewer predictors, chosen without looking at the outcome, or more data.",
        kind="sample_size",
    )


class Applying:
    """A model as it stands, meeting a file."""

    predicted_rates = note(
        "“{column}” is read as a predicted rate per {per:label} of “{exposure}”.",
        "If it holds expected counts, choose no exposure.",
    )
    unseen_level = concern(
        "The model has not seen these levels of “{column}”, so their rows are left out: {levels}.",
        "If they are other names for the model’s levels, match them.",
    )
    certain_predictions = note(
        {
            "logistic": "{count:of prediction} of exactly 0 or 1, of which {wrong:count} proved wrong, count"
            " in every measure but the calibration slope, intercept and curve.",
            "poisson": "{count:of prediction} of exactly 0, of which {wrong:count} proved wrong, count in"
            " every measure but the calibration slope, intercept and curve.",
        },
        "Supply the predictions with more decimals, if they were rounded.",
    )
    certain_and_wrong = certain_predictions.but(verdict="concern", kind="certain_predictions")
    in_file = Message("In {file}: {sentence}")
    unlike_case = Message("The model has seen little like this {columns:and}. Check the value and its unit.")


class Failure:
    refused = concern("{section} could not be done. {reason}")
    section_failed = concern(
        "{section} could not be computed for these data ({error}).",
        "The other sections are unaffected. Try a simpler model.",
    )
