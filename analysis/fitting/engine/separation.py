"""Whether the predictors split the outcomes so cleanly that no finite estimate exists."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.engine.newton import Likelihood, Point, maximise
from logitcheck.analysis.formats import label, listed
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.matrices import confined, solve_within

_SLACK = 1e-7


@dataclass(frozen=True)
class Suspects:
    """The usual cause of separation, found by counting: a level in which everyone has the same outcome."""

    levels: list[tuple[str, Integers]]  # a description and its covariate patterns

    @classmethod
    def of(cls, design: Design, candidates: Flags) -> Self:
        """Only levels with so few of one outcome that a resample could plausibly have none."""
        kinds = {name: _levels(design, name) for name in design.formula.variables}
        others = design.size - design.events if design.family.binary else np.full(len(design.size), np.inf)
        levels = []
        for term, is_candidate in zip(design.terms, candidates, strict=True):
            parts = [kind for name in term if (kind := kinds[name])]
            if not is_candidate or len(parts) < len(term):
                continue
            shape = [len(names) for names, _ in parts]
            cell = np.ravel_multi_index([codes for _, codes in parts], shape)
            scarce = np.minimum(np.bincount(cell, design.events), np.bincount(cell, others)) < 10
            for index in np.flatnonzero(scarce & (np.bincount(cell) > 0)):
                position = np.unravel_index(index, shape)
                words = " and ".join(names[at] for (names, _), at in zip(parts, position, strict=True))
                levels.append((words, np.flatnonzero(cell == index)))
        return cls(levels)

    def pulls(self, likelihood: Likelihood) -> Array:
        """Levels × batch: +1 where a level has only events, −1 where it has none, otherwise 0."""
        pulls = np.zeros((len(self.levels), len(likelihood.size)))
        for line, (_, patterns) in zip(pulls, self.levels, strict=True):
            totals = likelihood.events[:, patterns].sum(axis=1), likelihood.size[:, patterns].sum(axis=1)
            line[:] = likelihood.family.pull(*totals) * (totals[1] > 0)
        return pulls

    def separate(self, likelihood: Likelihood) -> Flags:
        return np.count_nonzero(self.pulls(likelihood), axis=0) > 0


def _levels(design: Design, name: str) -> tuple[list[str], np.ndarray] | None:
    """The names and codes of a category, or of a number that takes two values."""
    variable, values = design.formula.variables[name], design.pattern_values(name)
    if variable.levels:
        return [f"{variable.name} = {level}" for level in variable.levels], values
    low, high = values.min(), values.max()
    if ((values == low) | (values == high)).all():
        return [f"{variable.name} = {label(value)}" for value in (low, high)], (values == high) * 1
    return None


def cause(design: Design, job: Job) -> str | None:
    """In words, what separates the outcomes; None if nothing does."""
    everything, likelihood = design.flags(design.terms), design.likelihood
    suspects = Suspects.of(design, everything)
    pulls, names = suspects.pulls(likelihood)[:, 0], [name for name, _ in suspects.levels]
    phrases = [
        f"{words} where {listed(compress(names, pulls == sign), joint='or')}"
        for sign, words in [(-1, "there are no events"), (1, "everyone has the event")]
        if sign in pulls
    ]
    if phrases:
        return ", and ".join(phrases)
    if not maximum_likelihood(likelihood, likelihood.neutral(), job)[1][0]:
        return None
    needed: list[Term] = list(design.terms)
    for term in reversed(design.terms):
        rest = [other for other in needed if other != term]
        if _is_separated(replace(likelihood, absent=design.outside_kept(design.flags(rest))[None]), job):
            needed = rest
    culprits = listed(map(design.formula.title, needed), 10)
    return f"{culprits} {'alone splits' if len(needed) == 1 else 'together split'} the events from the rest"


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
        separated[member] = _is_separated(likelihood[member : member + 1], job)
    return point, separated


def _is_separated(likelihood: Likelihood, job: Job) -> bool:
    """Konis's (2007) linear programme for one model. Rows join it only once they are violated."""
    from scipy.optimize import linprog  # slow to import, and seldom needed

    present = likelihood.size[0] > 0
    free = np.eye(likelihood.x.shape[1]) - likelihood.absent[0]
    pull = likelihood.family.pull(likelihood.events[0], likelihood.size[0]) * present
    total_gain = pull @ likelihood.x @ free
    joined = np.flatnonzero(present)[:: max(1, present.sum() // 500)]
    while True:
        job.check()
        x, sign = likelihood.x[joined] @ free, pull[joined]
        limits = np.vstack([-sign[sign != 0, None] * x[sign != 0], x[sign == 0], -x[sign == 0]])
        solution = linprog(-total_gain, A_ub=limits, b_ub=np.zeros(len(limits)), bounds=(-1, 1))
        if not solution.success or -solution.fun < 100 * _SLACK:
            return False
        change = likelihood.x @ (free @ solution.x)
        harm = np.abs(change) * present - pull * change
        harm[joined] = 0
        violated = np.flatnonzero(harm > _SLACK)
        if not violated.size:
            return True
        joined = np.append(joined, violated[np.argsort(-harm[violated])[:200]])
