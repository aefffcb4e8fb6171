"""Where the report answers the statistical items of TRIPOD+AI, and what only the author can supply."""

from collections.abc import Collection

from logitcheck.analysis.drafting.catalogue import SECTIONS
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.results import Column
from logitcheck.analysis.study.choices import SectionId

_MEASURES: list[SectionId] = ["discrimination", "calibration", "decision", "bootstrap", "external"]
# Item, topic, the sections that answer it (None for the methods paragraph), and what the author adds.
_ITEMS: list[tuple[str, str, list[SectionId] | None, str]] = [
    ("7", "Preparation of the data", None, "Cleaning done beforehand"),
    ("10", "Study size", ["sample_size"], "How the size came about"),
    ("11", "Missing values", ["data"], "Why they are missing"),
    ("12a–c", "Use of the data, model building, internal validation", None, "Why these predictors"),
    ("12d, 23b", "Differences between centres", ["cross_validation"], ""),
    ("12e, 23a", "Performance, with intervals", _MEASURES, ""),
    ("12f, 24", "Updating the model", ["external"], "Whether to adopt it"),
    ("12g, 22", "The full model, and how to predict", ["coefficients"], "Terms of reuse"),
    ("13", "Class imbalance", None, "That no resampling was used for it"),
    ("14", "Fairness", ["subgroups"], "Which groups matter"),
    ("15", "Output and thresholds", ["decision"], "Why these thresholds"),
    ("16, 20c", "Development against new data", ["external"], "Differences in setting"),
    ("20a–b, 21", "Flow, characteristics, numbers of events", ["data"], "Dates and follow-up"),
]


def tripod(draft: Draft, present: Collection[SectionId], reference: int) -> None:
    def place(sections: list[SectionId] | None) -> str:
        if sections is None:
            return "Methods, above"
        return ", ".join(SECTIONS[name].title for name in sections if name in present) or "Not in this report"

    draft.table(
        "tripod",
        f"Where this report answers the statistical items of TRIPOD+AI [{reference}]",
        [Column("Item"), Column("Topic"), Column("Where"), Column("For the author to add")],
        ((item, topic, place(sections), rest) for item, topic, sections, rest in _ITEMS),
        "The other items (1–6, 8, 9, 17–19 and 25–27) concern aims, setting, definitions, ethics, openness"
        " and interpretation, and only the author can answer them.",
    )
