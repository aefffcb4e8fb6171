"""The awkward inputs, from the file to the results."""

import numpy as np
import pytest
from shared_files import SHARED, for_each_shared, needs_shared, shared_json
from studies import by_name, findings, results_for, section, study_of

from logitcheck.analysis.errors import InputError

pytestmark = needs_shared
CASES = [
    case
    for case in shared_json("inputs/manifest.json", {"cases": []})["cases"]
    if case["mapping"] and case["expected"]["result"] != "read_or_refuse"
]


def study_for(case):
    mapping = dict(case["mapping"])
    data = {"file": str(SHARED / "inputs" / case["file"]), "missing": mapping.pop("missing_codes")}
    if case["file"].endswith(".RData"):
        data["table"] = case["read"]["table"]
    quick = {"splits": {"repeats": 100}, "bootstrap": {"repeats": 50}}
    return study_of(data=data, categorical=mapping.pop("as_category"), **mapping, **quick)


def named(results):
    return [case for case in CASES if case["expected"]["result"] in results]


@for_each_shared("case", named(["refuse"]), at_least=8, id_of=lambda case: case["id"])
def test_refusal_names_its_cause(case):
    [notice] = case["expected"]["notices"]
    with pytest.raises(InputError) as refusal:
        results_for(None, study_for(case))
    assert refusal.value.kind == notice["kind"]
    assert all(name in str(refusal.value) for name in notice["must_name"])


@for_each_shared("case", named(["fit", "warn"]), at_least=48, id_of=lambda case: case["id"])
def test_notices_and_figures(case):
    results, want = results_for(None, study_for(case)), case["expected"]["fit"]
    for notice in case["expected"]["notices"]:
        # A suspected code is pointed out until it is declared, and this study declares it.
        study = study_for(case).changed({"data": {"missing": None}, "sections": []})
        shown = results_for(None, study) if notice["kind"] == "suspected_missing_code" else results
        values = [finding.values for finding in findings(shown, notice["kind"])]
        assert values and all(name in str(values) for name in notice["must_name"]), notice
    expects_separation = any(notice["kind"] == "separation" for notice in case["expected"]["notices"])
    assert bool(findings(results, "separation")) == expects_separation
    if case["id"] == "separation-joint":
        # The manifest's figures are where logistf gave up, at a penalised log-likelihood of 0.15520.
        # These are R's nlminb on the same function, which reaches 0.15611.
        want = want | {"firth_coef": {"age": 0.687647, "bmi": 3.059187}}
    if want:
        check_figures(results, want)


def check_figures(results, want):
    model = section(results, "coefficients")
    for key in ("n", "events", "parameters"):
        assert want[key] in (None, model.metrics[key])
    ours = {
        "loglik": model.metrics["log_likelihood"],
        "null_loglik": model.metrics["null_log_likelihood"],
        "auc": section(results, "discrimination").metrics.get("auc"),
    }
    for key, value in ours.items():
        assert want[key] is None or value == pytest.approx(want[key], abs=1e-6)
    labels = shown_names(results)
    rows = by_name(model, "coefficients")
    for key, column in [("coef", 0), ("se", 1), ("firth_coef", 0)]:
        for name, value in (want[key] or {}).items():
            assert rows[labels.get(name, name)][column] == pytest.approx(value, rel=1e-4)
    for name, test in (want["lrt"] or {}).items():
        chi2, df = by_name(section(results, "lrt"), "lrt")[name][2:4]
        assert (chi2, df) == (pytest.approx(test["chi2"], abs=1e-6), test["df"])
    if groupings := want["hosmer_lemeshow"]:
        right = [each["chi2"] for each in list(groupings.values())[:2]]
        assert np.isclose(
            section(results, "goodness_of_fit").metrics["hosmer_lemeshow"], right, atol=1e-6
        ).any()


def shown_names(results):
    """Where a file has variable labels, the report shows them in place of the names."""
    return {name: variable["name"] for name, variable in results.model["formula"]["variables"].items()}
