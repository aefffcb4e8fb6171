"""Influence, and the remedies that diagnostics offer."""

import numpy as np
import pytest
from fits import COUNTS, logit, only, poisson
from studies import findings, results_for, simulated, study_of, table


@pytest.mark.parametrize("counts", [False, True])
def test_influence_matches_statsmodels(counts):
    frame = simulated(120)
    fit = poisson("count ~ x + z + site", frame) if counts else logit("y ~ x + z + site", frame)
    influence = fit.get_influence()
    worst = np.argsort(-influence.cooks_distance[0])[:5]
    # The header is row 1 of the file.
    want = np.column_stack(
        [
            worst + 2,
            fit.resid_pearson[worst],
            influence.hat_matrix_diag[worst],
            influence.cooks_distance[0][worst],
        ]
    )
    assert np.array(
        table(only("diagnostics", frame, **COUNTS if counts else {}), "influence").rows
    ) == pytest.approx(want)


@pytest.mark.parametrize("kind", ["lack_of_fit", "collinear", "influential"])
def test_a_diagnostics_remedy_removes_its_finding(kind):
    frame, random = simulated(600, seed=1), np.random.default_rng(2)
    if kind == "lack_of_fit":
        frame["y"] = 1 * (random.logistic(size=600) < frame.x**2 - 1)
    elif kind == "collinear":
        frame["z"] = frame.x + random.normal(0, 0.05, 600)
    else:
        frame.loc[7, ["x", "y"]] = [30, 0]
    study = study_of(sections=["diagnostics"])
    [finding] = findings(results_for(frame, study), kind)
    assert findings(results_for(frame, finding.remedy.edit.apply(study)), kind) == []
    assert findings(results_for(simulated(600, seed=1), study), kind) == []
