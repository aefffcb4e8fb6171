"""From a study and its table to a design in which every term adds something."""

from collections.abc import Iterator

import numpy as np

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.checks import design_checks, row_nouns
from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.design.matrix import Design, build_design
from logitcheck.analysis.design.predictors import read_predictors, removal
from logitcheck.analysis.design.sample import select_rows
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.job import Job
from logitcheck.analysis.messages.checks import Predictors
from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.results import Finding
from logitcheck.analysis.study.choices import Study


def checked_design(study: Study, dataset: Dataset, job: Job) -> tuple[Design, list[Finding]]:
    if study.model.outcome and not study.model.predictors:
        raise InputError("Choose at least one predictor.", "incomplete")
    sample = select_rows(study, dataset, job.part(0, 0.1))
    formula, values = read_predictors(sample, job.part(0.1, 0.3))
    design = build_design(sample, formula, values, job.part(0.3, 0.9))
    redundant = [term for term in design.terms if not design.basis.estimable[design.columns_of(term)].any()]
    left_out = [statement.finding(row_nouns(sample)) for statement in _aliasing(design, redundant)]
    if len(redundant) == len(design.terms):
        raise InputError(f"{left_out[0].text} Choose a predictor that varies.", "constant")
    if redundant:
        design = design.only((term for term in design.terms if term not in redundant), job.part(0.9, 1))
    return design, design_checks(design) + left_out


def _aliasing(design: Design, redundant: list[Term]) -> Iterator[Statement]:
    constant = [term[0] for term in redundant if len(term) == 1 and np.ptp(design.values[term[0]]) == 0]
    if constant:
        yield Predictors.constant(removal(*constant), columns=constant)
    copies = [term for term in redundant if set(term).isdisjoint(constant)]
    columns = zip(design.formula.column_names(), design.column_terms, design.basis.estimable, strict=True)
    parts = [name for name, term, estimable in columns if not estimable and term not in redundant]
    names = [*(" × ".join(term) for term in copies), *parts]
    if predictors := [term[0] for term in copies if len(term) == 1]:
        yield Predictors.aliased(removal(*predictors), terms=names)
    elif names:
        yield Predictors.aliased_part(terms=names)
