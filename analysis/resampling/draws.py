"""Random resamples, drawn in fixed blocks so that no result depends on the number of threads."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from logitcheck.analysis.design.rows import Rows
from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.numerics.arrays import Integers

Result = TypeVar("Result")

# Above this many subjects to a row, drawing each row's count is quicker than drawing subjects.
_CROWDED = 24
# On less than this each NumPy call is so brief that threads only queue for the interpreter.
_SMALL = 6000


def generator_for(seed: int, stream: str, first: int) -> np.random.Generator:
    """Each stream, and each block within it, has random numbers of its own."""
    return np.random.Generator(np.random.SFC64([seed, zlib.crc32(stream.encode()), first]))


def in_blocks(
    work: Callable[[np.random.Generator, slice], Result],
    rows: Rows,
    repeats: int,
    seed: int,
    stream: str,
    job: Job,
) -> list[Result]:
    """Calls `work` with a generator and a run of resamples."""
    # Long data need enough resamples in a block to pay for reading the design, within a bound on memory.
    length = max(min(2**18 // len(rows), 250), min(2**24 // len(rows), 32), 1)
    if max(rows.design.basis.x.size, len(rows)) < _SMALL:
        job = replace(job, threads=1)
    blocks = tiles(repeats, 1, cells=length)
    return job.map(lambda part: work(generator_for(seed, stream, part.start), part), blocks)


def fitting_sizes(rows: Rows, share: float) -> list[int]:
    """Subjects that each stratum gives to fitting. Halves round to even, as in R."""
    return [round(share * int(rows.units[stratum].sum())) for stratum in rows.strata]


def stratified_splits(rows: Rows, share: float, generator: np.random.Generator, repeats: int) -> Integers:
    """How many subjects of each row are in the fitting part."""
    fitting = np.empty((repeats, len(rows.units)), np.min_scalar_type(-1 - rows.units.max()))
    for stratum, wanted in zip(rows.strata, fitting_sizes(rows, share), strict=True):
        count = rows.units[stratum]
        ends = np.cumsum(count)
        if ends[-1] > _CROWDED * len(count):
            fitting[:, stratum] = generator.multivariate_hypergeometric(count, wanted, repeats)
            continue
        for lines in tiles(repeats, ends[-1], cells=2**19):
            chosen = _subsets(generator, lines.stop - lines.start, ends[-1], wanted)
            if ends[-1] > len(count):
                chosen = np.diff(np.cumsum(chosen, axis=1, dtype=np.int32)[:, ends - 1], prepend=0)
            fitting[lines, stratum] = chosen
    return rows.from_units(fitting)


def with_replacement(rows: Rows, generator: np.random.Generator, repeats: int) -> Integers:
    """How often the subjects of each row are in each bootstrap draw."""
    units, total = rows.units, int(rows.units.sum())
    if total > _CROWDED * len(units):
        return generator.multinomial(total, units / total, repeats)
    owner = np.repeat(np.arange(len(units)), units) if total > len(units) else None
    drawn = np.empty((repeats, len(units)), np.int32)
    for lines in tiles(repeats, total):
        picks = generator.integers(total, size=(lines.stop - lines.start, total))
        picks = picks if owner is None else owner.take(picks, mode="clip")
        picks += len(units) * np.arange(len(picks))[:, None]
        drawn[lines] = np.bincount(picks.ravel(), minlength=drawn[lines].size).reshape(len(picks), -1)
    return rows.from_units(drawn)


def stratified_folds(rows: Rows, folds: int, generator: np.random.Generator) -> Integers:
    """How many subjects of each row are in each fold."""
    held_out, dealt = np.empty((folds, len(rows.units)), np.int64), 0
    for stratum in rows.strata:
        left = rows.units[stratum].copy()
        total = int(left.sum())
        # Dealt like cards, so that the folds differ by one at most, overall and in each stratum.
        sizes = total // folds + ((np.arange(folds) - dealt) % folds < total % folds)
        method: Literal["marginals", "count"] = "marginals" if total > _CROWDED * len(left) else "count"
        for fold, size in enumerate(sizes):
            held_out[fold, stratum] = generator.multivariate_hypergeometric(left, size, method=method)
            left -= held_out[fold, stratum]
        dealt += total
    return rows.from_units(held_out)


def _subsets(generator: np.random.Generator, repeats: int, total: int, wanted: int) -> np.ndarray:
    """Those with the smallest random keys, which a partial sort finds far sooner than a shuffle."""
    if wanted in (0, total):
        return np.full((repeats, total), wanted > 0)
    keys = generator.bit_generator.random_raw((repeats, (total + 1) // 2)).view(np.uint32)[:, :total]
    chosen = keys < np.partition(keys, wanted, axis=1)[:, wanted, None]
    # Equal keys at the boundary leave a subset short; drawing it again keeps all subsets equally likely.
    if (short := np.flatnonzero(np.count_nonzero(chosen, axis=1) != wanted)).size:
        chosen[short] = _subsets(generator, len(short), total, wanted)
    return chosen
