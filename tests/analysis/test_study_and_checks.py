"""Study files, recoding, and the checks before fitting."""

import random
import re
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest
from studies import by_name, prepared_for, results_for, section, simulated, study_of, task_for

from logitcheck.analysis.design.matrix import distinct_rows
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.saving.study_file import read_study, write_study
from logitcheck.analysis.study.choices import Study

SMALLEST = '[data]\nfile = "d.csv"\n[model]\noutcome = "y"\npredictors = ["x"]\n'
COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}


def read(tmp_path, text):
    (tmp_path / "study.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_study(tmp_path / "study.toml")


def test_a_study_round_trips_with_relative_paths(tmp_path):
    name = 'age "now" \\ 年齢\t'
    study = study_of(
        title="α = 1\nβ",
        predictors=[name],
        event=True,
        data={
            "file": str(tmp_path / "in" / "d.csv"),
            "keep": [{"column": name, "rule": "is", "value": ["a", 1]}],
        },
        columns={name: {"per": 1e-7, "merge": {"a b": ["a", 2.5]}}},
        existing={},
    )
    write_study(study, tmp_path / "study.toml")
    assert 'file = "in/d.csv"' in (tmp_path / "study.toml").read_text("utf-8")
    assert read_study(tmp_path / "study.toml") == study


def test_notepads_byte_order_mark_and_line_ends_are_fine(tmp_path):
    assert read(tmp_path, SMALLEST.replace("\n", "\r\n").encode("utf-8-sig")) == read(tmp_path, SMALLEST)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SMALLEST + 'predictor = ["z"]', "“predictor” is not a key of .model.. Did you mean “predictors”"),
        ("sed = 1\n" + SMALLEST, "Did you mean “seed”"),
        (SMALLEST + "[columns.age]\nunits = 'y'", "Did you mean “unit”"),
        (
            SMALLEST + "[splits]\nfitting_share = 75",
            "splits.fitting_share is wrong: expected a number <= 0.95",
        ),
        (SMALLEST.replace('["x"]', '"x"'), "model.predictors is wrong: expected a list in square brackets"),
        (SMALLEST.replace('"y"', "“y”"), "line 4"),
        (SMALLEST.encode("utf-16"), "not UTF-8"),
        ("", "names no data"),
    ],
)
def test_a_faulty_study_names_the_fault(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("keys", "hint"), [({"sections": ["split"]}, "splits"), ({"estimator": "frith"}, "firth")]
)
def test_a_misspelt_section_or_estimator_is_refused_with_the_nearest(keys, hint):
    with pytest.raises(InputError, match=f"Did you mean “{hint}”") as refusal:
        results_for(simulated(), study_of(**keys))
    assert refusal.value.remedy.edit.apply(study_of(**keys)) == study_of()


def test_a_mangled_study_ends_in_results_or_a_message(tmp_path):
    lines = """
        seed = 1
        sections = ["coefficients", "decision"]
        [data]
        file = "d.csv"
        missing = { x = [0] }
        keep = [{ column = "z", rule = ">", value = 30 }]
        omit_rows = [3]
        [columns.z]
        per = 10
        cut = 50
        [columns.site]
        merge = { AB = ["A", "B"] }
        order = ["C"]
        [model]
        outcome = "y"
        event = 1
        predictors = ["x", "z", "site"]
        interactions = [["x", "site"]]
        splines = { x = 3 }
        groups = { g = ["x", "z"] }
        reference = { site = "C" }
        [bootstrap]
        repeats = 20
        [decision]
        thresholds = [0.2]
    """.strip().splitlines()
    values = ["0", "-1", "nan", "inf", "1e308", '""', '"x"', '"site"', "[]", "{}", "true", "2024-01-01"]
    values += ["[[]]", '["x", "x"]', '{ "" = [] }']
    generator, frame, refused = random.Random(0), simulated(80), 0
    for _ in range(250):
        mangled, at = list(lines), generator.randrange(len(lines))
        head = mangled[at].rpartition("=")[0] if generator.random() < 0.5 else mangled[at].partition("=")[0]
        mangled[at] = head and f"{head}= {generator.choice(values)}" + " }" * ("{" in head) + "]" * (
            "[{" in head
        )
        try:
            results_for(frame, read(tmp_path, "\n".join(mangled)))
        except InputError:
            refused += 1
    assert 0 < refused < 250


