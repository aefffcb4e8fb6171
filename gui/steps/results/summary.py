"""The summary's conclusion, answers and next steps, with the buttons that lead on from them."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFont, QFontDatabase
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from logitcheck.analysis.results import Answer, Answers, Block, Conclusion, NextStep, NextSteps, Section
from logitcheck.gui.widgets.blocks import block_view
from logitcheck.gui.widgets.buttons import action_button, button
from logitcheck.gui.widgets.findings import ApplyRemedy
from logitcheck.gui.widgets.layout import centred, line, panel, row
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import Label, tip
from logitcheck.report import fonts, signs
from logitcheck.report.outline import NEXT_STEPS

_LONGEST_UNWRAPPED = 36


class Leads(NamedTuple):
    """Where the summary's buttons lead."""

    titles: dict[str, str]  # of the sections, by id
    turn_to: Callable[[str], None]
    apply_remedy: ApplyRemedy
    new_data: QAction


def summary_view(summary: Section, leads: Leads) -> QWidget:
    """What can be acted on comes first, so that a small screen shows it without scrolling."""
    blocks = sorted(summary.blocks, key=lambda block: not isinstance(block, Conclusion | Answers | NextSteps))
    column = centred(*(_view(block, leads) for block in blocks), width=1100, gap=6)
    return panel(column, None, role="paper", margin=10)


def _view(block: Block, leads: Leads) -> QWidget:
    match block:
        case Conclusion():
            return _conclusion_view(block)
        case Answers():
            return _answers_view(block, leads)
        case NextSteps():
            return _next_steps_view(block, leads)
    return block_view(block, leads.apply_remedy)


def _conclusion_view(conclusion: Conclusion) -> QWidget:
    symbol = _symbol(signs.CONCLUSIONS[conclusion.code].symbol, "conclusion_symbol")
    content = row(symbol, panel(Label(conclusion.words, "title"), Label(conclusion.text), gap=0))
    content.setStretch(1, 1)
    return named(panel(content, role=f"{conclusion.code}_conclusion", margin=8), "Conclusion")


def _answers_view(answers: Answers, leads: Leads) -> QWidget:
    """One grid, so that the questions' column is as wide as the longest needs in the system's type."""
    grid = QGridLayout()
    grid.setVerticalSpacing(2)
    grid.setHorizontalSpacing(12)
    for index, answer in enumerate(answers.answers):
        for column, view in enumerate(_answer_views(answer, leads)):
            grid.addWidget(view, 2 * index, column)
        grid.addWidget(panel(role="rule"), 2 * index + 1, 0, 1, 4)
    grid.setColumnStretch(2, 1)
    return named(panel(grid), "Answers")


def _next_steps_view(steps: NextSteps, leads: Leads) -> QWidget:
    lines = [
        line(Label(f"{number}.  {step.text}"), *_step_buttons(step, leads))
        for number, step in enumerate(steps.steps, 1)
    ]
    view = panel(Label(NEXT_STEPS if lines else "", "heading"), *lines, gap=3)
    view.setContentsMargins(0, 2, 0, 18)
    return named(view, NEXT_STEPS)


def _answer_views(answer: Answer, leads: Leads) -> Iterator[QWidget]:
    verdict = answer.verdict or "unassessed"
    yield _symbol(signs.ANSWERS[answer.verdict].symbol, f"{verdict}_badge")
    asked = Label(answer.question, wrap=len(answer.question) > _LONGEST_UNWRAPPED)
    yield panel(None, asked, Label(answer.word, f"{verdict}_word"), None, gap=0)
    yield panel(None, Label(answer.sentence), Label(answer.figure, "muted"), None, gap=0)
    if title := leads.titles.get(answer.section):
        link = button("Details", partial(leads.turn_to, answer.section), "link")
        link.setToolTip(tip(title))
        yield named(link, f"Details: {answer.question}")


def _step_buttons(step: NextStep, leads: Leads) -> list[QPushButton]:
    if step.remedy:
        return [button(step.remedy.label, partial(leads.apply_remedy, step.remedy), "remedy")]
    if step.command == "new_data":
        return [action_button("Test it on new data…", leads.new_data)]
    if title := leads.titles.get(step.section):
        return [button(f"Go to “{title}”", partial(leads.turn_to, step.section))]
    return []


def _symbol(symbol: str, role: str) -> Label:
    label = Label(symbol, role, wrap=False)
    label.setFont(QFont(_bundled_family()))
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
    return label


@cache
def _bundled_family() -> str:
    """The system's own typeface may lack a tick and a cross."""
    QFontDatabase.addApplicationFont(str(fonts.FILES[600]))
    return fonts.FAMILY
