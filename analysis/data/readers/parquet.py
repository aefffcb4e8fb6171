"""Parquet files."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from pyarrow import types

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.cleaning import dates
from logitcheck.analysis.data.cleaning.columns import Stored
from logitcheck.analysis.data.readers.reader import Reader

_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}


class ParquetReader(Reader):
    def read(self) -> tuple[list[Stored], np.ndarray]:
        with self.parsing("a Parquet file"):
            file = pyarrow.parquet.ParquetFile(pa.BufferReader(self.source.content))
            limits.check_shape(self.source.name, file.metadata.num_rows, file.metadata.num_columns)
            table = self.wait_for(file.read)
            table.validate(full=True)
            plain = self.job.part(0.8, 1).map(_plain, table.columns)
            # pandas stores the row numbers of a filtered table under this name.
            found = [
                pair for pair in zip(table.column_names, plain, strict=True) if pair[0] != "__index_level_0__"
            ]
        self.note_unusable([name for name, values in found if values is None])
        columns = [Stored(name, values) for name, values in found if values is not None]
        return columns, 1 + np.arange(len(table))


def _plain(values: pa.ChunkedArray) -> pa.Array | pa.ChunkedArray | None:
    kind = values.type
    if types.is_dictionary(kind):
        is_text = types.is_string(kind.value_type) or types.is_large_string(kind.value_type)
        return values if is_text else _plain(values.cast(kind.value_type))
    if types.is_large_string(kind) or types.is_string_view(kind) or types.is_binary(kind):
        try:
            return values.cast(pa.string())
        except pa.ArrowInvalid:
            return None
    if types.is_date(kind):
        return _plain(values.cast(pa.timestamp("ms")))
    if types.is_timestamp(kind) or types.is_time(kind) or types.is_duration(kind):
        values = pc.local_timestamp(values) if getattr(kind, "tz", None) else values
        counts = values.cast(pa.int32() if kind.bit_width == 32 else pa.int64())
        return dates.from_count(counts.cast(pa.float64(), safe=False).to_numpy(), 1 / _PER_SECOND[kind.unit])
    if types.is_decimal(kind):
        # By way of text, since the direct cast makes 27.6 into 27.599999999999998.
        return values.cast(pa.string()).cast(pa.float64())
    if types.is_floating(kind) or types.is_null(kind):
        return values.cast(pa.float64())
    return values if types.is_integer(kind) or types.is_boolean(kind) or types.is_string(kind) else None
