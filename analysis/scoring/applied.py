"""A model's predictions for the rows of a file: from a model file, typed coefficients or a column."""

from dataclasses import dataclass, field, replace

import msgspec
import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.checks import sample_checks
from logitcheck.analysis.design.formula import Values
from logitcheck.analysis.design.outcome import refuse_rows
from logitcheck.analysis.design.recode import as_number
from logitcheck.analysis.design.sample import Sample, select_rows
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted, listed
from logitcheck.analysis.job import Job
from logitcheck.analysis.messages.checks import Applying
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.results import Finding
from logitcheck.analysis.scoring.matching import (
    file_levels,
    in_model_levels,
    matched_column,
    proposed_column,
    translated,
    with_missing_codes,
)
from logitcheck.analysis.scoring.saved import SavedModel, read_model
from logitcheck.analysis.scoring.typed import typed_eta, typed_model
from logitcheck.analysis.statistics.predictions import CERTAIN, Predictions
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Existing, Matching, Model, Recoding, Study
from logitcheck.analysis.study.remedy import Remedy

_ROLES = ("outcome", "trials", "weights", "exposure", "subject")


@dataclass(frozen=True)
class Applied:
    sample: Sample
    predictions: Predictions
    findings: list[Finding]
    coefficients: dict[str, float] = field(default_factory=dict)
    saved: SavedModel | None = None
    values: Values = field(default_factory=dict)  # of the saved model's predictors, for each record
    rival: tuple[str, Predictions] | None = None  # a second column of predictions, under its name
    is_new: bool = True  # False once these rows are known to have helped to make the model


def apply_existing(existing: Existing, study: Study, dataset: Dataset, job: Job) -> Applied:
    if sum(map(bool, (existing.file, existing.coefficients, existing.predictions))) != 1:
        raise InputError(
            "Give the model in one way: a model file, coefficients or a column of predictions.", "incomplete"
        )
    rival = [existing.compare] if existing.compare else []
    if existing.file:
        applied = _apply_saved(read_model(existing.file), study, dataset, existing.match, rival, job)
    elif existing.predictions:
        sample = select_rows(_reading(study, [existing.predictions, *rival]), dataset, job)
        applied = _applied(sample, _column_eta(sample, existing.predictions, existing.percent))
        applied.findings.extend(_rate_reading(study.model, existing.predictions))
    else:
        by_row, columns = typed_eta(existing, dataset)
        sample = select_rows(_reading(study, [*columns, *rival]), dataset, job)
        applied = replace(
            _applied(sample, by_row.to_numpy()[sample.positions]),
            coefficients=typed_model(existing, dataset)[0],
        )
    if not existing.compare:
        return applied
    theirs = replace(applied.predictions, eta=_column_eta(applied.sample, existing.compare, existing.percent))
    return replace(applied, rival=(applied.sample.name(existing.compare), theirs))


def apply_to_new_data(
    saved: SavedModel, study: Study, outcomes: tuple[str, str] | None, dataset: Dataset, job: Job
) -> Applied:
    """The study's own model on its external file. `outcomes` are the levels without and with the event."""
    match, model = study.external.match, study.model
    dataset = with_missing_codes(dataset, match, study.data)
    optional = {
        role: name and proposed_column(dataset, match, name)
        for role in _ROLES
        if (name := getattr(model, role))
    }
    needed = {
        role: matched_column(dataset, match, getattr(model, role))
        for role in ("outcome", "exposure")
        if role in optional
    }
    unseen = {}
    if outcomes:
        name, recoding = needed["outcome"], study.recoding(model.outcome)
        column, unseen[name] = in_model_levels(
            file_levels(dataset, name, recoding), outcomes, recoding, match.levels.get(model.outcome, {})
        )
        dataset = replace(dataset, frame=dataset.frame.assign(**{name: column}))
    roles = msgspec.structs.replace(model, **optional | needed, event=outcomes and outcomes[1])
    labels = {needed["outcome"]: Recoding(label=study.recoding(model.outcome).label)}
    there = Study(data=study.external, columns=labels, model=roles, words=study.words)
    return _apply_saved(saved, there, dataset, match, [], job, unseen)


