"""Draws a matplotlib figure straight onto a WeasyPrint page.

By way of SVG, WeasyPrint spends a millisecond on every letter of every label, which doubles the time
that a report takes. Text is outlined, so each script is shaped once, by matplotlib.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_pdf import PdfFile
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, IdentityTransform, Transform

from logitcheck.report import charts

_CAPS = {"butt": 0, "round": 1, "projecting": 2}
_JOINS = {"miter": 0, "round": 1, "bevel": 2}
Colour = Any


class Drawing:
    """What WeasyPrint expects of an image in its cache."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure

    def get_intrinsic_size(self, *_: object) -> tuple[float, float, float]:
        width, height = (96 * float(inches) for inches in self._figure.get_size_inches())
        return width, height, width / height

    def draw(self, stream: Any, width: float, height: float, _style: object) -> None:
        self._figure.set_dpi(72)
        scale = width / self._figure.bbox.width
        stream.transform(a=scale, d=-scale, f=height)
        with charts.printing():
            self._figure.draw(_Renderer(stream))


class _Renderer(RendererBase):
    """Knows paths, markers and plain text, which are all that the plots use."""

    _outlines: dict[str, bytes] = {}  # noqa: RUF012 - one cache of glyphs serves every figure

    def __init__(self, stream: Any) -> None:
        super().__init__()
        self._stream = stream

    def flipy(self) -> bool:
        return False

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Colour = None
    ) -> None:
        # Points far off the page would be beyond a PDF reader's range of numbers.
        within = (-2000, -2000, 2000, 2000) if rgbFace is None else None
        self._paint(gc, rgbFace, [_operators(path, transform, within)])

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Colour = None,
    ) -> None:
        marker = _operators(marker_path, marker_trans)
        places = [(x, y) for x, y in trans.transform(path.vertices) if abs(x) + abs(y) < 4000]
        self._paint(gc, rgbFace, [marker] * len(places), places)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: object = False,
        mtext: object = None,
    ) -> None:
        font = get_font(charts.font_files(prop.get_weight()))
        font.set_size(text_to_path.FONT_SCALE, 72)
        glyphs, shapes, _ = text_to_path.get_glyphs_with_font(font, s)
        for name in shapes.keys() - self._outlines.keys():
            self._outlines[name] = _operators(Path(*shapes[name]), IdentityTransform())
        place = (
            Affine2D()
            .scale(prop.get_size_in_points() / text_to_path.FONT_SCALE)
            .rotate_deg(angle)
            .translate(x, y)
        )
        gc.set_linewidth(0)
        with self._stream.stacked():
            self._stream.transform(*map(float, place.to_values()))
            self._paint(
                gc,
                gc.get_rgb(),
                [self._outlines[glyph[0]] for glyph in glyphs],
                [glyph[1:3] for glyph in glyphs],
            )

    def _paint(
        self,
        gc: GraphicsContextBase,
        fill: Colour,
        shapes: list[bytes],
        places: Iterable[tuple[float, float]] = ((0, 0),),
    ) -> None:
        """Shapes are moved into place rather than recomputed, so that repeats compress to almost nothing."""
        stream, line = self._stream, gc.get_rgb()
        stroked = gc.get_linewidth() > 0 and line[3] > 0
        filled = fill is not None and fill[3] > 0
        if not (stroked or filled):
            return
        with stream.stacked():
            if clip := gc.get_clip_rectangle():
                stream.rectangle(*map(float, clip.bounds))
                stream.clip()
                stream.end()
            if filled:
                stream.set_alpha(float(fill[3]))
                stream.set_color_rgb(*map(float, fill[:3]))
            if stroked:
                offset, dashes = gc.get_dashes()
                stream.set_alpha(float(line[3]), stroke=True)
                stream.set_color_rgb(*map(float, line[:3]), stroke=True)
                stream.set_line_width(gc.get_linewidth())
                stream.set_line_cap(_CAPS[gc.get_capstyle()])
                stream.set_line_join(_JOINS[gc.get_joinstyle()])
                stream.set_dash(np.ravel([] if dashes is None else dashes).tolist(), float(offset))
            paint = b"B" if filled and stroked else b"f" if filled else b"S"
            stream.stream += [
                b"q 1 0 0 1 %.2f %.2f cm %s %s Q" % (*place, shape, paint)
                for shape, place in zip(shapes, places, strict=True)
                if shape
            ]


def _operators(path: Path, transform: Transform, within: tuple[int, ...] | None = None) -> bytes:
    simplify = bool(within) and path.should_simplify
    return PdfFile.pathOperations(path, transform, within, simplify)[0].pdfRepr()
