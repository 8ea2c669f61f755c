"""Paired comparison of two models: hypothesis tests, intervals and notes."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from support.strategies import (
    draw_design_options,
    draw_scored_rows,
    make_correlated_scores,
    quick_settings,
)

from metricwise import compare, evaluate

Y_TRUE = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
A = np.array([0.9, 0.8, 0.6, 0.4, 0.7, 0.4, 0.3, 0.2, 0.2, 0.1])
B = np.array([0.7, 0.3, 0.8, 0.5, 0.6, 0.5, 0.4, 0.1, 0.9, 0.2])
# Scores of either sign, some of which differ only in their last bits.
CLOSE_SCORES = st.sampled_from([-2, -1 - 2**-52, -1, -0.0, 0, 5e-324, 1, 1 + 2**-52, 1 + 2**-51, 3])


def compute_pairwise_delong(y_true, a, b):
    """Return the AUC difference and DeLong's variance, computed from all pairs."""
    wins_a, wins_b = (
        np.sign(scores[y_true == 1, None] - scores[y_true == 0]) / 2 for scores in (a, b)
    )
    pair_differences = wins_a - wins_b
    return pair_differences.mean(), sum(
        stats.sem(pair_differences.mean(axis=axis)) ** 2 for axis in (0, 1)
    )


def assert_p_values_match_intervals(table, confidence):
    assert (table.note[table.p_value.isna()] != "").all()
    table = table.dropna(subset="difference")
    assert ((table.low <= table.difference) & (table.difference <= table.high)).all()
    assert_array_equal(table.p_value < 1 - confidence, (table.low > 0) | (table.high < 0))


# The table


def test_small_sample_auc_note_reports_delong_p_value():
    table = compare(Y_TRUE, A, B)
    assert list(table.columns) == ["a", "b", "difference", "low", "high", "p_value", "note"]
    auc = table.loc["roc_auc"]
    assert (auc.a, auc.b) == pytest.approx((43 / 48, 31 / 48))
    assert auc.note == "With under 25 rows of a class, a t-test replaces DeLong's test (p = 0.243)."
    assert auc.p_value > 0.243
    assert evaluate(Y_TRUE, A).high.roc_auc <= 1


@quick_settings
@given(draw_scored_rows(model_count=2, min_class_size=0))
def test_estimates_match_evaluate(rows):
    y_true, a, b = rows
    table = compare(*rows)
    assert_allclose(table.a, evaluate(y_true, a).estimate, rtol=0, atol=1e-13)
    assert_allclose(table.b, evaluate(y_true, b).estimate, rtol=0, atol=1e-13)
    assert_array_equal(table.difference, table.a - table.b)


def test_threshold_pair_applies_per_model():
    y_true, a, b = make_correlated_scores(300)
    options = {"cost_fp": 1, "cost_fn": 4}
    table = compare(y_true, a, 100 * b, threshold=(0.3, 60), **options)
    expected = compare(y_true, a >= 0.3, b >= 0.6, **options)
    threshold_metrics = ["accuracy", "precision", "f1", "mcc", "cost"]
    pd.testing.assert_frame_equal(table.loc[threshold_metrics], expected.loc[threshold_metrics])
    with pytest.raises(ValueError, match="threshold holds 3 values"):
        compare(y_true, a, b, threshold=[0.1, 0.2, 0.3])


def test_notes_are_prefixed_with_model_name():
    table = compare(Y_TRUE, A, 100 * B)
    assert list(table.difference.dropna().index) == ["roc_auc", "average_precision"]
    assert table.note.brier == "b: Scores are not probabilities."
    assert compare(Y_TRUE, 100 * A, 100 * B).note.brier == "Scores are not probabilities."


def test_misaligned_score_indexes_raise():
    with pytest.raises(ValueError, match="indexes of score_a and score_b"):
        compare(Y_TRUE, pd.Series(A), pd.Series(B)[::-1])


# P-values


