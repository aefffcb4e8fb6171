"""The design matrix, with one row for each covariate pattern.

Pooling identical rows makes ties exact and categorical data nearly free. Patterns are in the order
of their values, so nothing that follows depends on the order or grouping of the file's rows.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.design.formula import Formula, Term, Values
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Flags, Integers
from logitcheck.analysis.numerics.basis import Basis, orthonormal


@dataclass(frozen=True)
class Design:
    sample: Sample
    formula: Formula
    values: Values  # for each record
    pattern: Integers  # of each record
    example: Integers  # one record of each pattern
    events: Array  # of each pattern
    size: Array
    basis: Basis

    @property
    def family(self) -> Family:
        return self.sample.family

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.formula.terms

    @cached_property
    def column_terms(self) -> list[Term]:
        return self.formula.column_terms()

    @cached_property
    def column_names(self) -> list[str]:
        """Of the columns that have a coefficient."""
        return list(compress(self.formula.column_names(), self.basis.estimable))

    @cached_property
    def estimable_terms(self) -> list[Term]:
        return list(compress(self.column_terms, self.basis.estimable))

    def coordinates(self, values: Values, rows: int) -> Array:
        """New rows of predictor values, in the basis."""
        return self.formula.matrix(values, rows)[:, self.basis.estimable] @ self.basis.to_coefficients

    def flags(self, terms: Collection[Term]) -> Flags:
        return np.array([term in terms for term in self.terms], bool)

    def columns_kept(self, kept: Flags) -> Flags:
        """From flags over the terms to flags over the columns. The intercept is always kept."""
        widths = [1, *map(self.formula.width, self.terms)]
        return np.repeat(np.insert(kept, 0, True, axis=-1), widths, axis=-1)

    def outside_kept(self, kept: Flags) -> Array:
        """The projector onto what a model with only the flagged terms leaves out."""
        return self.basis.outside(self.columns_kept(kept))

    def columns_of(self, term: Term) -> Flags:
        return np.array([owner == term for owner in self.column_terms])

    def bends_of(self, name: str) -> Flags:
        """The columns, in any term, that make this predictor's spline more than a straight line."""
        bends = [np.zeros(1, bool)]
        for term in self.terms:
            place = np.indices([self.formula.width((member,)) for member in term]).reshape(len(term), -1)
            bends.append(place[term.index(name)] > 0 if name in term else place[0] < 0)
        return np.concatenate(bends)

    def pattern_values(self, name: str) -> np.ndarray:
        return self.values[name][self.example]

    def only(self, terms: Iterable[Term], job: Job) -> "Design":
        return build_design(self.sample, self.formula.only(list(terms)), self.values, job)


def build_design(sample: Sample, formula: Formula, values: Values, job: Job) -> Design:
    outcome = sample.outcome
    pattern, example = distinct_rows((values[name] for name in formula.variables), len(outcome.count), job)
    events = np.bincount(pattern, outcome.count * outcome.events)
    size = np.bincount(pattern, outcome.count * outcome.size)
    matrix = np.empty((len(example), len(formula.column_terms())))
    for rows in tiles(*matrix.shape, cells=2**19):
        job.check()
        records = example[rows]
        matrix[rows] = formula.matrix(
            {name: values[name][records] for name in formula.variables}, len(records)
        )
    return Design(sample, formula, values, pattern, example, events, size, orthonormal(matrix, size, job))


def distinct_rows(columns: Iterable[np.ndarray], rows: int, job: Job) -> tuple[Integers, Integers]:
    """Each row's number among the distinct rows in sorted order, and one row for each number."""
    number = np.zeros(rows, np.int64)
    # Only rows that still share their number need the next column.
    shared = np.arange(rows)
    for column in columns:
        job.check()
        codes, levels = pd.factorize(column[shared], sort=True)
        key = number[shared] * len(levels) + codes
        position, keys = pd.factorize(key, sort=True)
        sizes = np.bincount(position)
        # A group's number is the count of rows that sort before it, so splitting one moves no other.
        parent, before = keys // len(levels), np.cumsum(sizes) - sizes
        number[shared] = (parent + before - before[np.searchsorted(parent, parent)])[position]
        shared = shared[sizes[position] > 1]
        if not shared.size:
            break
    example = np.full(rows, -1)
    example[number] = np.arange(rows)
    return (np.cumsum(example >= 0) - 1)[number], example[example >= 0]
