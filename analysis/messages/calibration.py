"""Verdicts on whether the predictions are right."""

from logitcheck.analysis.messages.message import Message, concern, no_concern, note, too_little_data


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
        " Observed/expected is {found:2} and the slope {slope:2}; the tolerance for both is 0.8 to"
        " 1.25 (Logitcheck’s own),"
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
