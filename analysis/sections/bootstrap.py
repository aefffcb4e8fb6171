"""Performance corrected for overfitting, and the coefficients shrunk to match."""

import numpy as np

from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft, limits
from logitcheck.analysis.drafting.resamples import account_for
from logitcheck.analysis.formats import capitalised, counted, fixed
from logitcheck.analysis.messages.resampling import Bootstrap
from logitcheck.analysis.narrative.verdicts.ranking import FEWEST_TO_JUDGE
from logitcheck.analysis.results import Column
from logitcheck.analysis.scoring.updating import shrunk_coefficients
from logitcheck.analysis.statistics.measures.calibration import SLOPE
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.task import bootstrap_options


def develop(task: Development, draft: Draft) -> None:
    draws, corrections, repeats = task.bootstrap, task.corrections, task.study.bootstrap.repeats
    for measure, each in corrections.items():
        draft.record(**{f"{measure.key}_apparent": each.apparent, f"{measure.key}_corrected": each.corrected})
    ranking, slope = corrections[task.concordance], corrections[SLOPE].corrected
    if task.predictions.fewest < FEWEST_TO_JUDGE:
        draft.lead(Bootstrap.too_few())
    else:
        draft.lead(
            Bootstrap.lead(corrected=ranking.corrected, apparent=ranking.apparent, slope=slope),
            Bootstrap.hopeful(),
        )
    heads = [
        Column("Measure"),
        Column("Apparent", "fixed4", "On the rows that the model was fitted to"),
        Column("Optimism", "fixed4", "How much better a model looks on its own rows, on average"),
        Column("Corrected", "fixed4", "Apparent minus optimism"),
        *limits("fixed4"),
    ]
    draft.table(
        "optimism",
        f"Apparent and corrected performance over {counted(repeats, 'bootstrap draw')}",
        heads,
        (
            [capitalised(measure.name), each.apparent, each.optimism, *each.corrected]
            for measure, each in corrections.items()
        ),
    )
    scored = np.isfinite(draws.measures[task.concordance.key]).all(axis=0)
    account_for(task, draft, draws.refits, scored, "bootstrap draws")
    if is_regression(task.study) and task.fit.design.terms and slope.value < 1 and slope.low > 0:
        _shrunk(task, draft, slope.value)
    draft.guide(Bootstrap.guide())
    drawn = Bootstrap.of_rows() if task.rows.cluster is None else Bootstrap.of_subjects()
    draft.method(Bootstrap.methods(repeats=repeats, drawn=drawn))
    draft.method(Bootstrap.intervals())


def _shrunk(task: Development, draft: Draft, factor: float) -> None:
    fit = task.fit
    heads = [
        Column("Term"),
        Column("Fitted", "number"),
        Column("Shrunk", "number", "Use these to predict for new data"),
    ]
    rows = zip(
        fit.design.column_names,
        fit.predicting_coefficients,
        shrunk_coefficients(fit, factor, task.job),
        strict=True,
    )
    draft.table("shrunk", f"Coefficients shrunk by the corrected slope, {fixed(factor, 3)}", heads, rows)


BOOTSTRAP = Chapter(
    key="bootstrap",
    title="Bootstrap validation",
    description="Performance corrected for overfitting",
    position=80,
    develop=develop,
    options=bootstrap_options,
    effort=lambda study: study.bootstrap.repeats / 10,
    tripod=("12e, 23a",),
)
