"""The rows of the analysis. They are fixed once, so that every model of a study meets the same ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.design.family import FAMILIES, Family
from logitcheck.analysis.design.outcome import Outcome, read_outcome, refuse_rows
from logitcheck.analysis.design.recode import as_category, as_number, described, display_name, meets, recoded
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import listed, plural
from logitcheck.analysis.job import Job
from logitcheck.analysis.messages.checks import Extent
from logitcheck.analysis.messages.message import Nouns, Statement
from logitcheck.analysis.numerics.arrays import Flags, Integers
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Condition, Model, Study
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.analysis.study.words import action, row_noun


@dataclass(frozen=True)
class Sample:
    study: Study
    dataset: Dataset
    columns: pd.DataFrame  # the study's columns, recoded, for every row of the file
    eligible: Flags  # rows that meet the study's conditions
    used: Flags
    dropped: dict[str, int]  # rows by cause, in the order applied
    outcome: Outcome

    @property
    def family(self) -> Family:
        return FAMILIES[self.study.model.family]

    @cached_property
    def positions(self) -> Integers:
        """Where each record of the outcome lies in the file."""
        return np.flatnonzero(self.used)[self.outcome.line]

    def name(self, column: str) -> str:
        return display_name(self.dataset, self.study, column)

    def column(self, name: str) -> pd.Series:
        """Any column's value for each record. Only those of the model are sure to have no gaps."""
        column = self.columns[name] if name in self.columns else recoded(self.dataset, self.study, name)
        column = column.iloc[self.positions]
        return column.cat.remove_unused_categories() if type_of(column) == "category" else column

    def has_event(self, outcomes: pd.Series) -> Flags:
        """For values of a two-level outcome, in rows used or not."""
        assert self.outcome.levels
        return (as_category(outcomes) == self.outcome.levels[1]).to_numpy()

    @property
    def target(self) -> str:
        """What is predicted, such as "chd = Yes"."""
        name = self.name(self.study.model.outcome)
        return f"{name} = {self.outcome.levels[1]}" if self.outcome.levels else name

    @property
    def extent(self) -> Statement:
        """Such as "71 events in 609 rows"."""
        outcome, exposure = self.outcome, self.study.model.exposure
        amounts = {"events": round(outcome.total_events), "subjects": self._subjects}
        if exposure:
            return Extent.exposed(None, **amounts, exposure=self.name(exposure), total=outcome.total_size)
        return Extent.events(None, **amounts)

    @property
    def share(self) -> Statement:
        """The same, for after the event's name: "71 of 609 rows"."""
        return Extent.share(events=self.outcome.total_events, subjects=self._subjects, extent=self.extent)

    @property
    def _subjects(self) -> Statement:
        outcome = self.outcome
        if outcome.cluster is None:
            return Extent.subjects(subjects=outcome.subjects)
        return Extent.related(subjects=outcome.subjects, independent=outcome.independent)

    @cached_property
    def nouns(self) -> Nouns:
        family = self.family
        words = {
            "family": family.name,
            "ratio": family.ratio,
            "prediction": family.prediction,
            "kind": family.kind,
            "evidence": family.evidence_noun or self.unit,
            "target": self.target,
            "unit": self.unit,
            "units": plural(self.unit),
            "action": action(self.study.words),
            # The independent units, where observations are related.
            "clusters": plural(row_noun(self.study.words) or "subject")
            if self.study.model.subject
            else "rows",
        }
        return Nouns(words, frozenset([family.key, self.study.task]))

    @property
    def unit(self) -> str:
        """What one member of the sample is called."""
        model, own = self.study.model, row_noun(self.study.words)
        if own and not (model.subject and self.outcome.cluster is not None):
            return own
        if not (model.trials or model.weights):
            return "row"
        return "subject" if self.outcome.cluster is None else "observation"


