"""The wording that notices share."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from logitcheck.analysis.data.dataset import Notice
from logitcheck.analysis.formats import listed
from logitcheck.analysis.results import Finding, Verdict
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Label
from logitcheck.analysis.study.remedy import Remedy

_LONGEST_QUOTE = 40
_MOST_CODES = 10


def notice(
    kind: str,
    verdict: Verdict,
    text: str,
    next_step: str,
    *columns: str,
    remedy: Remedy | None = None,
) -> Notice:
    return Notice(Finding(kind, verdict, text, next_step, remedy), columns)


def offering_missing(plain: Notice, values: Collection[str], declared: Sequence[Label] = ()) -> Notice:
    """The notice, with a button that declares these values missing if they are few enough to judge."""
    if len(values) > _MOST_CODES:
        return plain
    change = edits.DeclareMissing(plain.columns[0], tuple(values))
    remedy = Remedy(f"Treat {quoted(values, 3)} as missing", change)
    return replace(plain, finding=structs.replace(plain.finding, remedy=remedy), values=tuple(values))


def unusable_columns(names: Sequence[str]) -> list[Notice]:
    text = f"Columns that do not hold one number, text or date in each row are left out: {quoted(names)}."
    step = "To use one, split it into plain columns in the program that made the file."
    return [notice("unusable_columns", "note", text, step)] if names else []


def quoted(values: Iterable[str], most: int = 5) -> str:
    """A few values, cut short because free text may be private."""
    short = (value if len(value) <= _LONGEST_QUOTE else value[:_LONGEST_QUOTE] + "…" for value in values)
    return listed((f"“{value}”" for value in short), most)


def rows_named(rows: Collection[int]) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(map(str, rows), 5)}"
