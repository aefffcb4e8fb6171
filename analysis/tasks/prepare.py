"""The way in to either task."""

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.job import Job
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.columns import used_columns
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.task import Prepared, Task
from logitcheck.analysis.tasks.validation import Validation

TASKS: dict[str, type[Task]] = {"development": Development, "validation": Validation}


def prepare(study: Study, dataset: Dataset, job: Job) -> Prepared:
    """Everything that comes before the fit. The window calls it after each edit."""
    # A misspelt name would otherwise be ignored, or be found only after the slow sections.
    for name in used_columns(study):
        if name not in study.model.predictors:  # validation has no use for those
            dataset.column(name)
    return TASKS[study.task].prepare(study, dataset, job)
