"""A table's cells as written, and how its columns share the page."""

import re
from dataclasses import dataclass

from logitcheck.analysis.formats import cell
from logitcheck.analysis.results import Table
from logitcheck.report import fonts
from logitcheck.report.page import TEXT_WIDTH
from logitcheck.report.text import one_line

POINTS = 8.5
GAP = 1.1  # ems between columns
_WHOLE_PART = re.compile(r"(< )?−?[\d,]+")


def written(table: Table) -> list[list[str]]:
    return [
        [one_line(cell(value, column.kind)) for value, column in zip(row, table.columns, strict=True)]
        for row in table.rows
    ]


@dataclass(frozen=True)
class Typeset:
    """Lengths are in ems."""

    rows: list[list[str]]
    numeric: list[bool]
    indents: list[list[float]]  # from the right, which line up the decimal points
    widths: list[float]
    natural: float  # the width at which no cell would wrap
    points: float

    @property
    def short(self) -> bool:
        """Too short to be worth breaking across pages."""
        return len(self.rows) <= 6


def typeset(table: Table, inches: float = TEXT_WIDTH, wider: float = 1) -> Typeset:
    """Wider is the width of the face that will be used, as a multiple of the bundled one's."""
    rows = written(table)
    numeric = [column.kind != "text" for column in table.columns]
    indents, least, most, ideal = [], [], [], []
    for index, column in enumerate(table.columns):
        texts = [row[index] for row in rows]
        tails = [
            _tail(row[index], text) if numeric[index] else None
            for row, text in zip(table.rows, texts, strict=True)
        ]
        longest = max(filter(None, tails), default=0)
        indents.append([0 if tail is None else longest - tail for tail in tails])
        full = [fonts.width(text) + indent for text, indent in zip(texts, indents[-1], strict=True)]
        numbers = [width for width, tail in zip(full, tails, strict=True) if tail is not None]
        words = [fonts.width(word) for text in [column.title, *texts] for word in text.split()]
        # Numbers never wrap, and words only when very long. Heads wrap before cells do.
        head = 1.05 * fonts.width(column.title)
        least.append(max([*numbers, min(1.08 * max(words, default=1), 11), min(max(full, default=0), 9)]))
        most.append(max([*full, least[-1], min(0.6 * head, 9)]))
        ideal.append(max(most[-1], head))
    least, most, ideal = ([1.03 * wider * width + GAP for width in widths] for widths in (least, most, ideal))
    # Slightly smaller type is worth it where it saves every row from wrapping.
    needed = sum(most) if 72 * inches / (sum(most) or 1) >= 7.5 else sum(least)
    points = min(POINTS, 72 * inches / (needed or 1))
    widths = _shared(72 * inches / points, [least, most, ideal])
    return Typeset(
        rows,
        numeric,
        [[round(wider * ems, 2) for ems in row] for row in zip(*indents, strict=True)],
        widths,
        sum(most),
        points,
    )


def _tail(value: object, text: str) -> float | None:
    """The width of what follows a number's whole part, or None for a word."""
    whole = None if isinstance(value, str) else _WHOLE_PART.match(text)
    return fonts.width(text[whole.end() :]) if whole else None


def _shared(room: float, stages: list[list[float]]) -> list[float]:
    """Columns grow from one stage to the next, the least wanting first, until the room is used."""
    widths = list(stages[0])
    for stage in stages[1:]:
        wanting = sorted(range(len(widths)), key=lambda index: stage[index] - widths[index])
        for served, index in enumerate(wanting):
            widths[index] += min(stage[index] - widths[index], (room - sum(widths)) / (len(widths) - served))
    return [width + (room - sum(widths)) / len(widths) for width in widths]
