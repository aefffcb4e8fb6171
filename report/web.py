"""The report as one self-contained HTML page, from which the PDF is set too."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from logitcheck.analysis.results import VERDICT_WORDS, Chart, Results
from logitcheck.report import charts, fonts, layout, outline, page, tables
from logitcheck.report.logo import read_logo

TEMPLATES = Path(__file__).parents[1] / "templates"


def write(results: Results) -> bytes:
    return html(results, screen=True).encode()


def html(results: Results, screen: bool) -> str:
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["data_uri"] = _data_uri
    templates.globals.update(
        page=page,
        fonts=fonts,
        lines=layout.lines,
        typeset=tables.typeset,
        drawings=_drawings,
        GUIDE=outline.GUIDE,
        NEXT_STEP=outline.NEXT_STEP,
        VERDICT_WORDS=VERDICT_WORDS,
    )
    return templates.get_template("report.html").render(
        report=outline.outline(results),
        logo=read_logo(results.study.report.logo),
        paper=results.study.report.paper,
        screen=screen,
    )


def _drawings(chart: Chart, width: float) -> list[bytes]:
    return [charts.image(piece, "svg", width) for piece in layout.pieces(chart)]


def _data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
