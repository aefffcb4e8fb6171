"""Refusals that the user can act on."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from logitcheck.analysis.formats import listed
from logitcheck.analysis.study.edits import SetOption
from logitcheck.analysis.study.remedy import Remedy


class InputError(Exception):
    """Its message names the cause in the user's words and says what to do next."""

    def __init__(self, message: str, kind: str = "input", remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.remedy = remedy


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, if any is near."""
    by_lower_case = {name.lower(): name for name in known}
    nearest = get_close_matches(wrong.lower(), by_lower_case, n=1)
    return f" Did you mean “{by_lower_case[nearest[0]]}”?" if nearest else ""


def unknown_choice(key: str, wrong: str, known: Sequence[str]) -> InputError:
    """For a key whose values are declared by modules, so that reading the study cannot check them."""
    return InputError(
        f"In the study, {key} must be one of {listed(known, 30)}, not “{wrong}”.{suggestion(wrong, known)}",
        "study",
        Remedy("Use the standard choice", SetOption(key, None)),
    )
