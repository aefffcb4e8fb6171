"""The bundled typeface, what stands in for the scripts it lacks, and how wide text is in it."""

from functools import cache
from pathlib import Path
from unicodedata import category, east_asian_width

from PIL import ImageFont

FOLDER = Path(__file__).parents[1] / "resources" / "fonts"
FAMILY = "Source Sans 3"
FILES = {400: FOLDER / "SourceSans3-Regular.ttf", 600: FOLDER / "SourceSans3-Semibold.ttf"}  # by weight
FALLBACKS = (
    "DejaVu Sans",
    *("WenQuanYi Micro Hei", "Noto Sans CJK SC"),  # Linux
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),  # Windows
    *("PingFang SC", "Hiragino Sans GB", "Apple SD Gothic Neo", "Arial Unicode MS"),  # macOS
)


def width(text: str) -> float:
    """Of the longest line, in ems. It ignores kerning, so it errs on the wide side."""
    return max(sum(map(_advance, line)) for line in text.split("\n"))


def wrapped(text: str, ems: float, most_lines: int = 3) -> str:
    """Broken at spaces where possible. Too long a text loses its middle, since names differ at their ends."""
    rest, lines = " ".join(text.split()), list[str]()
    while width(rest) > ems and len(rest) > 1:
        if len(lines) == most_lines - 1:
            rest = "…" + rest[-_fitting(rest[::-1], ems - 1) :]
            break
        end = _fitting(rest, ems)
        gap = max(rest.rfind(" ", 0, end + 1), rest.rfind("_", 0, end) + 1)
        end = gap if gap > end // 3 else end
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return "\n".join([*lines, rest])


def _fitting(text: str, ems: float) -> int:
    """How many characters fit, and at least one."""
    for count, character in enumerate(text):
        ems -= _advance(character)
        if ems < 0:
            return max(count, 1)
    return len(text)


@cache
def _advance(character: str) -> float:
    if category(character) in ("Mn", "Cf"):  # accents and direction marks
        return 0
    return 1 if east_asian_width(character) in "WF" else _regular().getlength(character) / 1000


@cache
def _regular() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FILES[400], 1000, layout_engine=ImageFont.Layout.BASIC)
