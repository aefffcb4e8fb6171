"""Saves the report, a chart, a table or scores. A format's libraries are imported only when it is written."""

import gc
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Literal

import msgspec

from logitcheck.analysis import files
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import listed
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Chart, Results, Table
from logitcheck.analysis.saving.study_paths import protect_inputs
from logitcheck.report import clipboard

if TYPE_CHECKING:
    from pandas import DataFrame

FORMATS = {
    ".pdf": "PDF report",
    ".docx": "Word document",
    ".html": "Web page",
    ".xlsx": "Excel workbook",
    ".json": "JSON results",
}
MODEL_FILE = ".model.json"
SCORE_FORMATS = {".xlsx": "Excel workbook", ".csv": "CSV file"}
CHART_FORMATS: dict[str, Literal["svg", "pdf", "png"]] = {".png": "png", ".svg": "svg", ".pdf": "pdf"}
# Each of these modules has write(results) -> bytes.
_WRITERS = {".pdf": "pdf", ".docx": "word", ".html": "web", ".xlsx": "workbook", ".json": "record"}


def check_destination(path: Path, extensions: Collection[str] = FORMATS) -> None:
    """Refuses now what an export would refuse after the work is done."""
    if path.suffix.lower() not in extensions:
        raise InputError(
            f"The name “{path.name}” does not end in an extension that can be written here. "
            f"Use {listed(extensions, joint='or')}.",
            "export",
        )
    files.check_writable(path)


def prepare(extension: str) -> ModuleType:
    """Imports a format's libraries. A process can do this while the user is still choosing a name."""
    return import_module(f"logitcheck.report.{_WRITERS[extension]}")


def check_export(results: Results, path: Path) -> None:
    protect_inputs(path, results.study)
    check_destination(path)


def export(results: Results, path: Path) -> None:
    check_export(results, path)
    with collector_paused():
        content = (
            _model_file(results)
            if path.name.lower().endswith(MODEL_FILE)
            else prepare(path.suffix.lower()).write(results)
        )
    files.write_whole(path, content)


def save_chart(chart: Chart, path: Path) -> None:
    from logitcheck.report.charts import figures

    check_destination(path, CHART_FORMATS)
    files.write_whole(path, figures.image(chart, CHART_FORMATS[path.suffix.lower()]))


def save_table(table: Table, path: Path) -> None:
    check_destination(path, [".csv"])
    # Excel takes a file for UTF-8 only if it has the byte-order mark.
    files.write_whole(path, clipboard.table_csv(table).encode("utf-8-sig"))


def save_scores(scores: "DataFrame", path: Path, job: Job) -> None:
    from logitcheck.report import rows

    check_destination(path, SCORE_FORMATS)
    files.write_whole(path, (rows.as_csv if path.suffix.lower() == ".csv" else rows.as_xlsx)(scores, job))


def _model_file(results: Results) -> bytes:
    if results.model is None:
        raise InputError("This study fitted no model, so there is no model file to save.", "export")
    return msgspec.json.format(msgspec.json.encode(results.model)) + b"\n"


@contextmanager
def collector_paused() -> Iterator[None]:
    """Page layout makes many objects and frees few, so searching them for garbage is a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