def test_the_sentence_confirms_the_mapping():
    frame = simulated().assign(chd=lambda rows: rows.y.map({0: "No", 1: "Yes"}))
    assert (
        prepared_for(frame, study_of(outcome="chd")).sentence
        == f"Predicting chd = Yes: {frame.y.sum()} of 400 rows, 4 parameters"
    )


@pytest.mark.parametrize(
    ("change", "keys", "message"),
    [
        ({}, {"outcome": ""}, "Choose the outcome"),
        ({}, {"predictors": []}, "at least one predictor"),
        ({}, {"predictors": ["Site"]}, "no column called “Site”. Did you mean “site”"),
        ({}, {"categorical": ["flags"]}, "Did you mean “flag”"),
        ({}, {"predictors": ["x", "y"]}, "“y” is chosen twice"),
        ({}, {"interactions": [["x", "flag"]]}, "“flag” is in an interaction but is not a predictor"),
        ({}, {"outcome": "site", "predictors": ["x"]}, "“site” has 3 values"),
        ({"y": 1}, {}, "“y” is “1” in all 400 rows"),
        ({"y": lambda rows: rows.y + 1}, {}, "Say which value of “y” is the event to predict: 1 or 2"),
        ({}, {"event": "Yes"}, "“y” has no value “Yes”"),
        ({"z": lambda rows: 5 - 2 * rows.y}, {}, "“z” is a copy of the outcome"),
        ({"z": lambda rows: "P" + rows.index.astype(str)}, {}, "“z” has 400 different values"),
        ({"z": None}, {}, "No rows are left: missing z"),
        ({"z": "2020-01-31"}, {}, "“z” holds dates"),
        ({}, {"columns": {"x": {"log": True}}}, "“x” is zero or negative in .* first in row 3"),
        ({}, {"predictors": ["flag"], "splines": {"flag": 3}}, "too few different values"),
        ({}, {"trials": "flag"}, "“flag” is zero although “y” records events"),
        ({}, COUNTS | {"outcome": "z", "predictors": ["x"]}, "“z” is negative or not a whole number"),
        ({}, COUNTS | {"exposure": "x", "predictors": ["z"]}, "“x” is negative"),
        ({}, {"exposure": "years"}, "needs a Poisson model"),
        ({"n": 10**8}, {"weights": "n"}, "more than 999,999,999 subjects"),
        ({}, {"subject": "flag"}, "names only 2 subjects"),
        (
            {"z": lambda rows: rows.index % 300},
            {"categorical": ["z"], "interactions": [["z", "site"]]},
            "limit is 500",
        ),
    ],
)
def test_a_mapping_that_cannot_run_says_why(change, keys, message):
    with pytest.raises(InputError, match=message):
        prepared_for(simulated().assign(**change), study_of(**keys))


@pytest.mark.parametrize(
    ("kind", "change", "keys"),
    [
        ("constant", {"z": 1}, {}),
        ("aliased", {"z": lambda rows: 12 * rows.x}, {"interactions": [["x", "z"]]}),
        ("identifier", {"z": lambda rows: rows.index + 1000}, {}),
        ("rows_dropped", {"z": lambda rows: rows.z.where(rows.index > 99)}, {}),
        (
            "rare_level",
            {"site": lambda rows: ["V"] * 6 + ["W"] * 6 + list(rows.site[12:]), "y": np.arange(400) % 2},
            {"reference": {"site": "W"}},
        ),
        ("rate_unit", {"count": lambda rows: 1000 * rows["count"] / rows.years}, COUNTS | {"rate": True}),
    ],
)
def test_each_check_is_answered_by_its_remedy(kind, change, keys):
    frame, study = simulated().assign(**change), study_of(**keys)
    [finding] = [each for each in prepared_for(frame, study).findings if each.kind == kind]
    assert kind not in [each.kind for each in prepared_for(frame, finding.remedy.edit.apply(study)).findings]
    assert prepared_for(simulated(), study_of()).findings == []


