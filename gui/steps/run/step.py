"""Step 3: which sections to run, and what the report says about itself."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.drafting.catalogue import SECTIONS, chosen
from logitcheck.analysis.formats import counted
from logitcheck.analysis.study.choices import SectionId, Study
from logitcheck.gui.shell.commands import Commands
from logitcheck.gui.state import edits
from logitcheck.gui.state.document import Document
from logitcheck.gui.state.editor import Editor, Patch
from logitcheck.gui.steps.run.options import REPORT_OPTIONS, SEED, options_of
from logitcheck.gui.widgets.buttons import action_button
from logitcheck.gui.widgets.controls import Option, Tick
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import Fold, card, centred, panel, row, scrolled, stack
from logitcheck.gui.widgets.properties import reveal, styled
from logitcheck.gui.widgets.text import Label


def run_step(document: Document, commands: Commands) -> QWidget:
    sections = card(
        "What to include",
        Label("The standard choices suit most studies. Press Run when you are ready.", "muted"),
        *(_Section(document, section) for section in SECTIONS),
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
            reveal(each, not document.study.existing)

    document.changed.connect(follow_task)
    follow_task()
    columns = row(sections, stack(new_data, report, draws, None, gap=14), gap=14)
    columns.setStretch(0, 3)
    columns.setStretch(1, 2)
    return scrolled("Options of the run", panel(centred(columns, width=1200), None, margin=14))


class _NewData(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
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


class _Heading(Tick):
    def build(self) -> QWidget:
        return styled(super().build(), "strong")


class _Section(QWidget):
    """A tick, a description and the folded options. It shows only where the section can be run."""

    def __init__(self, editor: Editor, section: SectionId) -> None:
        super().__init__()
        self._editor, self._section = editor, section
        entry = SECTIONS[section]
        tick = Option("sections", entry.title, read=self._included, write=self._include, control=_Heading)
        self._options = options_of(section)
        self._fold = Fold("Options", Form(editor, self._options), name=f"Options of {entry.title}")
        details = stack(Label(entry.description, "muted"), self._fold, gap=0)
        details.setContentsMargins(22, 0, 0, 2)
        self.setLayout(stack(Form(editor, [tick]), details, gap=0))
        editor.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        study, entry = self._editor.study, SECTIONS[self._section]
        lacks_data = self._section == "external" and not (entry.standard(study) or self._included(study))
        reveal(self, entry.applies(study) and not lacks_data)
        self._fold.setVisible(any(option.when(study) for option in self._options))

    def _included(self, study: Study) -> bool:
        return self._section in chosen(study)

    def _include(self, study: Study, wanted: bool) -> Patch:
        return edits.with_section(study, self._section, wanted)
