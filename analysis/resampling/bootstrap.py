"""Harrell's bootstrap: develop the model on each draw, and score it there and on the original data."""

from dataclasses import dataclass

import numpy as np

from logitcheck.analysis.fitting.learner import Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.arrays import Array
from logitcheck.analysis.numerics.distributions import Interval, wald
from logitcheck.analysis.resampling.draws import in_blocks, with_replacement
from logitcheck.analysis.resampling.scores import Scored, Scorer
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.measures import concordance_of, measures_for
from logitcheck.analysis.statistics.measures.calibration import INTERCEPT, SLOPE
from logitcheck.analysis.study.choices import Study


def bootstrap_scorer(refitter: Refitter) -> Scorer:
    return Scorer(refitter, measures_for(refitter.rows.design.family, "bootstrap"), held_out=False)


def bootstrap(refitter: Refitter, study: Study, job: Job) -> Scored:
    rows, scorer = refitter.rows, bootstrap_scorer(refitter)

    def block(generator: np.random.Generator, part: slice) -> Scored:
        counts = with_replacement(rows, generator, part.stop - part.start)
        return scorer.score(refitter.refit(counts, job), counts, job)

    return Scored.joined(in_blocks(block, rows, study.bootstrap.repeats, study.seed, "bootstrap", job))


@dataclass(frozen=True)
class Correction:
    apparent: float
    corrected: Interval

    @property
    def optimism(self) -> float:
        return self.apparent - self.corrected.value


def corrections(refitter: Refitter, draws: Scored, job: Job) -> dict[Measure, Correction]:
    """A draw's optimism stands in for the gap between the apparent value and the model's true one."""
    rows, family = refitter.rows, refitter.rows.design.family
    everyone = bootstrap_scorer(refitter).score(refitter.on_everyone(job), rows.count[None], job)
    apparent = {each: everyone.measures[each.key][0, 0] for each in measures_for(family, "bootstrap")}
    gaps = {each: _optimism(draws.measures[each.key]) for each in apparent}
    # The draws take the overfitted signal for real, so they vary too little: to first order, by 1 − slope.
    slope = apparent[SLOPE] - gaps[SLOPE][0]
    widening = 2 - np.clip(slope, 0, 1) if np.isfinite(slope) else 2
    found = {
        each: wald(value - gaps[each][0], widening * gaps[each][1], each.range)
        for each, value in apparent.items()
    }
    ranking = concordance_of(family)
    if found[ranking].low <= (ranking.chance or 0):
        # A model that may not rank at all may have a flat calibration line, which no draw can show.
        level = float(family.link(rows.count @ rows.events / (rows.count @ rows.size)))
        for each, flat in ((SLOPE, 0), (INTERCEPT, level)):
            value, low, high = found[each]
            found[each] = Interval(value, min(low, flat), max(high, flat))
    return {each: Correction(apparent[each], found[each]) for each in apparent}


def _optimism(both: Array) -> tuple[float, float]:
    """The mean and the standard deviation, over the draws that could be scored."""
    gaps = (both[0] - both[1])[np.isfinite(both).all(axis=0)]
    if len(gaps) < 2:
        return np.nan, np.nan
    # Draws that all rank perfectly say nothing of how sure that is.
    return float(gaps.mean()), float(gaps.std(ddof=1)) or np.nan
