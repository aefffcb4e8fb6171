"""Patterns that a model misses, each with its test and with how far mending it would move the predictions."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.fitting.auxiliary import regress
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ALPHA, ChiSquare, holm
from logitcheck.analysis.statistics.diagnostics import bends, non_linearity
from logitcheck.analysis.statistics.goodness_of_fit import Discrepancy
from logitcheck.analysis.statistics.movement import Movement

CLEAR = 0.01  # an adjusted p. The four searches together then raise about 3 false alarms in 100
_MOST_LEVELS = 8  # a category with more enters the search for interactions by its fitted effect alone
_MOST_COLUMNS, _MOST_PRODUCTS = 60, 2e8
_SHORTLIST = 3
Kind = Literal["curve", "interaction", "link", "patterns"]


@dataclass(frozen=True)
class Departure:
    kind: Kind
    columns: tuple[str, ...]
    test: ChiSquare
    adjusted_p: float  # for the others of its kind
    movement: Movement | None  # worked out only where that p is below 0.05

    @property
    def is_clear(self) -> bool:
        return self.adjusted_p < CLEAR

    @property
    def matters(self) -> bool:
        return bool(self.movement and self.movement.matters)


@dataclass(frozen=True)
class Misfit:
    shapes: dict[str, ChiSquare]  # the tests of non-linearity, those of splines included
    departures: list[Departure]  # all that were tested
    pairs: int  # searched for an interaction


def misfit(inference: Inference, job: Job) -> Misfit:
    fit, design = inference.fit, inference.fit.design
    shapes = non_linearity(inference, job)

    def departure(
        kind: Kind, columns: tuple[str, ...], test: ChiSquare, p: float | None, extra: Array | None
    ) -> Departure:
        p = 1.0 if p is None else min(p, 1.0)
        if p >= ALPHA:
            return Departure(kind, columns, test, p, None)
        extra = bends(design, columns[0]) if extra is None else extra
        return Departure(kind, columns, test, p, _mending(fit, extra, test, job))

    straight = [name for name in shapes if not design.formula.variables[name].knots]
    found = [
        departure("curve", (name,), shapes[name], p, None)
        for name, p in zip(straight, holm([shapes[name].p for name in straight]), strict=True)
    ]
    columns, pairs = _interaction_columns(fit), 0
    ranked = _ranked_pairs(fit, columns, job)
    for left, right in ranked[:_SHORTLIST]:
        extra = (columns[left][:, :, None] * columns[right][:, None, :]).reshape(len(fit.eta), -1)
        if (p := (test := inference.score_test(extra, job)).p) is not None:
            pairs = len(ranked)
            found.append(departure("interaction", (left, right), test, p * pairs, extra))
    if np.ptp(fit.eta) > 1e-9:
        centred = fit.eta - np.average(fit.eta, weights=design.size)
        if (test := inference.score_test(extra := centred[:, None] ** 2, job)).df:
            found.append(departure("link", (), test, test.p, extra))
    # Counts that differ between like rows are overdispersion, which the tests allow for.
    if design.family is LOGISTIC and (overall := Discrepancy.by_pattern(inference)).large_enough:
        own = design.family.link((design.events + 0.5) / (design.size + 1))
        found.append(
            departure("patterns", (), overall.deviance, overall.deviance.p, (own - fit.eta)[:, None])
        )
    return Misfit(shapes, found, pairs)


def _mending(fit: Fit, extra: Array, test: ChiSquare, job: Job) -> Movement:
    design, family = fit.design, fit.design.family
    mended = regress(
        family, np.hstack([design.basis.x[:, 1:], extra]), design.events, design.size, job, fit.eta
    )
    # Part of any fitted change is chance: on average, the share that its df are of its χ².
    return Movement.of(fit, mended.basis.x @ mended.theta * np.sqrt(max(1 - test.df / test.chi2, 0)))


def _interaction_columns(fit: Fit) -> dict[str, Array]:
    """Each predictor's centred columns, by covariate pattern. If they are too many, the weakest go."""
    design, columns, strength = fit.design, {}, {}
    share = design.size / design.size.sum()
    room = min(_MOST_COLUMNS, int(np.sqrt(2 * _MOST_PRODUCTS / len(share))))
    for name in design.formula.variables:
        own = np.array([term == (name,) for term in design.estimable_terms])
        contrasts = design.basis.to_coefficients[own]
        wald = (
            fit.coefficients[own]
            @ np.linalg.pinv(contrasts @ fit.covariance @ contrasts.T)
            @ fit.coefficients[own]
        )
        strength[name] = wald - own.sum()
    for name in sorted(strength, key=strength.__getitem__, reverse=True):
        block = _main_effect(fit, name)
        if (room := room - block.shape[1]) < 0:
            break
        block = block - share @ block
        columns[name] = block / np.maximum(np.sqrt(share @ block**2), 1e-300)
    return {name: columns[name] for name in design.formula.variables if name in columns}


def _main_effect(fit: Fit, name: str) -> Array:
    design = fit.design
    variable, values = design.formula.variables[name], design.pattern_values(name)
    if not variable.levels:
        return variable.scaled(values)[:, None]
    if len(variable.levels) <= _MOST_LEVELS:
        return variable.columns(values)
    return (np.bincount(values, design.size * fit.eta) / np.bincount(values, design.size))[values, None]


def _ranked_pairs(fit: Fit, columns: dict[str, Array], job: Job) -> list[tuple[str, str]]:
    """Pairs with no interaction yet, the likeliest first: by the score of each product, taken singly."""
    design = fit.design
    present = set(map(frozenset, design.terms))  # an interaction brings all the pairs within it
    pairs = [pair for pair in combinations(columns, 2) if frozenset(pair) not in present]
    if not pairs:
        return []
    owner = np.concatenate([np.full(block.shape[1], index) for index, block in enumerate(columns.values())])
    left, right = np.nonzero(owner[:, None] < owner)
    weights, residual = design.size * design.family.variance(fit.mean), design.events - design.size * fit.mean

    def sums(rows: slice) -> Array:
        """Of each product: its score, its sum of squares, and its overlap with the model's columns."""
        x = np.hstack([block[rows] for block in columns.values()]).T.astype(np.float32)
        products = x[left] * x[right]
        others = np.column_stack([residual[rows], design.basis.x[rows] * weights[rows, None]]).astype(
            np.float32
        )
        squares = ((x**2 * weights[rows]) @ (x**2).T)[left, right]
        return np.column_stack([squares, products @ others])

    total = np.zeros((len(left), 2 + fit.parameters))
    for rows in tiles(len(weights), len(left), at_least=256, cells=2**19):
        job.check()
        total += sums(rows)
    squares, score, overlap = total[:, 0], total[:, 1], total[:, 2:]
    variance = squares - np.vecdot(overlap @ fit.covariance, overlap)
    score -= overlap @ fit.covariance @ (residual @ design.basis.x)  # not zero under Firth's method
    chi2 = np.where(variance > 1e-4 * squares, score**2 / np.maximum(variance, 1e-300), 0)
    place, count = owner[left] * len(columns) + owner[right], len(columns) ** 2
    df = np.maximum(np.bincount(place, minlength=count), 1)
    # Wilson and Hilferty's cube root puts χ² of different df on one scale.
    evidence = (np.cbrt(np.bincount(place, chi2, count) / df) - 1 + 2 / (9 * df)) * np.sqrt(9 * df / 2)
    position = {name: index for index, name in enumerate(columns)}
    return sorted(pairs, key=lambda pair: -evidence[position[pair[0]] * len(columns) + position[pair[1]]])
