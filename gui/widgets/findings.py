"""Findings and refusals, with their remedies as buttons."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QFrame

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import VERDICT_WORDS, Finding, Verdict
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import Holder, Item, panel, row
from logitcheck.gui.widgets.text import Label

ApplyRemedy = Callable[[Remedy], object]
_MOST_SHOWN = 40


def callout(verdict: Verdict, heading: str, *items: Item) -> QFrame:
    return panel(Label(heading, f"{verdict}_word"), *items, role=verdict, gap=4, margin=10)


def remedy_row(remedy: Remedy | None, apply_remedy: ApplyRemedy) -> list[Item]:
    return [row(button(remedy.label, partial(apply_remedy, remedy), "remedy"), None)] if remedy else []


def finding_view(finding: Finding, apply_remedy: ApplyRemedy) -> QFrame:
    words = [Label(finding.text), Label(finding.next_step, "muted")]
    remedy = remedy_row(finding.remedy, apply_remedy)
    return callout(finding.verdict, VERDICT_WORDS[finding.verdict], *words, *remedy)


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
