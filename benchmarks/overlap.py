"""How often a model's own rows are recognised, how often strangers are accused, and what a sketch tells.

Usage: python benchmarks/overlap.py [rates] [privacy] [cost] [--runs N]
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from common import cohort, dataset_of, print_head, print_row, seconds, task_for
from scipy.special import expit

from logitcheck.analysis.job import Job
from logitcheck.analysis.scoring.applied import Applied
from logitcheck.analysis.scoring.overlap import with_sketch
from logitcheck.analysis.scoring.row_keys import Lines, joined
from logitcheck.analysis.tasks.development import Development
from logitcheck.analysis.tasks.prepare import prepare

JOB = Job(threads=1)
ROWS = 600
Random = np.random.Generator
KINDS: dict[str, dict[str, Any]] = {
    "Measurements": {},
    "Rare events": {},
    "Counts with exposure": {"family": "poisson", "exposure": "years"},
    "Trials": {"trials": "trials"},
    "Weights": {"weights": "weight"},
    "Subjects × 4 rows": {"subject": "id"},
    "Selection keeps one yes/no": {"selection": "backward", "selection_p": 0.001},
    "Age and 4 yes/no": {},
    "10 yes/no, missed interaction": {},
    "2 yes/no": {},
}


def settings(random: Random, kind: str, rows: int, shift: float = 0) -> pd.DataFrame:
    """Everything but the outcome. IDs start at 1 in every table."""
    visits = 4 if kind.startswith("Subjects") else 1
    x = random.normal(-shift / 2, 1 - shift / 2, (rows // visits, 10)).repeat(visits, axis=0)
    columns = {
        "Age and 4 yes/no": [np.rint(50 + 10 * x[:, 0]), *(x[:, 1:5].T > 0.5)],
        "10 yes/no, missed interaction": list(x.T > 0.4),
        "2 yes/no": list(x[:, :2].T > 0),
    }.get(kind, [x[:, 0], x[:, 1] > 0, x[:, 2], x[:, 3]])
    frame = pd.DataFrame({f"x{index}": column for index, column in enumerate(columns)}).astype(float)
    eta = 1.2 * frame.x1 - (4 if kind == "Rare events" else 1.5)
    if "missed" in kind:
        eta += 2 * (frame.x2 != frame.x3) - 1
    elif not kind.startswith("Selection"):
        eta += 0.6 * (x[:, 0] > 0 if kind.startswith("2") else x[:, 0])
    sizes = {name: random.integers(1, 6, rows) for name in ("trials", "weight", "years")}
    return frame.assign(id=1 + np.arange(rows) // visits, eta=eta, **sizes)


def observed(random: Random, kind: str, frame: pd.DataFrame) -> pd.DataFrame:
    if kind.startswith("Counts"):
        y = random.poisson(np.exp(frame.eta) * frame.years)
    else:
        y = random.binomial(frame.trials if kind == "Trials" else 1, expit(frame.eta))
    return frame.assign(y=y)


def both_ways(task: Development, file: Path, frame: pd.DataFrame) -> tuple[Applied, Applied]:
    """As a second file, and against the model file."""
    used = [name for name in frame if name.startswith("x") or name in ("y", "id")]
    roles = (task.study.model.trials, task.study.model.weights, task.study.model.exposure)
    dataset = dataset_of(frame[[*used, *filter(None, roles)]].reset_index(drop=True))
    second = Development(task.study.changed({"external": {"file": "new"}}), task.prepared, JOB, dataset)
    return second.external, prepare(task.study.changed({"existing": {"file": str(file)}}), dataset, JOB).model


def rates(runs: int) -> None:
    own: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    strangers: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "a.model.json"
        for index, (kind, model) in enumerate(KINDS.items()):
            for run in range(runs):
                random = np.random.default_rng([index, run])
                old, new = (observed(random, kind, settings(random, kind, ROWS)) for _ in range(2))
                task = task_for(old, JOB, model=model)
                file.write_bytes(msgspec.json.encode(task.saved))
                later = new.assign(id=new.id + ROWS)
                with_own = {
                    "All, shuffled": old.sample(frac=1, random_state=run),
                    "Half, to 3 decimals": old[: ROWS // 2].round(3),
                    "40 rows": pd.concat([old[old.y > 0][:1], old[old.y == 0][:1], old[-38:]]),
                    "All and as many new": pd.concat([old, later]),
                    "A fifth of 600": pd.concat([old[:120], later[120:]]),
                }
                without = {
                    "600 new": new,
                    "40 new": pd.concat([new[new.y > 0][:1], new[new.y == 0][:1], new[-38:]]),
                    "3,000 from a narrower population": observed(
                        random, kind, settings(random, kind, 3000, 1)
                    ),
                    "Same settings, new outcomes": observed(random, kind, old),
                }
                for name, frame in with_own.items():
                    own[kind][name].append([not each.is_new for each in both_ways(task, file, frame)])
                for name, frame in without.items():
                    strangers[kind][name].append([_is_accused(each) for each in both_ways(task, file, frame)])
    for title, table in (("Recognised", own), ("Wrongly accused", strangers)):
        print_head(f"{title}, % (second file / model file)", *table["Trials"])
        for kind, cases in table.items():
            print_row(
                kind, *("{:.3g} / {:.3g}".format(*100 * np.mean(each, axis=0)) for each in cases.values())
            )


def _is_accused(applied: Applied) -> bool:
    return any(finding.kind == "own_rows" for finding in applied.findings)


def privacy(runs: int) -> None:
    """What someone learns who holds the file and one person's exact values."""
    marked = defaultdict(list)
    for run in range(runs):
        people = cohort(2 * ROWS, 6, run)
        sketch = task_for(people[:ROWS], JOB).saved.sketch
        design = task_for(people, JOB).design
        lines = Lines(design.sample, design.values)
        keys = lines.keys(sketch.cells)
        true, other = (sketch.marks(joined(keys, events)) for events in (lines.events, 1 - lines.events))
        marked["In the data"].append(true[:ROWS].mean())
        marked["In the data, with the other outcome"].append(other[:ROWS].mean())
        marked["Not in the data"].append(true[ROWS:].mean())
    print_head("Person", "Their bit is set")
    for name, shares in marked.items():
        print_row(name, f"{np.mean(shares):.1%}")


def cost(runs: int) -> None:
    print_head("Rows × predictors", "Making the sketch, ms")
    for rows, predictors in ((1000, 10), (1_000_000, 10)):
        task = task_for(cohort(rows, predictors))
        made = task.saved, task.design, task.predictions
        print_row(f"{rows:,} × {predictors}", f"{1000 * seconds(lambda made=made: with_sketch(*made)):.3g}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rates, privacy, cost)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments.runs)
