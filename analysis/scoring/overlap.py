"""Whether the rows that test a model helped to make it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import msgspec
import numpy as np
from scipy.special import chdtr

from logitcheck.analysis.design.matrix import Design
from logitcheck.analysis.messages.overlap import OwnRows
from logitcheck.analysis.scoring.applied import Applied
from logitcheck.analysis.scoring.matching import proposed_column
from logitcheck.analysis.scoring.row_keys import SIZE, Lines, distinct, joined, telling_cells
from logitcheck.analysis.scoring.saved import SavedModel
from logitcheck.analysis.scoring.shared_rows import Evidence, Lookup, Register, exact_register
from logitcheck.analysis.scoring.sketch import FLIPPED, Sketch
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study.choices import Matching

_FLATTERING = 0.095  # about a tenth of the subjects
_UNLIKELY, _CERTAIN = 5e-4, 1e-6
_ALIKE = 0.02  # with more coincidences than this, columns outside the model are asked too
_FLUKE = 0.02  # in a table so small, fresh outcomes too often repeat the old ones exactly


def with_sketch(saved: SavedModel, design: Design, predictions: Predictions) -> SavedModel:
    """`design` has every candidate, since those that selection keeps may not tell the rows apart."""
    lines = _own_lines(saved, design, design.formula.variables)
    return msgspec.structs.replace(saved, sketch=Sketch.of(lines, predictions.eta))


def checked_for_own_rows(applied: Applied, match: Matching, design: Design | None = None) -> Applied:
    """`design` holds the model's own rows, where they are at hand."""
    saved, subjects = applied.saved, applied.sample.outcome.subjects
    if _solves_score_equations(applied.predictions) or (saved and _has_same_totals(saved, applied)):
        statement, is_new = OwnRows.whole_sample(count=subjects), False
    elif saved and (share := _own_share(saved, applied, match, design)):
        count = min(share * subjects, subjects, sum(saved.linear_predictor.counts))
        is_new = count < _FLATTERING * subjects
        message = OwnRows.few if is_new else OwnRows.many
        statement = message(count=min(round(float(f"{count:.2g}")), subjects), subjects=subjects)
    else:
        return applied
    finding = statement.finding(applied.sample.nouns if design is None else design.sample.nouns)
    return replace(applied, is_new=is_new, findings=[finding, *applied.findings])


def _own_share(saved: SavedModel, applied: Applied, match: Matching, design: Design | None) -> float:
    def lines_with(names: Iterable[str]) -> Lines:
        dataset = applied.sample.dataset
        proposed = {name: proposed_column(dataset, match, name) for name in names}
        others = {name: own for name, own in proposed.items() if own and own in dataset.frame}
        return Lines(applied.sample, applied.values, others)

    found: Iterable[Evidence] = ()
    if design:
        new = lines_with(design.sample.dataset.frame)
        found = _in_table(_own_lines(saved, design, new.others), new, applied.predictions)
    elif sketch := saved.sketch:
        found = _in_sketch(sketch, lines_with(cell.column for cell in sketch.cells), applied.predictions)
    shares = (each.share for each in found if each.p < (_UNLIKELY if each.share >= _FLATTERING else _CERTAIN))
    return next((share for share in shares if share > 0), 0.0)


def _own_lines(saved: SavedModel, design: Design, names: Iterable[str]) -> Lines:
    values, model = {name: design.values[name] for name in saved.formula.variables}, design.sample.study.model
    taken = {*values, model.outcome, model.trials, model.exposure}
    return Lines(design.sample, values, {name: name for name in names if name not in taken})


def _in_sketch(sketch: Sketch, new: Lines, predictions: Predictions) -> Iterator[Evidence]:
    if {cell.column for cell in sketch.cells} <= {*new.values, SIZE, *new.others}:
        register = Register(sketch.marks, sketch.chance, float(sketch.flags.mean()), 1 - FLIPPED)
        keys = new.keys(sketch.cells)
        lookup = Lookup(register, new, predictions.eta, keys, sketch.covers(keys))
        yield lookup.of_rows()
        yield lookup.of_outcomes()


