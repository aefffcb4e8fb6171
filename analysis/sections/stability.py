"""How far one prediction moves between samples."""

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.formats import capitalised
from logitcheck.analysis.messages import resampling as messages
from logitcheck.analysis.resampling.stability import Stability
from logitcheck.analysis.results import Axis, Column, Curves, Series
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.task import bootstrap_options


def develop(task: Development, draft: Draft) -> None:
    family, refits = task.family, task.bootstrap.refits
    threshold = task.thresholds[len(task.thresholds) // 2] if family is LOGISTIC else None
    eta = task.predictions.eta[task.design.example]
    stability = Stability.of(task.refitter, refits, eta, threshold or np.inf, task.job)
    overall = stability.averaged(1)
    [error], [crossed] = overall.error, overall.crossed
    draft.record(mean_absolute_error=error, share_reclassified=crossed if threshold else None)
    draft.lead(
        messages.Stability.lead(error=error, points=100 * error),
        messages.Stability.crossing(threshold=threshold, share=crossed) if threshold else None,
    )
    fine = stability.averaged(40)
    x = fine.predicted.tolist()
    plot = Curves(
        [Series("95% of bootstrap models", x, x, "line", fine.low.tolist(), fine.high.tolist())],
        Axis(capitalised(f"predicted {family.prediction}"), scale=family.axis),
        Axis("In other samples", scale=family.axis),
        square=True,
    )
    title = "The range of one prediction across bootstrap models"
    draft.chart("stability", title, "A band around the diagonal; wider is less stable.", plot)
    heads = [
        Column("Predicted", family.kind, "The average in each fifth of the sample"),
        Column("Ranges from", family.kind, "Each one’s 2.5th centile over the bootstrap models, averaged"),
        Column("to", family.kind, "Each one’s 97.5th centile over the bootstrap models, averaged"),
        Column("Mean absolute difference", family.kind, "Between the bootstrap models and the reported one"),
    ]
    fifths = stability.averaged(5)
    rows = zip(fifths.predicted, fifths.low, fifths.high, fifths.error, strict=True)
    draft.table("stability", "Instability by level of prediction", heads, rows)
    draft.guide(messages.Stability.guide())
    draft.method(messages.Stability.methods(models=len(refits.models)))


STABILITY = Chapter(
    key="stability",
    title="Stability",
    description="How far one prediction moves between samples",
    position=120,
    develop=develop,
    standard=lambda study: False,
    options=lambda study: (study.decision, bootstrap_options(study)),
    effort=lambda study: 20,
)
