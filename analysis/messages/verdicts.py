"""Verdicts on the sample’s size, on usefulness, and on other groups, places and times."""

from logitcheck.analysis.messages.message import Message, concern, no_concern, note, too_little_data


class Where:
    new_data = Message("on the new data")
    later = Message("in the later rows")


class Size:
    kind = "sample_size"
    _asks = "The criteria ask for {needed:of {noun}}, and there are {available:count}."
    _only = "A model this large needs about {needed:of {noun}}, and there are only {available:count}."
    _fewer = (
        "Use at most {parameters:of parameter}, chosen without looking"
        " at the outcome, or collect about {lacking:of more {noun}}."
    )
    enough = no_concern(_asks).answering(
        "size", "A model this large needs about {needed:of {noun}}, and there are {available:count}."
    )
    nearly = note(_asks + " That is somewhat short.").answering(
        "size",
        "Somewhat fewer than the {needed:of {noun}} advised for a model this large: there are"
        " {available:count}.",
    )
    too_complex = too_little_data(_asks, _fewer).answering("size", _only)
    too_complex_and_small = too_little_data(
        _asks,
        "Collect at least {at_least:of more {noun}} and use at most {parameters:of parameter} (about one for"
        " each predictor), chosen from what was known before these data. To keep every predictor, collect"
        " about {lacking:count} more.",
    ).answering("size", _only)
    too_small = too_little_data(_asks, "Collect at least {lacking:of more {noun}}.").answering(
        "size", "About {needed:of {noun}} are needed, and there are only {available:count}."
    )
    no_signal = too_little_data(
        "The predictors show no clear signal, so no sample size can be shown to be enough for them."
    ).answering("size", "The predictors show too little to say how many {units} would be enough.")
    enough_new = no_concern(
        "The new data hold {count:of {noun}}; {least} is the conventional minimum.", kind="validation_size"
    ).answering(
        "size", "The new data hold {count:of {noun}}, and a fair test needs {least}.", on_new_data=True
    )
    too_few_new = too_little_data(
        enough_new.text, "Test it on data with at least {least:of {noun}}.", kind="validation_size"
    ).answering(
        "size", "The new data hold only {count:of {noun}}, and a fair test needs {least}.", on_new_data=True
    )


class Levels:
    kind = "subgroups"
    _off = "Its {prediction}s are wrong where {column} is {levels:or}."
    _fault = "it is wrong for some groups"
    lacks = concern(_off, "Add {column} to the predictors.").answering("calibration", fault=_fault)
    differs = concern(_off, "Let other predictors’ effects differ by {column}, with interactions.").answering(
        "calibration", fault=_fault
    )
    off = concern(_off, "Recalibrate it for each level of {column}.").answering("calibration", fault=_fault)
    backwards = concern(
        "It ranks backwards where {column} is {levels:or}.",
        "Check how the outcome and the predictors were recorded there.",
    ).answering("calibration", fault=_fault)
    in_model = note(
        "Since {column} is in the model, these rows cannot show whether it is right at each level.",
        "Compare the levels on new data.",
    )
    unsure = too_little_data(
        "No level of {column} is shown to be miscalibrated, but it cannot be ruled out where {column} is"
        " {levels:or}.",
        "More data in those groups would settle it.",
    )
    matches = no_concern("Predictions match what happened at every level of {column}.")


class Sites:
    kind = "sites"
    off = concern(
        "Fitted on the others, its {prediction}s are wrong where {column} is {levels:or}.",
        "Find what differs there, or recalibrate the model wherever it is used.",
    ).answering("elsewhere", fault="it does not hold everywhere")
    backwards = concern(
        "Fitted on the others, it ranks backwards where {column} is {levels:or}.", Levels.backwards.advice
    ).answering("elsewhere", fault="it does not hold everywhere")
    unsure = too_little_data(
        "No fault was shown when each {column} was left out in turn, but one cannot be ruled out for"
        " {levels:or}."
    ).answering("elsewhere")
    hold = no_concern("It held in each {column} when fitted on the others.").answering("elsewhere")


class Time:
    kind = "over_time"
    _both = "{ranking} {agreement}"
    fails = concern(_both, "Find what changed over time, or fit the model on recent rows.").answering(
        "elsewhere",
        "Fitted on the earlier {units}, it did not hold for the later ones.",
        fault="it does not hold over time",
    )
    unsure = too_little_data(_both).answering(
        "elsewhere",
        "Fitted on the earlier {units}, it showed no fault in the later ones, but they are too few to be"
        " sure.",
    )
    holds = no_concern(_both).answering(
        "elsewhere", "Fitted on the earlier {units}, it held for the later ones."
    )


class Usefulness:
    kind = "usefulness"
    own = Message("{action} {units} with a risk of at least {risks:or 12} (your {count:cut-off|cut-offs})")
    ours = Message(
        "{action} {units} with a risk of at least {risks:or 12} ({count:a cut-off|cut-offs} that the program"
        " chose)"
    )
    figure = "Gain in net benefit at {threshold}: {gain:(0)} per 1,000"
    helps = no_concern("{rule!c} beats {action} all or none.").answering("usefulness", figure=figure)
    unsure = too_little_data("{rule!c} is not shown to beat {action} all or none.").answering(
        "usefulness", figure=figure
    )
    useless = concern(
        "{rule!c} is no better than {action} all or none.", "Do not base decisions on it at such cut-offs."
    ).answering("usefulness", figure=figure, fault="it would not improve your decisions")
    harms = concern("{rule!c} is worse than simply {action} all or none.", useless.advice).answering(
        "usefulness", figure=figure, fault="it would make decisions worse"
    )


class NewUsefulness:
    kind = "new_usefulness"
    _figure, _advice = Usefulness.figure, Usefulness.useless.advice
    helps = no_concern("On the new data, {rule} beats {action} all or none.").answering(
        "usefulness", figure=_figure, on_new_data=True
    )
    unsure = too_little_data("On the new data, {rule} is not shown to beat {action} all or none.").answering(
        "usefulness", figure=_figure, on_new_data=True
    )
    useless = concern("On the new data, {rule} is no better than {action} all or none.", _advice).answering(
        "usefulness", figure=_figure, fault="it would not improve your decisions", on_new_data=True
    )
    harms = concern("On the new data, {rule} is worse than simply {action} all or none.", _advice).answering(
        "usefulness",
        figure=_figure,
        fault="it would have made decisions worse on the new data",
        fatal=True,
        on_new_data=True,
    )
