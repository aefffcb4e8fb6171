"""Validating a model made elsewhere. Nothing is fitted, so the study's own rows are the test."""

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.job import Job
from logitcheck.analysis.messages.checks import Extent
from logitcheck.analysis.scoring.applied import Applied, apply_existing
from logitcheck.analysis.scoring.overlap import checked_for_own_rows
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study.choices import Existing, Study
from logitcheck.analysis.tasks.task import Prepared, Task


class Validation(Task[Applied]):
    @classmethod
    def prepare(cls, study: Study, dataset: Dataset, job: Job) -> Prepared[Applied]:
        assert study.existing
        applied = checked_for_own_rows(
            apply_existing(study.existing, study, dataset, job), study.existing.match
        )
        sample = applied.sample
        return Prepared(
            sample, applied, applied.findings, Extent.validating(extent=sample.share).text(sample.nouns)
        )

    @property
    def predictions(self) -> Predictions:
        return self.external.predictions

    @property
    def external(self) -> Applied:
        return self.prepared.model

    @property
    def source(self) -> Existing:
        assert self.study.existing
        return self.study.existing
