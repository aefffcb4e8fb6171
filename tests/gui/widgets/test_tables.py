"""Sorting and copying tables."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import (
    QApplication,
    QTableView,
)

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


def click_head(user, view, column):
    head = view.horizontalHeader()
    user.qtbot.mouseClick(head.viewport(), LEFT, pos=QPoint(head.sectionViewportPosition(column) + 20, 8))
    user.settle()


def test_a_table_sorts_by_value_and_is_copied_as_shown(user, cohort):
    user.map(cohort, predictors=["age", "smoker", "stage"])
    user.run()
    user.read("Model")
    view = next(each for each in user.window.findChildren(QTableView) if each.isVisible())
    rows = view.table.rows
    values = sorted(row[1] for row in rows if isinstance(row[1], float))
    click_head(user, view, 1)
    assert len(values) > 3 and [row[1] for row in view.table.rows][: len(values)] == values
    view.setCurrentIndex(view.model().index(0, 1))
    user.qtbot.keyClick(view, Key.Key_Return)
    assert view.table.rows[0][1] == values[-1]
    user.click(f"Copy {view.table.title}")
    assert QApplication.clipboard().text().split("\n")[1].startswith(view.model().index(0, 0).data())
    QApplication.clipboard().clear()
    click_head(user, view, 1)
    assert view.table.rows == rows


def test_the_preview_sorts_and_keeps_the_numbers_of_the_rows(user, cohort):
    user.open(user.save(cohort))
    view = user.find("Data preview")
    click_head(user, view, 3)
    assert float(view.model().index(0, 3).data()) == cohort.age.min()
    assert view.model().headerData(0, Qt.Orientation.Vertical) == str(cohort.age.idxmin() + 2)
    assert not user.window.isWindowModified()
