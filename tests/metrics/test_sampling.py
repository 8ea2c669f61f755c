"""Weights and groups."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn import metrics
from support.populations import compute_reference_metrics
from support.strategies import (
    draw_scored_rows,
    draw_weighted_rows,
    make_correlated_scores,
    quick_settings,
)

from metricwise import compare, compare_classes, evaluate, evaluate_classes
from metricwise.metrics.ranking import build_ranking_metrics
from metricwise.metrics.sampling import build_sample

Y_TRUE, A, B = make_correlated_scores(400)
WEIGHTS = np.random.default_rng(1).uniform(1, 5, 400)
LABELS = np.digitize(A + Y_TRUE, [0.3, 1.2]), *np.digitize([A, B], [0.25, 0.7])


def bind_costs(function):
    return lambda *columns, **options: function(*columns, cost_fp=1, cost_fn=4, **options)


parametrize_functions = pytest.mark.parametrize(
    ("function", "columns"),
    [
        pytest.param(bind_costs(evaluate), (Y_TRUE, A), id="evaluate"),
        pytest.param(bind_costs(compare), (Y_TRUE, A, B), id="compare"),
        pytest.param(evaluate_classes, LABELS[:2], id="evaluate_classes"),
        pytest.param(compare_classes, LABELS, id="compare_classes"),
    ],
)


def get_widths(table):
    return table.high - table.low


# Weights


@quick_settings
@given(draw_weighted_rows())
def test_weighted_estimates_match_sklearn(rows):
    *rows, weights = rows
    estimates = evaluate(*rows, sample_weight=weights).estimate.dropna()
    assert len(estimates) >= 9
    expected = compute_reference_metrics(*rows, sample_weight=weights)
    assert_allclose(estimates, expected[estimates.index], atol=1e-8)


def test_integer_weights_match_repeated_rows():
    weights = WEIGHTS.astype(int)
    weighted = bind_costs(evaluate)(Y_TRUE, A, sample_weight=weights)
    repeated = bind_costs(evaluate)(Y_TRUE.repeat(weights), A.repeat(weights))
    assert_frame_equal(weighted[["estimate", "baseline"]], repeated[["estimate", "baseline"]])
    assert (get_widths(weighted) > 1.4 * get_widths(repeated)).all()


@parametrize_functions
@pytest.mark.parametrize("groups", [None, np.arange(400) // 4])
def test_result_is_invariant_to_weight_scale(function, columns, groups):
    expected = function(*columns, groups=groups, sample_weight=WEIGHTS)
    for factor in 1e-200, 7, 1e200:
        table = function(*columns, groups=groups, sample_weight=factor * WEIGHTS)
        assert_frame_equal(table, expected, rtol=1e-9)


@parametrize_functions
def test_zero_weight_rows_are_dropped(function, columns):
    has_weight, groups = np.arange(400) > 50, np.arange(400) // 4
    table = function(*columns, groups=groups, sample_weight=WEIGHTS * has_weight)
    expected = function(
        *(column[has_weight] for column in columns),
        groups=groups[has_weight],
        sample_weight=WEIGHTS[has_weight],
    )
    assert_frame_equal(table, expected)


def test_weight_scale_invariance_holds_for_zero_variance_class():
    rng, y_true = np.random.default_rng(0), np.arange(40) < 4
    for _ in range(40):
        a, b = y_true | (rng.random((2, 40)) < 0.2)  # Every positive has the same two scores.
        weights = rng.uniform(1, 5, 40)
        tables = (compare(y_true, a, b, sample_weight=factor * weights) for factor in (1, 7))
        assert_frame_equal(*tables, rtol=1e-9)


def test_class_weights_do_not_affect_prevalence_independent_metrics():
    metric_names, weights = (
        ["recall", "specificity", "balanced_accuracy", "roc_auc"],
        50 - 49 * Y_TRUE,
    )
    assert_frame_equal(
        evaluate(Y_TRUE, A, sample_weight=weights).loc[metric_names, "estimate":"high"],
        evaluate(Y_TRUE, A).loc[metric_names, "estimate":"high"],
    )
    assert_frame_equal(
        compare(Y_TRUE, A, B, sample_weight=weights).loc[metric_names[2:]],
        compare(Y_TRUE, A, B).loc[metric_names[2:]],
    )


@settings(quick_settings, max_examples=10)
@given(draw_weighted_rows())
def test_influence_matches_finite_difference(rows):
    y_true, y_score, weights = rows
    sample, order = build_sample(y_true == 1, None, weights.clip(0.5, 3))
    rows, step = (y_true[order], y_score[order]), 1e-7
    references = metrics.roc_auc_score, metrics.average_precision_score
    actual_metrics = build_ranking_metrics(
        sample, rows[1], is_sorted=False, is_paired=True
    ).values()
    for reference, metric in zip(references, actual_metrics, strict=True):
        perturbed_weights = sample.weight + step * np.eye(len(y_true))
        slopes = [
            (reference(*rows, sample_weight=w) - metric.value) / step for w in perturbed_weights
        ]
        assert_allclose(sample.select_by_label(*metric.compute_row_influence()), slopes, atol=1e-6)


@quick_settings
@given(draw_scored_rows())
@example(make_correlated_scores(100_000)[:2])
def test_nearly_equal_weights_approximate_unweighted_result(rows):
    weighted = evaluate(*rows, sample_weight=1 + 1e-13 * (np.arange(len(rows[0])) == 0))
    assert_frame_equal(evaluate(*rows), weighted, atol=1e-6)


# Groups


@pytest.mark.parametrize(
    "names",
    [
        [f"{n}a" for n in range(100)],
        np.arange(100).astype(str),
        [*range(50), *map(str, range(50))],
        pd.Categorical(-np.arange(100)),
        pd.to_datetime(np.arange(100), unit="D"),
    ],
)
def test_groups_accept_any_label_type(names):
    codes = np.arange(400) // 4
    groups = names[codes] if hasattr(names, "dtype") else [names[n] for n in codes]
    assert_frame_equal(evaluate(Y_TRUE, A, groups=groups), evaluate(Y_TRUE, A, groups=codes))


@parametrize_functions
def test_equal_weights_and_singleton_groups_have_no_effect(function, columns):
    table = function(*columns, groups=np.arange(400).astype(str), sample_weight=np.full(400, 3))
    assert_frame_equal(table, function(*columns), check_exact=True)


@parametrize_functions
def test_grouped_result_is_invariant_to_row_order(function, columns):
    groups, order = np.arange(400) // 4, np.random.default_rng(0).permutation(400)
    table = function(
        *(column[order] for column in columns), groups=groups[order], sample_weight=WEIGHTS[order]
    )
    assert_frame_equal(table, function(*columns, groups=groups, sample_weight=WEIGHTS))


@parametrize_functions
def test_duplicate_rows_within_group_do_not_narrow_intervals(function, columns):
    copies = [column.repeat(10) for column in columns]
    grouped = function(*copies, groups=np.arange(400).repeat(10))
    # One unequal weight disables McNemar's test for the single rows, as groups do.
    single = function(*columns, sample_weight=1 + 1e-9 * (np.arange(400) == 0))
    assert (get_widths(grouped) / get_widths(single)).between(0.99, 1.2).all()


@parametrize_functions
def test_uncorrelated_groups_barely_change_widths(function, columns):
    ratios = get_widths(function(*columns, groups=np.arange(400) // 3)) / get_widths(
        function(*columns)
    )
    assert 0.9 < ratios.median() < 1.1


def test_few_error_free_groups_give_wide_interval():
    y_true, groups = np.arange(2000) < 500, np.arange(2000) // 50
    low = evaluate(y_true, y_true, groups=groups).low.recall
    assert 0.55 < low < 0.025 ** (1 / 10)  # Ten groups of positives count as ten rows at most.


def test_rare_class_in_groups_widens_only_prevalence_dependent_metrics():
    y_true, y_score = np.arange(2000) % 41 == 0, make_correlated_scores(2000)[1]
    groups = np.arange(2000) // 40  # No group holds two positives.
    ratios = get_widths(evaluate(y_true, y_score, groups=groups)) / get_widths(
        evaluate(y_true, y_score)
    )
    assert (ratios[["precision", "f1"]] > 1.3).all()
    assert (ratios[["recall", "roc_auc"]] < 1.1).all()


@pytest.mark.parametrize("groups", [None, np.arange(400) // 4])
@pytest.mark.parametrize("weights", [None, WEIGHTS])
def test_skewness_is_that_of_sum_of_weighted_group_totals(groups, weights):
    sample, rows = build_sample(Y_TRUE, groups, weights)
    values = pd.Series(A**3 * (1 if weights is None else weights))
    totals = values if groups is None else values.groupby(groups).sum()
    expected = (totals**3).sum() / (totals**2).sum() ** 1.5
    assert sample.compute_skewness(A[rows] ** 3) == pytest.approx(expected)
