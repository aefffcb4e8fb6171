"""What is noticed on the way from a file to a table.

A notice with a `column` gap reaches the report only if the study uses that column.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from logitcheck.analysis.formats import listed
from logitcheck.analysis.messages.message import Message, Statement, concern, note

Item = TypeVar("Item")
MARK_NAMES = {".": "point", ",": "comma"}
_LONGEST_QUOTE = 40


class Reading:
    """Finding the table in a file."""

    encoding_guessed = note(
        "{file} does not say how its letters are encoded. It is read as {encoding}.",
        "If accents or other letters look wrong, choose another encoding.",
    )
    other_sheets = note(
        "The sheet “{table}” was read. {file} also holds {others}.",
        "Check that it is the right sheet.",
        "other_tables",
    )
    other_data_frames = note(
        "The data frame “{table}” was read. {file} also holds {others}.",
        "Check that it is the right data frame.",
        "other_tables",
    )
    no_header = concern(
        "No row looks like column names, so every row is read as data.",
        "Choose the header row, or add a row of names to the file.",
    )
    rows_above_header = note(
        "The column names are taken from row {row}. The rows above it are left out.",
        "Check that they hold no data.",
    )
    units_row = note(
        "Units or descriptions below the column names are left out ({rows}).",
        "Check that no data are among them.",
    )
    repeated_header = note(
        "The column names come again in {rows}, which are left out.",
        "Check that the rows below them belong to the same table.",
    )
    rows_joined = concern(
        "Quotation marks join several lines into one ({rows}).",
        "If they are separate rows, remove the quotation marks from the file.",
    )
    row_names = concern(
        "Each row has one more value than there are names. The first is read as its label.",
        "Check that each name stands above the right values.",
        "row_names",
    )
    row_names_from_r = row_names.but(verdict="note")
    short_rows = note(
        "There are fewer values than columns in {rows}. The last columns are read as missing there.",
        "Check that no value was skipped, which would put the later ones in the wrong columns.",
        "short_rows",
    )
    # Between spaces an empty cell leaves no trace, so it may have been any of them.
    short_rows_between_spaces = short_rows.but(verdict="concern")
    unusable_columns = note(
        "Columns that do not hold one number, text or date in each row are left out: {names}.",
        "To use one, split it into plain columns in the program that made the file.",
    )


class Cleaning:
    """Leaving out what is not data, and giving each column a name and a type."""

    labelled_totals = note(
        "Totals are left out of the data: {rows}, labelled {labels}.",
        "Check that no subject's data are among them.",
        "total_row",
    )
    unlabelled_total = note(
        "Totals are left out of the data: {rows}, the sum of the rows above.",
        labelled_totals.advice,
        "total_row",
    )
    notes_below = note("Text below the table is left out ({rows}).", "Check that no data are among it.")
    second_table = concern(
        "A heading or another table seems to begin at {rows}. It is read as more rows of data.",
        "Delete from the file any rows that are not data.",
    )

    columns_renamed = note(
        "Every column needs a name of its own, so {changes:and}.",
        "Check that you are using the column that you mean.",
    )
    repeated_name = Message("another “{old}” is now “{new}”")
    blank_name = Message("one without is “{new}”")

    error_cells = note(
        "“{column}” has a spreadsheet error, read as missing, in {count:of cell}: {texts} ({rows}).",
        "If these cells should hold values, correct the formulas in the spreadsheet.",
    )
    missing_markers = note(
        "“{column}” is read as missing in {count:of cell}: {texts} ({rows}).",
        "If these stand for a value, type it in the file.",
    )
    text_in_number_column = concern(
        "“{column}” holds numbers, but has other text, read as missing, "
        "in {count:of cell}: {texts} ({rows}).",
        "Replace the text with numbers in the file, or confirm that these values are missing.",
    )
    text_in_date_column = concern(
        "“{column}” holds dates, but has other text, read as missing, in {count:of cell}: {texts} ({rows}).",
        "Replace the text with dates in the file, or confirm that these values are missing.",
    )
    numbers_and_text = note(
        "“{column}” mixes numbers with text such as {texts}, so it is read as a category.",
        "To use it as a number, treat the text as missing or replace it in the file.",
    )
    ambiguous_dates = note(
        "“{column}” holds dates that could be day/month or month/day, so they are kept as text.",
        "To use them as dates, write them in the file as year-month-day, such as 2024-12-31.",
    )
    ambiguous_number = concern(
        "“{column}” has numbers whose mark could set off decimals or thousands. "
        "“{text}” is read as {number:label}.",
        "If that is wrong, set the decimal mark to a {other_mark}.",
        "ambiguous_number",
    )
    number_read_like_the_rest = ambiguous_number.but(verdict="note")
    mixed_decimal_marks = note(
        "“{column}” has numbers with a decimal {other_mark}, unlike the rest. "
        "“{text}” is read as {number:label}.",
        "If that is wrong, correct them in the file.",
    )
    unit_removed = note(
        "“{column}” is read without its {unit} sign: “{text}” is read as {number:label}.",
        "Give the column a unit, so that the report shows it.",
    )
    not_finite = concern(
        "“{column}” has {count:of infinite value}, read as missing ({rows}).",
        "Infinity often comes from dividing by zero. Check how the column was worked out.",
    )

    labels_merged = note(
        "In “{column}”, labels that differ only in capitals or spaces were merged: {merges:and}.",
        "If they mean different things, give them different names in the file.",
    )
    merge = Message("{spellings} as {label}")
    similar_labels = note(
        "“{column}” has labels that look alike but count as different levels: {labels}.",
        "Merge them if they mean the same.",
    )
    labelled_numbers = note(
        "“{column}” is used as a number, including the values that have a label: {codes}.",
        "If they stand for a missing answer, treat them as missing.",
    )

    missing_by_study = note(
        "The study declares {codes} missing in “{column}”, which applies to {count:of row}.",
        "Check that these codes all mean a missing value.",
        "declared_missing",
    )
    missing_by_file = note(
        "The file declares {codes} missing in “{column}”, which applies to {count:of row}.",
        missing_by_study.advice,
        "declared_missing",
    )
    suspected_number = concern(
        "“{column}” holds {codes} in {count:of row}. That often stands for a missing value, "
        "but here it counts as a real number.",
        "If it means that the value is unknown, treat it as missing.",
        "suspected_missing_code",
    )
    suspected_small_number = suspected_number.but(verdict="note")
    suspected_level = note(
        "“{column}” holds {codes} in {count:of row}. That often stands for a missing value, "
        "but here it counts as a level.",
        suspected_number.advice,
        "suspected_missing_code",
    )


class Linking:
    """Joining a second file on a key."""

    all_matched = note(
        "{matched:count} of {count:of row} ({share:percent}) found a match on “{key}” in {file}.",
        "Check that the key stands for the same subject in both files.",
        "match_rate",
    )
    most_matched = all_matched.but(
        "The other rows have no values from that file. Check whether they differ from the matched rows."
    )
    many_unmatched = most_matched.but(verdict="concern")
    blank_keys = note(
        "The key “{key}” is blank in {count:of row}, and a blank matches nothing.",
        "If you know who they are, fill in their keys in the file.",
        "match_rate",
    )
    keys_differ = note(
        "Keys such as {first} and {second} differ, so they do not match.",
        "If they are one subject, write them alike in both files.",
        "match_rate",
    )
    keys_as_numbers = note(
        "One file stores the key as a number, so keys such as {first} and {second} count as the same.",
        "Check that they are the same subject.",
    )
    columns_renamed = note(
        "Both files have {old}. From {file} come {new}.",
        "Check that you are using the column from the right file.",
    )
    about_second_file = Message("{file}: {notice}")


class ReadingRemedy:
    """The words on the buttons."""

    treat_as_missing = Message("Treat {codes} as missing")
    use_decimal_mark = Message("Use a decimal {mark}")
    use_row_as_names = Message("Use row {row} as the names")
    merge_labels = Message("Merge them")


class Shortening:
    more = Message("{count:count} more")


@dataclass(frozen=True)
class Quotes:
    """Texts in a gap. It holds only what the sentence shows, since cells may be private."""

    shown: tuple[str, ...]
    more: int

    def __str__(self) -> str:
        return _with_more([f"“{text}”" for text in self.shown], self.more)


@dataclass(frozen=True)
class RowNumbers:
    shown: tuple[int, ...]
    more: int

    def __str__(self) -> str:
        numbers = _with_more([str(row) for row in self.shown], self.more)
        return f"row {numbers}" if len(self.shown) == 1 else f"rows {numbers}"


def quoted(texts: Iterable[str], most: int = 5) -> Quotes:
    shown, more = _shortened(list(texts), most)
    cut = (text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…" for text in shown)
    return Quotes(tuple(cut), more)


def rows_named(rows: Iterable[int]) -> RowNumbers:
    shown, more = _shortened(list(rows), 5)
    return RowNumbers(tuple(map(int, shown)), more)


def first_few(phrases: Sequence[Statement], most: int) -> list[Statement]:
    shown, more = _shortened(phrases, most)
    return [*shown, Shortening.more(count=more)] if more else list(shown)


def _shortened(items: Sequence[Item], most: int) -> tuple[Sequence[Item], int]:
    """The items to show, and how many are left out. Their count takes up the last place."""
    shown = items if len(items) <= most else items[: most - 1]
    return shown, len(items) - len(shown)


def _with_more(shown: list[str], more: int) -> str:
    items = [*shown, Shortening.more(count=more).text()] if more else shown
    return listed(items, most=len(items))
