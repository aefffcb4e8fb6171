"""Standard errors and tests, made robust where the model's own variance cannot be trusted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import stdtrit

from logitcheck.analysis.job import Job
from logitcheck.analysis.model.basis import dimension
from logitcheck.analysis.model.family import Array, Flags
from logitcheck.analysis.model.fit import Fit
from logitcheck.analysis.model.fitter import Point, batches, refit_within
from logitcheck.analysis.model.matrices import gram, solve_within
from logitcheck.analysis.model.variables import Term
from logitcheck.analysis.statistics.dispersion import Dispersion, dispersion, smoothed_variance
from logitcheck.analysis.statistics.distributions import ChiSquare, Z, quadratic
from logitcheck.analysis.statistics.regression import standard_errors


@dataclass(frozen=True)
class Comparison:
    """Two nested models on the same rows."""

    larger: float  # log-likelihoods, penalised if the fit is
    smaller: float
    plain: ChiSquare
    robust: ChiSquare | None

    @property
    def test(self) -> ChiSquare:
        return self.robust or self.plain


@dataclass(frozen=True)
class Inference:
    fit: Fit

    @cached_property
    def dispersion(self) -> Dispersion | None:
        fit, outcome = self.fit, self.fit.design.sample.outcome
        if fit.design.family.binary or outcome.subjects <= fit.parameters:
            return None
        return dispersion(outcome.events, fit.expected, outcome.count, fit.parameters)

    @property
    def clustered(self) -> bool:
        return self.fit.design.sample.outcome.cluster is not None

    @property
    def overdispersed(self) -> bool:
        return bool(self.dispersion and self.dispersion.excessive)

    @property
    def robust(self) -> bool:
        return self.clustered or self.overdispersed

    @property
    def scale(self) -> float:
        """How many times more variable the counts are than the model says; 1 unless overdispersed."""
        return self.dispersion.scale if self.dispersion and self.dispersion.excessive else 1.0

    @property
    def design_effect(self) -> float:
        """How many times the plain tests overstate the evidence, on average over the coefficients."""
        if not self.clustered:
            return self.scale
        return max(1.0, float(np.trace(self.sandwich @ self.fit.information)) / self.fit.parameters)

    @property
    def residual_df(self) -> float:
        units = self.fit.design.sample.outcome.independent
        return units - (1 if self.clustered else self.fit.parameters) if self.robust else np.inf

    @property
    def multiplier(self) -> float:
        """Standard errors from an estimate to its 95% limits."""
        return float(stdtrit(self.residual_df, 0.975)) if self.robust else Z

    @cached_property
    def sandwich(self) -> Array:
        fit = self.fit
        return fit.covariance @ self._meat(fit.design.basis.x, fit.mean, fit.parameters) @ fit.covariance

    def errors(self, contrasts: Array) -> Array:
        """Of contrasts in the basis's coordinates."""
        plain = standard_errors(contrasts, self.fit.covariance)
        if not self.robust:
            return plain
        # Separated rows have almost no residuals, which a sandwich would mistake for precision.
        return np.maximum(standard_errors(contrasts, self.sandwich), plain * self.fit.firth)

    @property
    def error_factor(self) -> Array:
        """A contrast times this is as long as its standard error. Under Firth, no less than the plain one."""
        root = np.linalg.inv(np.linalg.cholesky(self.fit.information))
        if not self.robust:
            return root.T
        whitened = np.linalg.solve(root.T, np.linalg.solve(root.T, self.sandwich).T)
        amounts, directions = np.linalg.eigh(whitened)
        return root.T @ directions * np.sqrt(np.maximum(amounts, self.fit.firth))

    def compare(
        self, pairs: Sequence[tuple[Collection[Term], Collection[Term]]], job: Job
    ) -> list[Comparison]:
        """Tests each larger set of terms against its smaller one. The refits run in parallel."""
        fit, design = self.fit, self.fit.design
        models = list(dict.fromkeys(frozenset(terms) for pair in pairs for terms in pair))

        def refit(part: slice) -> list[tuple[Point, Array]]:
            held = design.outside_kept(np.array([design.flags(terms) for terms in models[part]]))
            points = refit_within(fit.likelihood, fit.point[np.zeros(len(held), int)], held, job)
            return [(points[index : index + 1], held[index]) for index in range(len(held))]

        refits = [each for part in job.map(refit, batches(len(models), design.basis.x)) for each in part]
        fitted = dict(zip(models, refits, strict=True))
        return job.map(
            lambda pair: self._comparison(*fitted[frozenset(pair[0])], *fitted[frozenset(pair[1])], job),
            pairs,
        )

    def compare_columns(self, kept: Flags, job: Job) -> Comparison:
        """Tests the model against one with only these columns."""
        fit, held = self.fit, self.fit.design.basis.outside(kept)
        smaller = refit_within(fit.likelihood, fit.point, held[None], job)
        return self._comparison(fit.point, np.zeros_like(held), smaller, held, job)

    def _comparison(self, larger: Point, beyond: Array, smaller: Point, held: Array, job: Job) -> Comparison:
        df = int(dimension(held - beyond))
        plain = ChiSquare(max(2 * float(larger.value[0] - smaller.value[0]), 0) if df else 0.0, df)
        robust = None
        if self.robust and df:
            tested = np.linalg.eigh(held - beyond)[1][:, -df:]
            family, x = self.fit.design.family, self.fit.design.basis.x
            mean = family.mean(x @ smaller.theta[0])
            information = gram(x, self.fit.design.size * family.variance(mean), job)
            adjusted = self._adjusted(x @ tested, mean, information, held)
            robust = self._robust(df, adjusted, mean, self.fit.parameters - int(dimension(held)))
        offset = self.fit.constant + self.fit.firth * self.fit.design.basis.log_volume
        return Comparison(float(larger.value[0]) + offset, float(smaller.value[0]) + offset, plain, robust)

    def score_test(self, extra: Array, job: Job) -> ChiSquare:
        """Whether these further columns, by covariate pattern, would improve the model. It needs no refit."""
        design = self.fit.design
        mean, information = self.fit.mean, self.fit.information
        adjusted = self._adjusted(extra, mean, information, np.zeros_like(information))
        variance = gram(adjusted, design.size * design.family.variance(mean), job)
        # What the model already holds leaves only rounding error, which must not count as a column.
        floor = 1e-12 * np.trace(gram(extra, design.size * design.family.variance(mean), job))
        plain = quadratic((design.events - design.size * mean) @ adjusted, variance, floor)
        return (
            self._robust(plain.df, adjusted, mean, self.fit.parameters) if self.robust and plain.df else plain
        )

    def _adjusted(self, extra: Array, mean: Array, information: Array, held: Array) -> Array:
        """The part of these columns that a model with these means does not hold already."""
        design = self.fit.design
        overlap = (extra.T * (design.size * design.family.variance(mean))) @ design.basis.x
        return extra - design.basis.x @ solve_within(information, overlap, held).T

    def _robust(self, df: int, adjusted: Array, mean: Array, fitted: int) -> ChiSquare:
        """The score test with a sandwich variance. Unlike Wald's, it keeps its level with rare categories."""
        design = self.fit.design
        score = (design.events - design.size * mean) @ adjusted
        return ChiSquare(quadratic(score, self._meat(adjusted, mean, fitted)).chi2, df)

    def _meat(self, x: Array, mean: Array, fitted: int) -> Array:
        """The variance of the score for these columns, around a model with so many parameters."""
        design, outcome = self.fit.design, self.fit.design.sample.outcome
        expected = outcome.size * mean[design.pattern]
        if self.clustered:
            return outcome.variance(x[design.pattern] * (outcome.events - expected)[:, None])
        variance = smoothed_variance(outcome.events, expected, outcome.count, fitted)
        return gram(x, np.bincount(design.pattern, outcome.count * variance), Job())
