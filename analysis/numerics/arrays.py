"""Kinds of array, and arrays that belong together."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self, TypeAlias

import numpy as np

# The names are for the reader. NumPy's own stubs lose or mistake the element type too often to check it.
Array: TypeAlias = np.ndarray
Integers: TypeAlias = np.ndarray
Flags: TypeAlias = np.ndarray


@dataclass
class Batch:
    """Arrays that are indexed and assigned together."""

    def __getitem__(self, members: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[members] for field in fields(self)))

    def __setitem__(self, members: np.ndarray | slice, other: Self) -> None:
        for field in fields(self):
            getattr(self, field.name)[members] = getattr(other, field.name)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def quotient(above: Array, below: Array) -> Array:
    """NaN marks what cannot be scored, such as an AUC on a part without events."""
    return above / np.where(np.abs(below) > 1e-12, below, np.nan)
