"""Reading the results."""

import shutil
from pathlib import Path

from PySide6.QtWidgets import QAbstractButton, QLabel, QScrollArea

from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.analysis.results import Answers
from logitcheck.report.export import FORMATS, export

FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_a_small_screen_shows_the_answers_and_steps_and_each_leads_to_its_evidence(user):
    user.window.commands.open_example(EXAMPLES["cohort"])
    user.settle()
    user.go("Variables")
    user.click("Run")
    results = user.window.runner.results
    buttons = user.find("What to do next").findChildren(QAbstractButton)
    assert buttons
    for view in (user.find("Conclusion"), user.find("Answers"), *buttons):
        user.qtbot.waitUntil(lambda view=view: view.visibleRegion().boundingRect() == view.rect())
    (answers,) = [block.answers for block in results.summary.blocks if isinstance(block, Answers)]
    titles = {section.id: section.title for section in results.sections}
    linked = [answer for answer in answers if answer.section]
    assert len(linked) == 6
    for answer in linked:
        user.click(f"Details: {answer.question}")
        assert user.all(titles[answer.section], QScrollArea)
        user.read("Summary")


def test_the_summary_of_a_format_1_project_shows_and_exports(user):
    user.open(Path(shutil.copy(FIXTURES / "format-1.logitcheck", user.folder)))
    user.go("Results")
    results = user.window.runner.results
    assert results.conclusion is None and results.summary.findings
    assert [each for each in results.summary.findings if each.text not in user.text] == []
    for extension in FORMATS:
        export(results, path := user.folder / f"report{extension}")
        assert path.stat().st_size


def test_the_warning_in_the_footer_leads_to_the_checks(user, cohort):
    user.map(cohort.head(30))
    user.window.resize(1366, 520)
    user.go("Run")
    (warning,) = [
        each
        for each in user.window.findChildren(QAbstractButton)
        if each.text().startswith("⚠") and each.isVisible()
    ]
    user.click(warning.accessibleName())
    texts = [each.text for each in user.window.checks.prepared.findings]
    labels = [each for each in user.window.findChildren(QLabel) if each.isVisible() and each.text() in texts]
    user.qtbot.waitUntil(lambda: any(not each.visibleRegion().isEmpty() for each in labels))
