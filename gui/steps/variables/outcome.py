"""What is predicted: the outcome, its event, and how rows are counted."""

from functools import partial

from PySide6.QtWidgets import QWidget

from logitcheck.analysis.design.recode import proposed_event
from logitcheck.analysis.study import edits, words
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.study.columns import Role
from logitcheck.gui.state.columns import Columns
from logitcheck.gui.state.document import Document
from logitcheck.gui.steps.variables.column_list import DropZone
from logitcheck.gui.widgets.controls import Choices, Option, PushButton, WordBox
from logitcheck.gui.widgets.form import Form
from logitcheck.gui.widgets.layout import Fold, card

_TASKS = {"development": "Fit and check a model", "validation": "Validate a model made elsewhere"}
_FAMILIES = {"logistic": "Yes or no (logistic)", "poisson": "A count or rate (Poisson)"}
_WORDS = [
    Option(
        "words.row",
        "Each row is a",
        "The report uses this word. Where a row counts several, name one of them.",
        {word: word for word in words.FIELDS},
        hint="Optional: choose, or type your own word",
        control=WordBox,
    ),
    Option(
        "words.action",
        "Acting on one is",
        "What is done when a prediction is high, as in “treating every patient” or “declining every loan”.",
        hint=lambda study: words.action(study.words),
        when=lambda study: study.words.row or study.words.action,
    ),
    Option(
        "words.tripod",
        "It is health research: list the TRIPOD+AI items",
        "The appendix then says where the report covers each item of this reporting guideline.",
        when=lambda study: (
            study.words.tripod is not None or words.row_noun(study.words).lower() not in ("", *words.FIELDS)
        ),
        read=lambda study: words.lists_tripod(study.words),
    ),
]


def outcome_card(document: Document, columns: Columns) -> QWidget:
    names: Choices = {name: name for name in columns.names}

    def role(key: Role, label: str, help: str, family: str | None = None) -> Option:
        return Option(
            f"model.{key}",
            label,
            help,
            names if key == "outcome" else {None: "None", **names},
            family=family,
            shown_while_set=True,
            write=partial(edits.AssignRole, key),
        )

    def event(study: Study) -> str | None:
        model = study.model
        return columns.level(model.outcome, model.event) or proposed_event(
            list(columns.counts(model.outcome))
        )

    def has_event(study: Study) -> bool:
        return not study.model.trials and bool(columns.counts(study.model.outcome))

    def looks_counted(study: Study) -> bool:
        levels = columns.counts(study.model.outcome)
        is_number = columns.kind(study.model.outcome) == "number"
        return has_event(study) and is_number and len(levels) > 2 and all(map(str.isdecimal, levels))

    def other_levels(study: Study) -> list[str]:
        return [level for level in columns.counts(study.model.outcome) if level != event(study)]

    def against_the_rest(pressed: bool) -> edits.Edit:
        study = document.study
        return edits.MergeLevels(study.model.outcome, {f"Not {event(study)}": tuple(other_levels(study))})

    def choose_task(task: str) -> edits.Edit:
        return edits.DevelopModel() if task == "development" else edits.ValidateModel(document.last_existing)

    main = [
        Option("existing", "Task", choices=_TASKS, read=lambda study: study.task, write=choose_task),
        role("outcome", "Outcome", "The column that the model predicts."),
        Option("model.family", "It records", choices=_FAMILIES, write=edits.SetFamily),
        Option(
            "model.family",
            "Model it as a count",
            family="logistic",
            when=looks_counted,
            write=lambda pressed: edits.SetFamily("poisson"),
            control=PushButton,
        ),
        Option(
            "model.event",
            "The event is",
            "The value whose probability is predicted.",
            lambda: columns.level_choices(document.study.model.outcome),
            family="logistic",
            when=has_event,
            read=event,
        ),
        Option(
            "model.event",
            "Count every other value as no event",
            family="logistic",
            when=lambda study: has_event(study) and event(study) and len(other_levels(study)) > 1,
            write=against_the_rest,
            control=PushButton,
        ),
        role("exposure", "Exposure", "Time or size at risk, such as person-years.", "poisson"),
        Option(
            "model.rate",
            "The outcome is already a rate, not a count",
            when=lambda study: study.model.exposure or study.model.rate,
            write=edits.SetRate,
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
    made = card("What to predict", Form(document, [*main, *_WORDS]), fold)
    DropZone(made, lambda names: document.change(edits.AssignRole("outcome", names[0])))
    return made
