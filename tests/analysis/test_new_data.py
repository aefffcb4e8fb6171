"""A fitted model on a second file."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import binom
from studies import by_name, findings, results_for, section, simulated, study_of, table

from logitcheck.analysis.errors import InputError

COUNTS = {"family": "poisson", "outcome": "count", "exposure": "years"}


def logit(formula, frame):
    return smf.logit(formula, frame).fit(disp=False, tol=1e-12)


def external(tmp_path, new, development=None, **keys):
    new.to_csv(tmp_path / "new.csv", index=False)
    keys["external"] = {"file": str(tmp_path / "new.csv"), **keys.get("external", {})}
    return results_for(
        simulated() if development is None else development, study_of(sections=["external"], **keys)
    )


def test_new_data_with_other_names_give_the_same_result_once_matched(tmp_path):
    new = simulated(seed=1)
    want = section(external(tmp_path, new), "external").metrics
    renamed = new.assign(
        y=new.y.map({0: "No", 1: "Yes"}), site=new.site.replace({"A": "a", "B": "Bath"})
    ).rename(columns={"x": "X", "z": "age"})
    with pytest.raises(InputError, match="needs “z”"):
        external(tmp_path, renamed)
    match = {"columns": {"z": "age"}, "levels": {"site": {"Bath": "B"}}}
    assert section(
        external(tmp_path, renamed, external={"match": match}), "external"
    ).metrics == pytest.approx(want)


def test_an_unseen_level_is_reported_and_never_scored(tmp_path):
    new = simulated(seed=1)
    new.loc[:29, "site"] = "D"
    results = external(tmp_path, new)
    assert "D (30 rows)" in findings(results, "unseen_level")[0].text
    assert section(results, "external").metrics == pytest.approx(
        section(external(tmp_path, new[30:]), "external").metrics
    )


def test_missing_codes_cuts_and_merges_follow_the_model_to_new_data(tmp_path):
    def prepared(frame):
        return frame.assign(
            site=frame.site.replace({"B": "BC", "C": "BC"}), z=np.where(frame.z >= 50, "hi", "lo")
        )[frame.x != 999]

    old, new = simulated(), simulated(seed=1)
    new.loc[:9, "x"] = 999
    keys = {
        "data": {"missing": {"x": [999]}},
        "columns": {"z": {"cut": 50}, "site": {"merge": {"BC": ["B", "C"]}}},
    }
    ours = section(external(tmp_path, new, old, **keys), "external").metrics
    assert ours == pytest.approx(
        section(external(tmp_path, prepared(new), prepared(old)), "external").metrics
    )


def test_back_test_recalibration_and_population_shift(tmp_path):
    old, new = simulated(1000), simulated(1000, seed=1).assign(z=lambda rows: (rows.z + 8).round(1))
    results = external(tmp_path, new, old)
    part, fit = section(results, "external"), logit("y ~ x + z + site", old)
    for _, _, size, observed, due, p, _ in table(part, "back_test").rows:
        tails = binom.cdf(observed, size, due / size), binom.sf(observed - 1, size, due / size)
        assert p == pytest.approx(min(2 * min(tails), 1))
    line = logit("y ~ eta", new.assign(eta=fit.predict(new, which="linear"))).params
    rows = by_name(part, "recalibrated")
    assert [rows["(Intercept)"][2], rows["x"][2]] == pytest.approx(
        [line.Intercept + line.eta * fit.params.Intercept, line.eta * fit.params.x]
    )
    edges = [-np.inf, *results.model["populations"]["z"]["edges"], np.inf]
    before, after = (
        pd.cut(frame.z, edges).value_counts(sort=False).to_numpy() / 1000 for frame in (old, new)
    )
    assert before == pytest.approx(0.1, abs=0.01)
    populations = by_name(part, "populations")
    assert populations["z"][2:] == [
        pytest.approx((after - before) @ np.log(after / before)),
        pytest.approx(16.919 / 500, rel=1e-4),
        "large",
    ]
    assert populations["x"][-1] == "none shown"


def test_poisson_on_new_data_matches_statsmodels(tmp_path):
    old, new = simulated(), simulated(seed=1)
    metrics = section(external(tmp_path, new, old, **COUNTS), "external").metrics
    rate = (
        smf.poisson("count ~ x + z + site", old, exposure=old.years)
        .fit(disp=False)
        .predict(new, exposure=np.ones(len(new)))
    )
    line = smf.poisson("count ~ eta", new.assign(eta=np.log(rate)), exposure=new.years).fit(
        disp=False, cov_type="HC0"
    )
    ours = [metrics[key] for key in ("observed_over_expected", "calibration_slope", "calibration_slope_low")]
    assert ours == pytest.approx(
        [new["count"].sum() / (rate @ new.years), line.params.eta, line.conf_int()[0].eta]
    )
    assert json.dumps(metrics, allow_nan=False)
