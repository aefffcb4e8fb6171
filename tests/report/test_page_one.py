"""The summary's conclusion, answers and next steps in each format."""

import json
from html import unescape
from io import BytesIO
from itertools import combinations
from typing import get_args

import docx
import openpyxl
import pytest
from fontTools.ttLib import TTFont
from msgspec.structs import replace
from PIL import Image, ImageColor
from pypdf import PdfReader

from logitcheck.analysis.results import ConclusionCode, Section, Text, Verdict
from logitcheck.report import fonts, pdf, record, signs, web, word, workbook

LONG_TITLE = "Predicting admission to hospital within thirty days of a visit to the emergency department"


@pytest.fixture(scope="module")
def results(samples):
    filler = Section("data", "The data", {}, [Text("A paragraph.")] * 60)
    model = Section("model", "The model", {}, [Text("The evidence.")])
    return samples.results(filler, model, summary=samples.page_one(name="<b>age</b> & {{ 1 }}"))


def pdf_text(content):
    return " ".join(PdfReader(BytesIO(content)).pages[0].extract_text().split())


def web_text(content):
    assert b"<b>age" not in content
    return unescape(content.decode())


def word_text(content):
    return "".join(docx.Document(BytesIO(content)).element.xpath("//w:t/text()")).replace("\xa0", " ")


def excel_text(content):
    sheet = openpyxl.load_workbook(BytesIO(content))["Report"]
    return " ".join(cell.value for row in sheet for cell in row if cell.value)


@pytest.mark.parametrize(
    ("module", "read"), [(pdf, pdf_text), (web, web_text), (word, word_text), (workbook, excel_text)]
)
def test_each_format_holds_every_word_and_symbol(results, module, read):
    lead, conclusion, answers, chart, frequencies, steps = results.summary.blocks
    wanted = [lead.text.strip(), conclusion.words, conclusion.text, chart.title, frequencies.text]
    wanted += [step.text for step in steps.steps]
    for each in answers.answers:
        wanted += [each.question, each.word, each.sentence, each.figure, signs.ANSWERS[each.verdict].symbol]
    text = read(module.write(results))
    assert [words for words in wanted if words not in text] == []


@pytest.mark.parametrize(("words", "eighth"), [(12, False), (22, True), (26, False), (30, True), (35, True)])
def test_page_one_fits_on_letter_paper_under_a_long_title_and_a_logo(samples, tmp_path, words, eighth):
    Image.new("RGB", (90, 60), "navy").save(tmp_path / "logo.png")
    report = {"paper": "Letter", "author": "The author", "logo": str(tmp_path / "logo.png")}
    results = samples.results(
        summary=samples.page_one(words=words, eighth=eighth), title=LONG_TITLE, report=report
    )
    first, second = (page.extract_text() for page in PdfReader(BytesIO(pdf.write(results))).pages)
    assert "What to do next" in first
    assert "Contents" not in first
    assert "Its risks" not in second


def test_an_answer_gives_the_page_of_its_evidence_and_links_to_it(results):
    reader = PdfReader(BytesIO(pdf.write(results)))
    (number,) = [n for n, page in enumerate(reader.pages, 1) if "The evidence." in page.extract_text()]
    assert number == 3
    # Four answers and a step point to the model, and one answer to the appendix beneath it.
    assert " ".join(reader.pages[0].extract_text().split()).count(f"p. {number}") == 6
    targets = [link.get_object()["/Dest"] for link in reader.pages[0]["/Annots"]]
    assert set(targets) == {"part_2", "part_3"}


def test_word_and_the_web_page_link_to_the_section(results):
    body = docx.Document(BytesIO(word.write(results))).element
    assert set(body.xpath("//w:tbl//w:hyperlink/@w:anchor")) == {"part_2", "part_3"}
    assert set(body.xpath("//w:hyperlink/@w:anchor")) <= set(body.xpath("//w:bookmarkStart/@w:name"))
    assert web.write(results).decode().count('class="evidence" href="#part_2"') == 5


def test_json_has_the_conclusion_and_answers_at_its_top(results):
    answers = {"ranking": "no_concern", "elsewhere": None}
    written = json.loads(record.write(replace(results, conclusion="promising", answers=answers)))
    assert (written["conclusion"], written["answers"]) == ("promising", answers)


def test_every_verdict_has_a_symbol_of_its_own_in_the_bundled_typeface():
    known = TTFont(fonts.FILES[600]).getBestCmap()
    for table, keys in (
        (signs.CONCLUSIONS, get_args(ConclusionCode)),
        (signs.ANSWERS, [*get_args(Verdict), None]),
    ):
        symbols = {table[key].symbol for key in keys}
        assert len(symbols) == len(keys)
        assert all(ord(character) in known for character in "".join(symbols))


def luminance(colour):
    """As WCAG 2 defines it."""
    shares = [value / 255 for value in ImageColor.getrgb(f"#{colour}")]
    red, green, blue = [it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in shares]
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(*colours):
    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


def test_the_signs_are_legible_and_the_conclusions_differ_in_grey():
    assert (
        min(contrast(it.ink, it.ground) for it in [*signs.CONCLUSIONS.values(), *signs.ANSWERS.values()])
        > 4.5
    )
    assert min(contrast(a.ground, b.ground) for a, b in combinations(signs.CONCLUSIONS.values(), 2)) > 1.3
