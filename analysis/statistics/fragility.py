"""What a resample can lose by chance, and be left separated or without a level."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.engine.separation import ScarceLevels


@dataclass(frozen=True)
class WeakPoint:
    name: str  # of a level, such as "site = C", or of a number
    holds: Literal["event", "non-event", "subject", "exception"]  # an exception is to a cut in a number
    count: int

    @property
    def chance(self) -> float:
        """That a bootstrap draw misses them all. Splits and folds do so somewhat less often."""
        return float(np.exp(-self.count))


def likely_causes(design: Design, separated: float, lacking: float) -> list[WeakPoint]:
    """Those that could account for a fair part of these shares of the resamples."""
    if not (separated or lacking):
        return []
    points = sorted([*_in_levels(design), *_in_numbers(design)], key=lambda point: point.count)

    def is_likely(point: WeakPoint) -> bool:
        share = lacking if point.holds == "subject" else separated
        return 0 < share <= 4 * point.chance

    weakest: dict[str, WeakPoint] = {}
    for point in filter(is_likely, points):
        weakest.setdefault(point.name, point)
    return list(weakest.values())


def _in_levels(design: Design) -> Iterator[WeakPoint]:
    subjects = np.bincount(design.pattern, design.sample.outcome.count)
    for name, patterns in ScarceLevels.of(design, design.flags(design.terms)).levels:
        events, size = design.events[patterns].sum(), design.size[patterns].sum()
        others = design.family.non_events(events, size)
        if others < events:
            yield WeakPoint(name, "non-event", round(float(others)))
        else:
            yield WeakPoint(name, "event", round(events))
        yield WeakPoint(name, "subject", round(subjects[patterns].sum()))


def _in_numbers(design: Design) -> Iterator[WeakPoint]:
    events, others = design.events, design.family.non_events(design.events, design.size)
    if np.isinf(others).any():  # no cut splits counts
        return
    for name, variable in design.formula.variables.items():
        distinct, place = np.unique(design.pattern_values(name), return_inverse=True)
        if variable.levels or len(distinct) <= 2:
            continue
        events_below, others_below = (np.cumsum(np.bincount(place, each)) for each in (events, others))
        wrong = events_below + others.sum() - others_below
        exceptions = min(wrong.min(), design.size.sum() - wrong.max())
        # A cut beyond all the values has only the rarer outcome for exceptions, and shows nothing.
        if exceptions < min(events.sum(), others.sum()) / 2:
            yield WeakPoint(variable.name, "exception", round(exceptions))
