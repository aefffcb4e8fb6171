"""What is worth knowing before a fit: each check yields findings that come with their remedy."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from logitcheck.analysis.data.dataset import type_of
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.design.predictors import removal
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.formats import counted, fixed, listed, percent
from logitcheck.analysis.numerics.distributions import two_sided
from logitcheck.analysis.results import Finding
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.remedy import Remedy

DROPPED_SHARE = 0.05
FEWEST_EVENTS = 10
EVENTS_PER_PARAMETER = 10
RARE_LEVEL = 10
_EXPOSURE = re.compile(
    r"^(exposure|pyrs?|p.?years)$|(person|patient|policy).?(year|month|day|time)|(time|years|days).?at.?risk",
    re.I,
)


def sample_checks(sample: Sample) -> list[Finding]:
    return [
        finding
        for check in (reading_notices, lost_rows, empty_rows, implied_counts)
        for finding in check(sample)
    ]


def checks(design: Design) -> list[Finding]:
    of_design = (identifiers, unused_exposure, rare_levels, too_few_events, dummy_columns)
    return [*sample_checks(design.sample), *(finding for check in of_design for finding in check(design))]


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


def lost_rows(sample: Sample) -> Iterator[Finding]:
    gaps = sample.columns.isna()[sample.eligible]
    incomplete = gaps.any(axis=1)
    if not (lost := int(incomplete.sum())):
        return
    by_column = gaps.sum().sort_values(ascending=False, kind="stable")
    causes = listed(f"{name} ({count:,})" for name, count in by_column.items() if count)
    text = (
        f"{counted(lost, 'row')} of {len(gaps):,} ({percent(lost / len(gaps))}) "
        f"{'is' if lost == 1 else 'are'} left out for missing values in {causes}."
    )
    unlike = _unlike_outcome(sample)
    if lost / len(gaps) <= DROPPED_SHARE and not unlike:
        yield Finding("rows_dropped", "note", text)
        return
    worst = by_column.index[0]
    predictors = () if sample.study.existing else sample.study.model.predictors
    can_go = worst in predictors and len(predictors) > 1
    yield Finding(
        "rows_dropped",
        "concern",
        text + unlike,
        "The results describe complete rows only. Fill the gaps, or do without the column that has most.",
        removal(worst) if can_go else None,
    )


def _unlike_outcome(sample: Sample) -> str:
    """A sentence if the rows left out have the event at another rate than the rows used."""
    outcome, model = sample.outcome, sample.study.model
    if outcome.levels is None or model.weights:
        return ""
    column = sample.columns[model.outcome][sample.eligible & ~sample.used].dropna()
    if len(column) < 5:
        return ""
    theirs = float(sample.has_event(column).mean())
    ours = outcome.total_events / outcome.subjects
    pooled = (theirs * len(column) + outcome.total_events) / (len(column) + outcome.subjects)
    error = np.sqrt(pooled * (1 - pooled) * (1 / len(column) + 1 / outcome.subjects))
    if two_sided((theirs - ours) / error) >= 0.05:
        return ""
    return f" They have the event in {percent(theirs)}, against {percent(ours)} in the rows used."


def empty_rows(sample: Sample) -> Iterator[Finding]:
    model = sample.study.model
    for name in filter(None, [model.trials, model.weights, model.exposure]):
        if rows := sample.dropped.get(f"Zero {sample.name(name)}"):
            kind = "exposure_not_positive" if name == model.exposure else "rows_dropped"
            text = (
                f"“{name}” is zero in {counted(rows, 'row')}. Such rows carry no information and are left"
                " out."
            )
            yield Finding(kind, "note", text)


def implied_counts(sample: Sample) -> Iterator[Finding]:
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
    if factor != 1:
        per = model.rate_per * factor
        yield Finding(
            "rate_unit",
            "concern",
            f"“{model.outcome}” × “{model.exposure}” implies {fixed(sample.outcome.total_events, 0)} events, "
            + (f"in multiples of {factor:,}." if factor else "but not in whole numbers."),
            "Intervals and tests rest on that number. Check what the rate is per (1, 100, 1,000 …).",
            Remedy(f"The rate is per {per:,.0f}", edits.SetOption("model.rate_per", per)) if factor else None,
        )


def identifiers(design: Design) -> Iterator[Finding]:
    rows = int(design.sample.used.sum())
    for name, variable in design.formula.variables.items():
        values = design.values[name]
        if variable.levels or rows < 20 or np.ptp(values) < rows - 1 or (values % 1).any():
            continue
        named_so = re.search(r"(?i:(\b|_)(id|no|nr|number|code|key))$|[a-z]I[dD]$", name)
        if (named_so or np.ptp(values) < 1.2 * len(design.sample.used)) and len(np.unique(values)) == rows:
            yield Finding(
                "identifier",
                "concern",
                f"“{name}” has a different whole number in every row, like an identifier.",
                "Remove it unless it is a real measurement.",
                removal(name),
            )


def unused_exposure(design: Design) -> Iterator[Finding]:
    sample = design.sample
    if design.family.binary or sample.study.model.exposure:
        return
    for name, column in sample.dataset.frame.items():
        if name not in sample.columns and type_of(column) == "number" and _EXPOSURE.search(name):
            yield Finding(
                "unused_exposure",
                "concern",
                f"“{name}” looks like time at risk, but the model treats all rows as equally exposed.",
                "If it is, make it the exposure, so that rates are compared rather than counts.",
                Remedy(f"Use {name} as the exposure", edits.SetOption("model.exposure", name)),
            )
            return


def rare_levels(design: Design) -> Iterator[Finding]:
    sample = design.sample
    amount, noun = (design.size, sample.unit) if design.family.binary else (design.events, "event")
    fewest = RARE_LEVEL if design.family.binary else RARE_LEVEL / 2
    for name, variable in design.formula.variables.items():
        if not variable.levels:
            continue
        counts = np.bincount(design.pattern_values(name), amount)
        ascending = np.argsort(counts, kind="stable")
        if not (rare := int((counts < fewest).sum())):
            continue
        shown = listed(
            f"{variable.levels[level]} ({counted(counts[level], noun)})" for level in ascending[:rare]
        )
        merged = [variable.levels[level] for level in ascending[: max(rare, 2)]]
        yield Finding(
            "rare_level",
            "too_little_data",
            f"“{name}” has {'a level' if rare == 1 else 'levels'} with few {noun}s: {shown}.",
            "Their effects are known only roughly. Merge a level only with one that is like it.",
            _merger(name, merged) if len(merged) < len(counts) else None,
        )


def _merger(name: str, levels: list[str]) -> Remedy:
    new = " or ".join(levels) if len(levels) <= 3 else "Rare levels"
    return Remedy(f"Merge {listed(levels, 3)}", edits.MergeLevels(name, {new: tuple(levels)}))


def too_few_events(design: Design) -> Iterator[Finding]:
    outcome, parameters = design.sample.outcome, design.basis.rank - 1
    limiting, noun = round(outcome.total_events), "event"
    if design.family.binary and outcome.subjects - limiting < limiting:
        limiting, noun = outcome.subjects - limiting, "non-event"
    if limiting < FEWEST_EVENTS:
        yield Finding(
            "few_events",
            "too_little_data",
            f"With only {counted(limiting, noun)}, no estimate, test or validation figure can be relied on.",
            "Collect more data before drawing conclusions.",
        )
    elif limiting < EVENTS_PER_PARAMETER * parameters:
        yield Finding(
            "sample_size",
            "too_little_data",
            f"There are {counted(limiting, noun)} for {counted(parameters, 'predictor parameter')}: "
            f"{fixed(np.floor(10 * limiting / parameters) / 10, 1)} each, where {EVENTS_PER_PARAMETER} is a "
            "common minimum.",
            "Expect overfitting. Use fewer predictors, chosen without looking at the outcome, or more data.",
        )


def dummy_columns(design: Design) -> Iterator[Finding]:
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
            yield Finding(
                "dummy_columns",
                "note",
                f"{listed(names)} look like levels of one category.",
                "Test them together as a group.",
                Remedy(f"Group them as {stem_name}", edits.GroupPredictors(stem_name, tuple(names))),
            )
