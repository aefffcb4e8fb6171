"""Every table on a sheet of its own, unrounded, after a sheet of the report's sentences."""

import math
import re
from functools import cache
from io import BytesIO
from typing import Any

from xlsxwriter import Workbook

from logitcheck.analysis.formats import Kind, cell
from logitcheck.analysis.results import (
    VERDICT_WORDS,
    Answer,
    Answers,
    Block,
    Chart,
    Conclusion,
    Finding,
    NextSteps,
    Results,
    Table,
    Text,
)
from logitcheck.report import page, signs, tables
from logitcheck.report.outline import GUIDE, NEXT_STEP, Item, Outline, outline


def write(results: Results) -> bytes:
    report, file = outline(results), BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": report.title, "author": report.author})
        book = _Book(workbook)
        book.add_report(report)
        for part in report.parts:
            for item in part.items:
                if isinstance(item.block, Table):
                    book.add_table(item.block, item.label)
    return file.getvalue()


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._style = cache(lambda **style: workbook.add_format({"valign": "top", **style}))

    def add_report(self, report: Outline) -> None:
        sheet = self._workbook.add_worksheet("Report")
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 24, self._style(bold=True, text_wrap=True))
        sheet.set_column(1, 1, 110, self._style(text_wrap=True))
        write_text(sheet, 0, 0, report.title, self._style(bold=True, font_size=16))
        write_text(sheet, 1, 0, report.byline, self._style())
        write_text(sheet, 2, 1, report.notes)
        row = 3
        for part in report.parts:
            write_text(
                sheet,
                row,
                0,
                part.heading,
                self._style(bold=True, font_size=13, font_color=f"#{page.ACCENT}"),
            )
            for item in part.items:
                for label, text in _lines(item):
                    row += 1
                    self._add_line(sheet, row, item.block, label, text)
            row += 2

    def _add_line(self, sheet: Any, row: int, block: Block, label: str, text: str) -> None:
        style = None
        if isinstance(block, Conclusion):
            sign = signs.CONCLUSIONS[block.code]
            style = self._style(
                bold=True, font_size=13, text_wrap=True, font_color=f"#{sign.ink}", bg_color=f"#{sign.ground}"
            )
        if isinstance(block, Table):
            link = self._style(underline=1, font_color=f"#{page.ACCENT}")
            sheet.write_url(row, 0, f"internal:'{label}'!A1", link, label)
        else:
            write_text(sheet, row, 0, label, style)
        write_text(sheet, row, 1, text, style)

    def add_table(self, table: Table, label: str) -> None:
        sheet, written = self._workbook.add_worksheet(label), tables.written(table)
        write_text(sheet, 0, 0, f"{label}. {table.title}", self._style(bold=True))
        sheet.freeze_panes(2, 0)
        for across, column in enumerate(table.columns):
            align = "left" if column.kind == "text" else "right"
            longest = max([len(column.title), 8, *(len(texts[across]) for texts in written)])
            sheet.set_column(across, across, min(longest, 80) + 2)
            write_text(sheet, 1, across, column.title, self._style(bold=True, top=1, bottom=1, align=align))
            for down, values in enumerate(table.rows, 2):
                value = values[across]
                if isinstance(value, str):
                    # The quote prefix keeps a label from turning into a formula when its cell is edited.
                    write_text(
                        sheet,
                        down,
                        across,
                        value,
                        self._style(align=align, text_wrap=len(value) > 80, quote_prefix=True),
                    )
                elif value is not None and math.isfinite(value):
                    sheet.write_number(
                        down, across, value, self._style(align=align, num_format=_pattern(value, column.kind))
                    )
        if table.note:
            write_text(sheet, len(table.rows) + 3, 0, table.note, self._style(italic=True))


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    """Never as a formula or a link. XlsxWriter takes text wrapped in <r> for its own markup."""
    sheet.write_string(row, column, f"{text} " if text.endswith("</r>") else text, style)


def _lines(item: Item) -> list[tuple[str, str]]:
    """Each is a label and its text."""
    match block := item.block:
        case Text():
            return [(GUIDE if block.role == "guide" else "", block.text)]
        case Finding():
            text = f"{block.text}\n{NEXT_STEP}: {block.next_step}" if block.next_step else block.text
            return [(VERDICT_WORDS[block.verdict], text)]
        case Table():
            return [(item.label, block.title)]
        case Chart():
            return [(item.label, f"{block.title}. {block.alt}")]
        case Conclusion():
            return [("Conclusion", f"{block.words}\n{block.text}")]
        case Answers():
            return [(answer.question, _answered(answer)) for answer in block.answers]
        case NextSteps():
            return [(f"{NEXT_STEP} {number}", step.text) for number, step in enumerate(block.steps, 1)]


def _answered(answer: Answer) -> str:
    return f"{signs.ANSWERS[answer.verdict].symbol} {answer.word}. {answer.sentence}\n{answer.figure}".strip()


def _pattern(value: float, kind: Kind) -> str:
    """The number format that shows the value as the report does."""
    shown = cell(value, kind)
    if shown.startswith("<"):
        return '[<0.001]"< 0.001";0.0000'
    decimals = re.search(r"\.\d+", shown)
    fraction = re.sub(r"\d", "0", decimals[0]) if decimals else ""
    if "×" in shown:
        return f"0{fraction}E+00"
    return f"#,##0{fraction}%" if shown.endswith("%") else f"#,##0{fraction}"
