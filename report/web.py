"""The report as one self-contained HTML page, from which the PDF is set too."""

from base64 import b64encode
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from logitcheck.analysis.results import VERDICT_WORDS, Results
from logitcheck.report import charts, fonts, layout, outline, page, tables
from logitcheck.report.logo import read_logo
from logitcheck.report.templating import TEMPLATES


def write(results: Results) -> bytes:
    return html(
        results,
        font_url=lambda file: _data_uri(file.read_bytes(), "font/ttf"),
        figure_url=lambda figure: _data_uri(charts.encoded(figure, "svg"), "image/svg+xml"),
        screen=True,
    ).encode()


def html(
    results: Results, font_url: Callable[[Path], str], figure_url: Callable[[Figure], str], screen: bool
) -> str:
    return TEMPLATES.get_template("report.html").render(
        report=outline.outline(results),
        logo=read_logo(results.study.report.logo),
        paper=results.study.report.paper,
        screen=screen,
        page=page,
        fonts=fonts,
        lines=layout.lines,
        typeset=tables.typeset,
        strips=charts.strips,
        font_url=font_url,
        figure_url=figure_url,
        data_uri=_data_uri,
        GUIDE=outline.GUIDE,
        NEXT_STEP=outline.NEXT_STEP,
        VERDICT_WORDS=VERDICT_WORDS,
    )


def _data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
