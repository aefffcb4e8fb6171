"""Every section against R's answers on simulated data, which regenerate.R writes. No R is needed here.

An answer file holds, for each section, its metrics and some cells of its tables. A Monte Carlo figure
comes with the spread of one repeat, and the number of repeats that R made.
"""

import json
import math
from functools import cache
from pathlib import Path

import pytest
from studies import results_for, section, study_of, table

HERE = Path(__file__).parent
ANSWERS = {file.stem: json.loads(file.read_text("utf-8")) for file in (HERE / "answers").glob("*.json")}
RELATIVE, ABSOLUTE = 1e-6, 1e-8
# Wide enough that chance alone should put none of some 90 Monte Carlo figures this far from R's.
MONTE_CARLO_ERRORS = 4.5
REPEATS = {"splits": 3000, "bootstrap": 3000, "cross_validation": 50}


def data(name):
    return {"file": str(HERE / "data" / f"{name}.csv")}


DEATH = {"data": data("patients"), "outcome": "died", "predictors": ["age", "marker", "smoker", "stage"]}
FALLS = {"family": "poisson", "outcome": "falls", "exposure": "years"}
BACKWARD = DEATH | {"predictors": ["age", "marker", "bmi", "smoker", "stage", "sex"], "selection": "backward"}
ELSEWHERE = {
    "external": data("new_patients"),
    "subgroups": {"column": "sex"},
    "cross_validation": {"site": "hospital", "date": "seen"},
}
VALIDATION = {
    "data": data("new_patients"),
    "outcome": "died",
    "predictors": [],
    "subgroups": {"column": "sex"},
}
R_GROUPS = {"goodness_of_fit": {"rule": "r"}}  # the rules agree unless risks are tied
TYPED = {
    "(age - 60) / 10": 0.45,
    "marker": 0.8,
    "smoker = Yes": 0.5,
    "ln(bmi)": 0.4,
    "marker × sex = M": -0.2,
}

STUDIES = {
    "logistic": DEATH | ELSEWHERE,
    "poisson": DEATH | FALLS | ELSEWHERE,
    "spline_and_interaction": {
        **DEATH,
        "splines": {"age": 4},
        "interactions": [["marker", "smoker"]],
        "sample_size": {"cox_snell": 0.12},
        "external": data("new_patients"),
    },
    "added_value": DEATH | {"added_value": ["marker", "stage"], "lrt": {"holm": True}},
    "trials": {
        **R_GROUPS,
        "data": data("doses"),
        "outcome": "cured",
        "trials": "treated",
        "predictors": ["dose", "sex", "stage"],
    },
    "weights": {
        **R_GROUPS,
        "data": data("tallies"),
        "outcome": "died",
        "weights": "people",
        "predictors": ["age", "marker", "stage"],
    },
    "separated": {
        **R_GROUPS,
        "data": data("separated"),
        "outcome": "died",
        "predictors": ["marker", "stage", "shock"],
    },
    "separated_counts": FALLS | {"data": data("separated"), "predictors": ["marker", "bedbound"]},
    "firth": DEATH | {"estimator": "firth"},
    "backward_by_aic": BACKWARD,
    "backward_by_p": BACKWARD | {"selection_p": 0.001, "pinned": ["sex"]},
    "repeated_subjects": DEATH | {"data": data("repeated"), "outcome": "flare", "subject": "patient"},
    "related_trials": {
        "data": data("litters"),
        "outcome": "affected",
        "trials": "pups",
        "related_trials": True,
        "predictors": ["dose", "diet"],
    },
    "overdispersed": DEATH | FALLS | {"outcome": "visits"},
    "typed_coefficients": VALIDATION | {"existing": {"intercept": -2.4, "coefficients": TYPED}},
    "typed_rate_ratios": {
        **VALIDATION,
        **FALLS,
        "existing": {"intercept": -0.5, "ratios": True, "coefficients": {"marker": 1.4, "smoker = Yes": 1.3}},
    },
    "column_of_predictions": VALIDATION | {"existing": {"predictions": "risk", "compare": "rival"}},
}


def run(keys, sections):
    repeats = {name: {"repeats": count, **keys.get(name, {})} for name, count in REPEATS.items()}
    decision = {"thresholds": [0.2, 0.3, 0.45]}
    return results_for(None, study_of(**keys | repeats, decision=decision, sections=list(sections)))


@cache
def results(case):
    return run(STUDIES[case], ANSWERS[case])


def allowed(answer, section_id):
    if not isinstance(answer, dict):
        return pytest.approx(answer, rel=RELATIVE, abs=ABSOLUTE)
    # Calibration, decision and stability share the bootstrap's draws.
    ours = REPEATS.get(section_id, REPEATS["bootstrap"])
    error = answer["spread"] * math.sqrt(1 / answer["repeats"] + 1 / ours)
    return pytest.approx(answer["value"], abs=MONTE_CARLO_ERRORS * error)


def figures(part, answers):
    """Each of R's figures for a section: where it is, the product's value and R's."""
    for name, answer in answers.items():
        if name == "metrics":
            yield from ((metric, part.metrics[metric], value) for metric, value in answer.items())
            continue
        rows = table(part, name).rows
        by_key = dict(enumerate(rows, 1)) | {row[0]: row for row in rows if isinstance(row[0], str)}
        for key, values in zip(answer["rows"], answer["values"], strict=True):
            for column, value in zip(answer["columns"], values, strict=True):
                yield f"{name}[{key}, {column}]", by_key[key][column - 1], value


def assert_agrees(part, answers):
    compared = [(place, ours, allowed(theirs, part.id)) for place, ours, theirs in figures(part, answers)]
    assert compared
    assert not [f"{place}: {ours}, but R has {theirs}" for place, ours, theirs in compared if ours != theirs]


@pytest.mark.parametrize(("case", "name"), [(case, name) for case in STUDIES for name in ANSWERS[case]])
def test_section_agrees_with_r(case, name):
    assert_agrees(section(results(case), name), ANSWERS[case][name])


@pytest.mark.parametrize("name", ANSWERS["model_file"])
def test_model_file_agrees_with_r(name, tmp_path):
    file = tmp_path / "death.model.json"
    file.write_text(json.dumps(results("logistic").model), "utf-8")
    validated = run(VALIDATION | {"existing": {"file": str(file)}}, [name])
    assert_agrees(section(validated, name), ANSWERS["model_file"][name])


def test_every_answer_file_is_compared():
    assert set(ANSWERS) == {*STUDIES, "model_file"}
