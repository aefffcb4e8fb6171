"""The words in which a report speaks of a study's rows and of acting on a prediction."""

from typing import NamedTuple

from logitcheck.analysis.study.choices import Words


class Field(NamedTuple):
    action: str
    clinical: bool


# By what a row is. The window offers these, and takes any other word too.
FIELDS = {
    "patient": Field("treating", True),
    "loan": Field("declining", False),
    "policy": Field("reviewing", False),
    "location": Field("surveying", False),
}
_UNKNOWN = Field("acting on", True)


def row_noun(words: Words) -> str:
    return words.row.strip()


def action(words: Words) -> str:
    """It goes before a noun: "treating every patient"."""
    return words.action.strip() or _field(words).action


def lists_tripod(words: Words) -> bool:
    """TRIPOD+AI is a guideline for health research."""
    return _field(words).clinical if words.tripod is None else words.tripod


def _field(words: Words) -> Field:
    return FIELDS.get(row_noun(words).lower(), _UNKNOWN)
