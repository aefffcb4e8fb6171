"""Step 3: which sections to run. Its page lists their catalogue, so it waits for the pool to import that."""

from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.commands import StepCommands
from logitcheck.gui.steps.empty_page import empty_page
from logitcheck.gui.widgets.layout import Holder
from logitcheck.gui.workers import libraries
from logitcheck.gui.workers.pool import Worker


class RunStep(Holder):
    def __init__(self, document: Document, commands: StepCommands) -> None:
        super().__init__()
        self._document, self._commands = document, commands
        if libraries.are_loaded(libraries.FOR_RUN_STEP):
            self._show_page()
        else:
            self.hold(empty_page("One moment…", "The options of the run will appear here."))
            Worker(self).start(
                lambda job, post: libraries.need(libraries.FOR_RUN_STEP),
                lambda _: self._show_page(),
                lambda error: self.hold(empty_page("The options could not be shown", str(error))),
            )

    def _show_page(self) -> None:
        from logitcheck.gui.steps.run.page import run_page

        self.hold(run_page(self._document, self._commands))
