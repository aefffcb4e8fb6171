"""What is worth knowing before a fit: each check yields findings that come with their remedy."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.family import POISSON
from logitcheck.analysis.design.incomplete import missing_values, unlike_outcomes, worth_removing
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.design.predictors import removal
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.formats import listed, plural
from logitcheck.analysis.messages.checks import FewEvents, LostRows, Predictors, RateUnit
from logitcheck.analysis.messages.message import Nouns, Statement
from logitcheck.analysis.numerics.arrays import Integers
from logitcheck.analysis.results import Finding
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

LOST_WORTH_ADVICE, LOST_TOO_MANY = 0.05, 0.2
FEWEST_EVENTS = 10
EVENTS_PER_PARAMETER = 10
_ALIKE = 1.5  # the largest odds or rate ratio between levels that may be pooled
_EXPOSURE = re.compile(
    r"^(exposure|pyrs?|p.?years)$|(person|patient|policy).?(year|month|day|time)|(time|years|days).?at.?risk",
    re.I,
)


def row_nouns(sample: Sample) -> Nouns:
    """The study's nouns, with one for a row of its file. A row with trials or a weight is no one subject."""
    model = sample.study.model
    noun = "row" if model.trials or model.weights else sample.unit
    evidences = plural(sample.nouns.words["evidence"])
    return sample.nouns.adding(row_noun=noun, row_nouns=plural(noun), evidences=evidences)


def sample_checks(sample: Sample) -> list[Finding]:
    found = (each for check in (lost_rows, empty_rows, implied_counts) for each in check(sample))
    return [*reading_notices(sample), *(each.finding(row_nouns(sample)) for each in found)]


def design_checks(design: Design) -> list[Finding]:
    checks = (identifiers, unused_exposure, rare_levels, too_few_events, dummy_columns)
    found = (each for check in checks for each in check(design))
    return [*sample_checks(design.sample), *(each.finding(row_nouns(design.sample)) for each in found)]


def reading_notices(sample: Sample) -> Iterator[Finding]:
    in_use = {*sample.columns, *(condition.column for condition in sample.study.data.keep)}
    for notice in sample.dataset.notices:
        if notice.finding.kind == "similar_labels" and sample.study.recoding(notice.columns[0]).merge:
            continue
        # A renamed column may be the very one that the user could not find.
        if (
            not notice.columns
            or notice.finding.kind == "columns_renamed"
            or in_use.intersection(notice.columns)
        ):
            yield notice.finding


def lost_rows(sample: Sample) -> Iterator[Statement]:
    gaps, eligible = missing_values(sample), int(sample.eligible.sum())
    if not (lost := len(gaps)):
        return
    by_column = gaps.sum().sort_values(ascending=False, kind="stable")
    values: dict[str, Any] = {
        "lost": lost,
        "rows": eligible,
        "share": lost / eligible,
        "gaps": [f"{name} ({count:,})" for name, count in by_column.items() if count],
    }
    if unlike := unlike_outcomes(sample):
        message = LostRows.unlike
        values |= {"theirs": unlike[0], "ours": unlike[1]}
    elif values["share"] > LOST_WORTH_ADVICE:
        message = LostRows.many if values["share"] > LOST_TOO_MANY else LostRows.some
    else:
        yield LostRows.few(**values)
        return
    if offer := worth_removing(sample, gaps):
        columns, regained = offer
        cure = LostRows.do_without(columns=columns, regained=regained, lost=lost)
        yield message(removal(*columns), **values, cure=cure)
    else:
        yield message(**values, cure=LostRows.fill())


def empty_rows(sample: Sample) -> Iterator[Statement]:
    model = sample.study.model
    for name in filter(None, [model.trials, model.weights, model.exposure]):
        if rows := sample.dropped.get(f"Zero {sample.name(name)}"):
            yield (LostRows.no_exposure if name == model.exposure else LostRows.no_size)(
                column=name, rows=rows
            )


def implied_counts(sample: Sample) -> Iterator[Statement]:
    """A rate per 1,000 taken as a rate per 1 would shrink every interval thirtyfold."""
    model, counts = sample.study.model, sample.outcome.events[sample.outcome.events > 0]
    if not model.rate:
        return
    for factor in (100_000, 10_000, 1000, 100, 1):
        whole = np.maximum(np.rint(counts / factor), 1)
        if np.mean(np.abs(counts / factor - whole) < 0.05) > 0.8 and len(counts) >= 5:
            break
    else:
        factor = 0
    values: dict[str, Any] = {
        "outcome": model.outcome,
        "exposure": model.exposure,
        "events": sample.outcome.total_events,
    }
    if not factor:
        yield RateUnit.fractions(**values)
    elif factor > 1:
        per = model.rate_per * factor
        remedy = Remedy(f"The rate is per {per:,.0f}", edits.SetOption("model.rate_per", per))
        yield RateUnit.multiples(remedy, **values, factor=factor)


