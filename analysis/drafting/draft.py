"""A section while it is being written. NumPy's numbers become plain ones here."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec
import numpy as np

from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import Block, Chart, Column, Finding, Plot, Section, Table, Text

Rows = Iterable[Iterable[Any]]
P = Column("p", "p", "How often chance alone would give a result at least this extreme")
DF = Column("df", "count", "Degrees of freedom")
CHI2 = Column("χ²", "fixed4", "The test statistic; larger means stronger evidence")


def limits(kind: Any = "fixed3") -> list[Column]:
    return [
        Column("95% CI from", kind, "The lower limit of the 95% confidence interval"),
        Column("to", kind, "The upper limit of the 95% confidence interval"),
    ]


@dataclass
class Draft:
    blocks: list[Block] = field(default_factory=list)
    metrics: dict[str, float | None] = field(default_factory=dict)
    methods: list[tuple[str, tuple[Reference, ...]]] = field(default_factory=list)

    def lead(self, text: str) -> None:
        self.blocks.insert(0, Text(text, "lead"))

    def text(self, text: str) -> None:
        self.blocks.append(Text(text))

    def guide(self, text: str) -> None:
        self.blocks.append(Text(text, "guide"))

    def find(self, finding: Finding) -> None:
        """Findings stand together under the lead, before the evidence."""
        leading = (
            isinstance(block, Finding) or getattr(block, "role", "") == "lead" for block in self.blocks
        )
        self.blocks.insert(sum(leading), finding)

    def table(self, name: str, title: str, columns: list[Column], rows: Rows, note: str = "") -> None:
        self.blocks.append(table(name, title, columns, rows, note))

    def chart(self, name: str, title: str, alt: str, *plots: Plot) -> None:
        plain = msgspec.to_builtins(
            Chart(name, title, alt, list(plots)), enc_hook=lambda value: value.tolist()
        )
        self.blocks.append(msgspec.convert(plain, Chart))

    def measure(self, **metrics: Any) -> None:
        """An interval is recorded as its value, with _low and _high beside it."""
        for name, value in metrics.items():
            if isinstance(value, Interval):
                self.measure(**{name: value.value, f"{name}_low": value.low, f"{name}_high": value.high})
            else:
                self.metrics[name] = _plain(value)

    def method(self, text: str, *references: Reference) -> None:
        """A sentence for the appendix that says what this section did."""
        self.methods.append((text, references))

    def section(self, name: str, title: str) -> Section:
        return Section(name, title, self.metrics, self.blocks)


def table(name: str, title: str, columns: list[Column], rows: Rows, note: str = "", scan: Rows = ()) -> Table:
    plain_rows, plain_scan = ([[_plain(value) for value in row] for row in each] for each in (rows, scan))
    return Table(name, title, columns, plain_rows, note, plain_scan)


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
