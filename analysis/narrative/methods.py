"""How the data were prepared and the model was made, as this study did it."""

from collections.abc import Iterator
from functools import singledispatch

from logitcheck.analysis.design.recode import described
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.fitting.learners import estimators
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.methods import DataMethods, ModelMethods
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.task import Task
from logitcheck.analysis.tasks.validation import Validation


def methods(task: Task) -> Iterator[Statement]:
    sample, subject = task.sample, task.study.model.subject
    yield from _data(sample)
    yield from _model(task)
    if sample.outcome.cluster is not None:
        yield ModelMethods.clustered(column=sample.name(subject)) if subject else ModelMethods.litters()


def _data(sample: Sample) -> Iterator[Statement]:
    data, dataset, rows = sample.study.data, sample.dataset, len(sample.used)
    if data.link and dataset.linked:
        yield DataMethods.linked(
            rows=rows, file=dataset.origin.name, key=data.link.key, second=dataset.linked.origin.name
        )
    else:
        yield DataMethods.source(rows=rows, file=dataset.origin.name)
    if data.keep:
        yield DataMethods.conditions(conditions=list(map(described, data.keep)))
    if data.omit_rows:
        yield DataMethods.omitted(rows=len(data.omit_rows))
    if incomplete := int(sample.columns.isna()[sample.eligible].any(axis=1).sum()):
        yield DataMethods.complete(rows=incomplete)
    if empty := int((sample.eligible & ~sample.used).sum()) - incomplete:
        yield DataMethods.empty(rows=empty)
    if sample.study.model.rate:
        yield DataMethods.rates()


@singledispatch
def _model(task: Task) -> Iterator[Statement]:
    raise NotImplementedError


@_model.register
def _made_elsewhere(task: Validation) -> Iterator[Statement]:
    source = task.source
    if source.predictions:
        yield ModelMethods.from_column(column=source.predictions)
    else:
        yield ModelMethods.from_file() if source.file else ModelMethods.from_typed()


@_model.register
def _developed(task: Development) -> Iterator[Statement]:
    model, formula = task.study.model, task.design.formula
    yield _estimator(task)
    selecting = is_regression(task.study) and model.selection != "none"
    yield (ModelMethods.candidates if selecting else ModelMethods.terms)(
        terms=list(map(formula.title, formula.terms))
    )
    for name, variable in formula.variables.items():
        recoding = task.study.recoding(name)
        changes = [
            ModelMethods.logarithm() if variable.log else None,
            ModelMethods.cut(cut=recoding.cut) if recoding.cut is not None else None,
            ModelMethods.merged() if recoding.merge else None,
            ModelMethods.spline(knots=len(variable.knots)) if variable.knots else None,
        ]
        if any(changes):
            yield ModelMethods.recoded(column=variable.name, changes=list(filter(None, changes)))
    if selecting:
        rule = ModelMethods.by_aic() if model.selection_p is None else ModelMethods.by_p(p=model.selection_p)
        pinned = list(map(task.sample.name, model.pinned))
        yield ModelMethods.pinned(rule=rule, columns=pinned) if pinned else ModelMethods.selection(rule=rule)
    if is_regression(task.study) and task.inference.overdispersed and not task.inference.clustered:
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
