"""What lets two finished runs be compared without their data: digests of their rows and terms."""

from hashlib import blake2b
from itertools import product

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Fingerprint


def fingerprint(inference: Inference, job: Job) -> Fingerprint:
    """Terms are known by their values, so a renamed column is the same and a recoded one is not."""
    fit, design = inference.fit, inference.fit.design
    sample, variables = design.sample, design.formula.variables
    outcome = sample.outcome

    def forms(name: str) -> list[str]:
        """A spline also contains its straight line."""
        variable, values = variables[name], design.values[name]
        if variable.levels:  # numbered by first appearance, since the order of levels changes nothing
            values = np.argsort(np.argsort(np.unique(values, return_index=True)[1]))[values]
        line = _digest(values, np.array([variable.log, bool(variable.levels)]))
        return [line, line + _digest(np.array(variable.knots))] if variable.knots else [line]

    known = dict(zip(variables, job.map(forms, list(variables)), strict=True))
    terms = [
        "*".join(sorted(parts)) for term in design.terms for parts in product(*(known[name] for name in term))
    ]
    rows = _digest(
        sample.positions, outcome.events, outcome.size, outcome.count, np.array(design.family is LOGISTIC)
    )
    testable = not (fit.firth or inference.robust or sample.study.model.selection != "none")
    return Fingerprint(fit.log_likelihood, fit.parameters, outcome.subjects, rows, terms, testable)


def _digest(*arrays: np.ndarray) -> str:
    digest = blake2b(digest_size=8)
    for array in arrays:
        digest.update(np.ascontiguousarray(array, float).data)
    return digest.hexdigest()
