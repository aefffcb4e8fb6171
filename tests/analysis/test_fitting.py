"""Fits, tests and diagnostics against statsmodels and R, on data made here."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.optimize import brentq, linprog
from scipy.stats import chi2, norm
from statsmodels.discrete._diagnostics_count import test_poisson_dispersion as statsmodels_dispersion
from statsmodels.stats.multitest import multipletests
from studies import by_name, findings, results_for, section, simulated, study_of, table, task_for

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.drafting.equation import equation
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.fitting.engine.likelihood import Likelihood
from logitcheck.analysis.fitting.engine.separation import maximum_likelihood
from logitcheck.analysis.fitting.learner import Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.basis import orthonormal
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.resampling.draws import with_replacement
from logitcheck.analysis.results import Text
from logitcheck.analysis.scoring.updating import shrunk_coefficients

COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}


def logit(formula, frame, **more):
    return smf.glm(formula, frame, family=sm.families.Binomial(), **more).fit(tol=1e-13)


def poisson(formula, frame):
    return smf.glm(formula, frame, family=sm.families.Poisson(), exposure=frame.years).fit(tol=1e-13)


def only(name, frame, **keys):
    return section(results_for(frame, study_of(sections=[name], **keys)), name)


def test_coefficients_errors_and_profile_limits_match_statsmodels():
    frame = simulated()
    fit, part = logit("y ~ x + z + site", frame), only("coefficients", frame)
    rows = by_name(part, "coefficients")
    for ours, theirs in {"(Intercept)": "Intercept", "x": "x", "z": "z", "site = B": "site[T.B]"}.items():
        assert rows[ours][:4] == pytest.approx(
            [each[theirs] for each in (fit.params, fit.bse, fit.tvalues, fit.pvalues)]
        )
    assert [part.metrics[key] for key in ("log_likelihood", "aic", "bic")] == pytest.approx(
        [fit.llf, fit.aic, fit.bic_llf]
    )

    def shortfall(value):
        return 2 * (fit.llf - logit("y ~ z + site", frame, offset=value * frame.x).llf) - chi2.ppf(0.95, 1)

    limits = [brentq(shortfall, fit.params.x, fit.params.x + side) for side in (-1, 1)]
    assert by_name(part, "ratios")["x"][1:3] == pytest.approx(np.exp(limits))
    wald = by_name(only("coefficients", frame, coefficients={"intervals": "wald"}), "ratios")
    assert wald["x"][1:3] == pytest.approx(np.exp(fit.conf_int().loc["x"]).tolist())


def test_the_fitter_takes_weights_and_an_offset():
    frame = simulated()
    basis = orthonormal(np.column_stack([np.ones(len(frame)), frame.x]), frame.years.to_numpy(), Job())
    likelihood = Likelihood.of(
        FAMILIES["poisson"],
        basis.x,
        frame["count"].to_numpy(),
        frame.years.to_numpy(),
        frame.z.to_numpy() / 50,
    )
    point, _ = maximum_likelihood(likelihood, likelihood.neutral(), Job())
    want = smf.glm(
        "count ~ x", frame, family=sm.families.Poisson(), exposure=frame.years, offset=frame.z / 50
    ).fit()
    assert basis.to_coefficients @ point.theta[0] == pytest.approx(want.params.to_numpy())


def test_a_group_of_dummies_is_proposed_and_tested_like_its_category():
    frame = simulated().assign(
        use_P=lambda rows: 1 * (rows.site == "B"), use_R=lambda rows: 1 * (rows.site == "C")
    )
    study = study_of(predictors=["x", "use_P", "use_R"], sections=["lrt"], lrt={"holm": True})
    [proposal] = task_for(frame, study).prepared.findings
    rows = by_name(section(results_for(frame, proposal.remedy.edit.apply(study)), "lrt"), "lrt")
    full, reduced = logit("y ~ x + site", frame), logit("y ~ x", frame)
    statistic = 2 * (full.llf - reduced.llf)
    want = [full.llf, reduced.llf, statistic, 2, chi2.sf(statistic, 2), reduced.aic - full.aic]
    assert rows["use (group of 2)"][:6] == pytest.approx(want)
    terms = list(rows.values())[1:]
    assert [row[6] for row in terms] == pytest.approx(
        multipletests([row[4] for row in terms], method="holm")[1]
    )


def test_df_is_the_difference_in_rank():
    frame = simulated().assign(ward=lambda rows: rows.site + rows.flag.astype(str))
    rows = by_name(only("lrt", frame, predictors=["site", "ward", "x"]), "lrt")
    assert [rows[term][3] for term in ("site", "ward", "Whole model")] == [0, 3, 6]
    assert rows["site"][4] is None
    assert rows["ward"][2] == pytest.approx(
        2 * (logit("y ~ ward + x", frame).llf - logit("y ~ site + x", frame).llf)
    )


@pytest.mark.parametrize("family", [{}, COUNTS], ids=["logistic", "poisson"])
def test_added_value_is_paired_over_the_same_splits(family):
    frame = simulated(600)
    useful, useless = (
        only("lrt", frame, added_value=[name], splits={"repeats": 100}, **family) for name in "xz"
    )
    fit = (
        (lambda terms: poisson(f"count ~ {terms}", frame))
        if family
        else lambda terms: logit(f"y ~ {terms}", frame)
    )
    assert useful.metrics["added_chi2"] == pytest.approx(2 * (fit("x + z + site").llf - fit("z + site").llf))
    assert useful.metrics["added_share_improved"] > 0.95
    rows = by_name(useless, "added_value")
    # Unpaired, the change would vary more than either model's own figure.
    assert np.ptp(rows["Paired change"]) < np.ptp(rows["With the block"]) / 2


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


@pytest.mark.parametrize("keys", [{}, COUNTS])
def test_firths_method_predicts_as_many_events_as_were_seen(keys):
    frame = simulated(150)
    frame.loc[frame.site == "C", ["y", "count"]] = 0
    task = task_for(frame, study_of(**keys))
    fit, family, rows, outcome = task.fit, task.family, task.rows, task.sample.outcome
    for eta in (task.predictions.eta, task.saved.eta(task.design.values, 150, Job())):
        assert outcome.size @ family.mean(eta) == pytest.approx(outcome.total_events)
    assert fit.coefficients[0] > task.saved.coefficients[0]
    assert fit.coefficients[1:] == pytest.approx(task.saved.coefficients[1:])
    assert shrunk_coefficients(fit, 1, Job()) == pytest.approx(task.saved.coefficients)
    written = re.search(r"L = (\S+)", equation(fit)[1].text)[1].replace("−", "-")
    assert float(written) == pytest.approx(task.saved.coefficients[0], rel=1e-4)
    counts = with_replacement(rows, np.random.default_rng(0), 20)
    eta = task.refitter.predict(task.refitter.refit(counts, Job()))[:, rows.pattern]
    assert np.vecdot(counts * rows.size, family.mean(eta)) == pytest.approx(counts @ rows.events)


@pytest.mark.parametrize("keys", [{}, COUNTS])
def test_a_resample_without_events_keeps_firths_intercept(keys):
    task = task_for(simulated(60), study_of(predictors=["x"], **keys))
    counts = (task.rows.count * (task.rows.events == 0))[None]
    fast, plain = (
        each.predict(each.refit(counts, Job())) for each in (task.refitter, Refitter(task.learner, task.rows))
    )
    assert fast == pytest.approx(plain, abs=1e-4) and fast.min() > -10


def test_selection_may_keep_nothing():
    results = results_for(
        simulated(),
        study_of(predictors=["z"], selection="backward", selection_p=1e-6, splits={"repeats": 20}),
    )
    assert section(results, "coefficients").metrics["parameters"] == 1
    assert section(results, "splits").metrics["auc_validation_median"] == 0.5
    assert (results.conclusion, results.answers["ranking"]) == ("do_not_use", "concern")


@pytest.mark.parametrize("seed", range(40))
def test_separation_agrees_with_a_linear_programme(seed):
    random = np.random.default_rng(seed)
    x = np.column_stack([np.ones(14), random.integers(-2, 3, (14, 3))])
    sign = np.where(random.logistic(size=14) < 0.8 * x[:, 1:].sum(axis=1), 1, -1)
    # Overlap means that positive weights can balance the signed rows.
    overlap = linprog(np.zeros(14), A_eq=(x * sign[:, None]).T, b_eq=np.zeros(4), bounds=(1, None)).success
    basis = orthonormal(x.copy(), np.ones(14), Job())
    likelihood = Likelihood.of(FAMILIES["logistic"], basis.x, 1.0 * (sign > 0), np.ones(14))
    assert maximum_likelihood(likelihood, likelihood.neutral(), Job())[1][0] != overlap


@pytest.mark.parametrize("value", [1e3, 1e6])
def test_one_huge_value_is_not_separation(value):
    frame = simulated()
    frame.loc[0, ["x", "y"]] = [value, 1]
    fit = task_for(frame, study_of(predictors=["x", "z"])).fit
    assert not fit.firth
    assert fit.coefficients == pytest.approx(logit("y ~ x + z", frame[1:]).params.to_numpy(), rel=1e-5)


@pytest.mark.parametrize("value", [999999999, -1e12])
def test_a_value_too_far_out_to_compute_with_is_refused_and_can_be_declared_missing(value):
    frame, study = simulated(), study_of(predictors=["x", "z"])
    frame.loc[[0, 5], "x"] = value
    with pytest.raises(InputError, match=r"farther out .* first in row 2") as refusal:
        task_for(frame, study)
    fit = task_for(frame, refusal.value.remedy.edit.apply(study)).fit
    assert fit.coefficients == pytest.approx(logit("y ~ x + z", frame.drop([0, 5])).params.to_numpy())


def test_a_poisson_level_without_events_gets_half_an_event():
    frame = simulated()
    frame.loc[frame.site == "C", "count"] = 0
    results = results_for(frame, study_of(predictors=["site"], **COUNTS))
    totals = frame.groupby("site")[["count", "years"]].sum()
    rates = (totals["count"] + 0.5) / totals.years
    assert by_name(section(results, "coefficients"), "ratios")["site = C"][0] == pytest.approx(
        rates.C / rates.A
    )
    assert "no events where site = C" in findings(results, "separation")[0].text


def test_overdispersion_is_found_and_allowed_for():
    frame, random = simulated(3000), np.random.default_rng(0)
    frame["count"] = random.poisson(frame.years * np.exp(0.4 * frame.x) * random.gamma(1, 1, len(frame)))
    results = results_for(frame, study_of(sections=["coefficients", "lrt", "goodness_of_fit"], **COUNTS))
    fit = smf.poisson("count ~ x + z + site", frame, exposure=frame.years).fit(disp=False)
    tests = statsmodels_dispersion(fit)
    assert section(results, "goodness_of_fit").metrics["cameron_trivedi_z"] == pytest.approx(
        tests.statistic[list(tests.method).index("CT nb2")]
    )
    assert findings(results, "overdispersion")[0].verdict == "note"  # since the errors allow for it
    _, plain, robust, *_ = by_name(section(results, "coefficients"), "coefficients")["x"]
    sandwich = fit.model.fit(disp=False, cov_type="HC0")
    assert (plain, robust) == (pytest.approx(fit.bse.x), pytest.approx(sandwich.bse.x, rel=0.1))
    row = by_name(section(results, "lrt"), "lrt")["site"]
    assert row[4] < row[6]
    assert (
        findings(
            results_for(simulated(3000), study_of(sections=[], predictors=["x", "site", "flag"], **COUNTS)),
            "overdispersion",
        )
        == []
    )


def test_repeated_subjects_give_statsmodels_cluster_errors():
    frame = simulated(600).assign(id=np.arange(600) // 3)
    rows = by_name(only("coefficients", frame, subject="id"), "coefficients")
    options = {"groups": frame.id, "use_correction": False}
    want = smf.logit("y ~ x + z + site", frame).fit(disp=False, cov_type="cluster", cov_kwds=options)
    assert rows["x"][2] == pytest.approx(want.bse.x * np.sqrt(200 / 199))


def test_writing_every_row_three_times_adds_no_evidence_once_the_subject_is_named():
    once = simulated(400).assign(id=np.arange(400))
    keys = {"sections": ["lrt", "discrimination", "goodness_of_fit", "bootstrap"], "subject": "id"}
    plain, tripled = (results_for(frame, study_of(**keys)) for frame in (once, pd.concat([once] * 3)))
    assert by_name(section(tripled, "lrt"), "lrt")["site"][6] == pytest.approx(
        by_name(section(plain, "lrt"), "lrt")["site"][4], abs=0.01
    )
    for name, metric in [
        ("discrimination", "auc_se"),
        ("bootstrap", "auc_corrected_low"),
        ("goodness_of_fit", "stukel_df"),
    ]:
        assert section(tripled, name).metrics[metric] == pytest.approx(
            section(plain, name).metrics[metric], rel=0.02
        )


@pytest.mark.parametrize("counts", [False, True])
def test_influence_matches_statsmodels(counts):
    frame = simulated(120)
    fit = poisson("count ~ x + z + site", frame) if counts else logit("y ~ x + z + site", frame)
    influence = fit.get_influence()
    worst = np.argsort(-influence.cooks_distance[0])[:5]
    # The header is row 1 of the file.
    want = np.column_stack(
        [
            worst + 2,
            fit.resid_pearson[worst],
            influence.hat_matrix_diag[worst],
            influence.cooks_distance[0][worst],
        ]
    )
    assert np.array(
        table(only("diagnostics", frame, **COUNTS if counts else {}), "influence").rows
    ) == pytest.approx(want)


@pytest.mark.parametrize("kind", ["lack_of_fit", "collinear", "influential"])
def test_a_diagnostics_remedy_removes_its_finding(kind):
    frame, random = simulated(600, seed=1), np.random.default_rng(2)
    if kind == "lack_of_fit":
        frame["y"] = 1 * (random.logistic(size=600) < frame.x**2 - 1)
    elif kind == "collinear":
        frame["z"] = frame.x + random.normal(0, 0.05, 600)
    else:
        frame.loc[7, ["x", "y"]] = [30, 0]
    study = study_of(sections=["diagnostics"])
    [finding] = findings(results_for(frame, study), kind)
    assert findings(results_for(frame, finding.remedy.edit.apply(study)), kind) == []
    assert findings(results_for(simulated(600, seed=1), study), kind) == []


WAVE = np.exp(2 * np.sin(np.arange(1, 201))).round(2)


@pytest.mark.parametrize(
    ("values", "knots"),
    [
        (WAVE, [0.15, 1.475, 6.82]),
        (WAVE, [0.15, 0.17, 0.6375, 3.1675, 7.235]),
        (WAVE, [0.15, 0.17, 0.32625, 0.85, 2.4, 5.2675, 7.3525]),
        (WAVE[:60], [0.15, 0.4395, 2.5615, 7.19]),
        (np.maximum(WAVE - 1, 0), [0.04, 3.13, 6.36]),
        (np.maximum(WAVE - 1, 0), [0.04, 0.235, 1.919, 4.557, 6.36]),
        (np.minimum(WAVE, 3), [0.15, 0.53, 2.43, 2.88]),
        (WAVE.clip(0.5, 5), [0.51, 0.587, 1.765, 4.3465, 4.91]),
        (np.arange(200.0) % 6, [1, 2, 3, 4]),
    ],
)
def test_knots_match_hmisc(values, knots):
    assert Tally.of(values, np.ones(len(values))).knots(len(knots)) == pytest.approx(knots)


def test_the_printed_equation_reproduces_a_prediction():
    frame = simulated()
    keys = {"columns": {"z": {"per": 10}, "years": {"log": True}}, "predictors": ["x", "z", "years", "site"]}
    keys |= {"splines": {"z": 3}, "interactions": [["x", "site"]]}
    [text] = [
        block.text
        for block in only("coefficients", frame, **keys).blocks
        if isinstance(block, Text) and block.role == "equation"
    ]
    text, row = text.replace("−", "-").replace("\N{NO-BREAK SPACE}", ""), frame.iloc[0]
    t = [float(knot) for knot in re.findall(r"\d+(?:\.\d+)?", text.rpartition("knots at")[2])]
    c = np.maximum(row.z / 10 - np.array(t), 0) ** 3
    bend = (c[0] - c[1] * (t[2] - t[0]) / (t[2] - t[1]) + c[2] * (t[1] - t[0]) / (t[2] - t[1])) / (
        t[2] - t[0]
    ) ** 2
    values = {"x": row.x, "(z / 10)": row.z / 10, "z′": bend, "log₂(years)": np.log2(row.years)}
    values |= {f"[site = {level}]": row.site == level for level in "BC"}
    terms = [
        term.split(" × ") for term in re.split(r" (?=[-+]\d)", text.splitlines()[0].removeprefix("L = "))
    ]
    by_hand = sum(float(number) * np.prod([values[name] for name in names]) for number, *names in terms)
    assert by_hand == pytest.approx(task_for(frame, study_of(**keys)).predictions.eta[0], abs=1e-3)


def test_hosmer_lemeshow_in_splits_and_with_any_number_of_groups():
    frame = simulated(1000)
    risk = logit("y ~ x + z + site", frame).fittedvalues
    groups = (
        frame.assign(risk=risk)
        .groupby(pd.qcut(risk, 8))
        .agg(n=("y", "size"), seen=("y", "sum"), due=("risk", "sum"))
    )
    want = ((groups.seen - groups.due) ** 2 / (groups.due * (1 - groups.due / groups.n))).sum()
    for rule in ("sas", "stata", "r"):
        metrics = only("goodness_of_fit", frame, goodness_of_fit={"groups": 8, "rule": rule}).metrics
        assert (metrics["hosmer_lemeshow"], metrics["hosmer_lemeshow_df"]) == (pytest.approx(want), 6)
    metrics = only("splits", frame, splits={"repeats": 100, "hosmer_lemeshow": True}).metrics
    assert 0.1 < metrics["hosmer_lemeshow_p_validation_median"] < 0.9


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({"predictors": ["x", "z"]}, "Hosmer–Lemeshow groups the risks instead"),
        ({"predictors": ["site", "flag"]}, "so the deviance by pattern is the test that applies"),
        ({"predictors": ["site", "flag"], "interactions": [["site", "flag"]]}, "the model is saturated"),
    ],
)
def test_the_report_says_which_test_of_fit_applies(keys, verdict):
    part = only("goodness_of_fit", simulated(), **keys)
    assert verdict in part.blocks[0].text
    assert isinstance(by_name(part, "fit_tests")["Deviance by covariate pattern"][2], float) == (
        "deviance" in verdict
    )
