"""Seeded property tests: what must not change the answer."""

import msgspec
import numpy as np
import pandas as pd
import pytest
from studies import by_name, results_for, section, simulated, study_of

from logitcheck.analysis.job import Job

SECTIONS = ["coefficients", "lrt", "goodness_of_fit", "discrimination"]
RESAMPLED = {
    "sections": [*SECTIONS, "splits", "bootstrap", "calibration", "decision", "cross_validation"],
    "splits": {"repeats": 30},
    "bootstrap": {"repeats": 20},
    "cross_validation": {"repeats": 1, "folds": 3},
}
MODELS = {
    "logistic": {"predictors": ["x", "z", "site"], "interactions": [["x", "site"]]},
    "spline": {"predictors": ["x", "z", "site"], "splines": {"z": 4}},
    "firth": {"predictors": ["x", "z", "site"], "estimator": "firth"},
    "poisson": {
        "predictors": ["x", "z", "site"],
        "family": "poisson",
        "outcome": "count",
        "exposure": "years",
    },
}
each_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
each_seed = pytest.mark.parametrize("seed", range(3))


def figures(frame, **keys):
    results = results_for(frame, study_of(**{"sections": SECTIONS} | keys))
    found = {
        (part.id, name): value
        for part in results.sections
        for name, value in part.metrics.items()
        if value is not None
    }
    tests = by_name(section(results, "lrt"), "lrt").values()
    return found | {
        ("test", index, column): row[column] for index, row in enumerate(tests) for column in (2, 3, 4)
    }


def same(found):
    return pytest.approx(found, rel=1e-6, abs=1e-7)


@each_model
@each_seed
def test_row_order_changes_nothing_not_even_the_resamples(model, seed):
    frame = simulated(200, seed)
    assert figures(frame.sample(frac=1, random_state=seed), **model, **RESAMPLED) == same(
        figures(frame, **model, **RESAMPLED)
    )


@each_model
@each_seed
def test_rescaling_a_predictor_changes_nothing(model, seed):
    frame = simulated(200, seed)
    want = same(figures(frame, **model))
    assert figures(frame.assign(x=frame.x * 1e-6, z=frame.z * 1e7 + 2e9), **model) == want
    assert figures(frame, columns={"z": {"per": 10}}, **model) == want


@each_model
@each_seed
def test_the_reference_level_changes_nothing(model, seed):
    frame = simulated(200, seed)
    assert figures(frame, reference={"site": "C"}, **model) == same(figures(frame, **model))


@each_seed
def test_grouped_data_give_the_results_of_the_data_written_out(seed):
    frame = simulated(600, seed).assign(x=lambda rows: rows.x.round(), z=lambda rows: (rows.z / 5).round())
    keys = {"predictors": ["x", "z", "site"], "splines": {"z": 3}, **RESAMPLED}
    want = same(figures(frame, **keys))
    lines = frame.groupby(["x", "z", "site"]).y.agg(y="sum", n="size").reset_index()
    assert figures(lines, trials="n", **keys) == want
    assert (
        figures(frame.value_counts(["x", "z", "site", "y"]).reset_index(name="n"), weights="n", **keys)
        == want
    )


@each_seed
def test_weighted_counts_and_rates_give_the_results_of_plain_counts(seed):
    frame, keys = simulated(150, seed), MODELS["poisson"] | RESAMPLED
    doubled = pd.concat([frame, frame[:50]])
    assert figures(frame.assign(n=1 + (frame.index < 50)), weights="n", **keys) == same(
        figures(doubled, **keys)
    )
    rates, keys = frame.assign(count=1000 * frame["count"] / frame.years), MODELS["poisson"]
    assert figures(rates, rate=True, rate_per=1000, **keys) == same(figures(frame, **keys))


@pytest.mark.parametrize("rows", [300, 20_000])
def test_results_are_identical_on_one_thread_and_on_several(rows):
    frame, study = (
        simulated(rows),
        study_of(
            splits={"repeats": 600 if rows < 1000 else 70}, bootstrap={"repeats": 300 if rows < 1000 else 70}
        ),
    )
    one, several = (
        msgspec.json.encode(results_for(frame, study, Job(threads=threads))) for threads in (1, 3)
    )
    assert one == several


def test_a_section_does_not_depend_on_which_others_are_chosen_but_does_on_the_seed():
    frame = simulated(200)
    alone = section(results_for(frame, study_of(sections=["bootstrap"])), "bootstrap")
    assert section(results_for(frame, study_of()), "bootstrap") == alone
    assert section(results_for(frame, study_of(sections=["bootstrap"], seed=2)), "bootstrap") != alone


def test_swapping_the_event_flips_signs_and_keeps_the_auc():
    frame = simulated(200)
    runs = [results_for(frame, study_of(event=event, sections=SECTIONS)) for event in (0, 1)]
    first, second = (
        [row[0] for row in by_name(section(run, "coefficients"), "coefficients").values()] for run in runs
    )
    assert first == same(-np.array(second))
    assert section(runs[0], "discrimination").metrics["auc"] == same(
        section(runs[1], "discrimination").metrics["auc"]
    )
