"""How a predictor becomes columns of the design matrix, and what those columns are called."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np

from logitcheck.analysis.formats import label
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.splines import spline_bends
from logitcheck.analysis.results import Plain

# The predictors that a term multiplies together; a main effect has one.
Term = tuple[str, ...]
# For each predictor: numbers as they are in the file, or positions among its levels.
Values = Mapping[str, np.ndarray]


class Variable(Plain, frozen=True):
    name: str  # as the report shows it
    unit: str = ""
    per: float = 1
    log: bool = False
    levels: tuple[str, ...] = ()  # empty for a number
    reference: int = 0
    knots: tuple[float, ...] = ()  # in the file's units

    @property
    def name_with_unit(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def contrasts(self) -> list[int]:
        return [level for level in range(len(self.levels)) if level != self.reference]

    def scaled(self, values: Array) -> Array:
        return np.log2(values) if self.log else values / self.per

    def columns(self, values: np.ndarray) -> Array:
        if self.levels:
            return (values[:, None] == np.array(self.contrasts)).astype(float)
        x = self.scaled(values)[:, None]
        return np.hstack([x, spline_bends(x, self.scaled(np.array(self.knots)))]) if self.knots else x

    def column_names(self) -> list[str]:
        if self.levels:
            return [f"{self.name} = {self.levels[level]}" for level in self.contrasts]
        if self.knots:
            return [self.name + bend * "′" for bend in range(len(self.knots) - 1)]
        if self.log:
            return [f"{self.name} (per doubling)"]
        step = " ".join(filter(None, [label(self.per), self.unit]))
        return [self.name if step == "1" else f"{self.name} (per {step})"]

    def expressions(self) -> list[str]:
        """The columns as they are written in the equation."""
        if self.levels:
            return [f"[{name}]" for name in self.column_names()]
        linear = f"log₂({self.name})" if self.log else self.name
        if self.per != 1 and not self.log:
            linear = f"({self.name} / {label(self.per)})"
        return [linear, *self.column_names()[1:]]


class Formula(Plain, frozen=True):
    """Everything needed to turn predictor values into a design matrix. It holds no rows of data."""

    variables: dict[str, Variable]
    terms: tuple[Term, ...]

    @property
    def interacting(self) -> set[str]:
        return {name for term in self.terms if len(term) > 1 for name in term}

    def title(self, term: Term) -> str:
        return " × ".join(self.variables[name].name for name in term)

    def width(self, term: Term) -> int:
        return int(np.prod([len(self.variables[name].column_names()) for name in term], dtype=float))

    def column_terms(self) -> list[Term]:
        """The term that each column belongs to; the intercept's is empty."""
        return [(), *(term for term in self.terms for _ in range(self.width(term)))]

    def column_names(self, naming: Callable[[Variable], list[str]] = Variable.column_names) -> list[str]:
        names = ["(Intercept)"]
        for term in self.terms:
            parts = (naming(self.variables[name]) for name in term)
            names += map(" × ".join, itertools.product(*parts))
        return names

    def matrix(self, values: Values, rows: int) -> Array:
        blocks = {name: variable.columns(values[name]) for name, variable in self.variables.items()}

        def crossed(left: Array, right: Array) -> Array:
            return (left[:, :, None] * right[:, None, :]).reshape(rows, -1)

        products = (reduce(crossed, (blocks[name] for name in term)) for term in self.terms)
        return np.hstack([np.ones((rows, 1)), *products])

    def only(self, terms: Sequence[Term]) -> "Formula":
        used = {name for term in terms for name in term}
        return Formula({name: kept for name, kept in self.variables.items() if name in used}, tuple(terms))


def hierarchy(predictors: Sequence[str], interactions: Sequence[Sequence[str]]) -> tuple[Term, ...]:
    """Main effects, then interactions by order. Each brings the lower ones that it contains."""
    terms: dict[frozenset[str], Term] = {frozenset([name]): (name,) for name in predictors}
    for interaction in interactions:
        members = list(dict.fromkeys(interaction))
        for order in range(2, len(members) + 1):
            for term in itertools.combinations(members, order):
                terms.setdefault(frozenset(term), term)
    return tuple(sorted(terms.values(), key=len))
