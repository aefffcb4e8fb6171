"""No confidence limit is impossible, and none is emptier than the data make it."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import chi2
from studies import results_for, section, simulated, study_of, table, task_for

from logitcheck.analysis.design.family import LOGISTIC
from logitcheck.analysis.design.outcome import Outcome
from logitcheck.analysis.job import Job
from logitcheck.analysis.resampling.curves import calibration
from logitcheck.analysis.statistics.calibration import calibration_curve
from logitcheck.analysis.statistics.predictions import Predictions


def predictions_of(eta, events):
    ones = np.ones(len(eta))
    return Predictions(LOGISTIC, Outcome(np.arange(len(eta)), 1.0 * events, ones, ones), eta)


def drawn(seed, rows=80, spread=4):
    random = np.random.default_rng(seed)
    eta = random.normal(random.uniform(-3, 3), spread, rows)
    return predictions_of(eta, random.logistic(size=rows) < eta)


@pytest.mark.parametrize("seed", range(20))
def test_limits_stay_within_what_each_measure_can_reach(seed):
    found = drawn(seed)
    prevalence = found.outcome.events.mean()
    reaches = [(found.brier(), 0, 1), (found.observed_over_expected(), 0, 1 / found.expected.mean())]
    for share in (0.1, 0.5):
        reaches.append((found.gain(share), max(1 - (1 - share) / prevalence, 0), min(share / prevalence, 1)))
    for threshold, optimism in [(0.05, 0), (0.5, -0.05), (0.9, 0.02)]:
        harm = (1 - prevalence) * threshold / (1 - threshold)
        net, gain = found.net_benefit(threshold, optimism)
        reaches += [(net, -harm, prevalence), (gain, -max(harm, prevalence), min(harm, prevalence))]
    for interval, lowest, highest in reaches:
        assert lowest - 1e-12 <= interval.low <= interval.value <= interval.high <= highest + 1e-12


def test_perfect_ranking_of_a_few_events_is_not_certain():
    found = predictions_of(np.arange(50.0), np.arange(50) >= 42)
    for interval in (found.concordance(), found.ks(), found.average_precision(), found.gain(0.5)):
        assert [*interval] == pytest.approx([1, 0.025 ** (1 / 8), 1])


@pytest.mark.parametrize(("events", "limits"), [(0, [0, 3.6889]), (1, [0.0253, 5.5716])])
def test_observed_over_expected_has_exact_limits_for_one_event_or_none(events, limits):
    found = predictions_of(np.full(100, LOGISTIC.link(0.01)), np.arange(100) < events)
    assert [*found.observed_over_expected()] == pytest.approx([events, *limits], abs=1e-4)


def test_a_model_that_flags_no_one_has_no_net_benefit_to_correct():
    net, _ = drawn(0, spread=0.1).net_benefit(0.99, optimism=0.02)
    assert [*net] == [0, 0, 0]


@pytest.mark.filterwarnings("ignore")  # statsmodels finds the held fits nearly separated
def test_the_likelihood_limit_of_the_curve_is_where_the_deviance_has_risen_enough():
    found = drawn(3)
    curve, at = calibration_curve(found, Job()), np.array([-6.0])
    _, [above] = curve.likelihood_margins(at, Job())
    assert above < 0.9 * curve.margin(at)[0]

    def deviance(columns, offset):
        return sm.GLM(found.outcome.events, columns, sm.families.Binomial(), offset=offset).fit().deviance

    best = deviance(curve.smoother.rows(found.eta), found.eta)
    around = curve.smoother.columns(found.eta) - curve.smoother.columns(at)
    assert deviance(around, found.eta + curve.gap(at) + above) - best == pytest.approx(
        chi2.ppf(0.95, 1), abs=0.05
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_large_group_without_events_is_known_to_have_a_low_risk(seed):
    frame = simulated(300, seed).assign(y=lambda rows: rows.y * (rows.site != "A"))
    study = study_of(predictors=["site", "flag"], sections=["calibration"], bootstrap={"repeats": 50})
    _, _, observed, low, high = table(section(results_for(frame, study), "calibration"), "calibration").rows[
        0
    ]
    assert 0 <= low <= observed <= high and 0.002 < high < 0.15


@pytest.mark.parametrize("seed", range(6))
def test_the_correction_invents_no_risk_far_from_where_the_outcomes_overlap(seed):
    frame = simulated(200, seed).assign(y=lambda rows: 1 * (rows.x + (rows.z - 50) / 70 > 0.7))
    curve = task_for(frame, study_of(predictors=["x"], bootstrap={"repeats": 40})).calibration.curve
    assert curve.observed[curve.predicted < 1e-8].max() < 0.01


@pytest.mark.parametrize("seed", range(12))
def test_the_calibration_curve_is_the_same_whichever_level_is_the_event(seed):
    random = np.random.default_rng(seed)
    eta = random.normal(0, 1, 200).clip(-0.5, [np.inf, 1][seed % 2])  # piles of ties at the ends
    events = random.logistic(size=200) < eta
    ours, theirs = (
        calibration(found, None, Job()).curve
        for found in (predictions_of(eta, events), predictions_of(-eta, ~events))
    )
    assert np.array([ours.observed, ours.low, ours.high]) == pytest.approx(
        1 - np.array([theirs.observed, theirs.high, theirs.low])[:, ::-1], abs=1e-6
    )
