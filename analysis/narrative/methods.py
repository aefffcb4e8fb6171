"""How the data were prepared and the model was made, as this study did it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import singledispatch

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.design.incomplete import missing_values
from logitcheck.analysis.design.recode import described
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.fitting.learners import estimators
from logitcheck.analysis.messages.message import Message, Statement
from logitcheck.analysis.messages.methods import DataMethods, ModelMethods, Recodings
from logitcheck.analysis.messages.reading import Cleaning, Reading
from logitcheck.analysis.narrative.recodings import (
    cleanings,
    matches,
    recodings,
    reference_levels,
    saved_matches,
    saved_recodings,
)
from logitcheck.analysis.scoring.matching import proposed_column
from logitcheck.analysis.study.choices import Condition, Label
from logitcheck.analysis.study.columns import ROLES
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.task import Task
from logitcheck.analysis.tasks.validation import Validation

_NOT_DATA = {
    Reading.rows_above_header.kind: DataMethods.headings,
    Reading.units_row.kind: DataMethods.headings,
    Reading.repeated_header.kind: DataMethods.headings,
    Cleaning.labelled_totals.kind: DataMethods.totals,
    Cleaning.notes_below.kind: DataMethods.notes,
}


def methods(task: Task) -> Iterator[Statement]:
    sample, subject = task.sample, task.study.model.subject
    yield from _data(sample, DataMethods.source, task.study.data.missing)
    yield DataMethods.checked()
    if task.family is LOGISTIC:
        yield DataMethods.unbalanced()
    yield from _model(task)
    if sample.outcome.cluster is not None:
        yield ModelMethods.clustered(column=sample.name(subject)) if subject else ModelMethods.litters()
    if isinstance(task, Development) and len(task.datasets) > 1:
        yield from _new_data(task)


def _data(sample: Sample, source: Message, missing: Mapping[str, Sequence[Label]]) -> Iterator[Statement]:
    data, dataset = sample.study.data, sample.dataset
    yield source(rows=len(sample.used), file=dataset.origin.name)
    kinds = {notice.finding.kind for notice in dataset.notices if "file" not in notice.finding.values}
    if contents := {each.code: each() for kind, each in _NOT_DATA.items() if kind in kinds}:
        yield DataMethods.not_data(contents=list(contents.values()))
    if data.link and (linked := dataset.linked):
        yield DataMethods.linked(key=data.link.key, second=linked.origin.name, matched=linked.matched.sum())
    yield from cleanings(sample, missing)
    if data.keep:
        yield DataMethods.conditions(conditions=[_condition(dataset, each) for each in data.keep])
    if data.omit_rows:
        yield DataMethods.omitted(rows=len(data.omit_rows))
    incomplete = len(missing_values(sample))
    yield DataMethods.complete(rows=incomplete) if incomplete else DataMethods.none_missing()
    if empty := int((sample.eligible & ~sample.used).sum()) - incomplete:
        yield DataMethods.empty(rows=empty)


def _condition(dataset: Dataset, condition: Condition) -> str | Statement:
    """One that picks out individuals, as by their IDs, does not name them."""
    column = dataset.column(condition.column)
    if condition.rule not in ("is", "is not") or column.nunique() <= column.count() / 2:
        return described(condition)
    count = len(condition.value) if isinstance(condition.value, tuple) else 1
    return DataMethods.by_identifier(column=condition.column, rule=condition.rule, count=count)


def _outcome(sample: Sample) -> Iterator[Statement]:
    model = sample.study.model
    if levels := sample.outcome.levels:
        yield DataMethods.event(column=sample.name(model.outcome), event=levels[1], other=levels[0])
    if model.rate:
        yield DataMethods.rates(per=model.rate_per)


def _new_data(task: Development) -> Iterator[Statement]:
    applied, study = task.external, task.study
    dataset, match = applied.sample.dataset, study.external.match
    missing = dict(study.external.missing)
    for name, codes in study.data.missing.items():
        if own := proposed_column(dataset, match, name):
            missing[own] = tuple(dict.fromkeys([*missing.get(own, ()), *codes]))
    yield from _data(applied.sample, DataMethods.new_source, missing)
    yield Recodings.as_developed()
    roles = [name for role in ROLES if (name := getattr(study.model, role))]
    yield from saved_matches(applied, match, roles)


@singledispatch
def _model(task: Task) -> Iterator[Statement]:
    raise NotImplementedError


@_model.register
def _made_elsewhere(task: Validation) -> Iterator[Statement]:
    source, applied = task.source, task.external
    yield from recodings(task.sample, {})
    yield from _outcome(task.sample)
    if source.predictions:
        yield ModelMethods.from_column(column=source.predictions)
    elif saved := applied.saved:
        yield ModelMethods.from_file()
        yield ModelMethods.terms(terms=list(map(saved.formula.title, saved.formula.terms)))
        yield from saved_recodings(saved)
        yield from reference_levels(saved.formula)
        yield from saved_matches(applied, source.match, [])
    else:
        yield ModelMethods.from_typed()
        yield ModelMethods.terms(terms=list(source.coefficients))
        yield from matches(
            task.sample.dataset, source.match, list({**source.match.columns, **source.match.levels})
        )
        if source.ratios:
            yield ModelMethods.ratios()
    if source.percent and (source.predictions or source.compare):
        yield ModelMethods.percentages()


@_model.register
def _developed(task: Development) -> Iterator[Statement]:
    model, formula = task.study.model, task.design.formula
    yield from recodings(task.sample, formula.variables)
    yield from _outcome(task.sample)
    yield _estimator(task)
    yield ModelMethods.output()
    selecting = is_regression(task.study) and model.selection != "none"
    yield (ModelMethods.candidates if selecting else ModelMethods.terms)(
        terms=list(map(formula.title, formula.terms))
    )
    yield from reference_levels(formula)
    if selecting:
        rule = ModelMethods.by_aic() if model.selection_p is None else ModelMethods.by_p(p=model.selection_p)
        pinned = list(map(task.sample.name, model.pinned))
        yield ModelMethods.pinned(rule=rule, columns=pinned) if pinned else ModelMethods.selection(rule=rule)
    if is_regression(task.study) and task.inference.full.robust and not task.inference.clustered:
        yield ModelMethods.overdispersed()


def _estimator(task: Development) -> Statement:
    sample, model = task.sample, task.study.model
    outcome: str | Statement = sample.target
    roles = [
        (model.trials, ModelMethods.out_of),
        (model.exposure, ModelMethods.offset),
        (model.weights, ModelMethods.weighted),
    ]
    for column, message in roles:
        if column:
            outcome = message(outcome=outcome, column=sample.name(column))
    if not is_regression(task.study):
        return ModelMethods.other(outcome=outcome, estimator=estimators()[model.estimator].caption)
    if task.fit.separation:
        return ModelMethods.separated(outcome=outcome)
    return (ModelMethods.firth if task.fit.firth else ModelMethods.likelihood)(outcome=outcome)
