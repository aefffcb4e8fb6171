"""The contract that every section keeps, the summary, and the verdict rules."""

import io
import re
import typing

import docx
import msgspec
import numpy as np
import openpyxl
import pandas as pd
import pypdf
import pytest
from reference import reference_study
from shared_files import needs_shared
from studies import by_name, findings, prepared_for, results_for, section, simulated, study_of, table

from logitcheck.analysis.comparison import compare
from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.analysis.drafting.catalogue import SECTIONS
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import Chart, Results, Table, Text
from logitcheck.analysis.run import run
from logitcheck.analysis.sections import lrt
from logitcheck.analysis.study.choices import SectionId
from logitcheck.report.export import FORMATS, export

QUICK = {"splits": {"repeats": 20}, "bootstrap": {"repeats": 20}}
NEVER = re.compile(
    r"\b(nan|inf|None|validated|TRIPOD compliant|optimal cut-off|federated)\b", re.IGNORECASE | re.ASCII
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
    return study_of(sections=list(SECTIONS), external={"file": str(file)}, added_value=["z"], **keys, **QUICK)


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    if path.suffix == ".docx":
        return " ".join(paragraph.text for paragraph in docx.Document(path).paragraphs)
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()))
        return " ".join(str(cell) for sheet in book for row in sheet.values for cell in row)
    return path.read_text("utf-8")


def test_the_catalogue_lists_every_section_id():
    assert list(SECTIONS) == list(typing.get_args(SectionId))


@pytest.mark.parametrize("extension", FORMATS)
def test_every_section_reaches_every_output(everything, tmp_path, extension):
    results = results_for(simulated(), everything)
    assert [part.id for part in results.sections] == list(SECTIONS)
    export(results, path := tmp_path / f"report{extension}")
    text = re.sub(r"\W", "", text_of(path))
    for part in results.parts:
        shown = [block.title for block in part.blocks if isinstance(block, Table)]
        if extension != ".xlsx":
            shown += [part.title, *(block.title for block in part.blocks if isinstance(block, Chart))]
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


@pytest.mark.parametrize("name", SECTIONS)
def test_every_section_can_be_cancelled_and_then_rerun(everything, name):
    study = everything.changed({"sections": [name]})
    prepared, checks = prepared_for(simulated(), study), iter(range(100_000))

    class Impatient(Job):
        def check(self):
            if next(checks) > 1:
                raise Cancelled

    with pytest.raises(Cancelled):
        run(study, prepared, Impatient())
    assert run(study, prepared, Job()) == results_for(simulated(), study)


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"title": "Other"}, ""),
        ({"seed": 2}, "lrt splits bootstrap cross_validation calibration decision stability"),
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
    monkeypatch.setattr(lrt, "build", lambda context, draft: 1 / 0)
    study = study_of(sections=["lrt", "discrimination"])
    results = run(study, prepared_for(simulated(), study), Job())
    assert "Likelihood-ratio tests could not be computed" in findings(results, "section_failed")[0].text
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
            frame, study_of(sections=list(SECTIONS.keys() - {"external"}), **model, **keys, **QUICK)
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
    assert not NEVER.findall(re.sub("Treat none|and none|its validated", "", " ".join(words)))


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_runs(name):
    results = results_for(None, EXAMPLES[name].study.changed(QUICK))
    assert findings(results, "ranking")[0].verdict == "no_concern"


def test_findings_about_the_data_and_the_fit_appear_whichever_sections_are_chosen():
    frame = simulated()
    frame.loc[frame.site == "C", "y"], frame.loc[:49, "x"] = 0, None
    summary = results_for(frame, study_of(sections=[])).summary
    assert {finding.kind for finding in summary.findings} == {"separation", "rows_dropped"}
    assert "Not assessed: overfitting, calibration" in summary.blocks[-1].text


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
    noise, separated = (results_for(None, reference_study(name)).summary for name in ("noise", "endometrial"))
    assert "The model shows no ability to predict." in noise.blocks[0].text
    assert "everyone has the event where NV = 1" in separated.findings[0].text
    assert "Firth" in separated.findings[0].text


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


