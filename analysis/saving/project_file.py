"""The project file: a zip of JSON and Parquet, laid out in docs/project-file.md."""

import hashlib
import math
import os
import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from logitcheck.analysis.data import limits
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import listed
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.results import Plain, Results, Table
from logitcheck.analysis.saving.migrations import VERSION, Part, migrated
from logitcheck.analysis.saving.project import Project, Run, Work
from logitcheck.analysis.saving.project_tables import read_member, read_table, write_table
from logitcheck.analysis.saving.study_paths import with_paths
from logitcheck.analysis.study.choices import Study

_MANIFEST, _PASTED = "project.json", "pasted.txt"
_LARGEST_TEXT = 300_000_000  # in all; parsed JSON takes several times its size
_STUDY = inspect.type_info(Study)


class _Header(Plain, frozen=True):
    format: Literal["logitcheck-project"]
    version: int


class _Entry(Plain, frozen=True):
    results: str  # the member that holds them
    inputs: tuple[str, ...] = ()
    name: str = ""


class _Manifest(_Header, frozen=True):
    study: dict[str, Any]
    latest: _Entry | None = None
    kept: tuple[_Entry, ...] = ()


def packed(project: Project, folder: Path | None, job: Job) -> bytes:
    """The bytes of a project file that is to lie in `folder`. With no folder, paths stay absolute."""
    content, work = BytesIO(), project.work
    with ZipFile(content, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        writer = _Writer(archive, folder)
        manifest = _Manifest(
            "logitcheck-project",
            VERSION,
            msgspec.to_builtins(writer.study(work.study)),
            writer.run(project.latest, "latest") if project.latest else None,
            tuple(writer.run(run, str(number)) for number, run in enumerate(project.kept, 1)),
        )
        archive.writestr(_MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
        if work.pasted is not None:
            archive.writestr(_PASTED, work.pasted.encode("utf-8", "replace"))
        for place, table in (("data", work.table), ("external", work.new_table)):
            if table:
                write_table(archive, place, table, job)
    return content.getvalue()


def read_project(path: Path, store: Path, job: Job, needs_data: bool = True) -> Project:
    """A model file or a logo is unpacked under `store`, where the study then finds it."""
    try:
        stream = path.open("rb")
    except OSError as error:
        message = f"{path.name} cannot be opened: {error.strerror}. If it was moved, choose it again."
        raise InputError(message, "project") from None
    try:
        with stream, ZipFile(stream) as archive:
            project = _Reader(archive, path.absolute(), store).project(job)
        if needs_data and not project.work.table:
            raise ValueError("no data")
    except (InputError, Cancelled, MemoryError):
        raise
    except Exception as error:  # zip, JSON and Parquet each fail in many ways
        raise InputError(
            f"{path.name} is damaged, incomplete or not a Logitcheck project. If it was copied or sent to"
            " you, get it again; otherwise open an earlier copy.",
            "project",
        ) from error
    return project


def ignored_words(project: Project) -> str:
    return (
        f"A newer Logitcheck saved choices that this one does not know: {listed(project.ignored)}. A new run"
        " ignores them, and saving drops them. Update the program to use them."
    )


def _attached(study: Study) -> set[str]:
    """The files that a project carries byte for byte."""
    return {file for file in (study.report.logo, study.existing and study.existing.file) if file}


class _Writer:
    def __init__(self, archive: ZipFile, folder: Path | None) -> None:
        self._archive, self._folder = archive, folder

    def study(self, study: Study) -> Study:
        whole = _attached(study)
        return with_paths(study, lambda file: self._attach(file) if file in whole else self._relative(file))

    def run(self, run: Run, stem: str) -> _Entry:
        results = replace(run.results, study=self.study(run.results.study))
        record = msgspec.to_builtins(results, enc_hook=lambda numpy_scalar: numpy_scalar.item())
        self._archive.writestr(member := f"runs/{stem}.json", msgspec.json.encode(_spelt_out(record)))
        return _Entry(member, run.inputs, run.name)

    def _relative(self, file: str) -> str:
        if self._folder is None:
            return file
        try:
            return Path(os.path.relpath(file, self._folder)).as_posix()
        except ValueError:  # on another drive
            return Path(file).name

    def _attach(self, file: str) -> str:
        path = Path(file)
        with suppress(OSError):  # a logo that has gone is no reason to lose the rest
            if path.is_file() and path.stat().st_size < _LARGEST_TEXT // 4:
                content = path.read_bytes()
                member = f"files/{_digest(content)}/{path.name}"
                if member not in self._archive.namelist():
                    self._archive.writestr(member, content)
                return member
        return path.name


class _Reader:
    def __init__(self, archive: ZipFile, path: Path, store: Path) -> None:
        self._archive, self._path, self._store = archive, path, store
        self._ignored: list[str] = []
        self._room, self._version = _LARGEST_TEXT, VERSION

    def project(self, job: Job) -> Project:
        archive, name = self._archive, self._path.name
        members = archive.infolist()
        limits.check_expanded(name, sum(member.file_size for member in members))
        # Only these can be unpacked a bounded piece at a time.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise ValueError("unknown compression")
        text = self._read(_MANIFEST)
        self._version = msgspec.json.decode(text, type=_Header).version
        if self._version > VERSION:
            raise InputError(
                f"{name} was saved by a newer Logitcheck. Update the program to open it.", "project"
            )
        manifest = msgspec.json.decode(text, type=_Manifest)
        study = self._study(manifest.study)
        ignored = tuple(self._ignored)
        table, new_table = (
            read_table(archive, place, self._json("table", about), name, job)
            if about in archive.namelist()
            else None
            for place, about in (("data", "data/about.json"), ("external", "external/about.json"))
        )
        pasted = self._read(_PASTED).decode() if _PASTED in archive.namelist() else None
        latest = self._run(manifest.latest) if manifest.latest else None
        return Project(
            Work(study, table, new_table, pasted), latest, (*map(self._run, manifest.kept),), ignored
        )

    def _read(self, member: str) -> bytes:
        self._room -= self._archive.getinfo(member).file_size
        if self._room < 0:
            raise limits.too_large(
                f"{self._path.name} unpacks to more than {_LARGEST_TEXT // 10**6} MB of text"
            )
        return read_member(self._archive, member)

    def _json(self, part: Part, member: str) -> dict[str, Any]:
        return migrated(part, msgspec.json.decode(self._read(member)), self._version)

    def _study(self, keys: dict[str, Any]) -> Study:
        keys = migrated("study", keys, self._version)
        study = msgspec.convert(self._known(keys, _STUDY, ""), Study)
        whole, folder = _attached(study), self._path.parent
        return with_paths(
            study,
            lambda file: self._unpack(file) if file in whole else os.path.abspath(folder / file),  # noqa: PTH100
        )

    def _run(self, entry: _Entry) -> Run:
        record = self._json("results", entry.results)
        # The lax conversion reads "nan" and "inf" as numbers.
        results = msgspec.convert(record | {"study": {}}, Results, strict=False)
        for table in (block for part in results.parts for block in part.blocks if isinstance(block, Table)):
            if any(len(row) != len(table.columns) for row in table.rows + table.scan):
                raise ValueError("ragged table")
        return Run(replace(results, study=self._study(record["study"])), entry.inputs, entry.name)

    def _unpack(self, member: str) -> str:
        """The name is not taken on trust, so nothing is written or read outside the store."""
        name = re.sub(r'[\0-\x1f<>:"|?*]', "_", PureWindowsPath(member).name).strip(". ")[-100:] or "file"
        if member not in self._archive.namelist():
            return str(self._store / "absent" / name)
        content = self._read(member)
        path = self._store / _digest(content) / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise InputError(f"{name} cannot be unpacked: {error.strerror}. Free some disk space.") from None
        return str(path)

    def _known(self, value: Any, kind: Any, place: str) -> Any:
        """A study refuses keys that it does not know, so those of later versions are set aside."""
        kind = kind.types[0] if isinstance(kind, inspect.UnionType) else kind
        if isinstance(kind, inspect.StructType) and isinstance(value, dict):
            types = {field.name: field.type for field in kind.fields}
            self._ignored += [place + key for key in value if key not in types]
            return {
                key: self._known(value[key], types[key], f"{place}{key}.") for key in value if key in types
            }
        if isinstance(kind, inspect.DictType) and isinstance(value, dict):
            return {key: self._known(each, kind.value_type, f"{place}{key}.") for key, each in value.items()}
        if isinstance(kind, inspect.VarTupleType) and isinstance(value, list):
            return [self._known(each, kind.item_type, place) for each in value]
        return value


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _spelt_out(value: Any) -> Any:
    """JSON has no NaN or infinity. Charts need them, so they go as words; in a table they are empty cells."""
    if isinstance(value, dict):
        is_table = value.get("type") == "table"
        return value if is_table else {key: _spelt_out(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_spelt_out(each) for each in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
