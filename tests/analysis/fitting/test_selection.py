"""Backward selection, and the intervals after it."""

import numpy as np
import pandas as pd
import pytest
from fits import logit, only
from scipy.stats import norm
from studies import by_name, results_for, section, simulated, study_of, table, task_for

from logitcheck.analysis.job import Job


def test_selection_shows_its_steps_drops_groups_whole_and_keeps_what_is_pinned():
    frame = simulated(500, seed=1).assign(noise=lambda rows: rows.z.to_numpy()[::-1])
    keys = {
        "predictors": ["x", "z", "noise", "years"],
        "groups": {"both": ["z", "noise"]},
        "pinned": ["years"],
    }
    results = results_for(
        frame, study_of(selection="backward", splits={"repeats": 50}, bootstrap={"repeats": 20}, **keys)
    )
    [step] = table(section(results, "lrt"), "selection_steps").rows
    smaller = logit("y ~ x + years", frame)
    assert step[1:4] == [
        "both",
        pytest.approx(2 * (logit("y ~ x + z + noise + years", frame).llf - smaller.llf)),
        2,
    ]
    assert section(results, "coefficients").metrics["log_likelihood"] == pytest.approx(smaller.llf)
    kept = by_name(section(results, "splits"), "kept_terms")
    assert kept["years"] == [1, "yes"] and kept["z"] == kept["noise"] and kept["z"][0] < 0.5


def test_after_selection_every_interval_is_the_full_models():
    frame, keys = simulated(500, seed=1), {"predictors": ["x", "z", "years"], "pinned": ["years"]}
    chosen, full = (only("coefficients", frame, **keys, selection=each) for each in ("backward", "none"))
    smaller, ratios = logit("y ~ x + years", frame), by_name(chosen, "ratios")
    assert {name: row[:-1] for name, row in ratios.items()} == by_name(full, "ratios")
    assert (ratios["x"][-1], ratios["z"][-1]) == (pytest.approx(np.exp(smaller.params.x)), "removed")
    assert table(chosen, "full_coefficients").rows == table(full, "coefficients").rows
    assert [row[1:] for row in table(chosen, "coefficients").rows] == [
        [pytest.approx(each)] for each in smaller.params
    ]
    assert plots(chosen, "forest") == plots(full, "forest")
    [curve], [full_curve] = (plots(each, "effects_1")[0].series for each in (chosen, full))
    assert (curve.low, curve.high) == (full_curve.low, full_curve.high)
    typical = pd.DataFrame({"x": curve.x, "years": frame.years.median()})
    assert curve.y == pytest.approx(smaller.predict(typical).to_numpy())


def plots(part, name):
    [chart] = [block for block in part.blocks if getattr(block, "id", "") == name]
    return chart.plots


def test_a_selected_models_margins_hold_the_full_models_error_and_the_gap_between_them():
    frame = simulated(500, seed=1)
    task = task_for(frame, study_of(predictors=["x", "z", "years"], pinned=["years"], selection="backward"))
    full, smaller = logit("y ~ x + z + years", frame), logit("y ~ x + years", frame)
    x, margin = full.model.exog, task.saved.margin(task.design.values, 500, Job()) / norm.ppf(0.975)
    squares = (
        np.vecdot(x @ full.cov_params().to_numpy(), x)
        + (x @ full.params - smaller.model.exog @ smaller.params) ** 2
    )
    assert np.mean(margin**2) == pytest.approx(squares.mean())
    assert (
        margin**2 > np.vecdot(smaller.model.exog @ smaller.cov_params().to_numpy(), smaller.model.exog)
    ).all()


def test_selection_may_keep_nothing():
    results = results_for(
        simulated(),
        study_of(predictors=["z"], selection="backward", selection_p=1e-6, splits={"repeats": 20}),
    )
    assert section(results, "coefficients").metrics["parameters"] == 1
    assert section(results, "splits").metrics["auc_validation_median"] == 0.5
    assert (results.conclusion, results.answers["ranking"]) == ("do_not_use", "concern")
