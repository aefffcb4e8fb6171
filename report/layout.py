"""Which blocks share a line of the page."""

from logitcheck.analysis.results import Bars, Block, Chart, Conclusion, Forest, Section, Table, Text
from logitcheck.report import fonts, tables
from logitcheck.report.charts.grid import row_names
from logitcheck.report.outline import Item
from logitcheck.report.page import HALF_WIDTH, TEXT_WIDTH


def lines(items: list[Item]) -> list[list[Item]]:
    """Small blocks pair up with a neighbour, by these pairings in order of preference."""
    found = [[item] for item in items]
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


def chart_height(section: Section) -> float | None:
    """In inches, for the one chart that must leave room for the rest of page one."""
    return 1.7 if any(isinstance(block, Conclusion) for block in section.blocks) else None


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
