"""A second file, joined to the first on a key column."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from logitcheck.analysis.data.dataset import Linked
from logitcheck.analysis.formats import counted, percent
from logitcheck.analysis.job import Job
from logitcheck.analysis.results import Table
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Data, Link, Study
from logitcheck.gui.state.columns import column_choices
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.data.preview import Preview
from logitcheck.gui.steps.data.reading import RefusalBanner, has_options, reading_fold
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.blocks import table_view
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.inputs import Combo
from logitcheck.gui.widgets.layout import Holder, panel, row, scrolled, stack
from logitcheck.gui.widgets.progress import Progress
from logitcheck.gui.widgets.text import Label
from logitcheck.gui.workers.loading import Request, file_options
from logitcheck.gui.workers.pool import Post, Worker, cancel_all, importing


class LinkPanel(Holder):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._comparing = Worker(self)
        document.loaded.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        linked, link = self._document.table.linked, self._document.study.data.link
        self._comparing.cancel()
        if linked and link:
            self.hold(self._summary(linked, link))
        else:
            advice = Label("Adds its columns, matching rows on an ID such as a patient number.", "muted")
            self.hold(panel(row(button("Link a second file…", self._choose), None), advice))

    def _summary(self, linked: Linked, link: Link) -> QWidget:
        matched, rows = int(linked.matched.sum()), len(linked.matched)
        words = (
            f"{linked.origin.name} adds {counted(len(linked.columns), 'column')}. Matching on {link.key} "
            f"found {matched:,} of {counted(rows, 'row')} ({percent(matched / rows)})."
        )
        compare = button("Compare matched and unmatched rows…", self._compare)
        compare.setEnabled(matched < rows)
        change = button("Change…", lambda: LinkDialog(self, self._document, link).open(), "link")
        unlink = button("Unlink", lambda: self._unlink(linked), "link")
        return panel(Label(words), row(compare, None), row(change, unlink, None))

    def _choose(self) -> None:
        if path := dialogs.data_file(self, "Choose the second file"):
            LinkDialog(self, self._document, Link(file=str(path))).open()

    def _unlink(self, linked: Linked) -> None:
        self._document.change(edits.UnlinkFile(tuple(linked.columns)))

    def _compare(self) -> None:
        dataset, study = self._document.table, self._document.study
        title = "Matched and unmatched rows"

        def work(job: Job, post: Post) -> Table:
            with importing:
                from logitcheck.analysis.drafting.characteristics import link_comparison
            return link_comparison(dataset, study)

        def show(table: Table) -> None:
            page = scrolled(title, panel(table_view(table), None))
            page.setMinimumHeight(420)
            dialogs.show_sheet(self, title, page, width=820)

        self._comparing.start(work, show, lambda error: dialogs.tell(self, title, str(error)))


class LinkDialog(QDialog):
    """Previews the second file by itself, and stays open until the link has been made."""

    def __init__(self, parent: QWidget, document: Document, link: Link) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Link {Path(link.file).name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._link = document, link
        self._second = second = Document(self)
        self._linking = False
        self._key, self._linked_key = Combo("Key in your data"), Combo("Key in the second file")
        self._reading = Holder()
        self._complaint = Label(role="concern_word")
        self._confirm = button("Link the files", self._submit, "primary")
        keys = panel(
            Label("Which column says that two rows are the same case?", "heading"),
            Label("In your data"),
            self._key,
            Label("In the second file"),
            self._linked_key,
            self._complaint,
            self._reading,
            None,
        )
        body = row(Preview(second), scrolled("Keys", keys, 340), gap=16)
        buttons = row(None, button("Cancel", self.reject), self._confirm)
        progress = map(Progress, (second.loading, document.loading))
        self.setLayout(stack(RefusalBanner(second), body, *progress, buttons, gap=12, margin=18))
        self.resize(980, 560)

        self._key.picked.connect(self._enable)
        self._linked_key.picked.connect(self._enable)
        second.loaded.connect(self._offer_keys)
        second.loading.changed.connect(self._enable)
        document.loading.changed.connect(self._conclude)
        second.load(Request(Study(data=Data(**file_options(link)))))

    def done(self, result: int) -> None:
        cancel_all(self)
        if self._linking:
            self._linking = False
            self._document.loading.cancel()
        super().done(result)

    def _offer_keys(self) -> None:
        first, second, link = self._document.table, self._second.table, self._link
        added = first.linked.columns if first.linked else ()
        ours = {name: name for name in column_choices(first) if name not in added}
        theirs = column_choices(second)
        shared = next((name for name in theirs if name in ours), None)
        key = self._key.value or link.key or shared
        wanted = (self._linked_key.value, link.linked_key, key)
        self._key.offer(ours, key)
        self._linked_key.offer(theirs, next((name for name in wanted if name in theirs), None))
        if self._reading.isHidden() and has_options(second.origin):
            title = "How the second file is read"
            self._reading.hold(reading_fold(title, self._second, lambda: self._second.table.origin))

    def _enable(self) -> None:
        busy = self._second.loading.busy or self._linking
        self._confirm.setEnabled(bool(self._key.value and self._linked_key.value) and not busy)

    def _submit(self) -> None:
        key, other = self._key.value, self._linked_key.value
        link = Link(
            **file_options(self._second.study.data), key=key, linked_key=None if other == key else other
        )
        self._complaint.say("")
        self._linking = True
        self._document.change(edits.LinkFile(link))
        self._conclude()

    def _conclude(self) -> None:
        document = self._document
        if self._linking and not document.loading.busy:
            self._linking = False
            if document.refusal:
                self._complaint.say(str(document.refusal.error))
                document.set_refusal(None)
            else:
                self.accept()
        self._enable()
