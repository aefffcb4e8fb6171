"""Errors and tests under overdispersion and repeated subjects."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from fits import COUNTS, only
from statsmodels.discrete._diagnostics_count import test_poisson_dispersion as statsmodels_dispersion
from studies import by_name, findings, results_for, section, simulated, study_of


def test_overdispersion_is_found_and_allowed_for():
    frame, random = simulated(3000), np.random.default_rng(0)
    frame["count"] = random.poisson(frame.years * np.exp(0.4 * frame.x) * random.gamma(1, 1, len(frame)))
    results = results_for(frame, study_of(sections=["coefficients", "lrt", "goodness_of_fit"], **COUNTS))
    fit = smf.poisson("count ~ x + z + site", frame, exposure=frame.years).fit(disp=False)
    tests = statsmodels_dispersion(fit)
    assert section(results, "goodness_of_fit").metrics["cameron_trivedi_z"] == pytest.approx(
        tests.statistic[list(tests.method).index("CT nb2")]
    )
    assert findings(results, "overdispersion")[0].verdict == "note"  # since the errors allow for it
    _, plain, robust, *_ = by_name(section(results, "coefficients"), "coefficients")["x"]
    sandwich = fit.model.fit(disp=False, cov_type="HC0")
    assert (plain, robust) == (pytest.approx(fit.bse.x), pytest.approx(sandwich.bse.x, rel=0.1))
    row = by_name(section(results, "lrt"), "lrt")["site"]
    assert row[4] < row[6]
    assert (
        findings(
            results_for(simulated(3000), study_of(sections=[], predictors=["x", "site", "flag"], **COUNTS)),
            "overdispersion",
        )
        == []
    )


def test_repeated_subjects_give_statsmodels_cluster_errors():
    frame = simulated(600).assign(id=np.arange(600) // 3)
    rows = by_name(only("coefficients", frame, subject="id"), "coefficients")
    options = {"groups": frame.id, "use_correction": False}
    want = smf.logit("y ~ x + z + site", frame).fit(disp=False, cov_type="cluster", cov_kwds=options)
    assert rows["x"][2] == pytest.approx(want.bse.x * np.sqrt(200 / 199))


def test_writing_every_row_three_times_adds_no_evidence_once_the_subject_is_named():
    once = simulated(400).assign(id=np.arange(400))
    keys = {"sections": ["lrt", "discrimination", "goodness_of_fit", "bootstrap"], "subject": "id"}
    plain, tripled = (results_for(frame, study_of(**keys)) for frame in (once, pd.concat([once] * 3)))
    assert by_name(section(tripled, "lrt"), "lrt")["site"][6] == pytest.approx(
        by_name(section(plain, "lrt"), "lrt")["site"][4], abs=0.01
    )
    for name, metric in [
        ("discrimination", "auc_se"),
        ("bootstrap", "auc_corrected_low"),
        ("goodness_of_fit", "stukel_df"),
    ]:
        assert section(tripled, name).metrics[metric] == pytest.approx(
            section(plain, name).metrics[metric], rel=0.02
        )
