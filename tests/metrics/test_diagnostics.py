"""A proportion, and the calibration line."""

import numpy as np
import pytest
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression
from support.strategies import make_correlated_scores

from metricwise import evaluate
from metricwise.metrics.diagnostics import estimate_mean, fit_calibration_line

Y_TRUE, Y_PROB, _ = make_correlated_scores(400)
WEIGHTS = np.random.default_rng(1).uniform(1, 5, 400)


@pytest.mark.parametrize("options", [{}, {"groups": np.arange(400) // 4, "sample_weight": WEIGHTS}])
def test_proportion_interval_matches_recall_interval(options):
    expected = evaluate(np.ones(400), Y_TRUE, **options).loc["recall", "estimate":"high"]
    assert estimate_mean(Y_TRUE, **options)[:3] == pytest.approx(expected.tolist())


def test_mean_rejects_values_other_than_0_and_1():
    with pytest.raises(ValueError, match="values is not 0 or 1 in 1 of 3 rows, first in row 2"):
        estimate_mean([0, 1, 0.5])


def test_calibration_line_matches_reference_fits():
    log_odds = special.logit(Y_PROB)
    slope = (
        LogisticRegression(C=1e12, tol=1e-10, solver="newton-cholesky")
        .fit(log_odds[:, None], Y_TRUE, WEIGHTS)
        .coef_.item()
    )
    intercept = optimize.brentq(lambda a: WEIGHTS @ (Y_TRUE - special.expit(a + log_odds)), -5, 5)
    table = fit_calibration_line(Y_TRUE, Y_PROB, sample_weight=WEIGHTS)
    assert table.estimate.tolist() == pytest.approx([intercept, slope], abs=1e-5)


def test_calibration_line_coverage_with_groups():
    rng, groups, covered = np.random.default_rng(0), np.arange(600) // 6, []
    for _ in range(600):
        group_noise, row_noise = rng.normal(size=(2, 100))[:, groups], rng.normal(size=(2, 600))
        signal, label_noise = 0.8 * group_noise + 0.6 * row_noise
        y_prob = special.expit(1.5 * signal - 1)
        table = fit_calibration_line(special.ndtr(label_noise) < y_prob, y_prob, groups=groups)
        covered.append((table.low <= table.baseline) & (table.baseline <= table.high))
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


@pytest.mark.parametrize(
    ("y_true", "y_prob", "note"),
    [
        ([0, 0, 1], [0.1, 0.2, 0.9], "do not overlap"),
        ([0, 1, 1], [0.4, 0.4, 0.4], "do not overlap"),
        ([0, 0, 0], [0.1, 0.2, 0.9], "all of one class"),
    ],
)
def test_undefined_slope_has_note(y_true, y_prob, note):
    slope = fit_calibration_line(y_true, y_prob).loc["slope"]
    assert np.isnan(slope.estimate)
    assert note in slope.note


def test_calibration_line_rejects_non_probabilities():
    with pytest.raises(ValueError, match="not within"):
        fit_calibration_line([0, 1], [3, 4])
