"""A guard for pyreadstat, which ends the whole program with a segmentation fault on damaged value labels."""

import struct

_HEADER_BYTES = 176
_VARIABLE, _LABELS, _DOCUMENT, _EXTENSION, _END = 2, 3, 6, 7, 999


def check_labels(content: bytes) -> None:
    """Walks the file's dictionary, and raises an error if a set of labels does not fit its variables."""
    order = "<" if content[64] else ">"
    at = _HEADER_BYTES

    def integers(count: int) -> tuple[int, ...]:
        nonlocal at
        at += 4 * count
        return struct.unpack_from(f"{order}{count}i", content, at - 4 * count)

    widths: dict[int, int] = {}  # 0 for a number, and −1 where a long text continues
    while (record := integers(1)[0]) != _END:
        if record == _VARIABLE:
            widths[len(widths) + 1], has_label, missing_codes, *_ = integers(7)
            if has_label:
                integers((integers(1)[0] + 3) // 4)
            integers(2 * abs(missing_codes))
        elif record == _LABELS:
            first_bytes = set()
            for _ in range(integers(1)[0]):
                first_bytes.add(content[at])
                at += 8 + (content[at + 8] + 8) // 8 * 8
            labelled = [widths[index] for index in integers(integers(2)[1])]
            if min(labelled) < 0 or (max(labelled) > 0 and 0 in first_bytes):
                raise ValueError("value labels do not fit their variable")
        elif record == _DOCUMENT:
            integers(20 * integers(1)[0])
        elif record == _EXTENSION:
            _, size, count = integers(3)
            at += abs(size * count)
        else:
            raise ValueError(f"unknown record {record}")
    if sum((width + 7) // 8 or 1 for width in widths.values() if width >= 0) != len(widths):
        raise ValueError("the widths of the variables do not add up")
