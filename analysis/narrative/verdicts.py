"""The rules that turn intervals into findings."""

import numpy as np

from logitcheck.analysis.formats import percent
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.verdicts import (
    Agreement,
    DevelopmentSize,
    Levels,
    Overfitting,
    Ranking,
    Usefulness,
    ValidationSize,
)
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.resampling.curves import Calibration
from logitcheck.analysis.results import VERDICT_WORDS, Verdict
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.measures.concordance import AUC
from logitcheck.analysis.statistics.performance import Performance

FEWEST_TO_JUDGE = 10
FEWEST_TO_VALIDATE = 100
SUSPICIOUS_AUC = 0.95
LEAST_SLOPE = 0.9
SLOPE_RANGE = (0.8, 1.2)
RATIO_RANGE = (0.8, 1.25)
_GROSS = 3


def ranking(found: Interval, measure: Measure, fewest: int, basis: str) -> Statement:
    """`fewest` is the events, or the non-events if they are fewer."""
    chance = measure.chance or 0
    if fewest < FEWEST_TO_JUDGE or not found.known:
        return Ranking.too_few()
    if found.low <= chance:
        return (Ranking.backwards if found.high < chance else Ranking.no_ability)(
            found=found, basis=basis, chance=chance
        )
    if measure is AUC and found.value > SUSPICIOUS_AUC:
        return Ranking.suspicious(found=found, basis=basis, limit=SUSPICIOUS_AUC)
    return Ranking.ranks(found=found, basis=basis)


def overfitting(slope: Interval) -> Statement:
    if not slope.known:
        return Overfitting.unknown()
    likely = slope.value < LEAST_SLOPE or slope.low < LEAST_SLOPE / 2
    message = {
        "concern": Overfitting.shown,
        "too_little_data": Overfitting.possible if likely else Overfitting.unsure,
        "no_concern": Overfitting.slight,
    }[_against(slope, LEAST_SLOPE, np.inf)]
    return message(slope=slope, least=LEAST_SLOPE)


def calibration(slope: Interval, ratio: Interval, curve_strays: bool, where: str) -> Statement:
    """On rows that had no part in the fit."""
    gross = slope.value < 1 / _GROSS or not 1 / _GROSS < ratio.value < _GROSS
    message = {
        "concern": Agreement.slip if gross else Agreement.off,
        "too_little_data": Agreement.unsure,
        "no_concern": Agreement.matches,
    }["concern" if curve_strays else _calibrated(slope, ratio)]
    return message(where=where, slope=slope, found=ratio)


def strays(found: Calibration) -> bool:
    """Whether the band lies wholly outside the tolerance anywhere but in the spline's unsteady tails."""
    curve, (low, _, high) = found.curve, found.typical.predicted
    outside = (curve.high < RATIO_RANGE[0] * curve.predicted) | (curve.low > RATIO_RANGE[1] * curve.predicted)
    return bool((outside & (low <= curve.predicted) & (curve.predicted <= high)).any())


def levels(column: str, found: dict[str, Performance]) -> Statement:
    if backwards := [title for title, level in found.items() if level.slope.high < 0]:
        return Levels.backwards(column=column, levels=backwards)
    each = {title: _calibrated(level.slope, level.ratio) for title, level in found.items()}
    verdict = _worst(*each.values())
    message = {"concern": Levels.off, "too_little_data": Levels.unsure, "no_concern": Levels.matches}[verdict]
    return message(column=column, levels=[title for title in each if each[title] == verdict])


def validation_size(fewest: int) -> Statement:
    message = ValidationSize.short if fewest < FEWEST_TO_VALIDATE else ValidationSize.enough
    return message(fewest=fewest, least=FEWEST_TO_VALIDATE)


def development_size(available: int, needed: int) -> Statement:
    return (DevelopmentSize.short if available < needed else DevelopmentSize.enough)(
        available=available, needed=needed
    )


def usefulness(gains: dict[float, Interval]) -> Statement:
    """From the gain in net benefit, at each threshold, over the better of treating all and none."""
    useless = [threshold for threshold, gain in gains.items() if gain.high <= 1e-12]
    unsure = [threshold for threshold, gain in gains.items() if not gain.low > 0]
    message = Usefulness.useless if useless else Usefulness.unsure if unsure else Usefulness.useful
    shown = [percent(each, 0 if round(100 * each, 6) % 1 == 0 else 1) for each in useless or unsure or gains]
    return message(count=len(shown), thresholds=shown)


def _calibrated(slope: Interval, ratio: Interval) -> Verdict:
    return _worst(_against(slope, *SLOPE_RANGE), _against(ratio, *RATIO_RANGE))


def _against(found: Interval, low: float, high: float) -> Verdict:
    """The interval lies inside the tolerance, outside it or across it."""
    if low <= found.low and found.high <= high:
        return "no_concern"
    return "concern" if found.high < low or found.low > high else "too_little_data"


def _worst(*verdicts: Verdict) -> Verdict:
    return min(verdicts, key=list(VERDICT_WORDS).index)
