"""A model is not tested by the rows that made it, and knows them again without describing any."""

from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from studies import findings, prepared_for, results_for, simulated, study_of, task_for

from logitcheck.analysis.scoring.row_keys import Lines, joined

FIXTURES = Path(__file__).parents[1] / "fixtures"
COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}
CATEGORIES = {"predictors": ["site", "flag"]}
SHAPES = {
    "logistic": {},
    "poisson": COUNTS,
    "trials": {"outcome": "count", "trials": "trials"},
    "weights": {"weights": "weight"},
    "subjects": {"subject": "id"},
    "firth": {"estimator": "firth"},
    "selection": {"predictors": ["flag", "z", "years"], "selection": "backward", "pinned": ["flag"]},
}


def cohort(rows=400, seed=0, first_id=1):
    index = np.arange(rows)
    return simulated(rows, seed).assign(id=first_id + index // 2, trials=15 + index % 3, weight=1 + index % 4)


@pytest.fixture
def second_file(tmp_path):
    def applied(old, new, match=None, **keys):
        new.to_csv(file := tmp_path / "new.csv", index=False)
        return task_for(old, study_of(external={"file": str(file), "match": match}, **keys)).external

    return applied


@pytest.fixture
def model_file(tmp_path):
    def applied(old, new, match=None, **keys):
        file = tmp_path / "a.model.json"
        file.write_bytes(msgspec.json.encode(task_for(old, study_of(**keys)).saved))
        return validated(new, {"file": str(file), "match": match}, **keys)

    return applied


@pytest.fixture(params=["second_file", "model_file"])
def either_way(request):
    return request.getfixturevalue(request.param)


def validated(frame, existing, **keys):
    return prepared_for(frame, study_of(existing=existing, **keys)).model


def own_rows(applied):
    """The finding, if there is one."""
    found = next((finding for finding in applied.findings if finding.kind == "own_rows"), None)
    assert applied.is_new == (found is None or found.verdict == "note")
    return found


@pytest.mark.parametrize("keys", SHAPES.values(), ids=SHAPES)
def test_own_rows_are_recognised_and_others_are_not(either_way, keys):
    old, new = cohort(), cohort(seed=1, first_id=1000)
    whole = own_rows(either_way(old, old.sample(frac=1, random_state=0), **keys))
    assert (whole.code, whole.verdict) == ("own_rows.whole_sample", "too_little_data")
    assert whole.brief.question == "elsewhere" and whole.brief.on_new_data
    for frame, share in ((old[:200], 1), (pd.concat([old, new]), 0.5)):
        found = own_rows(either_way(old, frame, **keys))
        assert found.code == "own_rows.many"
        assert found.values["count"] / found.values["subjects"] == pytest.approx(share, abs=0.2)
    assert not own_rows(either_way(old, cohort(seed=1), **keys))


def test_a_few_dozen_rows_are_recognised_under_other_names_and_with_fewer_digits(either_way):
    old = simulated().assign(x=lambda rows: rows.x * np.pi)
    new = old.sample(48, random_state=0).round({"x": 3}).rename(columns={"z": "age", "x": "X"})
    new = new.assign(site=new.site.str.lower(), added=1).iloc[:, ::-1]
    assert own_rows(either_way(old, new, {"columns": {"z": "age"}})).code == "own_rows.many"


def test_a_small_overlap_is_a_note(second_file):
    old = simulated()
    found = own_rows(second_file(old, pd.concat([old[:50], simulated(950, seed=1)])))
    assert (found.code, found.verdict) == ("own_rows.few", "note")
    assert found.values["count"] == pytest.approx(50, abs=10)


def test_a_model_file_of_long_data_still_knows_a_part_of_them(model_file):
    old = simulated(80_000)
    assert not model_file(old, old[:300]).is_new
    assert not own_rows(model_file(old, simulated(5000, seed=1)))


@pytest.mark.parametrize("predictors", [["flag"], ["site", "flag"], ["z", "flag"], ["x"]])
def test_rows_that_coincide_by_chance_are_new(either_way, predictors):
    def numbered(seed):
        frame = simulated(seed=seed).round({"z": 0, "x": 1})
        return (frame.sort_values("y") if seed % 2 else frame).assign(id=range(400))

    for seed in range(4):
        assert not own_rows(either_way(numbered(seed), numbered(seed + 10), predictors=predictors))


def test_the_same_settings_with_fresh_outcomes_are_new(either_way):
    old = simulated().assign(id=range(400))
    again = old.assign(y=np.random.default_rng(5).binomial(1, expit(-0.4 + 0.9 * old.x)))
    assert not own_rows(either_way(old, again))


def test_matched_pairs_numbered_alike_in_both_files_are_new(second_file):
    old, new = (simulated(seed=seed)[["flag"]].assign(y=[0, 1] * 200, id=range(400)) for seed in (0, 1))
    assert not own_rows(second_file(old, new, predictors=["flag"]))


@pytest.mark.parametrize("other", ["id", "x", "name", "seen"])
def test_columns_outside_the_model_tell_rows_of_categories_apart(second_file, other):
    old = simulated().assign(
        id=range(400), name=[f"P{each}" for each in range(400)], seen=pd.date_range("2020", periods=400)
    )[["y", "site", "flag", other]]
    assert not second_file(old, old.sample(80, random_state=0), **CATEGORIES).is_new


def test_row_numbers_given_afresh_do_not_hide_a_subset(second_file):
    old = simulated().assign(id=range(400))
    assert not second_file(old, old.sample(80, random_state=0).assign(id=range(80)), **CATEGORIES).is_new


def test_typed_coefficients_and_predictions_reveal_the_whole_sample():
    old, new = simulated(), simulated(seed=1)
    task = task_for(old, study_of(predictors=["x", "flag"]))
    intercept, x, flag = task.fit.coefficients.round(3).tolist()
    typed = {"intercept": intercept, "coefficients": {"x": x, "flag": flag}}
    for existing in (typed, {"predictions": "risk"}):
        ours, theirs = (
            own_rows(validated(rows.assign(risk=expit(intercept + x * rows.x + flag * rows.flag)), existing))
            for rows in (old, new)
        )
        assert ours.code == "own_rows.whole_sample" and not theirs


@pytest.mark.parametrize("estimator", ["automatic", "firth"])
def test_a_model_file_without_a_sketch_knows_its_whole_sample(tmp_path, estimator):
    saved = task_for(simulated(60), study_of(estimator=estimator)).saved
    (file := tmp_path / "a.model.json").write_bytes(
        msgspec.json.encode(
            {key: value for key, value in msgspec.to_builtins(saved).items() if key != "sketch"}
        )
    )
    assert not validated(simulated(60), {"file": str(file)}).is_new
    assert validated(simulated(60, seed=1), {"file": str(file)}).is_new


def test_a_separated_model_that_is_right_about_strangers_is_not_accused():
    frame = simulated(100).assign(y=lambda rows: 1 * (rows.flag > 0))
    assert not own_rows(validated(frame, {"intercept": -20, "coefficients": {"flag": 40}}))


def test_a_released_sketch_still_knows_its_rows():
    index = np.arange(300)
    frame = pd.DataFrame({"x": np.sin(index), "z": np.cos(3 * index), "y": 1 * (index % 3 == 0)})
    file = FIXTURES / "format-1-sketch.model.json"
    assert own_rows(validated(frame[:150], {"file": str(file)})).code == "own_rows.many"


def test_the_finding_reaches_the_report_in_the_users_words(tmp_path):
    simulated()[:200].to_csv(file := tmp_path / "new.csv", index=False)
    study = study_of(sections=["external"], external={"file": str(file)}, words={"row": "loan"})
    assert "200 loans" in findings(results_for(simulated(), study), "own_rows")[0].text


def test_a_sketch_says_little_about_one_person():
    people = simulated(8000)
    sketch, design = task_for(people[:4000], study_of()).saved.sketch, task_for(people, study_of()).design
    lines = Lines(design.sample, design.values)
    true, other = (
        sketch.marks(joined(lines.keys(sketch.cells), y)) for y in (lines.events, 1 - lines.events)
    )
    assert true[:4000].mean() == pytest.approx(0.7, abs=0.025)
    assert [true[4000:].mean(), other[:4000].mean()] == pytest.approx([0.31, 0.31], abs=0.025)


def test_the_noise_comes_from_the_rows_and_not_from_the_seed():
    frame = simulated()
    first, again, short = (
        task_for(rows, study_of(seed=seed)).saved.sketch
        for rows, seed in ((frame, 1), (frame[::-1], 2), (frame[1:], 1))
    )
    assert first.bits == again.bits
    assert np.mean(first.flags != short.flags) == pytest.approx(2 * 0.3 * 0.7, abs=0.01)