def around(low, high):
    return Interval((low + high) / 2, low, high)


GOOD = around(0.9, 1.1)
OK, UNSURE, BAD = "no_concern", "too_little_data", "concern"


@pytest.mark.parametrize(
    ("finding", "verdict"),
    [
        (verdicts.ranking(around(0.501, 0.7), True, 10, ""), OK),
        (verdicts.ranking(around(0.501, 0.7), True, 9, ""), UNSURE),
        (verdicts.ranking(around(0.5, 0.7), True, 50, ""), BAD),
        (verdicts.ranking(Interval(0.95, 0.9, 1), True, 50, ""), OK),
        (verdicts.ranking(Interval(0.951, 0.9, 1), True, 50, ""), BAD),
        (verdicts.ranking(around(0.001, 0.3), False, 50, ""), OK),
        (verdicts.ranking(around(0, 0.3), False, 50, ""), BAD),
        (verdicts.overfitting(around(0.9, 1.1)), OK),
        (verdicts.overfitting(around(0.899, 1.1)), UNSURE),
        (verdicts.overfitting(around(0.6, 0.9)), UNSURE),
        (verdicts.overfitting(around(0.6, 0.899)), BAD),
        (verdicts.calibration(around(0.8, 1.2), around(0.8, 1.25), False, "", ""), OK),
        (verdicts.calibration(around(0.799, 1.2), GOOD, False, "", ""), UNSURE),
        (verdicts.calibration(around(0.8, 1.201), GOOD, False, "", ""), UNSURE),
        (verdicts.calibration(around(0.5, 0.799), GOOD, False, "", ""), BAD),
        (verdicts.calibration(around(1.201, 1.5), GOOD, False, "", ""), BAD),
        (verdicts.calibration(GOOD, around(0.799, 1.25), False, "", ""), UNSURE),
        (verdicts.calibration(GOOD, around(1.25, 1.5), False, "", ""), UNSURE),
        (verdicts.calibration(GOOD, around(1.251, 1.5), False, "", ""), BAD),
        (verdicts.calibration(GOOD, around(0.5, 0.799), False, "", ""), BAD),
        (verdicts.calibration(GOOD, GOOD, True, "", ""), BAD),
        (verdicts.validation_size(100, True), OK),
        (verdicts.validation_size(99, True), UNSURE),
        (verdicts.development_size(432, 432, "row"), OK),
        (verdicts.development_size(431, 432, "row"), UNSURE),
        (verdicts.usefulness({0.1: around(0.001, 0.1), 0.2: around(0.01, 0.1)}), OK),
        (verdicts.usefulness({0.1: around(0, 0.1), 0.2: around(0.01, 0.1)}), UNSURE),
        (verdicts.usefulness({0.1: around(-0.1, 0.001)}), UNSURE),
        (verdicts.usefulness({0.1: around(-0.1, 0), 0.2: around(0.01, 0.1)}), BAD),
    ],
)
def test_verdicts_on_both_sides_of_each_threshold(finding, verdict):
    assert finding.verdict == verdict
    assert bool(finding.next_step) == (verdict != OK)


@pytest.mark.parametrize(
    ("low", "high", "strays"),
    [(0.01, 0.081, False), (0.01, 0.079, True), (0.124, 0.2, False), (0.126, 0.2, True)],
)
def test_a_curve_strays_when_its_band_leaves_the_tolerance(low, high, strays):
    assert verdicts.strays(np.array([0.1]), np.array([low]), np.array([high])) == strays


@pytest.mark.parametrize(
    ("gaps", "only_events", "verdict"), [(20, False, "note"), (21, False, BAD), (10, True, BAD)]
)
def test_dropped_rows_are_a_concern_past_five_percent_or_with_an_unlike_outcome(gaps, only_events, verdict):
    frame = simulated().assign(y=np.arange(400) % 2)
    frame.loc[(frame.index[frame.y == 1] if only_events else frame.index)[:gaps], "x"] = None
    assert findings(results_for(frame, study_of(sections=[])), "rows_dropped")[0].verdict == verdict
