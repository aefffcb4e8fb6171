"""The contract that every learner and every measure keeps: a fast path gives what the plain one does."""

import numpy as np
import pytest
from studies import simulated, study_of, task_for

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.fitting.learner import Refitter
from logitcheck.analysis.fitting.learners import estimators
from logitcheck.analysis.job import Job
from logitcheck.analysis.resampling.draws import stratified_splits, with_replacement
from logitcheck.analysis.resampling.scores import Scorer, predictions_for
from logitcheck.analysis.statistics.measures import measures_for

OUTCOMES = {"logistic": {}, "poisson": {"family": "poisson", "outcome": "count", "exposure": "years"}}


def with_a_rare_level(rows):
    """Resamples lack it, or hold only one of its outcomes."""
    frame = simulated(rows)
    frame.loc[[0, 1], ["site", "y", "count"]] = [["West", 0, 0], ["West", 1, 2]]
    return frame


SHAPES = {
    "plain": (simulated(200), {}),
    "long": (simulated(2000), {}),
    "few patterns": (simulated(300), {"predictors": ["site", "flag"]}),
    "bent": (simulated(200), {"splines": {"x": 4}, "interactions": [["z", "site"]]}),
    "weights": (simulated(100).assign(n=np.arange(100) % 7 + 1), {"weights": "n"}),
    "subjects": (simulated(200).assign(id=np.arange(200) // 4), {"subject": "id"}),
    "rare level": (with_a_rare_level(120), {}),
    "selection": (
        simulated(120, seed=4),
        {"predictors": ["x", "z", "site", "flag"], "interactions": [["x", "flag"]], "selection": "backward"},
    ),
    "selection by p, rare level": (
        with_a_rare_level(120),
        {"selection": "backward", "selection_p": 0.2, "pinned": ["z"]},
    ),
}


def resamples(rows, each):
    generator = np.random.default_rng(0)
    return np.vstack([stratified_splits(rows, 0.5, generator, each), with_replacement(rows, generator, each)])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("estimator", estimators())
def test_a_fast_path_gives_what_the_plain_learner_does(estimator, family, shape):
    frame, model = SHAPES[shape]
    task = task_for(frame, study_of(estimator=estimator, **OUTCOMES[family], **model))
    counts = np.vstack([resamples(task.rows, 4 if "rare" in shape else 1), task.rows.count])
    plain_refitter = Refitter(task.learner, task.rows)
    fast, plain = (each.refit(counts, Job()) for each in (task.refitter, plain_refitter))
    for note in ("firth", "lacking", "kept"):
        assert getattr(fast, note).tolist() == getattr(plain, note).tolist(), note
    assert task.refitter.predict(fast) == pytest.approx(plain_refitter.predict(plain), abs=2e-5)
    assert task.learner.apparent(Job()) == pytest.approx(plain_refitter.predict(plain)[-1], abs=1e-6)
    if shape == "rare level":
        assert fast.lacking.any() and fast.firth.any()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("estimator", estimators())
def test_a_learner_never_sees_the_outcomes_of_rows_that_it_was_not_given(estimator, family):
    frame, study = simulated(200), study_of(estimator=estimator, selection="backward", **OUTCOMES[family])
    given = np.arange(200) < 140
    scrambled = frame.assign(y=frame.y.where(given, 1 - frame.y), count=frame["count"].where(given, 1))

    def predictions(frame):
        task = task_for(frame, study)
        counts = np.bincount(task.rows.of_record, given).astype(int)
        return task.refitter.predict(task.refitter.refit(counts[None], Job()))

    assert predictions(frame) == pytest.approx(predictions(scrambled), abs=1e-5)


@pytest.mark.parametrize("use", ["splits", "bootstrap"])
@pytest.mark.parametrize("shape", ["plain", "long", "few patterns", "weights"])
@pytest.mark.parametrize("family", FAMILIES)
def test_batched_scores_are_the_measures_as_declared(family, shape, use):
    frame, model = SHAPES[shape]
    task = task_for(frame, study_of(**OUTCOMES[family], **model))
    rows, measures, held_out = task.rows, measures_for(task.family, use), use == "splits"
    counts = resamples(rows, 2)[:2] if held_out else resamples(rows, 2)[2:]
    refits = task.refitter.refit(counts, Job())
    scores = Scorer(task.refitter, measures, held_out).score(refits, counts, Job()).measures
    for index, eta in enumerate(task.refitter.predict(refits)[:, rows.pattern]):
        parts = counts[index], rows.count - counts[index] if held_out else rows.count
        for measure in measures:
            declared = [measure.of(predictions_for(rows, eta, part), Job()).value for part in parts]
            assert scores[measure.key][:, index] == pytest.approx(declared, abs=1e-5), measure.key
            assert measure.range[0] <= min(declared) <= max(declared) <= measure.range[1]
