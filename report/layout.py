"""Which blocks share a line of the page."""

from logitcheck.analysis.results import Bars, Block, Chart, Forest, Table, Text
from logitcheck.report import fonts, page_one, tables
from logitcheck.report.charts.grid import row_names
from logitcheck.report.outline import Item
from logitcheck.report.page import HALF_WIDTH, TEXT_WIDTH


def lines(items: list[Item]) -> list[list[Item]]:
    """Small blocks pair up with a neighbour, by these pairings in order of preference."""
    found = [[item] for item in items]
    plan = page_one.plan([item.block for item in items])
    for index, item in enumerate(items):
        if plan and item.block is plan.aside:
            found[index - 1].append(*found.pop(index))
    for pairing in {Chart}, {Chart, Table}, {Chart, Text}, {Table}:
        for index in range(len(found) - 1):
            pair = found[index] + found[index + 1]
            kinds = {type(item.block) for item in pair}
            if (
                len(found[index]) == 1
                and len(pair) == 2
                and kinds == pairing
                and all(_small(item.block) for item in pair)
            ):
                found[index : index + 2] = [pair, []]
        found = [line for line in found if line]
    return found


def width(line: list[Item]) -> float:
    """Of each block on the line, in inches."""
    return TEXT_WIDTH if len(line) == 1 else HALF_WIDTH


def _small(block: Block) -> bool:
    match block:
        case Chart(plots=[Forest() | Bars() as plot]):
            names = row_names(plot)
            return len(names) <= 12 and all(fonts.width(name) <= 13 for name in names)
        case Chart():
            return len(block.plots) == 1
        case Table():
            return len(block.rows) <= 12 and tables.typeset(block).natural * tables.POINTS / 72 <= HALF_WIDTH
        case _:
            return isinstance(block, Text) and block.role == "guide" and len(block.text) < 900
