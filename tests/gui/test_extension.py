"""A learner, a measure and a section each take one module, as docs/architecture.md says."""

import json
import sys
from importlib import invalidate_caches

import numpy as np
import pytest
from exports import text_of
from PySide6.QtWidgets import QTableView
from sklearn.metrics import log_loss

from logitcheck.analysis import sections
from logitcheck.analysis.fitting import learners
from logitcheck.analysis.registry import discovered
from logitcheck.analysis.results import Answers
from logitcheck.analysis.statistics import measures
from logitcheck.report.export import FORMATS, export

LEARNER = """
import numpy as np

from logitcheck.analysis.fitting.learner import Estimator, Fitted, Learner


class Halves(Fitted):
    def __init__(self, name, cut, eta):
        self.name, self.cut, self.eta = name, cut, eta

    def predict(self, values):
        return self.eta[1 * (values[self.name] > self.cut)]


class Stump(Learner):
    def fit(self, rows, counts, job):
        name, x = next(iter(rows.values.items()))
        cut = np.average(x, weights=counts)
        events, size = (np.bincount(x > cut, counts * each) for each in (rows.events, rows.size))
        # Drawn halfway to 0, so that it is not calibrated even on its own rows.
        return Halves(name, cut, self.design.family.link(events / size) / 2)


STUMP = Estimator(key="stump", caption="A shrunken stump", learner=Stump)
"""
MEASURE = """
from sklearn.metrics import log_loss

from logitcheck.analysis.statistics.measure import Measure

SURPRISE = Measure(
    key="surprise",
    name="mean surprise",
    estimate=lambda it, job: log_loss(it.outcome.events, it.expected, sample_weight=it.outcome.count),
    families=("logistic",),
    ideal=0,
)
"""
SECTION = """
from logitcheck.analysis.drafting.chapter import Chapter
from logitcheck.analysis.messages.message import Message, concern, method
from logitcheck.analysis.results import Column


class Extremes:
    lead = Message("The highest {prediction} is {highest:percent}.")
    timid = concern("No {unit} gets a {prediction} near certainty.", "Be bolder.")
    methods = method("The highest prediction was noted.")


def write(task, draft):
    highest = task.predictions.expected.max()
    draft.record(highest=highest)
    draft.lead(Extremes.lead(highest=highest))
    draft.find(Extremes.timid())
    draft.table("highest", "The very highest", [Column("Highest", "percent")], [[highest]])
    draft.method(Extremes.methods())


EXTREMES = Chapter(
    key="extremes", title="Extremes", description="The top", develop=write, validate=write, tripod=("14",)
)
"""


@pytest.fixture
def toys(tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        for package, source in [(learners, LEARNER), (measures, MEASURE), (sections, SECTION)]:
            (folder := tmp_path / package.__name__).mkdir()
            (folder / "toy.py").write_text(source)
            patch.setattr(package, "__path__", [*package.__path__, str(folder)])
        invalidate_caches()
        discovered.cache_clear()
        yield
    for package in (learners, measures, sections):
        sys.modules.pop(f"{package.__name__}.toy", None)
    discovered.cache_clear()


def test_toys_reach_resampling_the_window_and_every_export(toys, user, cohort):
    user.map(cohort)
    user.unfold()
    user.choose("Estimation", "A shrunken stump")
    user.go("Run")
    user.unfold()
    assert user.find("Extremes").isChecked() and not user.all("Likelihood-ratio tests")
    user.type("Repeats", "30")
    user.type("Draws", "30")
    user.click("Run")

    results = user.window.runner.results
    assert not [each for part in results.parts for each in part.findings if each.kind == "section_failed"]
    ill = cohort.ill == "Yes"
    share = ill.groupby(cohort.age > cohort.age.mean()).transform("mean")
    risk = 1 / (1 + np.sqrt((1 - share) / share))
    splits, bootstrap = user.metrics("splits"), user.metrics("bootstrap")
    assert user.metrics("extremes")["highest"] == pytest.approx(risk.max())
    assert splits["surprise_full"] == bootstrap["surprise_apparent"] == pytest.approx(log_loss(ill, risk))
    assert splits["surprise_validation_min"] < splits["surprise_full"] < splits["surprise_validation_max"]
    assert bootstrap["slope_apparent"] == pytest.approx(2, abs=1e-3)
    (answers,) = [block.answers for block in results.summary.blocks if isinstance(block, Answers)]
    assert [(each.key, each.verdict) for each in answers if each.section == "extremes"] == [
        ("data", "concern")
    ]
    user.read("Extremes")
    assert user.all("The very highest", QTableView)

    for extension in FORMATS:
        export(results, path := user.folder / f"report{extension}")
        text = " ".join(text_of(path).split())
        for words in (
            "Mean surprise",
            "The highest risk is",
            "The highest prediction was noted",
            "shrunken stump",
        ):
            assert words in text, (extension, words)
    assert json.loads((user.folder / "report.json").read_bytes())["study"]["model"]["estimator"] == "stump"
