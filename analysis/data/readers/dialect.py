"""Proposals for how a text file is encoded and divided."""

import re
from collections.abc import Iterable
from itertools import islice

import chardet

_BLOCK = 1 << 21
_SAMPLE_LINES = 60
_LONGEST_LINE = 500  # the sniffer is slow


def proposed_encoding(content: bytes) -> str | None:
    """None for bytes that are no text. Only what follows the plain ASCII can tell encodings apart."""
    for start in range(0, len(content), _BLOCK):
        if not content[start : start + _BLOCK].isascii():
            sample = content[start : start + 2 * _BLOCK]
            return chardet.detect(
                sample,
                encoding_era=chardet.EncodingEra.MODERN_WEB,
                prefer_superset=True,
                max_bytes=len(sample),
            )["encoding"]
    return "utf-8"


def proposed_delimiter(text: Iterable[str], is_pasted: bool) -> str:
    lines = [line.strip("\r\n") for line in islice(filter(str.strip, text), _SAMPLE_LINES)]
    if lines and (declared := re.match(r'(?i)"?sep=(.)', lines[0])):
        return declared[1]
    bare = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in lines]
    common = [mark for mark in "\t;|, " if 2 * sum(mark in line for line in bare) > len(bare)]
    if is_pasted and (common in ([], [" "]) or any("\t" in line for line in lines)):
        return "\t"
    if _is_one_column_of_decimal_commas(bare):
        return ";"
    # Spaces fall within many a value and title, so any other mark among the names comes first.
    if any(mark in line for mark in common if mark != " " for line in bare if not re.search(r"\d", line)):
        common = [mark for mark in common if mark != " "]
    if len(common) < 2:
        return next(iter(common), ",")
    # Commas fall within numbers and names, but a rarer mark that divides every line alike is no accident.
    divided = [line for line in bare if common[0] in line or "," in line]
    if common[0] != "," and len({line.count(common[0]) for line in divided}) == 1:
        return common[0]
    import clevercsv

    dialect = clevercsv.Sniffer().sniff("\n".join(line[:_LONGEST_LINE] for line in lines), delimiters=common)
    return dialect.delimiter if dialect and dialect.delimiter else common[0]


def _is_one_column_of_decimal_commas(lines: list[str]) -> bool:
    numbers = all(re.fullmatch(r"-?[\d.]+(,\d+)?", line) for line in lines[1:])
    return numbers and any("," in line for line in lines) and "," not in lines[0]
