"""The report as a Word document, with named styles and tables that can be edited."""

from datetime import datetime
from io import BytesIO
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

from logitcheck.analysis.results import (
    VERDICT_WORDS,
    Answers,
    Chart,
    Conclusion,
    Finding,
    NextSteps,
    Results,
    Table,
    Text,
)
from logitcheck.report import page, page_one, signs, tables
from logitcheck.report.charts import figures
from logitcheck.report.logo import Logo, read_logo
from logitcheck.report.outline import GUIDE, NEXT_STEP, NEXT_STEPS, NOTES, Item, Outline, Part, outline
from logitcheck.report.templating import TEMPLATES

# The bundled face would be missing wherever the file is opened. Every system has this one or its twin.
FONT, WIDER = "Arial", 1.12
# Points of type, colour, and points of space before and after.
_STYLES = {
    "Normal": (9.5, page.INK, 0, 5),
    "Title": (16, page.INK, 0, 2),
    "Subtitle": (10, page.MUTED, 0, 6),
    "Heading 1": (13, page.ACCENT, 14, 4),
    "Heading 2": (10.5, page.INK, 9, 3),
    "TOC Heading": (13, page.ACCENT, 14, 4),
    "toc 1": (9.5, page.INK, 0, 1),
    "Caption": (9, page.INK, 8, 3),
    "Header": (8.5, page.MUTED, 0, 0),
    "Footer": (8.5, page.MUTED, 0, 0),
    "Lead": (10, page.INK, 0, 5),
    "Guide": (9, page.MUTED, 4, 5),
    "Equation": (9.5, page.INK, 2, 6),
    "Cell": (tables.POINTS, page.INK, 1, 1),
    "Table Note": (8, page.MUTED, 3, 6),
    "Conclusion": (15, page.INK, 0, 2),
    "Answer": (8.5, page.INK, 0, 0),
    "Aside": (9, page.INK, 0, 0),
    "Next Step": (8.5, page.INK, 0, 2),
    **dict.fromkeys(VERDICT_WORDS.values(), (9.5, page.INK, 3, 5)),
}
_ROLES = {"lead": "Lead", "body": "Normal", "guide": "Guide", "heading": "Heading 2", "equation": "Equation"}


def write(results: Results) -> bytes:
    report, document = outline(results), docx.Document()
    _set_styles(document)
    _set_page(document, report, results)
    _title(document, report, read_logo(results.study.report.logo))
    _summary(document, report)
    _contents(document, report.parts[1:])
    for number, part in enumerate(report.parts[1:], 1):
        _extend(document.add_paragraph(style="Heading 1"), "heading", part, number)
        for item in part.items:
            _block(document, report, item)
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def _set_styles(document: Document) -> None:
    for name, (points, colour, before, after) in _STYLES.items():
        styles = document.styles
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for face in style.element.findall(qn("w:rPr")):  # the template's theme fonts would outrank ours
            style.element.remove(face)
        style.element.append(_xml("face", FONT, points, colour, "Heading" in name or name == "Title"))
        for verdict, words in VERDICT_WORDS.items():
            if name == words:
                style.element.insert(-1, _xml("panel", *page.VERDICT_COLOURS[verdict]))
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
        spacing.widow_control = True
        if name != "Normal" and style.base_style is None:
            style.base_style = styles["Normal"]
    step = document.styles["Next Step"].paragraph_format
    step.left_indent, step.first_line_indent = Pt(16), Pt(-16)
    document.styles["Aside"].paragraph_format.left_indent = Pt(12)
    document.styles["Caption"].paragraph_format.keep_with_next = True
    # Otherwise Word opens the file in its compatibility mode.
    for setting in document.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")


def _set_page(document: Document, report: Outline, results: Results) -> None:
    section, (width, height) = document.sections[0], page.PAPERS[results.study.report.paper]
    section.page_width, section.page_height = Inches(width), Inches(height)
    section.left_margin = section.right_margin = Inches((width - page.TEXT_WIDTH) / 2)
    section.top_margin = section.bottom_margin = Inches(0.65)
    section.header_distance = section.footer_distance = Inches(0.35)
    section.different_first_page_header_footer = True
    section.header.paragraphs[0].text = report.running_head
    for footer in section.footer, section.first_page_footer:
        footer.paragraphs[0].text, footer.paragraphs[0].alignment = "Page ", WD_ALIGN_PARAGRAPH.RIGHT
        _extend(footer.paragraphs[0], "field", "PAGE", 1)
    about = document.core_properties
    about.title, about.author, about.comments = report.title[:255], report.author[:255], ""
    about.created = about.modified = datetime.fromisoformat(results.date)


def _title(document: Document, report: Outline, logo: Logo | None) -> None:
    place: Any = document
    if logo:
        place, corner = _side_by_side(document, page.TEXT_WIDTH - logo.width - 0.2)
        _picture(corner.add_paragraph(), logo.png, logo.width, "Logo").alignment = WD_ALIGN_PARAGRAPH.RIGHT
    place.add_paragraph(report.title, "Title")
    place.add_paragraph(report.byline, "Subtitle")


