"""How well the predictions rank."""

from typing import Any

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC, POISSON
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.drafting.plots import histogram
from logitcheck.analysis.formats import fixed, percent
from logitcheck.analysis.messages.performance import Discrimination
from logitcheck.analysis.narrative.assessment import leakage, new_ranking, own_ranking
from logitcheck.analysis.narrative.verdicts.ranking import FEWEST_TO_JUDGE
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.ranking import Ranked, thinned
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.task import Task
from logitcheck.analysis.tasks.validation import Validation

_CHANCE = Series("Chance", [0, 1], [0, 1], "reference")
_TOP_SHARES = (0.1, 0.2, 0.5)


def develop(task: Development, draft: Draft) -> None:
    headline, name = task.headline, task.concordance.name
    _write(task, draft, [[f"{name} by cross-validation", *headline.concordance]])
    draft.record(**{f"{task.concordance.key}_cross_validated": headline.concordance})
    for finding in (own_ranking(task), *leakage(task)):
        draft.find(finding)


def validate(task: Validation, draft: Draft) -> None:
    _write(task, draft, [])
    if task.external.is_new:
        draft.find(new_ranking(task))


def _write(task: Task, draft: Draft, rows: list[list[Any]]) -> None:
    predictions = task.predictions
    measures = _BY_FAMILY[task.family](predictions, draft, predictions.concordance())
    rows += [[title, *value] for title, value in measures.items()]
    for share in _TOP_SHARES:
        gain = predictions.gain(share)
        rows.append(
            [f"Share of events in the top {percent(share, 0)} (lift {fixed(gain.value / share)})", *gain]
        )
    heads = [Column("Measure"), Column("Value", "fixed4"), *limits("fixed4")]
    draft.table(
        "ranking", "Measures of ranking", heads, rows, Discrimination.apparent(), Discrimination.lift()
    )
    draft.guide(Discrimination.guide())


def _of_risks(predictions: Predictions, draft: Draft, auc: Interval) -> dict[str, Interval]:
    ranked = predictions.ranked
    gini, ks, precision = (
        Interval(*(2 * each - 1 for each in auc)),
        predictions.ks(),
        predictions.average_precision(),
    )
    draft.record(
        auc=auc,
        auc_se=predictions.error(predictions.concordance_influence()),
        gini=gini,
        ks=ks,
        average_precision=precision,
    )
    if predictions.fewest < FEWEST_TO_JUDGE:
        draft.lead(Discrimination.too_few(fewest=predictions.fewest, auc=auc.value))
    else:
        draft.lead(Discrimination.auc(auc=auc))
    independent = predictions.outcome.cluster is None
    draft.method(Discrimination.auc_method() if independent else Discrimination.clustered_method())
    false_alarms, hits = ranked.roc()
    flagged, overall = np.cumsum(ranked.size[::-1]), ranked.events.sum() / ranked.size.sum()
    recall = thinned(*ranked.precision_recall())
    gains = thinned(np.append(0, flagged / flagged[-1]), hits)
    draft.chart(
        "discrimination",
        "ROC curve, and predicted risks by outcome",
        f"The ROC curve encloses an area of {fixed(auc.value, 3)}; beside it, histograms of risk by outcome.",
        _unit_square(
            f"ROC, AUC {fixed(auc.value, 4)}", thinned(false_alarms, hits), "1 − specificity", "Sensitivity"
        ),
        _distributions(ranked),
    )
    chance = Series("Chance", [0, 1], [overall] * 2, "reference")
    draft.chart(
        "precision_and_gains",
        "Precision against recall, and gains",
        "Two curves of what flagging the highest risks finds; average precision is"
        f" {fixed(precision.value, 3)}.",
        _unit_square("Precision–recall", recall, "Recall (sensitivity)", "Precision", chance),
        _unit_square("Gains", gains, "Share flagged, highest risk first", "Share of events found"),
    )
    return {
        "AUC": auc,
        "Gini (2 × AUC − 1)": gini,
        "Kolmogorov–Smirnov gap": ks,
        "Average precision": precision,
    }


def _of_rates(predictions: Predictions, draft: Draft, gini: Interval) -> dict[str, Interval]:
    draft.record(gini=gini)
    draft.lead(Discrimination.gini(gini=gini))
    draft.method(Discrimination.gini_method())
    plot = _unit_square(
        "", thinned(*predictions.ranked.lorenz()), "Share of exposure, lowest rate first", "Share of events"
    )
    draft.chart("lorenz", "Lorenz curve", f"Lorenz curve with a Gini of {fixed(gini.value, 3)}.", plot)
    return {"Gini": gini}


def _unit_square(
    title: str, curve: tuple[list[float], list[float]], x: str, y: str, chance: Series = _CHANCE
) -> Curves:
    return Curves([Series("Model", *curve), chance], Axis(x, (0, 1)), Axis(y, (0, 1)), True, title)


def _distributions(ranked: Ranked) -> Curves:
    risk = LOGISTIC.mean(ranked.eta)
    edges = np.linspace(0, min(1, 1.02 * risk.max()), 21)
    series = [
        histogram(title, risk, counts / counts.sum(), edges)
        for title, counts in {"No event": ranked.others, "Event": ranked.events}.items()
    ]
    return Curves(
        series,
        Axis("Predicted risk", scale="percent"),
        Axis("Share of the group", scale="percent"),
        title="Risks by outcome",
    )


_BY_FAMILY = {LOGISTIC: _of_risks, POISSON: _of_rates}

DISCRIMINATION = Chapter(
    key="discrimination",
    title="Discrimination",
    description="How well predictions rank: ROC curve and AUC, or Gini",
    position=60,
    develop=develop,
    validate=validate,
    options=lambda study: study.seed,
    effort=lambda study: 14,
    tripod=("12e, 23a",),
)
