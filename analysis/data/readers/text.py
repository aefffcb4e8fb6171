"""CSV, TSV and other delimited text."""

import codecs
import csv
import io
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.readers.dialect import proposed_delimiter, proposed_encoding
from logitcheck.analysis.data.readers.grid import Grid, GridReader, is_filled
from logitcheck.analysis.data.source import PASTED
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.messages.reading import (
    Reading,
    rows_named,
)

# Web pages saved as .xls, and the like, which would otherwise be read as a column of nonsense.
_NOT_A_TABLE = re.compile(
    rb'\s*(<(!doctype|\?xml|html|table|meta|head)|%PDF|\{\\rtf|\{\s*"|\[\s*\{)', re.IGNORECASE
)


class TextReader(GridReader):
    def propose(self) -> None:
        self.settle(encoding=self.given.encoding, delimiter=self.given.delimiter)
        self.utf8 = self.wait_for(self._decoded)
        self.job.progress(0.1)
        if _NOT_A_TABLE.match(self.utf8):
            raise self._not_a_table()
        self.delimiter = self.given.delimiter or self.wait_for(
            lambda: proposed_delimiter(_as_text(io.BytesIO(self.utf8)), self.source.name == PASTED)
        )
        self.settle(delimiter=self.delimiter)
        if self.delimiter in '"\r\n\0':
            raise InputError(
                "A quotation mark or a line break cannot separate the columns. Choose another delimiter.",
                "bad_delimiter",
            )
        self._joined: set[int] = set()
        self.propose_layout()

    def lines(self) -> Iterator[list[str]]:
        buffer, raw = io.BytesIO(self.utf8), []
        stream = _as_text(buffer)

        def feed() -> Iterator[str]:
            for line in stream:
                raw.append(line)
                yield line.strip(" \r\n") + "\n" if self.delimiter == " " else line

        row = 0
        try:
            for row, cells in enumerate(self._split(feed()), 1):
                if len(raw) > 1:
                    self._check_quotes(raw, row)
                raw.clear()
                if row % 5000 == 0:
                    self.job.progress(0.1 + 0.8 * buffer.tell() / len(self.utf8))
                yield [] if row == 1 and cells and cells[0].lower().startswith("sep=") else cells
        except csv.Error:
            raise self._open_quote(row + 1) from None

    def body(self, start: int) -> Grid:
        lines = self.utf8.count(b"\n", 0, -1) + 1  # whether or not the last has its line end
        if b'"' not in self.utf8:
            limits.check_shape(self.source.name, lines - start, 1)
        grid = self._regular_body(start, lines) or super().body(start)
        if self._joined:
            self.notices.append(Reading.rows_joined(rows=rows_named(sorted(self._joined))))
        return grid

    def aligned(self, names: list[str], grid: Grid) -> list[str]:
        """A row of another length than the header may have its values under the wrong names."""
        width = len(names) or int(np.bincount(grid.lengths).argmax())
        beyond = [is_filled(column) for column in grid.columns[width:]]
        if any(filled.any() for filled in beyond):
            if not self._has_row_names(width, grid):
                rows = grid.rows[np.any(beyond, axis=0)]
                raise InputError(
                    f"{self.source.name} has more values than its {width} columns in {rows_named(rows)}. "
                    "Check the delimiter and the header row. If a value itself contains the delimiter, "
                    "put it in quotation marks in the file.",
                    "ragged_rows",
                )
            is_from_r = self.utf8.startswith(b'"')  # R quotes every name
            self.notices.append(Reading.row_names_from_r() if is_from_r else Reading.row_names())
            return ["", *names]
        named = max((position for position, name in enumerate(names, 1) if name), default=width)
        if len(short := grid.rows[grid.lengths < named]):
            message = Reading.short_rows_between_spaces if self.delimiter == " " else Reading.short_rows
            self.notices.append(message(rows=rows_named(short)))
        return super().aligned(names, grid)

    def _decoded(self) -> bytes:
        """The text as UTF-8, which Arrow reads."""
        content = self.source.content
        named = self.given.encoding or proposed_encoding(content)
        encoding = named or "utf-8"  # chardet names none for a picture, but nor for a table padded with NUL
        try:
            self.settle(encoding=codecs.lookup(encoding).name)
            # In pieces, since decoding keeps other threads waiting. CleverCSV refuses NUL.
            stream = _as_text(io.BytesIO(content), encoding)
            pieces = [piece.encode().replace(b"\0", b"") for piece in iter(lambda: stream.read(1 << 20), "")]
        except (LookupError, ValueError):
            raise (self.wrong_encoding() if named else self._not_a_table()) from None
        if not (self.given.encoding or encoding.lower().startswith("utf")):
            self.notices.append(Reading.encoding_guessed(file=self.source.name, encoding=encoding))
        return b"".join(pieces).removeprefix(codecs.BOM_UTF8)

    def _split(self, lines: Iterator[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict)

    def _regular_body(self, start: int, lines: int) -> Grid | None:
        """Arrow is several times as fast, but only for one row on each line and all of one length."""
        width = max(map(len, self.head.rows[start:]), default=0)
        if width < 2 or self.delimiter == " " or not self.delimiter.isascii():
            return None
        # Arrow takes a quotation mark after a space for part of the value.
        if f'{self.delimiter} "'.encode() in self.utf8 or any(
            "\n" in cell for row in self.head.rows for cell in row
        ):
            return None
        names = list(map(str, range(width)))
        batches, rows = [], 0
        try:
            for batch in pyarrow.csv.open_csv(
                pa.BufferReader(self.utf8),
                pyarrow.csv.ReadOptions(column_names=names, skip_rows=start, block_size=1 << 22),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, ignore_empty_lines=False, newlines_in_values=True
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
            ):
                batches.append(batch)
                rows += len(batch)
                limits.check_shape(self.source.name, rows, width)
                self.job.progress(0.1 + 0.8 * min(rows / lines, 1))
        except pa.ArrowInvalid:
            return None
        if not rows or start + rows != lines:
            return None
        return Grid(pa.Table.from_batches(batches).columns, start + 1 + np.arange(rows), np.full(rows, width))

    def _check_quotes(self, raw: list[str], row: int) -> None:
        """A quotation mark that is left open swallows the rows after it."""
        try:
            next(self._split((line.rstrip() + "\n" for line in raw), strict=True))
        except csv.Error:
            raise self._open_quote(row) from None
        counts = {line.count(self.delimiter) for line in raw}
        if len(counts) == 1 and counts != {0}:
            self._joined.add(row)

    def _has_row_names(self, width: int, grid: Grid) -> bool:
        """R writes a label before each row, and no name above it."""
        distinct = pc.count_distinct(grid.columns[0]).as_py() == len(grid.rows)
        return bool(self.options.header_row and distinct and (grid.lengths == width + 1).all())

    def _open_quote(self, row: int) -> InputError:
        return InputError(
            f"In row {row} of {self.source.name}, a quotation mark opens a value and nothing closes it. "
            "Remove or close it in the file, or check the delimiter.",
            "open_quote",
        )

    def _not_a_table(self) -> InputError:
        return InputError(
            f"{self.source.name} is not a table of a kind that Logitcheck reads. Open it in the program "
            "that made it, or in a spreadsheet, and save it as CSV or as an Excel workbook.",
            "unknown_format",
        )


def _as_text(buffer: io.BytesIO, encoding: str = "utf-8") -> io.TextIOWrapper:
    return io.TextIOWrapper(buffer, encoding, newline="")
