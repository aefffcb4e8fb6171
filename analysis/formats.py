"""How each kind of number is written, in sentences and in tables alike."""

import math
import re
from collections.abc import Iterable
from typing import Literal

Cell = str | int | float | None
Kind = Literal["text", "count", "number", "brief", "fixed1", "fixed2", "fixed3", "fixed4", "percent", "p"]
EMPTY = "–"
_IRREGULAR = {"person": "people", "child": "children", "woman": "women", "man": "men", "mouse": "mice"}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def cell(value: Cell, kind: Kind) -> str:
    if isinstance(value, str):
        return value
    if value is None or not math.isfinite(value):
        return "" if kind == "text" else EMPTY
    match kind:
        case "count":
            return fixed(value, 0)
        case "percent":
            return percent(value)
        case "p":
            return "< 0.001" if value < 0.001 else fixed(value, 4)
        case "text" | "number" | "brief":
            return fixed(value, 0) if isinstance(value, int) else number(value, 3 if kind == "brief" else 4)
        case _:
            return fixed(value, int(kind[-1]))


def fixed(value: float, decimals: int = 2) -> str:
    return f"{value:z,.{decimals}f}".replace("-", "−")


def number(value: float, digits: int = 4) -> str:
    """A value of unknown size, to so many significant digits."""
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if -5 < int(exponent) < 7:
        return fixed(value, max(digits - 1 - int(exponent), 0))
    return f"{fixed(float(mantissa), digits - 1)}×10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def percent(share: float, decimals: int = 1) -> str:
    return f"{fixed(100 * share, decimals)}%"


def round_percent(share: float) -> str:
    """With no more decimals than it has."""
    return f"{100 * share:.4g}%"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def label(value: str | float | bool) -> str:
    """The name of the level that a value stands for: 1.0 is "1"."""
    if isinstance(value, bool):
        return str(value).upper()
    return value if isinstance(value, str) else f"{value:z.15g}"


def plural(noun: str) -> str:
    """Of the last word. A user may type any noun, so the common irregular ones are known."""
    for singular, several in _IRREGULAR.items():
        if re.search(rf"\b{singular}$", noun):
            return noun.removesuffix(singular) + several
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if re.search("(s|x|z|ch|sh)$", noun) else f"{noun}s"


def counted(count: float, noun: str) -> str:
    return f"{fixed(count, 0)} {noun if count == 1 else plural(noun)}"


def listed(items: Iterable[str], most: int = 6, joint: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 12 more"."""
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
