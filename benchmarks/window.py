"""How quickly the window shows and answers, and the longest pause of its event loop, as Markdown rows.

    python benchmarks/window.py [ROWS]

ROWS is the size of the large file. It uses the display if there is one. Pauses are gaps between ticks of a
5 ms timer.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QTableView

from logitcheck.analysis.study import edits
from logitcheck.gui.shell import app
from logitcheck.gui.workers.libraries import preload
from logitcheck.gui.workers.pool import Worker, pool

if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

MODEL = edits.AssignRole("outcome", "y"), edits.AddPredictors(tuple(f"x{index}" for index in range(10)))
LAUNCH = """
import os
from logitcheck.gui.shell import app
app.Window.paintEvent = lambda *arguments: os._exit(0)
app.main(None)
"""
WRITE_DATA = """
import sys, numpy as np, pandas as pd
random = np.random.default_rng(1)
frame = pd.DataFrame(random.normal(size=(int(sys.argv[2]), 19)).round(3)).add_prefix("x")
frame["y"] = (random.random(len(frame)) < 1 / (1 + np.exp(1 - frame.x0 - frame.x1 / 2))).astype(int)
frame.to_csv(sys.argv[1], index=False)
"""


def launch() -> float:
    """From starting Python to the first paint."""
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", LAUNCH], check=True)
    return time.perf_counter() - began


def report(work: str, measured: str, target: str = "") -> None:
    print(f"| {work} | {measured} | {target} |", flush=True)


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder, self.window = folder, app.Window()
        self.window.show()
        self.wait(0.2)

    def idle(self) -> bool:
        return (
            not any(worker.busy for worker in self.window.findChildren(Worker))
            and not pool().activeThreadCount()
        )

    def watch(
        self, act: Callable[[], object], finished: Callable[[], bool] | None = None
    ) -> tuple[float, float]:
        """The seconds that it took, and those of the longest pause."""
        loop, timer = QEventLoop(), QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        ticks = [time.perf_counter()]

        def tick() -> None:
            ticks.append(time.perf_counter())
            if (finished or self.idle)():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        act()
        loop.exec()
        timer.stop()
        return ticks[-1] - ticks[0], max(later - earlier for earlier, later in pairwise(ticks))

    def wait(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.watch(bool, lambda: time.perf_counter() > end)

    def time(
        self,
        work: str,
        act: Callable[[], object],
        finished: Callable[[], bool] | None = None,
        within: str = "",
    ) -> None:
        seconds, pause = self.watch(act, finished)
        report(work, f"{seconds:.2f} s, longest pause {1000 * pause:.0f} ms", f"{within}pause < 100 ms")
        self.watch(bool)

    def cancel(self, work: str, act: Callable[[], object], worker: Worker, after: float) -> None:
        self.watch(act, lambda: worker.elapsed > after or self.idle())
        assert worker.busy, f"{work} ended before it could be cancelled"
        self.time(
            f"Cancel {work} after {after} s, until every thread rests", worker.cancel, within="< 0.5 s, "
        )

    def data(self, rows: int) -> Path:
        path = self.folder / f"{rows}.csv"
        subprocess.run([sys.executable, "-c", WRITE_DATA, path, str(rows)], check=True)
        return path

    def export(self, choosing: float = 0) -> None:
        """The seconds are those that the user spends in the file dialog."""
        self.window.exporter.start(
            self.window.runner.results, ".pdf", lambda: self.wait(choosing) or self.folder / "report.pdf"
        )

    def run_afresh(self, groups: int) -> None:
        """The PDF of new results is not drafted yet."""
        self.window.document.change(edits.SetOption("goodness_of_fit.groups", groups))
        self.watch(self.window.runner.start, lambda: self.window.runner.current is not None)

    def small(self) -> None:
        window, runner, path = self.window, self.window.runner, self.data(1000)
        self.time("Import the libraries", lambda: pool().start(preload))
        self.watch(lambda: window.document.open(path))
        self.watch(lambda: window.document.change(*MODEL))
        self.time("Run to all standard results, 1,000 × 10", runner.start, lambda: runner.current, "< 1 s, ")
        window.document.change(edits.SetOption("goodness_of_fit.groups", 8))
        self.time("Run again with one section’s option changed", runner.start, lambda: runner.current)
        self.export(choosing=2)
        self.time("Export the PDF, after 2 s in the file dialog", bool, within="< 3 s, ")
        self.run_afresh(groups=9)
        self.time("Export the PDF, with no time in the file dialog", self.export)
        if sys.platform == "linux":
            used = []
            for run in range(50):
                # So that nothing is reused.
                window.document.change(edits.SetOption("columns.x0.per", run + 2))
                self.watch(runner.start)
                used.append(resident_megabytes())
            report(
                "Memory after 10, 30 and 50 runs",
                ", ".join(f"{it:.0f} MB" for it in used[9::20]),
                "No growth",
            )

    def large(self, rows: int) -> None:
        window, path, project = self.window, self.data(rows), self.folder / "work.logitcheck"
        document, runner, projects = window.document, window.runner, window.projects
        self.time(f"Load {rows:,} × 20", lambda: document.open(path))
        preview = window.findChild(QTableView)
        bar, scrolling = preview.verticalScrollBar(), QTimer(interval=16)
        scrolling.timeout.connect(lambda: bar.setValue(bar.value() + bar.maximum() // 60 + 1))
        self.time("Scroll to the end in 60 jumps", scrolling.start, lambda: bar.value() == bar.maximum())
        scrolling.stop()
        self.time("Sort the preview", lambda: preview.sort(0, False))
        self.time("Show the variables", lambda: window.steps.go("Variables"))
        self.cancel("a load", lambda: document.open(path), document.loading, 0.05)
        self.time("Choose the outcome and 10 predictors", lambda: document.change(*MODEL))
        document.change(edits.SetOption("splits.repeats", 20), edits.SetOption("bootstrap.repeats", 20))
        self.time("Run with 20 splits and 20 draws", runner.start)
        self.time("Export its PDF", self.export)
        self.run_afresh(groups=9)
        self.cancel("an export", self.export, window.exporter.worker, 0.5)
        self.time("Save the project", lambda: projects.save_to(project))
        self.time("Open the project", lambda: projects.open(project))
        document.change(edits.SetOption("splits.repeats", 100_000))
        for after in (0.3, 2, 6):
            self.cancel("a run", runner.start, runner.worker, after)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LOGITCHECK_HOME"] = folder
        report("Work", "Measured", "Target")
        print("|---|---|---|")
        report("Launch, median of 5", f"{statistics.median(launch() for _ in range(5)):.2f} s", "< 0.7 s")
        application = app.application()
        for measure in (
            Bench.small,
            partial(Bench.large, rows=int(sys.argv[1]) if sys.argv[1:] else 100_000),
        ):
            measure(bench := Bench(Path(folder)))
            bench.window.projects.recovery.end()  # closing would ask about the unsaved run
            bench.window.hide()
