"""Edits of the task, and of the model made elsewhere that a validation checks."""

from typing import Any

from msgspec.structs import replace

from logitcheck.analysis.study.choices import Existing, Study
from logitcheck.analysis.study.edits.base import Edit


class DevelopModel(Edit, frozen=True):
    """Turns to development, with that task's standard sections."""

    def edited(self, study: Study) -> Study:
        return replace(study, existing=None, sections=None)


class ValidateModel(Edit, frozen=True):
    """Turns to validation, with that task's standard sections."""

    existing: Existing = Existing()

    def edited(self, study: Study) -> Study:
        return replace(study, existing=self.existing, sections=None)


class ReplaceExisting(Edit, frozen=True):
    """Another model to validate. The predictions that it is compared with stay."""

    existing: Existing

    def edited(self, study: Study) -> Study:
        if not (old := study.existing):
            return study
        return replace(study, existing=replace(self.existing, compare=old.compare, percent=old.percent))


class SetCoefficients(Edit, frozen=True):
    """Replaces the typed terms, in this order."""

    coefficients: dict[str, float]
    intercept: float | None = None  # None leaves it as it is

    def edited(self, study: Study) -> Study:
        study = _with_existing(study, coefficients=self.coefficients)
        return study if self.intercept is None else _with_existing(study, intercept=self.intercept)


def _with_existing(study: Study, **fields: Any) -> Study:
    return replace(study, existing=study.existing and replace(study.existing, **fields))
