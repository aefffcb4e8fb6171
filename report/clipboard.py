"""One table as text that Word and spreadsheets take in: HTML, tab separated and CSV."""

import csv
import math
import re
from html import escape
from io import StringIO

from logitcheck.analysis.formats import Cell, Kind, cell
from logitcheck.analysis.results import Table
from logitcheck.report.text import one_line, printable

_FROM_SUPERSCRIPTS = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?(E-?\d+|%)?")
_RULE = "0.75pt solid black"


def table_html(table: Table) -> str:
    """Styles are inline, since Word and Excel drop style sheets on pasting."""
    table = printable(table)
    rows: list[list[Cell]] = [[column.title for column in table.columns], *table.rows]
    lines = []
    for index, row in enumerate(rows):
        tag, cells = "td" if index else "th", []
        for value, column in zip(row, table.columns, strict=True):
            style = [f"text-align:{'left' if column.kind == 'text' else 'right'}", "padding:1pt 5pt"]
            if index == 0:
                style.append(f"border-top:{_RULE}")
            if index in (0, len(rows) - 1):
                style.append(f"border-bottom:{_RULE}")
            if isinstance(value, str):
                # Excel's text format stops a label from becoming a formula or a date.
                style.append("mso-number-format:'\\@'")
            text = escape(_pasted(value, column.kind))
            cells.append(f'<{tag} style="{";".join(style)}">{text}</{tag}>')
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f'<meta charset="utf-8"><table style="border-collapse:collapse">{"".join(lines)}</table>'


def table_text(table: Table) -> str:
    """Rounded as shown."""
    table = printable(table)
    rows = [
        [_pasted(value, column.kind) for value, column in zip(row, table.columns, strict=True)]
        for row in table.rows
    ]
    return _delimited(table, rows, delimiter="\t", ending="\n")


def table_csv(table: Table) -> str:
    """Unrounded."""
    table = printable(table)
    rows = [
        [None if isinstance(value, float) and not math.isfinite(value) else value for value in row]
        for row in table.rows
    ]
    return _delimited(table, rows, delimiter=",", ending="\r\n")


def _pasted(value: Cell, kind: Kind) -> str:
    """A spreadsheet reads neither a true minus sign nor a raised power as a number."""
    text = cell(value, kind)
    return (
        one_line(text)
        if isinstance(value, str)
        else text.replace("×10", "E").translate(_FROM_SUPERSCRIPTS).replace(",", "")
    )


def _delimited(table: Table, rows: list[list[str]] | list[list[Cell]], delimiter: str, ending: str) -> str:
    file = StringIO()
    writer = csv.writer(file, delimiter=delimiter, lineterminator=ending)
    for row in [[column.title for column in table.columns], *rows]:
        writer.writerow(defused(value) if isinstance(value, str) else value for value in row)
    return file.getvalue()


def defused(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from working a label out."""
    formula = _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text)
    return f"'{one_line(text)}" if formula else one_line(text)
