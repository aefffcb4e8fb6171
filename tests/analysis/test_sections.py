"""The contract that every section keeps, the summary, and the verdict rules."""

import re
from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd
import pytest
from exports import text_of
from reference import reference_study
from shared_files import needs_shared
from studies import answers, by_name, findings, prepared_for, results_for, section, simulated, study_of, table

from logitcheck.analysis.catalogue import chapters
from logitcheck.analysis.comparison import compare
from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.results import Chart, Results, Table, Text
from logitcheck.analysis.run import run
from logitcheck.report.export import FORMATS, export

QUICK = {"splits": {"repeats": 20}, "bootstrap": {"repeats": 20}}
NEVER = re.compile(
    r"\b(nan|inf|None|(?<!cross-)validated|TRIPOD compliant|optimal cut-off|federated|not estimable to)\b",
    re.ASCII,
)


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    """A study with every section."""
    file = tmp_path_factory.mktemp("private-folder") / "new.csv"
    simulated(seed=1).to_csv(file, index=False)
    keys = {
        "cross_validation": {"repeats": 1, "site": "site", "date": "years"},
        "subgroups": {"column": "flag"},
    }
    return study_of(
        sections=list(chapters()), external={"file": str(file)}, added_value=["z"], **keys, **QUICK
    )


@pytest.mark.parametrize("extension", FORMATS)
def test_every_section_reaches_every_output(everything, tmp_path, extension):
    results = results_for(simulated(), everything)
    assert [part.id for part in results.sections] == list(chapters())
    export(results, path := tmp_path / f"report{extension}")
    text = re.sub(r"\W", "", text_of(path))
    for part in results.parts:
        shown = [block.title for block in part.blocks if isinstance(block, Table)]
        if extension != ".xlsx":
            shown += [block.title for block in part.blocks if isinstance(block, Chart)]
            shown += [] if part is results.summary else [part.title]
        shown += [each.question for each in answers(results).values() if part is results.summary]
        assert shown and all(re.sub(r"\W", "", title) in text for title in shown), part.id
    assert "privatefolder" not in text


@pytest.mark.parametrize("counts", [False, True])
def test_every_section_leads_explains_and_round_trips(everything, counts):
    model = {"family": "poisson", "outcome": "count", "exposure": "years"} if counts else {}
    results = results_for(simulated(), everything.changed({"model": model}))
    for part in results.sections:
        roles = [block.role if isinstance(block, Text) else None for block in part.blocks]
        assert (roles[0], roles[-1]) == ("lead", "guide"), part.id
        assert all(
            len(row) == len(block.columns)
            for block in part.blocks
            if isinstance(block, Table)
            for row in block.rows
        )
    assert msgspec.json.decode(msgspec.json.encode(results), type=Results) == results


@pytest.mark.parametrize("name", chapters())
def test_every_section_can_be_cancelled_in_its_midst_and_then_rerun(everything, name, monkeypatch):
    study = everything.changed({"sections": [name]})

    def attempt(patience):
        """The prepared data after a run that is cancelled at that check, and the checks before delivery."""
        prepared, checks, delivered = prepared_for(simulated(), study), [], []

        class Impatient(Job):
            def check(self):
                checks.append(None)
                if len(checks) > patience:
                    raise Cancelled

        with suppress(Cancelled):
            run(study, prepared, Impatient(threads=1), lambda part: delivered.append(len(checks)))
        return prepared, delivered

    _, [busy] = attempt(np.inf)
    with monkeypatch.context() as patch:
        patch.setitem(chapters(), name, replace(chapters()[name], develop=lambda task, draft: None))
        _, [idle] = attempt(np.inf)
    assert busy > idle, "the section never looks whether it is still wanted"
    prepared, delivered = attempt((idle + busy) // 2)
    assert not delivered
    assert run(study, prepared, Job()) == results_for(simulated(), study)


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"title": "Other"}, ""),
        ({"seed": 2}, "lrt discrimination splits bootstrap cross_validation calibration decision stability"),
        ({"coefficients": {"intervals": "wald"}}, "coefficients"),
        ({"lrt": {"holm": True}}, "lrt"),
        ({"splits": {"fitting_share": 0.5}}, "lrt splits"),
        ({"goodness_of_fit": {"groups": 5}}, "goodness_of_fit"),
        ({"bootstrap": {"repeats": 25}}, "bootstrap calibration decision stability"),
        ({"cross_validation": {"folds": 4}}, "cross_validation"),
        ({"decision": {"thresholds": [0.2]}}, "decision stability"),
        ({"sample_size": {"cox_snell": 0.1}}, "sample_size"),
        ({"subgroups": {"column": "site"}}, "subgroups"),
    ],
)
def test_changing_an_option_reruns_only_what_depends_on_it(everything, change, redone):
    prepared, changed = prepared_for(simulated(), everything), everything.changed(change)
    before, after = (run(study, prepared, Job()) for study in (everything, changed))
    pairs = zip(before.sections, after.sections, strict=True)
    assert {new.id for old, new in pairs if old.blocks is not new.blocks} == {*redone.split(), "external"}
    assert after == results_for(simulated(), changed)


def test_a_failing_section_becomes_a_finding_and_the_others_go_on(monkeypatch):
    monkeypatch.setitem(chapters(), "lrt", replace(chapters()["lrt"], develop=lambda task, draft: 1 / 0))
    study = study_of(sections=["lrt", "discrimination"])
    results = run(study, prepared_for(simulated(), study), Job())
    assert [finding.code for finding in section(results, "lrt").findings] == ["failure.section_failed"]
    assert section(results, "discrimination").metrics["auc"] > 0.5


