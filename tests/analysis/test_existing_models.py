"""Models made elsewhere: model files, typed coefficients and columns of predictions."""

import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from studies import by_name, findings, prepared_for, results_for, section, simulated, study_of, task_for

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.scoring.typed import pasted_coefficients
from logitcheck.analysis.study.edits import SetOption
from logitcheck.report.export import export

COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}
RECODED = {"z": {"per": 10, "unit": "kg"}, "years": {"log": True}, "site": {"merge": {"AC": ["A", "C"]}}}


def predicted(frame, existing, **keys):
    return prepared_for(frame, study_of(existing=existing, **keys)).model.predictions.expected


def saved(tmp_path, frame, **keys):
    export(results_for(frame, study_of(sections=[], **keys)), path := tmp_path / "study.model.json")
    return path


@pytest.mark.parametrize(
    "keys",
    [
        {
            "predictors": ["x", "z", "years", "site"],
            "columns": RECODED,
            "splines": {"z": 4, "years": 3},
            "interactions": [["z", "site"]],
        },
        {
            "predictors": ["x", "z", "flag"],
            "categorical": ["flag"],
            "reference": {"flag": 1},
            "columns": {"z": {"cut": 50}},
        },
        {"estimator": "firth", "selection": "backward"},
        COUNTS,
    ],
)
def test_a_saved_model_reproduces_every_prediction(tmp_path, keys):
    frame = simulated()
    ours = predicted(frame, {"file": str(saved(tmp_path, frame, **keys))}, **COUNTS if keys is COUNTS else {})
    assert ours == pytest.approx(task_for(frame, study_of(**keys)).fit.expected, rel=1e-10)


def test_a_model_file_holds_no_rows(tmp_path):
    small, large = (saved(tmp_path, simulated(rows)).stat().st_size for rows in (400, 8000))
    assert large < 1.1 * small


def test_a_model_file_of_format_1_still_gives_its_predictions():
    file = Path(__file__).parents[1] / "fixtures" / "format-1.model.json"
    frame = pd.DataFrame({"y": [0, 1], "x": [0.5, -1], "z": [45, 62], "site": ["A", "B"]})
    assert predicted(frame, {"file": str(file)}) == pytest.approx([0.623170373, 0.278730122])


def test_a_damaged_model_file_ends_in_a_result_or_a_message(tmp_path):
    frame = simulated(60)
    path = saved(tmp_path, frame, splines={"z": 3})
    text, generator, refused = path.read_text(), random.Random(0), 0
    for _ in range(150):
        lines = text.splitlines()
        at = generator.randrange(len(lines))
        key, colon, _ = lines[at].partition(":")
        value = generator.choice(["0", "-1", "1e300", "99", "null", '""', '"x"', "[]", "{}"])
        lines[at] = generator.choice(
            ["", (key + colon) * bool(colon) + value + "," * lines[at].endswith(",")]
        )
        path.write_text("\n".join(lines))
        try:
            results_for(frame, study_of(existing={"file": str(path)}, sections=["external"]))
        except InputError:
            refused += 1
    assert 0 < refused < 150
    path.write_text(json.dumps(json.loads(text) | {"version": 2}))
    with pytest.raises(InputError, match="newer Logitcheck"):
        predicted(frame, {"file": str(path)})


def test_the_reports_own_coefficients_typed_back_reproduce_every_prediction():
    frame = simulated()
    keys = {
        "predictors": ["x", "z", "years", "site"],
        "columns": {name: RECODED[name] for name in ("z", "years")},
        "interactions": [["x", "site"]],
    }
    rows = by_name(
        section(results_for(frame, study_of(sections=["coefficients"], **keys)), "coefficients"),
        "coefficients",
    )
    intercept, coefficients = pasted_coefficients(
        "Term\tEstimate\tSE\n" + "\n".join(f"{name}\t{row[0]}\t{row[1]}" for name, row in rows.items())
    )
    want = task_for(frame, study_of(**keys)).fit.expected
    assert predicted(frame, {"intercept": intercept, "coefficients": coefficients}) == pytest.approx(
        want, rel=1e-10
    )
    ratios = {name: float(np.exp(value)) for name, value in coefficients.items()}
    assert predicted(
        frame, {"intercept": intercept, "coefficients": ratios, "ratios": True}
    ) == pytest.approx(want, rel=1e-10)


@pytest.mark.parametrize(
    ("term", "values"),
    [
        ("X", lambda rows: rows.x),
        ("x^2", lambda rows: rows.x**2),
        ("(z - 50)/10", lambda rows: (rows.z - 50) / 10),
        ("((z − 50)/10)²", lambda rows: ((rows.z - 50) / 10) ** 2),
        ("(z/100)^-2", lambda rows: (rows.z / 100) ** -2),
        ("ln(years + 1)", lambda rows: np.log(rows.years + 1)),
        ("z ≥ 50", lambda rows: rows.z >= 50),
        ("x < -0.5", lambda rows: rows.x < -0.5),
        ("flag = 1 × z (per 10 years)", lambda rows: rows.flag * rows.z / 10),
        ("smoker", lambda rows: rows.flag),
        ("smoker=yes * x", lambda rows: rows.flag * rows.x),
    ],
)
def test_terms_as_papers_write_them(term, values):
    frame = simulated(50).assign(smoker=lambda rows: rows.flag.map({0: "No", 1: "Yes"}))
    assert predicted(frame, {"intercept": -1, "coefficients": {term: 0.3}}) == pytest.approx(
        expit(-1 + 0.3 * values(frame)).tolist()
    )


