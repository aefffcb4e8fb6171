"""The model file: coefficients, levels and knots as JSON, with no rows of data."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from logitcheck.analysis.design.formula import Formula, Values, Variable
from logitcheck.analysis.design.predictors import MOST_PARAMETERS
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.fitting.inference import Inference
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.results import Plain
from logitcheck.analysis.scoring.sketch import Sketch
from logitcheck.analysis.statistics.population import Population
from logitcheck.analysis.study.choices import Recoding

VERSION = 1
_LARGEST_FILE = 20_000_000


class _Header(Plain, frozen=True):
    format: Literal["logitcheck-model"]
    version: int


class SavedModel(_Header, frozen=True):
    family: Literal["logistic", "poisson"]
    target: str
    event: str | None
    formula: Formula
    recodings: dict[str, Recoding]  # the cuts and merges that lead from a file's values to the levels
    coefficients: list[float]  # for each column of the formula; zero where one added nothing
    # A row of the design times this matrix is a vector as long as half the 95% interval of its η.
    margins: list[list[float]]
    exposure: str | None  # the column that a predicted rate is per
    populations: dict[str, Population]  # of each predictor in the development data
    linear_predictor: Population
    events: float
    size: float  # subjects, or total exposure
    sketch: Sketch | None = None  # by which it knows its own rows

    def eta(self, values: Values, rows: int, job: Job) -> Array:
        # Not BLAS, whose rounding depends on a row's position: equal rows must tie exactly.
        return self._by_row(lambda matrix: (matrix * self.coefficients).sum(axis=1), values, rows, job)

    def margin(self, values: Values, rows: int, job: Job) -> Array:
        """From each η to its 95% limits."""
        margins = np.array(self.margins)
        return self._by_row(lambda matrix: np.linalg.norm(matrix @ margins, axis=1), values, rows, job)

    def _by_row(self, work: Callable[[Array], Array], values: Values, rows: int, job: Job) -> Array:
        def part(lines: slice) -> Array:
            chosen = {name: column[lines] for name, column in values.items()}
            return work(self.formula.matrix(chosen, lines.stop - lines.start))

        return np.concatenate(job.map(part, tiles(rows, len(self.coefficients), cells=2**19)))


def saved_model(inference: Inference, job: Job) -> SavedModel:
    fit = inference.fit
    design, sample = fit.design, fit.design.sample
    variables, outcome = design.formula.variables, sample.outcome
    coefficients = np.zeros(len(design.basis.estimable))
    coefficients[design.basis.estimable] = fit.predicting_coefficients
    of_estimable = design.basis.to_coefficients @ inference.margins
    margins = np.zeros((len(coefficients), of_estimable.shape[1]))
    margins[design.basis.estimable] = of_estimable

    def population(name: str) -> Population:
        if levels := len(variables[name].levels):
            return Population.of_levels(design.values[name], outcome.count, levels)
        return Population.of_numbers(design.values[name], outcome.count)

    recodings = {name: sample.study.recoding(name) for name in variables}
    return SavedModel(
        "logitcheck-model",
        VERSION,
        sample.study.model.family,
        sample.target,
        outcome.levels and outcome.levels[1],
        design.formula,
        {name: Recoding(cut=each.cut, merge=each.merge) for name, each in recodings.items()},
        coefficients.tolist(),
        margins.tolist(),
        sample.study.model.exposure,
        dict(zip(variables, job.map(population, list(variables)), strict=True)),
        Population.of_numbers(fit.eta[design.pattern].round(9), outcome.count),
        outcome.total_events,
        outcome.total_size,
    )


def read_model(file: str) -> SavedModel:
    path = Path(file)
    try:
        with path.open("rb") as stream:
            return decode_model(stream.read(_LARGEST_FILE), path.name)
    except OSError as error:
        raise InputError(
            f"The model file {path.name} cannot be opened: {error.strerror}.", "model_file"
        ) from None


def decode_model(content: bytes, name: str) -> SavedModel:
    try:
        text = content.decode("utf-8-sig")
        if msgspec.json.decode(text, type=_Header).version > VERSION:
            raise InputError(
                f"{name} was saved by a newer Logitcheck. Update the program to use it.", "model_file"
            )
        model = msgspec.json.decode(text, type=SavedModel)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        model = None
    if model is None or not _is_whole(model):
        raise InputError(
            f"{name} is not a Logitcheck model file, or it is damaged. Save the model again.", "model_file"
        )
    return model


def _is_whole(model: SavedModel) -> bool:
    formula = model.formula
    return (
        {name for term in formula.terms for name in term}
        == formula.variables.keys()
        == model.populations.keys()
        and all(formula.terms)
        and all(_is_usable(variable, model.populations[name]) for name, variable in formula.variables.items())
        and 1 + sum(map(formula.width, formula.terms)) == len(model.coefficients) <= MOST_PARAMETERS
        and len(model.margins) == len(model.coefficients)
        and len(set(map(len, model.margins))) == 1
        and _is_usable(Variable(""), model.linear_predictor)
        and min(model.events, model.size) > 0
        and (model.sketch is None or model.sketch.is_usable)
    )


def _is_usable(variable: Variable, population: Population) -> bool:
    if not population.counts or min(population.counts) < 0 or not sum(population.counts):
        return False
    if variable.levels:
        distinct = len(set(variable.levels)) == len(variable.levels) == len(population.counts)
        return distinct and 0 <= variable.reference < len(variable.levels) and population.edges is None
    knots = variable.knots
    bent = len(knots) > 2 and all(np.diff(knots) > 0) and not (variable.log and knots[0] <= 0)
    banded = population.edges is not None and len(population.edges) + 1 == len(population.counts)
    described = population.mean is not None and population.sd is not None
    return variable.per > 0 and (bent or not knots) and banded and described
