"""Which blocks share a line of the page, and where a tall chart may break."""

import math

from msgspec.structs import replace

from logitcheck.analysis.results import Bars, Block, Chart, Forest, Table, Text
from logitcheck.report import fonts, frames, tables
from logitcheck.report.outline import Item
from logitcheck.report.page import HALF_WIDTH
from logitcheck.report.scales import limits

# A piece that misses the foot of a page leaves its own height empty there, so pieces are kept short.
MOST_ROWS = 16


def lines(items: list[Item]) -> list[list[Item]]:
    """A small chart sits beside a neighbouring small chart, or else beside a small table or a guide."""
    found = [[item] for item in items]
    for partner in Chart, Table, Text:
        for index in range(len(found) - 1):
            pair = found[index] + found[index + 1]
            kinds = {type(item.block) for item in pair}
            if (
                len(found[index]) == 1
                and len(pair) == 2
                and kinds == {Chart, partner}
                and all(_small(item.block) for item in pair)
            ):
                found[index : index + 2] = [pair, []]
        found = [line for line in found if line]
    return found


def pieces(chart: Chart) -> list[Chart]:
    """A chart of many rows as several short ones on the same scale."""
    if not any(
        isinstance(plot, Forest | Bars) and len(frames.row_names(plot)) > MOST_ROWS for plot in chart.plots
    ):
        return [chart]
    return [
        replace(chart, plots=[piece])
        for plot in chart.plots
        for piece in (_split(plot) if isinstance(plot, Forest | Bars) else [plot])
    ]


def _split(plot: Forest | Bars) -> list[Forest | Bars]:
    rows = len(frames.row_names(plot)) or 1
    step = math.ceil(rows / math.ceil(rows / MOST_ROWS))
    plot = replace(plot, axis=replace(plot.axis, limits=limits(plot.axis, frames.values(plot))))
    cuts = [slice(start, start + step) for start in range(0, rows, step)]
    if isinstance(plot, Forest):
        return [replace(plot, estimates=plot.estimates[cut]) for cut in cuts]
    return [
        replace(
            plot, labels=plot.labels[cut], series={name: values[cut] for name, values in plot.series.items()}
        )
        for cut in cuts
    ]


def _small(block: Block) -> bool:
    match block:
        case Chart(plots=[Forest() | Bars() as plot]):
            names = frames.row_names(plot)
            return len(names) <= 12 and all(fonts.width(name) <= 13 for name in names)
        case Chart():
            return len(block.plots) == 1
        case Table():
            return len(block.rows) <= 12 and tables.typeset(block).natural * tables.POINTS / 72 <= HALF_WIDTH
        case _:
            return isinstance(block, Text) and block.role == "guide" and len(block.text) < 900
