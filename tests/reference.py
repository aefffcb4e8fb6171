"""The reference cases as studies, and R's names as the product's."""

import re

import pytest
from shared_files import SHARED, shared_json
from studies import study_of

CASES = {case["id"]: case for case in shared_json("reference/cases.json", [])}


def close(want, rel=1e-6):
    """The corpus's own tolerance."""
    if isinstance(want, list):
        return [close(each, rel) for each in want]
    return want if want is None else pytest.approx(want, rel=0, abs=rel * abs(want) + 1e-8)


def expected(name):
    return shared_json(f"reference/expected/{name}.json")


def reference_study(name, **keys):
    case = CASES[name]
    kinds = {
        kind: [each for each in case["predictors"] if each["type"] == kind]
        for kind in ("categorical", "spline")
    }
    return study_of(
        data={"file": str(SHARED / "reference" / case["data"])},
        family={"binomial": "logistic"}.get(case["family"], "poisson"),
        outcome=case["outcome"],
        event=case["event_level"],
        trials=case["trials"],
        exposure=case["exposure"],
        predictors=[each["name"] for each in case["predictors"]],
        categorical=[each["name"] for each in kinds["categorical"]],
        reference={each["name"]: each["reference"] for each in kinds["categorical"]},
        splines={each["name"]: each["knots"] for each in kinds["spline"]},
        interactions=case["interactions"],
        **keys,
    )


def our_name(r_name):
    return re.sub(r"\[(.*?)\]", r" = \1", r_name).replace(":", " × ").replace("'", "′")
