"""The standard measures of any set of predictions, as they appear wherever a model is tested."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import Axis, Column, Estimate, Forest, Mark
from logitcheck.analysis.statistics.predictions import Predictions

TITLES = {
    "auc": "AUC",
    "gini": "Gini",
    "brier": "Brier score",
    "calibration_intercept": "Calibration intercept, with the slope fixed at 1",
    "calibration_slope": "Calibration slope",
    "observed_over_expected": "Observed / expected",
}
_IDEALS = {
    "auc": 1,
    "gini": None,
    "brier": 0,
    "calibration_intercept": 0,
    "calibration_slope": 1,
    "observed_over_expected": 1,
}


@dataclass(frozen=True)
class Performance:
    measures: dict[str, Interval]
    subjects: int
    events: int
    fewest: int

    @classmethod
    def of(cls, predictions: Predictions, job: Job) -> Self:
        binary, outcome = predictions.family.binary, predictions.outcome
        measures = {
            "auc" if binary else "gini": predictions.concordance(),
            **({"brier": predictions.brier()} if binary else {}),
            "calibration_intercept": predictions.calibration_intercept(job),
            "calibration_slope": predictions.calibration_line(job)[1],
            "observed_over_expected": predictions.observed_over_expected(),
        }
        return cls(measures, outcome.subjects, round(outcome.total_events), predictions.fewest)

    @property
    def concordance(self) -> Interval:
        return next(iter(self.measures.values()))

    @property
    def slope(self) -> Interval:
        return self.measures["calibration_slope"]

    @property
    def ratio(self) -> Interval:
        return self.measures["observed_over_expected"]

    def tabulate(self, draft: Draft, name: str, title: str, note: str = "") -> None:
        heads = [
            Column("Measure"),
            Column("Value", "fixed4"),
            *limits("fixed4"),
            Column("Ideal", "count", "The value of a perfect model"),
        ]
        draft.table(
            name,
            title,
            heads,
            ([TITLES[key], *value, _IDEALS[key]] for key, value in self.measures.items()),
            note,
        )


def by_group(draft: Draft, name: str, title: str, heading: str, groups: dict[str, Performance]) -> None:
    """A table and forest plots of ranking and calibration, with a line for each group."""
    shown = {
        next(iter(next(iter(groups.values())).measures)): None,
        "observed_over_expected": 1,
        "calibration_slope": 1,
    }
    heads = [Column(heading), Column("n", "count"), Column("Events", "count")]
    for key in shown:
        heads += [
            Column(TITLES[key].removeprefix("Calibration ").replace("slope", "Slope"), "fixed2"),
            *limits("fixed2"),
        ]
    rows = (
        [label, each.subjects, each.events, *(cell for key in shown for cell in each.measures[key])]
        for label, each in groups.items()
    )
    draft.table(name, title, heads, rows, "A dash marks what a group has too few events to estimate.")
    forests = [
        Forest(estimates, Axis(TITLES[key]), Mark(ideal) if ideal else None)
        for key, ideal in list(shown.items())[:2]
        if (
            estimates := [
                _estimate(label, each.measures[key])
                for label, each in groups.items()
                if np.isfinite(each.measures[key].value)
            ]
        )
    ]
    if forests:
        draft.chart(
            f"{name}_forest",
            f"{title}, with 95% intervals",
            f"Forest plots for {len(groups)} groups.",
            *forests,
        )


def _estimate(label: str, found: Interval) -> Estimate:
    return Estimate(label, *found) if found.known else Estimate(label, found.value)
