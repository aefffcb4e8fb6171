"""What is predicted: the outcome, its event, and how rows are counted."""

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.design.recode import proposed_event
from logitcheck.analysis.study.choices import Study
from logitcheck.gui.state import edits
from logitcheck.gui.state.columns import Columns
from logitcheck.gui.state.document import Document
from logitcheck.gui.state.editor import Patch
from logitcheck.gui.steps.run.options import logistic
from logitcheck.gui.steps.variables.column_list import DropZone
from logitcheck.gui.widgets.controls import Choices, Option, Press
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import Fold, card

_FAMILIES = {"logistic": "Yes or no (logistic)", "poisson": "A count or rate (Poisson)"}


def outcome_card(document: Document, columns: Columns) -> QWidget:
    names: Choices = {name: name for name in columns.names}

    def role(key: str, label: str, help: str, family: str | None = None) -> Option:
        return Option(
            f"model.{key}",
            label,
            help,
            names if key == "outcome" else {None: "None", **names},
            when=lambda study: family in (None, study.model.family) or getattr(study.model, key),
            write=lambda study, name: edits.with_role(study.model, key, name),
        )

    def event(study: Study) -> str | None:
        model = study.model
        return columns.level(model.outcome, model.event) or proposed_event(
            list(columns.counts(model.outcome))
        )

    def has_event(study: Study) -> bool:
        return logistic(study) and not study.model.trials and bool(columns.counts(study.model.outcome))

    def looks_counted(study: Study) -> bool:
        levels = columns.counts(study.model.outcome)
        is_number = columns.kind(study.model.outcome) == "number"
        return has_event(study) and is_number and len(levels) > 2 and all(map(str.isdecimal, levels))

    def other_levels(study: Study) -> list[str]:
        return [level for level in columns.counts(study.model.outcome) if level != event(study)]

    def against_the_rest(study: Study, pressed: bool) -> Patch:
        name = study.model.outcome
        return edits.with_merge(
            study, name, other_levels(study), f"Not {event(study)}", list(columns.counts(name))
        )

    main = [
        Option(
            "existing",
            "Task",
            choices={False: "Fit and check a model", True: "Validate a model made elsewhere"},
            read=lambda study: study.existing is not None,
            write=lambda _, validating: edits.with_task(document.last_existing if validating else None),
        ),
        role("outcome", "Outcome", "The column that the model predicts."),
        Option("model.family", "It records", choices=_FAMILIES, write=lambda _, it: edits.with_family(it)),
        Option(
            "model.family",
            "Model it as a count",
            when=looks_counted,
            write=lambda study, pressed: edits.with_family("poisson"),
            control=Press,
        ),
        Option(
            "model.event",
            "The event is",
            "The value whose probability is predicted.",
            lambda: columns.level_choices(document.study.model.outcome),
            when=has_event,
            read=event,
        ),
        Option(
            "model.event",
            "Count every other value as no event",
            when=lambda study: has_event(study) and event(study) and len(other_levels(study)) > 1,
            write=against_the_rest,
            control=Press,
        ),
        role("exposure", "Exposure", "Time or size at risk, such as person-years.", "poisson"),
        Option(
            "model.rate",
            "The outcome is already a rate, not a count",
            when=lambda study: study.model.exposure or study.model.rate,
            write=lambda study, rate: {"model": {"rate": rate, "rate_per": None}},
        ),
        Option("model.rate_per", "The rate is per", "Such as 1000.", when=lambda study: study.model.rate),
    ]
    grouped = [
        role("trials", "Out of (trials)", "The outcome counts events among this many cases.", "logistic"),
        Option(
            "model.related_trials",
            "Each row’s trials belong together",
            "Such as the pups of one litter, which are more alike than others.",
            when=lambda study: study.model.trials,
        ),
        role("weights", "Frequency", "The number of identical cases that each row stands for."),
        role(
            "subject", "Subject ID", "Where one person has several rows, the column that ties them together."
        ),
    ]
    fold = Fold("Grouped or repeated rows", Form(document, grouped))
    if any(option.value(document.study) for option in grouped):
        fold.unfold()
    made = card("What to predict", Form(document, main), fold)
    DropZone(made, lambda names: document.change(edits.with_role(document.study.model, "outcome", names[0])))
    return made