@pytest.mark.parametrize(
    ("coefficients", "message"),
    [
        ({"site = B": 1}, "no coefficient for “site” = A or C"),
        ({"site = B": 1, "site = Cardiff": 1, "site = A": 0}, "the file has no Cardiff"),
        ({"site": 1}, "say which level"),
        ({"log(z)": 1}, "several logarithms"),
        ({"ln(x)": 1}, "first for row"),
        ({"weight": 1}, "needs “weight”"),
    ],
)
def test_unclear_terms_are_refused(coefficients, message):
    with pytest.raises(InputError, match=message):
        predicted(simulated(50), {"intercept": 0, "coefficients": coefficients})


def test_pasted_text_in_the_forms_that_papers_use():
    text = (
        "Variable B\nConstant −3,99\nage (per 10 years) 0.41 (0.20 to 0.62)\n\nsex = Female ref\nsex ="
        " Male: .5"
    )
    assert pasted_coefficients(text) == (
        -3.99,
        {"age (per 10 years)": 0.41, "sex = Female": 0, "sex = Male": 0.5},
    )
    with pytest.raises(InputError, match="“bmi high” should be a term and then its number"):
        pasted_coefficients("age 1\nbmi high")


def test_percentages_are_refused_until_declared():
    frame = simulated(100).assign(risk=lambda rows: 100 * expit(rows.x))
    study = study_of(existing={"predictions": "risk"})
    with pytest.raises(InputError, match="“risk” is above 1") as refusal:
        prepared_for(frame, study)
    assert prepared_for(
        frame, refusal.value.remedy.edit.apply(study)
    ).model.predictions.expected == pytest.approx(expit(frame.x).tolist())


def test_predictions_of_exactly_zero_or_one_are_counted_and_kept_where_they_can_be():
    frame = simulated(300).assign(risk=lambda rows: expit(rows.x))
    frame.loc[:3, ["risk", "y"]] = [[0, 0], [0, 1], [1, 1], [1, 1]]
    results, without = (
        results_for(rows, study_of(existing={"predictions": "risk"})) for rows in (frame, frame[4:])
    )
    assert (
        "4 predictions of exactly 0 or 1, of which 1 proved wrong"
        in findings(results, "certain_predictions")[0].text
    )
    metrics = section(results, "external").metrics
    assert metrics["brier"] == pytest.approx(((frame.y - frame.risk) ** 2).mean())
    assert metrics["calibration_slope"] == pytest.approx(
        section(without, "external").metrics["calibration_slope"]
    )


def test_two_sets_of_predictions_match_procs_paired_test():
    i = np.arange(1, 201)
    scores = {"a": np.sin(i) + np.cos(3 * i) / 2, "b": np.sin(i) + 2 * np.sin(7 * i)}
    frame = expit(pd.DataFrame(scores).round(1)).assign(y=1 * (np.sin(i) + np.sin(11 * i) > 0.4))
    metrics = section(
        results_for(frame, study_of(existing={"predictions": "a", "compare": "b"})), "external"
    ).metrics
    ours = [metrics[key] for key in ("auc", "rival", "difference_p", "difference_low", "difference_high")]
    assert ours == pytest.approx(
        [0.819886039886, 0.666381766382, 0.0004843790877, 0.067278607883, 0.239729939126]
    )


@pytest.mark.parametrize("term", ["z - 30 / 10", "z/10^2", "x × z - 50", "z + 1²"])
def test_a_term_whose_order_of_operations_is_in_doubt_needs_brackets(term):
    with pytest.raises(InputError, match="Brackets are needed"):
        predicted(simulated(), {"intercept": 0, "coefficients": {term: 0.1}})


def test_bracketed_terms_and_a_condition_on_a_count_are_computed_as_written():
    frame = simulated().assign(births=np.arange(400) % 13)
    terms = {"x × (z - 50)": 0.01, "z^2/1000": 0.2, "(z/10)^2": -0.02, "births = 0": 0.5}
    want = 0.01 * frame.x * (frame.z - 50) + 0.2 * frame.z**2 / 1000 - 0.02 * (frame.z / 10) ** 2
    assert predicted(frame, {"intercept": 0, "coefficients": terms}) == pytest.approx(
        expit(want + 0.5 * (frame.births == 0))
    )


def test_predicted_rates_are_in_the_outcomes_unit():
    frame = simulated().assign(rate=lambda rows: 100 * rows["count"] / rows.years, guess=80)
    keys = COUNTS | {"outcome": "rate", "rate": True, "rate_per": 100}
    assert predicted(frame, {"predictions": "guess"}, **keys) == pytest.approx(0.8 * frame.years)


def test_a_model_file_refuses_the_opposite_event(tmp_path):
    with pytest.raises(InputError, match="predicts y = 1, and the event chosen here is y = 0") as refusal:
        predicted(simulated(), {"file": str(saved(tmp_path, simulated()))}, event=0)
    assert refusal.value.remedy.edit == SetOption("model.event", "1")


def test_a_level_joined_to_its_column_is_understood():
    frame = simulated()
    terms = {"Site B": 0.5, "siteC": -0.2, "x × (B) site": 0.1}
    want = (0.5 + 0.1 * frame.x) * (frame.site == "B") - 0.2 * (frame.site == "C")
    assert predicted(frame, {"intercept": 0, "coefficients": terms}) == pytest.approx(expit(want))
