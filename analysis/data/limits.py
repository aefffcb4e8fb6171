"""Bounds far above real use, which keep an outsized or damaged file from exhausting the computer."""

from logitcheck.analysis.errors import InputError

ROWS = 20_000_000
COLUMNS = 10_000
CELLS = 400_000_000
SHEET_CELLS = 50_000_000  # a sheet is held whole, empty cells included
FILE_BYTES = 2_000_000_000
EXPANDED_BYTES = 2_000_000_000


def check_shape(name: str, rows: int, columns: int) -> None:
    for found, most, noun in (
        (rows, ROWS, "rows"),
        (columns, COLUMNS, "columns"),
        (rows * columns, CELLS, "cells"),
    ):
        if found > most:
            raise too_large(f"{name} has more than {most:,} {noun}")


def check_file(name: str, size: int) -> None:
    if size > FILE_BYTES:
        raise too_large(f"{name} is larger than {FILE_BYTES / 1e9:g} GB")


def check_expanded(name: str, size: int) -> None:
    if size > EXPANDED_BYTES:
        raise too_large(f"{name} unpacks to more than {EXPANDED_BYTES / 1e9:g} GB")


def too_large(cause: str) -> InputError:
    return InputError(
        f"{cause}, which is the most that Logitcheck reads. "
        "Save a copy with only the rows and columns that you need.",
        "too_large",
    )
