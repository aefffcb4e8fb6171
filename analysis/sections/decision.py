"""Whether acting on the predictions does more good than harm."""

from typing import Any

import numpy as np

from logitcheck.analysis.drafting.draft import Draft, limits, table
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.formats import fixed, percent
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.resampling.bootstrap import Binned
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.tasks.task import Context

_COUNTS = [
    Column("Threshold", "percent", "People at or above this predicted risk are flagged"),
    Column("Events found", "count", "True positives per 1,000"),
    Column("Events missed", "count", "False negatives per 1,000"),
    Column("False alarms", "count", "False positives per 1,000"),
    Column("Rightly cleared", "count", "True negatives per 1,000"),
    Column("Sensitivity", "percent", "The share of events that are flagged"),
    Column("Specificity", "percent", "The share of non-events that are cleared"),
    Column("PPV", "percent", "Positive predictive value: the share of those flagged who have the event"),
    Column("NPV", "percent", "Negative predictive value: the share of those cleared who do not"),
]


def build(context: Context, draft: Draft) -> None:
    predictions, optimism, chosen = context.predictions, context.optimism, thresholds(context)
    benefits = net_benefits(predictions, chosen, optimism)
    rows = _counts(predictions, np.array(chosen))
    _, found, missed, alarms, *_ = middle = rows[len(rows) // 2]
    draft.lead(
        f"Flagging those with a predicted risk of {percent(middle[0])} or more finds {fixed(found, 0)} of the"
        f" {fixed(found + missed, 0)} events in every 1,000, at the cost of {fixed(alarms, 0)} false alarms."
    )
    draft.measure(
        threshold=middle[0], sensitivity=middle[5], specificity=middle[6], net_benefit=benefits[middle[0]][0]
    )
    where = ", in the development data" if context.study.external.file else ""
    draft.find(verdicts.usefulness({threshold: gain for threshold, (_, gain) in benefits.items()}, where))
    plot = decision_plot(predictions, chosen, optimism)
    draft.chart(
        "decision",
        "Decision curve",
        "Net benefit of the model, of treating all and of treating none, by threshold.",
        plot,
    )
    origin = (
        ""
        if context.study.decision.thresholds
        else "These thresholds lie around the overall risk; set those used in practice."
    )
    grid = np.unique(
        np.concatenate(
            [np.arange(1, 200) / 200, np.array(chosen)[:, None] * np.linspace(0.1, 1, 10)], None
        ).round(6)
    )
    draft.blocks.append(
        table(
            "thresholds",
            "What happens to 1,000 people at each threshold",
            _COUNTS,
            rows,
            origin,
            scan=_counts(predictions, grid[grid > 0]),
        )
    )
    _intervals(draft, predictions, benefits, corrected=bool(optimism))
    draft.guide(
        "A threshold states how you weigh harms: at 10%, one event found is worth nine false alarms. Net"
        " benefit is events found less false alarms at that rate. The model is useful where its curve is"
        " above both others."
    )
    correction = ", corrected for optimism by the bootstrap" * bool(optimism)
    draft.method(
        f"Usefulness was assessed by net benefit against treating all and none{correction}.",
        Reference.VICKERS,
    )


def thresholds(context: Context) -> list[float]:
    """The user's, or round figures at two thirds, one and one and a half times the overall odds."""
    if own := context.study.decision.thresholds:
        return sorted(set(own))
    outcome = context.sample.outcome
    odds = outcome.total_events / (outcome.subjects - outcome.total_events) * np.array([2 / 3, 1, 1.5])
    return sorted(
        {
            min(round(risk, 2) if risk >= 0.02 else float(f"{risk:.1g}"), 0.99)
            for risk in (odds / (1 + odds)).tolist()
        }
    )


def net_benefits(
    predictions: Predictions, chosen: list[float], optimism: Binned | None
) -> dict[float, tuple[Interval, Interval]]:
    """At each threshold: the net benefit, and its gain over treating all or none."""
    found = {}
    for threshold, excess in zip(chosen, _optimism(predictions, np.array(chosen), optimism), strict=True):
        benefit, gain = (
            Interval(*(each - excess for each in interval)) for interval in predictions.net_benefit(threshold)
        )
        found[threshold] = benefit, gain
    return found


def decision_plot(predictions: Predictions, chosen: list[float], optimism: Binned | None) -> Curves:
    grid = np.linspace(0, min(max(2 * chosen[-1], 0.02), (3 + chosen[-1]) / 4), 81)[1:]
    events, size = _flagged(predictions, grid)
    subjects, overall = (
        predictions.outcome.subjects,
        predictions.outcome.total_events / predictions.outcome.subjects,
    )
    model, x = (events - grid * size) / (1 - grid) / subjects, grid.tolist()
    series = [
        Series(
            "Model, corrected" if optimism else "Model",
            x,
            (model - _optimism(predictions, grid, optimism)).tolist(),
        ),
        Series("Treat all", x, np.maximum((overall - grid) / (1 - grid), -overall).tolist()),
        Series("Treat none", [0, x[-1]], [0, 0], "reference"),
    ]
    return Curves(
        series,
        Axis("Threshold", (0, x[-1]), "percent"),
        Axis("Net benefit", (-0.15 * overall, 1.05 * overall)),
    )


def _optimism(predictions: Predictions, at: Array, optimism: Binned | None) -> Array:
    return optimism.net_benefit_optimism(at, predictions.family.link(at)) if optimism else np.zeros(len(at))


def _flagged(predictions: Predictions, at: Array) -> tuple[Array, Array]:
    """The events and the subjects at or above each threshold."""
    ranked = predictions.ranked
    first = np.searchsorted(predictions.family.mean(ranked.eta), at * (1 - 1e-11))
    events, size = (np.append(np.cumsum(each[::-1])[::-1], 0)[first] for each in (ranked.events, ranked.size))
    return events, size


@np.errstate(invalid="ignore")  # no predictive value where no one is flagged, or cleared
def _counts(predictions: Predictions, at: Array) -> list[list[Any]]:
    found, flagged = _flagged(predictions, at)
    events, subjects = predictions.outcome.total_events, predictions.outcome.subjects
    missed, alarms = events - found, flagged - found
    cleared = subjects - events - alarms
    shares = [found / events, cleared / (subjects - events), found / flagged, cleared / (subjects - flagged)]
    return np.column_stack(
        [at, *(1000 * each / subjects for each in (found, missed, alarms, cleared)), *shares]
    ).tolist()


def _intervals(
    draft: Draft, predictions: Predictions, benefits: dict[float, tuple[Interval, Interval]], corrected: bool
) -> None:
    event, columns = predictions.outcome.events, []
    for threshold, (benefit, gain) in benefits.items():
        flagged = predictions.at_or_above(threshold)
        pairs = [(flagged, event), (1 - flagged, 1 - event), (event, flagged), (1 - event, 1 - flagged)]
        columns.append([*(predictions.proportion(*pair) for pair in pairs), benefit, gain])
    names = [*(column.title for column in _COUNTS[-4:]), "Net benefit", "Gain over all or none"]
    note = (
        "Net benefit and its gain are corrected for overfitting; the other measures are apparent." * corrected
    )
    # Three thresholds fit across a page.
    for first in range(0, len(columns), 3):
        part = slice(first, first + 3)
        heads = [
            head
            for threshold in list(benefits)[part]
            for head in (Column(f"At {percent(threshold)}", "fixed3"), *limits())
        ]
        rows = (
            [name, *(cell for column in columns[part] for cell in column[line])]
            for line, name in enumerate(names)
        )
        draft.table(
            f"decision_measures_{first // 3 + 1}",
            "Measures at each threshold, with intervals",
            [Column("Measure"), *heads],
            rows,
            note,
        )
