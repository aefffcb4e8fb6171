"""The verdicts: each as its section gives it, and as page one does for a reader with no statistics."""

from logitcheck.analysis.messages.message import Message, concern, no_concern, note, too_little_data

_FIGURE = "{measure} {found:(2)}"
_PAIRS = {
    "logistic": "Of two {units}, one with the event and one without, it gives the higher risk to the right"
    " one {found.value:percent0} of the time. Guessing would manage 50%.",
    "poisson": "It sorts {units} with high rates from those with low ones better than guessing would.",
}
_WEAK_PAIRS = {
    "logistic": "Only a little better than guessing: it gives the higher risk to the right one of two {units}"
    " {found.value:percent0} of the time, against 50%.",
    "poisson": "It sorts high rates from low ones, but only a little better than guessing would.",
}
_OWN = "Logitcheck’s own"


class Where:
    new_data = Message("on the new data")
    later = Message("in the later rows")


class Ranking:
    kind = "ranking"
    _found = "the cross-validated {measure} is {found:3}, where chance gives {chance}"
    too_few = too_little_data(
        {
            "logistic": "There are too few events or non-events to say how well the model ranks.",
            "poisson": "There are too few events to say how well the model ranks.",
        },
        "Collect more data.",
    ).answering("ranking")
    ranks = no_concern(f"The model ranks better than chance: {_found}.").answering("ranking", _PAIRS, _FIGURE)
    weakly = note(
        f"The model ranks better than chance, but weakly: {_found}.", "Look for stronger predictors."
    ).answering("ranking", _WEAK_PAIRS, _FIGURE)
    unsure = too_little_data(
        f"These data do not show that the model ranks better than chance, and do not rule it out: {_found}.",
        "Collect more data.",
    ).answering("ranking", "It may do better than guessing, but these data are too few to show it.", _FIGURE)
    unconfirmed = too_little_data(
        f"The model seems to rank better than chance: {_found}."
        " But the test of the whole model does not confirm it.",
        "Collect more data.",
    ).answering(
        "ranking", "It seems to do better than guessing, but a stricter test does not confirm that.", _FIGURE
    )
    no_ability = concern(
        f"The model shows no useful ability to rank: {_found}, and even {{useful}} is ruled out"
        f" (a limit of {_OWN}).",
        "Look for other predictors: these say next to nothing about the outcome.",
    ).answering(
        "ranking",
        "It does no better than guessing.",
        _FIGURE,
        "it predicts no better than guessing",
        fatal=True,
    )


class NewRanking:
    kind = "new_ranking"
    _found = "the {measure} is {found:3}, where chance gives {chance}"
    too_few = too_little_data(
        "{where!c} there are too few of the rarer outcome to say how well the model ranks.",
        "Test it on more data.",
    ).answering("ranking", on_new_data=True)
    ranks = no_concern(f"{{where!c}} the model ranks better than chance: {_found}.").answering(
        "ranking", _PAIRS, _FIGURE, on_new_data=True
    )
    weakly = note(f"{{where!c}} the model ranks better than chance, but weakly: {_found}.").answering(
        "ranking", _WEAK_PAIRS, _FIGURE, on_new_data=True
    )
    unsure = too_little_data(
        f"{{where!c}} useful ranking is neither shown nor ruled out: {_found}.", "Test it on more data."
    ).answering(
        "ranking", "{where!c} it has not been shown to do better than guessing.", _FIGURE, on_new_data=True
    )
    no_ability = concern(
        f"{{where!c}} the model shows no useful ability to rank: {_found}, and even {{useful}} is"
        f" ruled out (a limit of {_OWN}).",
        "Check that each column is matched rightly and in the same units. If so, the model does not suit"
        " these data.",
    ).answering(
        "ranking",
        "{where!c} it does no better than guessing.",
        _FIGURE,
        "it predicts no better than guessing on the new data",
        fatal=True,
        on_new_data=True,
    )
    backwards = concern(
        f"{{where!c}} the model ranks backwards: {_found}.",
        "Check how the event and the predictors are coded.",
    ).answering(
        "ranking",
        "{where!c} it does worse than guessing: higher predictions go with fewer events.",
        _FIGURE,
        "it ranks backwards on the new data",
        fatal=True,
        on_new_data=True,
    )


