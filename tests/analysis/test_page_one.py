"""Page one's conclusion, answers and advice. benchmarks/conclusions.py has the long simulations."""

import json
from collections import Counter

import msgspec
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_predict, cross_val_score
from studies import answers, by_name, findings, next_steps, results_for, section, study_of, task_for

from logitcheck.analysis.study import edits
from logitcheck.report.export import export

QUICK = {"splits": {"repeats": 10}, "bootstrap": {"repeats": 20}}
OUTCOMES = {"logistic": {}, "poisson": {"family": "poisson", "outcome": "count"}}


def cohort(rows, effects, seed=0, extra=lambda x: 0, level=-1.0):
    """The true risk is in `risk`, and the true rate in `rate`."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, len(effects))).round(4)
    eta = level + x @ effects + extra(x)
    outcomes = {"y": 1 * (random.random(rows) < expit(eta)), "count": random.poisson(np.exp(eta))}
    return pd.DataFrame(x).add_prefix("x").assign(**outcomes, risk=expit(eta), rate=np.exp(eta))


def study_for(frame, **keys):
    return study_of(**{"predictors": [name for name in frame if name.startswith("x")], **QUICK, **keys})


def developed(frame, **keys):
    return results_for(frame, study_for(frame, **keys))


def validated(frame, **keys):
    return results_for(frame, study_of(existing={"predictions": "risk"}, **keys))


def turned(frame):
    return frame.assign(y=1 - frame.y, risk=1 - frame.risk)


def codes(results, kind):
    return [finding.code for finding in findings(results, kind)]


@pytest.mark.parametrize("family", OUTCOMES)
@pytest.mark.parametrize(
    ("rows", "effects", "extra", "allowed"),
    [
        (1200, [0.7, -0.5, 0.3], lambda x: 0, {"promising": 7}),
        (1500, [0, 0, 0], lambda x: 0, {"do_not_use": 7}),
        (110, [0.4, 0.3, *[0] * 10], lambda x: 0, {"needs_work": 7}),
        (1500, [0.6, 0.3, 0], lambda x: 0.4 * x[:, 1] * x[:, 2].clip(-2, 2), {"needs_work": 8}),
    ],
    ids=["sound", "noise", "overfitted", "missed interaction"],
)
def test_conclusions_by_simulation(family, rows, effects, extra, allowed):
    reached = Counter(
        developed(cohort(rows, effects, seed, extra), sections=["sample_size"], **OUTCOMES[family]).conclusion
        for seed in range(8)
    )
    assert all(reached[code] >= least for code, least in allowed.items()), reached
    assert "promising" in allowed or not reached["promising"]


def test_the_headline_agrees_with_scikit_learns_cross_validation():
    frame = cohort(300, [0.6, 0.4, *[0] * 8])
    x, model = frame.filter(like="x"), LogisticRegression(C=np.inf, solver="newton-cholesky")
    folds = RepeatedStratifiedKFold(n_splits=20, n_repeats=5, random_state=0)
    metrics = developed(frame, sections=[]).summary.metrics
    assert metrics["auc"] == pytest.approx(
        cross_val_score(model, x, frame.y, cv=folds, scoring="roc_auc").mean(), abs=0.012
    )
    eta = cross_val_predict(model, x, frame.y, cv=20, method="decision_function")
    assert metrics["calibration_slope"] == pytest.approx(
        model.fit(eta[:, None], frame.y).coef_[0, 0], abs=0.06
    )


@pytest.mark.parametrize(("family", "chance"), [("logistic", 0.5), ("poisson", 0)])
def test_the_headline_is_unbiased_on_noise_and_its_interval_holds_chance(family, chance):
    frames = (cohort(150, [0] * 10, seed, level=-0.5) for seed in range(40))
    value, low, high = np.transpose(
        [[*task_for(frame, study_for(frame, **OUTCOMES[family])).headline.concordance] for frame in frames]
    )
    assert value.mean() == pytest.approx(chance, abs=3 * value.std() / np.sqrt(40))
    assert ((low <= chance) & (chance <= high)).sum() >= 36


def test_a_small_rate_table_keeps_its_gini_and_is_sized_by_its_events():
    people = cohort(20_000, [0.5, 0.3], level=-2).assign(
        x0=lambda it: it.x0.round(), x1=lambda it: (2 * it.x1).round(), years=1
    )
    people["count"] = np.random.default_rng(1).poisson(np.exp(0.5 * people.x0 + 0.15 * people.x1 - 2))
    table = people.groupby(["x0", "x1"], as_index=False)[["count", "years"]].sum()
    each, pooled = (
        developed(it, exposure="years", sections=["sample_size"], **OUTCOMES["poisson"])
        for it in (people, table)
    )
    assert pooled.summary.metrics["gini"] == pytest.approx(each.summary.metrics["gini"], abs=0.04)
    assert findings(pooled, "sample_size")[0].values == findings(each, "sample_size")[0].values
    assert pooled.answers["size"] == "no_concern"


def test_a_model_with_no_signal_is_never_passed_for_size():
    noise = cohort(3000, [0, 0], seed=1)
    for keys in ({}, {"sample_size": {"cox_snell": 0.2}}):
        assert codes(developed(noise, sections=["sample_size"], **keys), "sample_size") == ["size.no_signal"]


def test_advice_on_size_follows_the_criterion_that_failed():
    strong, crowded = cohort(120, [2.5]), cohort(500, [0.5, *[0] * 19])
    assert codes(developed(strong), "sample_size") == ["size.too_small"]
    [finding] = findings(results := developed(crowded), "sample_size")
    assert finding.code == "size.too_complex" and 1 <= finding.values["parameters"] < 10
    steps = [step.text for step in next_steps(results)]
    assert steps[0] == finding.next_step and findings(results, "overfitting")[0].next_step not in steps


@pytest.mark.parametrize("family", OUTCOMES)
@pytest.mark.parametrize(
    ("extra", "edit"),
    [
        (lambda x: 0.5 * np.abs(x[:, 1]).clip(0, 2) ** 2, edits.SetSpline("x1", 4)),
        (lambda x: 0.4 * x[:, 0] * x[:, 2], edits.AddInteraction(("x0", "x2"))),
    ],
)
def test_a_missed_pattern_is_one_concern_whose_button_mends_it(family, extra, edit):
    frame = cohort(3000, [0.5, 0.3, 0], 2, extra)
    results = results_for(frame, study := study_for(frame, **OUTCOMES[family]))
    assert (results.conclusion, answers(results)["calibration"].section) == ("needs_work", "goodness_of_fit")
    assert [step.remedy.edit for step in next_steps(results)] == [edit]
    assert results_for(frame, edit.apply(study)).conclusion == "promising"


def test_a_small_p_among_the_tests_of_fit_is_always_explained():
    seen = set()
    for seed in range(12):
        results = developed(cohort(400, [0.8, 0.5], seed), sections=["goodness_of_fit"])
        part = section(results, "goodness_of_fit")
        small = any(isinstance(p, float) and p < 0.05 for *_, p in by_name(part, "fit_tests").values())
        assert ("p below 0.05" in part.blocks[0].text) == small
        seen.add(small)
    assert seen == {True, False}


def test_a_bend_in_a_few_values_is_tested_too():
    frame = cohort(3000, [0.5, 0], extra=lambda x: 0.9 * (np.abs(x[:, 1]) < 0.5))
    results = developed(frame.assign(x1=frame.x1.round().clip(-2, 2)))
    assert by_name(section(results, "diagnostics"), "non_linearity")["x1"][2] == 3
    assert next_steps(results)[0].remedy.edit == edits.TreatAs("x1", "categorical")


def test_a_clear_but_trivial_bend_is_a_note():
    results = developed(
        cohort(60_000, [0.8], extra=lambda x: 0.05 * x[:, 0] ** 2), sections=["goodness_of_fit"]
    )
    assert (codes(results, "lack_of_fit"), results.conclusion) == (["misfit.trivial"], "promising")


@pytest.mark.parametrize(("count", "code"), [(70, "influential"), (0, "decisive")])
def test_one_row_is_a_concern_only_if_it_moves_the_predictions_of_the_others(count, code):
    frame = cohort(1000, [0.7])
    # 7 is far out, where about 50 are expected; 14 is a slip of the keyboard.
    frame.loc[0, ["x0", "count"]] = [7 if count else 14, count]
    results = developed(frame, **OUTCOMES["poisson"], sections=["diagnostics"])
    assert section(results, "diagnostics").metrics["largest_cook"] > 1
    assert codes(results, "influential") == [f"diagnostics.{code}"]


def test_leakage_is_asked_about_for_one_predictor_and_not_for_a_high_auc():
    strong = developed(frame := cohort(1500, [3] * 6))
    assert strong.summary.metrics["auc"] > 0.96 and strong.conclusion == "promising"
    frame["x6"] = frame.y + np.random.default_rng(0).normal(0, 0.3, 1500)
    results = results_for(frame, study := study_for(frame))
    remove, confirm = (step.remedy.edit for step in next_steps(results)[:2])
    assert (results.answers["data"], remove) == ("concern", edits.RemovePredictors(("x6",)))
    assert codes(results_for(frame, confirm.apply(study)), "leakage") == ["leakage.confirmed"]


def test_separation_in_one_rare_level_is_a_note_and_in_a_common_one_a_concern():
    for rows, code in [(12, "separation.slight"), (400, "separation.widespread")]:
        frame = cohort(3000, [0.8]).assign(
            x1=lambda it, rows=rows: np.where(it.index < rows, "rare", "usual")
        )
        frame.loc[: rows - 1, "y"] = 0
        assert codes(developed(frame, sections=[]), "separation") == [code]


NEW = cohort(1500, [0.9, 0.5], level=-1.6)
ETA = np.log(NEW.rate)
TESTS = {
    "right": (NEW, "held_up", "agreement.matches"),
    "few": (NEW[:250], "too_little_data", "agreement.too_few"),
    "too high": (NEW.assign(risk=expit(ETA + 0.45)), "needs_work", "agreement.too_high"),
    "three times too high": (
        (RARE := cohort(3000, [0.5], level=-3)).assign(risk=expit(np.log(RARE.rate) + 1.2)),
        "do_not_use",
        "agreement.too_high",
    ),
    "too extreme": (NEW.assign(risk=expit(1.6 * ETA + 0.6)), "needs_work", "agreement.too_extreme"),
    "backwards": (NEW.assign(risk=expit(-3.2 - ETA)), "do_not_use", "agreement.too_extreme"),
}


@pytest.mark.parametrize("name", TESTS)
def test_new_data_get_one_verdict_whichever_level_is_the_event(name):
    frame, conclusion, code = TESTS[name]
    died, survived = validated(frame), validated(turned(frame))
    assert died.conclusion in ({conclusion, "needs_work"} if name == "three times too high" else {conclusion})
    assert codes(died, "new_calibration") == [code]
    assert (survived.conclusion, survived.answers) == (died.conclusion, died.answers)
    assert codes(survived, "new_calibration") == [code.replace("too_high", "too_low")]


def test_a_tail_that_is_far_out_counts_although_slope_and_total_are_right():
    frame = cohort(30_000, [1.0], level=-2, extra=lambda x: np.where(x[:, 0] < -1.6, 1.0, 0))
    frame["risk"] = expit(frame.x0 - 2)
    for each in (frame, turned(frame)):
        assert codes(validated(each, sections=[]), "new_calibration") == ["agreement.stretch"]


def test_harm_on_new_data_outranks_a_pass_in_development(tmp_path):
    frame = cohort(2000, [0.9, 0.5])
    cohort(4000, [0.9, 0.5], seed=1, level=-3.4).to_csv(file := tmp_path / "new.csv", index=False)
    results = developed(frame, external={"file": str(file)})
    assert (codes(results, "usefulness"), codes(results, "new_usefulness")) == (
        ["usefulness.helps"],
        ["new_usefulness.harms"],
    )
    assert (results.conclusion, answers(results)["usefulness"].section) == ("do_not_use", "external")
    assert results.summary.metrics["auc"] == section(results, "external").metrics["auc"]


@pytest.mark.parametrize("family", OUTCOMES)
def test_a_models_own_rows_never_make_it_hold_up(family, tmp_path):
    frame = cohort(2000, [0.6, 0.4])
    frame[:900].to_csv(file := tmp_path / "part.csv", index=False)
    twice = developed(frame, external={"file": str(file)}, **OUTCOMES[family])
    assert (twice.conclusion, twice.answers["elsewhere"]) == ("promising", "too_little_data")
    assert "new" not in section(twice, "external").title
    export(twice, model := tmp_path / "it.model.json")
    again = results_for(frame, study_of(existing={"file": str(model)}, **OUTCOMES[family]))
    assert (again.conclusion, again.summary.metrics) == ("too_little_data", {})
    assert "no_concern" not in [again.answers[key] for key in ("ranking", "calibration", "elsewhere")]


def test_a_subgroup_is_never_advised_into_a_model_that_has_it():
    frame = cohort(8000, [0.8, 0], extra=lambda x: (x[:, 1] > 0) * (1 - 0.7 * x[:, 0]))
    frame["x1"] = np.where(frame.x1 > 0, "Male", "Female")
    keys = {"sections": ["subgroups"], "subgroups": {"column": "x1"}}
    [outside] = findings(developed(frame, predictors=["x0"], **keys), "subgroups")
    assert outside.remedy.edit == edits.AddPredictors(("x1",))
    assert codes(developed(frame, **keys), "subgroups") == ["levels.differs"]


def test_a_block_in_question_is_answered_first():
    frame = cohort(1500, [0.6, 0.6, 0])
    for block, verdict in [("x1", "no_concern"), ("x2", "too_little_data")]:
        results = developed(frame, added_value=[block])
        first = next(iter(answers(results).values()))
        assert (first.key, first.verdict, results.conclusion) == ("added_value", verdict, "promising")


def test_the_json_has_the_conclusion_the_answers_and_the_headline(tmp_path):
    export(developed(cohort(1200, [0.7, 0.5]), **OUTCOMES["poisson"]), path := tmp_path / "out.json")
    record = json.loads(path.read_bytes())
    assert record["conclusion"] == "promising"
    assert record["answers"] == dict.fromkeys(
        ["data", "size", "predictors", "ranking", "calibration"], "no_concern"
    ) | {
        "usefulness": None,
        "elsewhere": None,
    }
    metrics = record["summary"]["metrics"]
    assert metrics["gini_low"] < metrics["gini"] < metrics["gini_high"]


def test_a_pricing_report_speaks_of_policies_and_not_of_treatment():
    results = developed(cohort(1200, [0.7, 0.5]), words={"row": "policy"})
    text = msgspec.json.encode([results.title, *results.parts]).decode().lower()
    assert "1,200 policies" in results.title and "reviewing policies" in text
    assert not [word for word in ("treating", "treat all", "tripod+ai", "patient", "people") if word in text]
