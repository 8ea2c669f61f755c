"""Standard intervals, checked against SciPy and against their definitions."""

import numpy as np
import pytest
from scipy import stats

from metricwise.metrics import differences, intervals
from metricwise.metrics.sampling import Uncertainty


@pytest.mark.parametrize(("successes", "trials"), [(0, 10), (10, 10), (1, 1), (21, 42), (96, 125)])
def test_proportion_intervals_match_scipy(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(0.9, "exact")
    assert intervals.compute_exact_interval(successes, trials, tail=0.05) == pytest.approx(expected)
    proportion = successes / trials
    uncertainty = Uncertainty(
        proportion * (1 - proportion) / trials, proportion / trials, (1 - proportion) / trials
    )
    assert intervals.compute_korn_graubard_interval(
        proportion, uncertainty, tail=0.05
    ) == pytest.approx(expected)


def test_beta_interval_without_pseudo_row_approximates_normal():
    bounds = intervals.compute_beta_interval(
        0.4, Uncertainty(1e-6, 0, 0), tail=0.025, bounds=(0, 36)
    )
    assert bounds == pytest.approx(stats.norm.interval(0.95, 0.4, 1e-3), abs=1e-5)


@pytest.mark.parametrize(
    ("wins", "losses", "row_count"),
    [(1, 7, 21), (6, 0, 50), (0, 0, 9), (12, 8, 20), (400, 1, 5000)],
)
def test_fay_lumbard_interval_matches_monte_carlo(wins, losses, row_count):
    rng = np.random.default_rng(0)

    def draw_beta(a, b):
        first, second = rng.standard_gamma([[a], [b]], (2, 400_000))
        return first / (first + second)

    discordant_count = wins + losses
    proportions = (
        draw_beta(discordant_count, row_count - discordant_count + 1),
        draw_beta(discordant_count + 1, row_count - discordant_count),
    )
    low = min(
        np.quantile(proportion * (2 * draw_beta(wins, losses + 1) - 1), 0.025)
        for proportion in proportions
    )
    high = max(
        np.quantile(proportion * (2 * draw_beta(wins + 1, losses) - 1), 0.975)
        for proportion in proportions
    )
    bounds = differences.run_mcnemar_test(wins, losses, row_count, tail=0.025)[:2]
    assert bounds == pytest.approx((low, high), abs=0.006 * (high - low))


def test_paired_proportion_interval_has_exact_coverage():
    row_count = 15
    counts = np.array(
        [(a, b, row_count - a - b) for a in range(row_count + 1) for b in range(row_count + 1 - a)]
    )
    low, high = np.transpose(
        [differences.run_mcnemar_test(a, b, row_count, 0.025)[:2] for a, b, _ in counts]
    )
    for probabilities in np.random.default_rng(0).dirichlet([0.7, 0.7, 1], size=200):
        true_difference = probabilities[0] - probabilities[1]
        assert (
            stats.multinomial.pmf(counts, row_count, probabilities)
            @ ((low <= true_difference) & (true_difference <= high))
            > 0.95
        )


@pytest.mark.parametrize("skewness", [-1, -0.5, -0.1])
def test_skewness_towards_zero_gives_halls_lower_bound(skewness):
    result = differences.run_wald_test(20, Uncertainty(1, 0, 0), 0.025, 99, skewness=skewness)
    t = 20 - result.low
    transformed = t + skewness * t**2 / 3 + skewness**2 * t**3 / 27 + skewness / 6
    assert transformed == pytest.approx(stats.norm.ppf(0.975))
    assert result.high == pytest.approx(20 + stats.norm.ppf(0.975))


@pytest.mark.parametrize("skewness", [-2, -0.5, -0.1, 0.5])
@pytest.mark.parametrize("df", [8, np.inf])
def test_skewed_test_matches_its_interval_and_never_lowers_p_value(skewness, df):
    uncertainty = Uncertainty(1, 0.5, 0.5, df)
    for difference in np.linspace(-12, 12, 97):
        result = differences.run_wald_test(difference, uncertainty, 0.025, 99, skewness=skewness)
        assert (result.p_value < 0.05) == (result.low > 0 or result.high < 0)
        assert result.low < difference < result.high
        assert result.p_value >= differences.run_wald_test(difference, uncertainty, 0.025).p_value
