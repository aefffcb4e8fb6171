"""The outcome in any of its shapes, checked and brought to one form."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from logitcheck.analysis.design.recode import as_category, find_level, proposed_event
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted, label, listed
from logitcheck.analysis.numerics.arrays import Array, Integers
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Model, Study
from logitcheck.analysis.study.remedy import Remedy

MOST_SUBJECTS = 999_999_999
FEWEST_CLUSTERS = 10


@dataclass(frozen=True)
class Outcome:
    """Records of identical subjects. A line of events and trials makes two: with and without the event."""

    line: Integers  # position among the rows used
    events: Array  # of one subject
    size: Array  # of one subject: 1, or the exposure
    count: Array  # subjects
    levels: tuple[str, str] | None = None  # without and with the event, where the file names them
    cluster: Integers | None = None  # the subject ID, numbered from 0, where some ID has several rows

    def __getitem__(self, chosen: np.ndarray) -> "Outcome":
        cluster = None if self.cluster is None else np.unique(self.cluster[chosen], return_inverse=True)[1]
        arrays = (each[chosen] for each in (self.line, self.events, self.size, self.count))
        return Outcome(next(arrays), next(arrays), next(arrays), next(arrays), self.levels, cluster)

    @property
    def independent(self) -> int:
        """How many independent units there are."""
        return self.subjects if self.cluster is None else int(self.cluster.max()) + 1

    def variance(self, influence: Array, group: Integers | None = None, groups: int = 0) -> Array:
        """The covariance of sums over subjects, from one subject's share in them for each record.

        Influence has a column for each sum; or it has one value, which goes to the sum of its `group`.
        """
        records = np.arange(len(self.count))
        shares = (
            influence if group is None else csr_array((influence, (records, group)), (len(records), groups))
        )
        if self.cluster is None:
            square = shares.T @ (shares * (self.count if shares.ndim == 1 else self.count[:, None]))
        else:
            totals = csr_array((self.count, (self.cluster, records))) @ shares
            square = totals.T @ totals * self.independent / max(self.independent - 1, 1)
        return square if group is None else square.toarray()

    @property
    def subjects(self) -> int:
        return int(self.count.sum())

    @property
    def total_events(self) -> float:
        return float(self.count @ self.events)

    @property
    def total_size(self) -> float:
        return float(self.count @ self.size)


def read_outcome(columns: pd.DataFrame, study: Study) -> Outcome:
    """From complete rows whose trials, weights and exposure are above zero."""
    model = study.model
    lines = np.arange(len(columns))
    ones = np.ones(len(columns))
    weights = (
        _whole(columns[model.weights], "how many subjects each row stands for") if model.weights else ones
    )
    if model.family == "poisson":
        exposure = columns[model.exposure].to_numpy() if model.exposure else ones
        outcome = Outcome(lines, _counts(columns[model.outcome], exposure, model), exposure, weights)
    elif model.trials:
        events = _whole(columns[model.outcome], "the number of events")
        trials = _whole(columns[model.trials], "the number of trials")
        refuse_rows(
            columns[model.outcome],
            events > trials,
            f"exceeds the number of trials in “{model.trials}”",
            "Correct the file, or check that the two columns are not swapped.",
            "events_exceed_trials",
        )
        count = np.concatenate([(trials - events) * weights, events * weights])
        some = np.flatnonzero(count)
        outcome = Outcome(some % len(lines), (some >= len(lines)) * 1.0, np.ones(len(some)), count[some])
    else:
        column = as_category(columns[model.outcome]).cat.remove_unused_categories()
        levels = _two_levels(column, study)
        outcome = Outcome(lines, (column == levels[1]).to_numpy(float), ones, weights, levels)
    if outcome.count.sum() > MOST_SUBJECTS:
        raise InputError(
            f"The rows stand for more than {MOST_SUBJECTS:,} subjects, which is the limit.", "limit"
        )
    if not outcome.events.any() or (model.family == "logistic" and outcome.events.all()):
        raise InputError(
            f"“{model.outcome}” records {'only' if outcome.events.any() else 'no'} events in the rows used, "
            "so there is nothing to predict. Choose another outcome.",
            "outcome_constant",
        )
    if model.subject:
        return _clustered(outcome, columns[model.subject])
    if not (model.trials and model.related_trials):
        return outcome
    if len(lines) < FEWEST_CLUSTERS:
        remedy = Remedy("Treat the trials as independent", edits.SetOption("model.related_trials", None))
        raise InputError(
            f"Allowing for related trials takes at least {FEWEST_CLUSTERS} rows.", "few_subjects", remedy
        )
    return _clustered(outcome, pd.Series(lines))


def _clustered(outcome: Outcome, subject: pd.Series) -> Outcome:
    cluster, ids = pd.factorize(subject.iloc[outcome.line], sort=True)
    if len(ids) == outcome.subjects:
        return outcome
    if len(ids) < FEWEST_CLUSTERS:
        raise InputError(
            f"“{subject.name}” names only {counted(len(ids), 'subject')}, and allowing for repeated rows"
            f" takes at least {FEWEST_CLUSTERS}. If it is a site or a group, use it as a predictor instead.",
            "few_subjects",
            Remedy("Use no subject ID", edits.AssignRole("subject", None)),
        )
    return replace(outcome, cluster=cluster)


def refuse_rows(
    column: pd.Series, wrong: np.ndarray, fault: str, advice: str, kind: str, remedy: Remedy | None = None
) -> None:
    if wrong.any():
        first = column[wrong].head(1)
        raise InputError(
            f"“{column.name}” {fault} in {counted(wrong.sum(), 'row')}, first in row {first.index[0]} "
            f"({label(first.iloc[0])}). {advice}",
            kind,
            remedy,
        )


def _whole(column: pd.Series, meaning: str, advice: str = "", remedy: Remedy | None = None) -> Array:
    values = column.to_numpy()
    refuse_rows(
        column,
        (values < 0) | (np.abs(values - np.rint(values)) > 1e-6),
        "is negative or not a whole number",
        f"It must hold {meaning}. {advice or 'Correct the file or choose another column.'}",
        "not_a_count",
        remedy,
    )
    return np.rint(values)


def _counts(column: pd.Series, exposure: Array, model: Model) -> Array:
    if not model.rate:
        remedy = Remedy("It is a rate", edits.SetRate(True)) if model.exposure else None
        return _whole(column, "a count of events", "If it is a rate, say so and choose its exposure.", remedy)
    refuse_rows(
        column, column.to_numpy() < 0, "is negative", "A rate cannot be: correct the file.", "not_a_count"
    )
    return column.to_numpy() * exposure / model.rate_per


def _two_levels(column: pd.Series, study: Study) -> tuple[str, str]:
    model = study.model
    name, levels = model.outcome, list(column.cat.categories)
    if len(levels) == 1:
        raise InputError(
            f"“{name}” is “{levels[0]}” in all {len(column):,} rows used, so there is nothing to predict. "
            "Choose an outcome with two values.",
            "outcome_constant",
        )
    if len(levels) > 2:
        counts = column.value_counts()
        shown = [f"{level} ({counted(count, 'row')})" for level, count in counts.head(5).items()]
        rarest = counts.index[-1]
        keep_two = edits.DeclareMissing(name, (rarest,))
        raise InputError(
            f"“{name}” has {len(levels):,} values, and the outcome needs two: {listed(shown)}"
            f"{', among others' if len(levels) > 5 else ''}. Merge them into two, cut a number at a "
            "threshold, or declare the extra values missing. For counts, choose a Poisson model.",
            "outcome_not_binary",
            (
                Remedy(f"Treat “{rarest}” as missing", keep_two)
                if len(levels) == 3 and name not in study.columns
                else None
            ),
        )
    event = proposed_event(levels) if model.event is None else find_level(levels, model.event, name)
    if event is None:
        raise InputError(
            f"Say which value of “{name}” is the event to predict: {levels[0]} or {levels[1]}.",
            "event_unclear",
        )
    return levels[1 - levels.index(event)], event
