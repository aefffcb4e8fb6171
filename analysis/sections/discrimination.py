"""How well the predictions rank."""

import numpy as np

from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.formats import fixed, percent
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.ranking import Ranked, thinned
from logitcheck.analysis.tasks.task import Context

_CHANCE = Series("Chance", [0, 1], [0, 1], "reference")
_TOP_SHARES = (0.1, 0.2, 0.5)


def build(context: Context, draft: Draft) -> None:
    predictions, binary = context.predictions, context.family.binary
    found, adjective = predictions.concordance(), "observed" if context.study.existing else "apparent"
    measures = _of_risks(context, draft, found) if binary else _of_rates(predictions, draft, found)
    draft.find(verdicts.ranking(found, binary, predictions.fewest, adjective))
    rows = [[title, *value] for title, value in measures.items()]
    for share in _TOP_SHARES:
        gain = predictions.gain(share)
        rows.append(
            [f"Share of events in the top {percent(share, 0)} (lift {fixed(gain.value / share)})", *gain]
        )
    heads = [Column("Measure"), Column("Value", "fixed4"), *limits("fixed4")]
    note = "Lift is how many times more events that part holds than a random part of the same size."
    draft.table("ranking", "Measures of ranking", heads, rows, note)
    draft.guide(
        "The further a curve bows from the diagonal, the better the ranking. Ranking says nothing about"
        " whether the predicted values are right."
        + " These figures come from the rows fitted, so they flatter the model."
        * (not context.study.existing)
    )
    if not binary:
        draft.method("Ranking was measured by the Gini coefficient of the Lorenz curve.")
    elif predictions.outcome.cluster is None:
        draft.method(
            "Ranking was measured by the area under the ROC curve (AUC), with DeLong’s interval.",
            Reference.DELONG,
        )
    else:
        draft.method(
            "Ranking was measured by the AUC, with Obuchowski’s interval for clustered data.",
            Reference.OBUCHOWSKI,
        )


def _of_risks(context: Context, draft: Draft, auc: Interval) -> dict[str, Interval]:
    predictions, ranked = context.predictions, context.ranked
    gini, ks, precision = (
        Interval(*(2 * each - 1 for each in auc)),
        predictions.ks(),
        predictions.average_precision(),
    )
    draft.measure(
        auc=auc,
        auc_se=predictions.error(predictions.concordance_influence()),
        gini=gini,
        ks=ks,
        average_precision=precision,
    )
    if predictions.fewest < verdicts.FEWEST_TO_JUDGE:
        draft.lead(
            f"With only {predictions.fewest} of the rarer outcome, the AUC of {fixed(auc.value)} says very"
            " little."
        )
    else:
        draft.lead(
            f"The AUC is {auc:4}: of all pairs with and without the event, the one with it has the higher "
            f"predicted risk in {percent(auc.value, 0)}."
        )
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
        _distributions(context, ranked),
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
    draft.measure(gini=gini)
    draft.lead(
        f"The Gini is {gini:4}, where 0 is chance. The tenth of the exposure with the highest predicted "
        f"rates holds {percent(predictions.gain(0.1).value, 0)} of the events."
    )
    plot = _unit_square(
        "", thinned(*predictions.ranked.lorenz()), "Share of exposure, lowest rate first", "Share of events"
    )
    draft.chart("lorenz", "Lorenz curve", f"Lorenz curve with a Gini of {fixed(gini.value, 3)}.", plot)
    return {"Gini": gini}


def _unit_square(
    title: str, curve: tuple[list[float], list[float]], x: str, y: str, chance: Series = _CHANCE
) -> Curves:
    return Curves([Series("Model", *curve), chance], Axis(x, (0, 1)), Axis(y, (0, 1)), True, title)


def _distributions(context: Context, ranked: Ranked) -> Curves:
    risk = context.family.mean(ranked.eta)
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


def histogram(title: str, values: np.ndarray, weights: np.ndarray, edges: np.ndarray) -> Series:
    heights, _ = np.histogram(values, edges, weights=weights)
    return Series(title, ((edges[1:] + edges[:-1]) / 2).tolist(), heights.tolist(), "histogram")
