"""Files of each format, written in memory, and a short way to read them."""

import io
import zipfile

import pyreadstat
import pytest
import rdata
import xlsxwriter

from logitcheck.analysis.data.load import read
from logitcheck.analysis.data.source import Source
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.study.choices import DataFile

ODS = "urn:oasis:names:tc:opendocument:xmlns"


class Files:
    def __init__(self, folder):
        self.folder = folder

    def read(self, content, name="data.csv", **options):
        content = content.encode() if isinstance(content, str) else content
        return read(Source(name, content), DataFile(**options), Job(threads=1))

    def refusal(self, content, name="data.csv", **options):
        with pytest.raises(InputError) as caught:
            self.read(content, name, **options)
        return caught.value

    def findings(self, dataset):
        return {notice.finding.kind: notice.finding for notice in dataset.notices}

    def values(self, dataset, code):
        """Those of the one notice with this code. Texts and rows are [those shown, how many more]."""
        [values] = [notice.finding.values for notice in dataset.notices if notice.finding.code == code]
        return values

    def cells(self, column):
        return column.astype(object).where(column.notna(), None).tolist()

    def xlsx(self, edit=lambda book: None, **sheets):
        stream = io.BytesIO()
        with xlsxwriter.Workbook(stream, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for position, row in enumerate(rows):
                    sheet.write_row(position, 0, row)
            edit(book)
        return stream.getvalue()

    def ods(self, rows, more=""):
        def cell(value):
            if isinstance(value, str):
                text = f"<text:p>{value}</text:p>"
                return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        spaces = " ".join(f'xmlns:{name}="{ODS}:{name}:1.0"' for name in ("office", "table", "text"))
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr(
                "META-INF/manifest.xml", f'<manifest:manifest xmlns:manifest="{ODS}:manifest:1.0"/>'
            )
            archive.writestr(
                "content.xml",
                f"<office:document-content {spaces}><office:body><office:spreadsheet>"
                f'<table:table table:name="Data">{body}{more}</table:table>'
                "</office:spreadsheet></office:body></office:document-content>",
            )
        return stream.getvalue()

    def xls(self, rows):
        import xlwt

        book, stream = xlwt.Workbook(), io.BytesIO()
        sheet = book.add_sheet("Data")
        for position, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(position, column, value)
        book.save(stream)
        return stream.getvalue()

    def for_r(self, frame):
        """The R writer cannot take strings that Arrow holds."""
        return frame.astype(dict.fromkeys(frame.select_dtypes("str"), object))

    def written(self, extension, frame, **details):
        """A data frame in the format that the extension names."""
        rows = [list(frame), *frame.to_numpy(object).tolist()]
        writers = {
            "csv": lambda path: frame.to_csv(path, index=False),
            "xlsx": lambda path: path.write_bytes(self.xlsx(Data=rows)),
            "xls": lambda path: path.write_bytes(self.xls(rows)),
            "ods": lambda path: path.write_bytes(self.ods(rows)),
            "sav": lambda path: pyreadstat.write_sav(frame, path, **details),
            "zsav": lambda path: pyreadstat.write_sav(frame, path, compress=True, **details),
            "dta": lambda path: pyreadstat.write_dta(frame, path, **details),
            "xpt": lambda path: pyreadstat.write_xport(frame, path, **details),
            "rds": lambda path: rdata.write_rds(path, self.for_r(frame), **details),
            "RData": lambda path: rdata.write_rda(path, {"cohort": self.for_r(frame)}, **details),
            "parquet": frame.to_parquet,
        }
        path = self.folder / f"written.{extension}"
        writers[extension](path)
        return path.read_bytes()


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)
