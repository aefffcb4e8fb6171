"""Whether predictions are right on average, and right in their spread."""

from dataclasses import replace

import numpy as np

from logitcheck.analysis.statistics.measure import Measure

CALIBRATION_SLOPE = Measure(
    key="calibration_slope",
    name="calibration slope",
    estimate=lambda predictions, job: predictions.calibration_line(job)[1],
    uses=("unseen",),
    ideal=1,
    chance=0,
    position=60,
)
CALIBRATION_INTERCEPT = Measure(
    key="calibration_intercept",
    name="calibration intercept, with the slope fixed at 1",
    estimate=lambda predictions, job: predictions.calibration_intercept(job),
    uses=("unseen",),
    ideal=0,
    position=50,
)
OBSERVED_OVER_EXPECTED = Measure(
    key="observed_over_expected",
    name="observed / expected",
    estimate=lambda predictions, job: predictions.observed_over_expected(),
    uses=("unseen",),
    range=(0, np.inf),
    ideal=1,
    position=70,
)

# The bootstrap follows rms::validate, in its names and in leaving the slope free.
SLOPE = replace(CALIBRATION_SLOPE, key="slope", uses=("bootstrap",), position=20)
INTERCEPT = Measure(
    key="intercept",
    name="calibration intercept, with the slope free",
    estimate=lambda predictions, job: predictions.calibration_line(job)[0],
    uses=("bootstrap",),
    ideal=0,
    position=30,
)