def select_rows(
    study: Study, dataset: Dataset, job: Job, unusable: dict[str, pd.Series] | None = None
) -> Sample:
    """`unusable` flags further rows to leave out, by cause."""
    model = study.model
    _check_roles(model)
    sizes = list(filter(None, [model.trials, model.weights, model.exposure]))
    numbers = [*sizes, model.outcome] if model.trials or model.family == "poisson" else sizes
    roles = [model.outcome, *sizes, *filter(None, [model.subject])]
    names = [*roles, *model.predictors]

    def column(name: str) -> pd.Series:
        return as_number(dataset, name) if name in numbers else recoded(dataset, study, name)

    columns = pd.DataFrame(dict(zip(names, job.map(column, names), strict=True)), copy=False)
    used = np.ones(len(columns), bool)
    dropped: dict[str, int] = {}

    def keep(rows: pd.Series, cause: str) -> None:
        if lost := int((used & ~rows.to_numpy()).sum()):
            dropped[cause] = lost
        used[:] &= rows.to_numpy()

    for condition in study.data.keep:
        keep(meets(dataset, condition), f"Outside the condition {described(condition)}")
    keep(~columns.index.to_series().isin(study.data.omit_rows), "Left out by row number")
    for cause, rows in (unusable or {}).items():
        keep(~rows, cause)
    eligible = used.copy()
    for name in names:
        keep(columns[name].notna(), f"Missing {display_name(dataset, study, name)}")
    for name in sizes:
        _check_size(columns.loc[used, [model.outcome, name]], name, study)
        keep(columns[name] > 0, f"Zero {display_name(dataset, study, name)}")
    if not used.any():
        causes = listed(f"{cause[0].lower()}{cause[1:]} ({rows:,})" for cause, rows in dropped.items())
        raise InputError(f"No rows are left: {causes}. Remove the condition or column at fault.", "no_rows")
    outcome = read_outcome(columns.loc[used, roles], study)
    return Sample(study, dataset, columns, eligible, used, dropped, outcome)


def _check_roles(model: Model) -> None:
    if not model.outcome:
        raise InputError("Choose the outcome: the column that you want to predict.", "incomplete")
    roles = list(
        filter(
            None,
            [model.outcome, model.trials, model.weights, model.exposure, model.subject, *model.predictors],
        )
    )
    if twice := [name for name in dict.fromkeys(roles) if roles.count(name) > 1]:
        raise InputError(f"“{twice[0]}” is chosen twice. A column can have only one role.", "roles")
    if model.family == "poisson" and model.trials:
        raise InputError(
            "Trials belong to a logistic model. For a Poisson model choose an exposure.", "roles"
        )
    if model.family == "logistic" and (model.exposure or model.rate):
        raise InputError("An exposure or a rate needs a Poisson model. Choose that family.", "roles")
    if model.rate and not model.exposure:
        raise InputError(f"“{model.outcome}” is a rate, so choose the exposure that it is based on.", "roles")
    references = {
        "an interaction": [name for term in model.interactions for name in term],
        "a group": [name for members in model.groups.values() for name in members],
        "the splines": list(model.splines),
        "the pinned predictors": list(model.pinned),
        "the added-value block": list(model.added_value),
    }
    for place, names in references.items():
        if strays := [name for name in names if name not in model.predictors]:
            raise InputError(
                f"“{strays[0]}” is in {place} but is not a predictor. Add it, or remove it there."
            )


def _check_size(rows: pd.DataFrame, name: str, study: Study) -> None:
    remedy = Remedy(
        f"Keep only rows with {name} above 0", edits.KeepRows(Condition(column=name, rule=">", value=0))
    )
    kind = "exposure_not_positive" if name == study.model.exposure else "not_a_count"
    advice = "Correct the file, or leave those rows out."
    size = rows[name].to_numpy()
    refuse_rows(rows[name], size < 0, "is negative", advice, kind, remedy)
    if name != study.model.weights:
        impossible = (size == 0) & (rows[study.model.outcome].to_numpy() > 0)
        fault = f"is zero although “{study.model.outcome}” records events"
        refuse_rows(rows[name], impossible, fault, advice, kind, remedy)
