"""A data set inside a project file: its cells and row numbers as Parquet, and the rest as JSON."""

from typing import Any
from zipfile import ZipFile, ZipInfo

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.dataset import Dataset, Linked, Notice, Origin, type_of
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Plain
from logitcheck.analysis.study.choices import DataFile

_ROWS_AT_ONCE = 2**17
_READING = [key for key in DataFile.__struct_fields__ if key != "file"]


class _Origin(Plain, frozen=True):
    name: str
    sha256: str
    reading: dict[str, Any]
    tables: tuple[str, ...] = ()

    @classmethod
    def of(cls, origin: Origin) -> "_Origin":
        reading = {key: getattr(origin.reading, key) for key in _READING}
        return cls(origin.name, origin.sha256, reading, origin.tables)

    def restored(self) -> Origin:
        reading = msgspec.convert({key: self.reading.get(key) for key in _READING}, DataFile)
        return Origin(self.name, self.sha256, reading, self.tables)


class _About(Plain, frozen=True):
    origin: _Origin
    levels: dict[str, list[str]]  # Parquet promises neither their order nor the unused ones
    labels: dict[str, str]
    codes: dict[str, dict[str, float]]
    notices: tuple[Notice, ...] = ()
    linked_origin: _Origin | None = None
    linked_columns: tuple[str, ...] = ()


def write_table(archive: ZipFile, place: str, dataset: Dataset, job: Job) -> None:
    frame, linked = dataset.frame, dataset.linked
    about = _About(
        _Origin.of(dataset.origin),
        {name: each.cat.categories.tolist() for name, each in frame.items() if type_of(each) == "category"},
        dataset.labels,
        dataset.codes,
        dataset.notices,
        _Origin.of(linked.origin) if linked else None,
        linked.columns if linked else (),
    )
    archive.writestr(f"{place}/about.json", msgspec.json.encode(about))
    rows = {"row": frame.index.to_numpy("int64")} | ({"matched": linked.matched.to_numpy()} if linked else {})
    _write_parquet(archive, f"{place}/rows.parquet", pa.table(rows), job.part(0, 0))
    cells = pa.table({name: pa.Array.from_pandas(column) for name, column in frame.items()})
    _write_parquet(archive, f"{place}/cells.parquet", cells, job)


def read_table(archive: ZipFile, place: str, description: dict[str, Any], name: str, job: Job) -> Dataset:
    about = msgspec.convert(description, _About)
    rows = _read_parquet(archive, f"{place}/rows.parquet", [], name)
    cells = _read_parquet(archive, f"{place}/cells.parquet", list(about.levels), name)
    index, columns = pd.Index(rows["row"].cast(pa.int64()).to_numpy()), {}
    for position, column in enumerate(cells.column_names):
        job.progress(position / cells.num_columns)
        values = cells[column].to_pandas().array
        if column in about.levels:
            values = values.set_categories(pd.Index(about.levels[column], dtype=str))
        columns[column] = values
    frame, linked = pd.DataFrame(columns, index, copy=False), None
    if about.linked_origin:
        matched = pd.Series(rows["matched"].to_numpy().astype(bool), index)
        linked = Linked(about.linked_origin.restored(), about.linked_columns, matched)
    coded = all(codes.keys() >= set(about.levels[column]) for column, codes in about.codes.items())
    if frame.empty or not (index.is_unique and coded and set(about.linked_columns) <= set(columns)):
        raise ValueError("inconsistent table")
    return Dataset(frame, about.origin.restored(), about.labels, about.codes, about.notices, linked)


def read_member(archive: ZipFile, member: str) -> bytes:
    """No more than its stated size, whatever it would unpack to."""
    with archive.open(member) as stream:
        return stream.read(archive.getinfo(member).file_size + 1)


def _write_parquet(archive: ZipFile, member: str, table: pa.Table, job: Job) -> None:
    # A bare ZipInfo is stored as it is: Parquet has its own compression.
    with archive.open(ZipInfo(member), "w", force_zip64=True) as stream:
        # Each group of rows would otherwise repeat every level of an ID column.
        schema = pa.schema(
            (field.name, pa.string() if pa.types.is_dictionary(field.type) else field.type)
            for field in table.schema
        )
        with pq.ParquetWriter(stream, schema, store_schema=False) as writer:
            for first in range(0, len(table), _ROWS_AT_ONCE):
                job.progress(first / len(table))
                writer.write_table(table.slice(first, _ROWS_AT_ONCE).cast(schema))


def _read_parquet(archive: ZipFile, member: str, categories: list[str], name: str) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(read_member(archive, member)), read_dictionary=categories)
    about = file.metadata
    groups = [about.row_group(group) for group in range(about.num_row_groups)]
    limits.check_shape(name, max(about.num_rows, sum(group.num_rows for group in groups)), about.num_columns)
    limits.check_expanded(
        name, sum(group.total_byte_size for group in groups) // 2
    )  # numbers alone may pass it
    for field in file.schema_arrow:
        kind = field.type
        plain = kind == pa.float64() or (pa.types.is_timestamp(kind) and kind.tz is None)
        numbering = member.endswith("rows.parquet") and kind in (pa.int64(), pa.bool_())
        if not (pa.types.is_dictionary(kind) if field.name in categories else plain or numbering):
            raise ValueError("unknown type of column")
    table = file.read()
    table.validate(full=True)
    return table
