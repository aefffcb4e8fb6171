"""The table of observed against expected events in each band of prediction, on new data."""

import numpy as np

from logitcheck.analysis.design.family import LOGISTIC, POISSON
from logitcheck.analysis.drafting.draft import Draft
from logitcheck.analysis.messages.performance import NewData
from logitcheck.analysis.results import Column
from logitcheck.analysis.statistics.back_test import BackTest
from logitcheck.analysis.statistics.predictions import Predictions
from logitcheck.analysis.study.choices import GoodnessOfFit

_SIZE = {LOGISTIC: Column("n", "count"), POISSON: Column("Exposure", "brief")}


def back_test(draft: Draft, predictions: Predictions, options: GoodnessOfFit) -> None:
    family, test = predictions.family, BackTest.of(predictions, options.groups, options.rule)
    bands, notes = test.bands, [NewData.exact()]
    if family is LOGISTIC:
        overall = test.hosmer_lemeshow()
        draft.record(hosmer_lemeshow=overall.chi2, hosmer_lemeshow_df=overall.df, hosmer_lemeshow_p=overall.p)
        independent = predictions.outcome.cluster is None
        notes.append(
            (NewData.hosmer_lemeshow if independent else NewData.robust_hosmer_lemeshow)(test=overall)
        )
    heads = [
        Column("Predicted from", family.kind),
        Column("to", family.kind),
        _SIZE[family],
        Column("Observed", "count"),
        Column("Expected", "fixed1"),
        Column("p", "p", "How often chance alone would give a gap this large, in either direction"),
        Column("The gap"),
    ]
    gaps = np.select(
        [~test.failed, bands.observed > bands.expected],
        ["within chance", "too few predicted"],
        "too many predicted",
    )
    columns = bands.lowest, bands.highest, bands.size, bands.observed, bands.expected, test.p, gaps
    draft.table("back_test", "Back-test by band of prediction", heads, zip(*columns, strict=True), *notes)
    if test.failed.any():
        draft.find(NewData.back_test(failed=test.failed.sum(), bands=len(gaps)))
