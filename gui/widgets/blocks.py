"""One view for each kind of block. A new section needs nothing here."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import Block, Chart, Finding, Table, Text
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.findings import ApplyRemedy, finding_view
from logitcheck.gui.widgets.layout import Item, line, panel
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.tables import TableView, copy_table
from logitcheck.gui.widgets.text import Label
from logitcheck.report.export import save_chart, save_table

_TABLE_FORMATS = {".csv": "CSV"}
_CHART_FORMATS = {".png": "PNG, 300 dpi", ".svg": "SVG", ".pdf": "PDF"}


def block_view(block: Block, apply_remedy: ApplyRemedy) -> QWidget:
    match block:
        case Text():
            return Label(block.text, block.role)
        case Finding():
            return finding_view(block, apply_remedy)
        case Table():
            return table_view(block)
        case Chart():
            return _chart_view(block)
    raise TypeError(f"Only the summary shows {type(block).__name__}")


def table_view(table: Table) -> QWidget:
    view = TableView(table)
    head = _head(
        view,
        table.title,
        lambda: copy_table(view.table),
        lambda path: save_table(view.table, path),
        _TABLE_FORMATS,
    )
    return _figure(head, view, Label(table.note, "muted"))


def _chart_view(chart: Chart) -> QWidget:
    from logitcheck.gui.widgets.canvas import ChartView, copy_chart  # a run has already loaded matplotlib

    view = ChartView(chart)
    head = _head(
        view,
        chart.title,
        lambda: copy_chart(view.chart),
        lambda path: save_chart(view.chart, path),
        _CHART_FORMATS,
    )
    hint = Label("Drag to zoom", "muted", wrap=False)
    reset = named(button("Reset zoom", view.reset, "link"), f"Reset the zoom of {chart.title}")
    reset.hide()
    view.zoomed.connect(hint.setHidden)
    view.zoomed.connect(reset.setVisible)
    head.insertWidget(1, hint)
    head.insertWidget(2, reset)
    return _figure(head, view)


def _figure(*items: Item) -> QWidget:
    figure = panel(*items, gap=4)
    figure.setContentsMargins(0, 6, 0, 6)
    return figure


def _head(
    view: QWidget, title: str, copy: Callable[[], None], save: Callable[[Path], None], formats: dict[str, str]
) -> QBoxLayout:
    """The title with Copy and Save, which a right click on the view also offers."""

    def save_as(suffix: str) -> None:
        try:
            if path := dialogs.file_to_save(view, "Save as", title, suffix):
                save(path)
        except InputError as error:
            dialogs.tell(view, "Not saved", str(error))

    saver = named(button("Save   ", role="link"), f"Save {title}")
    menu = QMenu(saver)
    for suffix, name in formats.items():
        menu.addAction(f"Save as {name}…").triggered.connect(lambda _=False, suffix=suffix: save_as(suffix))
    saver.setMenu(menu)
    view.addAction("Copy").triggered.connect(lambda: copy())
    view.addActions(menu.actions())
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    return line(Label(title, "strong"), named(button("Copy", copy, "link"), f"Copy {title}"), saver)
