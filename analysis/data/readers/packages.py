"""Files of the statistical packages: SPSS, Stata and SAS."""

import io
import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyreadstat

from logitcheck.analysis.data import limits
from logitcheck.analysis.data.cleaning import dates
from logitcheck.analysis.data.cleaning.columns import Stored
from logitcheck.analysis.data.cleaning.missing import without_declared
from logitcheck.analysis.data.readers.reader import Reader
from logitcheck.analysis.data.readers.spss_labels import check_labels
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job

_DAY = 86_400
_TIME_EPOCH = "1970-01-01"  # a time of day is shown on this date


class _Watched(io.BytesIO):
    """The library reads as it goes, so each read can report progress, and end the work on Cancel."""

    def __init__(self, content: bytes, job: Job) -> None:
        super().__init__(content)
        self._job, self._size, self._reported = job, len(content), 0

    def read(self, size: int | None = -1, /) -> bytes:
        self._job.check()
        if self.tell() > self._reported + self._size // 100:
            self._reported = self.tell()
            self._job.progress(min(self._reported / self._size, 1))
        return super().read(size)


class _PackageReader(Reader):
    what: str
    function: str
    arguments: tuple[tuple[str, bool], ...] = ()
    # A pattern for display formats, the seconds in one stored unit, and the epoch. The first match counts.
    calendars: tuple[tuple[str, float, str], ...]

    def propose(self) -> None:
        self.settle(encoding=self.given.encoding)

    def read(self) -> tuple[list[Stored], np.ndarray]:
        with self.parsing(self.what):
            self.check(self.source.content)
            _, about = self._call(self.job.part(0, 0), metadataonly=True)
            limits.check_shape(self.source.name, about.number_rows or 0, about.number_columns)
            # Dates are converted here, because one that is out of range makes the library refuse the file.
            values, about = self._call(self.job.part(0, 0.8), disable_datetime_conversion=True)
            columns = [self._column(name, values.pop(name), about) for name in list(values)]
        return columns, 1 + np.arange(len(columns[0].values) if columns else 0)

    def check(self, content: bytes) -> None:
        """Refuse the faults that the library does not notice."""

    def _call(self, job: Job, **arguments: bool) -> tuple[dict[str, list[Any]], Any]:
        stream = _Watched(self.source.content, job)
        try:
            return getattr(pyreadstat, self.function)(
                stream,
                encoding=self.given.encoding,
                output_format="dict",
                **dict(self.arguments),
                **arguments,
            )
        except (pyreadstat.ReadstatError, UnicodeError) as error:
            if not re.search("encoding|character set|decode", str(error)):
                raise
            raise self.wrong_encoding() from None

    def _column(self, name: str, cells: list[Any], about: Any) -> Stored:
        self.job.check()
        is_text = about.readstat_variable_types[name] == "string"
        values = pa.array(cells, pa.string()) if is_text else pa.array(np.array(cells, float))
        value_labels = about.variable_value_labels.get(name, {})
        ranges = [(each["lo"], each["hi"]) for each in about.missing_ranges.get(name, [])]
        values, notices = without_declared(name, values, ranges, value_labels)
        self.notices += notices
        form = about.original_variable_types.get(name) or ""
        calendar = next((each[1:] for each in self.calendars if re.match(each[0], form)), None)
        if calendar and not is_text:
            values = dates.from_count(values.to_numpy(zero_copy_only=False), *calendar)
        return Stored(name or "", values, about.column_names_to_labels.get(name) or "", value_labels)


class SpssReader(_PackageReader):
    what = "an SPSS file"
    function = "read_sav"
    arguments = (("user_missing", True),)  # so that the codes can be counted before they go
    calendars = ((r"[AEJS]?DATE|YMDHMS|[QM]O?YR|WKYR", 1, "1582-10-14"), (r"[DM]?TIME", 1, _TIME_EPOCH))

    def check(self, content: bytes) -> None:
        check_labels(content)


class StataReader(_PackageReader):
    what = "a Stata file"
    function = "read_dta"
    calendars = ((r"%-?t[cC]", 0.001, "1960-01-01"), (r"%-?t?d", _DAY, "1960-01-01"))


class SasReader(_PackageReader):
    what = "a SAS data set"
    function = "read_sas7bdat"
    calendars = (
        (r"(DATETIME|DATEAMPM|MDYAMPM|DTDATE|NLDATM|(E|B|IS)8601D[TNZ])[\d.]*$", 1, "1960-01-01"),
        (r"(TIME|TIMEAMPM|HHMM|TOD|(E|B|IS)8601TM)[\d.]*$", 1, _TIME_EPOCH),
        (
            r"((NL|WEEK|WORD)?DAT[EX]|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQ)[BCDNPS]?|MONYY|YYMON|JULIAN"
            r"|(E|B|IS)8601DA)[\d.]*$",
            _DAY,
            "1960-01-01",
        ),
    )


class TransportReader(SasReader):
    what = "a SAS transport file"
    function = "read_xport"

    def check(self, content: bytes) -> None:
        # The format counts no rows, so the library would take a cut file, or a second table, for data.
        if len(content) % 80:
            raise self.damaged(self.what)
        if content.count(b"HEADER RECORD*******MEMB") > 1:
            raise InputError(
                f"{self.source.name} holds several data sets. Export the one that you need by itself.",
                "several_tables",
            )
