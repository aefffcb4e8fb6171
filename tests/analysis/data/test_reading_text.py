"""Untidy text files give the tidy file's table, or a message that names the cause."""

import pandas as pd
import pytest

from logitcheck.analysis.data.load import DELIMITERS, ENCODINGS, propose, read
from logitcheck.analysis.data.readers import dialect
from logitcheck.analysis.data.source import Source, pasted
from logitcheck.analysis.job import Job
from logitcheck.analysis.study.choices import DataFile
from logitcheck.analysis.study.edits import SetOption

HEADER = "relapse,age,bmi,site\n"
ROWS = [
    f"{['No', 'Yes'][n % 2]},{30 + n},{20 + n / 4},{['North', 'East side', 'South'][n % 3]}\n"
    for n in range(24)
]
BODY = "".join(ROWS)
TIDY = HEADER + BODY
TOP, BOTTOM = "".join(ROWS[:12]), "".join(ROWS[12:])

UNTIDY = {
    "windows line ends": (TIDY.replace("\n", "\r\n"), None),
    "old Mac line ends": (TIDY.replace("\n", "\r"), None),
    "no last line end": (TIDY.strip(), None),
    "spaces after commas": (TIDY.replace(",", ", "), None),
    "spaces before quotes": (TIDY.replace(",East side", ', "East side"'), None),
    "semicolons and decimal commas": (TIDY.replace(",", ";").replace(".", ","), None),
    "semicolons and decimal points": (TIDY.replace(",", ";"), None),
    "tabs and decimal commas": (TIDY.replace(",", "\t").replace(".", ","), None),
    "bars": (TIDY.replace(",", "|"), None),
    "aligned with spaces": (TIDY.replace("East side", '"East side"').replace(",", "   "), None),
    "declared delimiter": ("sep=;\n" + TIDY.replace(",", ";"), None),
    "trailing delimiters": (HEADER + BODY.replace("\n", ",\n"), None),
    "empty rows": ("\n" + HEADER + "\n" + TOP + ",,,\n  \n" + BOTTOM + "\n\n", None),
    "padding with NUL": (TIDY.replace("North", "North\0"), None),
    "a last block filled with NUL": (TIDY + "\0" * 500, None),
    "terminal colours": (TIDY.replace("North", "\x1b[31mNorth\x1b[0m"), None),
    "title": ("Follow-up, wave 2\n\n" + TIDY, "rows_above_header"),
    "export details": ("Exported,2024-03-05\nRows,24\nUser,7\n" + TIDY, "rows_above_header"),
    "comments": ("# made by a, b, c, d\n# on Monday\n" + TIDY, "rows_above_header"),
    "group names": ("Outcome,Body,,Place\n" + TIDY, "rows_above_header"),
    "repeated group names": ("Outcome,Body,Body,Body\n" + TIDY, "rows_above_header"),
    "name in the upper row": ("relapse,Body,,\n,age,bmi,site\n" + BODY, "rows_above_header"),
    "units": (HEADER + ",years,kg/m2,\n" + BODY, "units_row"),
    "rule below the names": (HEADER + "---,-,-,---\n" + BODY, "units_row"),
    "question texts": (HEADER + "Any relapse?,How old?,Your BMI?,Where?\n" + BODY, "units_row"),
    "header on each page": (HEADER + TOP + HEADER + BOTTOM, "repeated_header"),
    "total": (TIDY + "Total,996,549,\n", "total_row"),
    "total and mean": (TIDY + "\nSUM:,996,549,\nMean,41.5,22.9,\n", "total_row"),
    "total without a label": (TIDY + ",996,549,\n", "total_row"),
    "subtotals": (
        HEADER + TOP + "A total,426,1,\n" + BOTTOM + "B total,570,2,\nGrand total,996,3,\n",
        "total_row",
    ),
    "footnote": (TIDY + "\nSource: the register\n", "notes_below"),
    "footnote with a comma": (TIDY + "\nSource: the register, 2024\n", "notes_below"),
    "code fence": ("```csv\n" + TIDY + "```\n", "notes_below"),
}


@pytest.mark.parametrize("form", UNTIDY)
def test_untidy_file_gives_the_tidy_table(files, form):
    text, kind = UNTIDY[form]
    dataset = files.read(text)
    pd.testing.assert_frame_equal(
        dataset.frame.reset_index(drop=True), files.read(TIDY).frame.reset_index(drop=True)
    )
    assert kind in files.findings(dataset) if kind else not dataset.notices
    again = read(Source("data.csv", text.encode()), dataset.origin.reading, Job())
    pd.testing.assert_frame_equal(again.frame, dataset.frame)


def test_rows_are_numbered_as_a_spreadsheet_shows_them(files):
    assert list(files.read("Title\n\na,b\n1,x\n\n2,y\n").frame.index) == [4, 6]
    assert list(files.read('a,b\n1,"x\ny"\n2,z\n').frame.index) == [2, 3]


@pytest.mark.parametrize("last", ["No,50,22,Total", "No,50,22,Average", "Total,50,22,North"])
def test_a_subject_is_not_taken_for_a_total(files, last):
    assert len(files.read(TIDY + last).frame) == 25


def test_a_level_called_total_stays(files):
    assert len(files.read("operation,age\nTotal,61\nPartial,70\nPartial,58\nTotal,66\n").frame) == 4


def test_a_level_that_leaves_a_column_empty_is_no_subtotal(files):
    rows = "Partial,left,61\nPartial,right,70\nTotal knee,,58\n" * 3
    assert len(files.read("operation,side,age\n" + rows).frame) == 9


