"""Edits of what is predicted, and of the columns that say how rows count."""

from typing import Literal

from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.columns import Role, role_of
from logitcheck.analysis.study.edits.base import Edit, with_model, with_model_defaults
from logitcheck.analysis.study.edits.predictors import RemovePredictors

# The keys that describe a role's column, and mean nothing once the role is empty.
_DEPENDENTS = {"outcome": ("event",), "trials": ("related_trials",), "exposure": ("rate", "rate_per")}


class AssignRole(Edit, frozen=True):
    """A column has one role, so it gives up the one it had, or its place among the predictors."""

    role: Role
    column: str | None  # None empties the role

    def edited(self, study: Study) -> Study:
        if self.column == getattr(study.model, self.role):
            return study
        if not self.column:
            return with_model_defaults(study, self.role, *_DEPENDENTS.get(self.role, ()))
        if former := role_of(study.model, self.column):
            study = AssignRole(former, None).edited(study)
        if self.role in ("outcome", "trials"):  # the event was a level of the former outcome
            study = with_model_defaults(study, "event")
        study = RemovePredictors((self.column,)).edited(study)
        return with_model(study, **{self.role: self.column})


class SetFamily(Edit, frozen=True):
    """Each family drops the choices that only the other has."""

    family: Literal["logistic", "poisson"]

    def edited(self, study: Study) -> Study:
        if self.family == "poisson":
            study = with_model_defaults(study, "event", "estimator", "trials", *_DEPENDENTS["trials"])
        else:
            study = with_model_defaults(study, "exposure", *_DEPENDENTS["exposure"])
        return with_model(study, family=self.family)


class SetRate(Edit, frozen=True):
    """Says whether the outcome is already a rate."""

    is_rate: bool

    def edited(self, study: Study) -> Study:
        return with_model(with_model_defaults(study, "rate_per"), rate=self.is_rate)
