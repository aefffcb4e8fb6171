"""Performance corrected for overfitting, and the coefficients shrunk to match."""

import numpy as np

from logitcheck.analysis.formats import counted, fixed
from logitcheck.analysis.resampling.bootstrap import score_models
from logitcheck.analysis.results import Column
from logitcheck.analysis.sections import verdicts
from logitcheck.analysis.sections.context import Context
from logitcheck.analysis.sections.draft import Draft, limits
from logitcheck.analysis.sections.references import Reference
from logitcheck.analysis.sections.resamples import account_for
from logitcheck.analysis.statistics.distributions import UNKNOWN, Interval, wald
from logitcheck.analysis.statistics.regression import regress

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
    corrected, rows = {}, []
    for name, (title, possible) in _MEASURES.items():
        if name in draws.measures:
            apparent = everyone.measures[name][0, 0]
            corrected[name], optimism = correct(apparent, draws.measures[name], possible)
            draft.measure(**{f"{name}_apparent": apparent, f"{name}_corrected": corrected[name]})
            rows.append([title, apparent, optimism, *corrected[name]])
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
            f" {corrected[main]:3} rather than the apparent {fixed(everyone.measures[main][0, 0], 3)}. The"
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
        f"Optimism was estimated from {repeats} of {whole}, repeating the whole modelling procedure in each; "
        "intervals are the corrected value ± 1.96 standard deviations of the optimism.",
        Reference.HARRELL,
    )


def correct(apparent: float, both: np.ndarray, possible: tuple[float, float]) -> tuple[Interval, float]:
    """The corrected measure, and the optimism.

    A draw's optimism stands in for the gap between the apparent value and the model's true one, so its
    spread is the uncertainty of the corrected value.
    """
    gaps = (both[0] - both[1])[np.isfinite(both).all(axis=0)]
    if len(gaps) < 2 or not np.isfinite(apparent):
        return UNKNOWN, np.nan
    return wald(apparent - gaps.mean(), gaps.std(ddof=1), possible), float(gaps.mean())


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
