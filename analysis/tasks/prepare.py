"""Everything that comes before the fit: the rows, the design matrix and the checks on both."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.checks import checks
from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.design.matrix import Design, build_design
from logitcheck.analysis.design.predictors import read_predictors, removal
from logitcheck.analysis.design.sample import Sample, select_rows
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted, listed
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Finding
from logitcheck.analysis.scoring.applied import Applied, apply_existing
from logitcheck.analysis.study.choices import Study

Value = TypeVar("Value")


@dataclass(frozen=True)
class Prepared:
    model: Design | Applied  # one to fit, or one made elsewhere
    findings: list[Finding]
    memory: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def remembered(self, name: str, options: object, compute: Callable[[], Value]) -> Value:
        """Work from an earlier run, if its options were the same. Only the latest of each name is kept."""
        known = self.memory.get(name)
        if known is None or known[0] != options:
            known = self.memory[name] = options, compute()
        return known[1]

    @property
    def sample(self) -> Sample:
        return self.model.sample

    @property
    def design(self) -> Design:
        assert isinstance(self.model, Design)
        return self.model

    @property
    def sentence(self) -> str:
        opening = f"{self.sample.target}: {self.sample.extent('of')}"
        if isinstance(self.model, Applied):
            return f"Validating predictions of {opening}"
        return f"Predicting {opening}, {counted(self.model.basis.rank - 1, 'parameter')}"


def prepare(study: Study, dataset: Dataset, job: Job) -> Prepared:
    model = study.model
    for name in [*study.columns, *model.categorical, *model.numeric, *model.reference]:
        dataset.column(name)  # refuses a misspelt name, which would otherwise be ignored
    if study.existing:
        applied = apply_existing(study, dataset, job)
        return Prepared(applied, applied.findings)
    if model.outcome and not model.predictors:
        raise InputError("Choose at least one predictor.", "incomplete")
    sample = select_rows(study, dataset, job.part(0, 0.1))
    formula, values = read_predictors(sample, job.part(0.1, 0.3))
    design = build_design(sample, formula, values, job.part(0.3, 0.9))
    redundant = [term for term in design.terms if not design.basis.estimable[design.columns_of(term)].any()]
    findings = _aliasing(design, redundant)
    if len(redundant) == len(design.terms):
        raise InputError(f"{findings[0].text} Choose a predictor that varies.", "constant")
    if redundant:
        design = design.only((term for term in design.terms if term not in redundant), job.part(0.9, 1))
    return Prepared(design, checks(design) + findings)


def _aliasing(design: Design, redundant: list[Term]) -> list[Finding]:
    findings = []
    constant = [term[0] for term in redundant if len(term) == 1 and np.ptp(design.values[term[0]]) == 0]
    if constant:
        text = f"Left out of the model for having the same value in every row used: {listed(constant)}."
        findings.append(Finding("constant", "note", text, "", removal(*constant)))
    copies = [term for term in redundant if set(term).isdisjoint(constant)]
    columns = zip(design.formula.column_names(), design.column_terms, design.basis.estimable, strict=True)
    parts = [name for name, term, estimable in columns if not estimable and term not in redundant]
    if copies or parts:
        names = listed([*(" × ".join(term) for term in copies), *parts], 10)
        predictors = [term[0] for term in copies if len(term) == 1]
        findings.append(
            Finding(
                "aliased",
                "concern" if predictors else "note",
                f"Left out of the model for adding nothing to the predictors before them: {names}.",
                "Their effects cannot be told apart from those of the others. Keep whichever you need.",
                removal(*predictors) if predictors else None,
            )
        )
    return findings
