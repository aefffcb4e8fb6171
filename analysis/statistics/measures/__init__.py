"""The measures of predictions. Each one declared here reaches the tables that its `uses` name."""

import sys

from logitcheck.analysis.design.family import Family
from logitcheck.analysis.registry import discovered
from logitcheck.analysis.statistics.measure import Measure, Use


def measures() -> dict[str, Measure]:
    return discovered(sys.modules[__name__], Measure)


def measures_for(family: Family, use: Use) -> list[Measure]:
    return [each for each in measures().values() if family.key in each.families and use in each.uses]


def concordance_of(family: Family) -> Measure:
    return measures()[family.concordance]
