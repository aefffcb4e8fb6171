"""Standard errors and tests, made robust where the model's own variance cannot be trusted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import stdtrit

from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.auxiliary import standard_errors
from logitcheck.analysis.fitting.count_variance import CountVariance
from logitcheck.analysis.fitting.dispersion import Dispersion, dispersion, excess_in_a_group
from logitcheck.analysis.fitting.engine.likelihood import Point, batches
from logitcheck.analysis.fitting.engine.nearby import refit_within
from logitcheck.analysis.fitting.few_subjects import least_errors
from logitcheck.analysis.fitting.fit import Fit, fit_design
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.numerics.basis import dimension
from logitcheck.analysis.numerics.distributions import ChiSquare, Z, hotelling, quadratic
from logitcheck.analysis.numerics.matrices import gram, solve_within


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
    leverage: Array  # for one subject of each record
    # Where terms were removed, the model with every candidate. Only its intervals hold their level.
    before_selection: "Inference | None" = None

    @classmethod
    def of(cls, design: Design, always_firth: bool, job: Job) -> Self:
        fit = fit_design(design, always_firth, job)
        return cls(fit, fit.leverage(job))

    @property
    def full(self) -> "Inference":
        return self.before_selection or self

    @cached_property
    def dispersion(self) -> Dispersion | None:
        fit, outcome = self.fit, self.fit.design.sample.outcome
        if not fit.design.family.can_be_overdispersed or outcome.subjects <= fit.parameters:
            return None
        return dispersion(outcome.events, fit.expected, outcome.count, self.leverage)

    @property
    def clustered(self) -> bool:
        return self.fit.design.sample.outcome.cluster is not None

    @property
    def overdispersed(self) -> bool:
        return bool(self.dispersion and self.dispersion.shown.matters)

    @cached_property
    def precautionary(self) -> bool:
        """Overdispersion is not shown overall, but there is enough sign of it to distrust plain tests."""
        if self.clustered or self.overdispersed or not self.dispersion:
            return False
        return self.dispersion.suspected or excess_in_a_group(self.fit, self.leverage)

    @property
    def robust(self) -> bool:
        return self.clustered or self.overdispersed or self.precautionary

    @property
    def scale(self) -> float:
        """How many times more variable the counts are than the model says; 1 unless overdispersed."""
        return self.dispersion.shown.factor if self.dispersion and self.overdispersed else 1.0

    @property
    def design_effect(self) -> float:
        """How many times the plain tests overstate the evidence, on average over the coefficients."""
        if not self.clustered:
            return self.scale
        return max(1.0, float(np.trace(self.sandwich @ self.fit.information)) / self.fit.parameters)

    @property
    def residual_df(self) -> float:
        units = self.fit.design.sample.outcome.independent
        if self.clustered or not self.robust:
            return units - 1 if self.clustered else np.inf
        # Satterthwaite's: the heavy tails of negative binomial counts make their variance harder to learn.
        return max(round((units - self.fit.parameters) / (1 + 3 * self._count_variance.square)), 1)

    @property
    def multiplier(self) -> float:
        """Standard errors from an estimate to its 95% limits."""
        return float(stdtrit(self.residual_df, 0.975)) if self.robust else Z

    @cached_property
    def sandwich(self) -> Array:
        fit = self.fit
        return fit.covariance @ self._meat(fit.design.basis.x, fit.estimated_mean) @ fit.covariance

    def errors(self, contrasts: Array) -> Array:
        """Of contrasts in the basis's coordinates."""
        plain = standard_errors(contrasts, self.fit.covariance)
        if not self.robust:
            return plain
        # Separated rows have almost no residuals, which a sandwich would mistake for precision.
        return np.maximum(standard_errors(contrasts, self.sandwich), plain * self.fit.firth)

    @property
    def coefficient_errors(self) -> Array:
        fit, basis = self.fit, self.fit.design.basis
        if (subject := fit.design.sample.outcome.cluster) is not None:
            return np.maximum(self.errors(basis.to_coefficients), least_errors(fit, subject))
        if not self.robust:
            return self.errors(basis.to_coefficients)
        # Each is blended on its own, which is sharper than one matrix for every contrast.
        spread = self._count_variance.around(fit.estimated_mean)
        return np.sqrt(spread.variances(basis.x, fit.covariance @ basis.to_coefficients.T))

    @property
    def error_factor(self) -> Array:
        """A contrast times this is as long as its standard error. Under Firth, no less than the plain one."""
        root = np.linalg.inv(np.linalg.cholesky(self.fit.information))
        if not self.robust:
            return root.T
        whitened = np.linalg.solve(root.T, np.linalg.solve(root.T, self.sandwich).T)
        amounts, directions = np.linalg.eigh(whitened)
        return root.T @ directions * np.sqrt(np.maximum(amounts, self.fit.firth))

    @property
    def margins(self) -> Array:
        """A row's coordinates times this are as long as half the 95% interval of its predicted η.

        After selection, its standard error squared is the full model's plus the squared gap between the
        two models. Both are averaged over the removed predictors, which a row lacks. This rule is our own.
        """
        if not (full := self.before_selection):
            return self.multiplier * self.error_factor
        design, wider = self.fit.design, full.fit.design
        kept, share = design.basis.x[design.pattern[wider.example]], wider.size / wider.size.sum()
        # Both bases are orthonormal, so this is the regression of the one on the other.
        overlap = (kept.T * share) @ wider.basis.x
        gap = full.fit.predicting_theta - self.fit.predicting_theta @ overlap
        factor = full.multiplier * np.column_stack([full.error_factor, gap])
        explained = overlap @ factor
        rest = np.sqrt(max((factor**2).sum() - (explained**2).sum(), 0))
        # What the kept terms cannot explain is the same for every row, so it goes with the intercept.
        return np.column_stack([explained, rest * np.eye(len(explained))[0]])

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
            robust = self._robust(df, adjusted, mean)
        offset = self.fit.constant + self.fit.firth * self.fit.design.basis.log_volume
        return Comparison(float(larger.value[0]) + offset, float(smaller.value[0]) + offset, plain, robust)

    def score_test(self, extra: Array, job: Job) -> ChiSquare:
        """Whether these further columns, by covariate pattern, would improve the model. It needs no refit."""
        design = self.fit.design
        mean, information = self.fit.estimated_mean, self.fit.information
        adjusted = self._adjusted(extra, mean, information, np.zeros_like(information))
        variance = gram(adjusted, design.size * design.family.variance(mean), job)
        # What the model already holds leaves only rounding error, which must not count as a column.
        floor = 1e-12 * np.trace(gram(extra, design.size * design.family.variance(mean), job))
        plain = quadratic((design.events - design.size * mean) @ adjusted, variance, floor)
        return self._robust(plain.df, adjusted, mean) if self.robust and plain.df else plain

    def _adjusted(self, extra: Array, mean: Array, information: Array, held: Array) -> Array:
        """The part of these columns that a model with these means does not hold already."""
        design = self.fit.design
        overlap = (extra.T * (design.size * design.family.variance(mean))) @ design.basis.x
        return extra - design.basis.x @ solve_within(information, overlap, held).T

    def _robust(self, df: int, adjusted: Array, mean: Array) -> ChiSquare:
        """The score test with a sandwich variance. Unlike Wald's, it keeps its level with rare categories."""
        design = self.fit.design
        score = (design.events - design.size * mean) @ adjusted
        test = ChiSquare(quadratic(score, self._meat(adjusted, mean)).chi2, df, self.residual_df)
        return hotelling(test, design.sample.outcome.independent) if self.clustered else test

    def _meat(self, x: Array, mean: Array) -> Array:
        """The variance of the score for these columns, around a model with these means."""
        if not self.clustered:
            return self._count_variance.around(mean).covariance(x, Job())
        design, outcome = self.fit.design, self.fit.design.sample.outcome
        residual = outcome.events - outcome.size * mean[design.pattern]
        return outcome.variance(x[design.pattern] * residual[:, None])

    @cached_property
    def _count_variance(self) -> CountVariance:
        return CountVariance.of(self.fit, self.leverage)
