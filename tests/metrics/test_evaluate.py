"""Binary evaluation of one model: estimates, baselines, notes and intervals."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from support.populations import compute_reference_metrics
from support.strategies import (
    draw_design_options,
    draw_scored_rows,
    make_rows_from_counts,
    quick_settings,
)

from metricwise import evaluate

THRESHOLD_METRICS = [
    "accuracy",
    "balanced_accuracy",
    "precision",
    "recall",
    "specificity",
    "f1",
    "mcc",
]


def get_undefined_metrics(table):
    return table.index[table.estimate.isna()].tolist()


# Estimates and baselines


@quick_settings
@given(draw_scored_rows(), st.sampled_from([0.1, 0.5, 1]))
def test_estimates_match_sklearn(rows, threshold):
    estimates = evaluate(*rows, threshold=threshold).estimate.dropna()
    assert len(estimates) >= 9
    assert_allclose(
        estimates, compute_reference_metrics(*rows, threshold)[estimates.index], atol=1e-9
    )


@pytest.mark.parametrize("decimals", [1, 4, 9])
def test_large_float32_input_matches_sklearn_on_float64(decimals):
    rng = np.random.default_rng(decimals)
    y_score = rng.random(80_000).round(decimals).astype(np.float32)
    y_true = (rng.random(80_000) < y_score).astype(int)
    expected = compute_reference_metrics(y_true, y_score.astype(np.float64))
    table = evaluate(y_true, y_score)
    assert list(table.index) == list(expected.index)
    assert list(table.columns) == ["estimate", "low", "high", "baseline", "note"]
    assert_allclose(table.estimate, expected, rtol=0, atol=1e-9)
    assert set(table.note) == {""}


@quick_settings
@given(draw_scored_rows())
def test_result_is_invariant_to_row_order(rows):
    y_true, y_score = rows
    pd.testing.assert_frame_equal(evaluate(y_true, y_score), evaluate(y_true[::-1], y_score[::-1]))


def test_positive_label_may_sort_first():
    y_true = ["churn", "stay", "churn", "stay", "stay"]
    estimate = evaluate(y_true, [0.9, 0.2, 0.6, 0.7, 0.1], positive="churn").estimate
    assert (estimate.roc_auc, estimate.average_precision) == pytest.approx((5 / 6, 5 / 6))
    assert estimate.log_loss == pytest.approx(0.42973, abs=5e-6)


def test_labels_1_and_2_require_positive_and_scores_are_not_flipped():
    rows = [1, 1, 1, 2, 2], [0.1, 0.2, 0.6, 0.7, 0.9]
    with pytest.raises(ValueError, match="labels are 1 and 2"):
        evaluate(*rows)
    estimate = evaluate(*rows, positive=2).estimate
    assert estimate.roc_auc == estimate.average_precision == 1
    reversed_auc = evaluate(*rows, positive=1).loc["roc_auc"]
    assert (reversed_auc.estimate, reversed_auc.note) == (0, "Below 0.5: check the positive label.")


def test_tied_scores_share_one_threshold():
    estimate = evaluate([1, 0, 1, 0, 1, 0], [0.5, 0.5, 0.9, 0.1, 0.5, 0.5]).estimate
    assert (estimate.roc_auc, estimate.average_precision) == pytest.approx((7 / 9, 11 / 15))


def test_mcc_does_not_overflow_int64():
    mcc = evaluate(*make_rows_from_counts(90_000, 10_000, 10_000, 90_000)).loc["mcc"]
    assert (mcc.low, mcc.estimate, mcc.high) == pytest.approx((0.797, 0.8, 0.803), abs=1e-3)


@pytest.mark.parametrize("container", [np.asarray, list, pd.Series, pd.array])
@pytest.mark.parametrize("threshold", [0.7, np.float64(0.7), np.float32(0.7)])
def test_threshold_is_compared_in_float32_for_float32_scores(container, threshold):
    y_score = container(np.array([0.7, 0.6999999], dtype=np.float32))
    assert evaluate([1, 0], y_score, threshold=threshold).estimate.accuracy == 1
    assert evaluate([1, 0], y_score, threshold=1e300).estimate.recall == 0


def test_baselines_match_no_skill_models():
    rng = np.random.default_rng(0)
    y_true, y_score = (rng.random(100_000) < 0.2).astype(int), rng.random(100_000)
    baseline = evaluate(y_true, y_score, threshold=0.7).baseline
    random_metrics = compute_reference_metrics(y_true, y_score, 0.7)
    random_metrics["f1"] = compute_reference_metrics(y_true, y_score, threshold=0).f1
    constant_metrics = compute_reference_metrics(y_true, np.full(len(y_true), y_true.mean()))
    assert_allclose(
        baseline[THRESHOLD_METRICS[1:]], random_metrics[THRESHOLD_METRICS[1:]], atol=0.015
    )
    assert_allclose(
        baseline.drop(THRESHOLD_METRICS[1:]), constant_metrics.drop(THRESHOLD_METRICS[1:])
    )


@pytest.mark.parametrize("threshold", [0, 0.5, 0.9])
def test_f1_baseline_is_independent_of_threshold(threshold):
    table = evaluate(*make_rows_from_counts(10, 90, 5, 295), threshold=threshold)
    assert table.baseline.f1 == pytest.approx(0.4)


# Undefined metrics and notes


def test_metrics_that_need_positives_are_undefined_without_them():
    table = evaluate([0, 0, 0], [0.1, 0.2, 0.3])
    assert list(table.estimate.dropna().index) == ["accuracy", "specificity", "log_loss", "brier"]
    assert table.note.roc_auc == table.note.average_precision == "No row is positive."
    assert table.estimate.log_loss == pytest.approx(0.22839, abs=5e-6)


def test_precision_and_mcc_are_undefined_without_flagged_rows():
    rows = [1, 0, 1, 0], [0.4, 0.3, 0.2, 0.1]
    table = evaluate(*rows)
    assert get_undefined_metrics(table) == ["precision", "mcc"]
    assert table.note.precision == table.note.mcc == "No row is flagged."
    assert table.estimate.recall == table.estimate.f1 == 0
    assert evaluate(*rows, threshold=0.1).note.mcc == "Every row is flagged."
    assert evaluate(*rows, threshold=np.inf).equals(table)


def test_non_probability_scores_have_no_default_threshold():
    rows = [0, 0, 1, 1], [40, 41, 42, 43]
    table = evaluate(*rows)
    assert table.estimate.roc_auc == 1
    assert get_undefined_metrics(table) == [*THRESHOLD_METRICS, "log_loss", "brier"]
    with_threshold = evaluate(*rows, threshold=42)
    assert with_threshold.estimate.accuracy == 1
    assert get_undefined_metrics(with_threshold) == ["log_loss", "brier"]


def test_auc_note_reports_one_or_two_distinct_scores():
    table = evaluate(*make_rows_from_counts(3, 1, 2, 4))
    assert table.estimate.roc_auc == pytest.approx(table.estimate.balanced_accuracy)
    assert "balanced accuracy" in table.note.roc_auc
    assert evaluate([0, 1, 1], [0.1, 0.2, 0.3]).note.roc_auc == ""
    assert evaluate([0, 1], [0.3, 0.3]).note.roc_auc == "Every row has the same score."


# Intervals


@quick_settings
@given(draw_scored_rows(min_class_size=0), st.sampled_from([0.01, 0.5, 0.95, 0.9999]), st.data())
def test_metric_has_bounded_interval_or_note(rows, confidence, data):
    table = evaluate(*rows, confidence=confidence, **data.draw(draw_design_options(len(rows[0]))))
    assert (table.note[get_undefined_metrics(table)] != "").all()
    table = table.drop(get_undefined_metrics(table))
    assert ((table.low <= table.estimate) & (table.estimate <= table.high)).all()
    assert (table.low < table.high).all()
    assert (table.low >= np.where(table.index == "mcc", -1, 0)).all()
    assert (table.high <= np.where(table.index == "log_loss", 36.05, 1)).all()


def test_interval_widens_with_confidence():
    rows = make_rows_from_counts(30, 10, 15, 80)
    narrow, wide = evaluate(*rows, confidence=0.8), evaluate(*rows, confidence=0.99)
    assert ((wide.low < narrow.low) & (narrow.high < wide.high)).all()


def test_error_free_sample_has_lower_bound_below_one():
    table = evaluate(*make_rows_from_counts(10, 0, 0, 10)).drop(["log_loss", "brier"])
    assert (table.estimate == 1).all()
    assert (table.low < 0.9).all()
    assert table.low.recall == pytest.approx(0.025 ** (1 / 10))


def test_import_does_not_load_slow_libraries():
    script = "import sys, metricwise.metrics.evaluation; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"sklearn", "scipy.stats", "matplotlib"}.isdisjoint(loaded)
