"""What the sections of one run share. Each piece is computed when first needed, and only once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.data.load import load
from logitcheck.analysis.design.cells import Cells
from logitcheck.analysis.design.family import Family
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.drafting.catalogue import Reading, bootstrap_options, split_options
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.fitting.engine.procedure import Procedure
from logitcheck.analysis.fitting.engine.refitter import Refitter
from logitcheck.analysis.fitting.engine.selection import Backward, Step
from logitcheck.analysis.fitting.fingerprint import fingerprint
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Flags
from logitcheck.analysis.resampling.bootstrap import Binned, binned_optimism, bootstrap
from logitcheck.analysis.resampling.splits import Scored, repeated_splits
from logitcheck.analysis.results import Likelihood
from logitcheck.analysis.scoring.applied import Applied, apply_to_new_data
from logitcheck.analysis.scoring.saved import SavedModel, frozen
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.ranking import Ranked
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.tasks.prepare import Prepared

Value = TypeVar("Value")


class _Shared(Generic[Value]):
    """Like a cached property, but kept with the prepared data, so that later runs share it too."""

    def __init__(self, options: Reading, compute: Callable[["Context"], Value]) -> None:
        self._options, self._compute = options, compute

    def __get__(self, context: "Context", owner: type) -> Value:
        name, options = self._compute.__qualname__, self._options(context.study)
        return context.prepared.remembered(name, options, lambda: self._compute(context))


def _shared(
    options: Reading = lambda study: None,
) -> Callable[[Callable[["Context"], Value]], _Shared[Value]]:
    return lambda compute: _Shared(options, compute)


@dataclass
class Context:
    study: Study
    prepared: Prepared
    job: Job  # that of the section being built
    new_data: Dataset | None = None  # the external file, if it is loaded already

    @property
    def sample(self) -> Sample:
        return self.prepared.sample

    @property
    def family(self) -> Family:
        return self.sample.family

    @_shared()
    def candidate(self) -> Inference:
        """The model with every term, before any selection."""
        return Inference.of(self.prepared.design, self.job)

    @_shared()
    def backward(self) -> Backward | None:
        selecting = self.study.model.selection == "backward"
        return Backward(self.prepared.design, self.candidate.design_effect) if selecting else None

    @_shared()
    def selection(self) -> tuple[Flags, list[Step]]:
        """The terms kept, and the steps that led to them."""
        fit = self.candidate.fit
        everything = fit.design.flags(fit.design.terms)
        if not self.backward:
            return everything, []
        kept, steps = self.backward.select(fit.likelihood, fit.point, everything[None], self.job)
        return kept[0], steps

    @_shared()
    def inference(self) -> Inference:
        """The model that is reported."""
        design, (kept, steps) = self.prepared.design, self.selection
        if not steps:
            return self.candidate
        terms = (term for term, stays in zip(design.terms, kept, strict=True) if stays)
        return Inference.of(design.only(terms, self.job), self.job)

    @property
    def fit(self) -> Fit:
        return self.inference.fit

    @property
    def design(self) -> Design:
        return self.fit.design

    @_shared()
    def predictions(self) -> Predictions:
        """Of the reported model, or of the one made elsewhere, on the study's own rows."""
        if isinstance(self.prepared.model, Applied):
            return self.prepared.model.predictions
        return Predictions(self.family, self.sample.outcome, self.fit.eta[self.design.pattern])

    @property
    def ranked(self) -> Ranked:
        return self.predictions.ranked

    @_shared()
    def saved(self) -> SavedModel:
        return frozen(self.inference, self.job)

    @_shared()
    def likelihood(self) -> Likelihood:
        return fingerprint(self.inference, self.job)

    @cached_property
    def external(self) -> Applied:
        """A model on data that had no part in making it."""
        if isinstance(self.prepared.model, Applied):
            return self.prepared.model
        if not self.study.external.file:
            raise InputError(
                "External validation needs a second file. Choose one, or leave that section out."
            )
        dataset = self.new_data or load(self.study.external, self.job)
        return apply_to_new_data(self.saved, self.study, self.sample.outcome.levels, dataset, self.job)

    @_shared()
    def cells(self) -> Cells:
        return Cells.of(self.prepared.design, self.job)

    def refitter_from(self, candidates: Flags) -> Refitter:
        procedure = Procedure(self.prepared.design, candidates, self.backward)
        return Refitter.of(procedure, self.cells, self.candidate.fit, self.job)

    @_shared()
    def refitter(self) -> Refitter:
        design = self.prepared.design
        return self.refitter_from(design.flags(design.terms))

    @_shared(split_options)
    def splits(self) -> Scored:
        return repeated_splits(self.refitter, self.study, self.job)

    @_shared(bootstrap_options)
    def bootstrap(self) -> Scored:
        return bootstrap(self.refitter, self.study, self.job)

    @_shared(bootstrap_options)
    def optimism(self) -> Binned | None:
        """What corrects the curves for overfitting. A model made elsewhere needs none."""
        return (
            None
            if self.study.existing
            else binned_optimism(self.refitter, self.bootstrap.models, self.study, self.job)
        )
