"""Files that are absent, outsized or damaged, and Cancel."""

import random
from pathlib import Path

import pandas as pd
import pytest

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.load import propose, read
from logitcheck.analysis.data.source import Source, open_source
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.study.choices import DataFile

EXTENSIONS = ["csv", "xlsx", "xls", "ods", "sav", "zsav", "dta", "xpt", "rds", "RData", "parquet"]
FRAME = pd.DataFrame({"dose": [n / 4 for n in range(30)], "site": ["North", "South", "East"] * 10})


def test_paths_that_cannot_be_read(tmp_path, monkeypatch):
    def kind(path):
        with pytest.raises(InputError) as caught:
            open_source(str(path))
        return caught.value.kind

    def locked(path):
        raise PermissionError

    path = tmp_path / "a.csv"
    assert (kind(path), kind(tmp_path), kind("")) == ("file_not_found", "not_a_file", "no_file")
    path.write_bytes(b"a\n1\n")
    assert open_source(str(path)) == Source("a.csv", b"a\n1\n")
    monkeypatch.setattr(Path, "read_bytes", locked)
    assert kind(path) == "no_permission"
    monkeypatch.setattr(limits, "FILE_BYTES", 3)
    assert kind(path) == "too_large"


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS"])
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_every_format_heeds_the_limits(files, monkeypatch, extension, limit):
    monkeypatch.setattr(limits, limit, 1)
    error = files.refusal(files.written(extension, FRAME), f"a.{extension}")
    assert error.kind == "too_large"
    assert f"1 {limit.lower()}" in str(error)


@pytest.mark.parametrize("extension", ["xlsx", "ods", "rds"])
def test_what_a_file_unpacks_to_is_bounded(files, monkeypatch, extension):
    monkeypatch.setattr(limits, "EXPANDED_BYTES", 100)
    assert files.refusal(files.written(extension, FRAME), f"a.{extension}").kind == "too_large"


def test_a_stray_cell_far_from_the_table(files):
    rows = [["a", "b"], [1, 2], [3, 4], [5, 7]]
    content = files.xlsx(lambda book: book.worksheets()[0].write("XFD1048576", "x"), Data=rows, Copy=rows)
    refusal = files.refusal(content, "a.xlsx")
    assert refusal.kind == "stray_cell"
    assert all(place in str(refusal) for place in ("1,048,576", "XFD"))
    assert propose(Source("a.xlsx", content), DataFile()).tables == ("Data", "Copy")
    assert len(files.read(content, "a.xlsx", table="Copy").frame) == 3

    near = files.xlsx(lambda book: book.worksheets()[0].write("H40", "x"), Data=rows)
    only_shaded = files.xlsx(
        lambda book: book.worksheets()[0].write_blank("XFD1048576", None, book.add_format({"bold": 1})),
        Data=rows,
    )
    assert files.read(near, "a.xlsx").frame.shape == files.read(only_shaded, "a.xlsx").frame.shape == (3, 2)

    gap = '<table:table-cell table:number-columns-repeated="16000"/>'
    far = (
        f'<table:table-row table:number-rows-repeated="1000000">{gap}</table:table-row>'
        f"<table:table-row>{gap}"
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    assert files.refusal(files.ods(rows, far), "a.ods").kind == "stray_cell"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("extension", EXTENSIONS)
def test_damaged_files_are_read_or_refused(files, extension):
    content = files.written(extension, FRAME, **({"compression": None} if extension == "rds" else {}))
    chance = random.Random(1)
    for attempt in range(30):
        damaged = bytearray(content if attempt % 3 else content[: chance.randrange(1, len(content))])
        for _ in range(attempt % 3 * 2):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        try:
            assert len(files.read(bytes(damaged), f"a.{extension}").frame)
        except InputError as error:
            assert f"a.{extension}" in str(error)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_progress_rises_and_cancel_stops_it(files, extension):
    source = Source(f"a.{extension}", files.written(extension, FRAME))
    shares = []
    read(source, DataFile(), Job(shares.append, threads=1))
    assert shares == sorted(shares)
    job = Job(lambda share: share > 0 and job.cancel(), threads=1)
    with pytest.raises(Cancelled):
        read(source, DataFile(), job)
