"""Step 4: the list of sections beside the one being read."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QWidget

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted
from logitcheck.analysis.results import Conclusion, Section, Table
from logitcheck.analysis.study.edits import SetOption
from logitcheck.analysis.study.remedy import Remedy
from logitcheck.gui.state.document import Document
from logitcheck.gui.state.runner import Runner
from logitcheck.gui.steps.commands import StepCommands
from logitcheck.gui.steps.empty_page import empty_page
from logitcheck.gui.steps.results.summary import Leads, summary_view
from logitcheck.gui.steps.results.threshold import ThresholdSlider
from logitcheck.gui.widgets.blocks import block_view
from logitcheck.gui.widgets.buttons import OptionalButton, action_button, button
from logitcheck.gui.widgets.controls import declared
from logitcheck.gui.widgets.findings import callout, refusal_view
from logitcheck.gui.widgets.layout import Holder, Item, centred, line, panel, row, scrolled, stack
from logitcheck.gui.widgets.properties import named, styled
from logitcheck.gui.widgets.text import Label


def report_buttons(commands: StepCommands) -> list[Item]:
    others = button("Other formats   ")
    menu = QMenu(others)
    menu.addActions([action for suffix, action in commands.exports.items() if suffix != ".pdf"])
    others.setMenu(menu)
    pdf = action_button("Export PDF…", commands.exports[".pdf"], "primary")
    return [action_button("Report details…", commands.details), others, pdf]


class ResultsStep(QWidget):
    def __init__(self, document: Document, runner: Runner, commands: StepCommands) -> None:
        super().__init__()
        self._runner, self._commands = runner, commands
        self._document = document
        self._sections: list[Section] = []
        self._picked: str | None = None  # the section that the user chose during this run
        self._shown: Section | None = None

        self._contents = named(styled(QListWidget(), "contents"), "Sections")
        self._contents.setWordWrap(True)
        self._contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._contents.currentRowChanged.connect(self._pick)
        self._contents.clicked.connect(lambda index: self._pick(index.row()))
        self._page = Holder()
        self._run_name = Label(role="muted")
        keeping = row(
            action_button("Keep this run…", commands.keep), action_button("Compare…", commands.compare)
        )
        side = panel(self._contents, self._run_name, keeping)
        side.setFixedWidth(max(240, keeping.minimumSize().width()))
        uses = [commands.new_data, commands.calculate, commands.score, commands.save_model]
        self._body = panel(row(side, stack(row(*map(OptionalButton, uses), None), self._page), gap=14))
        self._problem = Holder()
        again = line(Label(_STALE), action_button("Run again", commands.run))
        self._stale = callout("too_little_data", "Out of date", again)
        self._empty = empty_page(
            "No results yet",
            "Open your data, choose an outcome and its predictors, and press Run.",
            action_button("Run", commands.run, "primary"),
        )
        self._waiting = empty_page("Fitting the model…", "Each section appears here as it finishes.")
        layout = stack(self._problem, self._stale, self._body, self._empty, self._waiting, margin=14)
        for index in range(2, layout.count()):
            layout.setStretch(index, 1)
        self.setLayout(layout)

        runner.started.connect(self._forget_pick)
        runner.changed.connect(self._redraw)
        self._redraw()

    def _forget_pick(self) -> None:
        self._picked = None

    def _pick(self, index: int) -> None:
        self._turn_to(self._sections[index].id)

    def _turn_to(self, section: str) -> None:
        self._picked = section
        self._redraw()

    def _redraw(self) -> None:
        runner, sections, problem = self._runner, self._runner.sections, self._runner.problem
        if sections != self._sections:
            self._sections = sections
            with QSignalBlocker(self._contents):
                self._contents.clear()
                for section in sections:
                    self._contents.addItem(_entry(section))
        index = next((index for index, section in enumerate(sections) if section.id == self._picked), 0)
        with QSignalBlocker(self._contents):
            self._contents.setCurrentRow(index)
        self._open(sections[index] if sections else None)
        self._problem.hold(self._refusal(problem) if problem else None)
        self._stale.setVisible(runner.stale)
        name = runner.latest.name if runner.latest and not runner.worker.busy else ""
        self._run_name.say(name and f"Kept as “{name}”")
        self._body.setVisible(bool(sections))
        self._empty.setVisible(not sections and not runner.worker.busy)
        self._waiting.setVisible(not sections and runner.worker.busy)
        for each in self._page.findChildren(QPushButton):
            if each.property("role") == "remedy":  # it would undo the changes made since
                each.setEnabled(not runner.stale)

    def _refusal(self, problem: InputError) -> QWidget:
        has_file = self._document.study.external.file and self._commands.new_data.isVisible()
        more = (
            [row(action_button("Look at the new data…", self._commands.new_data), None)] if has_file else []
        )
        return refusal_view("The run stopped", problem, self._runner.apply_remedy, *more)

    def _adopt(self, threshold: float) -> None:
        """Beside the user's own thresholds, of which the oldest gives way when they are too many."""
        own, section = self._document.study.decision.thresholds, self._picked
        thresholds = list(dict.fromkeys([*own, threshold]))[
            -declared(("decision", "thresholds"))[0].max_length :
        ]
        self._runner.apply_remedy(Remedy("", SetOption("decision.thresholds", thresholds)))
        self._picked = section

    def _open(self, section: Section | None) -> None:
        if section != self._shown:
            self._shown = section
            self._page.hold(self._section_page(section) if section else None)

    def _section_page(self, section: Section) -> QWidget:
        if any(isinstance(block, Conclusion) for block in section.blocks):
            titles = {each.id: each.title for each in self._sections}
            leads = Leads(titles, self._turn_to, self._runner.apply_remedy, self._commands.new_data)
            content = summary_view(section, leads)
        else:
            content = self._section_view(section)
        return panel(scrolled(section.title, content), role="card", margin=4)

    def _section_view(self, section: Section) -> QWidget:
        views = [block_view(block, self._runner.apply_remedy) for block in section.blocks]
        # Straight after the lead, where it is seen without scrolling.
        views[1:1] = [
            ThresholdSlider(it, self._adopt) for it in section.blocks if isinstance(it, Table) and it.scan
        ]
        column = centred(Label(section.title, "title"), *views, width=940)
        return panel(column, None, role="paper", margin=20)


_STALE = "Your choices or data have changed since these results were made. Run again before exporting."


def _entry(section: Section) -> QListWidgetItem:
    concerns = sum(finding.verdict == "concern" for finding in section.findings)
    return QListWidgetItem(section.title + (f"\n⚠ {counted(concerns, 'concern')}" if concerns else ""))
