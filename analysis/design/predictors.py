"""From the study's predictors to a formula, refusing those that no model could use."""

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.formula import Formula, Values, Variable, hierarchy
from logitcheck.analysis.design.outcome import refuse_rows
from logitcheck.analysis.design.recode import find_level
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted, label
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

MOST_PARAMETERS = 500
MOST_CELLS = 300_000_000
_LARGEST_VALUE = 1e30
# Beside a value this many times farther out than all others span, rounding error looks like separation.
_WIDEST_GAP = 1e6


def read_predictors(sample: Sample, job: Job) -> tuple[Formula, Values]:
    model = sample.study.model
    read = dict(
        zip(model.predictors, job.map(lambda name: _read(sample, name), model.predictors), strict=True)
    )
    formula = Formula(
        {name: variable for name, (variable, _) in read.items()},
        hierarchy(model.predictors, model.interactions),
    )
    _check_size(sample, formula)
    return formula, {name: values for name, (_, values) in read.items()}


def removal(*names: str) -> Remedy:
    return Remedy(f"Remove {names[0] if len(names) == 1 else 'them'}", edits.RemovePredictors(names))


def _read(sample: Sample, name: str) -> tuple[Variable, np.ndarray]:
    column = sample.column(name)
    if type_of(column) == "date":
        raise InputError(
            f"“{name}” holds dates, which cannot be a predictor. Add a column with the year or the time "
            "elapsed to the file, and use that.",
            "date_predictor",
            removal(name),
        )
    is_category = type_of(column) == "category"
    values = column.cat.codes.to_numpy() if is_category else column.to_numpy()
    if sample.family.determines(values, sample.outcome.events):
        raise InputError(
            f"“{name}” is a copy of the outcome “{sample.study.model.outcome}”, so a model with it would "
            "predict nothing. Remove it from the predictors.",
            "outcome_copy",
            removal(name),
        )
    return (_category if is_category else _number)(sample, name, column), values


def _category(sample: Sample, name: str, column: pd.Series) -> Variable:
    model, levels = sample.study.model, tuple(column.cat.categories)
    if len(levels) > max(10, 0.9 * sample.outcome.subjects):
        raise InputError(
            f"“{name}” has {len(levels):,} different values in"
            f" {counted(sample.outcome.subjects, sample.unit)}, so it identifies them and cannot predict."
            " Remove it from the predictors.",
            "identifier",
            removal(name),
        )
    if name in model.splines:
        remedy = Remedy("Remove the spline", edits.SetSpline(name, None))
        raise InputError(f"“{name}” is a category, and only a number can have a spline.", "spline", remedy)
    reference = levels[0]
    if name in model.reference:
        reference = find_level(list(sample.columns[name].cat.categories), model.reference[name], name)
    if reference not in levels:
        raise InputError(
            f"None of the rows used has “{name}” = {reference}, so it cannot be the reference level.",
            "unknown_level",
            Remedy(f"Use {levels[0]} instead", edits.SetOption(("model", "reference", name), None)),
        )
    return Variable(sample.name(name), levels=levels, reference=levels.index(reference))


def _number(sample: Sample, name: str, column: pd.Series) -> Variable:
    recoding, values = sample.study.recoding(name), column.to_numpy()
    advice = "Declare that value missing, or correct the file."
    refuse_rows(column, np.abs(values) > _LARGEST_VALUE, "is too large to compute with", advice, "limit")
    if recoding.log:
        remedy = Remedy("Use it without the logarithm", edits.SetOption(("columns", name, "log"), None))
        advice = "Such a value has no logarithm. A spline can bend the effect instead."
        refuse_rows(column, values <= 0, "is zero or negative", advice, "log_not_positive", remedy)
    else:
        _refuse_stray(sample, name, column)
    knots: tuple[float, ...] = ()
    if wanted := sample.study.model.splines.get(name):
        placed = Tally.of(np.log2(values) if recoding.log else values, sample.outcome.count).knots(wanted)
        knots = tuple((2**placed if recoding.log else placed).tolist())
        if len(knots) < 3:
            raise InputError(
                f"“{name}” has too few different values for a spline. Treat it as a category instead.",
                "spline",
                Remedy("Remove the spline", edits.SetSpline(name, None)),
            )
    return Variable(sample.name(name), recoding.unit or "", recoding.per, recoding.log, knots=knots)


def _refuse_stray(sample: Sample, name: str, column: pd.Series) -> None:
    values = column.to_numpy()
    for end in (values.min(), values.max()):
        others = values[values != end]
        if others.size and 0 < _WIDEST_GAP * np.ptp(others) < abs(end - others[0]):
            refuse_rows(
                column,
                values == end,
                f"is {label(end)}, a million times farther out than its other values,",
                "If that is a code for a missing value, say so. Otherwise correct the file.",
                "stray_value",
                Remedy(f"Treat {label(end)} as missing", edits.DeclareMissing(name, (label(end),))),
            )


def _check_size(sample: Sample, formula: Formula) -> None:
    widths = {term: formula.width(term) for term in formula.terms}
    parameters, subjects = 1 + sum(widths.values()), sample.outcome.subjects
    widest = max(widths, key=widths.__getitem__)
    advice = "Remove predictors or merge levels"
    if widths[widest] > 1:
        advice += f": “{' × '.join(widest)}” alone takes {widths[widest]:,}"
    if parameters > MOST_PARAMETERS:
        fault = f"and the limit is {MOST_PARAMETERS}"
    elif parameters + sample.family.spare_subjects > subjects:
        fault = f"but only {counted(subjects, sample.unit)} to estimate them from"
    elif parameters * len(sample.outcome.count) > MOST_CELLS:
        fault = f"and the limit for so many rows is {MOST_CELLS // len(sample.outcome.count)}"
    else:
        return
    raise InputError(f"The model has {parameters:,} parameters, {fault}. {advice}.", "too_many_parameters")
