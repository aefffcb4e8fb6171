"""The project file: what goes in comes out, and anything else gets a message."""

import json
import random
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from studies import results_for, section, simulated, study_of

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.analysis.data.load import load
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Chart, Table
from logitcheck.analysis.run import run
from logitcheck.analysis.saving import project_file
from logitcheck.analysis.saving.migrations import VERSION
from logitcheck.analysis.saving.project import Project, Run, Work, declared
from logitcheck.analysis.saving.project_file import packed, read_project
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.tasks.prepare import prepare
from logitcheck.main import main

FIXTURES = Path(__file__).parent.parent / "fixtures"


def project_of(study, results=None):
    external = load(study.external, Job()) if study.external.file else None
    work = Work(study, load(msgspec.structs.replace(study.data, missing={}), Job()), external)
    return Project(work, results and Run(results, work.inputs))


def opened(content, folder):
    (folder / "work.logitcheck").write_bytes(content)
    return read_project(folder / "work.logitcheck", folder / "store", Job())


def members_of(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def with_manifest(content, change):
    members = members_of(content)
    manifest = json.loads(members["project.json"])
    change(manifest)
    return zipped(members | {"project.json": json.dumps(manifest)})


@pytest.fixture(scope="module")
def content():
    study = EXAMPLES["smoking"].study.changed({"sections": ["coefficients"]})
    return packed(project_of(study, results_for(None, study)), None, Job())


@pytest.mark.parametrize("example", ["cohort", "visits"])
def test_results_come_back_number_for_number(example, tmp_path):
    few = {"splits": {"repeats": 10}, "bootstrap": {"repeats": 20}}
    study = EXAMPLES[example].study.changed(few)
    project = project_of(study, results_for(None, study))
    back = opened(packed(project, tmp_path, Job()), tmp_path)
    assert json.loads(msgspec.json.encode(back.latest)) == json.loads(msgspec.json.encode(project.latest))
    assert back.work.is_asking(back.latest.results.study, back.latest.inputs)


def test_a_labelled_and_linked_table_comes_back_whole(tmp_path):
    frame = simulated(60).assign(id=range(60), day=pd.date_range("2024-01-01", periods=60).date, none=None)
    frame.loc[3, ["x", "day"]] = None
    labels = {
        "column_labels": {"x": "Größe"},
        "variable_value_labels": {"flag": {0: "لا", 1: "a", 2: "Unused"}},
    }
    pyreadstat.write_sav(frame, tmp_path / "a.sav", **labels)
    frame[["id"]].head(50).assign(score=999, when="2020-02-03 04:05").to_csv(tmp_path / "b.csv", index=False)
    link = {"file": str(tmp_path / "b.csv"), "key": "id"}
    project = project_of(study_of(data={"file": str(tmp_path / "a.sav"), "link": link}))
    table, back = project.work.table, opened(packed(project, tmp_path, Job()), tmp_path).work
    pd.testing.assert_frame_equal(back.table.frame, table.frame, check_index_type=False)
    assert (back.table.labels, back.table.codes) == (table.labels, table.codes)
    assert msgspec.json.encode(back.table.notices) == msgspec.json.encode(table.notices)
    assert back.table.linked.matched.tolist() == table.linked.matched.tolist()
    assert (back.study, back.inputs) == (project.work.study, project.work.inputs)


def test_the_command_line_runs_a_project_whose_files_have_gone(tmp_path):
    folder = tmp_path / "private"
    folder.mkdir()
    simulated().assign(z=lambda frame: frame.z.mask(frame.index < 7, 999)).to_csv(
        folder / "a.csv", index=False
    )
    simulated(seed=1).to_csv(folder / "b.csv", index=False)
    study = study_of(
        data={"file": str(folder / "a.csv"), "missing": {"z": [999]}},
        external={"file": str(folder / "b.csv")},
        sections=["coefficients", "external"],
    )
    expected, content = results_for(None, study), packed(project_of(study), folder, Job())
    assert not any(b"private" in member for member in members_of(content).values())
    folder.rename(tmp_path / "gone")
    (tmp_path / "work.logitcheck").write_bytes(content)
    assert main(["run", str(tmp_path / "work.logitcheck"), "--out", str(tmp_path / "out.json")]) == 0
    metrics = {
        part["id"]: part["metrics"] for part in json.loads((tmp_path / "out.json").read_bytes())["sections"]
    }
    assert metrics["coefficients"]["n"] == 393
    assert metrics["external"] == section(expected, "external").metrics


def test_the_command_line_refuses_a_damaged_project(content, tmp_path, capsys):
    (tmp_path / "work.logitcheck").write_bytes(content[:-40])
    assert main(["run", str(tmp_path / "work.logitcheck"), "--out", str(tmp_path / "out.json")]) == 2
    assert "work.logitcheck is damaged" in capsys.readouterr().err


def test_a_logo_travels_inside_and_is_unpacked_only_into_the_store(tmp_path):
    (logo := tmp_path / "logo.png").write_bytes(b"picture")
    study = EXAMPLES["smoking"].study.changed({"report": {"logo": str(logo)}})
    content = packed(project_of(study), tmp_path, Job())
    assert Path(opened(content, tmp_path).work.study.report.logo).read_bytes() == b"picture"
    for name in ("../escaped.png", str(logo)):
        changed = with_manifest(content, lambda top, name=name: top["study"]["report"].update(logo=name))
        back = opened(zipped(members_of(changed) | {"../escaped.png": b"x"}), tmp_path)
        assert Path(back.work.study.report.logo).resolve().is_relative_to((tmp_path / "store").resolve())


def test_a_newer_format_is_refused_and_newer_choices_are_named(content, tmp_path):
    with pytest.raises(InputError, match="saved by a newer Logitcheck"):
        opened(with_manifest(content, lambda top: top.update(version=VERSION + 1, study=[])), tmp_path)
    back = opened(with_manifest(content, lambda top: top["study"]["model"].update(ridge=1)), tmp_path)
    assert (back.ignored, back.work.study.model.outcome) == (("model.ridge",), "cases")


@pytest.mark.parametrize(
    ("module", "limit", "member"),
    [(project_file, "_LARGEST_TEXT", "pasted.txt"), (limits, "EXPANDED_BYTES", "data/cells.parquet")],
)
def test_a_project_that_unpacks_to_too_much_is_refused(content, tmp_path, monkeypatch, module, limit, member):
    monkeypatch.setattr(module, limit, 10**6)
    with pytest.raises(InputError, match="unpacks to more than"):
        opened(zipped(members_of(content) | {member: bytes(2 * 10**6)}), tmp_path)


def test_a_table_of_too_many_rows_is_refused_before_it_is_unpacked(content, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 1000)
    pq.write_table(pa.table({"row": [1] * 1001}), file := BytesIO())
    with pytest.raises(InputError, match="more than 1,000 rows"):
        opened(zipped(members_of(content) | {"data/rows.parquet": file.getvalue()}), tmp_path)


def garbled(content, dice):
    at = dice.randrange(len(content))
    return content[:at] + dice.choice([b"", dice.randbytes(dice.randint(1, 3)) + content[at + 2 :]])


def with_a_wrong_value(value, dice):
    if not (isinstance(value, dict | list) and value) or dice.random() < 0.15:
        return dice.choice([None, "", "x", -1, 1e300, [], {}, [[]], True])
    key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = with_a_wrong_value(value[key], dice)
    return value


def test_a_damaged_project_opens_or_is_refused_in_words(content, tmp_path):
    dice, members, refused = random.Random(7), members_of(content), 0
    for turn in range(600):
        name = dice.choice(list(members))
        if turn % 3 == 0:
            damaged = garbled(content, dice)
        elif turn % 3 == 1 and name.endswith(".json"):
            damaged = zipped(
                members | {name: json.dumps(with_a_wrong_value(json.loads(members[name]), dice))}
            )
        else:
            damaged = zipped(members | {name: garbled(members[name], dice)})
        try:
            assert len(opened(damaged, tmp_path).work.table.frame) == 16
        except InputError as error:
            assert "work.logitcheck" in str(error)
            refused += 1
    assert 400 < refused < 600


def test_a_project_of_format_1_opens_whole(tmp_path):
    project = read_project(FIXTURES / "format-1.logitcheck", tmp_path, Job())
    work, results = project.work, project.latest.results
    assert not project.ignored
    assert (work.study.model.outcome, work.study.model.trials) == ("cases", "people")
    assert (work.table.frame.shape, work.table.frame.people.sum()) == ((16, 4), 8419)
    assert [each.name for each in project.kept] == ["Smoking alone"]
    assert work.is_asking(results.study, project.latest.inputs)
    assert {Table, Chart} <= {type(block) for part in results.parts for block in part.blocks}
    assert results.model and results.likelihood.parameters == 9
    study = work.study.changed({"sections": ["coefficients"]})
    again = run(study, prepare(study, work.table, Job()), Job())
    assert again.likelihood.value == pytest.approx(results.likelihood.value)
    assert project.kept[0].results.likelihood.parameters == 2


@pytest.fixture
def remedied(tmp_path):
    """A simulated cohort with gaps, a whole-number grade, an external file and findings with remedies."""
    return read_project(FIXTURES / "format-1-remedies.logitcheck", tmp_path, Job())


def studies_after(findings, study):
    return {finding.kind: finding.remedy.edit.apply(study) for finding in findings if finding.remedy}


def test_a_project_of_format_1_keeps_its_gaps_its_runs_and_its_new_data(remedied):
    work, frame = remedied.work, remedied.work.table.frame
    assert not remedied.ignored
    assert (frame.shape, work.new_table.frame.shape) == ((160, 6), (80, 6))
    assert list(frame.index[frame.age.isna()]) == [7, 42]
    assert set(frame.grade) == {1, 2, 3, 4}
    assert work.is_asking(remedied.latest.results.study, remedied.latest.inputs)
    [kept] = remedied.kept
    assert (kept.name, kept.results.study.model.predictors) == ("Dose and grade", ("dose", "grade"))
    assert kept.results.likelihood.value == pytest.approx(-105.611356039)
    assert section(remedied.latest.results, "external").metrics["auc"] == pytest.approx(0.665413534)


def test_a_project_of_format_1_gives_the_same_model_again(remedied):
    work, saved = remedied.work, remedied.latest.results
    prepared = prepare(work.study, declared(work.table, work.study.data), Job())
    again = run(work.study, prepared, Job(), new_data=work.new_table)
    # The incomplete rows stay out, and the grade stays one number.
    assert (again.likelihood.subjects, again.likelihood.parameters) == (156, 7)
    for name in "coefficients", "external":
        before, now = section(saved, name).metrics, section(again, name).metrics
        assert {key: now[key] for key in before} == pytest.approx(before)


def test_the_remedies_of_format_1_make_the_studies_that_they_made(remedied, tmp_path):
    study = remedied.work.study
    merge = {"columns": {"site": {"merge": {"North": ["North", "North."]}}}}
    of_reading = {
        "similar_labels": study.changed(merge),
        "suspected_missing_code": study.changed({"data": {"missing": {"weight": [-99, "999"]}}}),
    }
    of_results = of_reading | {
        "non_linear": study.changed({"model": {"splines": {"dose": 4}}}),
        "influential": study.changed({"data": {"omit_rows": [9]}}),
        "rare_level": study.changed(
            {"columns": {"site": {"merge": {"North. or South": ["North.", "South"]}}}}
        ),
        "conditions_differ": study.changed(
            {"external": {"keep": [{"column": "dose", "rule": ">", "value": -1.95}]}}
        ),
    }
    saved_again = opened(packed(remedied, tmp_path, Job()), tmp_path)
    for project in remedied, saved_again:
        notices = declared(project.work.table, study.data).notices
        assert studies_after((notice.finding for notice in notices), study) == of_reading
        summary, *sections = project.latest.results.parts
        assert studies_after(summary.findings, study) == of_results
        assert studies_after((each for part in sections for each in part.findings), study) == of_results


def test_a_notice_of_format_1_keeps_its_remedy_before_any_code_is_declared(remedied):
    after = studies_after((notice.finding for notice in remedied.work.table.notices), Study())
    assert after["suspected_missing_code"].data.missing == {"weight": ("-99", "999")}
