"""The way in: from a study's data settings to a Dataset."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import PurePath

import pandas as pd

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.cleaning import columns, totals
from logitcheck.analysis.data.cleaning.cells import Interpreter
from logitcheck.analysis.data.cleaning.levels import without_unused_levels
from logitcheck.analysis.data.cleaning.missing import declare_missing, suspected_codes
from logitcheck.analysis.data.dataset import Dataset, Origin
from logitcheck.analysis.data.link import link
from logitcheck.analysis.data.notices import notice
from logitcheck.analysis.data.readers.reader import Reader
from logitcheck.analysis.data.source import Source, open_source
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.study.choices import Data, DataFile

__all__ = ["DELIMITERS", "ENCODINGS", "EXTENSIONS", "declare_missing", "load", "propose", "read"]

# Each reader, how its files begin, and their extensions. It is imported when a file calls for it.
_FORMATS = (
    ("workbook.WorkbookReader", rb"PK\x03\x04|\xd0\xcf\x11\xe0", (".xlsx", ".xlsm", ".ods")),
    ("packages.SpssReader", rb"\$FL[23]", (".sav", ".zsav")),
    ("packages.StataReader", rb"<stata_dta>", (".dta",)),
    ("packages.SasReader", rb"\0{12}\xc2\xea\x81\x60", (".sas7bdat",)),
    ("packages.TransportReader", rb"HEADER RECORD\*{7}", (".xpt",)),
    ("r_objects.RReader", rb"RD[XAB][23]\n", (".rds", ".RData", ".rda")),
    ("parquet.ParquetReader", rb"PAR1[\x00-\x1f]", (".parquet",)),
)
# Many an exported ".xls" is text, so only its first bytes make it a workbook.
EXTENSIONS = (
    ".csv",
    ".tsv",
    ".txt",
    ".tab",
    ".dat",
    ".xls",
    *(each for *_, some in _FORMATS for each in some),
)
DELIMITERS = {"Comma": ",", "Semicolon": ";", "Tab": "\t", "Bar": "|", "Space": " "}
ENCODINGS = {
    "Unicode (UTF-8)": "utf-8",
    "Unicode (UTF-8 with signature)": "utf-8-sig",
    "Unicode (UTF-16)": "utf-16",
    "Western European (Windows-1252)": "cp1252",
    "Western European (Mac Roman)": "mac-roman",
    "Western European (DOS 850)": "cp850",
    "Central European (Windows-1250)": "cp1250",
    "Cyrillic (Windows-1251)": "cp1251",
    "Greek (Windows-1253)": "cp1253",
    "Turkish (Windows-1254)": "cp1254",
    "Hebrew (Windows-1255)": "cp1255",
    "Arabic (Windows-1256)": "cp1256",
    "Baltic (Windows-1257)": "cp1257",
    "Vietnamese (Windows-1258)": "cp1258",
    "Thai (Windows-874)": "cp874",
    "Japanese (Shift JIS)": "cp932",
    "Korean (Windows-949)": "cp949",
    "Simplified Chinese (GB 18030)": "gb18030",
    "Traditional Chinese (Big5)": "cp950",
}


def load(data: Data, job: Job, source: Source | None = None) -> Dataset:
    """The file, or `source` in its place, with its second file linked and its missing codes applied."""
    source = source or open_source(data.file)
    if data.link and data.link.key:
        key, linked_key = data.link.key, data.link.linked_key or data.link.key
        first = read(source, data, job.part(0, 0.6), [key])
        second = read(
            open_source(data.link.file), data.link, job.part(0.6, 0.9), [linked_key], is_second=True
        )
        dataset = link(first, second, key, linked_key)
    else:
        dataset = read(source, data, job)
    job.progress(1)
    return declare_missing(dataset, data.missing)


def read(
    source: Source, options: DataFile, job: Job, as_text: Collection[str] = (), is_second: bool = False
) -> Dataset:
    """One file. The columns named in `as_text` become categories of their cells as written."""
    job.progress(0)
    reader = _reader(source, options, job.part(0, 0.6))
    reader.propose()
    stored, rows = reader.read()
    if not stored or not len(rows):
        raise reader.no_rows()
    limits.check_shape(source.name, len(rows), len(stored))
    names, former_names = columns.distinct_names([column.name for column in stored])

    def convert(position: int) -> columns.Typed:
        name = names[position]
        cells = Interpreter(name, rows, reader.options.decimal or ".", reader.decimal_is_certain)
        return columns.typed(stored[position], cells, name in as_text, reader.typed)

    typed = dict(zip(names, job.part(0.6, 0.95).map(convert, range(len(names))), strict=True))
    frame = pd.DataFrame({name: column.values for name, column in typed.items()}, pd.Index(rows), copy=False)
    total = [] if reader.typed else totals.unlabelled_total(frame)
    if total:
        frame = without_unused_levels(frame.iloc[:-1])
    noticed = partial(notice, second_file=source.name if is_second else None)
    notices = [noticed(statement) for statement in [*reader.notices, *total]]
    if former_names:
        repeated = dict.fromkeys(filter(None, former_names.values()))
        notices.append(noticed(columns.renaming(former_names), [*repeated, *former_names]))
    for name, column in typed.items():
        job.check()
        notices += map(noticed, [*column.notices, *suspected_codes(name, frame[name], column.codes)])
    return Dataset(
        frame,
        reader.wait_for(reader.origin),
        {
            name: column.label.strip()
            for name, column in zip(names, stored, strict=True)
            if column.label.strip()
        },
        {name: column.codes for name, column in typed.items() if column.codes},
        tuple(notices),
    )


def propose(source: Source, options: DataFile, job: Job | None = None) -> Origin:
    """The sheets and the options, as far as they can be found even in a file that `read` refuses."""
    try:
        reader = _reader(source, options, job or Job())
    except InputError:
        return Origin(source.name, source.sha256, DataFile(file=options.file))
    with suppress(InputError):
        reader.propose()
    return reader.origin()


def _reader(source: Source, options: DataFile, job: Job) -> Reader:
    if not source.content:
        raise InputError(
            f"{source.name} is empty. Save or export it again, or choose another file.", "no_rows"
        )
    suffix = PurePath(source.name).suffix.lower()
    by_content = [reader for reader, start, _ in _FORMATS if re.match(start, source.content)]
    by_name = [reader for reader, _, extensions in _FORMATS if suffix in map(str.lower, extensions)]
    module, name = [*by_content, *by_name, "text.TextReader"][0].split(".")
    return getattr(import_module(f"{__package__}.readers.{module}"), name)(source, options, job)
