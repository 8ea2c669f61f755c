"""Test lesson 22's corrections, alerts and backtest on problems with known results."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import proportion_confint
from support.course import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("22").variables


def test_correction_recovers_posterior_after_label_shift(lesson):
    x = np.linspace(-3, 4, 15)

    def compute_posterior(prevalence):
        positive, negative = prevalence * stats.norm.pdf(x, 1), (1 - prevalence) * stats.norm.pdf(x)
        return positive / (positive + negative)

    assert lesson.correct(compute_posterior(0.05), old=0.05, new=0.4) == approx(
        compute_posterior(0.4)
    )


def test_prevalence_estimate_is_correct_after_label_shift(lesson):
    rng = np.random.default_rng(0)
    scores = rng.normal(2 * rng.binomial(1, 0.3, size=200_000))
    recall, fpr = stats.norm.sf(0.5, loc=[2, 0])
    assert lesson.estimate_prevalence(np.mean(scores >= 0.5), recall, fpr) == approx(0.3, abs=0.01)


@pytest.mark.parametrize(("rule", "alpha"), [("95%", 0.05), ("Bonferroni", 0.05 / 24)])
def test_simulated_alert_rates_match_exact_probabilities(lesson, rule, alpha):
    sample_size = lesson.calls_per_month
    counts = np.arange(sample_size + 1)
    low, high = proportion_confint(counts, sample_size, alpha, method="wilson")
    non_alert_counts = counts[(low <= 0.05) & (high >= 0.05)]
    expected = [
        1 - stats.binom.pmf(non_alert_counts, sample_size, prevalence).sum() ** month_count
        for prevalence, month_count in [(0.05, 24), (0.07, 3)]
    ]
    assert lesson.rules.loc[rule].drop("z").tolist() == approx(expected, abs=0.025)


def test_backtest_ignores_current_and_future_labels(lesson):
    current_month = lesson.monthly.index[-6]
    plans, labels = lesson.plans_for(current_month), lesson.y.copy()
    try:
        lesson.y[lesson.month >= current_month] = 1 - labels
        assert lesson.plans_for(current_month).equals(plans)
    finally:
        lesson.y[:] = labels


@pytest.mark.parametrize("window", [1, 12])
def test_extreme_window_increases_loss(lesson, window):
    losses = run_lesson("22", window=window).variables.losses
    assert (losses.loc["retrain, recent"] > lesson.losses.loc["retrain, recent"]).all()
