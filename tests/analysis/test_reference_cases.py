"""Every section against R's answers and against figures printed in books."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from reference import CASES, close, expected, our_name, reference_study
from shared_files import SHARED, for_each_shared, needs_shared, shared_json
from studies import by_name, findings, results_for, score_splits, section, table, task_for

from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups

pytestmark = needs_shared
OVERLAPPING = [name for name, case in CASES.items() if not case["separated"]]
LOGISTIC = [name for name in OVERLAPPING if CASES[name]["family"] == "binomial"]
POISSON = [name for name in OVERLAPPING if name not in LOGISTIC]
RULES = {"sas": "sas", "stata": "stata", "r_hoslem": "r"}


@cache
def results(name, estimator="automatic"):
    sections = ["data", "coefficients", "lrt", "goodness_of_fit", "discrimination", "diagnostics"]
    return results_for(None, reference_study(name, sections=sections, estimator=estimator))


@cache
def task(name):
    return task_for(None, reference_study(name))


@for_each_shared("name", CASES, at_least=28)
def test_rows_and_separation(name):
    want = expected(name)
    data, model = section(results(name), "data"), section(results(name), "coefficients")
    assert data.metrics == {"rows_read": want["rows"]["read"], "rows_used": want["rows"]["used"]}
    assert (model.metrics["n"], model.metrics["events"]) == (want["n"], want["events"])
    if gaps := {column: count for column, count in want["rows"]["missing_by_column"].items() if count}:
        assert {column: row[0] for column, row in by_name(data, "missing").items()} == gaps
    separation = findings(results(name), "separation")
    assert bool(separation) == CASES[name]["separated"]
    if separation:
        assert all(predictor in separation[0].text for predictor in want["separation"]["infinite"])


@for_each_shared("name", OVERLAPPING, at_least=26)
def test_coefficients(name):
    want, part = expected(name), section(results(name), "coefficients")
    for ours, theirs in [("log_likelihood", "log_lik"), ("null_log_likelihood", "null_log_lik")]:
        assert part.metrics[ours] == close(want["fit"][theirs])
    for key in ("aic", "bic", "parameters"):
        assert part.metrics[key] == close(want["fit"][key])
    rows, ratios = by_name(part, "coefficients"), by_name(part, "ratios")
    assert len(rows) == len(want["coefficients"])
    for each in want["coefficients"]:
        label = our_name(each["name"])
        assert rows[label] == close(
            [each[key] for key in ("estimate", "se", "z", "p", "wald_low", "wald_high")]
        )
        if label in ratios:
            assert np.log(ratios[label][:3]).tolist() == close(
                [each["estimate"], each["profile_low"], each["profile_high"]]
            )


@for_each_shared("name", [name for name in OVERLAPPING if not CASES[name]["trials"]], at_least=23)
def test_predictions(name):
    want = [each["fitted"] for each in expected(name)["first_predictions"]]
    assert task(name).fit.expected[:10].tolist() == close(want)


@for_each_shared("name", OVERLAPPING, at_least=26)
def test_likelihood_ratio_tests(name):
    want, rows = expected(name), by_name(section(results(name), "lrt"), "lrt")
    tests = [
        want["fit"]["model_lrt"] | {"term": "Whole model"},
        *want["term_tests"]["type2"],
        *want["term_tests"]["drop1"],
    ]
    for test in tests:
        assert rows[our_name(test["term"])][2:5] == close([test["chi2"], test["df"], test["p"]])
    assert rows["Whole model"][:2] == close([want["fit"]["log_lik"], want["fit"]["null_log_lik"]])


@for_each_shared("name", LOGISTIC, at_least=22)
def test_goodness_of_fit(name):
    want, metrics = expected(name), section(results(name), "goodness_of_fit").metrics
    fit = want["goodness_of_fit"]
    pairs = {
        "patterns": fit["patterns"],
        "pattern_df": fit["deviance"]["df"],
        "deviance_by_subject": want["fit"]["deviance"],
        "deviance_by_pattern": fit["deviance"]["chi2"],
        "pearson": fit["pearson"]["chi2"],
        "hosmer_lemeshow": fit["hosmer_lemeshow"]["sas"]["chi2"],
        "hosmer_lemeshow_p": fit["hosmer_lemeshow"]["sas"]["p"],
        "stukel": fit["stukel"] and fit["stukel"]["chi2"],
        "stukel_df": fit["stukel"] and fit["stukel"]["df"],
        **{
            f"{test}_z": fit[test] and fit[test]["z"]
            for test in ("osius_rojek", "sum_of_squares", "link_test")
        },
        **{f"r2_{kind}": value for kind, value in want["r2"].items()},
    }
    assert {key: metrics.get(key) for key in pairs} == {key: close(value) for key, value in pairs.items()}


@pytest.mark.parametrize("rule", RULES)
@for_each_shared("name", LOGISTIC, at_least=22)
def test_hosmer_lemeshow_rules(name, rule):
    want = expected(name)["goodness_of_fit"]["hosmer_lemeshow"][rule]
    groups = risk_groups(task(name).family, task(name).predictions.ranked, 10, RULES[rule])
    test = groups.hosmer_lemeshow()
    assert [test.chi2, test.df, test.p] == close([want["chi2"], want["df"], want["p"]])
    ours = np.column_stack([groups.size, groups.observed, groups.expected, groups.lowest, groups.highest])
    assert ours.tolist() == close([list(row.values()) for row in want["table"]])


@for_each_shared("name", LOGISTIC, at_least=22)
def test_auc_with_delong_interval(name):
    want, metrics = expected(name)["performance"], section(results(name), "discrimination").metrics
    ours = [metrics[key] for key in ("auc", "auc_se", "auc_low", "auc_high")]
    assert ours == close([want["auc"], want["auc_se"], *want["auc_ci"]])


@for_each_shared("name", POISSON, at_least=4)
def test_poisson_fit(name):
    want, metrics = expected(name)["poisson"], section(results(name), "goodness_of_fit").metrics
    ours = [metrics[key] for key in ("deviance", "pearson", "df", "dispersion")]
    assert ours == close(
        [want["deviance"]["chi2"], want["pearson"]["chi2"], want["pearson"]["df"], want["dispersion"]]
    )
    errors = by_name(section(results(name), "goodness_of_fit"), "standard_errors")
    for each in want["rate_ratios"]:
        assert errors[our_name(each["name"])][1:] == close([each["se_quasi"], each["se_robust"]])


@for_each_shared("name", OVERLAPPING, at_least=26)
def test_diagnostics(name):
    want, part = expected(name), section(results(name), "diagnostics")
    for each in want["gvif"] or []:
        assert by_name(part, "gvif")[our_name(each["term"])] == close(
            [each["gvif"], each["df"], each["adjusted"]]
        )
    for each in want["splines"] or []:
        assert list(task(name).design.formula.variables[each["name"]].knots) == close(each["knots"])
        assert by_name(part, "non_linearity")[each["name"]][1:4] == close(
            list(each["nonlinearity_lrt"].values())
        )
    assert len(table(part, "influence").rows) == 5


@for_each_shared("name", [name for name, case in CASES.items() if case["firth"]], at_least=3)
def test_firth(name):
    want = expected(name)["firth"]
    run = results(name, "automatic" if CASES[name]["separated"] else "firth")
    rows, ratios = (by_name(section(run, "coefficients"), each) for each in ("coefficients", "ratios"))
    for each in want["coefficients"]:
        estimate, error, _, p, *_ = rows[our_name(each["name"])]
        assert [estimate, error, p] == close([each["estimate"], each["se_fisher"], each["p"]])
        if limits := ratios.get(our_name(each["name"])):
            assert np.log(limits[1:3]).tolist() == close([each["profile_low"], each["profile_high"]], 1e-5)
    tests = by_name(section(run, "lrt"), "lrt")
    assert tests["Whole model"][0] == close(want["penalised_log_lik"])
    for test in [want["model_lrt"] | {"term": "Whole model"}, *want["term_tests"]]:
        assert tests[test["term"]][2:5] == close([test["chi2"], test["df"], test["p"]])


@pytest.mark.parametrize("name", ["admissions", "noise"])
def test_each_fixed_split(name):
    want, shared = expected(name)["resampling"]["splits"], task(name)
    in_fitting = pd.read_csv(SHARED / "reference" / want["file"]).to_numpy().T
    counts = np.array([np.bincount(shared.rows.of_record, line) for line in in_fitting]).astype(int)
    scored = score_splits(shared, counts)
    assert scored.measures["auc"].T.tolist() == close(
        [[each["train_auc"], each["test_auc"]] for each in want["per_split"]]
    )


@pytest.mark.parametrize("name", ["admissions", "lbw_weak", "noise"])
def test_random_splits_agree_with_monte_carlo(name):
    want = shared_json(f"reference/monte_carlo/{name}.json")["splits"]
    study = reference_study(name, sections=["splits"], splits={"repeats": 5000})
    metrics = section(results_for(None, study), "splits").metrics
    for ours, theirs in [("fitting", "train_auc"), ("validation", "test_auc")]:
        allowed = 4 * np.sqrt(2) * want[theirs]["median_mc_se"]
        assert metrics[f"auc_{ours}_median"] == pytest.approx(want[theirs]["median"], abs=allowed)


def _our_figure(name, path):
    """Our counterpart of a field in the corpus's schema, or None where it is only for comparison."""
    fit, model = (section(results(name), each).metrics for each in ("goodness_of_fit", "coefficients"))
    steps = path.split(".")
    if steps[1] == "hosmer_lemeshow":
        groups = risk_groups(task(name).family, task(name).predictions.ranked, 10, RULES[steps[2]])
        if steps[3] == "table":
            return getattr(groups, {"n": "size"}.get(steps[5], steps[5]))[int(steps[4])]
        return getattr(groups.hosmer_lemeshow(), steps[3])
    return {
        "fit.deviance": fit["deviance_by_subject"],
        "fit.log_lik": model["log_likelihood"],
        "fit.model_lrt.chi2": section(results(name), "lrt").metrics["model_chi2"],
        "r2.mcfadden": fit["r2_mcfadden"],
        "goodness_of_fit.patterns": fit["patterns"],
        "goodness_of_fit.deviance.chi2": fit["deviance_by_pattern"],
        "goodness_of_fit.deviance.df": fit["pattern_df"],
        "goodness_of_fit.pearson.chi2": fit["pearson"],
        "goodness_of_fit.pearson.df": fit["pattern_df"],
        "goodness_of_fit.osius_rojek.z": fit.get("osius_rojek_z"),
        "goodness_of_fit.stukel.chi2": fit.get("stukel"),
    }[path]


# The product prints no p-value for patterns that are not replicated, and no figures by input line.
_PRINTED = [
    each
    for each in shared_json("reference/published.json", [])
    if not each["path"].startswith("grouped_fit") and not each["path"].endswith(("deviance.p", "pearson.p"))
]


@for_each_shared("figure", _PRINTED, at_least=73, id_of=lambda each: f"{each['case']}-{each['path']}")
def test_published_figures_agree_as_marked(figure):
    decimals = len(figure["printed"].partition(".")[2])
    ours = f"{_our_figure(figure['case'], figure['path']):z.{decimals}f}"
    assert (ours == figure["printed"]) == figure["agrees"]
