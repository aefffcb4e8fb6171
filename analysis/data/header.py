"""Where a table starts among the titles, export details and units at the top of a sheet or text file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from logitcheck.analysis.data.cells import MISSING_WORDS
from logitcheck.analysis.data.numerals import looks_numeric

HEAD_ROWS = 300  # how many rows are looked at
_RUN = 3  # so many rows of data in succession are no export details
_MOST_UNIT_ROWS = 2


class Head:
    """The first rows. Positions count from 0 and include empty rows."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.rows = [[cell.strip() for cell in row] for row in rows]
        cells = ({column: cell for column, cell in enumerate(row) if cell} for row in self.rows)
        self._filled = {position: row for position, row in enumerate(cells) if row}
        # A header that is printed again on each page counts once.
        distinct = {tuple(row.items()) for row in self._filled.values()}
        self._uses = Counter(item for row in distinct for item in row)
        self._numeric = {item for item in self._uses if looks_numeric(item[1])}
        lean: dict[int, int] = defaultdict(int)
        for item, uses in self._uses.items():
            if item[1].lower() not in MISSING_WORDS:
                lean[item[0]] += uses if item in self._numeric else -uses
        self._number_columns = {column for column in lean if lean[column] >= 0}

    def header(self) -> int | None:
        """The row with the most names before the data begin, or None if the data come first."""
        positions = list(self._filled)
        if not positions:
            return 0
        width = median(map(len, self._filled.values()))
        is_data = [self._is_data(row) and 2 * len(row) > width for row in self._filled.values()]
        runs = (at for at in range(len(positions)) if all(is_data[at : at + _RUN]))
        start = next(runs, 0)
        candidates = positions[: start + 1]
        if start and self._is_record(positions[start]):
            candidates.pop()
        best = max(candidates, key=lambda at: (self._names(at), len(self._filled[at])))
        # Repeated names count once, which must not hand the place to the units below them.
        above = self._filled.get(best - 1, {})
        if len(above) >= len(self._filled[best]) and 2 * self._names(best - 1) > self._names(best):
            best -= 1
        if 2 * len(self._filled[best]) <= width and len(candidates) == start:
            best = positions[start]  # only a title stands above the data
        return None if self._is_record(best) else best

    def unit_rows(self, header: int) -> list[int]:
        """Rows just below the header that have words where numbers belong, and nothing that data have."""
        found = []
        for position in range(header + 1, header + 1 + _MOST_UNIT_ROWS):
            row = self._filled.get(position, {})
            words = [
                cell
                for column, cell in row.items()
                if column in self._number_columns and cell.lower() not in MISSING_WORDS
            ]
            if not words or self._is_data(row):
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
        return item not in self._numeric and self._uses[item] > 2 and item[1].lower() not in MISSING_WORDS

    def _is_data(self, row: dict[int, str]) -> bool:
        return any(
            self._is_level(item) or (item in self._numeric and item[0] in self._number_columns)
            for item in row.items()
        )

    def _is_record(self, position: int) -> bool:
        """Whether a row is plainly data. Years may be names, so numbers alone do not settle it."""
        items = self._filled[position].items()
        words = [item for item in items if item not in self._numeric and item[1].lower() not in MISSING_WORDS]
        if not words:
            return any(item in self._numeric for item in items)
        return any(map(self._is_level, words)) and all(
            column not in self._number_columns for column, _ in words
        )

    def _names(self, position: int) -> int:
        items = self._filled.get(position, {}).items()
        return len({item[1] for item in items if item not in self._numeric and not self._is_level(item)})
