"""Multiclass metrics: per class, averaged, and compared between two models."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from support.strategies import draw_design_options, quick_settings

from metricwise import compare, compare_classes, evaluate, evaluate_classes

METRICS = "precision", "recall", "f1"
CLASS_LABELS = st.sampled_from("abcd")


def compute_reference_metrics(y_true, y_pred, weights=None):
    """Return scikit-learn's values for the classes that have true rows, in table order."""
    classes = sorted(set(y_true))
    table = {"accuracy": accuracy_score(y_true, y_pred, sample_weight=weights)}
    for average in "macro", "micro", "weighted", None:
        included_classes = None if average == "micro" else classes
        values = precision_recall_fscore_support(
            y_true,
            y_pred,
            labels=included_classes,
            average=average,
            zero_division=np.nan,
            sample_weight=weights,
        )[:3]
        if average:
            names = [f"{metric}_{average}" for metric in METRICS]
        else:
            names = [f"{metric}[{label}]" for label in classes for metric in METRICS]
        table |= zip(names, np.transpose(values).ravel(), strict=True)
    return pd.Series(table)


def make_three_class_rows(row_count):
    rng = np.random.default_rng(0)
    y_true, *guesses = rng.choice(3, (3, row_count), p=[0.6, 0.3, 0.1])
    return y_true, *(np.where(rng.random(row_count) < 0.7, y_true, guess) for guess in guesses)


# One model


@quick_settings
@given(st.lists(st.tuples(CLASS_LABELS, CLASS_LABELS), min_size=1, max_size=30), st.data())
def test_estimates_match_sklearn_and_lie_within_intervals(pairs, data):
    y_true, y_pred = zip(*pairs, strict=True)
    assume(set(y_true) & set(y_pred))
    options = data.draw(draw_design_options(len(pairs)))
    table = evaluate_classes(y_true, y_pred, **options)
    expected = compute_reference_metrics(y_true, y_pred, options.get("sample_weight")).dropna()
    assert (table.note[table.estimate.isna()] != "").all()
    table = table.dropna()
    assert list(table.index) == list(expected.index)
    assert_allclose(table.estimate, expected, atol=1e-9)
    assert ((table.low <= table.estimate) & (table.estimate <= table.high)).all()
    assert ((table.low >= 0) & (table.low < table.high) & (table.high <= 1)).all()


def test_multiclass_baselines_and_one_vs_rest_rows():
    rng = np.random.default_rng(0)
    y_true, y_pred = (rng.choice(3, 50_000, p=p) for p in ([0.6, 0.3, 0.1], [0.2, 0.3, 0.5]))
    table = evaluate_classes(y_true, y_pred)
    accuracies = ["accuracy", "recall_weighted", *(f"{metric}_micro" for metric in METRICS)]
    assert (table.baseline[accuracies] == np.mean(y_true == 0)).all()
    random_baselines = (
        compute_reference_metrics(y_true, y_pred).drop(accuracies).filter(regex="precision|recall")
    )
    assert_allclose(table.baseline[random_baselines.index], random_baselines, atol=0.02)
    binary = evaluate(y_true == 2, y_pred == 2)
    for metric in METRICS:
        assert table.loc[f"{metric}[2]"].tolist()[:4] == pytest.approx(
            binary.loc[metric].tolist()[:4]
        )


@pytest.mark.parametrize("sizes", [(1, 1, 1), (6, 3, 1), (90, 9, 1)])
def test_average_f1_baseline_is_maximum_over_random_predictors(sizes):
    y_true, shares = np.repeat([0, 1, 2], sizes), np.divide(sizes, sum(sizes))
    rates = np.array([(i, j, 300 - i - j) for i in range(301) for j in range(301 - i)]) / 300
    f1 = 2 * shares * rates / (shares + rates)
    baseline = evaluate_classes(y_true, y_true).baseline
    assert baseline.f1_macro == pytest.approx(f1.mean(axis=1).max())
    assert baseline.f1_weighted == pytest.approx((f1 @ shares).max(), abs=1e-4)


