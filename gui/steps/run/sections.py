"""Choosing sections. No other module of the window reads their catalogue, which is slow to import."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from logitcheck.analysis.catalogue import chapters, chosen
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Study
from logitcheck.gui.state.editor import Editor
from logitcheck.gui.steps.run.options import options_of
from logitcheck.gui.widgets.controls import CheckBox, Option
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import Fold, stack
from logitcheck.gui.widgets.properties import reveal, styled
from logitcheck.gui.widgets.text import Label


def section_choices(editor: Editor) -> list[QWidget]:
    return [_SectionChoice(editor, section) for section in chapters()]


def include_section(study: Study, section: str, wanted: bool) -> edits.Edit:
    """A list that equals the standard one is not stored, so that it goes on following the study."""
    now = chosen(study)
    sections = [each for each in chapters() if (wanted if each == section else each in now)]
    standard = chosen(replace(study, sections=None))
    return edits.SetOption("sections", None if sections == standard else sections)


class _Heading(CheckBox):
    def build(self) -> QWidget:
        return styled(super().build(), "strong")


class _SectionChoice(QWidget):
    """A tick, a description and the folded options. It shows only where the section can be run."""

    def __init__(self, editor: Editor, section: str) -> None:
        super().__init__()
        self._editor, self._section = editor, section
        chapter = chapters()[section]
        tick = Option("sections", chapter.title, read=self._included, write=self._include, control=_Heading)
        self._options = options_of(section)
        self._fold = Fold("Options", Form(editor, self._options), name=f"Options of {chapter.title}")
        details = stack(Label(chapter.description, "muted"), self._fold, gap=0)
        details.setContentsMargins(22, 0, 0, 2)
        self.setLayout(stack(Form(editor, [tick]), details, gap=0))
        editor.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        study, chapter = self._editor.study, chapters()[self._section]
        lacks_data = self._section == "external" and not (chapter.standard(study) or self._included(study))
        reveal(self, chapter.applies(study) and not lacks_data)
        self._fold.setVisible(any(option.applies(study) for option in self._options))

    def _included(self, study: Study) -> bool:
        return self._section in chosen(study)

    def _include(self, wanted: bool) -> edits.Edit:
        return include_section(self._editor.latest, self._section, wanted)
