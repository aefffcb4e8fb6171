"""Cancelling, closing, stale results, remedies and errors."""

import multiprocessing

import numpy as np
import pytest

from logitcheck.analysis import run as running
from logitcheck.analysis.data import load as loading
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Cancelled
from logitcheck.analysis.study import edits
from logitcheck.gui.workers.pool import pool


def test_results_are_stale_while_the_study_differs(user, cohort):
    user.map(cohort)
    user.run()
    user.go("Variables")
    user.select("Columns", "age")
    user.type("Unit", "years")
    user.go("Results")
    assert "Out of date" in user.text
    assert not user.find("Export PDF…").isEnabled()
    user.go("Variables")
    user.type("Unit", "")
    user.go("Results")
    assert "Out of date" not in user.text
    assert user.find("Export PDF…").isEnabled()


def test_a_predictor_unticked_and_ticked_again_leaves_the_results_current(user, cohort):
    user.map(cohort)
    user.run()
    user.go("Variables")
    user.tick("age", "age")
    assert not user.window.runner.stale


def test_cancel_stops_the_job_and_brings_back_the_previous_results(user, cohort, gate):
    user.map(cohort)
    user.run()
    previous = user.window.runner.results
    gate.guard(running, "run", 2)
    user.go("Run")
    user.click("Run", wait=False)
    user.qtbot.waitUntil(gate.reached.is_set)
    user.click("Cancel", wait=False)
    assert user.find("Export PDF…").isEnabled()
    with pytest.raises(Cancelled):
        gate.jobs[0].check()
    gate.release()
    assert user.window.runner.results is previous


def test_a_change_during_a_run_marks_what_arrives(user, cohort, gate):
    user.map(cohort)
    user.window.document.change(edits.SetOption("sections", ["coefficients"]))
    gate.guard(running, "run", 2)
    user.click("Run", wait=False)
    user.window.document.change(edits.SetOption("seed", 2))
    gate.release()
    user.settle()
    assert user.window.runner.results.study.seed == 1
    assert "Out of date" in user.text


@pytest.mark.parametrize("work", ["load", "run"])
def test_closing_abandons_the_work_under_way(user, cohort, gate, work):
    user.map(cohort)
    dataset = user.window.document.dataset
    if work == "load":
        gate.guard(loading, "load", 1)
        user.window.document.open(user.folder / "cohort.csv")
    else:
        gate.guard(running, "run", 2)
        user.click("Run", wait=False)
    user.qtbot.waitUntil(gate.reached.is_set, timeout=60_000)
    assert user.window.close()
    gate.release()
    assert (user.window.runner.results, user.window.document.dataset) == (None, dataset)


def test_closing_during_an_export_ends_its_process(user, cohort):
    user.map(cohort)
    user.run()
    user.answers.append(user.folder / "report.pdf")
    user.click("Export PDF…", wait=False)
    user.window.close()
    pool().waitForDone()
    assert not multiprocessing.active_children()
    assert [path.name for path in user.folder.iterdir()] == ["cohort.csv"]


def test_an_unwritable_path_is_explained_and_the_results_stay(user, cohort):
    user.map(cohort)
    user.run()
    user.answers.append(user.folder / "absent" / "report.pdf")
    user.click("Export PDF…")
    assert "report.pdf" in user.message
    assert user.find("Export PDF…").isEnabled()


def test_a_remedy_among_the_results_changes_the_study_and_runs_again(user, cohort):
    risk = 1 / (1 + np.exp(1.5 - ((cohort.age - 55) / 8) ** 2))
    user.map(cohort.assign(ill=(np.random.default_rng(1).random(400) < risk).astype(int)))
    user.run("goodness_of_fit")
    user.read("Goodness of fit")
    findings = user.window.runner.results.sections[-1].findings
    remedies = [each.remedy for each in findings if each.remedy]
    user.click(next(each.label for each in remedies if isinstance(each.edit, edits.SetSpline)))
    assert "age" in user.window.runner.current.study.model.splines


def test_a_refused_run_says_why(user, cohort, monkeypatch):
    def refuse(*arguments):
        raise InputError("The fit did not settle.")

    user.map(cohort)
    monkeypatch.setattr(running, "run", refuse)
    user.click("Run")
    assert "The fit did not settle." in user.text
    assert user.find("Run").isEnabled()
