import json
import re
from html import unescape
from io import BytesIO

import docx
import msgspec
import openpyxl
import pytest
from PIL import Image
from pypdf import PdfReader
from weasyprint.urls import FatalURLFetchingError, fetch

from logitcheck.analysis.results import Column, Results, Section, Table, Text
from logitcheck.report import layout, pdf, record, tables, web, word, workbook
from logitcheck.report.outline import Item
from logitcheck.report.text import printable

MARKUP = [
    "$x$ and $y",
    "<b>bold</b>",
    "{{ 1 }}",
    "`tick`",
    "_leading",
    "=1+1",
    "<r>&</r>",
    "<img src=logo.png>",
]
TITLE = '</title></style>"Admission" & more'


@pytest.fixture(scope="module")
def results(samples, tmp_path_factory):
    logo = tmp_path_factory.mktemp("private") / "logo.jpg"
    Image.new("RGB", (90, 30), "navy").save(logo)
    long = Section("long", "Many terms", {}, [samples.table([f"term {n}" for n in range(70)])])
    report = {"author": "The author", "notes": "Draft\x00", "logo": str(logo), "paper": "Letter"}
    data = {"file": "/private/cohort.csv", "link": {"file": "C:\\private\\vendor.csv"}}
    return samples.results(
        samples.section([*MARKUP, *samples.awkward[6:]]), long, title=TITLE, report=report, data=data
    )


@pytest.fixture(scope="module")
def reader(results):
    return PdfReader(BytesIO(pdf.write(results)))


@pytest.fixture(scope="module")
def pages(reader):
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def test_the_pdf_holds_the_text_and_numbers(pages):
    wanted = [
        *MARKUP,
        TITLE,
        "9 March 2025",
        "Too little data.",
        "Table 3.",
        "Figure 3.",
        "−12.34",
        "< 0.001",
    ]
    assert [text for text in [*wanted, "0123456789abcdef" * 4] if text not in " ".join(pages)] == []
    assert not re.search(r"\b(nan|None)\b", " ".join(pages))


def test_the_pdf_has_its_paper_page_numbers_and_repeated_heads(reader, pages):
    assert list(reader.pages[0].mediabox) == [0, 0, 612, 792]
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    assert [("Term Odds ratio" in page) for page in pages if re.search(r"term \d", page)] == [True, True]


def test_the_contents_agree_with_the_bookmarks(reader, pages):
    marks = {
        mark.title: reader.get_destination_page_number(mark) + 1
        for mark in reader.outline
        if isinstance(mark, dict)
    }
    assert list(marks) == ["Summary", "Contents", "1 The model", "2 Many terms", "Appendix"]
    listed = dict(re.findall(r"(The model|Many terms|Appendix)[ .]{9,}(\d)", pages[marks["Contents"] - 1]))
    assert list(map(int, listed.values())) == list(marks.values())[2:]


def test_the_pdf_is_tagged_and_its_charts_are_described_vectors(reader):
    def descriptions(node):
        node = node.get_object()
        if isinstance(node, list):
            return [alt for child in node for alt in descriptions(child)]
        return (
            [node.get("/Alt"), *descriptions(node["/K"])] if isinstance(node, dict) and "/K" in node else []
        )

    assert descriptions(reader.root_object["/StructTreeRoot"]).count("A description for screen readers.") == 3
    assert {image.image.size for page in reader.pages for image in page.images} == {(90, 30)}


def test_chart_text_is_searchable(samples):
    names = [*MARKUP, "年龄", "Größe"]
    charts = [samples.chart(samples.forest(names)), samples.chart(samples.curves("_Model"), samples.boxes())]
    results = samples.results(Section("model", "The model", {}, charts))
    wanted = [*names, "Odds ratio", "Observed share", "_Model", "Full sample", "40%"]
    text = " ".join(page.extract_text() for page in PdfReader(BytesIO(pdf.write(results))).pages)
    assert [label for label in wanted if label not in text] == []
    live = map(unescape, re.findall(r"<text [^>]*>([^<]*)</text>", web.write(results).decode()))
    assert set(wanted) <= set(live)


@pytest.mark.parametrize("paragraphs", [28, 60])
def test_the_contents_are_on_page_two_even_if_the_summary_runs_over(samples, paragraphs):
    summary = Section("summary", "Summary", {}, [Text("A finding.")] * paragraphs)
    results = samples.results(Section("model", "The model", {}, [Text("It ranks well.")]), summary=summary)
    pages = [page.extract_text() for page in PdfReader(BytesIO(pdf.write(results))).pages]
    assert [("Contents" in page, "It ranks well." in page) for page in pages] == [
        (False, False),
        (True, True),
    ]


