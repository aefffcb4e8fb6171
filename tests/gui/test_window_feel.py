"""Themes, charts, sorting, the keyboard, the manual and what is remembered."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QScrollArea,
    QSlider,
    QTableView,
    QTextBrowser,
    QToolTip,
    QWidget,
)

from logitcheck.analysis.results import Axis, Bars, Box, Boxes, Chart, Curves, Estimate, Forest, Series
from logitcheck.gui.shell import manual
from logitcheck.gui.shell.window import Window
from logitcheck.gui.widgets import dialogs, theme
from logitcheck.gui.widgets.blocks import block_view
from logitcheck.gui.widgets.canvas import ChartView
from logitcheck.gui.widgets.dialogs import file_to_save

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
CURVE = Curves(
    [Series("<b>", [0, 0.5, 1], [0, 0.25, 1])], Axis("Dose", (0, 1)), Axis("Risk", (0, 1), "percent")
)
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


def shown(user, *plots):
    figure = block_view(Chart("id", "Chart", "A chart", list(plots)), print)
    dialogs.show_sheet(user.window, "Chart", figure, width=900)
    view = figure.findChild(ChartView)
    user.qtbot.waitUntil(lambda: view.findChild(QWidget) is not None)
    return view


def place(view, x, y):
    """Where the first plot shows these values."""
    canvas = view.findChild(QWidget)
    across, up = canvas.figure.axes[0].transData.transform((x, y)) / canvas.device_pixel_ratio
    return canvas.mapToParent(QPoint(round(across), round(canvas.height() - up)))


@pytest.mark.parametrize(
    ("plot", "at", "words"),
    [
        (CURVE, (0.51, 0.26), "<b>\nDose: 0.5000\nRisk: 25.0%"),
        (
            Forest([Estimate("Age", 1), Estimate("Sex", 2.0, 1.5, 3.0)], Axis("Odds ratio", scale="log")),
            (2, 0.24),
            "Sex\nOdds ratio: 2.000 (1.500 to 3.000)",
        ),
        (Bars(["A", "B"], {"Gain": [1.5, 2.5]}, Axis()), (1, 0.08), "A\nGain: 1.500"),
        (Boxes([Box("Fit", [1, 2, 3, 4, 5])], Axis()), (0, 3), "Upper quartile: 4\nMedian: 3"),
    ],
)
def test_a_chart_gives_the_values_under_the_pointer(user, monkeypatch, plot, at, words):
    view, tips = shown(user, plot), []
    monkeypatch.setattr(QToolTip, "showText", lambda point, text, widget: tips.append(text))
    QTest.mouseMove(view.window().windowHandle(), view.mapTo(view.window(), place(view, *at)))
    user.qtbot.waitUntil(lambda: any(tips))
    text = QTextDocument()
    text.setHtml(tips[-1])
    assert words in text.toPlainText()


def test_a_chart_zooms_by_mouse_and_keys(user):
    view = shown(user, CURVE, CURVE)
    start, end = place(view, 0.2, 0.9), place(view, 0.6, 0.5)
    user.qtbot.mousePress(view, LEFT, pos=start)
    user.qtbot.mouseRelease(view, LEFT, pos=end)
    first, second = view.findChild(QWidget).figure.axes
    assert (*first.get_xlim(), *first.get_ylim()) == pytest.approx((0.2, 0.6, 0.5, 0.9), abs=0.01)
    assert second.get_xlim() == (0, 1)
    user.click("Reset the zoom of Chart")
    for key in (Key.Key_Plus, Key.Key_Right):
        user.qtbot.keyClick(view, key)
    assert view.chart.plots[0].x.limits == pytest.approx((0.29, 0.99))
    user.qtbot.keyClick(view, Key.Key_0)
    assert view.chart.plots == [CURVE, CURVE] and not user.all("Reset the zoom of Chart")


def test_charts_follow_the_theme(user):
    view = shown(user, CURVE)
    for caption, colours in (("Dark", theme.DARK), ("Light", theme.LIGHT)):
        user.menu("View", "Theme", caption)
        canvas = view.findChild(QWidget)
        user.qtbot.waitUntil(
            lambda c=canvas, t=colours: c.grab().toImage().pixelColor(2, 2).name() == t.paper
        )
        assert QApplication.palette().window().color().name() == colours.window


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


def test_a_click_on_a_finding_of_the_summary_opens_its_evidence(user, cohort):
    user.map(cohort.assign(same=1), predictors=["age", "same"])
    user.run("discrimination")
    (label,) = [each for each in user.window.findChildren(QLabel) if "than chance" in each.text()]
    user.qtbot.mouseClick(label, LEFT)
    assert user.all("Discrimination", QScrollArea)
    user.read("Summary")
    user.window.resize(1366, 520)
    user.click("See the checks")
    (note,) = [
        each for each in user.window.findChildren(QLabel) if each.isVisible() and "same value" in each.text()
    ]
    user.qtbot.waitUntil(lambda: not note.visibleRegion().isEmpty())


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


def test_f1_opens_the_manual_at_the_current_step_and_its_links_work(user):
    for number, title in enumerate(user.window.steps.titles, 1):
        user.go(title)
        user.press("F1")
        page = user.find("Manual", QTextBrowser)
        assert page.cursorForPosition(QPoint(30, 12)).block().text() == f"{number} {title}"
    page.anchorClicked.emit(QUrl("tutorial.md"))
    assert user.find("Pages").currentRow() == 0
    image = page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("images/results.png"))
    assert 0 < image.deviceIndependentSize().width() < page.viewport().width()
    user.click("Back")
    assert page.toPlainText().startswith("The window")


@pytest.mark.parametrize("page", manual.PAGES)
def test_every_link_and_image_in_the_manual_leads_somewhere(page):
    text = (manual.FOLDER / page).read_text("utf-8")
    assert text.startswith("# ")
    for file, heading in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", text):
        target = manual.FOLDER / (file or page)
        assert target.is_file(), file
        if heading:
            assert heading in map(manual.anchor, re.findall("^#+ (.*)", target.read_text("utf-8"), re.M))


def test_the_size_of_the_window_and_the_last_folder_are_remembered(user, monkeypatch):
    user.window.resize(780, 560)
    size = user.window.size()
    user.window.close()
    user.qtbot.addWidget(again := Window())
    assert again.size() == size

    def choose(chooser):
        starts.append(chooser.directory().path())
        chooser.setDirectory(str(user.folder))
        return True

    starts = []
    monkeypatch.setattr(QFileDialog, "exec", choose)
    for _ in range(2):
        file_to_save(again, "Save", "report", ".pdf")
    assert starts[0] != starts[1] == user.folder.as_posix()


def test_the_details_of_an_error_can_be_copied(user):
    box = dialogs.tell(user.window, "Something went wrong", "Calm words", "Traceback: <1>")
    next(each for each in box.buttons() if each.text() == "Copy the details").click()
    assert QApplication.clipboard().text() == "Traceback: <1>" and box.isVisible()
    QApplication.clipboard().clear()
    box.accept()
