"""The report as one self-contained HTML page, from which the PDF is set too."""

from base64 import b64encode
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from logitcheck.analysis.results import VERDICT_WORDS, Chart, Results, Section
from logitcheck.report import fonts, layout, outline, page, page_one, signs, tables
from logitcheck.report.charts.figures import strips
from logitcheck.report.charts.svg import svg
from logitcheck.report.logo import read_logo
from logitcheck.report.templating import TEMPLATES
from logitcheck.report.text import printable

Drawing = list[str]  # a chart's strips, as SVG


def write(results: Results) -> bytes:
    return html(results, None, lambda file: _data_uri(file.read_bytes(), "font/ttf"), screen=True).encode()


def draw(section: Section) -> list[Drawing]:
    """Its charts in order. They depend on nothing else, so they outlast a change of title or paper."""
    blocks = printable(section.blocks)
    plan = page_one.plan(blocks)

    def sized(chart: Chart, width: float) -> list[Figure]:
        return strips(chart, plan.chart_width, plan.chart_height) if plan else strips(chart, width)

    return [
        [svg(strip) for strip in sized(item.block, layout.width(line))]
        for line in layout.lines([outline.Item(block) for block in blocks])
        for item in line
        if isinstance(item.block, Chart)
    ]


def html(
    results: Results, drawings: list[Drawing] | None, font_url: Callable[[Path], str], screen: bool
) -> str:
    """The drawings are those of every part in turn, if they have been made already."""
    report, logo = outline.outline(results), read_logo(results.study.report.logo)
    if drawings is None:
        drawings = [drawing for part in results.parts for drawing in draw(part)]
    labels = [item.label for part in report.parts for item in part.items if isinstance(item.block, Chart)]
    return TEMPLATES.get_template("report.html").render(
        report=report,
        logo=logo,
        drawings=dict(zip(labels, drawings, strict=True)),
        paper=results.study.report.paper,
        screen=screen,
        page=page,
        page_one=page_one,
        signs=signs,
        fonts=fonts,
        layout=layout,
        typeset=tables.typeset,
        font_url=font_url,
        data_uri=_data_uri,
        NOTES=outline.NOTES,
        GUIDE=outline.GUIDE,
        NEXT_STEP=outline.NEXT_STEP,
        NEXT_STEPS=outline.NEXT_STEPS,
        VERDICT_WORDS=VERDICT_WORDS,
    )


def _data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
