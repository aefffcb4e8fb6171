"""Every control can be reached and named without a mouse."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QSlider,
    QWidget,
)

from logitcheck.gui.widgets.canvas import ChartView

Key = Qt.Key
CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    ChartView,
)


def controls_in(window):
    """Those in sight that a user can work, without the parts of which Qt builds them."""
    found = [each for each in window.findChildren(QWidget) if isinstance(each, CONTROLS) and each.isVisible()]
    return [each for each in found if not isinstance(each, QHeaderView) and each.parent() not in found]


def check_keyboard(user, window):
    window.activateWindow()
    user.qtbot.waitUntil(lambda: QApplication.activeWindow() is window)
    user.unfold()
    controls, reached = controls_in(window), set()
    for _ in range(len(controls) + 12):
        user.qtbot.keyClick(QApplication.focusWidget() or window, Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert controls and [each for each in controls if not each.accessibleName()] == []
    # Tab stops at the current step or radio button, and the arrows lead to the others.
    wanted = [each for each in controls if each.isEnabled() and each.property("role") != "step"]
    wanted = [each for each in wanted if not isinstance(each, QRadioButton) or each.isChecked()]
    assert [each.accessibleName() for each in wanted if each not in reached] == []
    assert [each for each in reached if not each.accessibleName()] == []


def test_every_control_has_a_name_and_is_reached_by_tab(user, cohort):
    check_keyboard(user, user.window)
    user.map(cohort)
    user.select("Columns", "smoker")
    for number in "123":
        user.press(f"Ctrl+{number}")
        check_keyboard(user, user.window)
    user.run("decision")
    user.answers.append("First")
    user.press("Ctrl+K")
    for section in ("Summary", "Model", "Usefulness"):
        user.read(section)
        check_keyboard(user, user.window)
    user.answers += [user.folder / "cohort.csv"] * 2
    for opener in ("Compare…", "Calculator…", "Score a file…", "Validate on new data…"):
        user.click(opener)
        check_keyboard(user, QApplication.activeModalWidget())
        user.click("Close")
    user.go("Variables")
    user.choose("Task", "Validate a model made elsewhere")
    user.paste("age 0.1\nstage = late 0.2", "Paste the coefficients")
    for source in ("Coefficients", "A column of predictions", "A model file"):
        user.click(source)
        check_keyboard(user, user.window)


def test_no_two_commands_share_a_shortcut(user):
    keys = [key.toString() for action in user.window.findChildren(QAction) for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 15
