"""A section while it is being written. Statements become sentences here, and NumPy's numbers plain ones."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec
import numpy as np

from logitcheck.analysis.formats import Kind
from logitcheck.analysis.messages.message import NO_NOUNS, Nouns, Statement, paragraph
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import Block, Chart, Column, Finding, Plot, Question, Section, Table, Text

Lines = Iterable[Iterable[Any]]
P = Column("p", "p", "How often chance alone would give a result at least this extreme")
DF = Column("df", "count", "Degrees of freedom")
CHI2 = Column("χ²", "fixed4", "The test statistic; larger means stronger evidence")


def limits(kind: Kind = "fixed3") -> list[Column]:
    return [
        Column("95% CI from", kind, "The lower limit of the 95% confidence interval"),
        Column("to", kind, "The upper limit of the 95% confidence interval"),
    ]


@dataclass(frozen=True)
class Picture:
    """A plot for page one."""

    plot: Plot
    caption: str


@dataclass
class Draft:
    """Where several statements make a paragraph, None stands for one that does not apply."""

    nouns: Nouns = NO_NOUNS
    blocks: list[Block] = field(default_factory=list)
    metrics: dict[str, float | None] = field(default_factory=dict)
    methods: list[Statement] = field(default_factory=list)  # for the appendix: what this section did
    pictures: dict[Question, Picture] = field(default_factory=dict)
    title: str = ""  # where the chapter's own would mislead

    @property
    def findings(self) -> list[Finding]:
        return [block for block in self.blocks if isinstance(block, Finding)]

    def said(self, *statements: Statement | None) -> str:
        return paragraph(statements, self.nouns)

    def lead(self, *statements: Statement | None) -> None:
        self.blocks.insert(0, Text(self.said(*statements), "lead"))

    def text(self, *statements: Statement | None) -> None:
        self.blocks.append(Text(self.said(*statements)))

    def guide(self, *statements: Statement | None) -> None:
        self.blocks.append(Text(self.said(*statements), "guide"))

    def find(self, found: Statement | Finding, kind: str = "") -> None:
        """Findings stand together under the lead, before the evidence."""
        finding = found.finding(self.nouns) if isinstance(found, Statement) else found
        leading = (
            isinstance(block, Finding) or getattr(block, "role", "") == "lead" for block in self.blocks
        )
        self.blocks.insert(sum(leading), msgspec.structs.replace(finding, kind=kind or finding.kind))

    def table(
        self,
        name: str,
        title: str,
        columns: list[Column],
        rows: Lines,
        *note: Statement | None,
        scan: Lines = (),
    ) -> None:
        self.blocks.append(table(name, title, columns, rows, self.said(*note), scan))

    def chart(self, name: str, title: str, alt: str, *plots: Plot) -> None:
        plain = msgspec.to_builtins(
            Chart(name, title, alt, list(plots)), enc_hook=lambda value: value.tolist()
        )
        self.blocks.append(msgspec.convert(plain, Chart))

    def record(self, **metrics: Any) -> None:
        """An interval is recorded as its value, with _low and _high beside it."""
        for name, value in metrics.items():
            if isinstance(value, Interval):
                self.record(**{name: value.value, f"{name}_low": value.low, f"{name}_high": value.high})
            else:
                self.metrics[name] = _plain(value)

    def method(self, statement: Statement) -> None:
        self.methods.append(statement)

    def section(self, name: str, title: str) -> Section:
        return Section(name, self.title or title, self.metrics, self.blocks)


def table(
    name: str, title: str, columns: list[Column], rows: Lines, note: str = "", scan: Lines = ()
) -> Table:
    plain_rows, plain_scan = ([[_plain(value) for value in row] for row in each] for each in (rows, scan))
    return Table(name, title, columns, plain_rows, note, plain_scan)


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
