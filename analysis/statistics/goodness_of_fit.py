"""The tests of fit that apply to a model, by family (for risks, Kleinbaum and Klein, ch. 9)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.fitting.auxiliary import standard_errors
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import ChiSquare
from logitcheck.analysis.numerics.matrices import gram
from logitcheck.analysis.statistics import fit_tests
from logitcheck.analysis.statistics.hosmer_lemeshow import RiskGroups
from logitcheck.analysis.statistics.ranking import Ranked


@dataclass(frozen=True)
class Discrepancy:
    """Against the saturated model. The p-values hold only if the counts are `large_enough`."""

    deviance: ChiSquare
    pearson: ChiSquare
    large_enough: bool

    @classmethod
    def by_pattern(cls, inference: Inference) -> Self:
        fit, design = inference.fit, inference.fit.design
        family, df = design.family, len(design.size) - fit.parameters
        return cls(
            ChiSquare(family.deviance(design.events, design.size, fit.eta).sum(), df),
            ChiSquare(fit_tests.pearson(family, design.events, design.size, fit.mean).sum(), df),
            fit_tests.well_replicated(design.size * family.variance(fit.mean), df)
            and not inference.clustered,
        )

    @classmethod
    def by_subject(cls, inference: Inference) -> Self:
        fit, design = inference.fit, inference.fit.design
        outcome, df = design.sample.outcome, design.sample.outcome.subjects - fit.parameters
        squares = fit_tests.pearson(design.family, outcome.events, outcome.size, fit.mean[design.pattern])
        return cls(
            ChiSquare(fit.deviance, df),
            ChiSquare(float(outcome.count @ squares), df),
            fit_tests.well_replicated(fit.expected, df, outcome.count) and not inference.clustered,
        )


def grouped_test(inference: Inference, groups: RiskGroups, job: Job) -> ChiSquare:
    """Hosmer–Lemeshow assumes independent rows; a score test of the same groups does not."""
    test = groups.hosmer_lemeshow()
    if not (inference.clustered and test.df):
        return test
    return inference.score_test(np.eye(len(groups.size))[groups.group[inference.fit.design.example]], job)


def ungrouped_tests(inference: Inference, ranked: Ranked, job: Job) -> dict[str, ChiSquare | float]:
    """Those that can be made, by name: a χ², or a z."""
    fit = inference.fit
    # Their distributions assume maximum likelihood and something left to explain.
    if fit.firth or len(fit.eta) == fit.parameters:
        return {}
    found: dict[str, ChiSquare | float | None] = {}
    if len(ranked.eta) >= 3 and inference.clustered:
        found["sum_of_squares"] = inference.score_test(1 - 2 * fit.mean[:, None], job)
        found["stukel"] = inference.score_test(fit_tests.tails(fit.eta), job)
        found["link_test"] = inference.score_test(fit.eta[:, None] ** 2, job)
    elif len(ranked.eta) >= 3:
        found["sum_of_squares"] = fit_tests.sum_of_squares(fit)
        found["stukel"] = fit_tests.stukel(fit, job)
        found["link_test"] = fit_tests.link_test(fit, job)
    if not inference.clustered:
        found["osius_rojek"] = fit_tests.osius_rojek(fit)
    return {name: test for name, test in found.items() if isinstance(test, float) or (test and test.df)}


def white_errors(fit: Fit, job: Job) -> Array:
    """The coefficients' sandwich errors from raw squared residuals (HC0)."""
    design, outcome = fit.design, fit.design.sample.outcome
    squares = np.bincount(design.pattern, outcome.count * (outcome.events - fit.expected) ** 2)
    sandwich = fit.covariance @ gram(design.basis.x, squares, job) @ fit.covariance
    return standard_errors(design.basis.to_coefficients, sandwich)
