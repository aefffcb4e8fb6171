"""The verdicts, and the summary that gathers them."""

from logitcheck.analysis.messages.message import Message, concern, no_concern, too_little_data

_NO_USE = "Do not use it for prediction. Look for stronger predictors, or collect more data."
_TOLERANCES = "Tolerances: slope 0.8–1.2, observed/expected 0.8–1.25 (Logitcheck’s own)."


class Ranking:
    kind = "ranking"
    too_few = too_little_data(
        {
            "logistic": "There are too few events or non-events to say how well the model ranks.",
            "poisson": "There are too few events to say how well the model ranks.",
        },
        "Collect more data.",
    )
    backwards = concern(
        "The model ranks backwards: the {basis} {measure} is {found:3}, below the {chance} of chance alone.",
        "Do not use it. Check how the event and the predictors are coded.",
    )
    no_ability = concern(
        "The model shows no ability to predict: the {basis} {measure} is {found:3}, and chance alone gives"
        " {chance}.",
        _NO_USE,
    )
    no_fit = concern(
        "The model shows no ability to predict: it fits no better than chance would allow ({test}).", _NO_USE
    )
    suspicious = concern(
        "The model ranks almost perfectly: the {basis} {measure} is {found:3}, above {limit} (a threshold of"
        " Logitcheck’s own).",
        "Check that no predictor was recorded after the outcome, or because of it.",
    )
    ranks = no_concern("The model ranks better than chance: the {basis} {measure} is {found:3}.")
    own_rows = Message({"development": "apparent", "validation": "observed"})


class Overfitting:
    kind = "overfitting"
    _slope = (
        "the corrected calibration slope is {slope:2}, against a tolerance of {least} (Logitcheck’s own)."
    )
    unknown = too_little_data(
        "Overfitting cannot be measured, since the calibration slope cannot be estimated.",
        "Collect more data.",
    )
    shown = concern(f"The model is overfitted: {_slope}", "Use the shrunk coefficients, or fewer parameters.")
    possible = too_little_data(f"Overfitting cannot be ruled out: {_slope}", "Use fewer parameters.")
    unsure = too_little_data(
        f"Overfitting looks slight, but is not pinned down: {_slope}", "More data would settle it."
    )
    slight = no_concern(f"Overfitting is slight: {_slope}")


class Agreement:
    _figures = "{where}: slope {slope:2}, observed/expected {found:2}. " + _TOLERANCES
    off = concern(f"Predictions are miscalibrated {_figures}", "Recalibrate the model before using it there.")
    slip = off.but(
        "So large a gap is often a slip. Check the event, the units, and whether the figures given are"
        " ratios, percentages or rates."
    )
    unsure = too_little_data(f"Miscalibration cannot be ruled out {_figures}", "More data would settle it.")
    matches = no_concern(f"Predictions match what happened {_figures}")


class Levels:
    off = concern(
        "The model is miscalibrated where {column} is {levels:or}. " + _TOLERANCES,
        "Add {column} or its interactions to the model, or recalibrate for each level.",
    )
    backwards = concern(
        "The model ranks backwards where {column} is {levels:or}.",
        "Check how the outcome and the predictors were recorded there.",
    )
    unsure = too_little_data(
        "Miscalibration cannot be ruled out where {column} is {levels:or}. " + _TOLERANCES,
        "More data in those groups would settle it.",
    )
    matches = no_concern("Predictions match what happened at every level of {column}. " + _TOLERANCES)


class ValidationSize:
    kind = "validation_size"
    enough = no_concern(
        {
            "logistic": "The validation data have {fewest:of subject} with the rarer outcome; {least} is the"
            " conventional minimum.",
            "poisson": "The validation data have {fewest:of event}; {least} is the conventional minimum.",
        }
    )
    short = enough.but("Expect wide intervals, and validate on more data.", "too_little_data")


class DevelopmentSize:
    kind = "sample_size"
    enough = no_concern(
        "Riley’s published criteria ask for {needed:of {unit}}, and there are {available:count}."
    )
    short = enough.but(
        "Use fewer predictors, chosen without looking at the outcome, or collect more data.",
        "too_little_data",
    )


class Usefulness:
    kind = "usefulness"
    _at = "At {count:a threshold|thresholds} of {thresholds:and 12}"
    useless = concern(
        _at + " the model does not beat the better of treating everyone and treating no one.",
        "Do not base decisions on it at such thresholds.",
    )
    unsure = too_little_data(
        _at + " it is uncertain whether the model beats both treating everyone and treating no one.",
        "Set the thresholds that matter in practice; more data would settle it.",
    )
    useful = no_concern(_at + " the model beats both treating everyone and treating no one.")


class Summary:
    title = Message(
        {"development": "{family!c} model of {outcome}", "validation": "Validation of a model of {outcome}"}
    )
    what = Message(
        {
            "development": "A {family} model predicts {target} from {predictors}, in {file} ({extent}).",
            "validation": "A model made elsewhere was tested on its predictions of {target} in {file}"
            " ({extent}).",
        }
    )
    too_few = Message("There are too few events or non-events to say how well it predicts.")
    no_ability = Message("The model shows no ability to predict.")
    backwards = Message("The model ranks backwards.")
    ranking = Message(
        {
            "logistic": "Its AUC, {basis}, is {value:fixed2}: it gives the higher risk to the one with the"
            " event in {value:percent0} of pairs.",
            "poisson": "Its Gini, {basis}, is {value:fixed2}: this measures how well it sorts high rates from"
            " low, and chance would give 0.",
        }
    )
    slope = Message(
        "Its calibration slope is {value:fixed2}: 1 is ideal, and below 1 the predictions are too extreme."
    )
    unassessed = Message("Not assessed: {topics:and}.")
