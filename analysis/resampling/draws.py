"""Random resamples, drawn in fixed blocks so that no result depends on the number of threads."""

import zlib
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from logitcheck.analysis.job import Job, tiles
from logitcheck.analysis.model.family import Integers
from logitcheck.analysis.resampling.cells import Cells

Result = TypeVar("Result")

# Above this many subjects to a cell, drawing each cell's count is quicker than drawing subjects.
_CROWDED = 24


def in_blocks(
    work: Callable[[np.random.Generator, int], Result],
    repeats: int,
    cells: int,
    seed: int,
    stream: str,
    job: Job,
) -> list[Result]:
    """Calls `work` with a generator and a number of resamples. Each stream has its own random numbers."""
    # Long data need enough resamples in a block to pay for reading the design, within a bound on memory.
    length = max(min(2**18 // cells, 250), min(2**23 // cells, 32), 1)

    def block(part: slice) -> Result:
        generator = np.random.Generator(np.random.SFC64([seed, zlib.crc32(stream.encode()), part.start]))
        return work(generator, part.stop - part.start)

    return job.map(block, tiles(repeats, 1, cells=length))


def fitting_sizes(cells: Cells, share: float) -> list[int]:
    """Subjects that each stratum gives to fitting. Halves round to even, as in R."""
    return [round(share * int(cells.count[stratum].sum())) for stratum in cells.strata]


def stratified_splits(cells: Cells, share: float, generator: np.random.Generator, repeats: int) -> Integers:
    """How many subjects of each cell are in the fitting part."""
    fitting = np.empty((repeats, len(cells)), np.min_scalar_type(-1 - cells.count.max()))
    for stratum, wanted in zip(cells.strata, fitting_sizes(cells, share), strict=True):
        count = cells.count[stratum]
        ends = np.cumsum(count)
        if ends[-1] > _CROWDED * len(count):
            fitting[:, stratum] = generator.multivariate_hypergeometric(count, wanted, repeats)
            continue
        for lines in tiles(repeats, ends[-1]):
            chosen = _subsets(generator, lines.stop - lines.start, ends[-1], wanted)
            if ends[-1] > len(count):
                chosen = np.diff(np.cumsum(chosen, axis=1, dtype=np.int32)[:, ends - 1], prepend=0)
            fitting[lines, stratum] = chosen
    return fitting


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
