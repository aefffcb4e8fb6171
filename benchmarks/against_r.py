"""Logitcheck beside R on the same data, in one run.

Usage: python benchmarks/against_r.py [--rscript PATH]
It needs ../shared, and R with the packages that ../shared/README.md lists.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from common import afresh, cohort, print_head, print_row, seconds, task_for

from logitcheck.analysis.fitting.profile import profile_limits
from logitcheck.analysis.fitting.term_tests import term_tests

HERE = Path(__file__).resolve().parent
SHARED = HERE.parents[1] / "shared"
SHAPES = [(400, 5), (2000, 60), (10_000, 20), (100_000, 30)]


def r_times(rscript: str, script: Path, frame: pd.DataFrame, *task: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder, "data.csv"), index=False)
        return json.loads(
            subprocess.run([rscript, script, *task, file], check=True, capture_output=True).stdout
        )


def per_resample(frame: pd.DataFrame, kind: str, **change: Any) -> float:
    """Milliseconds at the default number of repeats, with the full fit and all set-up counted in."""
    ready = task_for(frame, **change)
    total = seconds(lambda: getattr(afresh(ready), kind))
    return 1000 * total / getattr(ready.study, kind).repeats


def compare(title: str, ours: float, *theirs: float) -> None:
    print_row(
        title, f"{ours:.3g}", *(cell for peer in theirs for cell in (f"{peer:.4g}", f"{peer / ours:.0f}×"))
    )


def resampling(rscript: str) -> None:
    print_head("ms per resample", "Logitcheck", "glm or rms", "Ratio", "Tuned loop", "Ratio")
    for rows, predictors in SHAPES:
        frame = cohort(rows, predictors)
        peers = r_times(rscript, SHARED / "peers" / "time_peers.R", frame)
        shape = f"{rows:,} × {predictors}"
        compare(f"Splits, {shape}", per_resample(frame, "splits"), peers["split_glm"], peers["split_tuned"])
        compare(
            f"Bootstrap, {shape}",
            per_resample(frame, "bootstrap"),
            peers["bootstrap_rms"],
            peers["bootstrap_tuned"],
        )


def other_work(rscript: str) -> None:
    def peer(task: str, frame: pd.DataFrame) -> float:
        return r_times(rscript, HERE / "peers.R", frame, task)[task]

    print_head("ms", "Logitcheck", "R", "Ratio")
    frame = cohort(2000, 20)
    ours = per_resample(frame, "bootstrap", model={"selection": "backward"})
    compare("Bootstrap draw with backward selection, 2,000 × 20", ours, peer("backward", frame))
    endometrial = pd.read_csv(SHARED / "reference/data/endometrial.csv")[["HG", "NV", "PI", "EH"]]
    for title, frame in {
        "endometrial": endometrial.set_axis(["y", "x1", "x2", "x3"], axis=1),
        "1,000 × 10": cohort(1000, 10),
    }.items():
        ours = per_resample(frame, "bootstrap", model={"estimator": "firth"})
        compare(f"Bootstrap draw with Firth’s method, {title}", ours, peer("firth", frame))
    frame = cohort(10_000, 20)
    task = task_for(frame)
    compare(
        "Profile intervals, 10,000 × 20",
        1000 * seconds(lambda: profile_limits(task.fit, task.job)),
        peer("profile", frame),
    )
    claims = pd.read_csv(SHARED / "reference/data/car_claims.csv")
    factors = ("level " + claims[["agecat", "area", "veh_body", "veh_age", "gender"]].astype(str)).astype(
        "category"
    )
    frame = pd.concat([claims.numclaims.rename("y"), claims.exposure, factors.add_prefix("x")], axis=1)
    task = task_for(frame, model={"family": "poisson", "exposure": "exposure"})
    ours = seconds(lambda: term_tests(afresh(task).regression.candidate, task.job))
    compare("All term tests on car_claims", 1000 * ours, peer("drop1", frame))


def main(rscript: str) -> None:
    resampling(rscript)
    other_work(rscript)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--rscript", default="Rscript")
    main(parser.parse_args().rscript)
