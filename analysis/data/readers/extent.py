"""How far a sheet reaches, which calamine cannot say without loading it.

It sets memory aside for every cell up to the last, filled or not, so one stray cell aborts the whole
program (github.com/tafia/calamine/issues/693).
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.parsers import expat

from xlsxwriter.utility import xl_col_to_name

from logitcheck.analysis.data import limits
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d+)["'][^>]*+(?<!/)>(?!</)""")
_CELL_END = re.compile(rb"</(?:\w+:)?c>")
_CHUNK = 1 << 20
_SPARSE_AREA, _SPARSE_SHARE = 5_000_000, 0.01


@dataclass
class Extent:
    rows: int = 0
    columns: int = 0
    cells: int = 0  # those that are filled

    @property
    def size(self) -> int:
        """For choosing a sheet. One column is more likely notes than data."""
        return min(self.cells, 1) if self.columns == 1 else self.cells

    def check(self, sheet: str, file: str) -> None:
        name, area = f"The sheet “{sheet}” of {file}", self.rows * self.columns
        if (area > _SPARSE_AREA or self.columns > limits.COLUMNS) and self.cells < _SPARSE_SHARE * area:
            raise InputError(
                f"{name} reaches to row {self.rows:,} and column {xl_col_to_name(self.columns - 1)}, but is "
                "nearly all empty. Delete the stray cells far from the table, "
                "or copy the table to a new sheet.",
                "stray_cell",
            )
        limits.check_shape(name, self.rows, self.columns)
        if area > limits.SHEET_CELLS:
            raise limits.too_large(f"{name} has more than {limits.SHEET_CELLS:,} cells")


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where in an xlsx file each sheet lies."""
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    links = ElementTree.fromstring(archive.read(members["xl/_rels/workbook.xml.rels"]))
    paths = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    book = ElementTree.fromstring(archive.read(members["xl/workbook.xml"]))
    return {
        sheet.attrib["name"]: members.get(posixpath.normpath(paths[link])[1:].lower(), "")
        for sheet in book.findall(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and link in paths
    }


def xlsx_extent(archive: zipfile.ZipFile, part: str, job: Job) -> Extent:
    """From the cells themselves, since the size that a sheet declares is often wrong."""
    letters: set[bytes] = set()
    rows = cells = 0
    rest = b""
    for chunk in _chunks(archive, part, job):
        text = rest + chunk
        cells += len(_CELL_END.findall(chunk))
        if found := _FILLED_CELL.findall(text):
            columns, numbers = zip(*found, strict=True)
            letters.update(columns)
            rows = max(rows, *map(int, set(numbers)))
        rest = text[-500:]  # a cell may straddle two chunks
    return Extent(rows, max(map(_number, letters), default=0), cells)


def ods_extents(archive: zipfile.ZipFile, job: Job) -> dict[str, Extent]:
    """For every sheet. The format has no cell addresses, only counts of repeated rows and cells."""
    extents: dict[str, Extent] = {}
    extent, row, repeats, column = Extent(), 0, 1, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal extent, row, repeats, column
        if tag.endswith("table-cell"):
            across = int(attributes.get("table:number-columns-repeated", 1))
            column += across
            if "office:value-type" in attributes:
                extent.rows, extent.columns = row, max(extent.columns, column)
                extent.cells += across * repeats
        elif tag == "table:table-row":
            repeats = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + repeats, 0
        elif tag == "table:table":
            extent, row = extents.setdefault(attributes["table:name"], Extent()), 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for chunk in _chunks(archive, "content.xml", job):
        parser.Parse(chunk)
    return extents


def _chunks(archive: zipfile.ZipFile, part: str, job: Job) -> Iterator[bytes]:
    with archive.open(part) as stream:
        while chunk := stream.read(_CHUNK):
            job.check()
            yield chunk


def _number(letters: bytes) -> int:
    """XlsxWriter's conversion takes a column beyond ZZZ, as a damaged file may have, for the first."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[::-1]))
