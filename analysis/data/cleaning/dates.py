"""Dates written as text, and dates stored as a count from some epoch."""

import numpy as np
import pandas as pd
import pyarrow as pa

from logitcheck.analysis.data.cleaning.numerals import matches

_CLOCK = r"( \d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?)?$"
_ISO = r"^\d{4}[-/.]\d\d?[-/.]\d\d?([T ]\d\d?:\d\d.*)?$"
_YEAR_LAST = r"^\d\d?[-/.]\d\d?[-/.]\d{4}" + _CLOCK
_MONTH_NAMED = r"^(\d\d?[- ]?[A-Za-z]{3,9}[- ]?|[A-Za-z]{3,9} \d\d?,? )\d{4}" + _CLOCK
_CLOCK_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_TYPE = "datetime64[us]"
# The years 1 to 9999, which is all that Python can show, in seconds from 1970.
_EARLIEST, _LATEST = -62_135_596_800, 253_402_300_799


def parse(texts: pa.Array) -> np.ndarray | None:
    """The dates, with NaT for other texts; None if nothing shows whether day or month comes first."""
    dates = np.full(len(texts), "NaT", _TYPE)
    for pattern, form in (_ISO, "ISO8601"), (_MONTH_NAMED, "mixed"):
        found = matches(texts, pattern)
        dates[found] = _read(texts.filter(found).to_pandas(), form)
    found = matches(texts, _YEAR_LAST)
    if found.any():
        slashed = texts.filter(found).to_pandas().str.replace(r"[-.]", "/", regex=True)
        day_first, month_first = (
            np.fmin.reduce([_read(slashed, order + clock) for clock in _CLOCK_FORMATS])
            for order in ("%d/%m/%Y", "%m/%d/%Y")
        )
        only_day = (np.isnat(month_first) & ~np.isnat(day_first)).any()
        only_month = (np.isnat(day_first) & ~np.isnat(month_first)).any()
        if only_day == only_month and not np.array_equal(day_first, month_first, equal_nan=True):
            return None
        dates[found] = day_first if only_day else month_first
    return dates


def from_count(counts: np.ndarray, unit_seconds: float, epoch: str = "1970-01-01") -> pa.Array:
    """A date beyond the calendar moves to its edge, so that one bad cell does not shut out the file."""
    with np.errstate(over="ignore", invalid="ignore"):
        seconds = np.clip(counts * unit_seconds + np.datetime64(epoch, "s").astype(float), _EARLIEST, _LATEST)
    milliseconds = np.round(np.nan_to_num(seconds) * 1000).astype(np.int64)
    return pa.array(milliseconds * 1000, pa.timestamp("us"), mask=np.isnan(seconds))


def _read(texts: pd.Series, form: str) -> np.ndarray:
    return pd.to_datetime(texts, format=form, errors="coerce", utc=True).dt.tz_localize(None).to_numpy(_TYPE)
