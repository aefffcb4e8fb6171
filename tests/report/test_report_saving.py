import csv
import errno
import os
import subprocess
import sys
from io import StringIO

import pytest

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import Column, Table
from logitcheck.report.clipboard import table_html, table_text
from logitcheck.report.export import FORMATS, check_destination, export, save_chart, save_table


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("extension", FORMATS)
def test_each_format_replaces_the_file_and_leaves_nothing_else(samples, tmp_path, extension):
    path = tmp_path / f"Ergebnis ä{extension.upper()}"
    path.write_text("old")
    export(samples.results(), path)
    assert path.read_bytes().lstrip().startswith((b"%PDF", b"PK", b"<!DOCTYPE", b"{"))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("report.txt", r"Use \.pdf, .* or \.json"),
        ("absent/report.pdf", "folder does not exist"),
        ("folder.pdf", "a folder"),
    ],
)
def test_a_bad_destination_is_refused_up_front(tmp_path, name, cause):
    (tmp_path / "folder.pdf").mkdir()
    with pytest.raises(InputError, match=cause):
        check_destination(tmp_path / name)


@pytest.mark.parametrize(
    ("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EACCES, "another program")]
)
def test_a_failed_write_keeps_the_previous_file(samples, tmp_path, monkeypatch, code, cause):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    path = tmp_path / "results.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=cause):
        export(samples.results(), path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_killed_write_keeps_the_previous_file_and_the_next_clears_up(samples, tmp_path):
    path = tmp_path / "results.json"
    path.write_text("old")
    python(
        "import os, pathlib; from logitcheck.analysis.files import write_whole;"
        f"os.fsync = lambda _: os._exit(0); write_whole(pathlib.Path({str(path)!r}), b'new')"
    )
    assert path.read_text() == "old"
    export(samples.results(), path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("name", "cause"), [("absent.png", "was not found"), ("text.png", "cannot be read")])
def test_an_unreadable_logo_is_named(samples, tmp_path, name, cause):
    (tmp_path / "text.png").write_text("not a picture")
    with pytest.raises(InputError, match=f"{name}” {cause}"):
        export(samples.results(report={"logo": str(tmp_path / name)}), tmp_path / "report.html")


def test_without_pango_the_other_formats_are_offered(samples, tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango')")
    monkeypatch.syspath_prepend(tmp_path)
    for module in "weasyprint", "logitcheck.report.pdf":
        monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(InputError, match=r"Pango.*Install.*Word or HTML"):
        export(samples.results(), tmp_path / "report.pdf")


def test_importing_the_exports_loads_no_heavy_library():
    loaded = python("import sys, logitcheck.report.export; print(*sys.modules)").split()
    assert {"numpy", "matplotlib", "weasyprint", "docx", "jinja2", "xlsxwriter"}.isdisjoint(loaded)


def test_a_chart_is_saved_by_its_extension(samples, tmp_path):
    save_chart(samples.chart(samples.boxes()), tmp_path / "auc.svg")
    assert "<svg" in (tmp_path / "auc.svg").read_text("utf-8")
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        save_chart(samples.chart(samples.boxes()), tmp_path / "auc.docx")


TABLE = Table(
    "t",
    "Title",
    [Column("=name"), Column("x", "number")],
    [["=1+1", -1234.56], [" @a\t<b>\n", 1.5e-9], ["-1", float("nan")], ['"年龄', "reference"]],
)


def test_csv_is_unrounded_and_holds_no_formula(tmp_path):
    save_table(TABLE, tmp_path / "table.csv")
    assert list(csv.reader(StringIO((tmp_path / "table.csv").read_text("utf-8-sig")))) == [
        ["'=name", "x"],
        ["'=1+1", "-1234.56"],
        ["' @a <b> ", "1.5e-09"],
        ["-1", ""],
        ['"年龄', "reference"],
    ]


def test_copied_text_has_numbers_that_a_spreadsheet_reads():
    assert table_text(TABLE).splitlines()[1:3] == ["'=1+1\t-1235", "' @a <b> \t1.500E-9"]


def test_copied_html_marks_labels_as_text():
    html = table_html(TABLE)
    assert "mso-number-format:'\\@'\">=1+1<" in html
    assert '5pt">-1235<' in html
    assert "<b>" not in html
