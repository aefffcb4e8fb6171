"""What the reader must know about how the model was estimated, whichever sections are chosen."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from logitcheck.analysis.design.formula import Formula
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.design.outcome import FEWEST_CLUSTERS
from logitcheck.analysis.fitting.dispersion import TOLERATED_RATIO
from logitcheck.analysis.fitting.engine import separation
from logitcheck.analysis.fitting.learners.regression import Regression
from logitcheck.analysis.messages.message import Message, Statement
from logitcheck.analysis.messages.model import Estimation, Separation
from logitcheck.analysis.statistics.diagnostics import excess_between_lines
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

FEW_SUBJECTS = 40
WIDESPREAD = 0.05  # of the sample or of either outcome, in levels that are separated


def estimation_findings(regression: Regression) -> Iterator[Statement]:
    inference, design = regression.reported, regression.design
    model, outcome = design.sample.study.model, design.sample.outcome
    if found := inference.fit.separation or regression.candidate.fit.separation:
        which = Separation.reported() if inference.fit.separation else Separation.candidates()
        yield _severity(found, design)(cause=_cause(found, design.formula), model=which)
    if inference.dispersion and (excess := inference.dispersion.shown).matters:
        yield Estimation.overdispersion(factor=excess.factor, p=excess.p, tolerance=TOLERATED_RATIO)
    if inference.clustered:
        message = (
            Estimation.few_subjects if outcome.independent < FEW_SUBJECTS else Estimation.repeated_subjects
        )
        yield message(independent=outcome.independent, fewest=FEW_SUBJECTS)
    # Only the user knows whether rows differ through a predictor left out, or because each is a litter.
    in_doubt = model.trials and not (model.weights or inference.clustered)
    lines = design.sample.used.sum()
    if in_doubt and lines >= FEWEST_CLUSTERS and (excess := excess_between_lines(inference)).matters:
        remedy = Remedy("Treat each row’s trials as related", edits.SetOption("model.related_trials", True))
        yield Estimation.related_trials(remedy, factor=excess.factor, p=excess.p)
    if regression.backward:
        gone = list(map(design.formula.title, compress(design.terms, ~regression.kept)))
        yield Estimation.selection(terms=gone) if gone else Estimation.nothing_removed()


def _severity(found: separation.Separation, design: Design) -> Message:
    if found.terms:
        return Separation.split
    inside = np.zeros(len(design.size), bool)
    for name, patterns in separation.ScarceLevels.of(design, design.flags(design.terms)).levels:
        inside[patterns] |= name in (*found.without_events, *found.with_only_events)
    amounts = design.size, design.events, design.family.rivals(design.events, design.size)
    share = max(each[inside].sum() / each.sum() for each in amounts)
    return Separation.widespread if share >= WIDESPREAD else Separation.slight


def _cause(found: separation.Separation, formula: Formula) -> Statement:
    if found.terms:
        return Separation.terms(terms=list(map(formula.title, found.terms)), count=len(found.terms))
    none, only = (
        Separation.without_events(levels=found.without_events),
        Separation.with_only_events(levels=found.with_only_events),
    )
    if found.without_events and found.with_only_events:
        return Separation.both(first=none, second=only)
    return none if found.without_events else only
