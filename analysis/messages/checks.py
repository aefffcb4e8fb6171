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
    """`row_noun` is the study's word where each row is one subject, and otherwise "row"."""

    kind = "rows_dropped"
    few = note(
        "{lost:of {row_noun}} of {rows:count} ({share:percent}) {lost:is|are} left out for missing values in"
        " {gaps:and}."
    ).answering(
        "data",
        "Some {row_nouns} were left out for missing values.",
        figure="{lost:count} of {rows:count} left out ({share:percent})",
    )
    some = few.but("The results describe only {row_nouns} with no gaps. {cure}")
    many = some.but(verdict="concern").answering(
        "data",
        "So many {row_nouns} were left out for missing values that the rest may not stand for them all.",
        figure="{lost:count} of {rows:count} left out ({share:percent})",
        fault="too many {row_nouns} were left out",
    )
    unlike = concern(
        "{lost:of {row_noun}} of {rows:count} ({share:percent}) {lost:is|are} left out for missing values in"
        " {gaps:and}. Their {prediction} is {theirs:{kind}}, against {ours:{kind}} in the {row_nouns} used.",
        some.advice,
    ).answering(
        "data",
        "The {row_nouns} left out for missing values fared differently from those that were used.",
        figure="{prediction!c} {theirs:{kind}} in the {lost:count} left out, {ours:{kind}} in the rest",
        fault="the {row_nouns} left out differ from the rest",
    )
    fill = Message("Fill in the missing values, if they can be found.")
    do_without = Message(
        "Fill in the missing values, or do without {columns:and}, which would regain {regained:count} of the"
        " {lost:count}."
    )
    no_size = note("“{column}” is zero in {rows:of row}. Such rows carry no information and are left out.")
    no_exposure = note(no_size.text, kind="exposure_not_positive")


class RateUnit:
    kind = "rate_unit"
    multiples = concern(
        "“{outcome}” × “{exposure}” implies {events:count} events, in multiples of {factor:count}.",
        "Intervals and tests rest on that number. Check what the rate is per (1, 100, 1,000 …).",
    ).answering(
        "data",
        "The rates seem to be on another scale than the study says, which would overstate the events.",
        figure="{events:count} events, in multiples of {factor:count}",
        fault="the unit of the rate is in doubt",
    )
    fractions = concern(
        "“{outcome}” × “{exposure}” implies {events:count} events, but not in whole numbers.",
        multiples.advice,
    ).answering(
        "data",
        "The rates do not work out to whole numbers of events, so their scale may be wrong.",
        figure="{events:count} events implied",
        fault="the unit of the rate is in doubt",
    )


class Predictors:
    identifier = concern(
        "“{column}” has a different whole number for every {row_noun}, like an identifier.",
        "Remove it unless it is a real measurement.",
    ).answering(
        "data",
        "“{column}” is used to predict, but looks like an ID number.",
        fault="a predictor looks like an ID number",
    )
    unused_exposure = concern(
        "“{column}” looks like time at risk, but the model treats all {row_nouns} as equally exposed.",
        "If it is, make it the exposure, so that rates are compared rather than counts.",
    ).answering(
        "data",
        "“{column}” looks like time at risk, but the model takes no account of it.",
        fault="it seems to ignore time at risk",
    )
    rare_level = note(
        "“{column}” has {count:a level|levels} with few {evidences}: {levels:and}."
        " {count:Its effect is|Their effects are} known only roughly."
    )
    rare_levels_to_pool = rare_level.but(
        "Merge them only if they belong together by what they mean.", kind="rare_level"
    )
    level_size = Message("{level} ({amount:of {evidence}})")
    dummy_columns = note("{columns:and} look like levels of one category.", "Test them together as a group.")
    constant = note(
        "Left out of the model for having the same value for every {row_noun} used: {columns:and}."
    )
    aliased = note(
        "Left out of the model for adding nothing to the predictors before them: {terms:and 10}.",
        "Predictions are unharmed, but their effects cannot be told apart from those of the others. Keep"
        " whichever you need.",
    )
    aliased_part = note(aliased.text, aliased.advice, kind="aliased")


class FewEvents:
    few_events = too_little_data(
        "With only {count:of {noun}}, no estimate, test or validation figure can be relied on.",
        "Collect more data before drawing conclusions.",
    ).answering("size", "There are too few {noun}s to rely on any result.", figure="{count:of {noun}}")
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
    ).answering(
        "data",
        "Some values of “{column}” are new to the model, so it could not be tested on them.",
        figure="{levels}",
        fault="it does not know some values of “{column}”",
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
    certain_and_wrong = certain_predictions.but(verdict="concern", kind="certain_predictions").answering(
        "data",
        "Some predictions claimed certainty and proved wrong.",
        figure="{wrong:count} of {count:count} wrong",
        fault="some predictions of certainty were wrong",
    )
    in_file = Message("In {file}: {sentence}")
    unlike_case = Message("The model has seen little like this {columns:and}. Check the value and its unit.")


class Failure:
    refused = concern("{section} could not be done. {reason}").answering(
        "data", "One part of the checking could not be done: {section}.", fault="a check could not be done"
    )
    section_failed = concern(
        "{section} could not be computed for these data ({error}).",
        "The other sections are unaffected. Try a simpler model.",
    ).answering(
        "data", "One part of the checking could not be done: {section}.", fault="a check could not be done"
    )
