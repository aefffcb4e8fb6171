"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import cache

import python_calamine as calamine

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.cleaning.numerals import AMBIGUOUS
from logitcheck.analysis.data.readers.extent import Extent, ods_extents, sheet_parts, xlsx_extent
from logitcheck.analysis.data.readers.grid import GridReader
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import label
from logitcheck.analysis.messages.reading import (
    Reading,
)

_AMBIGUOUS = re.compile(AMBIGUOUS)
# The stream that holds a locked xlsx, or the FilePass record at the start of an xls.
_ENCRYPTED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08\x10\0\0\x06\x05\0.{12,16}\x2f\0", re.DOTALL
)


class WorkbookReader(GridReader):
    is_ods = is_locked_ods = False

    def propose(self) -> None:
        with self.parsing("a workbook"):
            self._open()
            sheets = [
                each for each in self.book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet
            ]
            hidden = {each.name for each in sheets if each.visible != calamine.SheetVisibleEnum.Visible}
            self.tables = tuple(sorted((each.name for each in sheets), key=hidden.__contains__))
            if not self.tables:
                raise self.no_rows()
            extent = cache(self._extent)
            name = self.choose_table(
                "sheet", Reading.other_sheets, lambda name: 0 if name in hidden else extent(name).size
            )
            extent(name).check(name, self.source.name)
            self.job.progress(0.2)
            self.sheet = self._sheet(name)
        self.propose_layout()

    def lines(self) -> Iterator[list[str]]:
        if self.sheet.start is None:
            return
        # A cell merged down several rows shows its value in all of them, but stores it in the first.
        merges = {} if self.is_ods else self._merges()
        previous: list[str] = []
        rows: Iterator[Sequence[object]] = self.sheet.iter_rows(preserve_errors=True)
        for position, cells in enumerate(rows):
            row = [cell if type(cell) is str else _text(cell) for cell in cells]
            for column in merges.get(position, ()):
                row[column] = row[column] or previous[column]
            if position % 1000 == 999:
                self.job.progress(0.4 + 0.5 * position / (self.sheet.start[0] + self.sheet.height))
            yield row
            previous = row

    def _merges(self) -> dict[int, list[int]]:
        """For each row of data, the columns whose cell continues the one above."""
        assert self.sheet.start and self.sheet.end
        first = self.options.header_row
        merges: dict[int, list[int]] = {}
        for (top, left), (bottom, _) in self.sheet.merged_cell_ranges:
            if first and top >= first and self.sheet.start[1] <= left <= self.sheet.end[1]:
                for row in range(top + 1, min(bottom, self.sheet.end[0]) + 1):
                    merges.setdefault(row, []).append(left - self.sheet.start[1])
        return merges

    def _open(self) -> None:
        self.parts: dict[str, str] = {}
        if self.source.content.startswith(b"PK"):
            self.archive = zipfile.ZipFile(io.BytesIO(self.source.content))
            limits.check_expanded(self.source.name, sum(part.file_size for part in self.archive.infolist()))
            self.is_ods = "content.xml" in self.archive.namelist()
            if self.is_ods:
                self.is_locked_ods = b"encryption-data" in self.archive.read("META-INF/manifest.xml")
                # The library lays out all the sheets of this format as it opens the file.
                for name, extent in ods_extents(self.archive, self.job).items():
                    extent.check(name, self.source.name)
            else:
                self.parts = sheet_parts(self.archive)
        self.book = self.wait_for(lambda: calamine.load_workbook(io.BytesIO(self.source.content)))

    def damaged(self, what: str) -> InputError:
        # The library tells a locked workbook from a damaged one only when it is given a path.
        if not _ENCRYPTED.search(self.source.content) and not self.is_locked_ods:
            return super().damaged(what)
        return InputError(
            f"{self.source.name} is protected by a password. Open it in your spreadsheet program "
            "and save a copy without the password.",
            "password",
        )

    def _sheet(self, name: str) -> calamine.CalamineSheet:
        return self.wait_for(lambda: self.book.get_sheet_by_name(name, load_merged_cells=not self.is_ods))

    def _extent(self, name: str) -> Extent:
        if self.parts:
            return xlsx_extent(self.archive, self.parts[name], self.job)
        sheet = self._sheet(name)  # the other formats are in memory from the moment they open
        last_row, last_column = sheet.end or (-1, -1)
        return Extent(last_row + 1, last_column + 1, sheet.height * sheet.width)


def _text(cell: object) -> str:
    if type(cell) is float:
        text = str(int(cell)) if cell.is_integer() and abs(cell) < 1e18 else repr(cell)
        # A stored 1.234 is no thousand, whatever decimal mark the text cells use.
        return text + "0" if text[-4:-3] == "." and _AMBIGUOUS.match(text) else text
    if isinstance(cell, bool):
        return label(cell)
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
