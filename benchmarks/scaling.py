"""How time and memory grow with the rows, and how awkward models fare. Each run has its own process.

Usage: python benchmarks/scaling.py [growth] [sizes] [kinds] [reports]
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from typing import Any

import numpy as np
import pandas as pd
from common import cohort, dataset_of, print_head, print_row, seconds, study_for

from logitcheck.analysis.job import Job
from logitcheck.analysis.run import run
from logitcheck.analysis.tasks.prepare import prepare
from logitcheck.report import pdf


def awkward(kind: str, rows: int, predictors: int) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A cohort changed in one way, and the model that goes with it."""
    random = np.random.default_rng(5)
    frame = cohort(rows, predictors, seed=7, intercept=-5.5 if kind == "rare events" else -1.5)
    match kind:
        case "all categorical":
            return frame.round().clip(-1, 1), {"categorical": list(frame)[1:]}
        case "rare levels":
            shares = 0.62 ** np.arange(16)
            return frame.assign(xf=random.choice(16, rows, p=shares / shares.sum())), {"categorical": ["xf"]}
        case "Poisson":
            years = random.lognormal(0, 1, rows)
            counts = random.poisson(years * np.exp(0.3 * frame.x0 - 1))
            return frame.assign(y=counts, years=years), {"family": "poisson", "exposure": "years"}
        case "events/trials":
            return frame.assign(y=random.binomial(50, 1 / (1 + np.exp(1 - frame.x0))), n=50), {"trials": "n"}
        case "subject IDs":
            return frame.assign(id=np.arange(rows) // 5), {"subject": "id"}
    others = {
        "splines": {"splines": {"x0": 5, "x2": 4}},
        "Firth": {"estimator": "firth"},
        "backward selection": {"selection": "backward"},
    }
    return frame, others.get(kind, {})


def measure(rows: int, predictors: int, kind: str, trace: bool, options: dict[str, Any]) -> dict[str, float]:
    """Seconds for each section and in all; or, if traced, the megabytes that each allocates at its peak."""
    import resource  # absent on Windows

    frame, model = awkward(kind, rows, predictors)
    study, dataset = study_for(frame, model=model, **options), dataset_of(frame)
    del frame
    found: dict[str, float] = {}
    if trace:
        tracemalloc.start()
    marks = [time.perf_counter()]

    def finished(name: str) -> None:
        marks.append(time.perf_counter())
        found[name] = tracemalloc.get_traced_memory()[1] / 1e6 if trace else marks[-1] - marks[-2]
        tracemalloc.reset_peak()

    prepared = prepare(study, dataset, Job())
    finished("checks and design")
    results = run(study, prepared, Job(), lambda section: finished(section.id))
    finished("summary")
    assert not [each for part in results.parts for each in part.findings if each.kind == "section_failed"]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return found | {"run": marks[-1] - marks[1], "first": marks[2] - marks[1], "GB": peak}


def apart(
    rows: int, predictors: int, kind: str = "", trace: bool = False, **options: Any
) -> dict[str, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measure, rows, predictors, kind, trace, options).result()


def growth() -> None:
    counts = [10_000, 100_000, 1_000_000]
    few = {"splits": {"repeats": 64}, "bootstrap": {"repeats": 64}}
    times = [apart(rows, 20) for rows in counts]
    peaks = [apart(rows, 20, trace=True, **few) for rows in counts]
    print_head("20 predictors", *(f"{rows:,} rows, s" for rows in counts), "Time grows", "Memory grows")
    for name in list(times[0])[:-3]:
        steps = (
            ", ".join(f"{large[name] / small[name]:.1f}×" for small, large in pairwise(each))
            for each in (times, peaks)
        )
        print_row(name, *(f"{each[name]:.3f}" for each in times), *steps)
    print_row("Whole run", *(f"{each['run']:.1f}" for each in times), "", f"peak {times[-1]['GB']:.2f} GB")


def sizes() -> None:
    print_head("All standard results", "Seconds", "First section", "Peak GB")
    fifty = {"splits": {"repeats": 50}, "bootstrap": {"repeats": 50}}
    for rows, predictors, options in [
        (1000, 10, {}),
        (100_000, 30, {}),
        (1_000_000, 20, {}),
        (10_000_000, 10, fifty),
    ]:
        found = apart(rows, predictors, **options)
        title = f"{rows:,} × {predictors}, 50 repeats" if options else f"{rows:,} × {predictors}"
        print_row(title, f"{found['run']:.2f}", f"{found['first']:.2f}", f"{found['GB']:.2f}")


def kinds() -> None:
    print_head("All standard results, seconds", "2,000 rows", "30,000 rows", "Slowest section")
    names = [
        "plain",
        "all categorical",
        "rare events",
        "rare levels",
        "Poisson",
        "events/trials",
        "splines",
        "Firth",
        "backward selection",
        "subject IDs",
    ]
    for kind, predictors in [*((name, 12) for name in names), ("wide", 150)]:
        small, large = (apart(rows, predictors, kind) for rows in (2000, 30_000))
        slowest = max(list(large)[:-3], key=large.__getitem__)
        print_row(
            f"{kind}, {predictors} predictors",
            f"{small['run']:.2f}",
            f"{large['run']:.1f}",
            f"{slowest}, {large[slowest]:.1f}",
        )


def reports() -> None:
    print_head("The standard PDF, 5 predictors", "Seconds", "MB")
    for rows in (400, 1_000_000):
        frame = cohort(rows, 5)
        study = study_for(frame, splits={"repeats": 20}, bootstrap={"repeats": 20})
        write = partial(pdf.write, run(study, prepare(study, dataset_of(frame), Job()), Job()))
        size = len(write())
        print_row(f"{rows:,} rows", f"{seconds(write, budget=5):.2f}", f"{size / 1e6:.2f}")


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {each.__name__: each for each in (growth, sizes, kinds, reports)}
    for part in sys.argv[1:] or parts:
        parts[part]()