def _summary(document: Document, report: Outline) -> None:
    items = report.parts[0].items
    plan = page_one.plan([item.block for item in items])
    if plan:
        for name in "Answer", "Next Step":
            document.styles[name].font.size = Pt(plan.points - 0.5)  # Arial is the larger at any size
    for item in items:
        if plan and isinstance(item.block, Chart):
            _caption(document, item.label, item.block.title)
            place: Any = document
            if plan.aside:
                place, beside = _side_by_side(document, plan.chart_width)
                beside.add_paragraph(plan.aside.text, "Aside")
                beside.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
            for strip in figures.strips(item.block, plan.chart_width, plan.chart_height):
                _picture(
                    place.add_paragraph(style="Answer"),
                    figures.encoded(strip, "png"),
                    plan.chart_width,
                    item.block.alt,
                )
        elif plan and isinstance(item.block, Answers):
            _table(document, _xml("answers", item.block, report, plan.air, signs, page))
        elif not (plan and item.block is plan.aside):
            _block(document, report, item)
    if report.notes:
        paragraph = document.add_paragraph()
        paragraph.add_run(f"{NOTES}. ").bold = True
        paragraph.add_run(report.notes)


def _side_by_side(document: Document, left: float) -> tuple[Any, ...]:
    """Two cells with no paragraphs yet, the first so many inches wide."""
    _table(document, _xml("halves", [round(1440 * left), round(1440 * (page.TEXT_WIDTH - left))]))
    return document.tables[-1].rows[0].cells


def _contents(document: Document, parts: list[Part]) -> None:
    document.add_paragraph("Contents", "TOC Heading").paragraph_format.page_break_before = True
    for part in parts:
        _extend(document.add_paragraph(style="toc 1"), "entry", part, part is parts[0], part is parts[-1])


def _block(document: Document, report: Outline, item: Item) -> None:
    match block := item.block:
        case Text():
            paragraph = document.add_paragraph(style=_ROLES[block.role])
            if block.role == "guide":
                paragraph.add_run(f"{GUIDE}. ").bold = True
            paragraph.add_run(block.text)
        case Finding():
            paragraph = document.add_paragraph(style=VERDICT_WORDS[block.verdict])
            verdict = paragraph.add_run(f"{VERDICT_WORDS[block.verdict]}. ")
            verdict.bold, verdict.font.color.rgb = (
                True,
                RGBColor.from_string(page.VERDICT_COLOURS[block.verdict][0]),
            )
            paragraph.add_run(block.text)
            if block.next_step:
                paragraph.add_run(f"\n{NEXT_STEP}: ").bold = True
                paragraph.add_run(block.next_step)
        case Table():
            _caption(document, item.label, block.title)
            typeset = tables.typeset(block, wider=WIDER)
            twips = [round(20 * typeset.points * width) for width in typeset.widths]
            _table(document, _xml("table", block, typeset, twips), block.note)
        case Chart():
            _caption(document, item.label, block.title)
            for index, strip in enumerate(figures.strips(block, page.TEXT_WIDTH)):
                alt = f"{item.label}, continued" if index else block.alt
                _picture(document.add_paragraph(), figures.encoded(strip, "png"), page.TEXT_WIDTH, alt)
        case Conclusion():
            _table(document, _xml("conclusion", block, signs.CONCLUSIONS[block.code]))
        case NextSteps() if block.steps:
            document.add_paragraph(NEXT_STEPS, "Heading 2")
            for number, step in enumerate(block.steps, 1):
                paragraph = document.add_paragraph(style="Next Step")
                _extend(paragraph, "step", number, step.text, report.part(step.section), page)


def _table(document: Document, table: Any, note: str = "") -> None:
    # Even an empty note stays, as a hairline, since it parts the table from whatever follows.
    paragraph = document.add_paragraph(note, "Table Note")
    if not note:
        paragraph.paragraph_format.line_spacing, paragraph.paragraph_format.space_after = Pt(1), Pt(0)
    _element(paragraph).addprevious(table)


def _caption(document: Document, label: str, title: str) -> None:
    """Numbered by a field, so that Word renumbers and cross-refers to it in a paper."""
    noun, number = label.split()
    paragraph = document.add_paragraph(f"{noun} ", "Caption")
    _extend(paragraph, "field", f"SEQ {noun} \\* ARABIC", number)
    paragraph.add_run(". ")
    for run in paragraph.runs:
        run.bold = True
    paragraph.add_run(title)


def _picture(paragraph: Paragraph, png: bytes, inches: float, alt: str) -> Paragraph:
    paragraph.add_run().add_picture(BytesIO(png), Inches(inches))
    (inline,) = paragraph.part.element.xpath("(.//wp:inline)[last()]")
    inline.find(qn("wp:docPr")).set("descr", alt)
    inline.attrib.update({"distL": "0", "distR": "0"})  # LibreOffice would indent it
    return paragraph


def _xml(macro: str, *arguments: object) -> Any:
    return parse_xml(str(getattr(TEMPLATES.get_template("word.xml").module, macro)(*arguments)))


def _element(newest: Paragraph) -> Any:
    """python-docx gives the XML of a whole part but not of a paragraph, so this finds the part's last."""
    return newest.part.element.xpath("(w:p | w:body/w:p)[last()]")[0]


def _extend(paragraph: Paragraph, macro: str, *arguments: object) -> None:
    _element(paragraph).extend(list(_xml(macro, *arguments)))
