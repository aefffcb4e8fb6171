"""What resampling knows of a model: that it can be learnt from counted rows, and can then predict."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.design.formula import Values
from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array, Batch, Flags, Integers


class Fitted(ABC):
    """One model. The attributes tell what its fit ran into, so that a report can count such cases."""

    firth = False
    lacking = False  # it had no rows for some level
    kept: Flags | None = None  # over the design's terms, if some may have been left out

    @abstractmethod
    def predict(self, values: Values) -> Array:
        """The linear predictor, η: log odds or log rate."""


@dataclass
class Refits(Batch):
    """A model for each resample, with the attributes of `Fitted`."""

    models: np.ndarray  # in whatever form their refitter predicts from
    firth: Flags
    lacking: Flags
    kept: Flags
    # Sure to have a calibration slope of 1 and intercept of 0 on its own rows, which spares computing them.
    calibrated: Flags


class Learner(ABC):
    """A whole modelling procedure. Whatever it learns from data, it learns again in every call of `fit`."""

    def __init__(self, design: Design, job: Job) -> None:
        self.design = design

    @abstractmethod
    def fit(self, rows: Rows, counts: Integers, job: Job) -> Fitted:
        """On so many subjects of each row. A row counted 0 times must have no effect."""

    def apparent(self, job: Job) -> Array:
        """The η of each covariate pattern, by the model that is reported."""
        refitter = self.refitter(Rows.of(self.design, job), job)
        return refitter.predict(refitter.on_everyone(job))[0]

    def refitter(self, rows: Rows, job: Job) -> "Refitter":
        """A learner may offer a faster one. The contract test holds it to `fit`."""
        return Refitter(self, rows)


class Refitter:
    """Repeats a learner on resamples, one at a time."""

    def __init__(self, learner: Learner, rows: Rows) -> None:
        self.learner, self.rows = learner, rows

    def refit(self, counts: Integers, job: Job) -> Refits:
        """A resample is a line of counts over the rows."""
        fits = []
        for line in counts:
            job.check()
            fits.append(self.learner.fit(self.rows, line, job))
        every_term = np.ones(len(self.rows.design.terms), bool)
        return Refits(
            models=np.array(fits, object),
            firth=np.array([fit.firth for fit in fits]),
            lacking=np.array([fit.lacking for fit in fits]),
            kept=np.array([every_term if fit.kept is None else fit.kept for fit in fits]),
            calibrated=np.zeros(len(fits), bool),
        )

    def predict(self, refits: Refits, patterns: slice = slice(None)) -> Array:
        """Models × covariate patterns."""
        design = self.rows.design
        values = {name: column[design.example[patterns]] for name, column in design.values.items()}
        return np.array([fitted.predict(values) for fitted in refits.models])

    def coefficients(self, refits: Refits) -> Array | None:
        """Models × the design's estimable columns, if they are that kind of model."""
        return None

    @property
    def typical_eta(self) -> float:
        """Somewhere near the middle of the predictions."""
        design = self.rows.design
        return float(design.family.link(design.events.sum() / design.size.sum()))

    def on_everyone(self, job: Job) -> Refits:
        return self.refit(self.rows.count[None], job)

    def predictions(self, refits: Refits, job: Job) -> Iterator[tuple[slice, Array]]:
        """Each row's η under each model, a few models at a time. Rows of one pattern tie exactly."""
        by_pattern = self.predict(refits)
        for lines in tiles(len(by_pattern), len(self.rows), cells=2**18):
            job.check()
            # Every index is in range; "clip" only spares NumPy the checking.
            yield lines, by_pattern[lines].take(self.rows.pattern, axis=1, mode="clip")


@dataclass(frozen=True, kw_only=True)
class Estimator:
    """A learner as a study names it and the window offers it."""

    key: str
    caption: str
    learner: type[Learner]
    position: int = 100
    families: tuple[str, ...] = tuple(FAMILIES)  # those that the window offers it for
