"""The one chart style."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, NamedTuple

import matplotlib
from matplotlib.font_manager import findSystemFonts, fontManager

from logitcheck.report import fonts

POINTS = 8
EM = POINTS / 72  # inches, like every length in this package
LINE = 1.2 * EM


class Palette(NamedTuple):
    paper: str
    ink: str
    muted: str
    grid: str
    colours: tuple[str, ...]

    def colour(self, index: int) -> str:
        return self.colours[index % len(self.colours)]


# After Okabe and Ito, ordered so that neighbours differ in lightness. Dashes and markers differ too.
LIGHT = Palette(
    "#ffffff",
    "#1c2530",
    "#667080",
    "#e6e9ed",
    ("#0b5c94", "#e08a00", "#00896a", "#cc79a7", "#1c2530", "#56b4e9"),
)
DARK = Palette(
    "#22262b",
    "#e6e9ed",
    "#9aa4b1",
    "#383e46",
    ("#56b4e9", "#f0b030", "#2fbf9a", "#e3a0c6", "#e6e9ed", "#f0e442"),
)


@contextmanager
def styled(palette: Palette = LIGHT) -> Iterator[None]:
    settings: dict[Any, Any] = {
        "font.family": _families(),
        "font.size": POINTS,
        "text.parse_math": False,  # a dollar sign in a name is a dollar sign
        "text.usetex": False,
        "text.hinting": "no_hinting",  # it takes a quarter of a paint, and barely shows
        "text.color": palette.ink,
        "axes.facecolor": "none",
        "axes.edgecolor": palette.muted,
        "axes.labelcolor": palette.ink,
        "axes.labelpad": 2.5,
        "axes.linewidth": 0.6,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titlesize": POINTS,
        "axes.titleweight": 600,
        "axes.titlepad": 5,
        "axes.titley": 1,  # or each draw would search for a free place
        "grid.color": palette.grid,
        "grid.linewidth": 0.5,
        "xtick.bottom": False,
        "xtick.labelcolor": palette.ink,
        "xtick.major.size": 0,
        "xtick.major.pad": 5,
        "ytick.left": False,
        "ytick.labelcolor": palette.ink,
        "ytick.major.size": 0,
        "ytick.major.pad": 5,
        "legend.frameon": False,
        "legend.borderpad": 0,
        "legend.labelspacing": 0.3,
        "legend.handlelength": 1.8,
        "legend.handletextpad": 0.5,
        "legend.columnspacing": 1.1,
        "savefig.bbox": None,
        "svg.hashsalt": "logitcheck",
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # A script that no installed font has shows as boxes, which says the same.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


@cache
def _families() -> list[str]:
    for file in fonts.FILES.values():
        fontManager.addfont(file)
    # Fallbacks lack the semibold weight, and their nearest will do without a remark on the terminal.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    if len(_installed_fallbacks()) < 2:
        # matplotlib lists the system's fonts once for good, and so misses one installed to mend the boxes.
        for path in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
            with suppress(OSError, RuntimeError, NotImplementedError):
                fontManager.addfont(path)
    return [fonts.FAMILY, *_installed_fallbacks()]


def _installed_fallbacks() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [family for family in fonts.FALLBACKS if family in installed]
