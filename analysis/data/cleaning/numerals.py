"""Numbers as people write them. The computer's own language plays no part."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

OTHER_MARK = {".": ",", ",": "."}
# Either a decimal or a whole number of thousands.
AMBIGUOUS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"
_UNIT = r"(?:[$€£¥₹₩₽₺₪%])"
_ROUGHLY_A_NUMBER = re.compile(
    rf"[-+−(<>≤≥ ]*{_UNIT}?[-+ ]*[.,]?\d[\d\s.,'’:/T-]*(?:[eE][-+]?\d+)? ?{_UNIT}?[Z)]?"
)


@dataclass(frozen=True)
class Numerals:
    """What a set of texts comes to. Each array has one element for each text."""

    values: np.ndarray  # NaN where the text is no number
    guessed: np.ndarray  # such as 1,234, where the other texts do not show what the mark means
    foreign: np.ndarray  # can only be read with the other decimal mark
    unit: str  # a currency or per cent sign that was left off


def looks_numeric(cell: str) -> bool:
    """Whether a cell is a number or a date rather than a name."""
    return bool(_ROUGHLY_A_NUMBER.fullmatch(cell))


def plain_numbers(cells: pa.ChunkedArray, decimal: str) -> np.ndarray | None:
    """The quick way, for a column of nothing but unadorned numbers and nulls."""
    if decimal == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return _floats(cells)
    except pa.ArrowInvalid:
        return None


def parse(texts: pa.Array, decimal: str) -> Numerals:
    """Most texts can be read one way only. For 1,234 the others decide, and failing them `decimal`."""
    texts, unit = _without_unit(_normalised(texts))
    readings = {mark: _read_with(texts, mark) for mark in OTHER_MARK}
    only = {mark: np.isnan(readings[other]) & ~np.isnan(readings[mark]) for mark, other in OTHER_MARK.items()}
    values = np.where(only[OTHER_MARK[decimal]], readings[OTHER_MARK[decimal]], readings[decimal])
    ambiguous = matches(texts, AMBIGUOUS)
    guessed = np.zeros(len(texts), bool)
    for mark, other in OTHER_MARK.items():
        marked = flags(pc.match_substring(texts, mark))
        shown = [meaning for meaning in (mark, other) if (marked & only[meaning]).any()]
        if len(shown) == 1:
            values = np.where(marked & ambiguous, readings[shown[0]], values)
        else:
            guessed |= marked & ambiguous
    return Numerals(values, guessed, only[OTHER_MARK[decimal]], unit)


def proposed_decimal(cells: Iterable[str], delimiter: str | None) -> tuple[str, bool]:
    """The mark that most cells call for, and whether anything but custom speaks for it."""
    texts = pa.array(list(cells), pa.string())
    votes = {mark: parse(texts, other).foreign.sum() for mark, other in OTHER_MARK.items()}
    if votes["."] != votes[","]:
        return max(votes, key=votes.__getitem__), True
    return "," if delimiter == ";" else ".", delimiter == "," or not parse(texts, ".").guessed.any()


def flags(booleans: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return booleans.fill_null(False).to_numpy(zero_copy_only=False)


def matches(texts: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(texts, pattern))


def _floats(texts: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False)


def _normalised(texts: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        # NFKC mends full-width digits and thin spaces, but would also turn 10² into 102.
        texts = pc.utf8_normalize(pc.replace_substring_regex(texts, r"\p{No}", "?"), "NFKC")
        for pattern, plain in ("[−–]", "-"), ("’", "'"), ("٫", "."), ("∞", "inf"):
            texts = pc.replace_substring_regex(texts, pattern, plain)
        for digit in range(10):
            texts = pc.replace_substring_regex(
                texts, f"[{chr(0x660 + digit)}{chr(0x6F0 + digit)}]", str(digit)
            )
    # Ledgers put the minus last. Without a mark in it, 3- could be a grade and 65- an age band.
    if matches(texts, r"^[\d ']*[.,][\d.,]+-$").any():
        texts = pc.replace_substring_regex(texts, r"^([\d.,' ]+)-$", r"-\1")
    return pc.replace_substring_regex(texts, r"^\((.*\d.*)\)$", r"-\1")  # as accountants write a loss


def _without_unit(texts: pa.Array) -> tuple[pa.Array, str]:
    """Only the commonest sign is left off: dollars are not euros, and 12% is not 12."""
    signed = texts.filter(matches(texts, rf"^[+-]?{_UNIT}.*\d|\d ?{_UNIT}$"))
    if not len(signed):
        return texts, ""
    signs = pc.extract_regex(signed, f"(?P<sign>{_UNIT})").field("sign")
    unit = signs.to_pandas().mode()[0]
    if unit == "%":
        if 2 * len(signed) < matches(texts, r"\d").sum():
            return texts, ""
        texts = pc.if_else(pc.match_substring(texts, "%"), texts, "")
    return pc.replace_substring_regex(texts, f"^([+-]?)[{unit}] ?| ?[{unit}]$", r"\1"), unit


def _read_with(texts: pa.Array, decimal: str) -> np.ndarray:
    group = f"[{OTHER_MARK[decimal]} ']"
    whole = rf"\d+|[1-9]\d{{0,2}}({group}\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"  # the last is Indian
    number = rf"(?i)^[+-]?((({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?|inf|infinity)$"
    valid = pc.if_else(pc.match_substring_regex(texts, number), texts, None)
    for mark in OTHER_MARK[decimal], " ", "'", "+":
        valid = pc.replace_substring(valid, mark, "")
    return _floats(pc.replace_substring(valid, ",", "."))
