"""Time, memory and responsiveness while a large CSV file loads: python benchmarks/reading.py [ROWS]"""

import resource
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from logitcheck.analysis.data.load import load
from logitcheck.analysis.job import Cancelled, Job
from logitcheck.analysis.study.choices import Data


def write(path: str, rows: int) -> None:
    """20 columns: an identifier, 12 measurements with gaps, 3 counts and 4 categories."""
    random = np.random.default_rng(1)
    columns = {"id": np.arange(rows)}
    for n in range(12):
        columns[f"measure_{n}"] = pa.array(
            random.normal(50, 10, rows).round(4), mask=random.random(rows) < 0.01
        )
    for n in range(3):
        columns[f"count_{n}"] = random.poisson(20, rows)
    for n in range(4):
        columns[f"group_{n}"] = random.choice(["North", "South", "East", "Zürich"], rows)
    pyarrow.csv.write_csv(pa.table(columns), path, pyarrow.csv.WriteOptions(quoting_style="none"))


def watch(path: str, cancel_after: float = float("inf")) -> tuple[float, float]:
    """The seconds that a load takes, and the longest that it holds up another thread."""
    job = Job()

    def work() -> None:
        with suppress(Cancelled):
            load(Data(file=path), job)

    worker = threading.Thread(target=work)
    ticks = [time.perf_counter()]
    worker.start()
    while worker.is_alive():
        worker.join(0.01)
        ticks.append(time.perf_counter())
        if ticks[-1] - ticks[0] > cancel_after:
            job.cancel()
    return ticks[-1] - ticks[0], np.diff(ticks).max()


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.csv")
        # Written by another process, whose memory does not count.
        subprocess.run([sys.executable, __file__, str(rows), path], check=True)
        seconds, stall = watch(str(path))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        moments = seconds * np.arange(0.1, 0.9, 0.1)
        delay = max(watch(str(path), moment)[0] - moment for moment in moments)
        print(f"{rows:,} rows × 20 columns, {path.stat().st_size / 1e6:.0f} MB")
        print(f"load {seconds:.2f} s, peak {peak / 1e9:.2f} GB")
        print(f"longest stall {stall:.2f} s, slowest Cancel {delay:.2f} s")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        write(sys.argv[2], int(sys.argv[1]))
    else:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
