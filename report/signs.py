"""The symbols and colours of page one. Each symbol is in the bundled typeface."""

from typing import NamedTuple

from logitcheck.analysis.results import ConclusionCode, Verdict
from logitcheck.report.page import INK, MUTED, VERDICT_COLOURS


class Sign(NamedTuple):
    symbol: str
    ink: str
    ground: str


# The grounds differ in lightness as well as in hue, so that they can be told apart in grey.
CONCLUSIONS: dict[ConclusionCode, Sign] = {
    "do_not_use": Sign("✘", "ffffff", "7f1610"),
    "needs_work": Sign("!", INK, "f2a33c"),
    "too_little_data": Sign("?", INK, "eceef2"),
    "promising": Sign("✔", INK, "a5dccf"),
    "held_up": Sign("✔✔", "ffffff", "008270"),
}
# A concern alone is dark, so that the eye goes to it first. None is a question that was not assessed.
ANSWERS: dict[Verdict | None, Sign] = {
    "concern": Sign("✘", "ffffff", VERDICT_COLOURS["concern"][0]),
    "too_little_data": Sign("?", INK, "f5cf6b"),
    "note": Sign("i", INK, "d3dfee"),
    "no_concern": Sign("✔", VERDICT_COLOURS["no_concern"][0], "cdebe1"),
    None: Sign("–", MUTED, "eceef2"),
}


def word_colour(verdict: Verdict | None) -> str:
    return VERDICT_COLOURS[verdict][0] if verdict else MUTED
