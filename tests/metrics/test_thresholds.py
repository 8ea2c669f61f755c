"""Confusion-matrix counts at every threshold."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from support.strategies import draw_scored_rows, draw_weighted_rows, quick_settings, tied_scores

from metricwise import evaluate, threshold_table
from metricwise.metrics.curves import get_threshold_rows


@quick_settings
@given(draw_scored_rows())
def test_counts_and_curves_match_sklearn(rows):
    table = threshold_table(*rows)
    fpr, recall, thresholds = metrics.roc_curve(*rows, drop_intermediate=False)
    assert_allclose(table[["fpr", "recall", "threshold"]].T, [fpr, recall, thresholds])
    negatives, positives = np.bincount(rows[0])
    assert_allclose(table[["tp", "fn"]].T / positives, [recall, 1 - recall], atol=1e-12)
    assert_allclose(table[["fp", "tn"]].T / negatives, [fpr, 1 - fpr], atol=1e-12)
    assert_allclose(table.precision[1:], metrics.precision_recall_curve(*rows)[0][-2::-1])


@quick_settings
@given(draw_scored_rows(scores=tied_scores))
def test_f1_matches_sklearn_with_inclusive_threshold(rows):
    y_true, y_score = rows
    table = threshold_table(y_true, y_score)
    assert_allclose(table.f1, [metrics.f1_score(y_true, y_score >= t) for t in table.threshold])


@quick_settings
@given(draw_weighted_rows())
def test_weighted_counts_match_sklearn(rows):
    *rows, weights = rows
    table = threshold_table(*rows, sample_weight=weights)
    assert table.threshold[1:].tolist() == sorted(set(rows[1][weights > 0]), reverse=True)
    for row in table[:4].itertuples():
        matrix = metrics.confusion_matrix(rows[0], rows[1] >= row.threshold, sample_weight=weights)
        assert_allclose([row.tn, row.fp, row.fn, row.tp], matrix.ravel(), atol=1e-9)


def test_first_row_has_infinite_threshold_and_no_flags():
    table = threshold_table(["b", "a", "a"], [40, 41, 41], positive="a")
    pd.testing.assert_index_equal(table.index, pd.RangeIndex(3), exact=True)
    assert_array_equal(table.loc[0], [np.inf, 0, 0, 2, 1, np.nan, 0, 0, 0])


def test_recall_is_undefined_without_positives():
    assert threshold_table([0, 0], [0.1, 0.2]).recall.isna().all()


def test_best_threshold_is_found_between_grid_points():
    table = threshold_table([0, 0, 0, 0, 1, 1, 1], [0.001, 0.002, 0.003, 0.004, 0.005, 0.006, 0.99])
    best = table.loc[table.f1.idxmax()]
    assert (best.threshold, best.f1) == (0.005, 1)


@pytest.mark.parametrize("container", [np.asarray, list, pd.Series, pd.array])
@pytest.mark.parametrize("weights", [None, [1, 2, 3, 4]])
@pytest.mark.parametrize("threshold", [0.7, 0.1, 0.69999999, 0.7000001])
def test_float32_thresholds_select_same_rows_as_evaluate(container, weights, threshold):
    rows = [1, 1, 1, 1], container(np.array([0.9, 0.7, 0.6999999, 0.1], dtype=np.float32))
    expected = evaluate(*rows, threshold=threshold, sample_weight=weights).estimate.recall
    table = threshold_table(*rows, sample_weight=weights)
    assert table[table.threshold >= threshold].recall.iloc[-1] == pytest.approx(expected)
    actual = get_threshold_rows(table, [threshold, 1e300]).recall
    assert actual.tolist() == pytest.approx([expected, 0])