class Contribution:
    kind = "predictors"
    _figure = "Test: {p:p_value}"
    shown = no_concern("Together they carry real information, though no one of them stands out.").answering(
        "predictors", figure=_figure
    )
    led_by = no_concern("They carry real information, above all {terms:and 4}.").answering(
        "predictors", figure=_figure
    )
    slight = note("They add a trace of information, too little to be of use.").answering(
        "predictors", figure=_figure
    )
    not_shown = too_little_data("What the predictors seem to add could be chance.").answering(
        "predictors", figure=_figure
    )
    none = concern("The predictors add no more than chance would.").answering("predictors", figure=_figure)


class Block:
    kind = "added_value"
    _figure = "Test: {p:p_value}"
    change = Message(
        " The validation {name} changed by a median of {median:fixed4}, and rose in {rose:count} of"
        " {splits:of split}."
    )
    adds = no_concern("Added value of {columns:and}: {test}.{change}").answering(
        "added_value",
        "{columns:and} {count:adds|add} real information, and predictions for unseen {units} improved in"
        " {share:percent0} of trials.",
        _figure,
    )
    adds_little = note(adds.text).answering(
        "added_value",
        "{columns:and} {count:adds|add} information, but predictions for unseen {units} improved in only"
        " {share:percent0} of trials.",
        _figure,
    )
    not_shown = too_little_data(adds.text).answering(
        "added_value", "What {columns:and} {count:seems|seem} to add could be chance.", _figure
    )


class Leakage:
    kind = "leakage"
    suspected = concern(
        "{column} nearly gives the outcome away: on its own it has an AUC of {auc:fixed3}.",
        "If {column} was recorded after the outcome, or because of it, remove it.",
    ).answering(
        "data",
        "{column} nearly gives the outcome away. If it was recorded afterwards, the good figures below are"
        " false.",
        fault="one predictor may give the outcome away",
    )
    confirm = note(
        "Only you can say whether {column} is known when a prediction is needed.",
        "If {column} is known before the outcome, say so.",
    ).answering("data")
    confirmed = note(
        "{column} alone has an AUC of {auc:fixed3}. The analyst confirmed that it is known before the"
        " outcome."
    )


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
        "Collect at least {at_least:of more {noun}} and use at most {parameters:of parameter}, chosen"
        " without looking at the outcome. To keep every predictor, collect about {lacking:count} more.",
    ).answering("size", _only)
    too_small = too_little_data(_asks, "Collect at least {lacking:of more {noun}}.").answering(
        "size", "About {needed:of {noun}} are needed, and there are only {available:count}."
    )
    no_signal = too_little_data(
        "The predictors show no clear signal, so no sample size can be shown to be enough for them."
    ).answering("size", "The predictors show so little that no amount of data is known to be enough.")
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


class Overfitting:
    kind = "overfitting"
    _found = (
        "the cross-validated calibration slope is {slope:2}; 1 is ideal,"
        " and under {least} is a fault (a limit of Logitcheck’s own)"
    )
    _figure = "Slope {slope:(2)}"
    _extreme = (
        "It takes some flukes for patterns: for new {units}, its high"
        " {prediction}s will be too high and its low ones too low."
    )
    _simplify = "Use fewer predictors, chosen without looking at the outcome, or collect more data."
    unknown = too_little_data(
        "Overfitting cannot be measured on these data.", "Collect more data."
    ).answering("calibration", "These data are too few to check its {prediction}s.")
    slight = no_concern(f"Overfitting is slight: {_found}.").answering(
        "calibration",
        "They came out about right when it was rebuilt without some {units} and then tried on those.",
        _figure,
    )
    some = too_little_data(
        f"There is some overfitting, which may or may not matter: {_found}.", _simplify
    ).answering(
        "calibration",
        "Its {prediction}s are somewhat too extreme, and more data would show whether that matters.",
        _figure,
    )
    shown = concern(f"The model is overfitted: {_found}.", _simplify).answering(
        "calibration", _extreme, _figure, "it overfits (it has partly learnt flukes)"
    )
    chance = shown.answering(
        "calibration",
        "It overfits badly: the differences that it predicts between {units} may be nothing but chance.",
        fault="it overfits (it may have learnt only flukes)",
    )
    needs_data = concern(shown.text, "Collect more data.").answering(
        "calibration", _extreme, _figure, "it overfits (it has partly learnt flukes)"
    )