def _in_table(old: Lines, new: Lines, predictions: Predictions) -> Iterator[Evidence]:
    """The best evidence first. Other columns may agree by design, so with them only outcomes count."""

    def looked_up(*choices: list[str]) -> tuple[Register, Lookup]:
        cells = [cell for names in choices for cell in telling_cells(old, names)]
        register = exact_register(old, old.keys(cells))
        return register, Lookup(register, new, predictions.eta, new.keys(cells), np.ones(len(new), bool))

    own = [*old.values, SIZE]
    register, lookup = looked_up(own)
    yield lookup.of_rows()
    if register.chance > _ALIKE:
        labels = [name for name in old.others if _is_label(old, name)]
        for name in labels:
            if _labels_same_rows(old, new, name, own):
                yield looked_up(own, [name])[1].of_outcomes()
        if measured := [name for name in old.others if name not in labels]:
            yield looked_up(own, measured)[1].of_outcomes()
    yield lookup.of_outcomes()


def _is_label(lines: Lines, name: str) -> bool:
    """An ID, a row number or a date, which two files may share or not whoever is in them."""
    values = distinct(lines.column(name))
    is_whole = bool((values == np.rint(values)).all())
    return name == lines.sample.study.model.subject or (is_whole and len(values) > len(lines) / 2)


def _labels_same_rows(old: Lines, new: Lines, name: str, own: list[str]) -> bool:
    """IDs that start again in each file go with other values there."""
    cells = telling_cells(old, own)
    ours, theirs = (joined(joined(each.keys(cells), each.events), each.column(name)) for each in (old, new))
    labels = new.column(name)
    shared = distinct(labels[np.isin(labels, old.column(name))])
    return len(distinct(labels[np.isin(theirs, ours)])) > 0.8 * len(shared)


def _solves_score_equations(predictions: Predictions) -> bool:
    """Observed over expected and the slope are both nearer to 1 than chance would leave them."""
    predictions = predictions.uncertain
    outcome, eta, family = predictions.outcome, predictions.eta, predictions.family
    variance = outcome.count * outcome.size * family.variance(family.mean(eta))
    if not variance.sum() > 0:
        return False
    residual, centred = (
        outcome.count * (outcome.events - predictions.expected),
        eta - np.average(eta, weights=variance),
    )
    directions = [np.ones(len(eta)), centred] if variance @ centred**2 > 1e-12 else [np.ones(len(eta))]
    score = sum((residual @ each) ** 2 / (variance @ each**2) for each in directions)
    return bool(chdtr(len(directions), score) < _UNLIKELY) and _is_beyond_fluke(predictions)


def _has_same_totals(saved: SavedModel, applied: Applied) -> bool:
    """For estimators that solve other equations."""
    outcome, eta = applied.sample.outcome, applied.predictions.eta
    pairs = [
        (outcome.total_events, saved.events),
        (outcome.total_size, saved.size),
        (np.average(eta, weights=outcome.count), saved.linear_predictor.mean),
    ]
    if saved.sketch:
        pairs.append((np.average(eta, weights=outcome.count * outcome.events), saved.sketch.eta_of_events))
    ours, theirs = np.array(pairs).T
    return np.allclose(ours, theirs, rtol=1e-6, atol=1e-6) and _is_beyond_fluke(applied.predictions)


def _is_beyond_fluke(predictions: Predictions) -> bool:
    """Would fresh outcomes seldom give the same number of events at every risk?"""
    outcome, eta, family = predictions.outcome, predictions.eta, predictions.family
    variance = outcome.count * outcome.size * family.variance(family.mean(eta))
    groups = np.bincount(np.unique(eta, return_inverse=True)[1], variance)
    # The normal density at its peak, or for a rare event the chance of none.
    repeats = np.maximum(1 / np.sqrt(1 + 2 * np.pi * groups), np.exp(-groups))
    return bool(np.log(repeats).sum() < np.log(_FLUKE))
