"""Makes the pictures in docs/images and docs/sample-report.pdf from the heart disease example.

    python scripts/screenshots.py [FOLDER]

With a folder, it writes every step and section there instead, in both themes, to be looked over.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QListWidget, QWidget

from logitcheck.analysis.data.examples import EXAMPLES
from logitcheck.analysis.study import edits
from logitcheck.gui.shell import app
from logitcheck.gui.shell.window import Window
from logitcheck.gui.widgets import theme
from logitcheck.gui.workers.pool import Worker, pool
from logitcheck.report.export import export

DOCS = Path(__file__).parent.parent / "docs"
IN_THE_DOCS = {"welcome", "data", "variables", "results", "calibration", "decision", "comparison", "typed"}


def settle(window: Window) -> None:
    """Until the work is done and the charts are drawn."""
    quiet = 0
    while quiet < 4:
        loop = QEventLoop()
        QTimer.singleShot(50, loop.quit)
        loop.exec()
        quiet = 0 if any(worker.busy for worker in window.findChildren(Worker)) else quiet + 1


def tour(window: Window) -> Iterator[tuple[str, QWidget]]:
    """The tutorial's path, with a name for each sight on it."""
    runner, example = window.runner, EXAMPLES["cohort"]
    yield "welcome", window
    window.commands.open_example(example)
    yield "data", window
    for step in ("Variables", "Run"):
        window.steps.go(step)
        yield step.lower(), window
    runner.start()
    yield "results", window
    contents = next(each for each in window.findChildren(QListWidget) if each.accessibleName() == "Sections")
    for index, section in list(enumerate(runner.sections))[1:]:
        contents.setCurrentRow(index)
        yield "rows" if section.id == "data" else section.id, window
    runner.keep(runner.latest, "Six predictors")
    window.document.change(edits.AddPredictors(("bmi",)))
    runner.start()
    settle(window)
    window.commands.compare.trigger()
    yield "comparison", (dialog := QApplication.activeModalWidget())
    dialog.close()
    window.commands.calculate.trigger()
    yield "calculator", (dialog := QApplication.activeModalWidget())
    dialog.close()
    published = {"age / 10": 0.8, "gender = Male": 0.5, "diabetes": 0.7}
    window.document.change(edits.ValidateModel(), edits.SetCoefficients(published, intercept=-7.0))
    window.steps.go("Variables")
    yield "typed", window
    window.show_manual("tutorial.md")
    yield (
        "manual",
        next(
            each
            for each in QApplication.topLevelWidgets()
            if each.windowTitle() == "Manual" and each.isVisible()
        ),
    )


def photograph(look: str, folder: Path, everything: bool) -> Window:
    theme.choose(look)
    window = Window()
    window.resize(1366, 700 if everything else 768)  # a small screen also has a title bar and a task bar
    window.show()
    for name, widget in tour(window):
        settle(window)
        if everything or name in IN_THE_DOCS:
            path = folder / (f"{look}-{name}.png" if everything else f"{name}.png")
            widget.grab().save(str(path))
            Image.open(path).convert("RGB").quantize(
                256, Image.Quantize.MAXCOVERAGE, 1, dither=Image.Dither.NONE
            ).save(path, optimize=True)
    for each in QApplication.topLevelWidgets():
        each.hide()
    window.projects.recovery.end()
    return window


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOGITCHECK_HOME"] = home  # so that no recent file shows
        application = app.application()
        folder = Path(sys.argv[1]) if sys.argv[1:] else DOCS / "images"
        folder.mkdir(parents=True, exist_ok=True)
        if sys.argv[1:]:
            for look in ("light", "dark"):
                photograph(look, folder, everything=True)
        else:
            window = photograph("light", folder, everything=False)
            export(window.runner.kept[0].results, DOCS / "sample-report.pdf")
        pool().waitForDone()
