"""Data that vary more than the model assumes: rate tables, litters and few clusters."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import f
from studies import by_name, findings, results_for, section, simulated, study_of, task_for

from logitcheck.analysis.fitting.coefficients import coefficients
from logitcheck.analysis.job import Job

QUICK = {"splits": {"repeats": 20}, "bootstrap": {"repeats": 50}}
RATES = {"family": "poisson", "outcome": "y", "exposure": "years", "predictors": ["region", "band"]}


def rate_table(noise):
    """One region holds nearly all the exposure, so the model fits its cells almost exactly."""
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"region": np.repeat(list("ABCDEFGH"), 3), "band": list("xyz") * 8})
    frame["years"] = np.where(frame.region == "A", 1e6, 1e4)
    return frame.assign(y=random.poisson(frame.years * 0.015 * np.exp(random.normal(0, noise, 24))))


@pytest.mark.parametrize(("noise", "verdict"), [(0, "no_concern"), (0.2, "note")])
def test_a_rate_table_is_judged_by_pearsons_dispersion(noise, verdict):
    frame = rate_table(noise)
    fit = smf.glm("y ~ region + band", frame, family=sm.families.Poisson(), exposure=frame.years).fit()
    shown = task_for(frame, study_of(**RATES)).inference.dispersion.shown
    assert shown.factor == pytest.approx(fit.pearson_chi2 / fit.df_resid, rel=0.01)
    [finding] = findings(results_for(frame, study_of(**RATES, **QUICK)), "overdispersion")
    assert finding.verdict == verdict


def litters(spread):
    random = np.random.default_rng(4)
    risk = 1 / (1 + np.exp(1 + random.normal(0, spread, 60)))
    return pd.DataFrame({"diet": list("abc") * 20, "n": 40, "y": random.binomial(40, risk), "id": range(60)})


def test_rows_of_related_trials_are_noticed_and_can_be_allowed_for():
    study = study_of(predictors=["diet"], trials="n", **QUICK)
    assert findings(results_for(litters(0), study), "related_trials") == []
    [finding] = findings(results_for(litters(1), study), "related_trials")
    mended = results_for(litters(1), finding.remedy.edit.apply(study))
    by_id = results_for(litters(1), study.changed({"model": {"subject": "id"}}))
    assert findings(mended, "related_trials") == []
    for name in ("coefficients", "lrt", "bootstrap"):
        assert section(mended, name).metrics == section(by_id, name).metrics
    assert "robust score tests" in mended.appendix.blocks[1].text


def test_the_clustered_score_test_is_hotellings_on_the_clusters_scores():
    frame = simulated(600).assign(id=np.arange(600) % 12)
    inference = task_for(frame, study_of(predictors=["x", "z"], subject="id")).regression.candidate
    [found] = inference.compare([(inference.fit.design.terms, [])], Job())
    centred = frame[["x", "z"]] - frame[["x", "z"]].mean()
    scores = centred.mul(frame.y - frame.y.mean(), axis=0).groupby(frame.id).sum()
    t2 = 12 * scores.mean() @ np.linalg.solve(scores.cov(), scores.mean())
    assert found.test.p == pytest.approx(f.sf(t2 * 10 / 22, 2, 10))


@pytest.mark.parametrize("clusters", [10, 12])
def test_a_strong_model_on_few_clusters_is_not_called_useless(clusters):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(1500, 9))).add_prefix("n")
    frame = simulated(1500).join(noise).assign(id=np.arange(1500) % clusters)
    results = results_for(frame, study_of(predictors=["x", *noise], subject="id", **QUICK))
    assert [finding.code for finding in findings(results, "ranking")] == ["ranking.unconfirmed"]
    assert results.conclusion == "too_little_data"
    # Ten clusters cannot test ten parameters at once.
    assert (by_name(section(results, "lrt"), "lrt")["Whole model"][-1] is None) == (clusters == 10)


def counts_in_two_groups(random, spread, ratio=1):
    """Only the smaller group, a tenth of the rows, is overdispersed."""
    small = np.arange(400) < 40
    mean = 2 * np.where(small, ratio * random.gamma(1 / spread, spread, 400), 1)
    return pd.DataFrame({"group": np.where(small, "small", "large"), "y": random.poisson(mean)})


def rejections(runs, spread, ratio=1):
    """The shares of data sets rejected by the term's test, by its interval and by the plain test."""
    random, study, found = np.random.default_rng(0), study_of(family="poisson", predictors=["group"]), []
    for _ in range(runs):
        inference = task_for(counts_in_two_groups(random, spread, ratio), study).inference
        [test] = inference.compare([(inference.fit.design.terms, [])], Job())
        effect = coefficients(inference, "robust" if inference.robust else "Wald", Job())[1]
        found.append([test.test.rejects, effect.low * effect.high > 0, test.plain.rejects])
    return np.mean(found, axis=0)


def test_overdispersion_in_one_group_neither_makes_it_significant_nor_hides_a_real_effect():
    by_test, by_interval, plainly = rejections(300, spread=1.5)
    assert max(by_test, by_interval) < 0.075 and plainly > 0.25
    assert rejections(40, spread=1.5, ratio=2.5)[:2].min() > 0.75


@pytest.mark.parametrize("group", ["category", "number"])
def test_an_excess_too_local_to_show_overall_is_allowed_for(group):
    frame = pd.DataFrame({"number": np.arange(6000) < 60, "y": np.random.default_rng(0).poisson(2, 6000)})
    frame = frame.assign(category=np.where(frame.number, "few", "many"), number=1.0 * frame.number)
    study = study_of(family="poisson", predictors=[group])
    assert not task_for(frame, study).inference.robust
    frame.loc[:59, "y"] = [0, 0, 6] * 20
    inference = task_for(frame, study).inference
    assert inference.precautionary and not inference.overdispersed
    hc2 = np.sqrt((frame.y.groupby(frame.number).agg(lambda y: y.var() / y.mean() ** 2 / len(y))).sum())
    assert hc2 < inference.coefficient_errors[1] < 1.1 * hc2


def test_counts_weigh_the_same_pooled_or_written_out():
    frame, keys = (
        counts_in_two_groups(np.random.default_rng(1), 2),
        {"family": "poisson", "predictors": ["group"]},
    )
    pooled = task_for(frame.value_counts().reset_index(name="n"), study_of(weights="n", **keys)).inference
    assert pooled.robust
    assert pooled.coefficient_errors == pytest.approx(
        task_for(frame, study_of(**keys)).inference.coefficient_errors
    )


def test_the_interval_of_a_level_that_two_subjects_have_holds_the_truth():
    subject, missed = np.arange(40).repeat(6), []
    for seed in range(60):
        random = np.random.default_rng(seed)
        y = 1 * (random.logistic(size=240) < random.normal(0, 1.2, 40)[subject])
        frame = pd.DataFrame({"id": subject, "rare": 1 * (subject < 2), "y": y})
        inference = task_for(frame, study_of(predictors=["rare"], subject="id")).inference
        rare = coefficients(inference, "Wald", Job())[-1]
        missed.append(rare.low * rare.high > 0)
    assert np.mean(missed) <= 0.05
