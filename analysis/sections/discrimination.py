"""How well the predictions rank."""

from logitcheck.analysis.formats import fixed, percent
from logitcheck.analysis.results import Axis, Curves, Finding, Series
from logitcheck.analysis.sections.context import Context
from logitcheck.analysis.sections.draft import Draft
from logitcheck.analysis.sections.references import Reference
from logitcheck.analysis.statistics.ranking import thinned

_DIAGONAL = Series("Chance", [0, 1], [0, 1], "reference")


def build(context: Context, draft: Draft) -> None:
    ranked = context.ranked
    auc = ranked.auc_interval()
    draft.measure(auc=auc, auc_se=ranked.auc_error())
    draft.lead(f"The AUC is {auc:4}.")
    axes = Axis("1 − specificity", (0, 1)), Axis("Sensitivity", (0, 1))
    draft.chart(
        "roc",
        "ROC curve",
        "ROC curve.",
        Curves([Series("Model", *thinned(*ranked.roc())), _DIAGONAL], *axes, True),
    )
