"""Where the report answers the statistical items of TRIPOD+AI, and what only the author can supply."""

from collections.abc import Collection

from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.messages.methods import Tripod
from logitcheck.analysis.results import Column

# Each item's topic, and what the author adds. A chapter names the items that it answers.
_ITEMS = {
    "7": ("Preparation of the data", "Cleaning done beforehand"),
    "10": ("Study size", "How the size came about"),
    "11": ("Missing values", "Why they are missing"),
    "12a–c": ("Use of the data, model building, internal validation", "Why these predictors"),
    "12d, 23b": ("Differences between centres", ""),
    "12e, 23a": ("Performance, with intervals", ""),
    "12f, 24": ("Updating the model", "Whether to adopt it"),
    "12g, 22": ("The full model, and how to predict", "Terms of reuse"),
    "13": ("Class imbalance", "That no resampling was used for it"),
    "14": ("Fairness", "Which groups matter"),
    "15": ("Output and thresholds", "Why these thresholds"),
    "16, 20c": ("Development against new data", "Differences in setting"),
    "20a–b, 21": ("Flow, characteristics, numbers of events", "Dates and follow-up"),
}
_IN_METHODS = ("7", "12a–c", "13")


def tripod(draft: Draft, present: Collection[Chapter], reference: int) -> None:
    def place(item: str) -> str:
        if item in _IN_METHODS:
            return "Methods, above"
        return (
            ", ".join(chapter.title for chapter in present if item in chapter.tripod) or "Not in this report"
        )

    draft.table(
        "tripod",
        f"Where this report answers the statistical items of TRIPOD+AI [{reference}]",
        [Column("Item"), Column("Topic"), Column("Where"), Column("For the author to add")],
        ((item, topic, place(item), rest) for item, (topic, rest) in _ITEMS.items()),
        Tripod.other_items(),
    )
