"""How quickly the window shows, how soon Cancel takes effect, and the longest pause of its event loop.

    python benchmarks/window.py [ROWS]

It uses the display if there is one. Pauses are gaps between ticks of a 5 ms timer.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

LAUNCH = """
import os
from logitcheck.gui import app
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


def measure(folder: Path) -> None:
    from PySide6.QtCore import QEventLoop, Qt, QTimer
    from PySide6.QtWidgets import QTableView

    from logitcheck.gui import app
    from logitcheck.gui.libraries import preload
    from logitcheck.gui.tasks import Task, pool

    application = app.application()
    window = app.Window()
    window.show()
    application.processEvents()

    def watch(name: str, act: Callable[[], object], finished: Callable[[], bool]) -> None:
        loop, timer = QEventLoop(), QTimer(window, interval=5, timerType=Qt.TimerType.PreciseTimer)
        ticks = [time.perf_counter()]

        def tick() -> None:
            ticks.append(time.perf_counter())
            if finished():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        act()
        loop.exec()
        timer.stop()
        pause = max(later - earlier for earlier, later in pairwise(ticks))
        print(f"{name:<34}{ticks[-1] - ticks[0]:7.2f} s   longest pause {1000 * pause:4.0f} ms", flush=True)

    def idle() -> bool:
        return not any(task.busy for task in window.findChildren(Task)) and not pool().activeThreadCount()

    def cancel(name: str, act: Callable[[], object], task: Task, after: float) -> None:
        watch(f"{name}, begun", act, lambda: task.elapsed > after or idle())
        assert task.busy, f"{name} ended before it could be cancelled"
        watch(f"{name}, Cancel until threads rest", task.cancel, idle)

    document, runner, keeper, exporter = window.document, window.runner, window.keeper, window.exporter
    model = {"outcome": "y", "predictors": [f"x{index}" for index in range(10)]}
    watch("Import the libraries", lambda: pool().start(preload), idle)
    watch("Load", lambda: document.open(folder / "data.csv"), idle)
    bar = window.findChild(QTableView).verticalScrollBar()
    scrolling = QTimer(window, interval=16)
    scrolling.timeout.connect(lambda: bar.setValue(bar.value() + bar.maximum() // 60 + 1))
    watch("Scroll to the end in 60 jumps", scrolling.start, lambda: bar.value() == bar.maximum())
    scrolling.stop()
    watch("Sort the preview", lambda: window.findChild(QTableView).sort(0, False), idle)
    watch("Show the variables", lambda: window.steps.go("Variables"), idle)
    cancel("Load", lambda: document.open(folder / "data.csv"), document.loading, 0.05)
    watch("Choose 10 predictors", lambda: document.change({"model": model}), idle)
    document.change({"splits": {"repeats": 20}, "bootstrap": {"repeats": 20}})
    watch("Run with 20 splits and 20 draws", runner.start, idle)
    watch("Export PDF", lambda: exporter.start(runner.results, folder / "report.pdf"), idle)
    cancel("Export", lambda: exporter.start(runner.results, folder / "report.pdf"), exporter.task, 0.5)
    watch("Save the project", lambda: keeper.save_to(folder / "work.logitcheck"), idle)
    watch("Open the project", lambda: keeper.open(folder / "work.logitcheck"), idle)
    document.change({"splits": {"repeats": 100_000}})
    for after in (0.3, 2, 6):
        cancel("Run", runner.start, runner.task, after)
    watch("Undo", window.commands.undo.trigger, idle)
    keeper.recovery.end()  # closing would ask about the unsaved run


if __name__ == "__main__":
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LOGITCHECK_HOME"] = folder
        print(f"{'Launch, median of 5':<34}{statistics.median(launch() for _ in range(5)):7.2f} s")
        print(f"{rows:,} rows of 20 columns")
        subprocess.run([sys.executable, "-c", WRITE_DATA, Path(folder) / "data.csv", str(rows)], check=True)
        measure(Path(folder))
