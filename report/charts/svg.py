"""Charts as SVG for the report, with text that can be searched."""

import unicodedata
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from matplotlib.figure import Figure
from matplotlib.patheffects import Normal
from matplotlib.text import Text

from logitcheck.report.charts.figures import encoded

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"


def svg(figure: Figure) -> str:
    """An <svg> element, which can stand alone or within an HTML page."""
    for text in figure.findobj(Text):
        if _needs_shaping(text.get_text()):
            text.set_path_effects([Normal()])  # any effect has matplotlib outline the text
    root = ElementTree.fromstring(encoded(figure, "svg", live_text=True))
    for element in root.iter():
        # An HTML parser knows no prefixes of ElementTree's choosing.
        element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
        if link := element.attrib.pop(f"{{{_XLINK}}}href", None):
            element.set("href", link)
        # WeasyPrint reads attributes far faster than it parses styles.
        for declaration in filter(None, element.attrib.pop("style", "").split("; ")):
            element.set(*declaration.split(": ", 1))
    # Within a page, matplotlib's style sheet would apply to everything. It only rounds the corners of lines.
    for parent in root.findall(".//style/.."):
        parent[:] = [child for child in parent if child.tag != "style"]
    root.attrib.update({"xmlns": _SVG, "stroke-linejoin": "round"})
    root[:] = _ungrouped(root)
    return ElementTree.tostring(root, encoding="unicode")


def _needs_shaping(text: str) -> bool:
    """WeasyPrint sets SVG text a letter at a time from the left: wrong for Arabic, Hebrew, Hindi or Thai."""
    return not unicodedata.is_normalized("NFC", text) or any(
        unicodedata.bidirectional(letter) in ("R", "AL") or unicodedata.category(letter).startswith("M")
        for letter in text
    )


def _ungrouped(parent: Element) -> list[Element]:
    """Groups that only name their contents would repeat ids within a page, and they slow the PDF."""
    found = []
    for child in parent:
        found += _ungrouped(child) if child.tag == "g" and set(child.attrib) <= {"id"} else [child]
    return found
