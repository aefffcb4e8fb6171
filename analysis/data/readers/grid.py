"""What sheets and text files share: a grid of text in which the table has yet to be found."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.cleaning import totals
from logitcheck.analysis.data.cleaning.columns import Stored
from logitcheck.analysis.data.cleaning.numerals import flags, proposed_decimal
from logitcheck.analysis.data.readers.header import HEAD_ROWS, Head
from logitcheck.analysis.data.readers.reader import Reader
from logitcheck.analysis.messages.reading import (
    Reading,
    ReadingRemedy,
    rows_named,
)
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

_BATCH_CELLS = 100_000
_HEAD_CELLS = 50_000


@dataclass(frozen=True)
class Grid:
    columns: list[pa.ChunkedArray]  # of strings, in which an empty cell is ""
    rows: np.ndarray  # the numbers that the user sees
    lengths: np.ndarray  # how many cells each row came with

    def without(self, positions: Sequence[int] | np.ndarray) -> "Grid":
        if not len(positions):
            return self
        keep = np.ones(len(self.rows), bool)
        keep[positions] = False
        mask = pa.array(keep)
        return Grid([column.filter(mask) for column in self.columns], self.rows[keep], self.lengths[keep])

    def find(self, cells: Sequence[str]) -> np.ndarray:
        """The positions of the rows that hold these cells and nothing more."""
        found = np.ones(len(self.rows), bool)
        for column, cell in zip_longest(self.columns, cells[: len(self.columns)], fillvalue=""):
            found &= flags(pc.equal(column, cell))
            if not found.any():
                break
        return np.flatnonzero(found)


class GridReader(Reader):
    typed = False

    @abstractmethod
    def lines(self) -> Iterable[Sequence[str]]:
        """Every row from the first, empty ones included."""

    def body(self, start: int) -> Grid:
        """The rows from this position on."""
        return self.gathered(islice(self.lines(), start, None), start)

    def aligned(self, names: list[str], grid: Grid) -> list[str]:
        """A name for each column, blank if it has none."""
        return names + [""] * (len(grid.columns) - len(names))

    def propose_layout(self) -> None:
        rows: list[Sequence[str]] = []
        cells = 0
        for row in islice(self.lines(), min(HEAD_ROWS + (self.given.header_row or 0), limits.ROWS)):
            limits.check_shape(self.source.name, 1, len(row))
            rows.append(row)
            cells += sum(map(bool, row))
            if cells > _HEAD_CELLS and len(rows) > (self.given.header_row or 0) + 20:
                break
        self.head = Head(rows)
        header = self.given.header_row - 1 if self.given.header_row else self.head.header()
        self.settle(header_row=None if header is None else header + 1)
        below = (cell for row in self.head.rows[self.options.header_row :] for cell in row)
        decimal, certain = proposed_decimal(below, self.options.delimiter)
        self.settle(decimal=self.given.decimal or decimal)
        self.decimal_is_certain = certain or self.given.decimal is not None

    def read(self) -> tuple[list[Stored], np.ndarray]:
        header_row = self.options.header_row or 0
        if header_row > len(self.head.rows):
            raise self.no_rows()
        units = self.head.unit_rows(header_row - 1) if header_row else []
        names = self.head.names(header_row - 1) if header_row else []
        self._note_top(header_row, units)
        grid = self.body(header_row + len(units))
        trimmed = self.job.part(0.9, 1).map(pc.utf8_trim_whitespace, grid.columns)
        grid = Grid(trimmed, grid.rows, grid.lengths)
        grid = grid.without(grid.find([]))
        if header_row and len(again := grid.find(self.head.rows[header_row - 1])):
            self.notices.append(Reading.repeated_header(rows=rows_named(grid.rows[again])))
            grid = grid.without(again)
        summaries, notices = totals.summary_rows(grid.columns, grid.rows)
        self.notices += notices
        grid = grid.without(summaries)
        if not len(grid.rows):
            raise self.no_rows()
        self.notices += totals.fresh_starts(grid.columns, grid.rows)
        nothing = pa.repeat("", len(grid.rows))
        columns = zip_longest(self.aligned(names, grid), grid.columns, fillvalue=nothing)
        return [Stored(name, cells) for name, cells in columns if name or is_filled(cells).any()], grid.rows

    def gathered(self, lines: Iterable[Sequence[str]], start: int) -> Grid:
        """Rows of any length as columns. Batches keep few Python strings alive at a time."""
        lines = iter(lines)
        chunks: list[list[pa.Array]] = []
        lengths: list[int] = []
        size = _BATCH_CELLS // max(map(len, [[""], *self.head.rows])) + 1
        while batch := list(islice(lines, size)):
            self.job.check()
            before = len(lengths)
            lengths += map(len, batch)
            width = max(len(chunks), *lengths[before:])
            limits.check_shape(self.source.name, len(lengths), width)
            chunks += [[pa.repeat("", before)] for _ in range(width - len(chunks))]
            empty = [""] * len(batch)
            for column, cells in zip_longest(chunks, zip_longest(*batch, fillvalue=""), fillvalue=empty):
                column.append(pa.array(cells, pa.string()))
        columns = [pa.chunked_array(column) for column in chunks]
        return Grid(columns, start + 1 + np.arange(len(lengths)), np.array(lengths, int))

    def _note_top(self, header_row: int, units: list[int]) -> None:
        if not header_row:
            first = next(position for position, row in enumerate(self.head.rows, 1) if any(row))
            words = ReadingRemedy.use_row_as_names(row=first).text()
            self.notices.append(Reading.no_header(Remedy(words, edits.SetOption("data.header_row", first))))
        elif any(map(any, self.head.rows[: header_row - 1])):
            self.notices.append(Reading.rows_above_header(row=header_row))
        if units:
            self.notices.append(Reading.units_row(rows=rows_named(position + 1 for position in units)))


def is_filled(cells: pa.ChunkedArray) -> np.ndarray:
    return flags(pc.not_equal(cells, ""))
