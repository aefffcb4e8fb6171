"""How a file is read: the options, and what to try when it is refused."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.study import edits
from logitcheck.analysis.study.edits.files import READING_OPTIONS
from logitcheck.gui.state.document import Document
from logitcheck.gui.state.editor import Editor
from logitcheck.gui.widgets.buttons import button
from logitcheck.gui.widgets.controls import Choices, Option
from logitcheck.gui.widgets.findings import refusal_view
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import Fold, Holder, Item, row
from logitcheck.gui.widgets.text import Label
from logitcheck.gui.workers.loading import Refusal

if TYPE_CHECKING:
    from logitcheck.analysis.data.dataset import Origin


def reading_fold(title: str, editor: Editor, origin: Callable[[], Origin]) -> Fold:
    """Shows the options in force, whether the reader proposed them or the user chose them."""
    from logitcheck.analysis.data.load import DELIMITERS, ENCODINGS

    def option(key: str, label: str, choices: Choices | Callable[[], Choices] | None = None) -> Option:
        def in_force(study: Any) -> Any:
            return getattr(study.data, key) or getattr(origin().reading, key)

        write = edits.ChooseTable if key == "table" else None
        return Option(f"data.{key}", label, choices=choices, when=in_force, read=in_force, write=write)

    options = [
        option("table", "Sheet or table", lambda: {table: table for table in origin().tables}),
        option("header_row", "Names in row"),
        option("delimiter", "Separator", {mark: name for name, mark in DELIMITERS.items()}),
        option("decimal", "Decimal mark", {".": "Point (1.5)", ",": "Comma (1,5)"}),
        option("encoding", "Text encoding", {codec: name for name, codec in ENCODINGS.items()}),
    ]
    propose = button("Use the proposed options", lambda: editor.change(edits.UseProposedReading()), "link")
    fold = Fold(title, Form(editor, options), row(propose, None))
    if len(origin().tables) > 1:
        fold.unfold()
    return fold


def has_options(origin: Origin) -> bool:
    return any(getattr(origin.reading, key) for key in ["table", *READING_OPTIONS])


class RefusalBanner(Holder):
    """Says why a file was not opened, and lets the user try it again with other options."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        document.refusal_changed.connect(self._redraw)

    def _redraw(self) -> None:
        refusal = self._document.refusal
        self.hold(self._view(refusal) if refusal else None)

    def _view(self, refusal: Refusal) -> QWidget:
        document, request, origin = self._document, refusal.request, refusal.origin
        draft = Editor(self, request.study if request else document.study)
        more: list[Item] = []
        if request:
            draft.changed.connect(lambda: document.load(replace(request, study=draft.study)))
        if origin and has_options(origin):
            fold = reading_fold("Try reading it another way", draft, lambda: origin)
            fold.setFixedWidth(380)
            if request and any(getattr(request.study.data, key) for key in READING_OPTIONS):
                fold.unfold()  # the user is in the middle of trying
            more.append(fold)
        kept = (
            f"{document.dataset.origin.name} and your choices are as they were." if document.dataset else ""
        )
        last = row(button("Dismiss", lambda: document.set_refusal(None)), Label(kept, "muted", False), None)
        view = refusal_view("Not opened", refusal.error, draft.apply_remedy, *more, last)
        draft.setParent(view)
        return view
