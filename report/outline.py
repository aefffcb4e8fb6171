"""The report as every format sees it: printable text, with sections, tables and figures numbered."""

from datetime import date
from itertools import count
from typing import NamedTuple

from logitcheck.analysis.results import Block, Chart, Results, Table
from logitcheck.report.text import one_line, printable

GUIDE = "How to read this"
NOTES = "Notes"
NEXT_STEP = "Next step"
NEXT_STEPS = "What to do next"
_MONTHS = "January February March April May June July August September October November December"


class Item(NamedTuple):
    block: Block
    label: str = ""  # such as "Table 3"


class Part(NamedTuple):
    id: str  # of its section
    anchor: str
    number: str  # empty for the summary and the appendix
    title: str
    items: list[Item]

    @property
    def heading(self) -> str:
        return f"{self.number}  {self.title}".strip()

    @property
    def reference(self) -> str:
        return f"Section {self.number}" if self.number else self.title


class Outline(NamedTuple):
    title: str
    author: str
    byline: str
    notes: str
    parts: list[Part]  # the summary first

    @property
    def running_head(self) -> str:
        return self.title if len(self.title) <= 70 else f"{self.title[:68].rstrip()}…"

    def part(self, section: str) -> Part | None:
        return next((part for part in self.parts if part.id == section), None)


def outline(results: Results) -> Outline:
    counters = {Table: count(1), Chart: count(1)}

    def item(block: Block) -> Item:
        if isinstance(block, Table | Chart):
            return Item(
                block, f"{'Table' if isinstance(block, Table) else 'Figure'} {next(counters[type(block)])}"
            )
        return Item(block)

    numbers = ["", *(str(number + 1) for number in range(len(results.sections))), ""]
    parts = [
        Part(section.id, f"part_{index}", number, section.title, [item(block) for block in section.blocks])
        for index, (number, section) in enumerate(zip(numbers, printable(results.parts), strict=True))
    ]
    report, day = results.study.report, date.fromisoformat(results.date[:10])
    byline = [report.author, report.organisation, f"{day.day} {_MONTHS.split()[day.month - 1]} {day.year}"]
    return Outline(
        title=one_line(printable(results.title)),
        author=one_line(printable(report.author)),
        byline=one_line(printable("  ·  ".join(filter(None, byline)))),
        notes=printable(report.notes.strip()),
        parts=parts,
    )
