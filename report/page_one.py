"""Shares out page one, so that the summary fits on Letter paper under a title of two lines."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from logitcheck.analysis.results import Answer, Answers, Block, Chart, Conclusion, Finding, NextSteps, Text
from logitcheck.report import fonts
from logitcheck.report.page import TEXT_WIDTH

_POINTS = (10, 9.5, 9, 8.5)
_GAPS, _MOST_AIR = 22, 3  # that share the spare room, and the most points that each takes
# In inches. The room is what the title leaves.
_ROOM = 8.75
_LOWEST_CHART, _FAIR_CHART, _HIGHEST_CHART = 1.5, 1.75, 2.3
CHART_BESIDE_TEXT = 4.95


class Plan(NamedTuple):
    points: float  # of the answers and next steps
    air: float  # points to spare above and below each answer
    chart_width: float
    chart_height: float
    aside: Text | None  # the paragraph that follows the chart stands beside it


def plan(blocks: Sequence[Block]) -> Plan | None:
    """The largest type that leaves room for the chart, which takes the rest. None for any other section."""
    if not any(isinstance(block, Conclusion) for block in blocks):
        return None
    after_charts = (second for first, second in pairwise(blocks) if isinstance(first, Chart))
    aside = next((block for block in after_charts if isinstance(block, Text)), None)
    needed = _FAIR_CHART if any(isinstance(block, Chart) for block in blocks) else 0
    for points in _POINTS:
        left = _ROOM - sum(_depth(block, points) for block in blocks if block is not aside) / 72
        if left >= needed:
            break
    height = min(max(left, _LOWEST_CHART), _HIGHEST_CHART)
    air = min(max(72 * (left - height) / _GAPS, 0), _MOST_AIR)
    return Plan(points, air, CHART_BESIDE_TEXT if aside else TEXT_WIDTH, height, aside)


def _depth(block: Block, points: float) -> float:
    """About how many points of the page it takes, as summary.css sets it. Of a chart, just the caption."""
    match block:
        case Text():
            return 6 + _paragraph(block.text, 10, TEXT_WIDTH)
        case Conclusion():
            return 26 + _paragraph(block.words, 17, 5.6) + _paragraph(block.text, 10, 5.75)
        case Answers():
            return sum(_answer_depth(answer, points) for answer in block.answers)
        case Chart():
            return 10 + _paragraph(f"Figure 1. {block.title}", 8.8, CHART_BESIDE_TEXT)
        case NextSteps():
            return 22 + sum(2 + _paragraph(f"{step.text} p. 10", points, 6.35) for step in block.steps)
        case Finding():
            return 12 + _paragraph(block.text, 9.2, 5.5) + _paragraph(block.next_step, 9.2, 5.8)
    return 0


def _answer_depth(answer: Answer, points: float) -> float:
    asked = _paragraph(answer.question, 10, 1.95) + _paragraph(answer.word, 10.5, 1.95)
    unbroken = answer.figure.replace(" ", "-")
    return 6 + max(asked, _paragraph(f"{answer.sentence} {unbroken}", points, 4))


def _paragraph(text: str, points: float, inches: float) -> float:
    lines = fonts.wrapped(text, 72 * inches / points, most_lines=100).splitlines()
    return 1.22 * points * len(lines)