def _apply_saved(
    saved: SavedModel,
    study: Study,
    dataset: Dataset,
    match: Matching,
    extra: list[str],
    job: Job,
    unseen: dict[str, pd.Series] | None = None,
) -> Applied:
    if saved.family != study.model.family:
        remedy = Remedy(f"Use the {saved.family.title()} family", edits.SetFamily(saved.family))
        raise InputError(
            f"The model file holds a {saved.family.title()} model, so choose that family.", "roles", remedy
        )
    variables, read = saved.formula.variables, translated(saved, dataset, match)
    names, columns = read.names, read.columns
    unseen = {name: values for name, values in ((unseen or {}) | read.unseen).items() if values.notna().any()}
    for name, values in unseen.items():
        if (columns | {study.model.outcome: dataset.frame[study.model.outcome]})[name].isna().all():
            raise InputError(
                f"None of the values of “{name}” in {dataset.origin.name} ({listed(values.cat.categories)})"
                " is one that the model knows. Match them to the model’s levels.",
                "unseen_level",
            )
    unusable = {
        f"A level of {name} that the model has not seen": values.notna() for name, values in unseen.items()
    }
    dataset = replace(dataset, frame=dataset.frame.assign(**columns))
    sample = select_rows(_reading(study, [*names.values(), *extra]), dataset, job, unusable)
    _check_event(saved, sample)
    values = {}
    for name, own in names.items():
        column = sample.columns[own].iloc[sample.positions]
        values[name] = (column.cat.codes if variables[name].levels else column).to_numpy()
        if variables[name].log:
            refuse_rows(
                column,
                values[name] <= 0,
                "is zero or negative",
                "The model takes its logarithm, so leave those rows out.",
                "log_not_positive",
            )
    with np.errstate(all="ignore"):  # an absurd value is reported by its row
        applied = _applied(sample, saved.eta(values, len(sample.positions), job))
    coefficients = dict(zip(saved.formula.column_names(), saved.coefficients, strict=True))
    findings = [*(_unseen(name, values) for name, values in unseen.items()), *applied.findings]
    return replace(applied, findings=findings, coefficients=coefficients, saved=saved, values=values)


def _reading(study: Study, predictors: list[str]) -> Study:
    """The study that reads just the outcome and these columns, as they are."""
    model, names = study.model, tuple(dict.fromkeys(predictors))
    kept = {
        key: getattr(model, key) for key in (*_ROLES, "family", "event", "related_trials", "rate", "rate_per")
    }
    columns = study.columns | {name: Recoding(label=study.recoding(name).label) for name in names}
    return msgspec.structs.replace(study, model=Model(**kept, predictors=names), columns=columns)


def _applied(sample: Sample, eta: Array) -> Applied:
    if not (computed := np.isfinite(eta)).all():
        row = sample.columns.index[sample.positions[~computed][0]]
        raise InputError(
            f"The model gives no prediction for {counted((~computed).sum(), 'row')}, first for row {row},"
            " where a value is out of its range (such as zero under a logarithm). Correct or leave out those"
            " rows.",
            "not_computable",
        )
    predictions = Predictions(sample.family, sample.outcome, eta.clip(-CERTAIN, CERTAIN))
    return Applied(sample, predictions, [*sample_checks(sample), *_certainties(sample, predictions)])


def _column_eta(sample: Sample, name: str, percent: bool) -> Array:
    column, model = as_number(sample.dataset, name).iloc[sample.positions], sample.study.model
    values = column.to_numpy() / (100 if percent else 1) / (model.rate_per if model.rate else 1)
    remedy = (
        None
        if percent or values.max() > 100
        else Remedy("They are percentages", edits.SetOption("existing.percent", True))
    )
    refuse_rows(column, values < 0, "is negative", "It must hold predicted risks or rates.", "not_a_risk")
    fault = f"is above {100 if percent else 1}"
    refuse_rows(
        column, values > sample.family.ceiling, fault, "It must hold predicted risks.", "not_a_risk", remedy
    )
    with np.errstate(divide="ignore"):
        return sample.family.link(values).clip(-CERTAIN, CERTAIN)


def _rate_reading(model: Model, name: str) -> list[Finding]:
    if not model.exposure:
        return []
    per = model.rate_per if model.rate else 1
    return [Applying.predicted_rates(column=name, per=per, exposure=model.exposure).finding()]


def _check_event(saved: SavedModel, sample: Sample) -> None:
    if not (saved.event and sample.outcome.levels):
        return
    other = sample.outcome.levels[0]
    if other.casefold() == saved.event.casefold():
        raise InputError(
            f"The model file predicts {saved.target}, and the event chosen here is {sample.target}.",
            "opposite_event",
            Remedy(f"Use {other} as the event", edits.SetOption("model.event", other)),
        )


def _unseen(name: str, values: pd.Series) -> Finding:
    counts = listed(f"{level} ({counted(rows, 'row')})" for level, rows in values.value_counts().items())
    return Applying.unseen_level(column=name, levels=counts).finding()


def _certainties(sample: Sample, predictions: Predictions) -> list[Finding]:
    outcome, certain = predictions.outcome, np.abs(predictions.eta) == CERTAIN
    if not certain.any():
        return []
    wrong = int(outcome.count @ (certain & ((predictions.eta > 0) != (outcome.events > 0))))
    message = Applying.certain_and_wrong if wrong else Applying.certain_predictions
    return [message(count=outcome.count @ certain, wrong=wrong).finding(sample.nouns)]
