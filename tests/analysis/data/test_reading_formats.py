"""Workbooks, the statistical packages' files, R and Parquet."""

import datetime
import decimal
import io
import struct
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import rdata

from logitcheck.analysis.data.load import declare_missing, propose
from logitcheck.analysis.data.source import Source
from logitcheck.analysis.study.choices import DataFile, Study

FRAME = pd.DataFrame({"dose": [1.234, 2.5, 30.0], "site": ["Zürich", "NA", "Oslo"]})
ROWS = [["id", "dose"], *([n, n / 8] for n in range(1, 12))]


@pytest.mark.parametrize(
    "extension", ["csv", "xlsx", "xls", "ods", "sav", "zsav", "dta", "xpt", "rds", "RData", "parquet"]
)
def test_every_format_gives_the_same_table(files, extension):
    frame = files.read(files.written(extension, FRAME), f"data.{extension.upper()}").frame
    assert frame.to_dict("list") == FRAME.to_dict("list")
    assert list(map(str, frame.dtypes)) == ["float64", "category"]
    assert frame.index[0] == (2 if extension in ("csv", "xlsx", "xls", "ods") else 1)


def test_content_counts_for_more_than_the_extension(files):
    assert len(files.read(files.xlsx(Data=ROWS), "data.csv").frame) == 11
    assert len(files.read("a\tb\n1\t2\n", "export.xls").frame) == 1


def test_the_sheet_with_the_data_is_proposed(files):
    content = files.xlsx(
        lambda book: book.get_worksheet_by_name("Old").hide(),
        Notes=[["Read me"], ["first"]],
        Old=ROWS * 3,
        Data=ROWS,
    )
    origin = files.read(content, "a.xlsx").origin
    assert (origin.reading.table, origin.tables) == ("Data", ("Notes", "Data", "Old"))
    assert list(files.read(content, "a.xlsx", table="Notes").frame) == ["Read me"]
    assert files.values(files.read(content, "a.xlsx"), "reading.other_sheets")["others"] == [["Notes"], 0]
    refusal = files.refusal(content, "a.xlsx", table="data")
    assert (refusal.kind, "“Data”?" in str(refusal)) == ("unknown_table", True)
    assert propose(Source("a.xlsx", content), DataFile(table="data")).tables == origin.tables


def test_cells_of_a_sheet(files):
    day = datetime.date(2024, 2, 1)

    def edit(book):
        sheet = book.worksheets()[0]
        sheet.merge_range("B4:B5", "North", book.add_format())
        sheet.write_formula("E5", "=1/0", None, "#DIV/0!")

    rows = [[], [], ["", "site", "seen", "ill", "dose"], ["", None, day, True, 1.234], ["", None, day, False]]
    dataset = files.read(files.xlsx(edit, Data=rows), "a.xlsx", decimal=",")
    assert dataset.frame.loc[4].tolist() == ["North", pd.Timestamp(day), "TRUE", 1.234]
    assert files.cells(dataset.frame.loc[5]) == ["North", pd.Timestamp(day), "FALSE", None]
    assert files.values(dataset, "cleaning.error_cells")["rows"] == [[5], 0]


def test_a_locked_workbook(files):
    content = b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    assert files.refusal(content, "a.xlsx").kind == "password"


def test_spss_labels_and_declared_codes(files):
    frame = pd.DataFrame({"pain": [3, 1, 2, 9, 4, 5], "age": [40, 999, 50, 60, 70, 80]}, dtype=float)
    content = files.written(
        "sav",
        frame,
        column_labels={"age": "Age at entry"},
        variable_value_labels={
            "pain": {1: "None", 3: "Other", 4: "Other", 5: "Bad", 7: "Unused"},
            "age": {999: "Refused"},
        },
        missing_ranges={"pain": [{"lo": 8, "hi": 9}], "age": [999]},
    )
    dataset = files.read(content, "a.sav")
    assert dataset.codes == {"pain": {"None": 1, "2": 2, "Other (3)": 3, "Other (4)": 4, "Bad": 5}}
    assert list(dataset.frame["pain"].cat.categories) == list(dataset.codes["pain"])
    assert files.cells(dataset.frame["age"]) == [40, None, 50, 60, 70, 80]
    assert dataset.labels == {"age": "Age at entry"}
    assert files.findings(dataset)["declared_missing"].values["codes"] == [["999 = Refused"], 0]
    assert "Bad" not in declare_missing(dataset, {"pain": [5]}).codes["pain"]


