"""What the cells of one column come to, and the missing codes among them."""

import pandas as pd
import pytest

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.data.load import declare_missing
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.study.choices import Study

AGES = [str(age) for age in range(20, 86, 2)]


@pytest.fixture
def column(files):
    def read(cells, **options):
        return files.read("id\tx\n" + "".join(f"r{n}\t{cell}\n" for n, cell in enumerate(cells)), **options)

    return read


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0,935", "1,104"], [0.935, 1.104]),
        (["0.900", "1.000"], [0.9, 1]),
        (["1,234.50", "870.25", "2,000"], [1234.5, 870.25, 2000]),
        (["1.234,50", "870,25", "2.000"], [1234.5, 870.25, 2000]),
        (["1 234,5", "2\u202f000", "1'000"], [1234.5, 2000, 1000]),
        (["12,34,567", "1,000"], [1234567, 1000]),
        (["−5", "+5", "(5)", "1e3", ".5"], [-5, 5, -5, 1000, 0.5]),
        (["1,200.50-", "3-", "4.5"], [-1200.5, -3, 4.5]),
        (["２７．６", "٣٤"], [27.6, 34]),
        (["$1,200.50", "-$3", "4"], [1200.5, -3, 4]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
        (["1", "NA", ".", "", "n/a", "#DIV/0!", "Inf", "2"], [1, *[None] * 6, 2]),
    ],
)
def test_numbers(files, column, cells, numbers):
    assert files.cells(column(cells).frame["x"]) == numbers


def test_each_column_has_its_own_decimal_mark(files):
    frame = files.read("a;b\n1,5;0.935\n2,5;1.104\n3,5;1.250\n").frame
    assert frame.to_dict("list") == {"a": [1.5, 2.5, 3.5], "b": [0.935, 1.104, 1.25]}


def test_an_ambiguous_mark_is_put_to_the_user(files, column):
    dataset = column(["1,234", "870"])
    finding = files.findings(dataset)["ambiguous_number"]
    assert (dataset.frame["x"].iloc[0], finding.verdict) == (1234, "concern")
    assert (
        column(["1,234", "870"], decimal=finding.remedy.edit.apply(Study()).data.decimal).frame["x"].iloc[0]
        == 1.234
    )


@pytest.mark.parametrize("stray", ["<15", "not measured", "None", "10²", "12%", "2024-03-01"])
def test_stray_text_is_counted_and_named(files, column, stray):
    dataset = column([*AGES[:5], stray, *AGES[5:]])
    finding = files.findings(dataset)["text_in_number_column"]
    assert dataset.frame["x"].isna().sum() == 1
    assert finding.values == {"column": "x", "count": 1, "texts": [[stray], 0], "rows": [[7], 0]}
    assert not declare_missing(dataset, finding.remedy.edit.apply(Study()).data.missing).notices


def test_a_notice_holds_no_more_of_the_cells_than_it_shows(files, column):
    remarks = [f"remark {letter} " + "private " * 9 for letter in "abcdefghijkl"]
    finding = files.findings(column([*AGES, *AGES, *remarks]))["text_in_number_column"]
    shown, more = finding.values["texts"]
    assert (shown, more) == ([remark[:40] + "…" for remark in remarks[:4]], 8)
    assert all(text in finding.text for text in shown)
    assert (finding.values["rows"], finding.remedy) == ([[68, 69, 70, 71], 8], None)


