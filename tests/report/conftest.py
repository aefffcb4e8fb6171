"""Results built by hand, with every kind of block and plot."""

import numpy as np
import pytest

from logitcheck.analysis.results import (
    Axis,
    Bars,
    Box,
    Boxes,
    Chart,
    Column,
    Curves,
    Estimate,
    Finding,
    Forest,
    Mark,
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

    def results(self, *sections, title="Admission", **study):
        finding = Finding("few", "too_little_data", "There are 12 events.", "Collect more rows.")
        summary = Section("summary", "Summary", {}, [Text("It ranks well.", "lead"), finding])
        hashes = Table(
            "rerun", "To rerun", [Column("Item"), Column("Value")], [["SHA-256", "0123456789abcdef" * 4]]
        )
        appendix = Section("appendix", "Appendix", {}, [Text("Methods", "heading"), hashes])
        return Results(title, "2025-03-09", Study().changed(study), summary, list(sections), appendix)


@pytest.fixture(scope="session")
def samples():
    return Samples()
