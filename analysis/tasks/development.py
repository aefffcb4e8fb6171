"""Developing a model: fitting it, and learning from resamples how it would do on other data."""

from functools import cached_property

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.data.load import load
from logitcheck.analysis.design.building import checked_design
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.errors import InputError, unknown_choice
from logitcheck.analysis.fitting.fingerprint import fingerprint
from logitcheck.analysis.fitting.fit import Fit
from logitcheck.analysis.fitting.inference import Comparison, Inference
from logitcheck.analysis.fitting.learner import Learner, Refitter
from logitcheck.analysis.fitting.learners import estimators
from logitcheck.analysis.fitting.learners.regression import Regression
from logitcheck.analysis.job import Job
from logitcheck.analysis.messages.checks import Extent
from logitcheck.analysis.resampling.bootstrap import Correction, bootstrap, corrections
from logitcheck.analysis.resampling.curves import CurveOptimism, curve_optimism
from logitcheck.analysis.resampling.headline import Headline, headline
from logitcheck.analysis.resampling.scores import Scored
from logitcheck.analysis.resampling.splits import repeated_splits
from logitcheck.analysis.results import Fingerprint
from logitcheck.analysis.scoring.applied import Applied, apply_to_new_data
from logitcheck.analysis.scoring.overlap import checked_for_own_rows, with_sketch
from logitcheck.analysis.scoring.saved import SavedModel, saved_model
from logitcheck.analysis.statistics.leakage import giveaways
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.misfit import Misfit, misfit
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.tasks.task import Prepared, Task, bootstrap_options, shared, split_options


def is_regression(study: Study) -> bool:
    """Other learners predict, but have no likelihood from which to make intervals and tests."""
    estimator = estimators().get(study.model.estimator)
    return estimator is not None and issubclass(estimator.learner, Regression)


class Development(Task[Design]):
    @classmethod
    def prepare(cls, study: Study, dataset: Dataset, job: Job) -> Prepared[Design]:
        if study.model.estimator not in estimators():
            raise unknown_choice("model.estimator", study.model.estimator, list(estimators()))
        design, findings = checked_design(study, dataset, job)
        sample = design.sample
        sentence = Extent.predicting(extent=sample.share, parameters=design.basis.rank - 1)
        return Prepared(sample, design, findings, sentence.text(sample.nouns))

    @property
    def design(self) -> Design:
        """With every candidate term."""
        return self.prepared.model

    @shared()
    def learner(self) -> Learner:
        return estimators()[self.study.model.estimator].learner(self.design, self.job)

    @property
    def regression(self) -> Regression:
        """For sections that apply only where `is_regression`."""
        learner = self.learner
        assert isinstance(learner, Regression)
        return learner

    @property
    def inference(self) -> Inference:
        return self.regression.reported

    @property
    def fit(self) -> Fit:
        return self.inference.fit

    @shared()
    def _predictions(self) -> Predictions:
        eta = self.learner.apparent(self.job)[self.design.pattern]
        return Predictions(self.family, self.sample.outcome, eta)

    @property
    def predictions(self) -> Predictions:
        return self._predictions

    @shared()
    def whole_model(self) -> Comparison:
        """Every candidate against no predictors."""
        return self.regression.candidate.compare([(self.design.terms, [])], self.job)[0]

    @shared()
    def misfit(self) -> Misfit:
        return misfit(self.inference, self.job)

    @shared()
    def giveaways(self) -> dict[str, float]:
        return giveaways(self.design, self.predictions, self.job)

    @shared()
    def rows(self) -> Rows:
        return Rows.of(self.design, self.job)

    @shared()
    def refitter(self) -> Refitter:
        return self.learner.refitter(self.rows, self.job)

    @shared(lambda study: study.seed)
    def headline(self) -> Headline:
        return headline(self.refitter, self.predictions.fewest, self.study.seed, self.job)

    @shared(split_options)
    def splits(self) -> Scored:
        return repeated_splits(self.refitter, self.study, self.job)

    @shared(bootstrap_options)
    def bootstrap(self) -> Scored:
        return bootstrap(self.refitter, self.study, self.job)

    @shared(bootstrap_options)
    def corrections(self) -> dict[Measure, Correction]:
        return corrections(self.refitter, self.bootstrap, self.job)

    @shared(bootstrap_options)
    def optimism(self) -> CurveOptimism:
        return curve_optimism(self.refitter, self.bootstrap.refits, self.study, self.job)

    @shared()
    def saved(self) -> SavedModel | None:
        if not is_regression(self.study):
            return None
        return with_sketch(saved_model(self.inference, self.job), self.design, self.predictions)

    @shared()
    def fingerprint(self) -> Fingerprint | None:
        return fingerprint(self.inference, self.job) if is_regression(self.study) else None

    @cached_property
    def external(self) -> Applied:
        if not self.study.external.file:
            raise InputError(
                "External validation needs a second file. Choose one, or leave that section out."
            )
        if not self.saved:
            raise InputError(
                "This estimator makes no model that can be applied to a second file. Choose another."
            )
        dataset = self.new_data or load(self.study.external, self.job)
        applied = apply_to_new_data(self.saved, self.study, self.sample.outcome.levels, dataset, self.job)
        return checked_for_own_rows(applied, self.study.external.match, self.design)

    @property
    def was_tested(self) -> bool:
        """Whether this run has applied the model to a second file."""
        return "external" in vars(self)

    @property
    def datasets(self) -> list[Dataset]:
        return (
            [self.sample.dataset, self.external.sample.dataset] if self.was_tested else [self.sample.dataset]
        )
