"""A column of text becomes numbers, dates or a category, judged from all of its cells."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.data.cleaning import dates, levels, numerals
from logitcheck.analysis.data.cleaning.numerals import flags, matches
from logitcheck.analysis.data.notices import offering_missing
from logitcheck.analysis.messages.message import Message, Statement
from logitcheck.analysis.messages.reading import (
    MARK_NAMES,
    Cleaning,
    ReadingRemedy,
    quoted,
    rows_named,
)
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


@dataclass
class Interpreter:
    """Reads one column, and gathers the notices about it."""

    name: str
    rows: np.ndarray
    decimal: str = "."
    decimal_is_certain: bool = True
    notices: list[Statement] = field(default_factory=list)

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
                    self._note_lost(Cleaning.text_in_number_column, texts, codes, stray, blank)
                    return numbers.values[codes]
                if counts[found].sum() > counts[stray].sum() or found.sum() > _FEW:
                    self._note_mixed(_chosen(texts, stray))
        days = dates.parse(texts)
        if days is None:
            self._note(Cleaning.ambiguous_dates)
        elif counts[~np.isnat(days)].sum() > 0.8 * counts[~blank].sum():
            self._note_lost(Cleaning.text_in_date_column, texts, codes, np.isnat(days) & ~blank, blank)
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
            self._note(Cleaning.error_cells, **self._cells(texts, codes, errors))
        return pc.if_else(errors, "", texts), codes

    def _cells(self, texts: pa.Array, codes: np.ndarray, which: np.ndarray) -> dict[str, Any]:
        """How many cells hold these texts, and where, as a message's gaps."""
        rows = self.rows[which[codes]]
        return {"count": len(rows), "texts": quoted(_chosen(texts, which)), "rows": rows_named(rows)}

    def _note(self, message: Message, remedy: Remedy | None = None, **values: Any) -> None:
        self.notices.append(message(remedy, column=self.name, **values))

    def _note_lost(
        self, message: Message, texts: pa.Array, codes: np.ndarray, stray: np.ndarray, blank: np.ndarray
    ) -> None:
        # A dash may stand for zero, so the less usual ways to say "missing" are worth a word.
        unusual = blank & ~flags(pc.is_in(texts, _USUAL_BLANKS))
        if unusual.any():
            self._note(Cleaning.missing_markers, **self._cells(texts, codes, unusual))
        if stray.any():
            remedy = offering_missing(self.name, _chosen(texts, stray))
            self._note(message, remedy, **self._cells(texts, codes, stray))

    def _note_mixed(self, words: list[str]) -> None:
        self._note(Cleaning.numbers_and_text, offering_missing(self.name, words), texts=quoted(words[:3]))

    def _note_marks(self, numbers: numerals.Numerals, texts: pa.Array) -> None:
        def example(which: np.ndarray) -> dict[str, Any]:
            first = int(which.argmax())
            return {"text": texts[first].as_py(), "number": numbers.values[first]}

        other = numerals.OTHER_MARK[self.decimal]
        other_name = MARK_NAMES[other]
        doubtful = numbers.guessed & (flags(pc.match_substring(texts, other)) | (not self.decimal_is_certain))
        if doubtful.any():
            message = (
                Cleaning.number_read_like_the_rest if self.decimal_is_certain else Cleaning.ambiguous_number
            )
            words = ReadingRemedy.use_decimal_mark(mark=other_name).text()
            remedy = Remedy(words, edits.SetOption("data.decimal", other))
            self._note(message, remedy, other_mark=other_name, **example(doubtful))
        if numbers.foreign.any():
            self._note(Cleaning.mixed_decimal_marks, other_mark=other_name, **example(numbers.foreign))
        if numbers.unit:
            signed = matches(texts, f"[{numbers.unit}]") & ~np.isnan(numbers.values)
            self._note(Cleaning.unit_removed, unit=numbers.unit, **example(signed))


def _chosen(texts: pa.Array, which: np.ndarray) -> list[str]:
    return sorted(set(texts.filter(which).to_pylist()))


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
