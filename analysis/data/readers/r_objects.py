"""R data frames, from rds and RData files.

The library only parses. Its conversion drops labels and dates, and fails on a model saved beside the data.
"""

import bz2
import gzip
import io
import lzma
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from rdata.parser import CharFlags, RObject, RObjectType, parse_data

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.cleaning import dates
from logitcheck.analysis.data.cleaning.columns import Stored
from logitcheck.analysis.data.cleaning.missing import without_declared
from logitcheck.analysis.data.readers.reader import Reader
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import label
from logitcheck.analysis.messages.reading import (
    Reading,
)

_PACKINGS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}
_MARKED_ENCODINGS = {CharFlags.UTF8: "utf-8", CharFlags.LATIN1: "cp1252"}
_SECONDS = {"Date": 86_400, "POSIXct": 1, "hms": 1}
_MISSING_INTEGER64 = np.iinfo(np.int64).min


class RReader(Reader):
    def propose(self) -> None:
        with self.parsing("an R file"):
            content = self._unpacked()
            is_workspace = content.startswith(b"RD")
            extension = ".rda" if is_workspace else ".rds"
            parsed = self.wait_for(lambda: parse_data(content, extension=extension))
            self.encoding = self.given.encoding or parsed.extra.encoding or "utf-8"
            self.settle(encoding=self.given.encoding)
            self.frame = parsed.object
            if not self._is_frame(self.frame):
                members = self._pairs(self.frame) if is_workspace else self._members(self.frame)
                frames = {name: member for name, member in members if self._is_frame(member)}
                if not frames:
                    raise InputError(
                        f"{self.source.name} holds no data frame. In R, save the table with saveRDS().",
                        "unreadable_r_object",
                    )
                self.tables = tuple(frames)
                chosen = self.choose_table(
                    "data frame", Reading.other_data_frames, lambda name: _cells(frames[name])
                )
                self.frame = frames[chosen]

    def read(self) -> tuple[list[Stored], np.ndarray]:
        with self.parsing("an R file"):
            rows = self._rows()
            limits.check_shape(self.source.name, rows, len(self.frame.value))
            columns, unusable = [], []
            for position, (name, vector) in enumerate(self._members(self.frame)):
                self.job.progress(0.7 + 0.3 * position / len(self.frame.value))
                column = self._column(name, vector)
                if column and len(column.values) == rows:
                    columns.append(column)
                else:
                    unusable.append(name)
        self.note_unusable(unusable)
        return columns, 1 + np.arange(rows)

    def damaged(self, what: str) -> InputError:
        return InputError(
            f"{self.source.name} could not be read as {what}. It may be damaged, or hold an object that "
            "only R can open, such as a fitted model. In R, save the data frame by itself with saveRDS().",
            "unreadable_r_object",
        )

    def _unpacked(self) -> bytes:
        """The library would unpack the file too, but with no bound on its size and no way to cancel."""
        content = self.source.content
        if packing := _PACKINGS.get(content[:2]):
            unpacked = io.BytesIO()
            with packing.open(io.BytesIO(content)) as stream:
                while unpacked.write(stream.read(1 << 20)):
                    self.job.check()
                    limits.check_expanded(self.source.name, unpacked.tell())
            content = unpacked.getvalue()
        if not content.startswith((b"RD", b"X\n", b"A\n", b"A\r\n", b"B\n")):
            raise self.damaged("an R file")
        return content

    def _rows(self) -> int:
        names = dict(self._pairs(self.frame.attributes))["row.names"].value
        # R writes the row names 1 to n as NA and n, or −n.
        return abs(int(names[1])) if len(names) == 2 and names[0] is np.ma.masked else len(names)

    def _column(self, name: str, vector: RObject) -> Stored | None:
        values = self._array(vector)
        if values is None:
            return None
        classes, codes = self._attribute(vector, "class"), self._attribute(vector, "labels")
        value_labels = {}
        if codes and (labels := dict(self._pairs(vector.attributes))["labels"]):
            value_labels = dict(zip(codes, self._attribute(labels, "names"), strict=False))
        ranges = [(code, code) for code in self._attribute(vector, "na_values")]
        if span := self._attribute(vector, "na_range"):
            ranges.append((span[0], span[1]))
        values, notices = without_declared(name, values, ranges, value_labels)
        self.notices += notices
        if "factor" in classes:
            levels = pa.array(
                [label(level or "") for level in self._attribute(vector, "levels")], pa.string()
            )
            values = pa.DictionaryArray.from_arrays(pa.array(np.ma.masked_less(vector.value, 1) - 1), levels)
        elif "integer64" in classes:
            whole = np.asarray(vector.value).view(np.int64)
            values = pa.array(whole, mask=whole == _MISSING_INTEGER64)
        elif units := [_SECONDS[each] for each in classes if each in _SECONDS]:
            values = dates.from_count(values.cast(pa.float64()).to_numpy(zero_copy_only=False), units[0])
        return Stored(
            name, values, label(next(iter(self._attribute(vector, "label")), None) or ""), value_labels
        )

    def _array(self, vector: RObject) -> pa.Array | None:
        if vector.info.type == RObjectType.STR:
            return pa.array(list(map(self._text, vector.value)), pa.string())
        if vector.info.type in (RObjectType.REAL, RObjectType.INT, RObjectType.LGL):
            return pa.array(vector.value)
        return None

    def _text(self, char: RObject) -> str | None:
        marked = next((name for flag, name in _MARKED_ENCODINGS.items() if char.info.gp & flag), None)
        try:
            return None if char.value is None else char.value.decode(marked or self.encoding)
        except (LookupError, UnicodeError):
            raise self.wrong_encoding() from None

    def _attribute(self, owner: RObject, name: str) -> list[Any]:
        found = dict(self._pairs(owner.attributes)).get(name)
        values = None if found is None else self._array(found)
        return [] if values is None else values.to_pylist()

    def _pairs(self, node: RObject | None) -> Iterator[tuple[str, RObject]]:
        """The entries of a linked list, such as a workspace or a set of attributes."""
        while node is not None and node.info.type == RObjectType.LIST and node.tag is not None:
            symbol = node.tag.referenced_object or node.tag
            yield self._text(symbol.value) or "", node.value[0]
            node = node.value[1]

    def _members(self, group: RObject) -> Iterator[tuple[str, RObject]]:
        if group.info.type == RObjectType.VEC:
            yield from zip(
                (name or "" for name in self._attribute(group, "names")), group.value, strict=False
            )

    def _is_frame(self, candidate: RObject) -> bool:
        return candidate.info.type == RObjectType.VEC and "data.frame" in self._attribute(candidate, "class")


def _cells(frame: RObject) -> int:
    return sum(len(vector.value) for vector in frame.value)
