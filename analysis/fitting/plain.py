"""The regression procedure for one sample, written plainly on statsmodels.

It defines what the batched engine must give, at a small fraction of the engine's speed.
"""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import null_space, orth, svdvals
from statsmodels.genmod.families import Binomial, Poisson
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

from logitcheck.analysis.design.family import LOGISTIC, POISSON, Family
from logitcheck.analysis.design.formula import Formula, Values
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.engine.likelihood import Likelihood
from logitcheck.analysis.fitting.engine.procedure import Procedure
from logitcheck.analysis.fitting.engine.selection import Backward
from logitcheck.analysis.fitting.engine.separation import is_separated
from logitcheck.analysis.fitting.learner import Fitted
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags

_FAMILIES = {LOGISTIC: Binomial, POISSON: Poisson}
_RANK = 1e-9  # a singular value below this share of the largest is rounding error
_SETTLED = 1e-9
_MOST_ROUNDS = 1000


@dataclass
class PlainFit(Fitted):
    formula: Formula
    coefficients: Array
    firth: bool
    lacking: bool
    kept: Flags

    def predict(self, values: Values) -> Array:
        return self.formula.matrix(values, len(next(iter(values.values())))) @ self.coefficients


@dataclass(frozen=True)
class _Sample:
    """The covariate patterns that a resample holds."""

    family: Family
    x: Array
    events: Array
    size: Array
    job: Job

    def rank(self, columns: Flags) -> int:
        return int(orth(self.x[:, columns], _RANK).shape[1])

    def is_separated(self, columns: Flags) -> bool:
        x = orth(self.x[:, columns], _RANK) * np.sqrt(len(self.x))
        return is_separated(Likelihood.of(self.family, x, self.events, self.size), self.job)

    def eta(self, columns: Flags, penalised: Flags | None) -> Array:
        """Firth's estimates are those of the data with the leverages added, so they are iterated."""
        x, eta, leverage = orth(self.x[:, columns], _RANK), np.zeros(len(self.x)), np.full(len(self.x), 0.1)
        if penalised is None:
            return self._glm(x)
        for _ in range(_MOST_ROUNDS):
            size = self.size + self.family.firth_size * leverage
            earlier, eta = eta, replace(self, events=self.events + leverage / 2, size=size)._glm(x)
            if np.abs(eta - earlier).max() < _SETTLED:
                break
            leverage = (orth(self._weighted(penalised, eta), _RANK) ** 2).sum(axis=1)
        return eta

    def log_likelihood(self, columns: Flags, penalised: Flags | None) -> float:
        eta = self.eta(columns, penalised)
        penalty = 0 if penalised is None else np.log(svdvals(self._weighted(penalised, eta))).sum()
        return float(self.family.log_likelihood(self.events, self.size, eta).sum() + penalty)

    def with_fitted_intercept(self, eta: Array) -> Array:
        """With one outcome only, no intercept is best."""
        if not self.family.rarer(self.events.sum(), self.size.sum()):
            return eta
        return eta + self._glm(np.ones((len(eta), 1)), eta)

    def _weighted(self, columns: Flags, eta: Array) -> Array:
        weights = self.size * self.family.variance(self.family.mean(eta))
        return orth(self.x[:, columns], _RANK) * np.sqrt(weights)[:, None]

    def _glm(self, x: Array, offset: Array | None = None) -> Array:
        self.job.check()
        model = GLM(self.events / self.size, x, _FAMILIES[self.family](), offset, var_weights=self.size)
        # A model with a parameter for each pattern fits exactly, which statsmodels takes for a fault.
        exact = warnings.catch_warnings(action="ignore", category=PerfectSeparationWarning)
        with exact, np.errstate(divide="ignore", invalid="ignore"):
            return x @ model.fit(tol=1e-12).params


def fit_plainly(procedure: Procedure, events: Array, size: Array, job: Job) -> PlainFit:
    """From totals by covariate pattern."""
    design, kept = procedure.design, procedure.candidates
    x = design.formula.matrix({name: design.pattern_values(name) for name in design.values}, len(size))
    scale = np.sqrt(np.average(x**2, axis=0)).clip(1e-300)
    sample = _Sample(design.family, (x / scale)[size > 0], events[size > 0], size[size > 0], job)

    def penalised(terms: Flags) -> Flags | None:
        columns = design.columns_kept(terms)
        return columns if procedure.always_firth or sample.is_separated(columns) else None

    if procedure.selection:
        kept = _selected(procedure.selection, sample, kept, penalised(kept))
    columns, penalty = design.columns_kept(kept), penalised(kept)
    coefficients, eta = np.zeros(len(columns)), sample.eta(columns, penalty)
    if penalty is not None:
        eta = sample.with_fitted_intercept(eta)
    coefficients[columns] = np.linalg.lstsq(sample.x[:, columns], eta, _RANK)[0]
    if lacking := sample.rank(columns) < replace(sample, x=x / scale).rank(columns):
        # Of all the coefficients that fit this sample equally well, those whose terms vary least.
        unknown = null_space(sample.x[:, columns], _RANK)
        variation = _variation(design, x / scale)[np.ix_(columns, columns)]
        towards = np.linalg.pinv(unknown.T @ variation @ unknown, _RANK) @ unknown.T @ variation
        coefficients[columns] -= unknown @ towards @ coefficients[columns]
    return PlainFit(design.formula, coefficients / scale, penalty is not None, lacking, kept)


def _selected(selection: Backward, sample: _Sample, kept: Flags, penalised: Flags | None) -> Flags:
    def fitted(terms: Flags) -> tuple[float, int]:
        columns = selection.design.columns_kept(terms)
        return sample.log_likelihood(columns, penalised), sample.rank(columns)

    while smaller := [kept & ~unit for unit in selection.unit_terms[selection.removable(kept)]]:
        value, rank = fitted(kept)
        values, ranks = np.transpose([fitted(terms) for terms in smaller])
        scores = selection.score(2 * np.maximum(value - values, 0), rank - ranks)
        if scores.min() >= 0:
            break
        kept = smaller[scores.argmin()]
    return kept


def _variation(design: Design, x: Array) -> Array:
    """βᵀVβ is the sum, over the terms, of the variance of that term's part of η."""
    same_term = np.array([design.columns_of(term) for term in design.column_terms])
    return np.cov(x.T, aweights=design.size, ddof=0) * same_term
