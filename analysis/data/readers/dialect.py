"""Proposals for how a text file is encoded and divided. The user can overrule both."""

import re
from collections.abc import Iterable
from itertools import islice

import chardet

_ENCODING_SAMPLE_BYTES = 20_000_000  # chardet holds up the window while it works, about 2 ms a megabyte
_SAMPLE_LINES = 60
_LONGEST_LINE = 500  # CleverCSV is slow


def proposed_encoding(content: bytes) -> str | None:
    """None for bytes that do not look like text."""
    encoding = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=False,  # which would report plain ASCII as Windows-1252
        max_bytes=_ENCODING_SAMPLE_BYTES,
    )["encoding"]
    return "utf-8" if encoding == "ascii" else encoding


def proposed_delimiter(text: Iterable[str], is_pasted: bool) -> str:
    lines = [line.strip("\r\n") for line in islice(filter(str.strip, text), _SAMPLE_LINES)]
    if lines and (declared := re.match(r'(?i)"?sep=(.)', lines[0])):
        return declared[1]
    marks = _possible_delimiters(lines, is_pasted)
    if len(marks) == 1:
        return marks[0]
    import clevercsv  # only here, since it takes longer to import than most files take to read

    dialect = clevercsv.Sniffer().sniff("\n".join(line[:_LONGEST_LINE] for line in lines), delimiters=marks)
    return dialect.delimiter if dialect and dialect.delimiter else marks[0]


def _possible_delimiters(lines: list[str], is_pasted: bool) -> list[str]:
    """Given every mark, CleverCSV silently splits 61,5 at its comma and New York at its space."""
    bare = [re.sub(r'"[^"]*"', "x", line).strip(" ") for line in lines]
    common = [mark for mark in "\t;|, " if 2 * sum(mark in line for line in bare) > len(bare)]
    if is_pasted and (common in ([], [" "]) or any("\t" in line for line in lines)):
        return ["\t"]
    if _is_one_column_of_decimal_commas(bare):
        return [";"]
    if not common:
        return [","]
    # Spaces fall within many a value and title, so any other mark among the names comes first.
    if any(mark in line for mark in common if mark != " " for line in bare if not re.search(r"\d", line)):
        common = [mark for mark in common if mark != " "]
    # Commas fall within numbers and names, but a rarer mark that divides every line alike is no accident.
    rarest = common[0]
    counts = {line.count(rarest) for line in bare if rarest in line or "," in line}
    return [rarest] if rarest != "," and len(counts) == 1 else common


def _is_one_column_of_decimal_commas(lines: list[str]) -> bool:
    numbers = all(re.fullmatch(r"-?[\d.]+(,\d+)?", line) for line in lines[1:])
    return numbers and any("," in line for line in lines) and "," not in lines[0]