@pytest.mark.parametrize("seed", [*range(60), 100, 358])
def test_small_and_strange_data_end_in_a_sound_report_or_a_refusal(seed):
    from logitcheck.analysis.errors import InputError

    random = np.random.default_rng(seed)

    def pick(*options):
        return options[random.integers(len(options))]

    rows = pick(6, 12, 25, 80)
    frame = simulated(rows, seed).assign(n=random.integers(1, pick(3, 500), rows), id=np.arange(rows) // 2)
    frame["y"] = pick(frame.y, 1 * (frame.x > 0), 1 * (frame.index < 2), frame.y * (frame.site != "A"))
    frame["z"] = pick(frame.z, frame.z.round(-1), np.exp(frame.z / 3), frame.x * 2)
    frame["count"] *= pick(1, 1, 300, frame.site != "A")
    model = pick(
        {},
        {},
        {"weights": "n"},
        {"trials": "n"},
        {"family": "poisson", "outcome": "count", "exposure": "years"},
    )
    model |= pick(
        {}, {"selection": "backward"}, {"estimator": "firth"}, {"subject": "id"}, {"splines": {"x": 3}}
    )
    model |= pick(
        {},
        {"predictors": ["x"]},
        {"interactions": [["x", "site"]]},
        {"predictors": ["x", "flag"], "added_value": ["x", "flag"]},
    )
    keys = {
        "cross_validation": {"repeats": 1, "folds": 3, "site": "site", "date": "years"},
        "subgroups": {"column": "site"},
    }
    try:
        results = results_for(
            frame, study_of(sections=list(chapters().keys() - {"external"}), **model, **keys, **QUICK)
        )
    except InputError as refusal:
        assert refusal.kind in (
            "too_many_parameters",
            "outcome_constant",
            "few_subjects",
            "outcome_copy",
            "spline",
        )
        return
    assert msgspec.json.decode(msgspec.json.encode(results), type=Results) == results
    words = [getattr(block, "text", "") for part in results.parts for block in part.blocks]
    words += [f"{each.sentence} {each.figure}" for each in answers(results).values()]
    assert not NEVER.findall(" ".join(words))
    assert not (results.conclusion == "promising" and "concern" in results.answers.values())


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_runs(name):
    results = results_for(None, EXAMPLES[name].study.changed(QUICK))
    assert findings(results, "ranking")[0].code in ("ranking.ranks", "ranking.weakly")


def test_findings_about_the_data_and_the_fit_appear_whichever_sections_are_chosen():
    frame = simulated()
    frame.loc[frame.site == "C", "y"], frame.loc[:49, "x"] = 0, None
    results = results_for(frame, study_of(sections=[]))
    assert {finding.kind for finding in results.summary.findings} >= {"separation", "rows_dropped"}
    assert [key for key, verdict in results.answers.items() if verdict] == ["data", "ranking", "calibration"]


def test_the_data_section_matches_pandas():
    frame = simulated()
    frame.loc[:9, "x"] = None
    part = section(
        results_for(
            frame, study_of(sections=["data"], data={"keep": [{"column": "z", "rule": ">=", "value": 40}]})
        ),
        "data",
    )
    adults = frame[frame.z >= 40]
    used = adults.dropna()
    assert [row[1] for row in table(part, "flow").rows] == [
        400,
        len(adults) - 400,
        len(used) - len(adults),
        len(used),
    ]
    by_outcome, rows = used.groupby("y").x.agg(["mean", "std"]), by_name(part, "characteristics")
    gap = by_outcome["mean"].diff()[1] / np.sqrt((by_outcome["std"] ** 2).mean())
    assert rows["x, mean and SD"] == pytest.approx(
        [used.x.mean(), used.x.std(), *by_outcome.to_numpy().ravel(), gap]
    )
    assert rows["site = B"][4] == pd.crosstab(used.site, used.y)[1]["B"]
    assert by_name(part, "kept_and_dropped")["z, mean and SD"][2] == pytest.approx(
        adults.z[adults.x.isna()].mean()
    )


def test_the_methods_cite_only_what_was_used():
    def references(**keys):
        return results_for(simulated(), study_of(**keys, **QUICK)).appendix.blocks[3].text

    assert "Firth" not in references() and "Vickers" in references()
    assert "Firth" in (short := references(estimator="firth", sections=["splits"])) and "Vickers" not in short


@needs_shared
def test_the_summaries_of_noise_and_of_separated_data():
    noise, separated = (results_for(None, reference_study(name)) for name in ("noise", "endometrial"))
    assert (noise.conclusion, separated.conclusion) == ("do_not_use", "needs_work")
    assert findings(separated, "separation")[0].values["cause"] == {
        "code": "separation.with_only_events",
        "levels": ["NV = 1"],
    }


def test_runs_are_tested_against_each_other_only_when_nested_on_the_same_rows():
    frame = simulated().assign(gappy=lambda rows: rows.z.where(rows.index > 5))
    models = {
        "small": {"predictors": ["x"], "columns": {"x": {"per": 2}}},
        "large": {"predictors": ["site", "x"]},
        "bent": {"predictors": ["x"], "splines": {"x": 3}},
        "other rows": {"predictors": ["x", "gappy"]},
    }
    runs = {name: results_for(frame, study_of(**model, **QUICK)) for name, model in models.items()}
    part = compare(runs)
    tests = table(part, "nested").rows
    assert [row[:2] for row in tests] == [["large", "small"], ["bent", "small"]]
    assert tests[0][2:] == pytest.approx(by_name(section(runs["large"], "lrt"), "lrt")["site"][2:5])
    assert by_name(part, "runs")["large"][2] == section(runs["large"], "coefficients").metrics["aic"]
    assert part.findings[0].kind == "different_rows"
