"""How well predictions rank."""

from logitcheck.analysis.design.family import LOGISTIC, POISSON
from logitcheck.analysis.statistics.measure import Measure

AUC = Measure(
    key=LOGISTIC.concordance,
    name="AUC",
    estimate=lambda predictions, job: predictions.concordance(),
    families=(LOGISTIC.key,),
    range=LOGISTIC.concordance_range,
    ideal=1,
    chance=0.5,
    useful=0.6,
    position=10,
)
# It has no ideal: how high it can go depends on how much the true rates differ.
GINI = Measure(
    key=POISSON.concordance,
    name="Gini",
    estimate=AUC.estimate,
    families=(POISSON.key,),
    range=POISSON.concordance_range,
    chance=0,
    useful=0.1,
    position=10,
)
