"""Tables and forest plots of performance on rows that had no part in the fit."""

import numpy as np

from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.formats import capitalised
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.performance import Subgroups
from logitcheck.analysis.results import Axis, Column, Estimate, Forest, Mark
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.measures import concordance_of, measures
from logitcheck.analysis.statistics.measures.calibration import CALIBRATION_SLOPE, OBSERVED_OVER_EXPECTED
from logitcheck.analysis.statistics.performance import Performance


def tabulate(draft: Draft, name: str, title: str, found: Performance, *note: Statement | None) -> None:
    heads = [
        Column("Measure"),
        Column("Value", "fixed4"),
        *limits("fixed4"),
        Column("Ideal", "count", "The value of a perfect model"),
    ]
    rows = (
        [capitalised(measures()[key].name), *value, measures()[key].ideal]
        for key, value in found.measures.items()
    )
    draft.table(name, title, heads, rows, *note)


def by_group(draft: Draft, name: str, title: str, heading: str, groups: dict[str, Performance]) -> None:
    """Ranking and calibration, with a line for each group."""
    concordance = concordance_of(next(iter(groups.values())).family)
    shown = {
        concordance: concordance.name,
        OBSERVED_OVER_EXPECTED: "Observed / expected",
        CALIBRATION_SLOPE: "Slope",
    }
    heads = [Column(heading), Column("n", "count"), Column("Events", "count")]
    for head in shown.values():
        heads += [Column(head, "fixed2"), *limits("fixed2")]
    rows = (
        [
            label,
            each.subjects,
            each.events,
            *(cell for measure in shown for cell in each.measures[measure.key]),
        ]
        for label, each in groups.items()
    )
    draft.table(name, title, heads, rows, Subgroups.dashes())
    forests = [_forest(groups, concordance, None), _forest(groups, OBSERVED_OVER_EXPECTED, Mark(1))]
    if drawn := [forest for forest in forests if forest.estimates]:
        draft.chart(
            f"{name}_forest",
            f"{title}, with 95% intervals",
            f"Forest plots for {len(groups)} groups.",
            *drawn,
        )


def _forest(groups: dict[str, Performance], measure: Measure, mark: Mark | None) -> Forest:
    estimates = [
        Estimate(label, *found) if found.known else Estimate(label, found.value)
        for label, each in groups.items()
        if np.isfinite((found := each.measures[measure.key]).value)
    ]
    return Forest(estimates, Axis(capitalised(measure.name)), mark)
