"""Results built by hand, with every kind of block and plot."""

import numpy as np
import pytest

from logitcheck.analysis.results import (
    Answer,
    Answers,
    Axis,
    Bars,
    Box,
    Boxes,
    Chart,
    Column,
    Conclusion,
    Curves,
    Estimate,
    Finding,
    Forest,
    Mark,
    NextStep,
    NextSteps,
    Results,
    Section,
    Series,
    Table,
    Text,
)
from logitcheck.analysis.study.choices import Study

SHARE = Axis("Predicted risk", (0, 1), "percent")


class Samples:
    """Reached through the fixture, since test files cannot import one another."""

    awkward = (
        "$x$ and $y",
        "<b>bold</b>",
        "{{ 1 }}",
        "`tick`",
        "_leading",
        "=1+1",
        "年龄",
        "العمر = 12",
        "bell\x07\x00",
    )

    @staticmethod
    def table(names):
        kinds = {"Odds ratio": "number", "Rows": "count", "Share": "percent", "p": "p"}
        rows = [
            [name, 1.2345 * (-10) ** (index % 3), 1200 * index, 0.25, 0.04 / 100 ** (index % 3)]
            for index, name in enumerate(names)
        ]
        columns = [Column("Term"), *(Column(title, kind) for title, kind in kinds.items())]
        return Table(
            "ratios",
            "Odds ratios",
            columns,
            [*rows, ["base", "reference", None, float("nan"), None]],
            "A note.",
        )

    @staticmethod
    def forest(names, reach=3.0):
        values = np.geomspace(1 / reach, reach, len(names)).tolist()
        rows = [
            Estimate(name, value, value / 2, value * 2) for name, value in zip(names, values, strict=True)
        ]
        return Forest(rows, Axis("Odds ratio", scale="log"), Mark(1))

    @staticmethod
    def curves(name="Model"):
        x = np.linspace(0, 1, 21)
        series = [
            Series("", x.tolist(), (0.15 * np.exp(-4 * x)).tolist(), "histogram"),
            Series("Ideal", [0, 1], [0, 1], "reference"),
            Series(name, x.tolist(), (x**0.8).tolist(), "line", (x**1.1).tolist(), (x**0.6).tolist()),
            Series("Groups", [0.2, 0.5], [0.3, 0.5], "points", [0.2, 0.4], [0.4, 0.6]),
        ]
        return Curves(series, SHARE, Axis("Observed share", (0, 1), "percent"), square=True)

    @staticmethod
    def boxes(name="Validation"):
        boxes = [Box("Fitting", [0.66, 0.69, 0.7, 0.71, 0.74]), Box(name, [0.5, 0.63, 0.67, 0.7, 0.8])]
        return Boxes(boxes, Axis("AUC"), Mark(0.693, "Full sample"))

    @staticmethod
    def bars(names):
        return Bars(
            list(names),
            {"Kept": [0.3] * len(names), "Dropped": [0.1] * len(names)},
            Axis("Share", scale="percent"),
        )

    @staticmethod
    def chart(*plots):
        return Chart("chart", "What the model shows", "A description for screen readers.", list(plots))

    def section(self, names):
        blocks = [
            Text(f"The model uses {names[0]}.", "lead"),
            self.table(names),
            self.chart(self.forest(names)),
            Text("In more detail", "heading"),
            Text("logit = 1.5\n  + 2 × age", "equation"),
            self.chart(self.curves(names[0])),
            self.chart(self.boxes(names[-1])),
            Text("Higher is better.", "guide"),
        ]
        return Section("model", "The model", {"n": 400}, blocks)

    def page_one(self, code="needs_work", words=22, eighth=False, name="age"):
        """A summary whose answers' sentences have so many words."""
        prose = (
            f"Its risks by {name} are too extreme for patients that it has not seen, so high risks will "
            "prove lower than predicted and low risks higher, by about a third of their distance from average"
        ).split()
        sentence = " ".join(prose[:words]) + "."
        rows = [
            ("added_value", "Do the new predictors add value?", "no_concern", "Yes", "model"),
            ("data", "Are the data sound?", "note", "Mostly", ""),
            ("size", "Are there enough data?", "too_little_data", "Cannot tell", "model"),
            ("predictors", "Do the predictors add anything?", "no_concern", "Yes", "model"),
            ("ranking", "Does it rank?", "no_concern", "Yes", "model"),
            ("calibration", "Are its risks right?", "concern", "No", "model"),
            ("usefulness", "Would it help decisions?", "no_concern", "Yes", "appendix"),
            ("elsewhere", "Does it hold elsewhere?", None, "Not tested", "left_out"),
        ]
        answers = [
            Answer(key, question, verdict, word, sentence, "AUC 0.76 (0.72 to 0.79)", section)
            for key, question, verdict, word, section in (rows if eighth else rows[1:])
        ]
        step = " ".join(prose[: min(words, 28)]) + "."
        blocks = [
            Text(
                f"This model predicts admission from {name}, in 1,470 patients with 237 events. " * 2, "lead"
            ),
            Conclusion(code, "Not ready: it overfits", sentence),
            Answers(answers),
            self.chart(self.boxes(), self.curves()),
            Text(f"Of 1,000 patients, 120 are found, 40 missed and 210 falsely flagged. {step}"),
            NextSteps([NextStep(step, section="model"), NextStep(step), NextStep(step, command="new_data")]),
        ]
        return Section("summary", "Summary", {}, blocks)

    def results(self, *sections, title="Admission", summary=None, **study):
        """Without a summary, it has one of the kind that a project of format 1 holds."""
        finding = Finding("few", "too_little_data", "There are 12 events.", "Collect more rows.")
        summary = summary or Section("summary", "Summary", {}, [Text("It ranks well.", "lead"), finding])
        hashes = Table(
            "rerun", "To rerun", [Column("Item"), Column("Value")], [["SHA-256", "0123456789abcdef" * 4]]
        )
        appendix = Section("appendix", "Appendix", {}, [Text("Methods", "heading"), hashes])
        return Results(title, "2025-03-09", Study().changed(study), summary, list(sections), appendix)


@pytest.fixture(scope="session")
def samples():
    return Samples()