def identifiers(design: Design) -> Iterator[Statement]:
    rows = int(design.sample.used.sum())
    for name, variable in design.formula.variables.items():
        values = design.values[name]
        if variable.levels or rows < 20 or np.ptp(values) < rows - 1 or (values % 1).any():
            continue
        named_so = re.search(r"(?i:(\b|_)(id|no|nr|number|code|key))$|[a-z]I[dD]$", name)
        if (named_so or np.ptp(values) < 1.2 * len(design.sample.used)) and len(np.unique(values)) == rows:
            yield Predictors.identifier(removal(name), column=name)


def unused_exposure(design: Design) -> Iterator[Statement]:
    sample = design.sample
    if design.family is not POISSON or sample.study.model.exposure:
        return
    for name, column in sample.dataset.frame.items():
        if name not in sample.columns and type_of(column) == "number" and _EXPOSURE.search(name):
            remedy = Remedy(f"Use {name} as the exposure", edits.AssignRole("exposure", name))
            yield Predictors.unused_exposure(remedy, column=name)
            return


def rare_levels(design: Design) -> Iterator[Statement]:
    amount, fewest = design.family.evidence(design.events, design.size), design.family.fewest_in_level
    for name, variable in design.formula.variables.items():
        if not variable.levels:
            continue
        counts = np.bincount(design.pattern_values(name), amount)
        rare = np.argsort(counts, kind="stable")[: (counts < fewest).sum()]
        if not rare.size:
            continue
        values: dict[str, Any] = {
            "column": name,
            "count": len(rare),
            "levels": [Predictors.level_size(level=variable.levels[at], amount=counts[at]) for at in rare],
        }
        if _may_be_pooled(design, name, rare):
            remedy = _merger(name, [variable.levels[at] for at in sorted(rare)])
            yield Predictors.rare_levels_to_pool(remedy, **values)
        else:
            yield Predictors.rare_level(**values)


def _may_be_pooled(design: Design, name: str, rare: Integers) -> bool:
    """Size alone picks the levels, since picking by outcome would flatter the model. The outcome can veto."""
    sample = design.sample
    if not 1 < len(rare) < len(design.formula.variables[name].levels):
        return False
    ordered = type_of(sample.dataset.column(name)) == "number" or sample.study.recoding(name).order
    if ordered and np.ptp(rare) >= len(rare):
        return False
    events, size = (np.bincount(design.pattern_values(name), each) for each in (design.events, design.size))
    with np.errstate(divide="ignore"):
        eta = design.family.link(events[rare] / size[rare])
    return bool(eta.max() <= eta.min() + np.log(_ALIKE))


def _merger(name: str, levels: list[str]) -> Remedy:
    new = " or ".join(levels) if len(levels) <= 3 else "Rare levels"
    return Remedy(f"Merge {listed(levels, 3)}", edits.MergeLevels(name, {new: tuple(levels)}))


def too_few_events(design: Design) -> Iterator[Statement]:
    outcome, parameters = design.sample.outcome, design.basis.rank - 1
    events = round(outcome.total_events)
    count = int(design.family.rarer(events, outcome.subjects))
    noun = "event" if count == events else "non-event"
    if count < FEWEST_EVENTS:
        yield FewEvents.few_events(count=count, noun=noun)
    elif count < EVENTS_PER_PARAMETER * parameters:
        each = np.floor(10 * count / parameters) / 10
        yield FewEvents.per_parameter(
            count=count, noun=noun, parameters=parameters, each=each, least=EVENTS_PER_PARAMETER
        )


def dummy_columns(design: Design) -> Iterator[Statement]:
    """Columns such as use_P and use_R, of which at most one is 1, are one category written out."""
    model = design.sample.study.model
    grouped = {name for members in model.groups.values() for name in members}
    by_stem = defaultdict(list)
    for name in design.formula.variables:
        stem = re.match(r"(.+)[_.:= ].+$|(.*[a-z])[A-Z].*$|(.*\D)\d+$", name)
        if stem and name not in grouped and np.isin(design.pattern_values(name), (0, 1)).all():
            by_stem[next(filter(None, stem.groups()))].append(name)
    for stem_name, names in by_stem.items():
        exclusive = np.sum([design.pattern_values(name) for name in names], axis=0).max() == 1
        if len(names) > 1 and exclusive and stem_name not in model.groups:
            remedy = Remedy(f"Group them as {stem_name}", edits.GroupPredictors(stem_name, tuple(names)))
            yield Predictors.dummy_columns(remedy, columns=names)
