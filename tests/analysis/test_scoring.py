"""The calculator, and scoring a file."""

import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit
from scipy.stats import t
from studies import simulated, study_of, task_for

from logitcheck.analysis.data.load import load
from logitcheck.analysis.data.source import Source
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.scoring.cases import predict_case, score_file, typical_case
from logitcheck.analysis.study.choices import Data, Matching
from logitcheck.report.export import save_scores


def model(frame=None, **keys):
    return task_for(simulated() if frame is None else frame, study_of(**keys)).saved


def scores(saved, frame, **match):
    dataset = load(Data(), Job(), Source("new.csv", frame.to_csv(index=False).encode()))
    return score_file(saved, dataset, Matching(**match), Job())


def test_scores_and_their_intervals_are_those_of_statsmodels():
    new = simulated(50, seed=1).drop(columns=["y", "count"])
    fit = smf.glm("y ~ x * site + np.log(years)", simulated(), family=sm.families.Binomial()).fit(tol=1e-12)
    want = fit.get_prediction(new).summary_frame()[["mean", "mean_ci_lower", "mean_ci_upper"]].to_numpy()
    keys = {"interactions": [["x", "site"]], "columns": {"years": {"log": True}}}
    saved = model(predictors=["x", "site", "years"], **keys)
    assert scores(saved, new).frame.iloc[:, -4:-1].to_numpy() == pytest.approx(want, rel=1e-6)
    one = predict_case(saved, new.iloc[3].to_dict())
    assert [*one.interval] == pytest.approx(want[3], rel=1e-6)
    assert one.title == "Predicted risk of y = 1"
    assert one.text == "{:.1%} (95% CI {:.1%} to {:.1%})".format(*want[3])


def test_a_poisson_model_gives_rates_and_expected_events():
    frame = simulated()
    fit = smf.glm("count ~ x + site", frame, family=sm.families.Poisson(), exposure=frame.years).fit()
    saved = model(family="poisson", outcome="count", exposure="years", predictors=["x", "site"])
    found = scores(saved, frame).frame
    assert found["Expected events"].to_numpy() == pytest.approx(fit.mu)
    assert found["Predicted rate of count per unit of years"].to_numpy() == pytest.approx(
        fit.mu / frame.years
    )


def test_repeated_subjects_widen_the_interval_as_a_cluster_sandwich_does():
    frame = pd.concat([simulated(100).assign(id=range(100))] * 3, ignore_index=True)
    fit = smf.logit("y ~ x", frame).fit(cov_type="cluster", cov_kwds={"groups": frame.id}, disp=0)
    row = np.array([1, 0.7])
    # statsmodels also multiplies by (n − 1) / (n − p).
    margin = t.ppf(0.975, 99) * np.sqrt(row @ fit.cov_params() @ row * 298 / 299)
    found = predict_case(model(frame, predictors=["x"], subject="id"), {"x": 0.7})
    assert [*found.interval] == pytest.approx(expit(row @ fit.params + np.array([0, -margin, margin])))


def test_an_interval_survives_a_predictor_far_from_zero():
    near, far = (
        predict_case(model(simulated().eval(f"z = z + {shift}"), predictors=["z"]), {"z": 55 + shift})
        for shift in (0, 1e9)
    )
    assert [*far.interval] == pytest.approx([*near.interval], rel=1e-5)


def test_rows_that_cannot_be_scored_stay_and_say_why():
    saved = model(predictors=["z", "site", "years"], columns={"years": {"log": True}})
    new = pd.DataFrame(
        {
            "Weight": [50, None, 50, 50, 5000, 50],
            "site": ["a", "A", "D", "B", "B", "Bee"],
            "years": [1, 1, 1, 0, 1, 1],
        }
    )
    found = scores(saved, new, columns={"z": "Weight"}, levels={"site": {"Bee": "B"}})
    assert found.frame["Note"].astype(object).fillna("").tolist() == [
        "",
        "Not scored: Weight is missing",
        "Not scored: site is a level that the model has not seen",
        "Not scored: years is zero or negative",
        "Weight is far from the values that the model was fitted on",
        "",
    ]
    assert found.frame["95% CI to"].isna().tolist() == [False, True, True, True, False, False]
    assert (found.scored, sum(found.notes.values())) == (3, 4)


def test_the_calculator_starts_from_a_typical_case_and_questions_odd_values():
    frame = simulated()
    saved = model(predictors=["z", "site", "years"], columns={"years": {"log": True}})
    case = typical_case(saved)
    assert (case["z"], case["site"]) == (round(frame.z.mean(), 2), frame.site.mode()[0])
    assert not predict_case(saved, case).caution
    assert "little like this z" in predict_case(saved, case | {"z": 500}).caution
    with pytest.raises(InputError, match="years is zero or negative"):
        predict_case(saved, case | {"years": 0})


def test_saved_scores_keep_text_as_text_and_numbers_as_numbers(tmp_path):
    new = pd.DataFrame(
        {"id": ["007", "=1+1"], "@seen": ["2024-03-01", None], "Note": ["é", "x"], "x": [-1.5, None]}
    )
    frame = scores(model(predictors=["x"]), new).frame
    for name in ("scores.csv", "scores.xlsx"):
        save_scores(frame, tmp_path / name, Job())
    head, first, second = csv.reader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines())
    assert head[:5] == ["id", "'@seen", "Note", "x", "Predicted risk of y = 1"]
    assert first[:4] == ["007", "2024-03-01", "é", "-1.5"]
    assert float(first[4]) == pytest.approx(frame.iloc[0, 4])
    assert second == ["'=1+1", "", "x", "", "", "", "", "Not scored: x is missing"]
    _, first, second = openpyxl.load_workbook(tmp_path / "scores.xlsx").active
    assert [cell.data_type for cell in first[:5]] == ["s", "d", "s", "n", "n"]
    assert (first[0].value, second[0].value, second[0].data_type) == ("007", "=1+1", "s")
