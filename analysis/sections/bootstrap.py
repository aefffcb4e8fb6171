"""Performance corrected for overfitting, and the coefficients shrunk to match."""

import numpy as np

from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.drafting.references import Reference
from logitcheck.analysis.drafting.resamples import account_for
from logitcheck.analysis.fitting.regression import regress
from logitcheck.analysis.formats import counted, fixed
from logitcheck.analysis.narrative import verdicts
from logitcheck.analysis.numerics.distributions import Interval, wald
from logitcheck.analysis.resampling.bootstrap import score_models
from logitcheck.analysis.results import Column
from logitcheck.analysis.tasks.task import Context

# Each measure's title, and the values that it can take.
_MEASURES = {
    "auc": ("AUC", (0, 1)),
    "gini": ("Gini", (-1, 1)),
    "slope": ("Calibration slope", (-np.inf, np.inf)),
    "intercept": ("Calibration intercept, with the slope free", (-np.inf, np.inf)),
    "brier": ("Brier score", (0, 1)),
    "r2": ("Nagelkerke R²", (-np.inf, 1)),
    "deviance_explained": ("Deviance explained", (-np.inf, 1)),
}


def build(context: Context, draft: Draft) -> None:
    draws, binary = context.bootstrap, context.family.binary
    everyone = score_models(
        context.refitter, context.refitter.on_everyone(context.job), context.cells.count[None], context.job
    )
    apparent = {name: everyone.measures[name][0, 0] for name in _MEASURES if name in draws.measures}
    corrected, rows = _corrected(context, apparent), []
    for name, value in apparent.items():
        draft.measure(**{f"{name}_apparent": value, f"{name}_corrected": corrected[name]})
        rows.append([_MEASURES[name][0], value, value - corrected[name].value, *corrected[name]])
    main, slope, fewest = "auc" if binary else "gini", corrected["slope"], context.predictions.fewest
    ranking = verdicts.ranking(corrected[main], binary, fewest, "corrected")
    if fewest < verdicts.FEWEST_TO_JUDGE:
        draft.lead(
            "There are too few events or non-events for the bootstrap to say how the model would do on new"
            " data."
        )
    else:
        draft.lead(
            f"On new data from the same population, expect {'an AUC' if binary else 'a Gini'} of"
            f" {corrected[main]:3} rather than the apparent {fixed(apparent[main], 3)}. The"
            f" corrected calibration slope is {slope:2}."
        )
        draft.find(verdicts.overfitting(slope))
    draft.find(ranking)
    heads = [
        Column("Measure"),
        Column("Apparent", "fixed4", "On the rows that the model was fitted to"),
        Column("Optimism", "fixed4", "How much better a model looks on its own rows, on average"),
        Column("Corrected", "fixed4", "Apparent minus optimism"),
        *limits("fixed4"),
    ]
    repeats = counted(context.study.bootstrap.repeats, "bootstrap draw")
    draft.table("optimism", f"Apparent and corrected performance over {repeats}", heads, rows)
    account_for(
        context, draft, draws.models, np.isfinite(draws.measures[main]).all(axis=0), "bootstrap draws"
    )
    if context.design.terms and 0 < slope.value < 1 and slope.low > 0:
        _shrunk(context, draft, slope.value)
    draft.guide(
        "A model always looks best on its own data. The bootstrap measures that flattery by rebuilding the"
        " model on random redraws, and subtracts it. A slope below 1 means that predictions are too extreme."
    )
    whole = "subjects with all their rows" if context.cells.cluster is not None else context.sample.unit + "s"
    draft.method(
        f"Optimism was estimated from {repeats} of {whole}, repeating the whole modelling procedure in each;"
        " intervals are the corrected value ± 1.96 × (2 − corrected slope) standard deviations of the"
        " optimism.",
        Reference.HARRELL,
    )


def _corrected(context: Context, apparent: dict[str, float]) -> dict[str, Interval]:
    """A draw's optimism stands in for the gap between the apparent value and the model's true one."""
    gaps = {name: optimism(context.bootstrap.measures[name]) for name in apparent}
    # The draws take the overfitted signal for real, so they vary too little: to first order, by 1 − slope.
    slope = apparent["slope"] - gaps["slope"][0]
    widening = 2 - np.clip(slope, 0, 1) if np.isfinite(slope) else 2
    found = {
        name: wald(value - gaps[name][0], widening * gaps[name][1], _MEASURES[name][1])
        for name, value in apparent.items()
    }
    binary, outcome = context.family.binary, context.sample.outcome
    if found["auc"].low <= 0.5 if binary else found["gini"].low <= 0:
        # A model that may not rank at all may have a flat calibration line, which no draw can show.
        level = float(context.family.link(np.array(outcome.total_events / outcome.total_size)))
        for name, flat in (("slope", 0), ("intercept", level)):
            value, low, high = found[name]
            found[name] = Interval(value, min(low, flat), max(high, flat))
    return found


def optimism(both: np.ndarray) -> tuple[float, float]:
    """The mean and the standard deviation, over the draws that could be scored."""
    gaps = (both[0] - both[1])[np.isfinite(both).all(axis=0)]
    return (float(gaps.mean()), float(gaps.std(ddof=1))) if len(gaps) > 1 else (np.nan, np.nan)


def _shrunk(context: Context, draft: Draft, factor: float) -> None:
    fit, design = context.fit, context.design
    shrunk = factor * fit.coefficients
    # The intercept is fitted afresh, so that the average prediction stays right.
    shrunk[0] += regress(
        design.family, np.empty((len(fit.eta), 0)), design.events, design.size, context.job, factor * fit.eta
    ).coefficients[0]
    heads = [
        Column("Term"),
        Column("Fitted", "number"),
        Column("Shrunk", "number", "Use these to predict for new data"),
    ]
    rows = zip(design.column_names, fit.coefficients, shrunk, strict=True)
    draft.table("shrunk", f"Coefficients shrunk by the corrected slope, {fixed(factor, 3)}", heads, rows)
