"""Kills the window while it saves and while it runs, and checks that no work is lost.

    python benchmarks/crashes.py [TIMES]

Each victim opens the project, makes a choice, and then saves or runs over and over until it is killed.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.analysis.job import Job
from logitcheck.analysis.saving.project_file import read_project
from logitcheck.analysis.study import edits
from logitcheck.gui.shell.window import Window
from logitcheck.gui.workers.pool import Worker


def wait(until: Callable[[], object]) -> None:
    while not until():
        loop = QEventLoop()
        QTimer.singleShot(2, loop.quit)
        loop.exec()


def settle(window: Window) -> None:
    wait(lambda: not any(worker.busy for worker in window.findChildren(Worker)))


def victim(project: Path, during: str, seed: int) -> None:
    window = Window()
    window.projects.open(project)
    settle(window)
    window.document.change(edits.SetOption("seed", seed), edits.SetOption("splits.repeats", 100_000))
    wait(lambda: window.projects.recovery.up_to_date)
    worker, begin = (
        (window.projects.worker, window.projects.save)
        if during == "save"
        else (window.runner.worker, window.runner.start)
    )
    begin()
    wait(lambda: worker.busy)
    print("ready", flush=True)
    while True:
        wait(lambda: not worker.busy)
        begin()


def survives(project: Path, during: str, seed: int, delay: float) -> str:
    """Where the victim's choice was found afterwards. Anything lost raises an error."""
    before = read_project(project, project.parent, Job()).work
    with subprocess.Popen(
        [sys.executable, __file__, project, during, str(seed)], stdout=subprocess.PIPE
    ) as child:
        assert child.stdout and child.stdout.readline().strip() == b"ready"
        time.sleep(delay)
        child.kill()
    after = read_project(project, project.parent, Job()).work
    assert after.table.frame.equals(before.table.frame) and after.study.seed in (before.study.seed, seed)
    window = Window()
    if offered := list(window.projects.recovery.abandoned):
        window.projects.recover(*offered)
        settle(window)
        assert window.document.table.frame.equals(before.table.frame) and window.projects.path == project
    assert (window.document.study if offered else after.study).seed == seed
    window.projects.recovery.end()
    window.deleteLater()
    return "the project" if after.study.seed == seed else "the recovery copy"


def measure(project: Path, times: int) -> None:
    window = Window()
    window.commands.open_example(EXAMPLES["visits"])
    settle(window)
    window.projects.save_to(project)
    settle(window)
    dice, seeds = random.Random(1), iter(range(2, 10**6))
    for during, longest in (("save", 0.08), ("run", 2)):
        places = [survives(project, during, next(seeds), dice.uniform(0, longest)) for _ in range(times)]
        found = ", ".join(f"{places.count(place)} in {place}" for place in sorted(set(places)))
        print(
            f"Killed {times} times in a {during}: nothing lost. The last choice was found {found}.",
            flush=True,
        )


if __name__ == "__main__":
    application = QApplication([])
    if len(sys.argv) == 4:
        victim(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LOGITCHECK_HOME"] = folder
        measure(Path(folder, "work.logitcheck"), int(sys.argv[1]) if len(sys.argv) > 1 else 20)
