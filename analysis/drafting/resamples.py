"""What every resampling section says about its resamples."""

import numpy as np

from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.fitting.engine.procedure import Models
from logitcheck.analysis.formats import listed
from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.results import Column, Finding, Verdict
from logitcheck.analysis.tasks.task import Context

MEASURES = {
    "auc": "AUC",
    "gini": "Gini",
    "deviance_explained": "deviance explained",
    "hosmer_lemeshow_p": "Hosmer–Lemeshow p",
}
QUARTILE_NAMES = {
    "min": "Minimum",
    "q1": "Lower quartile",
    "median": "Median",
    "q3": "Upper quartile",
    "max": "Maximum",
}
QUARTILES = [
    Column(title, "fixed4", f"The {title.lower()} over the resamples") for title in QUARTILE_NAMES.values()
]


def quartiles(values: Array) -> list[float]:
    """Of the resamples that could be scored."""
    scored = values[np.isfinite(values)]
    return np.quantile(scored, [0, 0.25, 0.5, 0.75, 1]).tolist() if scored.size else [np.nan] * 5


def account_for(context: Context, draft: Draft, models: Models, scored: Flags, noun: str) -> None:
    """No resample is dropped or treated differently without being counted."""
    firth = 0 if context.refitter.procedure.always_firth else int(models.firth.sum())
    lacking, unscored = int(models.lacking.sum()), int((~scored).sum())
    draft.measure(repeats=len(scored), needed_firth=firth, lacked_level=lacking, unscored=unscored)
    causes = [
        (firth, "were separated and were fitted by Firth’s method"),
        (lacking, "had no rows for some level, which was scored at the average of the other levels"),
        (unscored, "could not be scored, for lack of events or of non-events"),
    ]
    if said := [f"{count:,} {what}" for count, what in causes if count]:
        verdict: Verdict = "too_little_data" if unscored else "note"
        advice = "Merge rare levels, or use fewer predictors." * (not context.fit.separation)
        draft.find(
            Finding("difficult_resamples", verdict, f"Of {len(scored):,} {noun}, {listed(said)}.", advice)
        )
    if context.backward:
        design = context.prepared.design
        draft.table(
            "kept_terms",
            f"How often backward selection kept each term over the {noun}",
            [
                Column("Term"),
                Column("Kept", "percent", "The share of resamples"),
                Column("In the reported model"),
            ],
            (
                (design.formula.title(term), share, "yes" if kept else "no")
                for term, share, kept in zip(
                    design.terms, models.kept.mean(axis=0), context.selection[0], strict=True
                )
            ),
        )
