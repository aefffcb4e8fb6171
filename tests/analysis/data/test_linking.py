"""Linking a second file on a key."""

import pandas as pd
import pytest

from logitcheck.analysis.data.load import declare_missing, load
from logitcheck.analysis.data.source import Source
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.edits import SetOption

FIRST = "id,age\n007,40\n008,50\n,60\n007,70\n"


@pytest.fixture
def linked(tmp_path):
    def link(first, second, missing=None, **options):
        path = tmp_path / "vendor.csv"
        path.write_bytes(second.encode() if isinstance(second, str) else second)
        change = {"link": {"file": str(path), "key": "id", **options}, "missing": missing}
        return load(Study().changed({"data": change}).data, Job(), Source("main.csv", first.encode()))

    return link


def test_rows_keep_their_place_and_keys_their_zeros(files, linked):
    dataset = linked(FIRST, "ref,score,band\n7,1,a\n 007 ,2,b\n,3,c\n,4,c\n", linked_key="ref")
    assert files.cells(dataset.frame["id"]) == ["007", "008", None, "007"]
    assert files.cells(dataset.frame["score"]) == [2, None, None, 2]
    assert list(dataset.frame["band"].cat.categories) == ["b"]
    assert dataset.linked.matched.to_dict() == {2: True, 3: False, 4: False, 5: True}
    assert (dataset.linked.columns, dataset.linked.origin.name) == (("score", "band"), "vendor.csv")
    rate = files.values(dataset, "linking.many_unmatched")
    assert rate == {"matched": 2, "count": 4, "share": 0.5, "key": "id", "file": "vendor.csv"}
    assert files.values(dataset, "linking.blank_keys") == {"key": "id", "count": 1}


@pytest.mark.parametrize(
    ("matched", "code", "verdict"),
    [(10, "all_matched", "note"), (9, "most_matched", "note"), (8, "many_unmatched", "concern")],
)
def test_a_match_rate_below_nine_in_ten_is_a_concern(linked, matched, code, verdict):
    def table(name, rows):
        return f"id,{name}\n" + "".join(f"P{n},{20 + n % 3}\n" for n in range(rows))

    [notice] = linked(table("age", 10), table("score", matched)).notices
    assert (notice.finding.code, notice.finding.verdict) == (f"linking.{code}", verdict)
    assert (notice.finding.kind, notice.columns) == ("match_rate", ("score",))


def test_keys_that_differ_only_in_their_zeros_are_pointed_out(files, linked):
    dataset = linked(FIRST, "id,score\n007,1\n8,2\n")
    assert files.values(dataset, "linking.keys_differ") == {"first": [["008"], 0], "second": [["8"], 0]}


def test_keys_stored_as_numbers_match_whatever_their_zeros(files, linked):
    workbook = files.xlsx(Data=[["id", "score"], [8, 1], [7, 2]])
    spss = files.written("sav", pd.DataFrame({"id": [8.0, 7.0], "score": [1, 2]}))
    for second in workbook, spss, "id,score\n8.0,1\n7.0,2\n":
        dataset = linked(FIRST, second)
        assert files.cells(dataset.frame["score"]) == [2, 1, None, 2]
        assert "keys_as_numbers" in files.findings(dataset)
    assert files.cells(linked("id,age\n007,1\n7,2\n", workbook).frame["score"]) == [None, 2]


@pytest.mark.parametrize(
    ("second", "kind", "named"),
    [
        ("id,score\n007,1\n008,2\n007,3\n", "duplicate_keys", "“007” (rows 2 and 4)"),
        ("id,score\nA,1\nB,2\n", "no_match", "“A”"),
        ("id,score\n7,1\n8,2\n", "no_match", "“007” and “7”"),
        ("id,score\n,1\n,2\n", "no_match", "empty"),
        ("Id,score\n007,1\n", "unknown_column", "vendor.csv"),
    ],
)
def test_refusals(linked, second, kind, named):
    with pytest.raises(InputError) as caught:
        linked(FIRST, second)
    assert caught.value.kind == kind
    assert named in str(caught.value)


def test_remedies_reach_the_second_file_and_its_renamed_columns(files, linked):
    second = "id\tage\tpay\n007\t41\t1,234\n008\t999\t870\n009\t45\t900\n"
    dataset = linked(FIRST, second)
    findings = files.findings(dataset)
    assert list(dataset.frame) == ["id", "age", "age (vendor)", "pay"]
    assert findings["ambiguous_number"].remedy.edit == SetOption("data.link.decimal", ",")
    assert findings["ambiguous_number"].values["file"] == "vendor.csv"
    assert "vendor.csv" in findings["ambiguous_number"].text
    missing = findings["suspected_missing_code"].remedy.edit.apply(Study()).data.missing
    direct, in_steps = linked(FIRST, second, missing), declare_missing(dataset, missing)
    assert files.cells(direct.frame["age (vendor)"]) == [41, None, None, 41]
    assert direct.frame.equals(in_steps.frame)
    assert direct.notices == in_steps.notices
