"""Tests of terms, groups and added value."""

import numpy as np
import pytest
from fits import COUNTS, logit, only, poisson
from scipy.stats import chi2
from statsmodels.stats.multitest import multipletests
from studies import by_name, results_for, section, simulated, study_of, task_for


def test_a_group_of_dummies_is_proposed_and_tested_like_its_category():
    frame = simulated().assign(
        use_P=lambda rows: 1 * (rows.site == "B"), use_R=lambda rows: 1 * (rows.site == "C")
    )
    study = study_of(predictors=["x", "use_P", "use_R"], sections=["lrt"], lrt={"holm": True})
    [proposal] = task_for(frame, study).prepared.findings
    rows = by_name(section(results_for(frame, proposal.remedy.edit.apply(study)), "lrt"), "lrt")
    full, reduced = logit("y ~ x + site", frame), logit("y ~ x", frame)
    statistic = 2 * (full.llf - reduced.llf)
    want = [full.llf, reduced.llf, statistic, 2, chi2.sf(statistic, 2), reduced.aic - full.aic]
    assert rows["use (group of 2)"][:6] == pytest.approx(want)
    terms = list(rows.values())[1:]
    assert [row[6] for row in terms] == pytest.approx(
        multipletests([row[4] for row in terms], method="holm")[1]
    )


def test_df_is_the_difference_in_rank():
    frame = simulated().assign(ward=lambda rows: rows.site + rows.flag.astype(str))
    rows = by_name(only("lrt", frame, predictors=["site", "ward", "x"]), "lrt")
    assert [rows[term][3] for term in ("site", "ward", "Whole model")] == [0, 3, 6]
    assert rows["site"][4] is None
    assert rows["ward"][2] == pytest.approx(
        2 * (logit("y ~ ward + x", frame).llf - logit("y ~ site + x", frame).llf)
    )


@pytest.mark.parametrize("family", [{}, COUNTS], ids=["logistic", "poisson"])
def test_added_value_is_paired_over_the_same_splits(family):
    frame = simulated(600)
    useful, useless = (
        only("lrt", frame, added_value=[name], splits={"repeats": 100}, **family) for name in "xz"
    )
    fit = (
        (lambda terms: poisson(f"count ~ {terms}", frame))
        if family
        else lambda terms: logit(f"y ~ {terms}", frame)
    )
    assert useful.metrics["added_chi2"] == pytest.approx(2 * (fit("x + z + site").llf - fit("z + site").llf))
    assert useful.metrics["added_share_improved"] > 0.95
    rows = by_name(useless, "added_value")
    # Unpaired, the change would vary more than either model's own figure.
    assert np.ptp(rows["Paired change"]) < np.ptp(rows["With the block"]) / 2
