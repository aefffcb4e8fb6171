"""Likelihood-ratio tests of the whole model, of each term and group, and of a block's added value."""

from dataclasses import dataclass

from logitcheck.analysis.design.formula import Term
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.fitting.inference import Comparison, Inference
from logitcheck.analysis.job import Job


@dataclass(frozen=True)
class TermTests:
    whole: Comparison
    block: Comparison
    terms: dict[Term, Comparison]
    groups: dict[str, Comparison]


def term_tests(inference: Inference, job: Job) -> TermTests:
    design = inference.fit.design
    groups = design.sample.study.model.groups
    pairs = [
        (design.terms, []),
        (design.terms, without_block(design)),
        *(_type_two(design, [term]) for term in design.terms),
        *(_type_two(design, [(member,) for member in members]) for members in groups.values()),
    ]
    whole, block, *others = inference.compare(pairs, job)
    by_term, by_group = others[: len(design.terms)], others[len(design.terms) :]
    return TermTests(
        whole, block, dict(zip(design.terms, by_term, strict=True)), dict(zip(groups, by_group, strict=True))
    )


def without_block(design: Design) -> list[Term]:
    return [term for term in design.terms if set(term).isdisjoint(design.sample.study.model.added_value)]


def _type_two(design: Design, tested: list[Term]) -> tuple[list[Term], list[Term]]:
    """Interactions that contain what is tested stay out of both models, so the coding cannot matter."""
    smaller = [term for term in design.terms if not any(set(part) <= set(term) for part in tested)]
    return [*smaller, *(term for term in tested if term in design.terms)], smaller
