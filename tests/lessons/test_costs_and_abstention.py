"""Test lesson 18's thresholds, scorer and prediction sets on problems with known results."""

import numpy as np
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.metrics import make_scorer
from sklearn.model_selection import StratifiedKFold
from support.course import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("18", false_alarm_cost=50_000).variables


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("calibration_size", "target", "expected"),
    [(9, 0.8, 8 / 10), (12, 0.75, 10 / 13), (50, 0.9, 46 / 51), (19, 0.95, 19 / 20), (5, 0.9, 1)],
)
def test_conformal_coverage_matches_theory(lesson, rng, calibration_size, target, expected):
    scores = rng.lognormal(size=(20_000, calibration_size + 1))
    is_covered = [
        test_score <= lesson.cut_off(np.array(calibration_scores), target)
        for test_score, *calibration_scores in scores
    ]
    assert np.mean(is_covered) == approx(expected, abs=0.008)


def test_label_shift_breaks_coverage_guarantee(lesson):
    defaulters, payers = (lesson.test[lesson.y[lesson.test] == label] for label in (1, 0))
    shifted_rows = np.append(defaulters, payers[: len(defaulters)])
    assert lesson.coverages(lesson.one_cut_off(lesson.valid), shifted_rows)["everyone"] < 0.8


def test_model_beats_no_model_policy_at_high_false_alarm_cost(lesson):
    cost = lesson.costs["estimate"]
    assert cost["model, one threshold"] < cost["no model, own thresholds"]


def test_per_row_thresholds_minimise_expected_cost(lesson):
    cost_if_flagged, cost_if_not_flagged = (
        (1 - lesson.y_prob) * lesson.false_alarm_cost,
        lesson.y_prob * lesson.miss_cost,
    )
    assert np.array_equal(lesson.flagged, cost_if_flagged <= cost_if_not_flagged)


def test_scorer_receives_costs_of_current_fold(lesson):
    X, y, miss_cost = (values[lesson.train] for values in (lesson.X, lesson.y, lesson.miss_cost))
    expected_scores = []
    for train, test in StratifiedKFold(3).split(X, y):
        y_prob = clone(lesson.boosting).fit(X[train], y[train]).predict_proba(X[test])[:, 1]
        expected_scores.append(-lesson.cost_of_rule(y[test], y_prob, miss_cost[test]))
    assert lesson.scores == approx(expected_scores)


def test_scorer_receives_predicted_labels_by_default(lesson):
    distinct_value_scorer = make_scorer(lambda y_true, y_response: len(set(y_response)))
    assert distinct_value_scorer(lesson.boosting, lesson.X, lesson.y) == 2