@quick_settings
@given(
    draw_scored_rows(model_count=2, min_class_size=2)
    | draw_scored_rows(2, CLOSE_SCORES, min_class_size=2)
)
def test_auc_p_value_matches_delong_from_25_rows_per_class(rows):
    copies = -(-25 // np.bincount(rows[0]).min())
    rows = [column.repeat(copies) for column in rows]
    difference, variance = compute_pairwise_delong(*rows)
    assume(variance > 1e-20)
    expected = 2 * stats.norm.sf(abs(difference) / np.sqrt(variance))
    auc = compare(*rows).loc["roc_auc"]
    assert auc.p_value == pytest.approx(expected)
    assert "DeLong" not in auc.note


@quick_settings
@given(draw_scored_rows(model_count=2))
def test_proportion_p_values_match_exact_mcnemar(rows):
    y_true, a, b = rows
    table = compare(*rows)
    is_correct_a, is_correct_b = (a >= 0.5) == y_true, (b >= 0.5) == y_true
    for name, mask in ("accuracy", True), ("recall", y_true == 1), ("specificity", y_true == 0):
        is_discordant = mask & (is_correct_a != is_correct_b)
        wins, trials = is_correct_a[is_discordant].sum(), is_discordant.sum()
        expected = stats.binomtest(wins, trials).pvalue if trials else 1
        assert table.p_value[name] == pytest.approx(expected)


@quick_settings
@given(draw_scored_rows(min_class_size=0))
def test_identical_models_have_zero_difference(rows):
    table = compare(*rows, rows[1]).dropna(subset="a")
    assert (table.difference == 0).all()
    assert (table.p_value == 1).all()
    assert ((table.low <= 0) & (table.high >= 0)).all()


def test_precision_from_few_flagged_rows_is_not_significant():
    y_true = np.arange(400) % 4 > 0
    few_flags = y_true & (
        np.arange(400) < 11
    )  # Eight rows: all are positive by chance 10% of the time.
    assert compare(y_true, few_flags, np.arange(400) < 200).p_value.precision > 0.1


def test_paired_test_detects_difference_despite_overlapping_intervals():
    y_true, a, b = make_correlated_scores(1000)
    assert evaluate(y_true, a).low.roc_auc < evaluate(y_true, b).high.roc_auc
    table = compare(y_true, a, b)
    assert table.low.roc_auc > 0 > table.high.log_loss
    assert (table.p_value[["roc_auc", "log_loss"]] < 0.01).all()
    assert table.note.roc_auc == ""


# Intervals


@quick_settings
@given(
    draw_scored_rows(model_count=2, min_class_size=0),
    st.sampled_from([0.2, 0.5, 0.95, 0.9999]),
    st.data(),
)
def test_p_values_match_intervals_on_small_samples(rows, confidence, data):
    options = data.draw(draw_design_options(len(rows[0]))) | {"cost_fp": 1, "cost_fn": 4}
    assert_p_values_match_intervals(compare(*rows, confidence=confidence, **options), confidence)


@pytest.mark.parametrize(
    "options", [{}, {"groups": np.arange(300) // 3}, {"sample_weight": 1 + np.arange(300) % 3}]
)
def test_interval_bound_crosses_zero_at_p_value(options):
    rows, options = make_correlated_scores(300), options | {"cost_fp": 1, "cost_fn": 4}
    for p_value in compare(*rows, **options).p_value.clip(upper=0.99):
        for confidence in 1 - 0.9999 * p_value, 1 - 1.0001 * p_value:
            assert_p_values_match_intervals(
                compare(*rows, confidence=confidence, **options), confidence
            )


def test_difference_interval_widens_with_confidence():
    rows = make_correlated_scores(1000)
    tables = [
        compare(*rows, confidence=1 - 0.05 / pair_count) for pair_count in (1, 28, 66, 190, 10**6)
    ]
    assert (np.diff([table.low for table in tables], axis=0) < 0).all()
    assert (np.diff([table.high for table in tables], axis=0) > 0).all()


def test_interval_narrows_with_model_similarity():
    y_true, a, b = make_correlated_scores(400)
    dissimilar, similar = (compare(y_true, a, a + step * (b - a)) for step in (1, 0.01))
    ratios = (similar.high - similar.low) / (dissimilar.high - dissimilar.low)
    assert (ratios[["roc_auc", "log_loss", "brier"]] < 0.1).all()


def test_swapping_models_negates_interval():
    y_true, a, b = make_correlated_scores(1000)
    forward, backward = compare(y_true, a, b), compare(y_true, b, a)
    assert_allclose(forward[["low", "p_value"]], backward[["high", "p_value"]] * [-1, 1])


@pytest.mark.parametrize("copies", [1, 10])
def test_constant_row_difference_gives_nonzero_width(copies):
    y_true = np.repeat(Y_TRUE, copies)
    auc = compare(y_true, y_true, np.full(len(y_true), 0.4)).loc["roc_auc"]
    assert auc.low < auc.difference == 0.5
