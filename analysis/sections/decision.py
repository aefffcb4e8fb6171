"""Whether acting on the predictions does more good than harm."""

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.drafting.plots import decision_plot
from logitcheck.analysis.formats import counted, percent
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.performance import Decision
from logitcheck.analysis.narrative.assessment import new_usefulness, own_usefulness
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.resampling.curves import Benefit, net_benefits
from logitcheck.analysis.results import Column
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.thresholds import Classification, accuracy_intervals
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.task import Task, bootstrap_options
from logitcheck.analysis.tasks.validation import Validation

_COUNTS = [
    Column("Threshold", "percent", "Those at or above this predicted risk are flagged"),
    Column("Events found", "count", "True positives per 1,000"),
    Column("Events missed", "count", "False negatives per 1,000"),
    Column("False alarms", "count", "False positives per 1,000"),
    Column("Rightly cleared", "count", "True negatives per 1,000"),
]
_ACCURACIES = [
    Column("Sensitivity", "percent", "The share of events that are flagged"),
    Column("Specificity", "percent", "The share of non-events that are cleared"),
    Column("PPV", "percent", "Positive predictive value: the share of those flagged who have the event"),
    Column("NPV", "percent", "Negative predictive value: the share of those cleared who do not"),
]
_ACROSS_A_PAGE = 3


def develop(task: Development, draft: Draft) -> None:
    _write(task, draft, Decision.apparent())
    draft.find(own_usefulness(task))


def validate(task: Validation, draft: Draft) -> None:
    _write(task, draft)
    if task.external.is_new:
        draft.find(new_usefulness(task))


def _write(task: Task, draft: Draft, caveat: Statement | None = None) -> None:
    predictions, thresholds = task.predictions, task.thresholds
    benefits = net_benefits(predictions, thresholds, task.optimism)
    rows, action = _per_thousand(predictions, np.array(thresholds)), task.nouns.words["action"]
    threshold, found, missed, alarms, _, sensitivity, specificity, *_ = rows[len(rows) // 2]
    draft.lead(Decision.lead(threshold=threshold, found=found, events=found + missed, alarms=alarms), caveat)
    draft.record(threshold=threshold, sensitivity=sensitivity, specificity=specificity)
    draft.record(net_benefit=benefits[threshold].net)
    draft.chart(
        "decision",
        "Decision curve",
        f"Net benefit of the model, of {action} all and of {action} none, by threshold.",
        decision_plot(predictions, thresholds, task.optimism, action),
    )
    # Finer below each threshold, or a rare event's slider would have nowhere to go.
    steps = np.append(np.arange(1, 200) / 200, np.outer(thresholds, np.linspace(0.1, 1, 10))).round(6)
    draft.table(
        "thresholds",
        f"What happens to {counted(1000, task.sample.unit)} at each threshold",
        [*_COUNTS, *_ACCURACIES],
        rows,
        None if task.study.decision.thresholds else Decision.our_thresholds(),
        scan=_per_thousand(predictions, np.unique(steps[steps > 0])),
    )
    _intervals(draft, predictions, benefits)
    draft.guide(Decision.guide())
    draft.method(Decision.methods())


def _per_thousand(predictions: Predictions, thresholds: Array) -> list[list[float]]:
    found = Classification.of(predictions, thresholds)
    counts = (1000 * each for each in (found.found, found.missed, found.false_alarms, found.cleared))
    return np.column_stack([thresholds, *counts, *found.accuracies]).tolist()


def _intervals(draft: Draft, predictions: Predictions, benefits: dict[float, Benefit]) -> None:
    names = [*(column.title for column in _ACCURACIES), "Net benefit", "Gain over all or none"]
    for number, first in enumerate(range(0, len(benefits), _ACROSS_A_PAGE), 1):
        shown = list(benefits)[first : first + _ACROSS_A_PAGE]
        heads = [head for at in shown for head in (Column(f"At {percent(at)}", "fixed3"), *limits())]
        columns = [
            [*accuracy_intervals(predictions, at), benefits[at].net, benefits[at].gain] for at in shown
        ]
        draft.table(
            f"decision_measures_{number}",
            "Measures at each threshold, with intervals",
            [Column("Measure"), *heads],
            (
                [name, *(cell for each in line for cell in each)]
                for name, *line in zip(names, *columns, strict=True)
            ),
            Decision.corrected(),
        )


DECISION = Chapter(
    key="decision",
    title="Usefulness",
    description="Net benefit, sensitivity and specificity at your thresholds",
    position=110,
    develop=develop,
    validate=validate,
    requires=lambda study: study.model.family == LOGISTIC.key,
    options=lambda study: (study.decision, bootstrap_options(study)),
    answers=("usefulness",),
    tripod=("12e, 23a", "15"),
)
