"""Whether the predictors split the outcomes so cleanly that no finite estimate exists."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.engine.likelihood import Likelihood, Point
from logitcheck.analysis.fitting.engine.newton import maximise
from logitcheck.analysis.formats import label
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.matrices import confined, solve_within

_SLACK = 1e-7


@dataclass(frozen=True)
class ScarceLevels:
    """The usual cause of separation, found by counting: a level in which everyone has the same outcome."""

    levels: list[tuple[str, Integers]]  # such as "site = C", with its covariate patterns

    @classmethod
    def of(cls, design: Design, candidates: Flags) -> Self:
        """Only levels with so few of one outcome that a resample could plausibly have none."""
        kinds = {name: _levels(design, name) for name in design.formula.variables}
        levels = []
        for term, is_candidate in zip(design.terms, candidates, strict=True):
            parts = [kind for name in term if (kind := kinds[name])]
            if not is_candidate or len(parts) < len(term):
                continue
            shape = [len(names) for names, _ in parts]
            cell = np.ravel_multi_index([codes for _, codes in parts], shape)
            scarce = (
                design.family.rarer(np.bincount(cell, design.events), np.bincount(cell, design.size)) < 10
            )
            for index in np.flatnonzero(scarce & (np.bincount(cell) > 0)):
                position = np.unravel_index(index, shape)
                words = " and ".join(names[at] for (names, _), at in zip(parts, position, strict=True))
                levels.append((words, np.flatnonzero(cell == index)))
        return cls(levels)

    def directions(self, likelihood: Likelihood) -> Array:
        """Levels × batch: +1 where a level has only events, −1 where it has none, otherwise 0."""
        directions = np.zeros((len(self.levels), len(likelihood.size)))
        for line, (_, patterns) in zip(directions, self.levels, strict=True):
            totals = likelihood.events[:, patterns].sum(axis=1), likelihood.size[:, patterns].sum(axis=1)
            line[:] = likelihood.family.unbounded_direction(*totals) * (totals[1] > 0)
        return directions

    def separate(self, likelihood: Likelihood) -> Flags:
        return np.count_nonzero(self.directions(likelihood), axis=0) > 0


def _levels(design: Design, name: str) -> tuple[list[str], np.ndarray] | None:
    """The names and codes of a category, or of a number that takes two values."""
    variable, values = design.formula.variables[name], design.pattern_values(name)
    if variable.levels:
        return [f"{variable.name} = {level}" for level in variable.levels], values
    low, high = values.min(), values.max()
    if ((values == low) | (values == high)).all():
        return [f"{variable.name} = {label(value)}" for value in (low, high)], (values == high) * 1
    return None


@dataclass(frozen=True)
class Separation:
    """Levels with one outcome only; or, if there are none, terms that together split the outcomes."""

    without_events: list[str]
    with_only_events: list[str]
    terms: list[Term]


def separation_of(design: Design, job: Job) -> Separation | None:
    likelihood = Likelihood.of_design(design)
    scarce = ScarceLevels.of(design, design.flags(design.terms))
    directions, names = scarce.directions(likelihood)[:, 0], [name for name, _ in scarce.levels]
    if directions.any():
        return Separation(list(compress(names, directions < 0)), list(compress(names, directions > 0)), [])
    if not maximum_likelihood(likelihood, likelihood.neutral(), job)[1][0]:
        return None
    needed: list[Term] = list(design.terms)
    for term in reversed(design.terms):
        rest = [other for other in needed if other != term]
        if is_separated(replace(likelihood, absent=design.outside_kept(design.flags(rest))[None]), job):
            needed = rest
    return Separation([], [], needed)


def maximum_likelihood(likelihood: Likelihood, start: Array, job: Job) -> tuple[Point, Flags]:
    """The fits, and which are separated. A linear programme decides where the fit proves nothing."""
    point, separated = maximise(likelihood, start, job)
    # A short Newton step proves overlap, provided that every direction still has information:
    # the residuals after it keep their signs and balance exactly, which separation forbids.
    step = solve_within(point.curvature, point.gradient, likelihood.absent)
    scale = np.trace(point.curvature, axis1=1, axis2=2)[:, None, None] + 1e-200
    weakest = np.linalg.eigvalsh(confined(point.curvature / scale, likelihood.absent))[:, 0]
    overlapping = (weakest > 1e-10) & (np.abs(step @ likelihood.x.T).max(axis=1) < 0.1)
    for member in np.flatnonzero(~separated & ~overlapping):
        separated[member] = is_separated(likelihood[member : member + 1], job)
    return point, separated


def is_separated(likelihood: Likelihood, job: Job) -> bool:
    """Konis's (2007) linear programme for one model. Rows join it only once they are violated."""
    from scipy.optimize import linprog  # slow to import, and seldom needed

    present = likelihood.size[0] > 0
    free = np.eye(likelihood.x.shape[1]) - likelihood.absent[0]
    direction = likelihood.family.unbounded_direction(likelihood.events[0], likelihood.size[0]) * present
    total_gain = direction @ likelihood.x @ free
    joined = np.flatnonzero(present)[:: max(1, present.sum() // 500)]
    while True:
        job.check()
        x, sign = likelihood.x[joined] @ free, direction[joined]
        limits = np.vstack([-sign[sign != 0, None] * x[sign != 0], x[sign == 0], -x[sign == 0]])
        solution = linprog(-total_gain, A_ub=limits, b_ub=np.zeros(len(limits)), bounds=(-1, 1))
        if not solution.success or -solution.fun < 100 * _SLACK:
            return False
        change = likelihood.x @ (free @ solution.x)
        harm = np.abs(change) * present - direction * change
        harm[joined] = 0
        violated = np.flatnonzero(harm > _SLACK)
        if not violated.size:
            return True
        joined = np.append(joined, violated[np.argsort(-harm[violated])[:200]])
