"""Reads the tables that a study names, in the pool."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.saving.project import Project, Work
from logitcheck.analysis.study.choices import Data, DataFile, Study
from logitcheck.gui.workers import libraries

if TYPE_CHECKING:
    from logitcheck.analysis.data.dataset import Origin


@dataclass(frozen=True)
class Request:
    """A study whose data are still to be read."""

    study: Study
    text: str | None = None  # pasted cells, which stand in for the file
    # For "carried" and "validation" the choices were made for another file, and stay only if they fit.
    purpose: Literal["edit", "reload", "carried", "validation", "new"] = "edit"
    path: Path | None = None  # the file that the user opened


@dataclass(frozen=True)
class Refusal:
    error: InputError
    request: Request | None = None
    origin: Origin | None = None  # what could be learnt of the file, so that other options can be tried


@dataclass(frozen=True)
class Opened:
    project: Project
    path: Path | None = None  # where Save writes it
    recovered: Path | None = None  # the copy that it came from, after a crash


def file_options(file: DataFile) -> dict[str, Any]:
    return {key: getattr(file, key) for key in DataFile.__struct_fields__}


def reading(data: Data) -> Data:
    """The settings that a table as read depends on."""
    return Data(**file_options(data), link=data.link)


def read(request: Request, old: Work, job: Job) -> Work | Refusal:
    libraries.need(libraries.FOR_DATA)
    from logitcheck.analysis.data.load import load, propose
    from logitcheck.analysis.data.source import open_source, pasted

    study, purpose = request.study, request.purpose
    data, external = reading(study.data), reading(study.external)
    table = old.table if purpose == "edit" and data == reading(old.study.data) else None
    if table is None:
        source = open_source(data.file) if request.text is None else pasted(request.text)
        try:
            table = load(data, job, source)
        except InputError as error:
            return Refusal(error, request, propose(source, data, job))
    new_table = old.new_table if purpose != "new" and external == reading(old.study.external) else None
    if external.file and (new_table is None or purpose == "reload"):
        with suppress(InputError):  # a run says why, and the rest of the study is still of use
            new_table = load(external, job)
    return Work(study, table, new_table, request.text)
