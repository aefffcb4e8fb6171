"""The sections to run, the new data, and what the report says about itself."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.formats import counted
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.commands import StepCommands
from logitcheck.gui.steps.run.options import REPORT_OPTIONS, SEED
from logitcheck.gui.steps.run.sections import section_choices
from logitcheck.gui.widgets.buttons import action_button
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import card, centred, panel, row, scrolled, stack
from logitcheck.gui.widgets.properties import reveal
from logitcheck.gui.widgets.text import Label


def run_page(document: Document, commands: StepCommands) -> QWidget:
    sections = card(
        "What to include",
        Label("The standard choices suit most studies. Press Run when you are ready.", "muted"),
        *section_choices(document),
        None,
    )
    report = card(
        "Report details",
        Label("All optional. You can change them later without running again.", "muted"),
        Form(document, REPORT_OPTIONS, 90),
    )
    draws = card("Random draws", Label(SEED.help, "muted"), Form(document, [SEED], 90))
    new_data = _NewData(document, commands)

    def follow_task() -> None:
        for each in (new_data, draws):
            reveal(each, document.study.task == "development")

    document.changed.connect(follow_task)
    follow_task()
    columns = row(sections, stack(new_data, report, draws, None, gap=14), gap=14)
    columns.setStretch(0, 3)
    columns.setStretch(1, 2)
    return scrolled("Options of the run", panel(centred(columns, width=1200), None, margin=14))


class _NewData(QWidget):
    def __init__(self, document: Document, commands: StepCommands) -> None:
        super().__init__()
        self._document = document
        self._about, self._trouble = Label(role="muted"), Label(role="concern_word")
        choose = row(action_button("Validate on new data…", commands.new_data), None)
        self.setLayout(stack(card("New data", self._about, self._trouble, choose)))
        document.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        study, table = self._document.study, self._document.new_data
        self._about.say(
            f"The model is also tested on {table.origin.name} ({counted(len(table.frame), 'row')})."
            if table
            else "Optional. Test the model on a second file, such as another hospital’s or a later year’s."
        )
        unread = "" if table else Path(study.external.file).name
        self._trouble.say(unread and f"{unread} could not be read. Press the button to see why.")