class Misfit:
    kind = "lack_of_fit"
    curve = Message("the effect of {column} is not a straight line")
    interaction = Message("the effects of {columns:and} depend on each other")
    unnamed = Message("what happened does not follow the model’s shape")
    amount = Message(
        {
            "logistic": "the tenth of the predictions most affected by {points:fixed1} percentage points",
            "poisson": "the tenth of the predictions most affected by a factor of {factor:fixed2}",
        }
    )
    use_spline = Message("Let the effect of {column} bend, with a spline.")
    use_levels = Message("Treat {column} as a category, so that each value has its own effect.")
    add_interaction = Message("Add the interaction of {columns:and}.")
    look_further = Message("Look for a missing predictor, or one that needs a logarithm or an interaction.")
    _test = "({p:p_value}, allowing for the search)"
    missed = concern(
        f"The model misses a pattern: {{what}} {_test}. Mending it would move {{amount}}.", "{mending}"
    ).answering(
        "calibration",
        "It misses a pattern: {what}. Mending that would move {amount}.",
        fault="it misses a pattern",
    )
    possible = note(
        f"There is weak evidence that {{what}} {_test}. If so, mending it would move {{amount}}.", "{mending}"
    )
    trivial = note(f"{{what!c}} {_test}, but too slightly to matter: mending it would move {{amount}}.")
    faint = note(f"There is weak evidence that {{what}} {_test}, and too slightly to matter.")
    none_found = no_concern("A search for curves, interactions and a wrong overall shape found none.")
    untestable = note("This model leaves no curve, interaction or overall shape to test.")


class Agreement:
    kind = "new_calibration"
    _figures = (
        f" Observed/expected is {{found:2}} and the slope {{slope:2}}; the tolerance for both is 0.8 to"
        f" 1.25 ({_OWN}),"
        " whichever outcome is counted."
    )
    _counts = "{expected:count} events where {observed:count} happened"
    _ratio, _slope = "Observed/expected {found:(2)}", "Slope {slope:(2)}"
    recalibrate = Message(
        "Before using it there, adjust its predictions to those data (recalibrate it). Then test it again."
    )
    slip = Message(
        "So large a gap is often a slip. Check the event, the units, and whether the figures given are"
        " ratios, percentages or rates."
    )
    too_high = concern("{where!c} the model predicts too high." + _figures, "{advice}").answering(
        "calibration",
        f"They are too high: {{where}} it predicted {_counts}.",
        _ratio,
        "it predicts too high on the new data",
        on_new_data=True,
    )
    too_low = concern("{where!c} the model predicts too low." + _figures, "{advice}").answering(
        "calibration",
        f"They are too low: {{where}} it predicted {_counts}.",
        _ratio,
        "it predicts too low on the new data",
        on_new_data=True,
    )
    too_extreme = concern("{where!c} the predictions are too extreme." + _figures, "{advice}").answering(
        "calibration",
        "{where!c} its high {prediction}s were too high and its low ones too low.",
        _slope,
        "its predictions are too extreme on the new data",
        on_new_data=True,
    )
    too_timid = concern("{where!c} the predictions vary too little." + _figures, "{advice}").answering(
        "calibration",
        "{where!c} its high {prediction}s were too low and its low ones too high.",
        _slope,
        "its predictions vary too little on the new data",
        on_new_data=True,
    )
    _stretch = (
        "{where!c} part of the range is clearly off: where it predicted"
        " {predicted:{kind}}, {seen:{kind}} was observed."
    )
    stretch = concern(
        _stretch + _figures,
        "Look at the calibration curve, and refit the model before using it in that range.",
    ).answering(
        "calibration",
        _stretch,
        _slope,
        "some of its predictions are far out on the new data",
        on_new_data=True,
    )
    too_few = too_little_data(
        "{where!c} no miscalibration is shown, but the events are too few to rule it out." + _figures,
        "Test it on more data.",
    ).answering(
        "calibration", f"It predicted {_counts}, but so few cannot settle it.", _ratio, on_new_data=True
    )
    unsure = too_little_data(
        "{where!c} the predictions may be off, by no more than chance could explain." + _figures,
        "Test it on more data.",
    ).answering(
        "calibration", "{where!c} they look somewhat off, but that could be chance.", _slope, on_new_data=True
    )
    matches = no_concern("{where!c} predictions match what happened." + _figures).answering(
        "calibration",
        f"{{where!c}} it predicted {_counts}, and high and low {{prediction}}s both held.",
        _ratio,
        on_new_data=True,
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
