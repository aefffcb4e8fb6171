"""Makes users' text safe to print. Escaping is left to each format."""

import re
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

_BREAKS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(f"{_LETTER}+(?:[ _\u200c\u200d]+{_LETTER}+)*")


def printable(value: T) -> T:
    """A copy of a string, block or section with no control characters but line breaks."""
    item: Any = value
    match value:
        case str():
            item = _printable(value)
        case list():
            item = [printable(member) for member in value]
        case dict():
            item = {printable(key): printable(member) for key, member in value.items()}
        case msgspec.Struct():
            item = type(value)(**printable(msgspec.structs.asdict(value)))
    return item


def one_line(text: str) -> str:
    return text.replace("\n", " ")


def _printable(text: str) -> str:
    text = _DIRECTION_CONTROLS.sub("", _BREAKS.sub("\n", text).replace("\t", " "))
    text = _UNPRINTABLE.sub("\ufffd", text)
    if _RIGHT_TO_LEFT.fullmatch(text):
        return text
    # Left-to-right marks stop an Arabic or Hebrew name from drawing its neighbours into its own order.
    return _RIGHT_TO_LEFT.sub("\u200e\\g<0>\u200e", text)
