"""The sandwich variance of overdispersed counts. The way that it blends two published ones is our own.

A variance fitted as aμ + bμ² is steady, but misses an excess that sits in one group. Squared residuals
with the leverage correction (HC2) find it, but are too small whenever a group's rare large counts fail
to turn up. So each contrast takes the residuals' word cautiously, in whichever way they differ.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.fitting.dispersion import variance_function
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.matrices import gram

# Both were settled by simulation.
_CAUTION = 6  # an excess that rests on m equal residuals is enlarged by this over m
_FITTED_DF = 8  # what the fitted variance is worth against residuals that show less


@dataclass(frozen=True)
class CountVariance:
    fit: Fit
    linear: float  # a
    square: float  # b
    seen_ratio: Array  # each record's corrected squared residual, over its fitted variance

    @classmethod
    def of(cls, fit: Fit, leverage: Array) -> Self:
        outcome, expected = fit.design.sample.outcome, fit.expected
        linear, square = variance_function(outcome.events, expected, outcome.count, leverage)
        due = _fitted(linear, square, expected) * (1 - leverage)
        # A row with a parameter to itself has no residual to learn from.
        seen = np.divide(
            (outcome.events - expected) ** 2, due, out=np.ones(len(due)), where=leverage < 1 - 1e-6
        )
        return cls(fit, linear, square, seen)

    def around(self, mean: Array) -> "Spread":
        """A test's smaller model has other means, to which the residuals are scaled."""
        design, outcome = self.fit.design, self.fit.design.sample.outcome
        expected = outcome.size * mean[design.pattern]
        fitted = _fitted(self.linear, self.square, expected)
        seen = fitted * self.seen_ratio
        # Half the variance of a squared residual, were the count negative binomial.
        noise = fitted**2 + 3 * (fitted / expected) ** 2 * (fitted - expected) + fitted / 2
        parts = (expected, fitted, seen, seen**2, noise)
        return Spread(*(np.bincount(design.pattern, outcome.count * each) for each in parts))


def _fitted(linear: float, square: float, expected: Array) -> Array:
    return expected * np.maximum(linear + square * expected, 1)


@dataclass(frozen=True)
class Spread:
    """Sums over the subjects of each covariate pattern."""

    poisson: Array
    fitted: Array
    seen: Array
    seen_squared: Array
    noise: Array

    def variances(self, x: Array, directions: Array) -> Array:
        """Of the score of each column of x @ directions."""
        second, fourth = np.zeros((3, directions.shape[1])), np.zeros((2, directions.shape[1]))
        for rows in tiles(len(x), directions.shape[1]):
            squares = (x[rows] @ directions) ** 2
            second += np.array([self.poisson[rows], self.fitted[rows], self.seen[rows]]) @ squares
            fourth += np.array([self.seen_squared[rows], self.noise[rows]]) @ squares**2
        (poisson, fitted, seen), (seen_squared, noise) = second, fourth
        df = fitted**2 / noise  # Satterthwaite's, of the squared residuals
        enlarged = 1 + _CAUTION * seen_squared / np.maximum(seen, fitted) ** 2
        trust = np.where(seen > fitted, enlarged, df / (df + _FITTED_DF))
        return np.maximum(fitted + trust * (seen - fitted), poisson)

    def covariance(self, x: Array, job: Job) -> Array:
        """Of the scores of these columns, blended along the axes that the two variances share."""
        amounts, directions = np.linalg.eigh(gram(x, self.fitted, job))
        real = amounts > 1e-12 * amounts.max()
        root, whitening = (directions[:, real] * amounts[real] ** power for power in (0.5, -0.5))
        axes = np.linalg.eigh(whitening.T @ gram(x, self.seen, job) @ whitening)[1]
        return (root @ axes * self.variances(x, whitening @ axes)) @ (root @ axes).T
