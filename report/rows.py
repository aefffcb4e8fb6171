"""Rows of data as a spreadsheet file. Labels stay text, and numbers and dates keep their types."""

from io import BytesIO

import pandas as pd
from xlsxwriter import Workbook

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job, tiles
from logitcheck.report.clipboard import defused
from logitcheck.report.workbook import write_text

_SHEET_ROWS = 1_048_575


def as_csv(frame: pd.DataFrame, job: Job) -> bytes:
    safe = frame.apply(lambda column: _defused_levels(column) if column.dtype == "category" else column)
    safe.columns = frame.columns.map(defused)
    file = BytesIO()
    file.write("".encode("utf-8-sig"))  # Excel takes a file for UTF-8 only if it has this mark
    for rows in tiles(len(frame), frame.shape[1], cells=2**14):
        job.progress(rows.start / len(frame))
        safe.iloc[rows].to_csv(
            file, header=not rows.start, index=False, float_format="%.15g", lineterminator="\r\n"
        )
    return file.getvalue()


def as_xlsx(frame: pd.DataFrame, job: Job) -> bytes:
    if len(frame) > _SHEET_ROWS:
        raise InputError(f"An Excel sheet holds {_SHEET_ROWS:,} rows, and these are more. Save as CSV.")
    file = BytesIO()
    with Workbook(file, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet, bold = workbook.add_worksheet("Scores"), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for across, name in enumerate(frame.columns):
            sheet.set_column(across, across, min(max(len(name), 10), 60) + 2)
            write_text(sheet, 0, across, name, bold)
        for down, values in enumerate(frame.itertuples(index=False, name=None), 1):
            if down % 100 == 0:
                job.progress(down / len(frame))
            for across, value in enumerate(values):
                if isinstance(value, str):
                    write_text(sheet, down, across, value)
                elif not pd.isna(value):
                    sheet.write(down, across, value)
    return file.getvalue()


def _defused_levels(column: pd.Series) -> pd.Series:
    return column.map(defused, na_action="ignore")