def test_spss_labels_on_text_and_on_no_variable(files):
    labels = {"sex": {"": "Not asked", "f": "Female"}}
    content = files.written(
        "sav", pd.DataFrame({"sex": ["f", "", "m"]}), variable_value_labels=labels, note="Wave 2"
    )
    assert files.cells(files.read(content, "a.sav").frame["sex"]) == ["Female", None, "m"]
    of_no_variable = content.replace(struct.pack("<3i", 4, 1, 1), struct.pack("<3i", 4, 1, 7))
    assert files.refusal(of_no_variable, "a.sav").kind == "unreadable_file"


@pytest.mark.parametrize("values", [range(4), range(20, 60)])
def test_a_label_on_an_undeclared_code_is_offered_as_missing(files, values):
    content = files.written(
        "dta", pd.DataFrame({"n": [*values, 99]}), variable_value_labels={"n": {99: "Refused"}}
    )
    dataset = files.read(content, "a.dta")
    answered = declare_missing(dataset, dataset.notices[0].finding.remedy.edit.apply(Study()).data.missing)
    assert files.cells(answered.frame["n"]) == [*values, None]
    assert list(files.findings(answered)) == ["declared_missing"]


@pytest.mark.parametrize("extension", ["sav", "dta", "xpt", "parquet"])
def test_stored_dates(files, extension):
    frame = pd.DataFrame({"day": [datetime.date(1950, 2, 1)], "moment": [pd.Timestamp("2024-02-01 09:30")]})
    read = files.read(files.written(extension, frame), f"a.{extension}").frame
    assert read.iloc[0].tolist() == [pd.Timestamp("1950-02-01"), pd.Timestamp("2024-02-01 09:30")]


def test_sas_files_that_the_library_would_misread(files):
    content = files.written("xpt", FRAME)
    assert files.refusal(content[:-30], "a.xpt").kind == "unreadable_file"
    assert files.refusal(content + content[240:], "a.xpt").kind == "several_tables"
    assert files.refusal(content[80:], "a.sas7bdat").kind == "unreadable_file"


def test_r_factors_and_missing_values(files):
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(["low", None, "high"], ["unused", "low", "high"]),
            "count": pd.array([1, None, 3], "Int32"),
            "ill": pd.array([True, None, False], "boolean"),
        }
    )
    read = files.read(files.written("rds", frame), "a.rds").frame
    assert list(read["grade"].cat.categories) == ["low", "high"]
    assert [files.cells(read[name]) for name in read] == [
        ["low", None, "high"],
        [1, None, 3],
        ["TRUE", None, "FALSE"],
    ]


def test_r_attributes(files):
    def with_attributes(vector, **attributes):
        return replace(
            vector,
            attributes=rdata.conversion.convert_python_to_r_data(attributes, file_type="rda").object,
            info=replace(vector.info, attributes=True),
        )

    data = rdata.conversion.convert_python_to_r_data(pd.DataFrame({"day": [1.0, 2.0], "age": [40.0, 999.0]}))
    day, age = data.object.value
    data.object.value[:] = (
        with_attributes(day, **{"class": "Date"}),
        with_attributes(age, na_values=np.array([999.0]), label="Age"),
    )
    dataset = files.read(rdata.unparser.unparse_data(data), "a.rds")
    assert files.cells(dataset.frame.loc[2]) == [pd.Timestamp("1970-01-03"), None]
    assert dataset.labels == {"age": "Age"}


def test_r_workspaces(files, tmp_path):
    path = tmp_path / "a.RData"
    rdata.write_rda(path, {"n": 3, "key": files.for_r(FRAME[:1]), "cohort": files.for_r(FRAME)})
    origin = files.read(path.read_bytes(), path.name).origin
    assert (origin.reading.table, origin.tables) == ("cohort", ("key", "cohort"))
    rdata.write_rda(path, {"n": 3})
    assert files.refusal(path.read_bytes(), path.name).kind == "unreadable_r_object"


def test_parquet_types(files):
    table = pa.table(
        {
            "bmi": [decimal.Decimal("27.6"), None],
            "ill": [True, None],
            "grade": pa.DictionaryArray.from_arrays([1, 0], ["low", "high"]),
            "code": ["01", "02"],
            "visits": [[1], [2, 3]],
        }
    )
    stream = io.BytesIO()
    pyarrow.parquet.write_table(table, stream)
    dataset = files.read(stream.getvalue(), "a.parquet")
    assert dataset.frame.loc[1].tolist() == [27.6, "TRUE", "high", "01"]
    assert files.values(dataset, "reading.unusable_columns") == {"names": [["visits"], 0]}
