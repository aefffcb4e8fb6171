"""Coefficients, knots and the printed equation."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from fits import logit, only
from scipy.optimize import brentq
from scipy.stats import chi2
from studies import by_name, simulated, study_of, task_for

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.fitting.engine.likelihood import Likelihood
from logitcheck.analysis.fitting.engine.separation import maximum_likelihood
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.basis import orthonormal
from logitcheck.analysis.numerics.quantiles import Tally
from logitcheck.analysis.results import Text


def test_coefficients_errors_and_profile_limits_match_statsmodels():
    frame = simulated()
    fit, part = logit("y ~ x + z + site", frame), only("coefficients", frame)
    rows = by_name(part, "coefficients")
    for ours, theirs in {"(Intercept)": "Intercept", "x": "x", "z": "z", "site = B": "site[T.B]"}.items():
        assert rows[ours][:4] == pytest.approx(
            [each[theirs] for each in (fit.params, fit.bse, fit.tvalues, fit.pvalues)]
        )
    assert [part.metrics[key] for key in ("log_likelihood", "aic", "bic")] == pytest.approx(
        [fit.llf, fit.aic, fit.bic_llf]
    )

    def shortfall(value):
        return 2 * (fit.llf - logit("y ~ z + site", frame, offset=value * frame.x).llf) - chi2.ppf(0.95, 1)

    limits = [brentq(shortfall, fit.params.x, fit.params.x + side) for side in (-1, 1)]
    assert by_name(part, "ratios")["x"][1:3] == pytest.approx(np.exp(limits))
    wald = by_name(only("coefficients", frame, coefficients={"intervals": "wald"}), "ratios")
    assert wald["x"][1:3] == pytest.approx(np.exp(fit.conf_int().loc["x"]).tolist())


def test_the_fitter_takes_weights_and_an_offset():
    frame = simulated()
    basis = orthonormal(np.column_stack([np.ones(len(frame)), frame.x]), frame.years.to_numpy(), Job())
    likelihood = Likelihood.of(
        FAMILIES["poisson"],
        basis.x,
        frame["count"].to_numpy(),
        frame.years.to_numpy(),
        frame.z.to_numpy() / 50,
    )
    point, _ = maximum_likelihood(likelihood, likelihood.neutral(), Job())
    want = smf.glm(
        "count ~ x", frame, family=sm.families.Poisson(), exposure=frame.years, offset=frame.z / 50
    ).fit()
    assert basis.to_coefficients @ point.theta[0] == pytest.approx(want.params.to_numpy())


WAVE = np.exp(2 * np.sin(np.arange(1, 201))).round(2)


@pytest.mark.parametrize(
    ("values", "knots"),
    [
        (WAVE, [0.15, 1.475, 6.82]),
        (WAVE, [0.15, 0.17, 0.6375, 3.1675, 7.235]),
        (WAVE, [0.15, 0.17, 0.32625, 0.85, 2.4, 5.2675, 7.3525]),
        (WAVE[:60], [0.15, 0.4395, 2.5615, 7.19]),
        (np.maximum(WAVE - 1, 0), [0.04, 3.13, 6.36]),
        (np.maximum(WAVE - 1, 0), [0.04, 0.235, 1.919, 4.557, 6.36]),
        (np.minimum(WAVE, 3), [0.15, 0.53, 2.43, 2.88]),
        (WAVE.clip(0.5, 5), [0.51, 0.587, 1.765, 4.3465, 4.91]),
        (np.arange(200.0) % 6, [1, 2, 3, 4]),
    ],
)
def test_knots_match_hmisc(values, knots):
    assert Tally.of(values, np.ones(len(values))).knots(len(knots)) == pytest.approx(knots)


def test_the_printed_equation_reproduces_a_prediction():
    frame = simulated()
    keys = {"columns": {"z": {"per": 10}, "years": {"log": True}}, "predictors": ["x", "z", "years", "site"]}
    keys |= {"splines": {"z": 3}, "interactions": [["x", "site"]]}
    [text] = [
        block.text
        for block in only("coefficients", frame, **keys).blocks
        if isinstance(block, Text) and block.role == "equation"
    ]
    text, row = text.replace("−", "-").replace("\N{NO-BREAK SPACE}", ""), frame.iloc[0]
    t = [float(knot) for knot in re.findall(r"\d+(?:\.\d+)?", text.rpartition("knots at")[2])]
    c = np.maximum(row.z / 10 - np.array(t), 0) ** 3
    bend = (c[0] - c[1] * (t[2] - t[0]) / (t[2] - t[1]) + c[2] * (t[1] - t[0]) / (t[2] - t[1])) / (
        t[2] - t[0]
    ) ** 2
    values = {"x": row.x, "(z / 10)": row.z / 10, "z′": bend, "log₂(years)": np.log2(row.years)}
    values |= {f"[site = {level}]": row.site == level for level in "BC"}
    terms = [
        term.split(" × ") for term in re.split(r" (?=[-+]\d)", text.splitlines()[0].removeprefix("L = "))
    ]
    by_hand = sum(float(number) * np.prod([values[name] for name in names]) for number, *names in terms)
    assert by_hand == pytest.approx(task_for(frame, study_of(**keys)).predictions.eta[0], abs=1e-3)
