"""Separation, extreme values and Firth’s method."""

import re

import numpy as np
import pytest
from fits import COUNTS, logit
from scipy.optimize import linprog
from studies import by_name, findings, results_for, section, simulated, study_of, task_for

from logitcheck.analysis.design.family import FAMILIES
from logitcheck.analysis.drafting.equation import equation
from logitcheck.analysis.errors import InputError
from logitcheck.analysis.fitting.engine.likelihood import Likelihood
from logitcheck.analysis.fitting.engine.separation import maximum_likelihood
from logitcheck.analysis.fitting.learner import Refitter
from logitcheck.analysis.job import Job
from logitcheck.analysis.numerics.basis import orthonormal
from logitcheck.analysis.resampling.draws import with_replacement
from logitcheck.analysis.scoring.updating import shrunk_coefficients


@pytest.mark.parametrize("keys", [{}, COUNTS])
def test_firths_method_predicts_as_many_events_as_were_seen(keys):
    frame = simulated(150)
    frame.loc[frame.site == "C", ["y", "count"]] = 0
    task = task_for(frame, study_of(**keys))
    fit, family, rows, outcome = task.fit, task.family, task.rows, task.sample.outcome
    for eta in (task.predictions.eta, task.saved.eta(task.design.values, 150, Job())):
        assert outcome.size @ family.mean(eta) == pytest.approx(outcome.total_events)
    assert fit.coefficients[0] > task.saved.coefficients[0]
    assert fit.coefficients[1:] == pytest.approx(task.saved.coefficients[1:])
    assert shrunk_coefficients(fit, 1, Job()) == pytest.approx(task.saved.coefficients)
    written = re.search(r"L = (\S+)", equation(fit)[1].text)[1].replace("−", "-")
    assert float(written) == pytest.approx(task.saved.coefficients[0], rel=1e-4)
    counts = with_replacement(rows, np.random.default_rng(0), 20)
    eta = task.refitter.predict(task.refitter.refit(counts, Job()))[:, rows.pattern]
    assert np.vecdot(counts * rows.size, family.mean(eta)) == pytest.approx(counts @ rows.events)


@pytest.mark.parametrize("keys", [{}, COUNTS])
def test_a_resample_without_events_keeps_firths_intercept(keys):
    task = task_for(simulated(60), study_of(predictors=["x"], **keys))
    counts = (task.rows.count * (task.rows.events == 0))[None]
    fast, plain = (
        each.predict(each.refit(counts, Job())) for each in (task.refitter, Refitter(task.learner, task.rows))
    )
    assert fast == pytest.approx(plain, abs=1e-4) and fast.min() > -10


@pytest.mark.parametrize("seed", range(40))
def test_separation_agrees_with_a_linear_programme(seed):
    random = np.random.default_rng(seed)
    x = np.column_stack([np.ones(14), random.integers(-2, 3, (14, 3))])
    sign = np.where(random.logistic(size=14) < 0.8 * x[:, 1:].sum(axis=1), 1, -1)
    # Overlap means that positive weights can balance the signed rows.
    overlap = linprog(np.zeros(14), A_eq=(x * sign[:, None]).T, b_eq=np.zeros(4), bounds=(1, None)).success
    basis = orthonormal(x.copy(), np.ones(14), Job())
    likelihood = Likelihood.of(FAMILIES["logistic"], basis.x, 1.0 * (sign > 0), np.ones(14))
    assert maximum_likelihood(likelihood, likelihood.neutral(), Job())[1][0] != overlap


@pytest.mark.parametrize("value", [1e3, 1e6])
def test_one_huge_value_is_not_separation(value):
    frame = simulated()
    frame.loc[0, ["x", "y"]] = [value, 1]
    fit = task_for(frame, study_of(predictors=["x", "z"])).fit
    assert not fit.firth
    assert fit.coefficients == pytest.approx(logit("y ~ x + z", frame[1:]).params.to_numpy(), rel=1e-5)


@pytest.mark.parametrize("value", [999999999, -1e12])
def test_a_value_too_far_out_to_compute_with_is_refused_and_can_be_declared_missing(value):
    frame, study = simulated(), study_of(predictors=["x", "z"])
    frame.loc[[0, 5], "x"] = value
    with pytest.raises(InputError, match=r"farther out .* first in row 2") as refusal:
        task_for(frame, study)
    fit = task_for(frame, refusal.value.remedy.edit.apply(study)).fit
    assert fit.coefficients == pytest.approx(logit("y ~ x + z", frame.drop([0, 5])).params.to_numpy())


def test_a_poisson_level_without_events_gets_half_an_event():
    frame = simulated()
    frame.loc[frame.site == "C", "count"] = 0
    results = results_for(frame, study_of(predictors=["site"], **COUNTS))
    totals = frame.groupby("site")[["count", "years"]].sum()
    rates = (totals["count"] + 0.5) / totals.years
    assert by_name(section(results, "coefficients"), "ratios")["site = C"][0] == pytest.approx(
        rates.C / rates.A
    )
    assert "no events where site = C" in findings(results, "separation")[0].text
