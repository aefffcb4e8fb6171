"""The summary's conclusion, answers and next steps."""

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea

from logitcheck.analysis.results import Answer, Answers, Conclusion, NextStep, NextSteps, Section, Text
from logitcheck.analysis.study.edits import AddPredictors, SetOption
from logitcheck.analysis.study.remedy import Remedy

ADD_STAGE = "Add the stage"
NEW_DATA = "Test it on new data…"
BLOCKS = [
    Text("It predicts illness.", "lead"),
    Conclusion("needs_work", "Not ready: <b>age</b> & sex", "It misses a pattern."),
    Answers(
        [
            Answer("ranking", "Does it rank?", "no_concern", "Yes", "Well.", "AUC 0.76", "discrimination"),
            Answer(
                "elsewhere", "Does it hold elsewhere?", None, "Not tested", "Unknown.", section="external"
            ),
        ]
    ),
    NextSteps(
        [
            NextStep("Try the stage.", Remedy(ADD_STAGE, AddPredictors(("stage",)))),
            NextStep("Look at the ranking.", section="discrimination"),
            NextStep("Try other data.", command="new_data"),
        ]
    ),
]


@pytest.fixture
def reader(user, cohort):
    """Has a run whose summary holds one next step of each kind."""
    user.map(cohort)
    user.run("discrimination")
    runner = user.window.runner
    results = replace(runner.results, summary=Section("summary", "Summary", {}, BLOCKS))
    runner.latest = replace(runner.latest, results=results)
    runner.changed.emit()
    return user


def test_an_answer_leads_to_its_evidence_if_there_is_any(reader):
    assert BLOCKS[1].words in [label.text() for label in reader.find("Conclusion").findChildren(QLabel)]
    assert len(reader.find("Answers").findChildren(QAbstractButton)) == 1
    reader.click("Details: Does it rank?")
    assert reader.all("Discrimination", QScrollArea)


def test_a_step_with_a_remedy_changes_the_study_and_runs_it_again(reader):
    reader.click(ADD_STAGE)
    assert reader.window.runner.current.study.model.predictors == ("age", "smoker", "stage")


def test_a_remedy_waits_while_the_results_are_out_of_date(reader):
    reader.window.document.change(SetOption("seed", 9))
    assert not reader.find(ADD_STAGE).isEnabled()


def test_a_step_turns_to_a_section(reader):
    reader.click("Go to “Discrimination”")
    assert reader.all("Discrimination", QScrollArea)


def test_a_step_asks_for_new_data(reader, cohort):
    reader.give(reader.save(cohort, "later.csv"), NEW_DATA)
    assert reader.study.external.file.endswith("later.csv")
    assert reader.all("Run with this file")
