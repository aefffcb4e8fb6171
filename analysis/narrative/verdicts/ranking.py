"""Whether a model ranks, and whether its predictors add anything."""

from logitcheck.analysis.messages.message import Statement
from logitcheck.analysis.messages.ranking import NewRanking, Ranking
from logitcheck.analysis.numerics.distributions import ChiSquare, Interval
from logitcheck.analysis.statistics.measure import Measure
from logitcheck.analysis.statistics.performance import Performance

FEWEST_TO_JUDGE = 10


def on_own_data(found: Interval, measure: Measure, fewest: int, whole: ChiSquare | None) -> Statement:
    """`found` is cross-validated, and `whole` is the test of the whole model, where there is one."""
    assert measure.chance is not None and measure.useful is not None
    if fewest < FEWEST_TO_JUDGE or not found.known:
        return Ranking.too_few()
    tested = whole is None or whole.rejects
    if found.low > measure.chance and tested:
        message = Ranking.ranks if found.value >= measure.useful else Ranking.weakly
    elif found.high < measure.useful:
        message = Ranking.no_ability
    else:
        message = Ranking.unconfirmed if found.low > measure.chance else Ranking.unsure
    return message(found=found, chance=measure.chance, useful=measure.useful)


def on_new_data(performance: Performance, measure: Measure, where: Statement) -> Statement:
    assert measure.chance is not None and measure.useful is not None
    found = performance.concordance
    if performance.fewest < FEWEST_TO_JUDGE or not found.known:
        return NewRanking.too_few(where=where)
    if found.low > measure.chance:
        message = NewRanking.ranks if found.value >= measure.useful else NewRanking.weakly
    elif found.high < measure.chance:
        message = NewRanking.backwards
    else:
        message = NewRanking.no_ability if found.high < measure.useful else NewRanking.unsure
    return message(found=found, chance=measure.chance, useful=measure.useful, where=where)
