"""The runs that the user keeps: naming them, comparing them and going back to one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from logitcheck.analysis.formats import listed
from logitcheck.analysis.saving.project import Run
from logitcheck.gui.state.runner import Runner
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.blocks import block_view
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.layout import Holder, Item, line, panel, row, scrolled, stack
from logitcheck.gui.widgets.properties import named
from logitcheck.gui.widgets.text import Label

_ONE_RUN = "Change the model and run it again, and the two will stand side by side."
_UNNAMED = "Latest run (not kept)"


def keep_latest(parent: QWidget, runner: Runner) -> None:
    if runner.latest:
        _name(parent, runner, runner.latest)


def _name(parent: QWidget, runner: Runner, run: Run) -> None:
    prompt = "A name for this run. Later runs can then be compared with it."
    if name := dialogs.ask_name(parent, "Name the run", prompt, run.name or f"Model {len(runner.kept) + 1}"):
        runner.keep(run, name)


class RunsDialog(QDialog):
    def __init__(self, parent: QWidget, runner: Runner) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare runs")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._runner = runner
        self._shown: list[Run] = []
        self._page = Holder()
        page = scrolled("Comparison of runs", panel(self._page, None, role="paper", margin=16))
        self.setLayout(stack(page, row(None, button("Close", self.accept, "primary")), gap=12, margin=14))
        self.resize(980, 600)
        runner.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        from logitcheck.analysis.comparison import compare  # loaded with the first results

        latest = self._runner.latest
        runs = [*self._runner.kept, *([latest] if latest and not latest.name else [])]
        if runs != self._shown:
            self._shown = runs
            section = compare({run.name or _UNNAMED: run.results for run in runs})
            advice = _ONE_RUN if len(runs) < 2 else ""
            views = [block_view(block, self._runner.apply_remedy) for block in section.blocks]
            entries = [Label("The runs", "heading"), *map(self._entry, runs)]
            self._page.hold(panel(Label(section.title, "title"), Label(advice, "lead"), *views, *entries))

    def _entry(self, run: Run) -> Item:
        name, model = run.name or _UNNAMED, run.results.study.model
        actions = {"Keep…": partial(_name, self, self._runner, run)}
        if run.name:
            actions = {
                "Go back to it": partial(self._return_to, run),
                "Rename…": actions["Keep…"],
                "Remove": partial(self._discard, run),
            }
        buttons = [named(button(words, act, "link"), f"{words} {name}") for words, act in actions.items()]
        terms = listed([*model.predictors, *map(" × ".join, model.interactions)], 12)
        about = Label(f"{model.outcome} from {terms}" if terms else model.outcome, "muted")
        return line(stack(Label(name, "strong"), about, gap=0), *buttons)

    def _return_to(self, run: Run) -> None:
        self._runner.return_to(run)
        self.accept()

    def _discard(self, run: Run) -> None:
        if dialogs.confirm(self, f"Remove “{run.name}” from this project? This cannot be undone.", "Remove"):
            self._runner.discard(run)
