"""What page one shows besides its verdicts: the subject, the headline figures and two pictures."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import singledispatch

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.formats import capitalised, counted, listed
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.summary import Summary
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.results import Plot, Question
from logitcheck.analysis.statistics.measures.calibration import CALIBRATION_SLOPE
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.thresholds import Classification
from logitcheck.analysis.tasks.development import Development, is_regression
from logitcheck.analysis.tasks.task import Task
from logitcheck.analysis.tasks.validation import Validation

_LONGEST_LIST = 120  # characters


@dataclass
class Overview:
    lead: list[Statement]
    metrics: dict[str, Interval] = field(default_factory=dict)
    frequencies: Statement | None = None
    methods: list[Statement] = field(default_factory=list)
    is_untested: bool = False  # no row is one that the model had not seen
    plots: list[Plot] = field(default_factory=list)
    caption: str = ""
    sections: dict[Question, str] = field(default_factory=dict)  # where to look when no finding says


def overview(task: Task, drafts: Mapping[Chapter, Draft]) -> Overview:
    found = _of_task(task)
    found.sections = {question: chapter.key for chapter in drafts for question in chapter.answers}
    # A later section's picture is on stronger evidence.
    pictures = {question: each for draft in drafts.values() for question, each in draft.pictures.items()}
    found.plots = [each.plot for each in pictures.values()]
    found.caption = capitalised(", and ".join(each.caption for each in pictures.values()))
    return found


def usual_title(task: Task) -> str:
    outcome = task.sample.outcome
    return Summary.title(subjects=outcome.subjects, events=round(outcome.total_events)).text(task.nouns)


@singledispatch
def _of_task(task: Task) -> Overview:
    raise NotImplementedError


@_of_task.register
def _developed(task: Development) -> Overview:
    design, headline = task.fit.design if is_regression(task.study) else task.design, task.headline
    names = [variable.name for variable in design.formula.variables.values()]
    predictors = (
        listed(names, 12) if 0 < len(listed(names, 12)) < _LONGEST_LIST else counted(len(names), "predictor")
    )
    made = Summary.developed if names else Summary.empty
    lead = [made(predictors=predictors, file=task.sample.dataset.origin.name, extent=task.sample.extent)]
    methods = [Summary.methods(repeats=headline.repeats, folds=headline.folds)]
    if task.was_tested and task.external.is_new:
        new = task.external.sample
        lead.append(Summary.tested(file=new.dataset.origin.name, extent=new.extent.text(new.nouns)))
        return Overview(lead, _on_new_data(task), _frequencies(task, task.external.predictions), methods)
    metrics = {task.concordance.key: headline.concordance, CALIBRATION_SLOPE.key: headline.slope}
    return Overview(lead, metrics, _frequencies(task, headline.predictions), methods)


@_of_task.register
def _validated(task: Validation) -> Overview:
    lead = [Summary.validated(file=task.sample.dataset.origin.name, extent=task.sample.extent)]
    if not task.external.is_new:
        return Overview(lead, is_untested=True)
    return Overview(lead, _on_new_data(task), _frequencies(task, task.predictions))


def _on_new_data(task: Task) -> dict[str, Interval]:
    found = task.external_performance
    return {task.concordance.key: found.concordance, CALIBRATION_SLOPE.key: found.slope}


def _frequencies(task: Task, unseen: Predictions) -> Statement:
    if task.family is not LOGISTIC:
        return Summary.top_tenth(events=1000 * unseen.gain(0.1).value)
    threshold = task.thresholds[len(task.thresholds) // 2]
    shares = Classification.of(unseen, np.array([threshold]))
    found, events, alarms = (
        round(1000 * each[0]) for each in (shares.found, shares.found + shares.missed, shares.false_alarms)
    )
    return Summary.frequencies(
        threshold=threshold,
        events=events,
        found=found,
        missed=events - found,
        alarms=alarms,
    )
