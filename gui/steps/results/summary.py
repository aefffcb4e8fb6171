"""The summary's conclusion, answers and next steps, with the buttons that lead on from them."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFont, QFontDatabase
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from logitcheck.analysis.results import Answer, Answers, Conclusion, NextStep, NextSteps
from logitcheck.gui.widgets.buttons import action_button, button
from logitcheck.gui.widgets.findings import ApplyRemedy
from logitcheck.gui.widgets.layout import line, panel
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import Label, tip
from logitcheck.report import fonts, signs
from logitcheck.report.outline import NEXT_STEPS


class Leads(NamedTuple):
    """Where the summary's buttons lead."""

    titles: dict[str, str]  # of the sections, by id
    turn_to: Callable[[str], None]
    apply_remedy: ApplyRemedy
    new_data: QAction


def conclusion_view(conclusion: Conclusion) -> QWidget:
    symbol = _symbol(signs.CONCLUSIONS[conclusion.code].symbol, "conclusion_symbol")
    words = panel(Label(conclusion.words, "title"), Label(conclusion.text), gap=0)
    content = line(words)
    content.insertWidget(0, symbol)
    return named(panel(content, role=f"{conclusion.code}_conclusion", margin=8), "Conclusion")


def answers_view(answers: Answers, leads: Leads) -> QWidget:
    return named(panel(*(_answer_view(each, leads) for each in answers.answers), gap=0), "Answers")


def next_steps_view(steps: NextSteps, leads: Leads) -> QWidget:
    lines = [
        line(Label(f"{number}.  {step.text}"), *_step_buttons(step, leads))
        for number, step in enumerate(steps.steps, 1)
    ]
    return named(panel(Label(NEXT_STEPS if lines else "", "heading"), *lines, gap=3), NEXT_STEPS)


def _answer_view(answer: Answer, leads: Leads) -> QWidget:
    verdict = answer.verdict or "unassessed"
    grid = QGridLayout()
    grid.setVerticalSpacing(0)
    grid.addWidget(_symbol(signs.ANSWERS[answer.verdict].symbol, f"{verdict}_badge"), 0, 0, 2, 1)
    grid.addWidget(Label(answer.question, "strong"), 0, 1)
    grid.addWidget(Label(answer.word, f"{verdict}_word", wrap=False), 0, 2)
    grid.addWidget(Label(answer.figure, "muted", wrap=False), 0, 3)
    grid.addWidget(Label(answer.sentence), 1, 1, 1, 3)
    if title := leads.titles.get(answer.section):
        link = button("Details", partial(leads.turn_to, answer.section), "link")
        link.setToolTip(tip(title))
        grid.addWidget(named(link, f"Details: {answer.question}"), 0, 4, 2, 1)
    grid.setColumnMinimumWidth(1, 230)
    grid.setColumnStretch(2, 1)
    grid.setColumnMinimumWidth(4, 60)
    return panel(grid, role="answer", margin=2)


def _step_buttons(step: NextStep, leads: Leads) -> list[QPushButton]:
    if step.remedy:
        return [button(step.remedy.label, partial(leads.apply_remedy, step.remedy), "remedy")]
    if step.command == "new_data":
        return [action_button("Test it on new data…", leads.new_data)]
    if title := leads.titles.get(step.section):
        return [button(f"See {title}", partial(leads.turn_to, step.section))]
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
