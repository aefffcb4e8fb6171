"""Where a table starts among the titles, export details and units at the top of a sheet or text file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from logitcheck.analysis.data.cleaning.cells import MISSING_WORDS
from logitcheck.analysis.data.cleaning.numerals import looks_numeric

HEAD_ROWS = 300  # how many rows are looked at
_RUN = 3  # so many rows of data in succession are no export details
_MOST_UNIT_ROWS = 2


class Head:
    """The first rows. Positions count from 0 and include empty rows."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.rows = [[cell.strip() for cell in row] for row in rows]
        cells = ({column: cell for column, cell in enumerate(row) if cell} for row in self.rows)
        self._filled = {position: row for position, row in enumerate(cells) if row}
        # A header that is printed again on each page counts once, unless repeated rows are the rule.
        every = [tuple(row.items()) for row in self._filled.values()]
        counted = set(every) if 2 * len(set(every)) > len(every) else every
        self._uses = Counter(item for row in counted for item in row)
        self._numeric = {item for item in self._uses if looks_numeric(item[1])}
        lean: dict[int, int] = defaultdict(int)
        for item, uses in self._uses.items():
            if not _is_blank(item[1]):
                lean[item[0]] += uses if item in self._numeric else -uses
        self._number_columns = {column for column in lean if lean[column] >= 0}

    def header(self) -> int | None:
        """The row with the most names before the data begin, or None if the data come first."""
        positions = list(self._filled)
        if not positions:
            return 0
        width = median(map(len, self._filled.values()))
        is_wide = [2 * len(row) > width for row in self._filled.values()]
        is_data = [
            wide and self._is_data(self._filled[at]) for at, wide in zip(positions, is_wide, strict=True)
        ]
        runs = (at for at in range(len(positions)) if all(is_data[at : at + _RUN]))
        start = next(runs, is_wide.index(True))
        first, candidates = positions[start], positions[:start]
        # What looks like the first row of data may be a header of years, if only titles stand above it.
        if not start or all(max(self._filled[at]) < max(self._filled[first]) for at in candidates):
            if not self._is_record(first) and self._names(first) >= max(
                map(self._names, candidates), default=0
            ):
                return first
            if not any(is_wide[:start]):
                return None if self._is_record(first) else first
        # Comment lines are passed over, though the row next to the data may begin with "# of visits".
        candidates = [at for at in candidates[:-1] if not self.rows[at][0].startswith("#")] + candidates[-1:]
        best = max(candidates, key=lambda at: (self._names(at), len(self._filled[at])))
        # Repeated names count once, which must not hand the place to the units below them.
        above = self._filled.get(best - 1, {})
        is_units = len(above) >= len(self._filled[best]) and 2 * self._names(best - 1) > self._names(best)
        return best - 1 if is_units and best - 1 in candidates else best

    def unit_rows(self, header: int) -> list[int]:
        """Rows just below the header that have words where numbers belong, and nothing that data have."""
        found = []
        for position in range(header + 1, header + 1 + _MOST_UNIT_ROWS):
            row = self._filled.get(position, {})
            words = any(
                column in self._number_columns and not _is_blank(cell) for column, cell in row.items()
            )
            is_rule = bool(row) and all(set(cell) <= set("-–—=") for cell in row.values())
            if not (words or is_rule) or self._is_data(row):
                break
            found.append(position)
        return found

    def names(self, header: int) -> list[str]:
        """A name that is blank may stand in the other row of a two-row header."""
        names = list(self.rows[header])
        above = self._filled.get(header - 1, {})
        below = [self._filled[position] for position in self.unit_rows(header)]
        for row in [above if len(above) > 1 else {}, *below]:
            names = [name or row.get(column, "") for column, name in enumerate(names)]
        return names

    def _is_level(self, item: tuple[int, str]) -> bool:
        return item not in self._numeric and self._uses[item] > 2 and not _is_blank(item[1])

    def _is_data(self, row: dict[int, str]) -> bool:
        return any(
            self._is_level(item) or (item in self._numeric and item[0] in self._number_columns)
            for item in row.items()
        )

    def _is_record(self, position: int) -> bool:
        """Whether a row is plainly data. Years may be names, so numbers alone do not settle it."""
        items = self._filled[position].items()
        words = [item for item in items if item not in self._numeric and not _is_blank(item[1])]
        if not words:
            return any(item in self._numeric for item in items)
        return any(map(self._is_level, words)) and all(
            column not in self._number_columns for column, _ in words
        )

    def _names(self, position: int) -> int:
        items = self._filled.get(position, {}).items()
        return len({item[1] for item in items if item not in self._numeric and not self._is_level(item)})


def _is_blank(cell: str) -> bool:
    return cell.lower() in MISSING_WORDS