@pytest.mark.parametrize(
    "table",
    [
        "smoker,ill\n" + "yes,no\nno,no\nno,yes\n" * 4,
        "town,2019,2020\nA,1,2\nB,3,4\nC,5,7\n",
        "a,b\nc,d\ne,f\n",
    ],
)
def test_a_title_above_tables_that_give_few_clues(files, table):
    assert files.read("A title\n\n" + table).origin.reading.header_row == 3


def test_a_first_row_with_a_word_among_its_numbers_stays(files):
    assert len(files.read(HEADER + "No,unknown,unknown,North\n" + BODY).frame) == 25


def test_a_file_without_names_keeps_its_first_row(files):
    dataset = files.read(BODY)
    assert (len(dataset.frame), dataset.frame.columns[0]) == (24, "Column 1")
    assert files.findings(dataset)["no_header"].remedy.edit == SetOption("data.header_row", 1)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("country,2019,2020\nFiji,1,2\nPeru,3,4\nMali,5,6\n", ["country", "2019", "2020"]),
        ("a,a,,a (2)\n1,2,3,4\n", ["a", "a (3)", "Column 3", "a (2)"]),
        (",smoker\n0,yes\n1,no\n2,no\n3,no\n", ["Column 1", "smoker"]),
        ("name,town\nAnn,Rome\nBo,Oslo\n", ["name", "town"]),
        ("weight\n61,5\n70,25\n80\n", ["weight"]),
        ("mass, kg;height, m\n61,5;1,75\n70,2;1,80\n", ["mass, kg", "height, m"]),
        ("name,tags\nA,x;y\nB,x;z\nC,z;y\n", ["name", "tags"]),
        ("town\nNew York\nSan José\nOslo\n", ["town"]),
        ('"a" "b"\n"1" 5 "x"\n"2" 6 "y"\n', ["Column 1", "a", "b"]),
    ],
)
def test_column_names(files, text, names):
    frame = files.read(text).frame
    assert (list(frame), len(frame)) == (names, text.count("\n") - 1)


@pytest.mark.parametrize(
    ("text", "kind", "named"),
    [
        ("", "no_rows", "data.csv"),
        ("\n \n", "no_rows", "data.csv"),
        (HEADER, "no_rows", "data.csv"),
        (HEADER + TOP + "No,40,22,5,North\n" + BOTTOM, "ragged_rows", "row 14"),
        (HEADER + TOP + 'No,40,22,"North\n' + BOTTOM, "open_quote", "row 14"),
        ("<html><table></table></html>", "unknown_format", "data.csv"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "unknown_format", "data.csv"),
    ],
)
def test_refusals(files, text, kind, named):
    error = files.refusal(text)
    assert error.kind == kind
    assert named in str(error)


def test_a_second_table_is_pointed_out(files):
    dataset = files.read(TIDY + "\ngroup,n,mean,site\nA,2,3.5,North\n")
    assert files.values(dataset, "cleaning.second_table") == {"rows": [[27], 0]}


def test_an_accent_far_into_the_file(files):
    text = "a,b\n" + f"1,{'x' * 1000}\n" * 2200 + "2,Zürich\n"
    assert files.read(text).frame["b"].iloc[-1] == "Zürich"


def test_an_accent_beyond_the_sample_is_read_or_refused_but_never_garbled(files, monkeypatch):
    monkeypatch.setattr(dialect, "_ENCODING_SAMPLE_BYTES", len(TIDY))
    text = TIDY + "No,40,22,Zürich\n"
    assert files.read(text).frame["site"].iloc[-1] == "Zürich"
    assert files.refusal(text.encode("cp1252")).kind == "wrong_encoding"
    assert files.read(text.encode("cp1252"), encoding="cp1252").frame["site"].iloc[-1] == "Zürich"


def test_ditto_marks_and_short_rows_are_pointed_out(files):
    ditto, short = files.read(TIDY + 'No,1,2,"\nNo,3,4,"\n'), files.read(TIDY + "No,40,22\n")
    assert files.values(ditto, "reading.rows_joined") == {"rows": [[26], 0]}
    assert files.values(short, "reading.short_rows") == {"rows": [[26], 0]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_are_proposed(files, encoding):
    dataset = files.read(TIDY.replace("North", "Besançon").replace("South", "Orléans").encode(encoding))
    assert dataset.origin.reading.encoding == encoding
    assert list(dataset.frame["site"].cat.categories) == ["Besançon", "East side", "Orléans"]


def test_every_offered_option_is_obeyed(files):
    for encoding in ENCODINGS.values():
        assert files.read("a,b\n1,2".encode(encoding), encoding=encoding).origin.reading.encoding == encoding
    for delimiter in DELIMITERS.values():
        assert list(files.read("a,b\n1,2".replace(",", delimiter), delimiter=delimiter).frame) == ["a", "b"]
    assert list(files.read("a,b\nc,d\n1,2\n", header_row=2).frame) == ["c", "d"]


def test_wrong_options_are_refused_and_can_be_changed(files):
    content = TIDY.replace("North", "Nîmes").encode("cp1252")
    assert files.refusal(content, encoding="utf-8").kind == "wrong_encoding"
    assert files.refusal(content, encoding="klingon").kind == "wrong_encoding"
    assert files.refusal(content, delimiter='"').kind == "bad_delimiter"
    assert files.refusal(content, header_row=99).kind == "no_rows"
    assert propose(Source("a.csv", content), DataFile(header_row=99)).reading.delimiter == ","


def test_pasted_cells():
    frame = read(pasted("town, region\tdose\r\nŁódź, PL\t1,5\r\nOslo, NO\t2,25\r\n"), DataFile(), Job()).frame
    assert frame.to_dict("list") == {"town, region": ["Łódź, PL", "Oslo, NO"], "dose": [1.5, 2.25]}
