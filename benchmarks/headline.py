"""Bias and coverage of page one's figures, against the fitted model's true performance.

Usage: python benchmarks/headline.py [--runs N]
"""

import argparse

import numpy as np
from common import print_head, print_row, task_for
from truths import World

from logitcheck.analysis.job import Job

SETTINGS = {
    "Noise, 200 × 20": (World("logistic", 20, 0, -0.5), 200),
    "Signal, 200 × 20": (World("logistic", 20, 1.0, -0.7), 200),
    "Rare events, 2,000 × 15": (World("logistic", 15, 0.7, -3.9), 2000),
    "Overdispersed noise, 200 × 15 (Gini)": (World("poisson", 15, 0, 0.5, dispersion=1), 200),
    "Noise with selection, 200 × 10": (World("logistic", 10, 0, model={"selection": "backward"}), 200),
    "Weak signal, 150 × 4": (World("logistic", 4, 0.65, -0.7), 150),
    "Strong signal, 300 × 6": (World("logistic", 6, 2.5), 300),
    "Signal, 2,000 × 8": (World("logistic", 8, 1.0), 2000),
    "Counts, 300 × 10 (Gini)": (World("poisson", 10, 0.4, -0.5), 300),
    "Overdispersed counts, 1,000 × 6 (Gini)": (World("poisson", 6, 0.4, 0, dispersion=1), 1000),
}


def estimates(world: World, rows: int, runs: int) -> np.ndarray:
    """For each run: the concordance and then the slope, each as value, limits and truth."""
    random, job = np.random.default_rng(3), Job(threads=1)
    fresh, mean = world.sample(random, 10_000)
    values, found = {name: column.to_numpy() for name, column in fresh.items()}, []
    for run in range(runs):
        task = task_for(world.sample(random, rows)[0], job, seed=run, model=world.keys)
        truth, headline = world.population(task.saved.eta(values, len(mean), job), mean), task.headline
        slope = truth.calibration_line(job)[1].value
        found.append([[*headline.concordance, truth.concordance_value()], [*headline.slope, slope]])
    return np.transpose(found, (1, 2, 0))


def cells(value: np.ndarray, low: np.ndarray, high: np.ndarray, truth: np.ndarray) -> list[str]:
    known = np.isfinite(value + truth)  # a model that kept nothing has no slope
    covered = ((low <= truth + 1e-9) & (truth - 1e-9 <= high))[known]
    return [f"{truth[known].mean():z.3f}", f"{(value - truth)[known].mean():+z.3f}", f"{covered.mean():.1%}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=500)
    runs = parser.parse_args().runs
    print_head("Rows × predictors", "True AUC", "Bias", "Coverage", "True slope", "Bias", "Coverage")
    for title, (world, rows) in SETTINGS.items():
        print_row(title, *(cell for each in estimates(world, rows, runs) for cell in cells(*each)))
