"""Which test of fit applies, and Hosmer–Lemeshow’s groups."""

import pandas as pd
import pytest
from fits import logit, only
from studies import by_name, simulated


def test_hosmer_lemeshow_in_splits_and_with_any_number_of_groups():
    frame = simulated(1000)
    risk = logit("y ~ x + z + site", frame).fittedvalues
    groups = (
        frame.assign(risk=risk)
        .groupby(pd.qcut(risk, 8))
        .agg(n=("y", "size"), seen=("y", "sum"), due=("risk", "sum"))
    )
    want = ((groups.seen - groups.due) ** 2 / (groups.due * (1 - groups.due / groups.n))).sum()
    for rule in ("sas", "stata", "r"):
        metrics = only("goodness_of_fit", frame, goodness_of_fit={"groups": 8, "rule": rule}).metrics
        assert (metrics["hosmer_lemeshow"], metrics["hosmer_lemeshow_df"]) == (pytest.approx(want), 6)
    metrics = only("splits", frame, splits={"repeats": 100, "hosmer_lemeshow": True}).metrics
    assert 0.1 < metrics["hosmer_lemeshow_p_validation_median"] < 0.9


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({"predictors": ["x", "z"]}, "Hosmer–Lemeshow groups the risks instead"),
        ({"predictors": ["site", "flag"]}, "so the deviance by pattern is the test that applies"),
        ({"predictors": ["site", "flag"], "interactions": [["site", "flag"]]}, "the model is saturated"),
    ],
)
def test_the_report_says_which_test_of_fit_applies(keys, verdict):
    part = only("goodness_of_fit", simulated(), **keys)
    assert verdict in part.blocks[0].text
    assert isinstance(by_name(part, "fit_tests")["Deviance by covariate pattern"][2], float) == (
        "deviance" in verdict
    )
