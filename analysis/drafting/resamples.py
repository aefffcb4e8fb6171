"""What every resampling section says about its resamples."""

from typing import Any

import numpy as np

from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.fitting.learner import Refits
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.resamples import Resamples
from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.results import Column
from logitcheck.analysis.statistics.fragility import WeakPoint, likely_causes
from logitcheck.analysis.tasks.development import Development, is_regression

_HANDFUL = 0.05  # of the resamples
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


def account_for(task: Development, draft: Draft, refits: Refits, scored: Flags, noun: str) -> None:
    """No resample is dropped or treated differently without being counted."""
    regression = task.regression if is_regression(task.study) else None
    firth = 0 if regression and regression.always_firth else int(refits.firth.sum())
    lacking, unscored = int(refits.lacking.sum()), int((~scored).sum())
    draft.record(repeats=len(scored), needed_firth=firth, lacked_level=lacking, unscored=unscored)
    counts = [(Resamples.separated, firth), (Resamples.lacking, lacking), (Resamples.unscored, unscored)]
    if causes := [message(count=count) for message, count in counts if count]:
        repeats = len(scored)
        points = likely_causes(task.design, firth / repeats, lacking / repeats)
        values: dict[str, Any] = {"count": repeats, "noun": noun, "causes": causes}
        reasons = list(map(_reason, points))
        account = Resamples.explained(**values, reasons=reasons) if points else Resamples.counted(**values)
        # Where the data themselves are separated, the finding on that has the advice.
        foreseen = regression and regression.reported.fit.separation
        if unscored > _HANDFUL * repeats:
            draft.find(Resamples.difficult_unscored(account=account, cure=Resamples.more_data()))
        elif foreseen or max(firth, lacking) <= _HANDFUL * repeats:
            draft.find(Resamples.expected(account=account))
        else:
            draft.find(Resamples.difficult(account=account, cure=_cure(points)))
    if regression and regression.backward:
        design = task.design
        terms = zip(design.terms, refits.kept.mean(axis=0), regression.kept, strict=True)
        draft.table(
            "kept_terms",
            f"How often backward selection kept each term over the {noun}",
            [
                Column("Term"),
                Column("Kept", "percent", "The share of resamples"),
                Column("In the reported model"),
            ],
            ((design.formula.title(term), share, "yes" if kept else "no") for term, share, kept in terms),
        )


def _reason(point: WeakPoint) -> Statement:
    match point.holds:
        case "exception":
            return Resamples.few_against(column=point.name, count=point.count)
        case "subject":
            return Resamples.few_in(level=point.name, count=point.count)
    return Resamples.few_with(level=point.name, count=point.count, noun=point.holds)


def _cure(points: list[WeakPoint]) -> Statement:
    if columns := [point.name for point in points if point.holds == "exception"]:
        return Resamples.check_timing(columns=columns)
    levels = [point.name for point in points]
    return Resamples.more_of_levels(levels=levels) if levels else Resamples.more_data()
