"""Findings and refusals, with their remedies as buttons."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QPushButton

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import VERDICT_WORDS, Finding, Verdict
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import Holder, Item, line, panel, row
from logitcheck.gui.widgets.text import Label

ApplyRemedy = Callable[[Remedy], object]
_MOST_SHOWN = 40


def callout(verdict: Verdict, heading: str, *items: Item, link: QPushButton | None = None) -> QFrame:
    head = Label(heading, f"{verdict}_word")
    return panel(line(head, link) if link else head, *items, role=verdict, gap=4, margin=10)


def remedy_row(remedy: Remedy | None, apply_remedy: ApplyRemedy) -> list[Item]:
    return [row(button(remedy.label, partial(apply_remedy, remedy), "remedy"), None)] if remedy else []


def finding_view(finding: Finding, apply_remedy: ApplyRemedy, link: QPushButton | None = None) -> QFrame:
    """With a link to its evidence, which a click anywhere on the finding follows."""
    words = [Label(finding.text), Label(finding.next_step, "muted")]
    remedy = remedy_row(finding.remedy, apply_remedy)
    view = callout(finding.verdict, VERDICT_WORDS[finding.verdict], *words, *remedy, link=link)
    if link:
        link.setAccessibleDescription(finding.text)
        view.setCursor(Qt.CursorShape.PointingHandCursor)
        view.installEventFilter(_Clicker(link))
        for label in view.findChildren(Label):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
    return view


class _Clicker(QObject):
    def __init__(self, link: QPushButton) -> None:
        super().__init__(link)
        self._link = link

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._link.click()
        return event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease)


def refusal_view(heading: str, error: InputError, apply_remedy: ApplyRemedy, *more: Item) -> QFrame:
    return callout("concern", heading, Label(str(error)), *remedy_row(error.remedy, apply_remedy), *more)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(VERDICT_WORDS).index(finding.verdict))


class Findings(Holder):
    def __init__(self, apply_remedy: ApplyRemedy) -> None:
        super().__init__()
        self._apply_remedy = apply_remedy
        self._shown: list[Finding] = []

    def present(self, findings: Iterable[Finding]) -> None:
        if (ordered := worst_first(findings)) == self._shown:
            return
        self._shown = ordered
        views = [finding_view(finding, self._apply_remedy) for finding in ordered[:_MOST_SHOWN]]
        rest = len(ordered) - len(views)
        self.hold(panel(*views, Label(f"And {rest:,} more." if rest else "", "muted")) if views else None)
