"""Reading the results."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QLabel,
    QScrollArea,
)

LEFT = Qt.MouseButton.LeftButton


def label_of(user, finding):
    labels = user.window.findChildren(QLabel)
    (label,) = [each for each in labels if each.isVisible() and each.text() == finding.text]
    return label


def test_a_click_on_a_finding_of_the_summary_opens_its_evidence(user, cohort):
    user.map(cohort.assign(same=1), predictors=["age", "same"])
    user.run("discrimination")
    (section,) = [each for each in user.window.runner.results.sections if each.id == "discrimination"]
    (ranking,) = [each for each in section.findings if each in user.window.runner.results.summary.findings]
    label = label_of(user, ranking)
    user.qtbot.mouseClick(label, LEFT)
    assert user.all("Discrimination", QScrollArea)
    user.read("Summary")
    user.window.resize(1366, 520)
    user.click("See the checks")
    (constant,) = [each for each in user.window.checks.prepared.findings if each.kind == "constant"]
    note = label_of(user, constant)
    user.qtbot.waitUntil(lambda: not note.visibleRegion().isEmpty())
