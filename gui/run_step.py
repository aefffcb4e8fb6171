"""Step 3: which sections to run, and what the report says about itself."""

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.sections.catalogue import SECTIONS, chosen
from logitcheck.analysis.study import SectionId, Study
from logitcheck.gui import edits
from logitcheck.gui.controls import Option, Tick
from logitcheck.gui.editor import Editor, Patch
from logitcheck.gui.form import Form
from logitcheck.gui.options import REPORT_OPTIONS, SECTION_OPTIONS, SEED
from logitcheck.gui.widgets import (
    Fold,
    Item,
    Label,
    card,
    centred,
    panel,
    reveal,
    row,
    scrolled,
    stack,
    styled,
)


def run_step(editor: Editor) -> QWidget:
    sections = card(
        "What to include",
        Label("The standard choices suit most studies. Press Run when you are ready.", "muted"),
        *(_Section(editor, section) for section in SECTIONS),
        None,
    )
    report = card(
        "Report details",
        Label("All optional. You can change them later without running again.", "muted"),
        Form(editor, REPORT_OPTIONS, 90),
    )
    draws = card("Random draws", Label(SEED.help, "muted"), Form(editor, [SEED], 90))
    columns = row(sections, stack(report, draws, None, gap=14), gap=14)
    columns.setStretch(0, 3)
    columns.setStretch(1, 2)
    return scrolled("Options of the run", panel(centred(columns, width=1200), None, margin=14))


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
        beneath: list[Item] = [Label(entry.description, "muted")]
        if options := [option for option in SECTION_OPTIONS if option.path[0] == section]:
            beneath.append(Fold("Options", Form(editor, options), name=f"Options of {entry.title}"))
        details = stack(*beneath, gap=0)
        details.setContentsMargins(22, 0, 0, 2)
        self.setLayout(stack(Form(editor, [tick]), details, gap=0))
        editor.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        study, entry = self._editor.study, SECTIONS[self._section]
        lacks_data = self._section == "external" and not (entry.standard(study) or self._included(study))
        reveal(self, entry.applies(study) and not lacks_data)

    def _included(self, study: Study) -> bool:
        return self._section in chosen(study)

    def _include(self, study: Study, wanted: bool) -> Patch:
        now = edits.toggled(chosen(study), self._section, wanted)
        sections = [each for each in SECTIONS if each in now]
        standard = chosen(study.changed({"sections": None}))
        return {"sections": None if sections == standard else sections}
