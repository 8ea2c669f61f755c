"""Log loss, the Brier score and misclassification cost."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from support.strategies import make_correlated_scores, make_rows_from_counts

from metricwise import compare, evaluate

# Probabilities


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_log_loss_clipping_is_independent_of_dtype(dtype):
    log_loss = evaluate([1, 0], np.array([0, 0], dtype)).loc["log_loss"]
    assert log_loss.estimate == pytest.approx(52 * np.log(2) / 2)
    assert "Clipped 1 of 2 rows" in log_loss.note
    assert "Clipped 3 of 4" in evaluate([1, 0, 0, 1], np.array([0, 1, 1, 1], dtype)).note.log_loss


@pytest.mark.parametrize("options", [{}, {"sample_weight": [1, 2, 3, 4]}])
def test_probability_range_has_rounding_tolerance(options):
    y_true = [1, 0, 1, 0]
    rounded = evaluate(y_true, [1.00001, -0.00001, 0.6, 0.3], **options)
    pd.testing.assert_frame_equal(rounded, evaluate(y_true, [1, 0, 0.6, 0.3], **options), rtol=1e-4)
    assert np.isnan(evaluate(y_true, [1.01, 0, 0.6, 0.3], **options).estimate.log_loss)


@pytest.mark.parametrize("label", [0, 1])
def test_log_loss_interval_covers_errors_at_scores_of_0_or_1(label):
    y_true, y_prob, _ = make_correlated_scores(1000)
    y_prob = y_prob.round(2).clip(0.01, 0.99)
    extreme_indices = np.flatnonzero(y_true == label)[:100]
    y_prob[extreme_indices] = label
    high = evaluate(y_true, y_prob).high.log_loss
    y_true[extreme_indices[:2]] = not label
    assert evaluate(y_true, y_prob).estimate.log_loss < high


@pytest.mark.parametrize("label", [0, 1])
def test_allowance_for_scores_of_0_or_1_depends_on_rank_of_first_error(label):
    def get_upper_margin(error_index):
        # Five rows score exactly `label`, and the next 600 are close enough to have equal losses.
        distances = np.r_[np.zeros(5), 0.01 + 1e-9 * np.arange(600), np.full(400, 0.6)]
        is_other_class = (distances > 0.5) | (np.arange(1005) == error_index)
        row = evaluate(is_other_class != label, abs(label - distances)).loc["log_loss"]
        return row.high - row.estimate

    assert get_upper_margin(5) > 3 * get_upper_margin(500)


def test_large_sample_brier_interval_matches_t_interval():
    y_true, y_prob, _ = make_correlated_scores(100_000)
    expected = stats.ttest_1samp((y_true - y_prob) ** 2, 0).confidence_interval()
    brier = evaluate(y_true, y_prob).loc["brier"]
    assert_allclose([brier.low, brier.high], expected, atol=0.01 * (expected.high - expected.low))


def test_large_sample_brier_difference_matches_paired_t_interval():
    y_true, a, b = make_correlated_scores(50_000)
    expected = stats.ttest_rel((y_true - a) ** 2, (y_true - b) ** 2).confidence_interval(0.9)
    brier = compare(y_true, a, b, confidence=0.9).loc["brier"]
    assert_allclose([brier.low, brier.high], expected, rtol=1e-3)


# Costs


def test_cost_is_mean_per_row_with_cheaper_constant_policy_as_baseline():
    rows = make_rows_from_counts(30, 10, 15, 45)
    for cost_fn, estimate, baseline in (5, 0.65, 0.6), (1.25, 0.275, 0.5):
        cost = evaluate(*rows, cost_fp=1, cost_fn=cost_fn).loc["cost"]
        assert (cost.estimate, cost.baseline) == pytest.approx((estimate, baseline))
        assert 0 < cost.low < estimate < cost.high


def test_costs_may_vary_by_row():
    options = {"cost_fp": [9, 9, 2, 3], "cost_fn": [10, 20, 9, 9], "sample_weight": [1, 2, 3, 4]}
    cost = evaluate(*make_rows_from_counts(1, 1, 1, 1), **options).loc["cost"]
    assert (cost.estimate, cost.baseline) == pytest.approx((4.6, 1.8))


def test_unit_costs_match_error_rate():
    table = evaluate(*make_rows_from_counts(300, 100, 150, 450), cost_fp=1, cost_fn=1)
    errors = 1 - table.loc["accuracy", ["estimate", "high", "low", "baseline"]].astype(float)
    assert_allclose(table.loc["cost", "estimate":"baseline"].astype(float), errors, atol=2e-4)


def test_cost_is_undefined_without_threshold():
    assert "give a threshold" in evaluate([0, 1], [3, 4], cost_fp=1, cost_fn=2).note.cost


@pytest.mark.parametrize("is_flagged", [False, True])
def test_constant_policy_cost_interval_is_scaled_interval_of_prevalence(is_flagged):
    y_true = np.arange(1000) < 220
    error_count, error_cost = (780, 2) if is_flagged else (220, 30)
    costs = {"cost_fp": 2, "cost_fn": 900} if is_flagged else {"cost_fp": 900, "cost_fn": 30}
    cost = evaluate(y_true, np.full(1000, is_flagged), **costs).loc["cost"]
    expected = error_cost * np.array(stats.binomtest(error_count, 1000).proportion_ci())
    assert_allclose([cost.low, cost.high], expected, rtol=2e-4)


@pytest.mark.parametrize("is_flagged", [False, True])
def test_constant_policy_has_zero_width_cost_difference_from_itself(is_flagged):
    y_true, flags = np.arange(100) < 30, np.full(100, is_flagged)
    cost = compare(y_true, flags, flags, cost_fp=1, cost_fn=50).loc["cost"]
    assert (cost.low, cost.high, cost.p_value) == (0, 0, 1)


def test_cost_difference_allows_for_false_negative_only_by_model_that_can_make_one():
    y_true, flag_all = np.arange(100) < 30, np.ones(100)
    model = np.arange(100) < 90  # No false negatives in this sample, and ten fewer false positives.
    cheap, costly, swapped = (
        compare(y_true, *models, cost_fp=1, cost_fn=cost_fn).loc["cost"]
        for cost_fn, models in [
            (1, (flag_all, model)),
            (90, (flag_all, model)),
            (90, (model, flag_all)),
        ]
    )
    assert costly.high == pytest.approx(cheap.high)
    assert costly.low < 0 < cheap.low
    assert (swapped.low, swapped.high) == pytest.approx((-costly.high, -costly.low))
