"""Test lesson 19's rates and intervals against Fairlearn and statsmodels."""

import pytest
from fairlearn import metrics as fairlearn_metrics
from pytest import approx
from sklearn.metrics import precision_score, recall_score
from statsmodels.stats.proportion import confint_proportions_2indep
from support.course import run_lesson

from metricwise.exercises import load_exercises


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("19").variables


@pytest.mark.parametrize("attribute", ["sex", "race"])
def test_rates_by_group_match_fairlearn(lesson, attribute):
    y_true, group = lesson.valid["y_true"], lesson.valid[attribute]
    y_pred = (lesson.valid["y_prob"] >= 0.3).astype(int)
    metrics = {
        "selection rate": fairlearn_metrics.selection_rate,
        "recall": recall_score,
        "false positive rate": fairlearn_metrics.false_positive_rate,
        "precision": precision_score,
    }
    expected = fairlearn_metrics.MetricFrame(
        metrics=metrics, y_true=y_true, y_pred=y_pred, sensitive_features=group
    ).by_group
    actual = lesson.rates_by_group(y_true, y_pred, group)
    assert actual.to_numpy() == approx(expected.loc[actual.index, actual.columns].to_numpy())


def test_exercise_and_solution_match_fairlearn(lesson):
    exercise = load_exercises()["equalised_odds_difference"]
    for y_true, y_pred, group in exercise.cases:
        expected = fairlearn_metrics.equalized_odds_difference(
            y_true, y_pred, sensitive_features=group
        )
        assert exercise.expected(y_true, y_pred, group) == approx(expected)
        assert lesson.equalised_odds_difference(y_true, y_pred, group) == approx(expected)


def test_implied_fpr_matches_observed_fpr_per_group(lesson):
    prevalence = lesson.valid.groupby("sex")["y_true"].mean()
    rates = lesson.by_sex
    implied_fpr = lesson.implied_fpr(prevalence, rates["recall"], rates["precision"])
    assert implied_fpr.to_numpy() == approx(rates["false positive rate"].to_numpy())


@pytest.mark.parametrize("counts", [(56, 70, 48, 80), (9, 10, 3, 10), (0, 10, 0, 20), (5, 5, 0, 7)])
def test_newcombe_interval_matches_statsmodels(lesson, counts):
    actual = lesson.newcombe(*counts)
    expected = confint_proportions_2indep(*counts, method="newcomb")
    assert (actual["low"], actual["high"]) == approx(expected)
