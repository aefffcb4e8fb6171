"""What the sections of one run share. Each piece is computed when first needed, and only once."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.family import Family
from logitcheck.analysis.design.sample import Sample
from logitcheck.analysis.job import Job
from logitcheck.analysis.messages.message import Nouns
from logitcheck.analysis.resampling.curves import Calibration, CurveOptimism, calibration
from logitcheck.analysis.results import Finding, Fingerprint
from logitcheck.analysis.scoring.applied import Applied
from logitcheck.analysis.scoring.saved import SavedModel
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.measures import concordance_of
from logitcheck.analysis.statistics.performance import Performance
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.statistics.thresholds import usual_thresholds
from logitcheck.analysis.study.choices import Study

Value = TypeVar("Value")
Model = TypeVar("Model")
# All that a piece of work depends on besides the data and the model.
Options = Callable[[Study], object]


def no_options(study: Study) -> object:
    return None


def split_options(study: Study) -> object:
    return study.seed, study.splits, study.splits.hosmer_lemeshow and study.goodness_of_fit


def bootstrap_options(study: Study) -> object:
    return study.seed, study.bootstrap


@dataclass(frozen=True)
class Prepared(Generic[Model]):
    """The rows and the model, checked. It outlives a run, so that the next one can reuse its work."""

    sample: Sample
    model: Model
    findings: list[Finding]
    sentence: str  # what would be run
    memory: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def remembered(self, name: str, options: object, compute: Callable[[], Value]) -> Value:
        """Work from an earlier run, if its options were the same. Only the latest of each name is kept."""
        known = self.memory.get(name)
        if known is None or known[0] != options:
            known = self.memory[name] = options, compute()
        return known[1]


class Shared(Generic[Value]):
    """Like a cached property, but kept with the prepared data, so that later runs share it too."""

    def __init__(self, options: Options, compute: Callable[[Any], Value]) -> None:
        self._options, self._compute = options, compute

    def __get__(self, task: "Task", owner: type) -> Value:
        if task is None:
            return self
        name, options = self._compute.__qualname__, self._options(task.study)
        return task.prepared.remembered(name, options, lambda: self._compute(task))


def shared(options: Options = no_options) -> Callable[[Callable[[Any], Value]], Shared[Value]]:
    return lambda compute: Shared(options, compute)


@dataclass
class Task(ABC, Generic[Model]):
    """A source of predictions. A section that needs nothing more serves both tasks."""

    study: Study
    prepared: Prepared[Model]
    job: Job  # that of the section being built
    new_data: Dataset | None = None  # the external file, if it is loaded already

    @classmethod
    @abstractmethod
    def prepare(cls, study: Study, dataset: Dataset, job: Job) -> Prepared[Model]: ...

    @property
    @abstractmethod
    def predictions(self) -> Predictions:
        """Of the reported model, or of the one made elsewhere, on the study's own rows."""

    @property
    @abstractmethod
    def external(self) -> Applied:
        """The model on data that had no part in making it."""

    @cached_property
    def external_performance(self) -> Performance:
        return Performance.of(self.external.predictions, self.job)

    @property
    def optimism(self) -> CurveOptimism | None:
        """What corrects the curves for overfitting, where the rows helped to make the model."""
        return None

    @property
    def saved(self) -> SavedModel | None:
        """The model file, if the task made one."""
        return None

    @property
    def fingerprint(self) -> Fingerprint | None:
        return None

    @property
    def datasets(self) -> list[Dataset]:
        """Those that the run has read."""
        return [self.sample.dataset]

    @property
    def sample(self) -> Sample:
        return self.prepared.sample

    @property
    def family(self) -> Family:
        return self.sample.family

    @property
    def concordance(self) -> Measure:
        return concordance_of(self.family)

    @cached_property
    def nouns(self) -> Nouns:
        return self.sample.nouns.adding(measure=self.concordance.name)

    @property
    def thresholds(self) -> list[float]:
        """Of risk: the user's, or else the usual ones."""
        return sorted(set(self.study.decision.thresholds)) or usual_thresholds(self.sample.outcome)

    @shared(bootstrap_options)
    def calibration(self) -> Calibration | None:
        return calibration(self.predictions, self.optimism, self.job)
