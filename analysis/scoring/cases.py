"""Uses a model on people whose outcome is not known: one case, or every row of a file."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import Dataset
from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.design.formula import Values
from logitcheck.analysis.design.recode import as_number
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import capitalised, cell
from logitcheck.analysis.job import Job
from logitcheck.analysis.messages.checks import Applying
from logitcheck.analysis.numerics.arrays import Array, Flags
from logitcheck.analysis.numerics.distributions import Interval
from logitcheck.analysis.scoring.matching import proposed_column, translated
from logitcheck.analysis.scoring.saved import SavedModel
from logitcheck.analysis.study.choices import Matching

# A number, or for a category one of the model's levels, for each predictor.
Case = Mapping[str, float | str]
_FAR = 5  # standard deviations from the mean, which a slip of unit or of decimal point usually passes


@dataclass(frozen=True)
class Prediction:
    title: str
    interval: Interval
    text: str
    caution: str


@dataclass(frozen=True)
class Scores:
    frame: pd.DataFrame  # the file's columns, then the predictions
    scored: int
    notes: dict[str, int]  # rows by what is said about them


def typical_case(saved: SavedModel) -> Case:
    """Means and commonest levels, for a calculator to start from."""
    return {
        name: (
            variable.levels[np.argmax(saved.populations[name].counts)]
            if variable.levels
            else float(f"{saved.populations[name].mean:.4g}")
        )
        for name, variable in saved.formula.variables.items()
    }


def predict_case(saved: SavedModel, case: Case) -> Prediction:
    values = {
        name: np.array([variable.levels.index(str(case[name])) if variable.levels else case[name]])
        for name, variable in saved.formula.variables.items()
    }
    if fault := next((text for text, rows in _impossible(saved, values).items() if rows[0]), None):
        raise InputError(f"{fault}, and the model takes its logarithm. Enter a value above zero.")
    interval = Interval(*_predicted(saved, values, 1, Job())[:, 0].tolist())
    if not interval.known:
        raise InputError("These values are too large to compute with. Check them and their units.")
    value, low, high = (cell(each, FAMILIES[saved.family].kind) for each in interval)
    far = [saved.formula.variables[name].name for name, rows in _far(saved, values).items() if rows[0]]
    caution = Applying.unlike_case(columns=far).text() if far else ""
    return Prediction(_title(saved), interval, f"{value} (95% CI {low} to {high})", caution)


def score_file(saved: SavedModel, dataset: Dataset, match: Matching, job: Job) -> Scores:
    """Every row stays, in its order. One that cannot be scored says why."""
    read, faults, values = translated(saved, dataset, match), {}, {}
    for name, own in read.names.items():
        column = read.columns[own]
        if own in read.unseen:
            faults[f"{own} is a level that the model has not seen"] = read.unseen[own].notna().to_numpy()
        faults[f"{own} is missing"] = column.isna().to_numpy()
        values[name] = (column.cat.codes if own in read.unseen else column).to_numpy()
    faults |= _impossible(saved, values)
    predicted = _predicted(saved, values, len(dataset.frame), job)
    faults["A value is too large to compute with"] = ~np.isfinite(predicted).all(axis=0)
    predicted[:, np.any(list(faults.values()), axis=0)] = np.nan
    notes = {f"Not scored: {text}": rows for text, rows in faults.items()} | {
        f"{read.names[name]} is far from the values that the model was fitted on": rows
        for name, rows in _far(saved, values).items()
    }
    note = pd.Categorical.from_codes(np.select(list(notes.values()), range(len(notes)), -1), list(notes))
    added = dict(zip([_title(saved), "95% CI from", "95% CI to"], predicted, strict=True))
    if saved.exposure and (exposure := proposed_column(dataset, match, saved.exposure)):
        amount = as_number(dataset, exposure)
        added["Expected events"] = predicted[0] * amount.where(amount >= 0).to_numpy()
    # Joined, not assigned, so that a column of the file with one of these names is kept too.
    frame = pd.concat([dataset.frame, pd.DataFrame(added | {"Note": note}, dataset.frame.index)], axis=1)
    counts = {text: int(rows) for text, rows in note.value_counts().items() if rows}
    return Scores(frame, int(np.isfinite(predicted[0]).sum()), counts)


def _title(saved: SavedModel) -> str:
    per = f" per unit of {saved.exposure}" if saved.exposure else ""
    return capitalised(f"predicted {FAMILIES[saved.family].prediction} of {saved.target}{per}")


@np.errstate(all="ignore")  # a row that cannot be computed is reported as such
def _predicted(saved: SavedModel, values: Values, rows: int, job: Job) -> Array:
    """Three lines: the predictions, and their lower and upper limits."""
    eta, margin = saved.eta(values, rows, job), saved.margin(values, rows, job)
    limits = np.array([eta, eta - margin, eta + margin])
    return np.where(np.isfinite(limits), FAMILIES[saved.family].mean(limits), np.nan)


def _impossible(saved: SavedModel, values: Values) -> dict[str, Flags]:
    return {
        f"{variable.name} is zero or negative": values[name] <= 0
        for name, variable in saved.formula.variables.items()
        if variable.log
    }


def _far(saved: SavedModel, values: Values) -> dict[str, Flags]:
    return {
        name: np.abs(values[name] - seen.mean) > _FAR * seen.sd
        for name, seen in saved.populations.items()
        if seen.mean is not None and seen.sd is not None
    }
