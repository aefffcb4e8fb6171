"""A column of text becomes numbers, dates or a category, judged from all of its cells."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.data.cleaning import dates, levels, numerals
from logitcheck.analysis.data.cleaning.numerals import flags, matches
from logitcheck.analysis.data.dataset import Notice
from logitcheck.analysis.data.notices import notice, offering_missing, quoted, rows_named
from logitcheck.analysis.formats import counted, label
from logitcheck.analysis.results import Verdict
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

# Missing among numbers. Among labels they stay, since NA may be North America.
MISSING_WORDS = (
    "na",
    "n/a",
    "n.a.",
    "<na>",
    "nan",
    "nat",
    "null",
    "\\n",
    ".",
    "..",
    "?",
    "-",
    "--",
    "–",
    "—",
)
_USUAL_BLANKS = pa.array(["", "NA", "NaN", "nan", "NULL", "."])
_SPREADSHEET_ERROR = r"^(#(N/A|NV|[A-ZÄÉ¡/0]+[!?])|#{3,})$"
_FEW = 10  # distinct values; more than this are measurements rather than codes
_MARKS = {".": "point", ",": "comma"}


@dataclass
class Interpreter:
    """Reads one column, and gathers the notices about it."""

    name: str
    rows: np.ndarray
    decimal: str = "."
    decimal_is_certain: bool = True
    notices: list[Notice] = field(default_factory=list)

    def interpret(self, cells: pa.ChunkedArray) -> np.ndarray | pd.Categorical:
        if self.decimal_is_certain:
            filled = pc.if_else(pc.is_in(cells, _USUAL_BLANKS), None, cells)
            plain = numerals.plain_numbers(filled, self.decimal)
            if plain is not None and not _are_long_codes(plain, cells):
                return plain
        texts, codes = self._distinct(cells)
        counts = np.bincount(codes, minlength=len(texts))
        blank = flags(pc.is_in(pc.utf8_lower(texts), pa.array(["", *MISSING_WORDS])))
        # Only what holds a digit is worth parsing, which spares long columns of names.
        if matches(texts, r"^\PL*\pN\PL*([eE].\d*)?$").any():
            numbers = numerals.parse(texts, self.decimal)
            found = ~np.isnan(numbers.values)
            stray = ~found & ~blank
            if not _are_long_codes(numbers.values, texts):
                if _is_number_column(counts[found], counts[stray]):
                    self._note_marks(numbers, texts)
                    self._note_lost("number", texts, codes, stray, blank)
                    return numbers.values[codes]
                if counts[found].sum() > counts[stray].sum() or found.sum() > _FEW:
                    self._note_mixed(texts.filter(stray).to_pylist())
        days = dates.parse(texts)
        if days is None:
            self._note(
                "ambiguous_dates",
                "note",
                "holds dates that could be day/month or month/day, so they are kept as text.",
                "To use them as dates, write them in the file as year-month-day, such as 2024-12-31.",
            )
        elif counts[~np.isnat(days)].sum() > 0.8 * counts[~blank].sum():
            self._note_lost("date", texts, codes, np.isnat(days) & ~blank, blank)
            return days[codes]
        return self._category(texts, codes, keep_order=False)

    def as_category(self, cells: pa.ChunkedArray) -> pd.Categorical:
        return self._category(*self._distinct(cells), keep_order=pa.types.is_dictionary(cells.type))

    def verbatim(self, cells: pa.ChunkedArray) -> pd.Categorical:
        return levels.category(*self._distinct(cells))

    def _category(self, texts: pa.Array, codes: np.ndarray, keep_order: bool) -> pd.Categorical:
        texts, notices = levels.merged(self.name, texts, np.bincount(codes, minlength=len(texts)))
        self.notices += notices
        return levels.category(texts, codes, keep_order)

    def _distinct(self, cells: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
        """The distinct texts, cleaned, and which of them each row holds. Errors become empty."""
        encoded = cells.dictionary_encode().unify_dictionaries().combine_chunks()
        texts = levels.cleaned(
            pa.concat_arrays([encoded.dictionary.cast(pa.string()).fill_null(""), pa.array([""])])
        )
        codes = encoded.indices.cast(pa.int32()).fill_null(len(texts) - 1).to_numpy()
        errors = matches(texts, _SPREADSHEET_ERROR)
        if errors[codes].any():
            step = "If these cells should hold values, correct the formulas in the spreadsheet."
            text = f"has a spreadsheet error, read as missing, in {self._cells(texts, codes, errors)}."
            self._note("error_cells", "note", text, step)
        return pc.if_else(errors, "", texts), codes

    def _cells(self, texts: pa.Array, codes: np.ndarray, which: np.ndarray) -> str:
        rows = self.rows[which[codes]]
        values = sorted(set(texts.filter(which).to_pylist()))
        return f"{counted(len(rows), 'cell')}: {quoted(values)} ({rows_named(rows)})"

    def _note(self, kind: str, verdict: Verdict, text: str, step: str, remedy: Remedy | None = None) -> None:
        self.notices.append(notice(kind, verdict, f"“{self.name}” {text}", step, self.name, remedy=remedy))

    def _offer_missing(self, values: list[str]) -> None:
        self.notices[-1] = offering_missing(self.notices[-1], sorted(set(values)))

    def _note_lost(
        self, noun: str, texts: pa.Array, codes: np.ndarray, stray: np.ndarray, blank: np.ndarray
    ) -> None:
        # A dash may stand for zero, so the less usual ways to say "missing" are worth a word.
        unusual = blank & ~flags(pc.is_in(texts, _USUAL_BLANKS))
        if unusual.any():
            text = f"is read as missing in {self._cells(texts, codes, unusual)}."
            self._note("missing_markers", "note", text, "If these stand for a value, type it in the file.")
        if stray.any():
            self._note(
                f"text_in_{noun}_column",
                "concern",
                f"holds {noun}s, but has other text, read as missing, in {self._cells(texts, codes, stray)}.",
                f"Replace the text with {noun}s in the file, or confirm that these values are missing.",
            )
            self._offer_missing(texts.filter(stray).to_pylist())

    def _note_mixed(self, words: list[str]) -> None:
        self._note(
            "numbers_and_text",
            "note",
            f"mixes numbers with text such as {quoted(sorted(words)[:3])}, so it is read as a category.",
            "To use it as a number, treat the text as missing or replace it in the file.",
        )
        self._offer_missing(words)

    def _note_marks(self, numbers: numerals.Numerals, texts: pa.Array) -> None:
        def example(which: np.ndarray) -> str:
            first = int(which.argmax())
            return f"“{texts[first].as_py()}” is read as {label(numbers.values[first])}"

        other = numerals.OTHER_MARK[self.decimal]
        doubtful = numbers.guessed & (flags(pc.match_substring(texts, other)) | (not self.decimal_is_certain))
        if doubtful.any():
            self._note(
                "ambiguous_number",
                "note" if self.decimal_is_certain else "concern",
                f"has numbers whose mark could set off decimals or thousands. {example(doubtful)}.",
                f"If that is wrong, set the decimal mark to a {_MARKS[other]}.",
                Remedy(f"Use a decimal {_MARKS[other]}", edits.SetOption("data.decimal", other)),
            )
        if numbers.foreign.any():
            text = f"has numbers with a decimal {_MARKS[other]}, unlike the rest. {example(numbers.foreign)}."
            self._note("mixed_decimal_marks", "note", text, "If that is wrong, correct them in the file.")
        if numbers.unit:
            signed = matches(texts, f"[{numbers.unit}]") & ~np.isnan(numbers.values)
            text = f"is read without its {numbers.unit} sign: {example(signed)}."
            self._note("unit_removed", "note", text, "Give the column a unit, so that the report shows it.")


def _is_number_column(numbers: np.ndarray, words: np.ndarray) -> bool:
    """From how often each distinct number and word occurs. In 0, 1, 2, 3+ the last is a level, not a slip."""
    if not len(numbers):
        return False
    share = numbers.sum() / (numbers.sum() + words.sum())
    if len(numbers) > _FEW or len(numbers) > numbers.sum() / 2:
        return share >= 0.8 or len(numbers) > 2 * len(words)
    return share >= 0.98


def _are_long_codes(numbers: np.ndarray, texts: pa.Array | pa.ChunkedArray) -> bool:
    """Identifiers with more digits than a float holds would run together."""
    long = np.isfinite(numbers) & (np.abs(numbers) >= 2**53)
    return 2 * long.sum() > np.isfinite(numbers).sum() and bool(matches(texts.filter(long), r"^\d+$").all())
