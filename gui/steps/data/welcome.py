"""The first screen: the two tasks, the examples and the recent files."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.data.examples import EXAMPLES, Example
from logitcheck.gui.state import preferences
from logitcheck.gui.steps.commands import StepCommands
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import Item, card, centred, panel, row, scrolled, stack
from logitcheck.gui.widgets.text import Label, tip


def welcome(commands: StepCommands) -> QWidget:
    fit = _task(
        "Fit and check a model",
        "Open a table with a row for each person or case, and say what to predict and from what. "
        "Logitcheck fits the model, checks whether it can be trusted, and writes the report.",
        button("Open a data file…", commands.open.trigger, "primary"),
        button("Paste cells from a spreadsheet", commands.paste.trigger),
    )
    validate = _task(
        "Validate a model made elsewhere",
        "Open your own data, and give the model as published coefficients, a model file or a column of "
        "predictions. Logitcheck shows how well it holds up.",
        button("Open data to validate on…", commands.validate.trigger),
    )
    drop = Label(
        "Or drop a file on this window: Excel, CSV, SPSS, Stata, SAS, R, Parquet or a saved project. "
        "Your file is never changed, and nothing leaves this computer.",
        "muted",
    )
    examples = card("Try an example", *(_example(each, commands) for each in EXAMPLES.values()), None)
    column = centred(
        Label("Start with your data", "display"),
        _halves(fit, validate),
        drop,
        _halves(examples, _recent(commands)),
        width=1080,
    )
    return scrolled("Ways to start", panel(None, column, None))


def _halves(left: QWidget, right: QWidget) -> Item:
    layout = row(left, right, gap=14)
    layout.setStretch(0, 1)
    layout.setStretch(1, 1)
    return layout


def _task(title: str, words: str, *buttons: Item) -> QWidget:
    return panel(Label(title, "title"), Label(words), None, row(*buttons, None), role="card", margin=18)


def _example(example: Example, commands: StepCommands) -> Item:
    description = Label(example.description, "muted")
    description.setAlignment(Qt.AlignmentFlag.AlignTop)
    description.setIndent(5)
    opener = button(example.name, partial(commands.open_example, example), "link")
    return stack(row(opener, None), description, gap=0)


def _recent(commands: StepCommands) -> QWidget:
    lines = []
    for path in preferences.recent():
        opener = button(path.name, partial(commands.open_path, path), "link")
        opener.setToolTip(tip(str(path)))
        lines.append(row(opener, None))
    none = Label("" if lines else "The projects and files that you open will be listed here.", "muted")
    other = row(button("Open a saved project…", commands.open.trigger), None)
    return card("Recent", none, stack(*lines, gap=0), None, other)
