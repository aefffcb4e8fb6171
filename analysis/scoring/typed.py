"""Coefficients as a paper prints them: "age", "sex = Male", "ln(crp)", "age^2", "age × sex = Male"."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from logitcheck.analysis.data.dataset import Dataset, type_of
from logitcheck.analysis.design.recode import as_category, as_number, proposed_event
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import listed
from logitcheck.analysis.scoring.matching import matched_column, proposed_column, proposed_levels
from logitcheck.analysis.study.choices import Existing, Recoding

_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_INTERCEPT = re.compile(r"\(?(intercept|constant|_cons)\)?", re.IGNORECASE)
_MOST_CODES = 10
Step = Callable[[pd.Series, float], pd.Series]
_SUM, _QUOTIENT, _POWER = 1, 2, 3
# The first that fits is the outermost operation. Each has the operand first, then perhaps a number.
# Last comes how tightly it binds, where that can be in doubt.
_FORMS: list[tuple[str, Step, int]] = [
    (rf"(.+?)\s*(?:>=|≥)\s*({_NUMBER})", lambda x, number: 1.0 * (x >= number), 0),
    (rf"(.+?)\s*(?:<=|≤)\s*({_NUMBER})", lambda x, number: 1.0 * (x <= number), 0),
    (rf"(.+?)\s*>\s*({_NUMBER})", lambda x, number: 1.0 * (x > number), 0),
    (rf"(.+?)\s*<\s*({_NUMBER})", lambda x, number: 1.0 * (x < number), 0),
    (r"(.+?)\s*\(per doubling\)", lambda x, _: np.log2(x), 0),
    (rf"(.+?)\s*\(per ({_NUMBER})[^()]*\)", lambda x, number: x / number, 0),
    (rf"(.+?)(?<![\^(])\s*[-−]\s*({_NUMBER})", lambda x, number: x - number, _SUM),
    (rf"(.+?)\s*\+\s*({_NUMBER})", lambda x, number: x + number, _SUM),
    (rf"(.+?)\s*/\s*({_NUMBER})", lambda x, number: x / number, _QUOTIENT),
    (rf"(.+?)\s*\^\s*({_NUMBER})", lambda x, number: x**number, _POWER),
    (r"(.+?)²", lambda x, _: x**2, _POWER),
    (r"ln\((.+)\)", lambda x, _: np.log(x), 0),
    (r"log(?:2|₂)\((.+)\)", lambda x, _: np.log2(x), 0),
    (r"log10\((.+)\)", lambda x, _: np.log10(x), 0),
    (r"sqrt\((.+)\)", lambda x, _: np.sqrt(x), 0),
    (r"\((.+)\)", lambda x, _: x, 0),
]


@dataclass(frozen=True)
class Factor:
    column: str  # as the model calls it
    level: str | None = None
    steps: tuple[tuple[Step, float], ...] = ()  # innermost first


def pasted_coefficients(text: str) -> tuple[float | None, dict[str, float]]:
    """The intercept and the coefficients in lines of a term and a number. Later numbers are ignored."""
    intercept, coefficients = None, {}
    for position, line in enumerate(filter(str.strip, text.replace("−", "-").replace("–", "-").splitlines())):
        if "\t" in line.strip():
            term, value = [cell.strip() for cell in line.split("\t") if cell.strip()][:2]
            value = value.split()[0]
        else:
            term, _, value = re.sub(r"\s+[(\[][-\d][^()\[\]]*[)\]]\s*$", "", line.strip()).rpartition(" ")
        term, value = term.strip(" :,;"), "0" if value.lower().startswith("ref") else value.replace(",", ".")
        if not (term and re.fullmatch(_NUMBER, value, re.IGNORECASE)):
            if position == 0:  # the table's head
                continue
            raise InputError(f"“{line.strip()}” should be a term and then its number, such as: age 0.04")
        if _INTERCEPT.fullmatch(term):
            intercept = float(value)
        elif term in coefficients:
            raise InputError(f"“{term}” is listed twice. Write a category’s lines as: smoker = Yes 0.7")
        else:
            coefficients[term] = float(value)
    return intercept, coefficients


def typed_terms(existing: Existing, dataset: Dataset) -> dict[str, list[Factor]]:
    known = {*dataset.frame, *existing.match.columns}
    return {
        term: [
            (
                _with_level(factor, dataset)
                if factor == Factor(factor.column)
                and not proposed_column(dataset, existing.match, factor.column)
                else factor
            )
            for factor in _factors(term, known)
        ]
        for term in existing.coefficients
    }


def _with_level(factor: Factor, dataset: Dataset) -> Factor:
    """Papers and R join a category to its level: "Stage III", "Male sex", "stageIII"."""

    def bare(text: str) -> str:
        return re.sub(r"[\s,:_()]", "", text).casefold()

    wanted = bare(factor.column)
    found = [
        Factor(name, level)
        for name in dataset.frame
        if bare(name) in wanted and type_of(dataset.frame[name]) == "category"
        for level in dataset.frame[name].cat.categories
        if wanted in (bare(name + level), bare(level + name))
    ]
    return found[0] if len(found) == 1 else factor


def _factors(term: str, known: Collection[str]) -> list[Factor]:
    """A name in `known` is taken whole, whatever signs it holds."""
    parts = [term] if term in known else re.split(r"\s*×\s*|\s+\*\s+", term)
    return [_factor(part.strip(), known, _SUM if len(parts) > 1 else 0) for part in parts]


def _factor(text: str, known: Collection[str], weaker: int = 0) -> Factor:
    """Operations that bind no more tightly than `weaker` need brackets here."""
    if text in known:
        return Factor(text)
    if owner := max((name for name in known if text.startswith(f"{name} = ")), key=len, default=None):
        return Factor(owner, text.removeprefix(f"{owner} = "))
    if level := re.fullmatch(r"\[?(.*?[^<>\s])\s*=\s*(.+?)\]?", text) or re.fullmatch(r"(.+)\[(.+)\]", text):
        return Factor(level[1].strip(), level[2])
    if re.fullmatch(r"log\(.+\)", text):
        raise InputError(f"“{text}” could mean several logarithms. Write ln, log2 or log10.", "typed_term")
    for pattern, step, binding in _FORMS:
        if found := re.fullmatch(pattern, text):
            if 0 < binding <= weaker:
                raise InputError(
                    f"Brackets are needed to show what comes first around “{text}”, as in (age - 50) / 10 or"
                    " (age / 10)^2.",
                    "typed_term",
                )
            inner = _factor(found[1].strip(), known, binding - 1)
            return Factor(inner.column, inner.level, (*inner.steps, (step, float((*found.groups(), 0)[1]))))
    return Factor(text)


def typed_model(existing: Existing, dataset: Dataset) -> tuple[dict[str, float], dict[str, list[Factor]]]:
    """The coefficients on the scale of η, and the factors of each."""
    if existing.intercept is None:
        raise InputError(
            "Give the model’s intercept (constant): without it there are no predictions.", "incomplete"
        )
    if existing.ratios and (wrong := [term for term, ratio in existing.coefficients.items() if ratio < 0]):
        raise InputError(f"The ratio of “{wrong[0]}” is negative, so these are not ratios.", "typed_term")
    # As a ratio, zero can only be a reference level.
    values = {
        term: np.log(value or 1) if existing.ratios else value
        for term, value in existing.coefficients.items()
    }
    return {"(Intercept)": existing.intercept} | values, typed_terms(existing, dataset)


def typed_eta(existing: Existing, dataset: Dataset) -> tuple[pd.Series, list[str]]:
    """For every row of the file, with the file's columns that it depends on."""
    coefficients, terms = typed_model(existing, dataset)
    every = [factor for parts in terms.values() for factor in parts]
    eta = pd.Series(coefficients["(Intercept)"], dataset.frame.index, float)
    with np.errstate(all="ignore"):  # a value with no logarithm is reported by its row
        for term, parts in terms.items():
            eta += coefficients[term] * np.prod(
                [_values(factor, every, existing, dataset) for factor in parts], axis=0
            )
    return eta, list(
        dict.fromkeys(matched_column(dataset, existing.match, factor.column) for factor in every)
    )