def test_grouped_macro_f1_width_matches_jackknife():
    y_true, y_pred, _ = make_three_class_rows(6000)
    groups, weights = np.argsort(y_pred == y_true, kind="stable").argsort() % 3000 // 10, 1 + y_pred
    by_group = np.bincount(9 * groups + 3 * y_true + y_pred, weights, 2700).reshape(300, 3, 3)
    leave_one_out = by_group.sum(axis=0) - by_group
    f1 = (
        2
        * leave_one_out.diagonal(0, 1, 2)
        / (leave_one_out.sum(axis=1) + leave_one_out.sum(axis=2))
    ).mean(axis=1)
    row = evaluate_classes(y_true, y_pred, groups=groups, sample_weight=weights).loc["f1_macro"]
    assert 1 < (row.high - row.low) / (2 * 1.96 * np.sqrt(299 * f1.var())) < 1.2


def test_grouped_rare_class_intervals_match_evaluate():
    groups = np.arange(1200) // 20
    y_true, y_pred, _ = make_three_class_rows(1200)
    y_true[groups < 3] = y_pred[groups < 2] = 2
    table = evaluate_classes(y_true, y_pred, groups=groups)
    binary = evaluate(y_true == 2, y_pred == 2, groups=groups).loc[list(METRICS), "low":"high"]
    class_rows = table.loc[[f"{metric}[2]" for metric in METRICS], "low":"high"]
    assert_allclose(class_rows, binary, atol=0.005)


# Classes that are missing from a column


def test_empty_class_is_excluded_from_averages():
    y_true = pd.Categorical(["low", "high"], categories=["low", "mid", "high"])
    table = evaluate_classes(y_true, ["low", "high"])
    assert (table.estimate.f1_macro, table.note.f1_macro) == (1, "Covers only high, low.")
    assert np.isnan(table.estimate["f1[mid]"])


def test_note_lists_excluded_classes_when_many_are_included():
    assert evaluate_classes(range(8), [*range(7), 9]).note.f1_macro == "Covers all classes but 9."


def test_unpredicted_class_has_zero_recall_and_undefined_precision():
    y_true = np.repeat(["a", "b", "rare"], [500, 500, 10])
    table = evaluate_classes(y_true, np.where(y_true == "rare", "a", y_true))
    assert table.note["precision[rare]"] == "This class is never predicted."
    assert table.estimate["recall[rare]"] == table.estimate["f1[rare]"] == 0
    assert table.estimate.recall_macro == pytest.approx(2 / 3)
    precision = table.loc["precision_macro"]
    assert precision.note == "Covers only a, b."
    assert precision.low < 2 / 3 < 0.99 < precision.estimate


def test_macro_precision_is_undefined_if_no_true_class_is_predicted():
    table = evaluate_classes(["a", "b"], ["c", "b"], sample_weight=[1, 0])
    assert table.note.precision_macro == "No class that has true rows is ever predicted."
    assert table.estimate.recall_macro == 0


# Two models


@quick_settings
@given(
    st.lists(st.tuples(CLASS_LABELS, CLASS_LABELS, CLASS_LABELS), min_size=1, max_size=40),
    st.data(),
)
def test_compare_classes_estimates_intervals_and_p_values_are_consistent(rows, data):
    y_true, a, b = zip(*rows, strict=True)
    assume(set(y_true) & set(a) and set(y_true) & set(b))
    options = data.draw(draw_design_options(len(rows))) | {"confidence": 0.6}
    table = compare_classes(y_true, a, b, **options)
    assert (table.note[table.p_value.isna()] != "").all()
    table = table.dropna(subset="difference")
    for model, y_pred in ("a", a), ("b", b):
        expected = evaluate_classes(y_true, y_pred, **options).estimate
        assert_allclose(table[model], expected[table.index], atol=1e-12)
    assert (
        (table.low <= table.difference + 1e-12) & (table.difference - 1e-12 <= table.high)
    ).all()
    assert ((table.p_value < 0.4) == ((table.low > 0) | (table.high < 0))).all()


def test_compare_classes_per_class_rows_match_compare():
    y_true, a, b = make_three_class_rows(600)
    table, binary = compare_classes(y_true, a, b), compare(y_true == 2, a == 2, b == 2)
    assert list(table.index) == list(evaluate_classes(y_true, a).index)
    assert list(table.columns) == list(binary.columns)
    class_rows = table.loc[[f"{metric}[2]" for metric in METRICS], "a":"p_value"]
    assert_allclose(class_rows, binary.loc[list(METRICS), "a":"p_value"], rtol=0.02)
    assert table.p_value.accuracy == compare(y_true >= 0, a == y_true, b == y_true).p_value.accuracy
