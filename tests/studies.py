"""Short ways to run a study and to look into its results."""

import numpy as np
import pandas as pd

from logitcheck.analysis.data.load import load
from logitcheck.analysis.data.source import Source
from logitcheck.analysis.job import Job
from logitcheck.analysis.resampling.bootstrap import bootstrap_scorer
from logitcheck.analysis.resampling.splits import split_scorer
from logitcheck.analysis.results import Answers, NextSteps, Table
from logitcheck.analysis.run import run
from logitcheck.analysis.study.choices import Study
from logitcheck.analysis.tasks.prepare import TASKS, prepare


def simulated(rows=400, seed=0):
    """Numbers, a category and both kinds of outcome. Only x, site and flag matter."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": random.normal(size=rows).round(3),
            "z": random.normal(50, 10, rows).round(1),
            "site": random.choice(["A", "B", "C"], rows),
            "flag": random.integers(0, 2, rows),
            "years": random.uniform(0.2, 3, rows).round(2),
        }
    )
    eta = -0.8 + 0.9 * frame.x + 0.6 * (frame.site == "B") + 0.5 * frame.flag
    return frame.assign(
        y=1 * (random.logistic(size=rows) < eta), count=random.poisson(frame.years * np.exp(eta / 2))
    )


def study_of(**keys):
    """Keys of the model, and any others of the study under their own names."""
    others = {key: keys.pop(key) for key in list(keys) if key in Study.__struct_fields__}
    return Study().changed({"model": {"outcome": "y", "predictors": ["x", "z", "site"], **keys}, **others})


def prepared_for(frame, study):
    source = None if frame is None else Source("data.csv", frame.to_csv(index=False).encode())
    return prepare(study, load(study.data, Job(), source), Job())


def task_for(frame, study):
    return TASKS[study.task](study, prepared_for(frame, study), Job())


def score_splits(task, fitting):
    return split_scorer(task.refitter).score(task.refitter.refit(fitting, Job()), fitting, Job())


def score_draws(task, counts):
    return bootstrap_scorer(task.refitter).score(task.refitter.refit(counts, Job()), counts, Job())


def results_for(frame, study, job=None):
    results = run(study, prepared_for(frame, study), job or Job())
    failures = [
        finding.text
        for part in results.parts
        for finding in part.findings
        if finding.kind == "section_failed"
    ]
    assert not failures
    return results


def section(results, name):
    return next(part for part in results.parts if part.id == name)


def table(part, name):
    return next(block for block in part.blocks if isinstance(block, Table) and block.id == name)


def by_name(part, name):
    """A table's rows by their first cell."""
    return {row[0]: row[1:] for row in table(part, name).rows}


def findings(results, kind):
    found = [finding for part in results.parts for finding in part.findings if finding.kind == kind]
    return list({finding.text: finding for finding in found}.values())


def answers(results):
    [block] = [block for block in results.summary.blocks if isinstance(block, Answers)]
    return {each.key: each for each in block.answers}


def next_steps(results):
    return [step for block in results.summary.blocks if isinstance(block, NextSteps) for step in block.steps]
