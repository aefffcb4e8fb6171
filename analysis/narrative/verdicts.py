"""The rules that turn intervals into findings. Each prints its tolerance and where that comes from."""

import numpy as np

from logitcheck.analysis.formats import counted, listed, percent
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import Finding, Verdict

FEWEST_TO_JUDGE = 10
FEWEST_TO_VALIDATE = 100
SUSPICIOUS_AUC = 0.95
LEAST_SLOPE = 0.9
SLOPE_RANGE = (0.8, 1.2)
RATIO_RANGE = (0.8, 1.25)
_GROSS = 3
_OWN = "Logitcheck’s own"
TOLERANCES = (
    f"Tolerances: slope {SLOPE_RANGE[0]}–{SLOPE_RANGE[1]}, observed/expected"
    f" {RATIO_RANGE[0]}–{RATIO_RANGE[1]} ({_OWN})."
)
NO_ABILITY = "Do not use it for prediction. Look for stronger predictors, or collect more data."


def ranking(found: Interval, binary: bool, fewest: int, adjective: str, kind: str = "ranking") -> Finding:
    """On an AUC, or for counts a Gini. `fewest` is the events, or the non-events if they are fewer."""
    stated, chance = f"the {adjective} {'AUC' if binary else 'Gini'} is {found:3}", 0.5 if binary else 0
    if fewest < FEWEST_TO_JUDGE or not found.known:
        text = (
            f"There are too few {'events or non-events' if binary else 'events'} to say how well the model"
            " ranks."
        )
        return Finding(kind, "too_little_data", text, "Collect more data.")
    if found.high < chance:
        text = f"The model ranks backwards: {stated}, below the {chance} of chance alone."
        return Finding(
            kind, "concern", text, "Do not use it. Check how the event and the predictors are coded."
        )
    if found.low <= chance:
        text = f"The model shows no ability to predict: {stated}, and chance alone gives {chance}."
        return Finding(kind, "concern", text, NO_ABILITY)
    if binary and found.value > SUSPICIOUS_AUC:
        text = f"The model ranks almost perfectly: {stated}, above {SUSPICIOUS_AUC} (a threshold of {_OWN})."
        return Finding(
            kind, "concern", text, "Check that no predictor was recorded after the outcome, or because of it."
        )
    return Finding(kind, "no_concern", f"The model ranks better than chance: {stated}.")


def overfitting(slope: Interval) -> Finding:
    if not slope.known:
        text = "Overfitting cannot be measured, since the calibration slope cannot be estimated."
        return Finding("overfitting", "too_little_data", text, "Collect more data.")
    verdict = slope.against(low=LEAST_SLOPE)
    opening = {
        "concern": "The model is overfitted",
        "too_little_data": (
            "Overfitting cannot be ruled out"
            if slope.value < LEAST_SLOPE or slope.low < LEAST_SLOPE / 2
            else "Overfitting looks slight, but is not pinned down"
        ),
        "no_concern": "Overfitting is slight",
    }[verdict]
    advice = "More data would settle it."
    if slope.value < LEAST_SLOPE:
        advice = f"Use {'the shrunk coefficients, or ' if slope.low > 0 else ''}fewer parameters."
    text = (
        f"{opening}: the corrected calibration slope is {slope:2}, against a tolerance of {LEAST_SLOPE}"
        f" ({_OWN})."
    )
    return Finding("overfitting", verdict, text, advice * (verdict != "no_concern"))


def calibration(slope: Interval, ratio: Interval, curve_strays: bool, where: str, kind: str) -> Finding:
    """On rows that had no part in the fit."""
    verdict = "concern" if curve_strays else calibrated(slope, ratio)
    opening, advice = {
        "concern": ("Predictions are miscalibrated", "Recalibrate the model before using it there."),
        "too_little_data": ("Miscalibration cannot be ruled out", "More data would settle it."),
        "no_concern": ("Predictions match what happened", ""),
    }[verdict]
    if verdict == "concern" and (slope.value < 1 / _GROSS or not 1 / _GROSS < ratio.value < _GROSS):
        advice = (
            "So large a gap is often a slip. Check the event, the units, and whether the figures given are"
            " ratios, percentages or rates."
        )
    text = (
        f"{opening} {where}: slope {slope:2}, observed/expected {ratio:2}"
        + ", and part of the curve is clearly off" * curve_strays
        + f". {TOLERANCES}"
    )
    return Finding(kind, verdict, text, advice)


def calibrated(slope: Interval, ratio: Interval) -> Verdict:
    return worst(slope.against(*SLOPE_RANGE), ratio.against(*RATIO_RANGE))


def strays(predicted: np.ndarray, low: np.ndarray, high: np.ndarray) -> bool:
    """Whether a calibration curve's band lies wholly outside the tolerance anywhere."""
    return bool(((high < RATIO_RANGE[0] * predicted) | (low > RATIO_RANGE[1] * predicted)).any())


def validation_size(fewest: int, binary: bool) -> Finding:
    what = counted(fewest, "subject") + " with the rarer outcome" if binary else counted(fewest, "event")
    text = f"The validation data have {what}; {FEWEST_TO_VALIDATE} is the conventional minimum."
    if fewest < FEWEST_TO_VALIDATE:
        return Finding(
            "validation_size", "too_little_data", text, "Expect wide intervals, and validate on more data."
        )
    return Finding("validation_size", "no_concern", text)


def development_size(available: int, needed: int, unit: str) -> Finding:
    text = f"Riley’s published criteria ask for {counted(needed, unit)}, and there are {available:,}."
    if available < needed:
        advice = "Use fewer predictors, chosen without looking at the outcome, or collect more data."
        return Finding("sample_size", "too_little_data", text, advice)
    return Finding("sample_size", "no_concern", text)


def usefulness(gains: dict[float, Interval], where: str = "") -> Finding:
    """From the gain in net benefit, at each threshold, over the better of treating all and none."""

    def at(thresholds: list[float]) -> str:
        shown = (percent(each, 0 if round(100 * each, 6) % 1 == 0 else 1) for each in thresholds)
        return f"At {'thresholds' if len(thresholds) > 1 else 'a threshold'} of {listed(shown, 12)}"

    kind, rivals = "usefulness", f"treating everyone and treating no one{where}"
    if useless := [threshold for threshold, gain in gains.items() if gain.high <= 1e-12]:
        text = f"{at(useless)} the model does not beat the better of {rivals}."
        return Finding(kind, "concern", text, "Do not base decisions on it at such thresholds.")
    if unsure := [threshold for threshold, gain in gains.items() if not gain.low > 0]:
        text = f"{at(unsure)} it is uncertain whether the model beats both {rivals}."
        return Finding(
            kind,
            "too_little_data",
            text,
            "Set the thresholds that matter in practice; more data would settle it.",
        )
    return Finding(kind, "no_concern", f"{at(list(gains))} the model beats both {rivals}.")


def worst(*verdicts: Verdict) -> Verdict:
    return (
        "concern"
        if "concern" in verdicts
        else "too_little_data"
        if "too_little_data" in verdicts
        else "no_concern"
    )
