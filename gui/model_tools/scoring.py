"""Adds the model's prediction to every row of a file."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.errors import InputError
from logitcheck.analysis.formats import counted
from logitcheck.analysis.job import Job
from logitcheck.analysis.saving.study_paths import protect_inputs
from logitcheck.analysis.scoring.cases import Scores, score_file
from logitcheck.analysis.scoring.saved import SavedModel
from logitcheck.analysis.study.choices import Study
from logitcheck.gui.model_tools.other_file import OtherFileDialog
from logitcheck.gui.steps.variables import requirements
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.buttons import button, file_button
from logitcheck.gui.widgets.findings import callout
from logitcheck.gui.widgets.layout import Holder, line, row
from logitcheck.gui.widgets.progress import Progress
from logitcheck.gui.widgets.text import Label
from logitcheck.gui.workers import libraries
from logitcheck.gui.workers.pool import Post, Worker
from logitcheck.report.export import check_destination, save_scores

_PURPOSE = "A copy of this file is saved, with the prediction for each row and its 95% interval."
_MOST_NOTES = 6


class ScoringDialog(OtherFileDialog):
    def __init__(self, parent: QWidget, saved: SavedModel, study: Study) -> None:
        wanted = requirements.of_saved(saved)
        if saved.exposure:
            wanted[saved.exposure] = requirements.Requirement(numeric=True, optional=True)
        super().__init__(parent, "Score a file", _PURPOSE, wanted, study.data, every_row=True)
        self._saved, self._study = saved, study
        self._worker = Worker(self, "Scoring")
        self._outcome = Holder()
        self._savers = [
            button("Save as CSV…", partial(self._score, ".csv")),
            button("Save as Excel…", partial(self._score, ".xlsx"), "primary"),
        ]
        self.end_with(
            self._outcome, Progress(self._worker), row(None, button("Close", self.reject), *self._savers)
        )
        self.changed.connect(self._enable)
        self._worker.changed.connect(self._enable)
        self.file.changed.connect(self._outcome.hide)

    def _enable(self) -> None:
        for each in self._savers:
            each.setEnabled(self.matched and not self._worker.busy)

    def _score(self, suffix: str) -> None:
        study, dataset = self.file.study, self.file.table
        stem = f"{Path(dataset.origin.name).stem} scored"
        if not (path := dialogs.file_with_suffix(self, "Save the scores", stem, suffix)):
            return

        def work(job: Job, post: Post) -> Scores:
            protect_inputs(path, study, self._study)
            check_destination(path, [suffix])
            libraries.need(["report.rows"])
            scores = score_file(
                self._saved, self.usable(study, dataset), study.external.match, job.part(0, 0.1)
            )
            save_scores(scores.frame, path, job.part(0.1, 1))
            return scores

        self._outcome.hide()
        self._worker.start(work, partial(self._summarise, path), self._refuse)

    def _summarise(self, path: Path, scores: Scores) -> None:
        rows = len(scores.frame)
        notes = [f"{note} ({counted(count, 'row')})." for note, count in scores.notes.items()]
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = ["The file’s Note column has the rest."]
        words = Label(" ".join([f"Scored {scores.scored:,} of {counted(rows, 'row')}.", *notes]))
        body = line(words, file_button("Open the file", path))
        self._outcome.hold(callout("too_little_data" if notes else "no_concern", f"Saved {path.name}", body))

    def _refuse(self, error: InputError) -> None:
        self._outcome.hold(callout("concern", "Not saved", Label(str(error))))
