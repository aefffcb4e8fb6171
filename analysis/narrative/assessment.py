"""The verdicts that a conclusion rests on. They are reached whichever sections are chosen."""

from collections.abc import Iterator
from functools import singledispatch

from logitcheck.analysis.design.predictors import removal
from logitcheck.analysis.drafting.estimation import estimation_findings
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.ranking import Leakage, Ranking
from logitcheck.analysis.messages.verdicts import Size, Where
from logitcheck.analysis.narrative.verdicts import calibration, ranking
from logitcheck.analysis.narrative.verdicts.usefulness import usefulness
from logitcheck.analysis.resampling.curves import CurveOptimism, net_benefits
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.task import Task
from logitcheck.analysis.tasks.validation import Validation


@singledispatch
def assessment(task: Task) -> Iterator[Statement]:
    raise NotImplementedError


@assessment.register
def _of_development(task: Development) -> Iterator[Statement]:
    if is_regression(task.study):
        yield from estimation_findings(task.regression)
    yield from leakage(task)
    yield own_ranking(task)
    yield overfitting(task)
    yield from departures(task)


@assessment.register
def _of_validation(task: Validation) -> Iterator[Statement]:
    if task.external.is_new:
        yield from (new_size(task), new_ranking(task), new_calibration(task))


def own_ranking(task: Development) -> Statement:
    whole = task.whole_model.test if is_regression(task.study) else None
    return ranking.on_own_data(task.headline.concordance, task.concordance, task.predictions.fewest, whole)


def overfitting(task: Development) -> Statement:
    has_signal = own_ranking(task).message in (Ranking.ranks, Ranking.weakly) or (
        is_regression(task.study) and task.whole_model.test.rejects
    )
    return calibration.overfitting(
        task.headline.slope, task.predictions.fewest, has_signal, task.design.basis.rank > 2
    )


def departures(task: Development) -> Iterator[Statement]:
    if is_regression(task.study) and task.fit.design.terms:
        yield from calibration.departures(task.misfit, task.fit.design)


def leakage(task: Development) -> Iterator[Statement]:
    for column, auc in task.giveaways.items():
        name = task.sample.name(column)
        if column in task.study.model.known_beforehand:
            yield Leakage.confirmed(column=name, auc=auc)
            continue
        if len(task.study.model.predictors) > 1:
            yield Leakage.suspected(removal(column), column=name, auc=auc)
        else:
            yield Leakage.suspected(column=name, auc=auc)
        yield Leakage.confirm(
            Remedy("It is known beforehand", edits.ConfirmKnownBeforehand(column)), column=name
        )


def new_size(task: Task) -> Statement:
    fewest, events = task.external_performance.fewest, task.external_performance.events
    message = Size.too_few_new if fewest < calibration.FEWEST_TO_VALIDATE else Size.enough_new
    return message(
        count=fewest, noun="event" if fewest == events else "non-event", least=calibration.FEWEST_TO_VALIDATE
    )


def new_ranking(task: Task) -> Statement:
    return ranking.on_new_data(task.external_performance, task.concordance, Where.new_data())


def new_calibration(task: Task) -> Statement:
    return calibration.agreement(task.external_performance, task.external.predictions, Where.new_data())


def own_usefulness(task: Development) -> Statement:
    return _usefulness(task, task.predictions, task.optimism, new_data=False)


def new_usefulness(task: Task) -> Statement:
    return _usefulness(task, task.external.predictions, None, new_data=True)


def _usefulness(
    task: Task, predictions: Predictions, optimism: CurveOptimism | None, new_data: bool
) -> Statement:
    risk = predictions.outcome.total_events / predictions.outcome.subjects
    benefits = net_benefits(predictions, task.thresholds, optimism)
    return usefulness(benefits, risk, bool(task.study.decision.thresholds), new_data)
