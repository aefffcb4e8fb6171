"""The predictors, and the terms and tests that are made from several of them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.fitting.learners import estimators
from logitcheck.analysis.formats import counted, label, listed
from logitcheck.analysis.study import edits
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.columns import role_of
from logitcheck.gui.state.columns import Columns
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.variables.column_list import ColumnList, DropZone
from logitcheck.gui.widgets import dialogs
from logitcheck.gui.widgets.buttons import button, removable
from logitcheck.gui.widgets.controls import Choices, Option, declared
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import Fold, Holder, line, panel, row, stack
from logitcheck.gui.widgets.text import Label

_VISIBLE_ROWS = 8
_SELECTION = [
    Option(
        "model.selection",
        "Selection",
        "To protect a predictor from removal, click it and tick “Never remove in selection”.",
        {"none": "Keep every predictor", "backward": "Remove weak predictors (backward)"},
    ),
    Option(
        "model.selection_p",
        "Remove if p >",
        "Leave this empty to stop when the AIC no longer improves.",
        hint="By AIC",
        when=lambda study: study.model.selection != "none",
    ),
]


def _estimation(document: Document) -> Option:
    def offered() -> Choices:
        model = document.study.model
        return {
            key: each.caption
            for key, each in estimators().items()
            if model.family in each.families or key == model.estimator
        }

    return Option(
        "model.estimator",
        "Estimation",
        "Firth's method is used anyway when a predictor separates events from non-events.",
        offered,
        when=lambda study: len(offered()) > 1,
    )


class Predictors(QWidget):
    def __init__(self, document: Document, columns: Columns) -> None:
        super().__init__()
        self._document, self._columns = document, columns
        self.list = ColumnList("Predictors", document, self._describe)
        self._advice = Label("Tick columns in the list on the left, or drag them here.", "muted")
        self._remove = button("Remove selected", lambda: self._drop(self.list.selected), "link")
        terms = _Terms(document, self.list)
        fitting = Fold("Estimation and selection", Form(document, [_estimation(document), *_SELECTION]))
        if document.study.model.selection != "none" or document.study.model.estimator != "automatic":
            fitting.unfold()
        head = line(Label("Predictors", "heading"), self._remove)
        self.setLayout(stack(panel(head, self._advice, self.list, terms, fitting, role="card", margin=14)))
        DropZone(self, self.add)
        self.list.deleted_names.connect(self._drop)
        self.list.selection_changed.connect(self._enable)
        document.changed.connect(self._redraw)
        self._redraw()

    def add(self, names: list[str]) -> None:
        self._document.change(edits.AddPredictors(tuple(names)))

    def _drop(self, names: list[str]) -> None:
        self._document.change(edits.RemovePredictors(tuple(names)))

    def _enable(self) -> None:
        self._remove.setEnabled(bool(self.list.selected))

    def _redraw(self) -> None:
        predictors = self._document.study.model.predictors
        self.list.present(predictors)
        self.list.setFixedHeight(
            min(len(predictors), _VISIBLE_ROWS) * max(self.list.sizeHintForRow(0), 0) + 4
        )
        self.list.setVisible(bool(predictors))
        self._advice.setVisible(not predictors)
        self._enable()

    def _describe(self, name: str) -> str:
        study, kind = self._document.study, self._columns.kind(name)
        recoding, model = study.recoding(name), study.model
        levels = len(self._columns.counts(name)) if kind == "category" else 0
        traits = [
            counted(levels, "level") if levels else kind or "not in the data",
            name in model.reference and f"reference {label(model.reference[name])}",
            recoding.log and "log",
            recoding.per != 1 and f"per {label(recoding.per)}",
            name in model.splines and "curve",
            name in model.pinned and "never removed",
        ]
        return ", ".join(trait for trait in traits if trait)


class _Terms(QWidget):
    """Interactions, groups and the block whose added value is tested."""

    def __init__(self, document: Document, predictors: ColumnList) -> None:
        super().__init__()
        self._document, self._predictors = document, predictors
        self._shown: object = None
        self._made = Holder()
        self._interact = button("Add their interaction", self._add_interaction)
        self._group = button("Test them as a group…", self._add_group)
        self._block = button("Test their added value", lambda: self._set_block(predictors.selected))
        self._linked = button("Test the added value of the second file", self._add_linked)
        fold = Fold(
            "Interactions, groups and added value",
            Label("Select predictors above, holding Ctrl or ⌘ for several. Then:", "muted"),
            row(self._interact, self._group, None),
            row(self._block, None),
            row(self._linked, None),
        )
        self.setLayout(stack(self._made, fold))
        predictors.selection_changed.connect(self._redraw)
        document.changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        study, count = self._document.study, len(self._predictors.selected)
        order = declared(("model", "interactions"))[0].item_type
        self._interact.setEnabled(order.min_length <= count <= order.max_length)
        self._group.setEnabled(count > 1)
        self._block.setEnabled(count > 0)
        self._linked.setVisible(self._document.table.linked is not None)
        if (terms := _removals(study)) != self._shown:
            self._shown = terms
            lines = [removable(words, partial(self._document.change, edit)) for words, edit in terms]
            self._made.hold(panel(*lines, gap=0) if lines else None)

    def _add_interaction(self) -> None:
        self._document.change(edits.AddInteraction(tuple(self._predictors.selected)))

    def _add_group(self) -> None:
        members = tuple(self._predictors.selected)
        proposal = f"Group {len(self._document.study.model.groups) + 1}"
        if name := dialogs.ask_name(self, "Test as a group", "Name of the group in the report:", proposal):
            self._document.change(edits.GroupPredictors(name, members))

    def _set_block(self, names: list[str]) -> None:
        self._document.change(edits.SetAddedValue(tuple(names)))

    def _add_linked(self) -> None:
        """The linked predictors already chosen, or else every linked column."""
        model, linked = self._document.study.model, self._document.table.linked
        free = [name for name in (linked.columns if linked else ()) if not role_of(model, name)]
        self._set_block([name for name in free if name in model.predictors] or free)


def _removals(study: Study) -> list[tuple[str, edits.Edit]]:
    """Each term in words, with the edit that removes it."""
    model = study.model
    terms: list[tuple[str, edits.Edit]] = [
        (f"Interaction: {' × '.join(term)}", edits.RemoveInteraction(term)) for term in model.interactions
    ]
    for name, members in model.groups.items():
        terms.append((f"Group “{name}”: {listed(members)}", edits.GroupPredictors(name, ())))
    if model.added_value:
        terms.append((f"Added value of {listed(model.added_value)}", edits.SetAddedValue(())))
    return terms
