"""The first screen."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from logitcheck.analysis.data.examples import EXAMPLES, Example
from logitcheck.gui.commands import Commands
from logitcheck.gui.widgets import Label, button, centred, panel, row, scrolled

_EXAMPLES_ACROSS = 2


def welcome(commands: Commands) -> QWidget:
    start = panel(
        Label("Start with your data", "display"),
        Label(
            "Open a table with a row for each person or case. You then say what to predict and from what, "
            "and Logitcheck fits the model, checks whether it can be trusted, and writes the report.",
            "lead",
        ),
        row(
            button("Open a data file…", commands.open.trigger, "primary"),
            button("Paste cells from a spreadsheet", commands.paste.trigger),
            None,
        ),
        Label(
            "Or drop a file on this window: Excel, CSV, SPSS, Stata, SAS, R, Parquet or a saved study. "
            "Your file is never changed, and nothing leaves this computer.",
            "muted",
        ),
        role="card",
        gap=14,
        margin=28,
    )
    examples = QGridLayout()
    examples.setSpacing(12)
    for index, example in enumerate(EXAMPLES.values()):
        examples.addWidget(_example(example, commands), *divmod(index, _EXAMPLES_ACROSS))
        examples.setColumnStretch(index % _EXAMPLES_ACROSS, 1)
    column = centred(start, Label("Or try an example", "heading"), examples, width=900, gap=16)
    return scrolled(panel(None, column, None, margin=16))


def _example(example: Example, commands: Commands) -> QWidget:
    description = Label(example.description, "muted")
    description.setAlignment(Qt.AlignmentFlag.AlignTop)
    description.setIndent(5)
    opener = button(example.name, partial(commands.open_example, example), "link")
    return panel(row(opener, None), description, None, role="card", gap=2, margin=10)
