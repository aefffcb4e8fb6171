"""Saves the report, a chart or a table. A format's libraries are imported only when it is written."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Literal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import listed
from logitcheck.analysis.results import Chart, Results, Table
from logitcheck.report import clipboard, files

FORMATS = {
    ".pdf": "PDF report",
    ".docx": "Word document",
    ".html": "Web page",
    ".xlsx": "Excel workbook",
    ".json": "JSON results",
}
CHART_FORMATS: dict[str, Literal["svg", "pdf", "png"]] = {".png": "png", ".svg": "svg", ".pdf": "pdf"}
# Each of these modules has write(results) -> bytes.
_WRITERS = {".pdf": "pdf", ".docx": "word", ".html": "web", ".xlsx": "workbook", ".json": "record"}


def check_destination(path: Path, extensions: Collection[str] = FORMATS) -> None:
    """Refuses now what an export would refuse after the work is done."""
    if path.suffix.lower() not in extensions:
        raise InputError(
            f"The name “{path.name}” does not end in an extension that can be written here. "
            f"Use {listed(extensions).replace(' and ', ' or ')}.",
            "export",
        )
    files.check_writable(path)


def export(results: Results, path: Path) -> None:
    check_destination(path)
    writer = import_module(f"logitcheck.report.{_WRITERS[path.suffix.lower()]}")
    files.write_whole(path, writer.write(results))


def save_chart(chart: Chart, path: Path) -> None:
    from logitcheck.report import charts

    check_destination(path, CHART_FORMATS)
    files.write_whole(path, charts.image(chart, CHART_FORMATS[path.suffix.lower()]))


def save_table(table: Table, path: Path) -> None:
    check_destination(path, [".csv"])
    # Excel takes a file for UTF-8 only if it has the byte-order mark.
    files.write_whole(path, clipboard.table_csv(table).encode("utf-8-sig"))
