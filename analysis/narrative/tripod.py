"""Where the report answers the statistical items of TRIPOD+AI, and what only the author can supply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.messages.methods import Tripod
from logitcheck.analysis.results import Column, Finding, Table
from logitcheck.analysis.tasks.task import Task

IN_METHODS, ABSENT, IRRELEVANT = "Methods, above", "Not in this report", "Does not apply"


def _always(task: Task) -> bool:
    return True


def _develops(task: Task) -> bool:
    return task.study.task == "development"


def _evaluates(task: Task) -> bool:
    return not _develops(task) or len(task.datasets) > 1


@dataclass(frozen=True)
class _Item:
    number: str
    topic: str
    for_author: str = ""
    applies: Callable[[Task], bool] = _always
    in_methods: bool = False
    claim: str = ""  # as a chapter names it, if not by its number
    table: str | None = "*"  # a pattern for the id of the table that bears a chapter's claim out


_ITEMS = [
    _Item(
        "7",
        "Preparation of the data",
        "Earlier cleaning, and whether it was alike across groups",
        in_methods=True,
    ),
    _Item("10", "Study size", "How the size came about", table=None),
    _Item("11", "Missing values", "Why they are missing", in_methods=True, table="missing"),
    _Item(
        "12a–c",
        "Use of the data, handling of predictors, model building",
        "Why this model, and any validation not named there",
        _develops,
        in_methods=True,
    ),
    _Item("12d, 23b", "Differences between centres", table="sites"),
    _Item("12e, 23a", "Performance, with intervals", "Why these measures"),
    _Item(
        "12f, 24",
        "Updating the model",
        "Whether to adopt it, and how it then performs",
        _evaluates,
        table="recalibrated",
    ),
    _Item(
        "12g",
        "Source of the predictions tested",
        "Any calculation done elsewhere",
        _evaluates,
        in_methods=True,
    ),
    _Item(
        "13",
        "Class imbalance",
        "Any balancing done beforehand",
        lambda task: task.family is LOGISTIC,
        in_methods=True,
    ),
    _Item("14", "Fairness: performance in subgroups", "Which groups matter, and what was done for them"),
    _Item("15", "Output, and any thresholds", "Why these thresholds", _develops, in_methods=True),
    _Item(
        "16, 20c",
        "Development against new data",
        "Differences in setting, eligibility and definitions",
        _evaluates,
        table="populations",
    ),
    _Item("20a–b, 21", "Flow, characteristics, numbers of events", "Dates and follow-up"),
    _Item("22", "The full model", "Terms of reuse", _develops, claim="12g, 22"),
]


def tripod(draft: Draft, task: Task, drafts: Mapping[Chapter, Draft], reference: int) -> None:
    def line(item: _Item) -> list[str]:
        if not item.applies(task):
            return [item.number, item.topic, IRRELEVANT, ""]
        places = [IN_METHODS] if item.in_methods else []
        places += [chapter.title for chapter, written in drafts.items() if _answers(item, chapter, written)]
        return [item.number, item.topic, "; ".join(places) or ABSENT, item.for_author]

    draft.table(
        "tripod",
        f"Where this report answers the statistical items of TRIPOD+AI [{reference}]",
        [Column("Item"), Column("Topic"), Column("Where"), Column("For the author to add")],
        map(line, _ITEMS),
        Tripod.other_items(),
    )


def _answers(item: _Item, chapter: Chapter, written: Draft) -> bool:
    """A chapter says what it can answer. Whether it did so in this run shows in what it wrote."""
    if (item.claim or item.number) not in chapter.tripod:
        return False
    if item.table is None:  # a section that failed holds only the finding that says so
        return not all(isinstance(block, Finding) for block in written.blocks)
    return any(isinstance(block, Table) and fnmatchcase(block.id, item.table) for block in written.blocks)
