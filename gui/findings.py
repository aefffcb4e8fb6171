"""Findings and refusals, with their remedies as buttons."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QFrame

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.results import VERDICT_WORDS, Finding, Remedy, Verdict
from logitcheck.gui.widgets import Holder, Item, Label, button, panel, row

Mend = Callable[[Remedy], object]
_MOST_SHOWN = 40


def callout(verdict: Verdict, heading: str, *items: Item) -> QFrame:
    return panel(Label(heading, f"{verdict}_word"), *items, role=verdict, gap=4, margin=10)


def remedy_row(remedy: Remedy | None, mend: Mend) -> list[Item]:
    return [row(button(remedy.label, partial(mend, remedy), "remedy"), None)] if remedy else []


def finding_view(finding: Finding, mend: Mend) -> QFrame:
    return callout(
        finding.verdict,
        VERDICT_WORDS[finding.verdict],
        Label(finding.text),
        Label(finding.next_step, "muted"),
        *remedy_row(finding.remedy, mend),
    )


def refusal_view(heading: str, error: InputError, mend: Mend, *more: Item) -> QFrame:
    return callout("concern", heading, Label(str(error)), *remedy_row(error.remedy, mend), *more)


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(VERDICT_WORDS).index(finding.verdict))


class Findings(Holder):
    def __init__(self, mend: Mend) -> None:
        super().__init__()
        self._mend = mend
        self._shown: list[Finding] = []

    def present(self, findings: Iterable[Finding]) -> None:
        if (ordered := worst_first(findings)) == self._shown:
            return
        self._shown = ordered
        views = [finding_view(finding, self._mend) for finding in ordered[:_MOST_SHOWN]]
        rest = len(ordered) - len(views)
        self.hold(panel(*views, Label(f"And {rest:,} more." if rest else "", "muted")) if views else None)
