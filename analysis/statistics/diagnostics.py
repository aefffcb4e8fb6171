"""A fitted model's shape, the overlap among its terms, and its dependence on single rows."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.dispersion import Excess, weighted_excess
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.numerics.distributions import ChiSquare, Z
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.numerics.splines import spline_bends
from logitcheck.analysis.statistics.fit_tests import pearson
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.statistics.movement import Movement
from logitcheck.analysis.statistics.predictions import Predictions

TRIAL_KNOTS = 4
FEWEST_VALUES = 10


def bends(design: Design, name: str) -> Array:
    """Columns that would let a number's effect bend: a spline, or with few values a level for each."""
    variable = design.formula.variables[name]
    tally = Tally.of(variable.scaled(design.values[name]), design.sample.outcome.count)
    x = variable.scaled(design.pattern_values(name))[:, None]
    if len(tally.values) < FEWEST_VALUES:
        return 1.0 * (x == tally.values[1:-1])
    return spline_bends(x, tally.knots(TRIAL_KNOTS))


def non_linearity(inference: Inference, job: Job) -> dict[str, ChiSquare]:
    """For each number with three values or more: a bent effect against a straight one, whichever it has."""
    design = inference.fit.design
    variables = design.formula.variables

    def trial(name: str) -> ChiSquare | None:
        if variables[name].knots:
            return inference.compare_columns(~design.bends_of(name), job).test
        return inference.score_test(extra, job) if (extra := bends(design, name)).size else None

    numbers = [name for name, variable in variables.items() if not variable.levels]
    tests = zip(numbers, job.map(trial, numbers), strict=True)
    return {name: test for name, test in tests if test and test.df}


@dataclass(frozen=True)
class Inflation:
    """Fox and Monette's (1992) generalised variance inflation factor of one term."""

    gvif: float
    df: int

    @property
    def of_variance(self) -> float:
        """Comparable across terms, and for one column the ordinary factor."""
        return self.gvif ** (1 / self.df)

    @property
    def of_error(self) -> float:
        return self.gvif ** (1 / (2 * self.df))


def inflation(fit: Fit) -> dict[Term, Inflation]:
    design = fit.design
    slopes = design.basis.to_coefficients[1:]
    covariance = slopes @ fit.covariance @ slopes.T
    correlation = covariance / np.sqrt(np.outer(np.diag(covariance), np.diag(covariance)))
    inverse = np.linalg.pinv(correlation, 1e-16, hermitian=True)

    def of_term(term: Term) -> Inflation:
        own = np.flatnonzero([owner == term for owner in design.estimable_terms[1:]])
        logarithm = sum(np.linalg.slogdet(each[np.ix_(own, own)])[1] for each in (correlation, inverse))
        return Inflation(float(np.exp(logarithm)), len(own))

    return {term: of_term(term) for term in design.terms}


@dataclass(frozen=True)
class Influence:
    """For one subject of each record."""

    residual: Array  # Pearson's
    leverage: Array
    cook: Array

    def worst(self, count: int) -> Integers:
        """The records with the largest Cook's distances, largest first."""
        count = min(count, len(self.cook))
        candidates = np.flatnonzero(self.cook >= np.partition(self.cook, -count)[-count])
        return candidates[np.argsort(-self.cook[candidates], kind="stable")[:count]]


def influence(inference: Inference) -> Influence:
    fit, leverage = inference.fit, inference.leverage
    design, outcome = fit.design, fit.design.sample.outcome
    squares = pearson(design.family, outcome.events, outcome.size, fit.mean[design.pattern]) / inference.scale
    # A row with a parameter to itself has no residual, and no distance.
    cook = np.where(leverage < 1 - 1e-8, squares * leverage / np.maximum(1 - leverage, 1e-8) ** 2, 0)
    residual = np.sign(outcome.events - fit.expected) * np.sqrt(squares)
    return Influence(residual, leverage, cook / fit.parameters)


def movement_without(inference: Inference, record: int) -> Movement:
    """What leaving out one subject of the record would do, by Pregibon's (1981) one-step formula."""
    fit, design = inference.fit, inference.fit.design
    residual = design.sample.outcome.events[record] - fit.expected[record]
    step = fit.covariance @ design.basis.x[design.pattern[record]] / (1 - inference.leverage[record])
    # Such a row often holds many of the events itself, and its own prediction is beside the point.
    return Movement.of(fit, -residual * (design.basis.x @ step), by_events=False)


@dataclass(frozen=True)
class BinnedResiduals:
    predicted: Array
    residual: Array
    margin: Array  # half the width of the 95% band

    @property
    def outside(self) -> int:
        return int((np.abs(self.residual) > self.margin).sum())


def binned_residuals(predictions: Predictions, robust: bool) -> BinnedResiduals:
    family = predictions.family
    bins = risk_groups(family, predictions.ranked, int(np.clip(np.sqrt(predictions.outcome.subjects), 4, 30)))
    predicted = bins.expected / bins.size
    variance = family.variance(predicted) * (predictions.inflation(bins.group) if robust else 1)
    return BinnedResiduals(
        predicted, bins.observed / bins.size - predicted, Z * np.sqrt(variance / bins.size)
    )


def excess_between_lines(inference: Inference) -> Excess:
    """How much more the events of each line of events and trials vary than independent trials would."""
    fit, outcome = inference.fit, inference.fit.design.sample.outcome
    residual, variance, leverage = (
        np.bincount(outcome.line, outcome.count * each)
        for each in (
            outcome.events - fit.expected,
            fit.design.family.variance(fit.expected),
            inference.leverage,
        )
    )
    return weighted_excess(residual**2, variance, np.ones(len(variance)), leverage)
