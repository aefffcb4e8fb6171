"""The awkward inputs, each against its right answer."""

import pytest
from shared_files import SHARED, for_each_shared, shared_json

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.data.load import declare_missing, load
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.study.choices import Data

CASES = shared_json("inputs/manifest.json", {"cases": []})["cases"]
REFUSALS = {"no_rows", "password", "unreadable_r_object"}
NOTICES = {
    "columns_renamed",
    "total_row",
    "suspected_missing_code",
    "text_in_number_column",
    "labels_merged",
    "not_finite",
}
# Its few accents fit Windows-1250 as well, so the user has to choose.
CHOSEN = {"semicolon-three-decimals": {"encoding": "cp1252"}}


@for_each_shared("case", CASES, at_least=73, id_of=lambda case: case["id"])
def test_case(case):
    expected = case["expected"]
    data = Data(file=str(SHARED / "inputs" / case["file"]), **CHOSEN.get(case["id"], {}))
    if refusals := [wanted for wanted in expected["notices"] if wanted["kind"] in REFUSALS]:
        with pytest.raises(InputError) as caught:
            load(data, Job())
        assert caught.value.kind == refusals[0]["kind"]
        assert all(word in str(caught.value) for word in refusals[0]["must_name"])
        return

    dataset = load(data, Job())
    for option, value in (case["read"] or {}).items():
        assert value is None or getattr(dataset.origin.reading, option) == value
    wanted = {each["kind"]: each["must_name"] for each in expected["notices"] if each["kind"] in NOTICES}
    findings = [notice.finding for notice in dataset.notices]
    for kind, words in wanted.items():
        assert any(found.kind == kind and all(word in found.text for word in words) for found in findings)
    if case["id"] != "pyreadstat-sample_missing-sav":
        assert {found.kind for found in findings if found.verdict == "concern"} <= wanted.keys()

    frame = declare_missing(dataset, (case["mapping"] or {}).get("missing_codes") or {}).frame
    assert len(frame) == expected["rows"]
    for (name, column), right in zip(frame.items(), expected["columns"], strict=True):
        assert right["name"] in (None, name)
        assert (type_of(column), column.isna().sum()) == (right["type"], right["missing"])
        if right.get("levels"):
            assert column.value_counts().to_dict() == right["levels"]
        if right.get("sum") is not None:
            assert column.sum() == pytest.approx(right["sum"], rel=1e-6, abs=1e-9)
