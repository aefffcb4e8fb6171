"""Backward selection by likelihood-ratio tests, for a batch of samples at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.engine.estimation import coverage, unreachable
from logitcheck.analysis.fitting.engine.likelihood import Likelihood, Point
from logitcheck.analysis.fitting.engine.nearby import refit_within
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.basis import dimension
from logitcheck.analysis.numerics.matrices import confined, spread


@dataclass(frozen=True)
class Elimination:
    """One round: these members of the batch each dropped a unit."""

    members: Integers
    units: Integers
    chi2: Array
    df: Integers


@dataclass(frozen=True)
class Backward:
    design: Design
    dispersion: float = 1  # scales the tests, so that overdispersed counts do not keep noise

    @cached_property
    def units(self) -> list[tuple[str, Flags]]:
        """What is dropped whole, by name and as flags over the terms: each group, and each other term."""
        design = self.design
        groups = design.sample.study.model.groups
        grouped = {(member,) for members in groups.values() for member in members}
        units = [(design.formula.title(term), [term]) for term in design.terms if term not in grouped]
        units += [(name, [(member,) for member in members]) for name, members in groups.items()]
        return [(name, design.flags(terms)) for name, terms in units]

    @cached_property
    def unit_terms(self) -> Flags:
        return np.array([flags for _, flags in self.units])

    def removable(self, kept: Flags) -> Flags:
        """Over the units: those that are in, and neither pinned nor inside an interaction that is."""
        design = self.design
        pinned = design.flags([(name,) for name in design.sample.study.model.pinned])
        return (kept @ self.unit_terms.T) & ~((pinned | kept @ self._contains) @ self.unit_terms.T)

    @cached_property
    def _contains(self) -> Flags:
        terms = self.design.terms
        return np.array([[set(inner) < set(outer) for inner in terms] for outer in terms])

    def select(
        self, likelihood: Likelihood, full: Point, kept: Flags, job: Job
    ) -> tuple[Flags, list[Elimination]]:
        """From the terms in `kept`, fitted as `full`, to the terms that remain."""
        design, units = self.design, self.unit_terms
        covered = coverage(design.basis.x, likelihood.size, job)
        lacking = dimension(likelihood.absent) > dimension(design.outside_kept(kept))
        kept, point, held = kept.copy(), full[np.arange(len(kept))], likelihood.absent.copy()
        active, steps = np.arange(len(kept)), []
        while active.size:
            removable = self.removable(kept[active])
            # A lower bound on each unit's score spares most refits. Where none is known, all are tried.
            bounds = np.full(removable.shape, -1e300)
            if not likelihood.firth and design.basis.estimable.all():
                sure = ~lacking[active]
                bounds[sure] = self._lower_bounds(point[active[sure]], held[active[sure]], units, job)
            bounds[~removable] = np.inf
            best = np.zeros(len(active))  # a unit goes only if its score is below zero
            winner, won = np.full(len(active), -1), (point[active], held[active])
            chi2, df = np.zeros(len(active)), np.zeros(len(active), int)
            # Refit the likeliest unit, then any other that could still beat it.
            while (trying := np.flatnonzero(bounds.min(axis=1) < best)).size:
                members, unit = active[trying], bounds[trying].argmin(axis=1)
                bounds[trying, unit] = np.inf
                smaller = design.outside_kept(kept[members] & ~units[unit])
                if (short := lacking[members]).any():
                    smaller[short] = unreachable(covered[members[short]], smaller[short])
                refit = refit_within(likelihood[members], point[members], smaller, job)
                loss = 2 * np.maximum(point.value[members] - refit.value, 0)
                lost = dimension(smaller) - dimension(held[members])
                score = self.score(loss, lost)
                beats = score < best[trying] - 1e-10
                at = trying[beats]
                best[at], winner[at], chi2[at], df[at] = score[beats], unit[beats], loss[beats], lost[beats]
                won[0][at], won[1][at] = refit[beats], smaller[beats]
            point[active], held[active] = won
            dropping = winner >= 0
            active = active[dropping]
            if active.size:  # the next round's bounds need the smaller models' own curvature
                point[active] = likelihood[active].at(point.theta[active], job)
            kept[active] &= ~units[winner[dropping]]
            steps.append(Elimination(active, winner[dropping], chi2[dropping], df[dropping]))
        return kept, steps[:-1]

    def score(self, chi2: Array, df: Integers) -> Array:
        """Lowest for the unit to drop first, and below zero if it should go."""
        threshold, scaled = self.design.sample.study.model.selection_p, chi2 / self.dispersion
        score = scaled - 2 * df if threshold is None else threshold - chdtrc(np.maximum(df, 1), scaled)
        return np.where(df > 0, score, -1e6)

    def _lower_bounds(self, point: Point, held: Array, units: Flags, job: Job) -> Array:
        """The lowest score that each unit could have, without a refit.

        The third derivative of either family's log-likelihood is bounded by its second. So with t² the
        Wald statistic and κ the largest standard error of any η, χ² ≥ 2 (exp(−κt) + κt − 1) / κ².
        """
        basis = self.design.basis
        if not len(point.theta):
            return np.empty((0, len(units)))
        covariance = np.linalg.inv(confined(point.curvature, held)) - held
        kappa = np.sqrt(spread(basis.x, covariance, job).max(axis=1))
        rows = basis.to_coefficients / np.linalg.norm(basis.to_coefficients, axis=1, keepdims=True)
        estimates, covariance = point.theta @ rows.T, rows @ covariance @ rows.T
        scores = []
        for columns in self.design.columns_kept(units)[:, 1:]:
            own = 1 + np.flatnonzero(columns)
            # The ridge makes room for columns that are already gone, and can only lower the bound.
            variance = np.abs(covariance[:, own, own]).max(axis=1, initial=0) * 1e-9 + 1e-14
            block = covariance[:, own[:, None], own] + variance[:, None, None] * np.eye(len(own))
            wald = np.vecdot(estimates[:, own], np.linalg.solve(block, estimates[:, own, None])[..., 0])
            reach = kappa * np.sqrt(np.abs(wald))
            scores.append(self.score(2 * (np.expm1(-reach) + reach) / kappa**2, np.full(len(wald), len(own))))
        return np.transpose(scores)
