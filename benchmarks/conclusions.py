"""How often page one reaches each conclusion, in worlds where the right one is known.

Usage: python benchmarks/conclusions.py [WORD ...] [--runs N], where words pick lines by their titles.
To save time it leaves out the sections that hold no verdict of their own, and draws few bootstrap samples.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from common import dataset_of, print_head, print_row, study_for
from scipy.optimize import brentq
from truths import Random, World

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Results
from logitcheck.analysis.run import run
from logitcheck.analysis.tasks.prepare import prepare

QUICK = {"sections": ["sample_size", "lrt", "decision", "diagnostics"], "bootstrap": {"repeats": 20}}
Question = Callable[[Results], bool]
PROMISING: dict[str, Question] = {"`promising`": lambda results: results.conclusion == "promising"}
NOISE = PROMISING | {"ranking passes": lambda results: results.answers["ranking"] in ("no_concern", "note")}
OVERFITTED = PROMISING | {
    "overfitting is a concern": lambda results: any(
        (each.kind, each.verdict) == ("overfitting", "concern")
        for part in results.parts
        for each in part.findings
    )
}
REJECTED: dict[str, Question] = {"`do_not_use`": lambda results: results.conclusion == "do_not_use"}
UNREADY: dict[str, Question] = {"`needs_work`": lambda results: results.conclusion == "needs_work"}
HELD: dict[str, Question] = {"`held_up`": lambda results: results.conclusion == "held_up"}
FAILED: dict[str, Question] = {
    "`needs_work` or worse": lambda results: results.conclusion in ("needs_work", "do_not_use")
}


@dataclass(frozen=True)
class Line:
    asks: dict[str, Question]
    rows: int
    predictors: int
    signal: tuple[float, float]  # for risks and for counts
    world: dict[str, Any] = field(default_factory=dict)
    # For a model made elsewhere: its observed / expected, its slope, and whether the event is turned round.
    off: tuple[float, float, bool] | None = None


def slight_bend(x: np.ndarray) -> np.ndarray:
    """Moves the average risk by 0.6 of a point."""
    return 0.04 * (x[:, 0] ** 2 - 1)


# A quarter of these terms' values lie beyond ±ln 1.8.
def interaction(x: np.ndarray) -> np.ndarray:
    return 0.51 * x[:, 1] * x[:, 2]


def curve(x: np.ndarray) -> np.ndarray:
    return 0.61 * (np.minimum(x[:, 2] ** 2, 6) - 1)


SELECTING = {"model": {"selection": "backward"}}
LINES = {
    "Correct, 1,000 × 8, just meeting the criteria": Line(PROMISING, 1000, 8, (0.72, 0.51)),
    "Correct, 1,000 × 5": Line(PROMISING, 1000, 5, (1, 0.6)),
    "Correct, 5,000 × 15": Line(PROMISING, 5000, 15, (0.7, 0.4)),
    "Correct, 50,000 × 6": Line(PROMISING, 50_000, 6, (1, 0.5)),
    "Correct but for a slight bend, 5,000 × 6": Line(PROMISING, 5000, 6, (1, 0.5), {"extra": slight_bend}),
    "Correct but for a slight bend, 50,000 × 6": Line(PROMISING, 50_000, 6, (1, 0.5), {"extra": slight_bend}),
    "Correct and overdispersed, 3,000 × 6": Line(PROMISING, 3000, 6, (0, 0.5), {"dispersion": 1, "level": 0}),
    "Noise, 500 × 3": Line(NOISE, 500, 3, (0, 0)),
    "Noise, wide, 200 × 20": Line(NOISE, 200, 20, (0, 0), {"level": -0.7}),
    "Noise with selection, 300 × 8": Line(NOISE, 300, 8, (0, 0), SELECTING),
    "Noise, overdispersed, 200 × 15": Line(NOISE, 200, 15, (0, 0), {"dispersion": 1, "level": 0.5}),
    "True slope near 0.55, 110 × 12": Line(OVERFITTED, 110, 12, (1.1, 0.5), {"level": -0.6}),
    "True slope near 0.67, 400 × 12": Line(OVERFITTED, 400, 12, (0.62, 0.44)),
    "True AUC 0.67 (Gini 0.2), 150 × 6": Line(REJECTED, 150, 6, (0.65, 0.37), {"level": -0.8}),
    "A missed interaction, 3,000 × 6": Line(UNREADY, 3000, 6, (0.8, 0.5), {"extra": interaction}),
    "A missed curve, 3,000 × 6": Line(UNREADY, 3000, 6, (0.8, 0.5), {"extra": curve}),
    "New data, well calibrated, 300 events": Line(HELD, 1200, 5, (1, 0.7), off=(1, 1, False)),
    "The same, with the event turned round": Line(HELD, 1200, 5, (1, 0), off=(1, 1, True)),
    "New data, O/E 0.7": Line(FAILED, 1200, 5, (1, 0.7), off=(0.7, 1, False)),
    "O/E 0.7, with the event turned round": Line(FAILED, 1200, 5, (1, 0), off=(0.7, 1, True)),
    "New data, slope 0.6": Line(FAILED, 1200, 5, (1, 0.7), off=(1, 0.6, False)),
    "Slope 0.6, with the event turned round": Line(FAILED, 1200, 5, (1, 0), off=(1, 0.6, True)),
    "New data, a weak model, well calibrated": Line(HELD, 1400, 5, (0.5, 0.3), off=(1, 1, False)),
}


def world_of(line: Line, family: str) -> World | None:
    """None where the line has no meaning for the family."""
    turned = line.off and line.off[2]
    if (family == "logistic" and "dispersion" in line.world) or (family == "poisson" and turned):
        return None
    world = World(family, line.predictors, line.signal[family == "poisson"], **line.world)
    return replace(world, level=-1.3 if family == "logistic" else -1.63) if line.off else world


def data_and_keys(line: Line, world: World, random: Random) -> tuple[pd.DataFrame, dict[str, Any]]:
    frame, mean = world.sample(random, line.rows)
    if not line.off:
        return frame, {"model": world.keys}
    (ratio, slope, turned), family = line.off, FAMILIES[world.family]
    eta = family.link(mean) / slope
    predicted = family.mean(
        eta + brentq(lambda shift: ratio * family.mean(eta + shift).mean() - mean.mean(), -9, 9)
    )
    frame = (
        frame.assign(y=1 - frame.y, predicted=1 - predicted) if turned else frame.assign(predicted=predicted)
    )
    return frame, {"model": world.keys, "existing": {"predictions": "predicted"}}


def answers(title: str, family: str, seed: int) -> list[bool]:
    line, job = LINES[title], Job(threads=1)
    frame, keys = data_and_keys(
        line, world_of(line, family), np.random.default_rng([seed, list(LINES).index(title)])
    )
    study = study_for(frame, seed=seed, **keys, **QUICK)
    results = run(study, prepare(study, dataset_of(frame), job), job)
    return [asked(results) for asked in line.asks.values()]


def main(words: list[str], runs: int) -> None:
    print_head("Truth, and rows × predictors", "How often", "Logistic", "Poisson")
    with ProcessPoolExecutor() as pool:
        for title, line in LINES.items():
            if words and not any(word in title for word in words):
                continue
            cells = []
            for family in FAMILIES:
                found = (
                    pool.map(partial(answers, title, family), range(runs), chunksize=10)
                    if world_of(line, family)
                    else None
                )
                cells.append(
                    "; ".join(f"{share:.1%}" for share in np.mean(list(found), axis=0)) if found else ""
                )
            print_row(title, "; ".join(line.asks), *cells)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*")
    parser.add_argument("--runs", type=int, default=200)
    options = parser.parse_args()
    main(options.words, options.runs)
