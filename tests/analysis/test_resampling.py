"""The batched engine against one plain fit and one plain score for each resample."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq, minimize
from scipy.special import expit
from scipy.stats import chi2, chisquare
from sklearn.metrics import brier_score_loss, d2_tweedie_score, roc_auc_score
from studies import findings, results_for, score_draws, score_splits, section, simulated, study_of, task_for

from logitcheck.analysis.job import Job
from logitcheck.analysis.resampling.draws import (
    fitting_sizes,
    stratified_folds,
    stratified_splits,
    with_replacement,
)

COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}


def by_cell(task):
    """The plain design matrix, events and size of each cell."""
    design, cells = task.design, task.rows
    values = {name: design.pattern_values(name)[cells.pattern] for name in design.formula.variables}
    return design.formula.matrix(values, len(cells)), cells.events, cells.size


def glm(x, y, weights, family=None, **more):
    return sm.GLM(y, x, family or sm.families.Binomial(), freq_weights=weights, **more).fit(tol=1e-13)


def splits_of(task, repeats):
    return stratified_splits(task.rows, 0.75, np.random.default_rng(3), repeats)


@pytest.mark.parametrize(
    ("rows", "predictors", "tolerance"),
    [
        (300, ["x", "z", "site"], 1e-12),
        (300, ["site", "flag"], 1e-12),
        (5000, ["site", "flag"], 1e-12),
        (4000, ["x", "z", "site"], 5e-6),  # float32 may swap a pair of almost equal risks
    ],
)
def test_split_aucs_match_statsmodels_and_scikit_learn(rows, predictors, tolerance):
    task = task_for(simulated(rows), study_of(predictors=predictors))
    x, y, _ = by_cell(task)
    fitting = splits_of(task, 12)
    scored = score_splits(task, fitting)
    for counts, aucs in zip(fitting, scored.measures["auc"].T, strict=True):
        eta = (x @ glm(x, y, counts).params).round(11)
        want = [roc_auc_score(y, eta, sample_weight=part) for part in (counts, task.rows.count - counts)]
        assert aucs == pytest.approx(want, abs=tolerance)


@pytest.mark.parametrize("rows", [300, 3000])
def test_bootstrap_measures_match_statsmodels_and_scikit_learn(rows):
    task = task_for(simulated(rows), study_of())
    (x, y, _), everyone = by_cell(task), task.rows.count
    draws = with_replacement(task.rows, np.random.default_rng(1), 6)
    measures = score_draws(task, draws).measures
    for index, counts in enumerate(draws):
        eta = x @ glm(x, y, counts).params
        for side, weights in enumerate([counts, everyone]):
            line = glm(sm.add_constant(eta), y, weights)
            r2 = np.expm1(2 * (line.llnull - line.llf) / rows) / np.expm1(2 * line.llnull / rows)
            want = {
                "auc": roc_auc_score(y, eta.round(11), sample_weight=weights),
                "brier": brier_score_loss(y, expit(eta), sample_weight=weights),
                "intercept": line.params[0],
                "slope": line.params[1],
                "r2": r2,
            }
            assert {name: values[side, index] for name, values in measures.items()} == pytest.approx(
                want, abs=3e-6
            )


@pytest.mark.parametrize("predictors", [["x", "z", "site"], ["site", "flag"]])
def test_poisson_splits_match_statsmodels_and_scikit_learn(predictors):
    task = task_for(simulated(500), study_of(predictors=predictors, **COUNTS))
    x, y, years = by_cell(task)
    fitting = splits_of(task, 5)
    measures = score_splits(task, fitting).measures
    for index, counts in enumerate(fitting):
        rate = np.exp(x @ glm(x, y, counts, sm.families.Poisson(), exposure=years).params).round(11)
        for side, weights in enumerate([counts, task.rows.count - counts]):
            explained = d2_tweedie_score(y / years, rate, sample_weight=weights * years, power=1)
            gini = (
                (weights * y)
                @ np.sign(rate[:, None] - rate)
                @ (weights * years)
                / (weights @ y)
                / (weights @ years)
            )
            ours = measures["deviance_explained"][side, index], measures["gini"][side, index]
            assert ours == pytest.approx((explained, gini), abs=1e-7)


def flic(x, y, weights):
    def loss(beta):
        risk = expit(x @ beta)
        information = (x.T * weights * risk * (1 - risk)) @ x
        return weights @ (np.logaddexp(0, x @ beta) - y * (x @ beta)) - np.linalg.slogdet(information)[1] / 2

    beta = minimize(loss, np.zeros(x.shape[1]), method="BFGS", jac="3-point", options={"gtol": 1e-8}).x
    beta[0] += brentq(lambda shift: weights @ (y - expit(x @ beta + shift)), -5, 5)
    return beta


@pytest.mark.parametrize("rows", [200, 2500])
@pytest.mark.parametrize("rare", ["0 is the reference", "Z is last"])
def test_a_rare_level_is_separated_or_missing_and_never_leaks(rows, rare):
    frame = simulated(rows)
    frame.loc[[0, 1], ["site", "y"]] = [[rare, 0], [rare, 1]]
    task = task_for(frame, study_of(predictors=["x", "site"]))
    (x, y, _), design = by_cell(task), task.design
    level = design.pattern_values("site")[task.rows.pattern]
    is_rare = level == design.formula.variables["site"].levels.index(rare)
    fitting = splits_of(task, 80)
    models = task.refitter.refit(fitting, Job())
    present = fitting[:, is_rare].sum(axis=1)
    assert models.lacking.tolist() == (present == 0).tolist()
    assert models.firth.tolist() == (present == 1).tolist()
    coefficients = models.models @ design.basis.to_coefficients.T
    separated, lacking = np.argmax(present == 1), np.argmax(present == 0)
    assert coefficients[separated] == pytest.approx(flic(x, y, fitting[separated]), abs=1e-4)
    effects = x[:, 2:] @ coefficients[lacking, 2:]
    assert effects[is_rare] == pytest.approx(np.average(effects[~is_rare], weights=task.rows.count[~is_rare]))
    others = np.column_stack(
        [x[:, 1], pd.get_dummies(level[~is_rare]).set_index(np.flatnonzero(~is_rare)).reindex(range(len(x)))]
    )
    plain = glm(others[~is_rare].astype(float), y[~is_rare], fitting[lacking, ~is_rare])
    assert expit(x[~is_rare] @ coefficients[lacking]) == pytest.approx(plain.fittedvalues, abs=1e-7)


def test_columns_that_differ_in_two_rows_are_noticed_when_both_are_held_out():
    frame = simulated(2500)
    frame["twin"] = frame.x + 1.0 * (frame.index < 2)
    frame.loc[[0, 1], "y"] = [0, 1]
    task = task_for(frame, study_of(predictors=["x", "twin", "z"]))
    fitting = splits_of(task, 80)
    present = fitting[:, task.rows.of_record[:2]].sum(axis=1)
    models = task.refitter.refit(fitting, Job())
    assert (models.lacking.tolist(), models.firth.tolist()) == (
        (present == 0).tolist(),
        (present == 1).tolist(),
    )


@pytest.mark.parametrize("threshold", [None, 0.05])
def test_every_resample_repeats_backward_selection(threshold):
    frame = simulated(250, seed=4)
    keys = {
        "predictors": ["x", "z", "site", "flag", "years"],
        "interactions": [["x", "flag"]],
        "pinned": ["years"],
    }
    task = task_for(frame, study_of(selection="backward", selection_p=threshold, **keys))
    (x, y, _), design = by_cell(task), task.design

    def deviance(terms, counts):
        return glm(x[:, design.columns_kept(design.flags(terms))], y, counts).deviance

    draws = with_replacement(task.rows, np.random.default_rng(2), 8)
    models = task.refitter.refit(draws, Job())
    for counts, kept, theta in zip(draws, models.kept, models.models, strict=True):
        terms = list(design.terms)
        while options := [
            term
            for term in terms
            if term != ("years",) and not any(set(term) < set(other) for other in terms)
        ]:
            loss = np.array([deviance(set(terms) - {term}, counts) for term in options]) - deviance(
                terms, counts
            )
            df = np.array([design.formula.width(term) for term in options])
            scores = loss - 2 * df if threshold is None else threshold - chi2.sf(loss, df)
            if scores.min() >= 0:
                break
            terms.remove(options[scores.argmin()])
        assert kept.tolist() == design.flags(terms).tolist()
        columns = design.columns_kept(kept)
        assert (design.basis.to_coefficients @ theta)[columns] == pytest.approx(
            glm(x[:, columns], y, counts).params
        )
    assert len(np.unique(models.kept, axis=0)) > 1


@pytest.mark.parametrize(("size", "fitting"), [(6, 4), (10, 8), (14, 10), (127, 95), (130, 98), (302, 226)])
def test_class_sizes_round_half_to_even_as_in_catools(size, fitting):
    frame = simulated(size + 40).assign(y=[1] * size + [0] * 40)
    cells = task_for(frame, study_of(predictors=["x"])).rows
    assert fitting_sizes(cells, 0.75) == [30, fitting]
    drawn = stratified_splits(cells, 0.75, np.random.default_rng(0), 20)
    assert set(drawn @ cells.events) == {fitting}
    assert set(drawn.sum(axis=1)) == {30 + fitting}


@pytest.mark.parametrize("weight", [1, 3, 200])
def test_every_subject_is_equally_likely_to_be_drawn(weight):
    cells = task_for(simulated(40).assign(n=weight), study_of(predictors=["x"], weights="n")).rows
    generator = np.random.default_rng(0)
    draws = with_replacement(cells, generator, 2000)
    assert set(draws.sum(axis=1)) == {40 * weight}
    assert chisquare(draws.sum(axis=0), 2000 * cells.count).pvalue > 0.001
    splits = stratified_splits(cells, 0.5, generator, 4000)
    assert (splits <= cells.count).all()
    for stratum, size in zip(cells.strata, fitting_sizes(cells, 0.5), strict=True):
        shares = splits[:, stratum].mean(axis=0) / cells.count[stratum]
        assert shares == pytest.approx(size / cells.count[stratum].sum(), abs=0.03)
    folds = stratified_folds(cells, 7, generator)
    assert folds.sum(axis=0).tolist() == cells.count.tolist()
    assert max(np.ptp(folds.sum(axis=1)), np.ptp(folds @ cells.events)) <= 1


def test_every_kind_of_resampling_keeps_a_subjects_rows_together():
    frame = simulated(300).assign(id=np.arange(300) // 4)
    cells, generator = task_for(frame, study_of(subject="id")).rows, np.random.default_rng(0)
    kinds = [
        stratified_splits(cells, 0.75, generator, 5),
        with_replacement(cells, generator, 5),
        stratified_folds(cells, 5, generator),
    ]
    for counts in np.vstack(kinds):
        times = pd.Series(counts[cells.of_record]).groupby(frame.id)
        assert times.nunique().max() == 1 < times.first().nunique()


def test_difficult_resamples_are_counted_in_the_report():
    frame = simulated(150)
    frame.loc[[0, 1], ["site", "y"]] = [["West", 0], ["West", 1]]
    results = results_for(frame, study_of(sections=["splits"], splits={"repeats": 2000}))
    metrics = section(results, "splits").metrics
    assert metrics["lacked_level"] / 2000 == pytest.approx(1 / 16, abs=0.02)
    assert metrics["needed_firth"] / 2000 == pytest.approx(6 / 16, abs=0.04)
    assert f"{metrics['needed_firth']} were separated" in findings(results, "difficult_resamples")[0].text
