"""How far one person's prediction moves across the bootstrap models (Riley and Collins, 2023)."""

import numpy as np

from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.formats import capitalised, counted, fixed, number, percent
from logitcheck.analysis.job import tiles
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.sections.decision import thresholds
from logitcheck.analysis.statistics.hosmer_lemeshow import risk_groups
from logitcheck.analysis.statistics.ranking import Ranked
from logitcheck.analysis.tasks.task import Context


def build(context: Context, draft: Draft) -> None:
    family, design, thetas = context.family, context.prepared.design, context.bootstrap.models.theta
    eta = context.predictions.eta[design.example]
    original, subjects = family.mean(eta), np.bincount(design.pattern, context.sample.outcome.count)
    chosen = thresholds(context) if family.binary else [np.inf]
    threshold = chosen[len(chosen) // 2]

    def movement(rows: slice) -> Array:
        others, own = family.mean(design.basis.x[rows] @ thetas.T), original[rows, None]
        crossed = ((others >= threshold) != (own >= threshold)).mean(axis=1)
        return np.vstack(
            [np.quantile(others, [0.025, 0.975], axis=1), np.abs(others - own).mean(axis=1), crossed]
        )

    each = np.vstack([original, np.hstack(context.job.map(movement, tiles(len(eta), len(thetas))))])
    _, _, _, error, crossed = each @ subjects / subjects.sum()
    moved = f"{fixed(100 * error, 1)} percentage points" if family.binary else number(error, 3)
    draft.measure(mean_absolute_error=error, share_reclassified=crossed if family.binary else None)
    draft.lead(
        f"Had the model been built on another sample of this size, one predicted {family.prediction} would"
        f" differ by {moved} on average."
        + f" It would fall on the other side of {percent(threshold)} in {percent(crossed)} of cases."
        * family.binary
    )
    ranked = Ranked.of(eta, design.events, subjects)

    def averages(groups: int) -> Array:
        bands = risk_groups(family, ranked, groups)
        return np.array([np.bincount(bands.group, subjects * line) / bands.size for line in each])

    x, low, high, _, _ = averages(40).tolist()
    scale = family.axis
    series = [Series("95% of bootstrap models", x, x, "line", low, high)]
    plot = Curves(
        series,
        Axis(capitalised(f"predicted {family.prediction}"), scale=scale),
        Axis("In other samples", scale=scale),
        True,
    )
    draft.chart(
        "stability",
        "The range of one prediction across bootstrap models",
        "A band around the diagonal; wider is less stable.",
        plot,
    )
    kind = family.kind
    heads = [
        Column("Predicted", kind, "The average in each fifth of the sample"),
        Column("Ranges from", kind, "A person’s 2.5th centile over the bootstrap models, averaged"),
        Column("to", kind, "A person’s 97.5th centile over the bootstrap models, averaged"),
        Column("Mean absolute difference", kind, "Between the bootstrap models and the reported one"),
    ]
    draft.table("stability", "Instability by level of prediction", heads, averages(5)[:4].T)
    draft.guide(
        "A wide band means that what a person is told depends on which sample happened to be collected. More"
        " data or fewer parameters narrow it."
    )
    draft.method(
        f"Stability was examined over {counted(len(thetas), 'bootstrap model')}.", Reference.RILEY_STABILITY
    )
