"""Whether predicted risks or rates are right: overfitting, missed patterns, and agreement on unseen rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import ndtri

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.messages.calibration import Agreement, Misfit, Overfitting
from logitcheck.analysis.messages.message import Message, Statement
from logitcheck.analysis.narrative.verdicts.ranking import FEWEST_TO_JUDGE
from logitcheck.analysis.numerics.distributions import ALPHA, Interval, Z
from logitcheck.analysis.statistics import misfit
from logitcheck.analysis.statistics.agreement import stretches
from logitcheck.analysis.statistics.diagnostics import FEWEST_VALUES, TRIAL_KNOTS
from logitcheck.analysis.statistics.performance import Performance
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

# Riley's criteria aim at a slope of 0.9, so half of the models that just meet them fall a little short of it.
OVERFITTED, SLIGHT = 0.8, 0.85
TOLERANCE = (0.8, 1.25)  # of the slope, and of observed / expected
FEWEST_TO_VALIDATE = 100
_STRETCH_FACTOR, _STRETCH_EVENTS = 1.5, 20
_GROSS = 3
_WIDEST_SLOPE = 1.5
_HARMLESS = np.log(1.2) / ndtri(0.9)  # moves the 10th and 90th centiles of prediction by a factor of 1.2


def overfitting(slope: Interval, fewest: int, has_signal: bool, fewer_possible: bool) -> Statement:
    if fewest < FEWEST_TO_JUDGE or not np.isfinite(slope.value):
        return Overfitting.unknown()
    if slope.value >= OVERFITTED:
        message = Overfitting.slight if slope.value >= SLIGHT else Overfitting.some
    elif not fewer_possible:
        message = Overfitting.needs_data
    else:
        message = Overfitting.shown if has_signal else Overfitting.chance
    return message(slope=slope, least=OVERFITTED)


def departures(found: misfit.Misfit, design: Design) -> Iterator[Statement]:
    """Signs of one fault make one finding: a cause with a name explains the tests that have none."""
    shown = sorted((each for each in found.departures if each.movement), key=lambda each: each.adjusted_p)
    # A second interaction is often the first one again, seen through a related predictor.
    shown = [
        each
        for each in shown
        if each.kind == "curve" or each is next(it for it in shown if it.kind == each.kind)
    ]
    named = [each for each in shown if each.columns and each.is_clear]
    unnamed = [each for each in shown if not each.columns and each.is_clear][:1]
    explained = any(each.matters for each in named) or (named and not any(each.matters for each in unnamed))
    doubtful = [each for each in shown if each.columns and not each.is_clear]
    for each in [*named, *([] if explained else unnamed), *doubtful]:
        yield _departure(each, design)
    if not (named or unnamed or doubtful):
        yield Misfit.none_found() if found.departures else Misfit.untestable()


def _departure(found: misfit.Departure, design: Design) -> Statement:
    assert found.movement
    names, remedy = [design.formula.variables[name].name for name in found.columns], None
    if found.kind == "interaction":
        what, mending = Misfit.interaction(columns=names), Misfit.add_interaction(columns=names)
        remedy = Remedy(f"Add {' × '.join(names)}", edits.AddInteraction(found.columns))
    elif found.kind != "curve":
        what, mending = Misfit.unnamed(), Misfit.look_further()
    elif len(np.unique(design.pattern_values(column := found.columns[0]))) < FEWEST_VALUES:
        what, mending = Misfit.curve(column=names[0]), Misfit.use_levels(column=names[0])
        remedy = Remedy(f"Treat {names[0]} as a category", edits.TreatAs(column, "categorical"))
    else:
        what, mending = Misfit.curve(column=names[0]), Misfit.use_spline(column=names[0])
        remedy = Remedy(f"Let {names[0]} bend", edits.SetSpline(column, TRIAL_KNOTS))
    amount = Misfit.amount(points=100 * found.movement.difference, factor=found.movement.factor)
    values: dict[str, Any] = {"what": what, "amount": amount, "p": found.adjusted_p, "columns": names}
    if not found.matters:
        return (Misfit.trivial if found.is_clear else Misfit.faint)(**values)
    return (Misfit.missed if found.is_clear else Misfit.possible)(remedy, **values, mending=mending)


def agreement(found: Performance, predictions: Predictions, where: Statement) -> Statement:
    """On rows that had no part in the fit."""
    outcome, slope, balance = predictions.outcome, found.slope, found.balance
    values: dict[str, Any] = {
        "where": where,
        "slope": slope,
        "found": found.ratio,
        "observed": outcome.total_events,
        "expected": outcome.count @ predictions.expected,
    }
    message = _fault(found, Z)
    if message and (slope.value < 1 / _GROSS or not 1 / _GROSS < balance.ratio.value < _GROSS):
        return message(**values, advice=Agreement.slip())
    if message:
        return message(**values, advice=Agreement.recalibrate())
    off = [
        each
        for each in stretches(predictions)
        if each.adjusted_p < misfit.CLEAR
        and each.factor >= _STRETCH_FACTOR
        and each.events >= _STRETCH_EVENTS
    ]
    if off:
        worst = min(off, key=lambda each: each.adjusted_p)
        return Agreement.stretch(**values, predicted=worst.predicted, seen=worst.observed)
    if found.fewest < FEWEST_TO_VALIDATE:
        return Agreement.too_few(**values)
    return (Agreement.matches if _within_tolerance(found) else Agreement.unsure)(**values)


def faulty_levels(found: dict[str, Performance]) -> tuple[list[str], list[str]]:
    """Those that are miscalibrated and those that rank backwards, allowing for the number looked at."""
    errors = float(ndtri(1 - ALPHA / (4 * len(found))))
    return (
        [title for title, each in found.items() if _fault(each, errors)],
        [title for title, each in found.items() if _widened(each.slope, errors).high < 0],
    )


def unsettled_levels(found: dict[str, Performance]) -> list[str]:
    return [
        title
        for title, each in found.items()
        if each.fewest < FEWEST_TO_VALIDATE or not _within_tolerance(each)
    ]


def _fault(found: Performance, errors: float) -> Message | None:
    """An estimate outside the tolerance, whose limits at so many standard errors leave out the ideal."""
    ratio = found.balance.ratio
    # Without events there is an exact upper limit, and no logarithm.
    limits = _widened(Interval(*np.log([*ratio])), errors).exp() if ratio.value and ratio.known else ratio
    if _is_off(limits):
        return Agreement.too_high if found.balance.predicts_too_high else Agreement.too_low
    if _is_off(_widened(found.slope, errors)):
        return Agreement.too_extreme if found.slope.value < 1 else Agreement.too_timid
    return None


def _widened(found: Interval, errors: float) -> Interval:
    return Interval(*(found.value + (each - found.value) * errors / Z for each in found))


def _is_off(found: Interval) -> bool:
    return (found.value < TOLERANCE[0] and found.high < 1) or (found.value > TOLERANCE[1] and found.low > 1)


def _within_tolerance(found: Performance) -> bool:
    """Where predictions vary little, the slope is both hard to pin down and of little consequence."""
    slope, (low, high) = found.slope.value, TOLERANCE
    harmless = 1 / _WIDEST_SLOPE <= slope <= _WIDEST_SLOPE and abs(slope - 1) * found.spread <= _HARMLESS
    return low <= found.balance.ratio.value <= high and (low <= slope <= high or harmless)