def test_the_renderer_may_not_read_a_file(tmp_path):
    (tmp_path / "note.txt").write_text("private")
    with pytest.raises(FatalURLFetchingError), fetch(pdf.Fetcher(), (tmp_path / "note.txt").as_uri()):
        pass


def test_the_web_page_is_self_contained_and_escaped(results):
    page = web.write(results).decode()
    addresses = re.findall(r'(?:src="|href="|url\()(#|[a-z]*)', page)
    assert set(addresses) == {"data", "#"}
    assert [page.count(part) for part in ("</style>", "<svg", "<img", "<b>bold", "private")] == [
        1,
        3,
        1,
        0,
        0,
    ]
    assert [name for name in MARKUP if name not in unescape(page)] == []


def test_word_has_real_tables_styles_and_described_pictures(results):
    document = docx.Document(BytesIO(word.write(results)))
    title, first, *others = document.tables  # the title shares one with the logo
    assert [cell.text for cell in first.columns[0].cells][1 : len(MARKUP) + 1] == MARKUP
    assert [cell.text for cell in first.rows[2].cells][1:] == ["−12.34", "1,200", "25.0%", "< 0.001"]
    styled = {
        (paragraph.style.name, paragraph.text)
        for paragraph in [*title.cell(0, 0).paragraphs, *document.paragraphs]
    }
    assert {("Title", TITLE), ("Heading 1", "2  Many terms"), ("Caption", "Table 2. Odds ratios")} <= styled
    assert document.element.xpath("//wp:docPr/@descr").count("A description for screen readers.") == 3
    assert len(document.element.xpath("//w:tblHeader")) == 1 + len(others) == 3


def test_excel_has_numbers_as_numbers_and_labels_as_text(results):
    book = openpyxl.load_workbook(BytesIO(workbook.write(results)))
    assert book.sheetnames == ["Report", "Table 1", "Table 2", "Table 3"]
    assert [cell.value.strip() for cell in book["Table 1"]["A"][2 : len(MARKUP) + 2]] == MARKUP
    assert [(cell.value, cell.number_format) for cell in book["Table 1"][3][1:4]] == [
        (1.2345, "#,##0.000"),
        (0, "#,##0"),
        (0.25, "#,##0.0%"),
    ]
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)


def test_json_decodes_to_the_results_without_their_folders(results):
    content = record.write(results)
    study = msgspec.json.decode(content, type=Results).study
    assert (study.data.file, study.data.link.file, study.report.logo) == (
        "cohort.csv",
        "vendor.csv",
        "logo.jpg",
    )
    assert json.loads(content)["sections"][0]["metrics"] == {"n": 400}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\x00b\tc\r\nd\u202e\ud800", "a\ufffdb c\nd\ufffd"),
        ("العمر", "العمر"),
        ("ضغط الدم = 12", "\u200eضغط الدم\u200e = 12"),
    ],
)
def test_printable_text(text, expected):
    assert printable(text) == printable(expected) == expected


def test_decimal_points_line_up():
    table = Table("t", "", [Column("x", "number")], [[1.5], [150.5], [1500], ["reference"]])
    digit, point = 0.497, 0.249
    indents = [row[0] for row in tables.typeset(table).indents]
    assert indents == pytest.approx([0, 2 * digit, 3 * digit + point, 0], abs=0.01)


def test_a_crowded_table_shrinks_rather_than_break_its_numbers():
    columns = [Column("Term"), *[Column("Count", "count")] * 8]
    crowded = tables.typeset(Table("t", "", columns, [["x" * 80, *[10**11] * 8]]))
    assert crowded.points < tables.POINTS
    assert sum(crowded.widths) * crowded.points / 72 == pytest.approx(6.7)


def test_small_charts_pair_with_each_other_before_anything_else(samples):
    small, guide = samples.chart(samples.boxes()), Text("Higher is better.", "guide")
    wide = samples.chart(samples.forest(["x" * 80]))
    blocks = [samples.table(["a"]), small, small, guide, wide, small, guide]
    assert [len(line) for line in layout.lines([Item(block) for block in blocks])] == [1, 2, 1, 1, 2]
