"""Text as the levels of a category: one level for each label, however it was typed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.reading import (
    Cleaning,
    ReadingRemedy,
    first_few,
    quoted,
)
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

# With more levels than this a column is an identifier or free text, in which letter case may matter.
_MOST_LABELS = 5000
_INVISIBLE = r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\x{ad}\x{200b}\x{200e}\x{200f}\x{feff}]"
_GENOTYPE = re.compile(r"(?:([a-z])/?\1)+", re.IGNORECASE)


def cleaned(texts: pa.Array) -> pa.Array:
    """Without the differences that nobody can see."""
    if pc.any(pc.match_substring_regex(texts, "[^ -~]")).as_py():
        for pattern, plain in (_INVISIBLE, ""), (r"\p{Zs}", " "), ("\r\n?", "\n"):
            texts = pc.replace_substring_regex(texts, pattern, plain)
        # Arrow's utf8_normalize leaves accents apart in version 25 and earlier.
        texts = pa.array([unicodedata.normalize("NFC", text) for text in texts.to_pylist()], pa.string())
    return pc.utf8_trim_whitespace(texts)


def folded(text: str) -> str:
    """What is the same in every spelling of a label."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def category(texts: pa.Array, codes: np.ndarray, keep_order: bool = False) -> pd.Categorical:
    """Row i holds texts[codes[i]]. Equal texts are one level, and an empty one is missing."""
    levels = pc.unique(
        texts.filter(pc.not_equal(texts, "").to_numpy(zero_copy_only=False) & _used(texts, codes))
    )
    if not keep_order:
        levels = levels.sort()
        if len(levels) <= _MOST_LABELS:
            levels = pa.array(sorted(levels.to_pylist(), key=_natural), pa.string())
    positions = pc.index_in(texts, levels).fill_null(-1).to_numpy()
    return pd.Categorical.from_codes(positions[codes], pd.Index(levels.to_pandas(), dtype=str))


def merged(name: str, texts: pa.Array, counts: np.ndarray) -> tuple[pa.Array, list[Statement]]:
    """Each text replaced by the commonest spelling of its label."""
    if len(texts) > _MOST_LABELS:
        return texts, []
    spellings = texts.to_pylist()
    uses = pd.Series(counts).groupby(spellings).sum()
    commonest_first = sorted(
        uses.index[(uses > 0) & (uses.index != "")], key=lambda text: (-uses[text], text)
    )
    # Aa is not a careless way of typing AA.
    is_genotype = all(map(_GENOTYPE.fullmatch, commonest_first)) and len(commonest_first) > 2
    groups = [] if is_genotype else _alike(commonest_first, folded)
    chosen = {spelling: group[0] for group in groups for spelling in group[1:]}
    notices = _similar(name, [text for text in commonest_first if text not in chosen])
    if groups:
        merges = [Cleaning.merge(spellings=quoted(group[1:], 3), label=quoted(group[:1])) for group in groups]
        notices.append(Cleaning.labels_merged(column=name, merges=first_few(merges, 4)))
    return pa.array([chosen.get(text, text) for text in spellings], pa.string()), notices


def without_unused_levels(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    return frame


def _similar(name: str, labels: Sequence[str]) -> list[Statement]:
    """Labels that are probably one, but which only the user can merge."""
    groups = _alike(labels, lambda text: text.rstrip(".,;!").replace(" ", "") or text)
    if not groups:
        return []
    edit = edits.MergeLevels(name, {group[0]: tuple(group) for group in groups})
    remedy = Remedy(ReadingRemedy.merge_labels().text(), edit)
    return [Cleaning.similar_labels(remedy, column=name, labels=quoted(groups[0]))]


def _alike(texts: Iterable[str], key: Callable[[str], str]) -> list[list[str]]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return [group for group in groups.values() if len(group) > 1]


def _used(texts: pa.Array, codes: np.ndarray) -> np.ndarray:
    return np.bincount(codes, minlength=len(texts)) > 0


def _natural(text: str) -> list[str | float]:
    """Puts "dose 2" before "dose 10", and "Écosse" beside "Egypt"."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    parts = re.split(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)", bare.casefold())
    return [float(part) if position % 2 else part for position, part in enumerate(parts)]