def _values(factor: Factor, every: list[Factor], existing: Existing, dataset: Dataset) -> pd.Series:
    name = matched_column(dataset, existing.match, factor.column)
    column = dataset.column(name)
    if factor.level is not None and _is_count(column, factor.level):
        values = 1.0 * (column == float(factor.level))
    elif factor.level is not None:
        named = list(
            dict.fromkeys(each.level for each in every if each.column == factor.column and each.level)
        )
        column = as_category(column)
        chosen = existing.match.levels.get(factor.column, {})
        levels = proposed_levels(list(column.cat.categories), named, Recoding(), chosen)
        _check_reference(factor.column, levels, named)
        values = 1.0 * column.isin([own for own, level in levels.items() if level == factor.level])
    elif type_of(column) == "category":
        if not (yes := proposed_event(list(column.cat.categories))):
            example = f"{factor.column} = {column.cat.categories[-1]}"
            raise InputError(
                f"“{name}” is a category, so say which level is meant, as in: {example}", "typed_term"
            )
        values = 1.0 * (column == yes)
    else:
        values = as_number(dataset, name)
    for step, number in factor.steps:
        values = step(values, number)
    return values


def _is_count(column: pd.Series, level: str) -> bool:
    """In "births = 0" the other values are plainly the reference; among a few codes, one may be forgotten."""
    return (
        type_of(column) == "number" and bool(re.fullmatch(_NUMBER, level)) and column.nunique() > _MOST_CODES
    )


def _check_reference(name: str, levels: dict[str, str | None], named: list[str]) -> None:
    """One level may go without a coefficient, as the reference. Any other would be scored wrongly."""
    unnamed = [own for own, level in levels.items() if level is None]
    absent = [level for level in named if level not in levels.values()]
    if len(unnamed) > 1 or (unnamed and absent):
        lacking = f", and the file has no {listed(absent, joint='or')}" if absent else ""
        raise InputError(
            f"The model has no coefficient for “{name}” = {listed(unnamed, joint='or')}{lacking}. Spell"
            " levels as the file does, list the reference level as “ref” or 0, and leave out rows with"
            " levels that the model lacks.",
            "unseen_level",
        )
