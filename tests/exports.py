"""The text of an exported report, whatever its format."""

import io

import docx
import openpyxl
import pypdf


def text_of(path):
    if path.suffix == ".pdf":
        return " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    if path.suffix == ".docx":
        document = docx.Document(path)
        cells = (cell for table in document.tables for row in table.rows for cell in row.cells)
        return " ".join(each.text for each in (*document.paragraphs, *cells))
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()))
        return " ".join(str(cell) for sheet in book for row in sheet.values for cell in row)
    return path.read_text("utf-8")