@pytest.mark.parametrize(
    ("cells", "code", "values"),
    [
        (["$12", "$7.5"], "unit_removed", {"unit": "$", "text": "$12", "number": 12}),
        (["1.5", "2,5", "3.5"], "mixed_decimal_marks", {"text": "2,5", "number": 2.5}),
        ([*AGES, "?"], "missing_markers", {"count": 1, "texts": [["?"], 0], "rows": [[35], 0]}),
        ([*AGES, "Inf"], "not_finite", {"count": 1, "rows": [[35], 0]}),
        (["0", "1", "2", "3+"] * 4, "numbers_and_text", {"texts": [["3+"], 0]}),
        (["01/02/2024", "03/04/2024"], "ambiguous_dates", {}),
        ([*["2024-02-01"] * 9, "soon"], "text_in_date_column", {"texts": [["soon"], 0]}),
        ([*AGES, "999"], "suspected_number", {"codes": [["999"], 0], "count": 1}),
        ([*AGES, "-1"], "suspected_small_number", {"codes": [["-1"], 0], "count": 1}),
        (["Yes", "No", "NA"], "suspected_level", {"codes": [["NA"], 0], "count": 1}),
    ],
)
def test_what_is_noticed_in_a_column(files, column, cells, code, values):
    assert files.values(column(cells), f"cleaning.{code}").items() >= ({"column": "x"} | values).items()


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["None", "NA", "Mild"], ["Mild", "NA", "None"]),
        (["dose 10", "dose 2", "Écosse", "Fiji"], ["dose 2", "dose 10", "Écosse", "Fiji"]),
        (["0", "1", "2", "3+"] * 4, ["0", "1", "2", "3+"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["12345678901234567891", "12345678901234567892"], ["12345678901234567891", "12345678901234567892"]),
        (["New York", "new  york", "New\xa0York ", "Zu\u0308rich", "Zürich"], ["New York", "Zürich"]),
        (["Yes", "#N/A", "No\u200b", "No"], ["No", "Yes"]),
        (["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"]),
    ],
)
def test_levels_whatever_the_order_of_the_rows(column, cells, levels):
    assert list(column(cells).frame["x"].cat.categories) == levels
    assert list(column(cells[::-1]).frame["x"].cat.categories) == levels


def test_spellings_are_merged_and_lookalikes_offered(files, column):
    findings = files.findings(column(["Yes", "yes", "Yes", "No", "No", "No."]))
    [merge] = findings["labels_merged"].values["merges"]
    assert (merge["spellings"], merge["label"]) == ([["yes"], 0], [["Yes"], 0])
    assert findings["similar_labels"].remedy.edit.apply(Study()).recoding("x").merge == {"No": ("No", "No.")}


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-12-31"],
        ["01/02/2024", "31/12/2024"],
        ["2/1/2024 0:00", "12/31/2024 9:30"],
        ["01.02.2024", "31.12.2024"],
        ["01FEB2024", "31-Dec-2024"],
    ],
)
def test_dates(column, cells):
    assert column(cells).frame["x"].iloc[0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([*AGES, "999"], ["999"]),
        ([*AGES, "-99", "9998", "9999"], ["-99", "9998", "9999"]),
        ([*AGES, *["99"] * 6], ["99"]),
        ([*AGES, "-1"], ["-1"]),
        (["0", "1", "0", "9"], ["9"]),
        (["Yes", "No", "NA"], ["NA"]),
        ([*AGES, "88"], None),
        ([str(n) for n in range(10)], None),
        ([str(n) for n in range(-3, 4)] * 3, None),
        (["-1", "1"] * 3, None),
        (["+", "-"], None),
    ],
)
def test_suspected_codes_are_offered_not_applied(files, column, cells, codes):
    dataset = column(cells)
    finding = files.findings(dataset).get("suspected_missing_code")
    assert (finding and list(finding.remedy.edit.codes)) == codes
    assert dataset.frame["x"].notna().all()


@pytest.mark.parametrize("code", [999, "999", 999.0, "999.0"])
def test_declaring_one_code_keeps_it_in_the_offer_of_the_next(files, column, code):
    original = column([*AGES, "999", "-99"])
    dataset = declare_missing(original, {"x": [code]})
    finding = files.findings(dataset)["suspected_missing_code"]
    study = Study().changed({"data": {"missing": {"x": [code]}}})
    assert finding.remedy.edit.apply(study).data.missing == {"x": (code, "-99")}
    assert finding.values["codes"] == [["-99"], 0]
    assert (dataset.frame["x"].isna().sum(), original.frame["x"].isna().sum()) == (1, 0)


def test_codes_become_numbers_once_their_words_are_missing(files, column):
    dataset = column(["0", "1", "Unknown", "NA", "9"] * 3)
    assert type_of(dataset.frame["x"]) == "category"
    declared = declare_missing(dataset, {"x": ["unknown"]})
    assert files.cells(declared.frame["x"])[:5] == [0, 1, None, None, 9]
    assert files.findings(declared)["suspected_missing_code"].remedy.edit.codes == ("9",)


def test_a_missing_code_for_an_unknown_column_is_refused(column):
    with pytest.raises(InputError, match="“y”") as caught:
        declare_missing(column(AGES), {"y": [1]})
    assert caught.value.kind == "unknown_column"