def test_recoding_equals_changing_the_file():
    frame = simulated()
    recoded = {
        "count": {"cut": 2},
        "z": {"per": 10, "label": "Weight", "unit": "kg"},
        "years": {"log": True},
        "site": {"merge": {"AB": ["a", "B"]}, "order": ["C"]},
    }
    keep = [{"column": "x", "rule": "<", "value": 1}, {"column": "flag", "rule": "is not", "value": [1]}]
    study = study_of(
        outcome="count",
        event="≥ 2",
        predictors=["z", "years", "site"],
        columns=recoded,
        data={"keep": keep},
        sections=["coefficients"],
    )
    rows = by_name(section(results_for(frame, study), "coefficients"), "coefficients")
    assert list(rows) == ["(Intercept)", "Weight (per 10 kg)", "years (per doubling)", "site = AB"]
    edited = frame[(frame.x < 1) & (frame.flag != 1)]
    edited = pd.DataFrame(
        {
            "y": edited["count"] >= 2,
            "z": edited.z / 10,
            "x": np.log2(edited.years),
            "site": 1 * (edited.site != "C"),
        }
    )
    assert [row[0] for row in rows.values()] == pytest.approx(
        task_for(edited, study_of(predictors=["z", "x", "site"])).fit.coefficients
    )


def test_an_interaction_brings_the_lower_ones():
    design = prepared_for(
        simulated(), study_of(predictors=["x", "z", "flag"], interactions=[["x", "z", "flag"]])
    ).model
    assert list(map(len, design.terms)) == [1, 1, 1, 2, 2, 2, 3]


@pytest.mark.parametrize("seed", range(10))
def test_distinct_rows_match_numpy(seed):
    table = np.random.default_rng(seed).integers(0, [3, 1, 40, 2], (150, 4)) / 2
    number, example = distinct_rows(table.T, 150, Job())
    rows, want = np.unique(table, axis=0, return_inverse=True)
    assert number.tolist() == want.tolist() and table[example].tolist() == rows.tolist()


def test_parallel_work_keeps_its_order_and_passes_on_the_first_real_error():
    job = Job(threads=3)
    assert (
        job.map(lambda item: job.map(lambda other: item * other, range(4)), range(9))
        == np.outer(range(9), range(4)).tolist()
    )
    with pytest.raises(ZeroDivisionError):
        job.map(lambda item: 1 / (item - 5), range(50))
    job.cancel()
    with pytest.raises(Cancelled):
        job.map(str, range(5))


def test_the_manual_names_every_key_of_a_study():
    manual = (Path(__file__).parents[2] / "docs" / "study-file.md").read_text("utf-8")
    tables = msgspec.json.schema(Study)["$defs"].values()
    keys = {key for table in tables for key in table["properties"]}
    assert {key for key in keys if not re.search(rf"[`\[.]{key}[`\]. ]|[{{,] {key} =", manual)} == set()


def test_time_at_risk_that_a_poisson_model_leaves_out_is_offered_as_its_exposure():
    frame = simulated().rename(columns={"years": "Person-years"})
    study = study_of(family="poisson", outcome="count")
    [finding] = prepared_for(frame, study).findings
    assert finding.remedy.edit.apply(study).model.exposure == "Person-years"
    assert prepared_for(frame, finding.remedy.edit.apply(study)).findings == []
    assert prepared_for(simulated(), study).findings == []
