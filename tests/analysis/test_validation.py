"""Validation against R, scikit-learn and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from reference import close, expected, reference_study
from scipy.special import expit
from scipy.stats import ks_2samp
from shared_files import SHARED, needs_shared, shared_json
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score
from statsmodels.stats.proportion import proportion_confint
from studies import by_name, findings, results_for, score_draws, section, simulated, study_of, table, task_for

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.splines import spline_bends
from logitcheck.analysis.resampling.draws import in_blocks, with_replacement
from logitcheck.analysis.statistics.sample_size import minimum_sizes

COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}
R_NAMES = {"auc": "Dxy", "intercept": "intercept", "slope": "slope", "brier": "brier"}


def logit(formula, frame):
    return smf.logit(formula, frame).fit(disp=False, tol=1e-12)


def only(name, frame, **keys):
    return section(results_for(frame, study_of(sections=[name], **keys)), name)


def as_in_r(name, values):
    return 2 * np.asarray(values) - 1 if name == "auc" else np.asarray(values)


@needs_shared
@pytest.mark.parametrize("case", ["admissions", "noise"])
def test_each_fixed_bootstrap_draw(case):
    want, task = expected(case)["resampling"]["bootstrap"], task_for(None, reference_study(case))
    draws = pd.read_csv(SHARED / "reference" / want["file"]).to_numpy().T - 1
    counts = np.array([np.bincount(task.rows.of_record[rows], minlength=len(task.rows)) for rows in draws])
    measures = score_draws(task, counts).measures
    apparent = section(results_for(None, reference_study(case, sections=["bootstrap"])), "bootstrap").metrics
    for ours, theirs in R_NAMES.items():
        each = [[draw[f"{side}_{theirs}"] for draw in want["per_draw"]] for side in ("train", "test")]
        assert as_in_r(ours, measures[ours]).tolist() == close(each)
        corrected = apparent[f"{ours}_apparent"] - np.subtract(*measures[ours]).mean()
        assert as_in_r(ours, corrected) == close(want["corrected"][theirs])


@needs_shared
def test_random_bootstrap_agrees_with_monte_carlo():
    want = shared_json("reference/monte_carlo/admissions.json")["bootstrap"]
    study = reference_study("admissions", sections=["bootstrap"], bootstrap={"repeats": 5000})
    metrics = section(results_for(None, study), "bootstrap").metrics
    for ours, theirs in R_NAMES.items():
        allowed = 4 * np.sqrt(2) * want["mc_se"][theirs]
        assert as_in_r(ours, metrics[f"{ours}_corrected"]) == pytest.approx(
            want["corrected"][theirs], abs=allowed
        )


@needs_shared
@pytest.mark.parametrize(("ours", "theirs"), [("sas", "sas"), ("stata", "stata"), ("r", "r_hoslem")])
def test_pima_external(ours, theirs):
    [want] = expected("pima_external")["external"]
    keys = {
        "decision": {"thresholds": [each["threshold"] for each in want["net_benefit"]]},
        "goodness_of_fit": {"rule": ours},
    }
    study = reference_study(
        "pima_external",
        sections=["external"],
        external={"file": str(SHARED / "reference" / want["data"])},
        **keys,
    )
    part = section(results_for(None, study), "external")
    pairs = {
        "n": want["rows"]["used"],
        "events": want["events"],
        "auc": want["performance"]["auc"],
        "auc_low": want["performance"]["auc_ci"][0],
        "brier": want["performance"]["brier"],
        "observed_over_expected": want["observed_over_expected"],
        "hosmer_lemeshow": want["hosmer_lemeshow"][theirs]["chi2"],
        "hosmer_lemeshow_p": want["hosmer_lemeshow"][theirs]["p"],
    }
    for name in ("calibration_intercept", "calibration_slope", "intercept_with_free_slope"):
        pairs |= {
            name: want[name]["estimate"],
            f"{name}_low": want[name]["ci"][0],
            f"{name}_high": want[name]["ci"][1],
        }
    assert {key: part.metrics[key] for key in pairs} == {key: close(value) for key, value in pairs.items()}
    assert [row[1] for row in table(part, "net_benefit").rows] == close(
        [each["model"] for each in want["net_benefit"]]
    )


@needs_shared
@pytest.mark.parametrize("case", ["admissions", "evans_ec3"])
def test_sample_sizes_match_pmsampsize(case):
    for want in expected(case)["sample_size"]:
        given, largest = want["inputs"], want["max_cox_snell"]
        # pmsampsize rounds the Cox–Snell R² that it derives from Nagelkerke's.
        cox_snell = given.get("csrsquared") or round(given["nagrsquared"] * largest, 3)
        assert (
            minimum_sizes(cox_snell, largest, given["parameters"], given["prevalence"])
            == want["n_by_criterion"]
        )


@needs_shared
def test_the_sample_size_section_matches_pmsampsize():
    [want] = expected("admissions")["sample_size"]
    study = reference_study(
        "admissions", sections=["sample_size"], sample_size={"cox_snell": want["inputs"]["csrsquared"]}
    )
    part = section(results_for(None, study), "sample_size")
    assert [row[1] for row in table(part, "criteria").rows] == want["n_by_criterion"]
    assert part.metrics["largest_cox_snell"] == close(want["max_cox_snell"])


def test_ranking_measures_match_scikit_learn_and_scipy():
    frame = simulated(1000)
    risk, part = logit("y ~ x + z + site", frame).predict(), only("discrimination", frame)
    want = [
        roc_auc_score(frame.y, risk),
        ks_2samp(risk[frame.y == 1], risk[frame.y == 0]).statistic,
        average_precision_score(frame.y, risk),
    ]
    assert [part.metrics[key] for key in ("auc", "ks", "average_precision")] == pytest.approx(want)
    assert table(part, "ranking").rows[-3][1] == pytest.approx(
        frame.y[np.argsort(-risk)[:100]].sum() / frame.y.sum()
    )


@pytest.mark.parametrize("keys", [{}, COUNTS, {"subject": "id"}], ids=["logistic", "poisson", "clustered"])
def test_intervals_from_influence_agree_with_a_bootstrap(keys):
    frame = simulated(600).assign(id=np.arange(600))
    frame = pd.concat([frame, frame[:300], frame[:100]]) if "subject" in keys else frame
    predictions, random = task_for(frame, study_of(**keys)).predictions, np.random.default_rng(0)
    ids = frame.id.to_numpy()

    def measures(each):
        shared = [each.concordance(), each.observed_over_expected(), each.gain(0.2)]
        return shared + (
            [each.average_precision(), each.brier(), each.net_benefit(0.4)[0]]
            if each.family is LOGISTIC
            else []
        )

    draws = (
        np.repeat(np.arange(len(ids)), random.multinomial(600, [1 / 600] * 600)[ids]) for _ in range(400)
    )
    spread = np.std([[each.value for each in measures(predictions[rows])] for rows in draws], axis=0)
    assert [(each.high - each.low) / 3.92 for each in measures(predictions)] == pytest.approx(
        spread, rel=0.15
    )


def test_threshold_figures_match_scikit_learn():
    frame = simulated(500)
    risk, part = (
        logit("y ~ x + z + site", frame).predict(),
        only("decision", frame, decision={"thresholds": [0.3]}),
    )
    cleared, alarms, missed, found = confusion_matrix(frame.y, risk >= 0.3).ravel()
    shares = [
        found / (found + missed),
        cleared / (cleared + alarms),
        found / (found + alarms),
        cleared / (cleared + missed),
    ]
    counts = table(part, "thresholds")
    assert counts.rows == [pytest.approx([0.3, 2 * found, 2 * missed, 2 * alarms, 2 * cleared, *shares])]
    assert counts.rows[0] in counts.scan
    measures = by_name(part, "decision_measures_1")
    assert measures["Sensitivity"][1:] == pytest.approx(
        proportion_confint(found, found + missed, method="wilson")
    )
    assert 0 < (found - alarms * 0.3 / 0.7) / 500 - measures["Net benefit"][0] < 0.02


def test_net_benefit_optimism_is_that_of_the_bootstrap_models():
    task = task_for(simulated(200), study_of(bootstrap={"repeats": 200}))
    rows = task.rows
    blocks = in_blocks(
        lambda generator, part: with_replacement(rows, generator, part.stop - part.start),
        rows,
        200,
        1,
        "bootstrap",
        Job(),
    )
    risk = expit(task.bootstrap.refits.models @ task.design.basis.x[rows.pattern].T)
    worth = (risk >= 0.3) * (rows.events - 0.3) / 0.7
    want = np.vecdot(worth, np.vstack(blocks) - rows.count).mean() / 200
    assert task.optimism.of_net_benefit(np.array([0.3])) == pytest.approx(want, abs=2e-4)


def test_the_calibration_curve_is_a_spline_fit_with_its_band():
    frame = simulated(600).assign(risk=lambda rows: expit(2 * rows.x))
    rows = table(only("calibration", frame, existing={"predictions": "risk"}), "calibration").rows
    eta, knots = 2 * frame.x.to_numpy(), 2 * frame.x.quantile([0.05, 0.35, 0.65, 0.95]).to_numpy()

    def columns(values):
        return np.column_stack([np.ones(len(values)), values, spline_bends(values[:, None], knots)])

    at = np.quantile(eta, [0.1, 0.5, 0.9])
    want = sm.GLM(frame.y, columns(eta), sm.families.Binomial()).fit(tol=1e-12).get_prediction(columns(at))
    assert np.array([row[1:] for row in rows]) == pytest.approx(
        np.column_stack([expit(at), want.predicted_mean, want.conf_int()])
    )


def test_correction_flattens_an_overfitted_curve_and_shrinks_its_coefficients():
    frame, noise = (
        simulated(200),
        pd.DataFrame(np.random.default_rng(1).normal(size=(200, 12))).add_prefix("n"),
    )
    results = results_for(
        frame.join(noise), study_of(predictors=["x", *noise], sections=["bootstrap", "calibration"])
    )
    curve, slope = (
        section(results, "calibration").metrics,
        section(results, "bootstrap").metrics["slope_corrected"],
    )
    assert (
        curve["predicted_at_10"]
        < curve["observed_at_10"]
        < curve["observed_at_90"]
        < curve["predicted_at_90"]
    )
    fitted, shrunk = np.array([row[1:] for row in table(section(results, "bootstrap"), "shrunk").rows]).T
    assert 0.5 < slope < 0.85 and shrunk[1:] == pytest.approx(slope * fitted[1:])
    assert expit(shrunk[0] + frame[["x"]].join(noise) @ shrunk[1:]).mean() == pytest.approx(frame.y.mean())


def test_cross_validation_agrees_with_scikit_learn():
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate

    frame = simulated(400)
    metrics = only(
        "cross_validation", frame, predictors=["x", "z", "flag"], cross_validation={"folds": 5, "repeats": 30}
    ).metrics
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=0)
    model = LogisticRegression(C=np.inf, solver="newton-cholesky")
    want = cross_validate(
        model, frame[["x", "z", "flag"]], frame.y, cv=folds, scoring=["roc_auc", "neg_brier_score"]
    )
    assert (metrics["auc"], -metrics["brier"]) == pytest.approx(
        (want["test_roc_auc"].mean(), want["test_neg_brier_score"].mean()), abs=0.004
    )


def test_leaving_out_a_site_or_the_later_rows_matches_statsmodels():
    frame = simulated(600).assign(day=pd.date_range("2020-01-01", periods=600).strftime("%Y-%m-%d"))
    options = {"site": "site", "date": "day", "earlier_share": 0.5, "repeats": 1}
    part = only(
        "cross_validation",
        frame.sample(frac=1, random_state=0),
        predictors=["x", "flag"],
        cross_validation=options,
    )
    for site, row in by_name(part, "sites").items():
        own = frame[frame.site == site]
        risk = logit("y ~ x + flag", frame[frame.site != site]).predict(own)
        assert [row[0], row[2], row[5]] == pytest.approx(
            [len(own), roc_auc_score(own.y, risk), own.y.sum() / risk.sum()]
        )
    risk = logit("y ~ x + flag", frame[:300]).predict(frame[300:])
    assert part.metrics["later_auc"] == pytest.approx(roc_auc_score(frame.y[300:], risk))
    assert "2020-10-26" in table(part, "over_time").title


def test_subgroups_match_statsmodels_and_name_the_miscalibrated_level():
    frame = simulated(6000)
    frame.loc[:99, "site"] = None
    results = results_for(
        frame, study_of(predictors=["x"], sections=["subgroups"], subgroups={"column": "site"})
    )
    rows, own = by_name(section(results, "subgroups"), "subgroups"), frame.site == "B"
    eta = logit("y ~ x", frame).fittedvalues[own]
    slope = logit("y ~ eta", frame[own].assign(eta=eta))
    assert rows["B"][8:] == pytest.approx([slope.params.eta, *slope.conf_int().loc["eta"]])
    assert rows["(missing)"][0] == 100
    assert findings(results, "subgroups")[0].verdict != "no_concern"


def test_stability_is_the_spread_of_the_bootstrap_models():
    frame = simulated(300)
    task, metrics = task_for(frame, study_of()), only("stability", frame).metrics
    others = expit(task.bootstrap.refits.models @ task.design.basis.x[task.design.pattern].T)
    assert metrics["mean_absolute_error"] == pytest.approx(np.abs(others - task.fit.expected).mean())
    errors = logit("y ~ x + z + site", frame).get_prediction().se
    assert metrics["mean_absolute_error"] == pytest.approx(errors.mean() * np.sqrt(2 / np.pi), rel=0.1)


def test_a_site_or_a_period_that_ranks_backwards_is_a_concern():
    frame = simulated(3000).assign(ward=np.arange(3000) // 600)
    frame["x"] *= np.where(frame.ward == 4, -1, 1)
    options = {"site": "ward", "date": "ward", "earlier_share": 0.8, "repeats": 1}
    results = results_for(frame, study_of(sections=["cross_validation"], cross_validation=options))
    [sites], [later] = findings(results, "sites"), findings(results, "over_time")
    assert (sites.code, sites.values["levels"]) == ("sites.backwards", ["4"])
    assert (later.code, later.values["ranking"]["code"]) == ("time.fails", "new_ranking.backwards")
    assert (results.conclusion, results.answers["elsewhere"]) == ("needs_work", "concern")


def test_levels_of_a_predictor_are_not_taken_as_evidence_of_calibration():
    results = results_for(simulated(), study_of(sections=["subgroups"], subgroups={"column": "site"}))
    assert [finding.verdict for finding in findings(results, "subgroups")] == ["note"]


def test_corrected_intervals_widen_with_overfitting_and_admit_a_useless_model():
    task = task_for(simulated(), study := study_of(sections=["bootstrap"]))
    found = section(results_for(simulated(), study), "bootstrap").metrics
    spread = np.std(np.subtract(*task.bootstrap.measures["auc"]), ddof=1)
    assert found["auc_corrected_high"] - found["auc_corrected"] == pytest.approx(
        1.959964 * (2 - found["slope_corrected"]) * spread
    )
    noise = simulated().assign(y=lambda rows: rows.y.to_numpy()[::-1])
    assert section(results_for(noise, study), "bootstrap").metrics["slope_corrected_low"] <= 0
