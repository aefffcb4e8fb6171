"""Performance over repeated splits into a fitting part and a validation part."""

import numpy as np

from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft, Picture
from logitcheck.analysis.drafting.resamples import QUARTILE_NAMES, QUARTILES, account_for, quartiles
from logitcheck.analysis.formats import capitalised, counted, fixed, percent
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.resampling import Splits
from logitcheck.analysis.resampling.draws import fitting_sizes
from logitcheck.analysis.resampling.splits import HOSMER_LEMESHOW_P
from logitcheck.analysis.results import Axis, Box, Boxes, Column, Mark
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.measures import measures_for
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.task import split_options

_PARTS = ("fitting", "validation")
FEWEST_TO_VALIDATE = 5


def develop(task: Development, draft: Draft) -> None:
    options, main = task.study.splits, task.concordance
    sizes = fitting_sizes(task.rows, options.fitting_share)
    if not all(sizes):
        draft.lead(Splits.impossible())
        return
    splits, measures = task.splits, measures_for(task.family, "splits")
    full = {each.key: each.of(task.predictions, task.job).value for each in measures}
    names = {each.key: capitalised(each.name) for each in measures} | {HOSMER_LEMESHOW_P: "Hosmer–Lemeshow p"}
    draft.record(**{f"{key}_full": value for key, value in full.items()})
    rows, plots = [], []
    for key, both in splits.measures.items():
        spreads = dict(zip(_PARTS, map(quartiles, both), strict=True))
        for part, spread in spreads.items():
            draft.record(
                **{f"{key}_{part}_{name}": value for name, value in zip(QUARTILE_NAMES, spread, strict=True)}
            )
            rows.append([f"{names[key]}, {part} part", *spread])
        mark = (
            Mark(full[key], f"Full sample {fixed(full[key], 4)}")
            if np.isfinite(full.get(key, np.nan))
            else None
        )
        if boxes := [
            Box(capitalised(part), spread) for part, spread in spreads.items() if np.isfinite(spread[0])
        ]:
            plots.append(Boxes(boxes, Axis(names[key]), mark))
            if key == main.key:
                draft.pictures["ranking"] = _picture(boxes, main)
    lead = _lead(task, sizes)
    draft.lead(lead)
    shares = (
        f"{percent(options.fitting_share, 0)} fitting and {percent(1 - options.fitting_share, 0)} validation"
    )
    title = f"{counted(options.repeats, 'split')} into {shares}"
    if plots:
        draft.chart(
            "split_boxes", f"Box plots over {title}", f"Box plots of both parts. {draft.said(lead)}", *plots
        )
    draft.table("split_quartiles", f"Performance over {title}", [Column("Measure"), *QUARTILES], rows)
    account_for(task, draft, splits.refits, np.isfinite(splits.measures[main.key]).all(axis=0), "splits")
    _coefficient_spread(task, draft)
    draft.guide(Splits.guide())
    draft.method(Splits.methods(repeats=options.repeats, shares=shares, strata=Splits.strata()))


def _picture(boxes: list[Box], measure: Measure) -> Picture:
    plain = [
        Box(label, box.quartiles)
        for label, box in zip(["Rows it learnt from", "Rows held back"], boxes, strict=False)
    ]
    plot = Boxes(plain, Axis(f"{measure.name} (higher is better)"), Mark(measure.chance or 0, "Guessing"))
    return Picture(plot, "how well it tells high from low")


def _lead(task: Development, sizes: list[int]) -> Statement:
    rows, (fitting, validation) = task.rows, map(quartiles, task.splits.measures[task.concordance.key])
    held_out = [
        int(rows.units[stratum].sum()) - size for stratum, size in zip(rows.strata, sizes, strict=True)
    ]
    fewest = int(task.family.rarer(held_out[-1], sum(held_out)))
    if fewest < FEWEST_TO_VALIDATE or not np.isfinite(validation[2]):
        return Splits.too_few(fewest=fewest, noun="event" if fewest == held_out[-1] else "non-event")
    return Splits.lead(median=validation[2], lower=validation[1], upper=validation[3], fitting=fitting[2])


def _coefficient_spread(task: Development, draft: Draft) -> None:
    if (refitted := task.refitter.coefficients(task.splits.refits)) is None:
        return
    spreads = zip(task.design.column_names, map(quartiles, refitted.T), strict=True)
    draft.table(
        "split_coefficients",
        "Coefficients over the refits",
        [Column("Term"), *(Column(column.title, "brief", column.help) for column in QUARTILES)],
        ([name, *spread] for name, spread in spreads),
        Splits.removed() if task.study.model.selection != "none" else None,
    )


SPLITS = Chapter(
    key="splits",
    title="Repeated splits",
    description="Performance on rows held out from fitting, as box plots",
    position=70,
    develop=develop,
    options=split_options,
    effort=lambda study: study.splits.repeats / 20,
)
