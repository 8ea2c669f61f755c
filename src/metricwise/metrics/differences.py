"""Paired tests of two models, each with an interval that excludes zero when it rejects."""

from math import cbrt, sqrt
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from .sampling import VARIANCE_TOLERANCE, Uncertainty

# Quadrature nodes and weights for the expectation over a standard normal variable.
_NODES = np.linspace(-6.5, 6.5, 79)
_NODE_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()


class Difference(NamedTuple):
    """The confidence interval and p-value of a difference between two models."""

    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan
    note: str = ""


def run_wald_test(
    difference: float,
    uncertainty: Uncertainty,
    tail: float,
    limit: float = 1,
    test_variance: float | None = None,
    skewness: float = 0,
) -> Difference:
    """Return the Wald test and interval for a `difference` within [-limit, limit].

    Only the test determines whether the interval excludes zero, so padding costs no power. Half a
    pseudo-row widens each bound that it moves away from zero. In a small sample it also moves a
    bound towards zero, without reaching it. `test_variance` overrides the variance in the test.

    If the estimate's `skewness` is towards zero, Hall's corrected test must also reject.
    """
    variance, df = uncertainty.variance * uncertainty.bessel_factor, uncertainty.df
    test_standard_error = sqrt(variance if test_variance is None else test_variance)
    quantile = -float(special.stdtrit(df, tail))

    def compute_lower_bound(difference: float, change: float, skew: float) -> tuple[float, float]:
        standard_error = test_standard_error
        is_small_sample = df < np.inf or standard_error**2 < VARIANCE_TOLERANCE * change**2
        if is_small_sample:
            standard_error = max(standard_error, change / 2)  # A few rows can agree by chance.
        if standard_error == 0:
            return difference, float(difference <= 0)
        statistic, critical_value = difference / standard_error, quantile
        if skew < 0 < difference and variance > VARIANCE_TOLERANCE * change**2:
            statistic = min(statistic, _apply_hall_transform(statistic, skew))
            critical_value = max(quantile, _invert_hall_transform(quantile, skew))
        padded_low = difference - change / 2 - quantile * sqrt(variance + change**2 / 2)
        if statistic <= quantile:
            low = min(padded_low, (statistic - quantile) * standard_error)
        else:
            low = difference - critical_value * standard_error
            if is_small_sample and padded_low < low:
                low *= low / (2 * low - padded_low)  # Almost the full padding, except near zero.
        return max(low, -limit), float(special.stdtr(df, -statistic))

    return _combine_one_sided_tests(
        compute_lower_bound(difference, uncertainty.max_decrease, skewness),
        compute_lower_bound(-difference, uncertainty.max_increase, -skewness),
    )


def _apply_hall_transform(statistic: float, skewness: float) -> float:
    """Return Hall's (1992) increasing transformation of a t statistic, which removes skewness."""
    shift = skewness * statistic / 3
    return statistic * (1 + shift + shift * shift / 3) + skewness / 6


def _invert_hall_transform(quantile: float, skewness: float) -> float:
    centred = quantile - skewness / 6
    root = cbrt(1 + skewness * centred)
    return 3 * centred / (root * root + root + 1)


def run_mcnemar_test(only_a: int, only_b: int, row_count: int, tail: float) -> Difference:
    """Return McNemar's exact test and Fay and Lumbard's interval for paired proportions.

    `only_a` and `only_b` count the rows that only that model classifies correctly.
    """
    return _combine_one_sided_tests(
        _compute_melded_lower_bound(only_a, only_b, row_count, tail),
        _compute_melded_lower_bound(only_b, only_a, row_count, tail),
    )


def _combine_one_sided_tests(
    a_minus_b: tuple[float, float], b_minus_a: tuple[float, float]
) -> Difference:
    """Combine the lower bounds and one-sided p-values of a - b and b - a."""
    (low, p_above), (negated_high, p_below) = a_minus_b, b_minus_a
    return Difference(low, 0 - negated_high, min(2 * min(p_above, p_below), 1))


def _compute_melded_lower_bound(
    wins: int, losses: int, row_count: int, tail: float
) -> tuple[float, float]:
    """Return the lower bound of (wins - losses) / row_count, and the one-sided p-value.

    The difference is D * (2W - 1), where D is the proportion of discordant rows and W the
    proportion of those that are wins. Each has the beta distribution of a Clopper-Pearson bound.
    """
    discordant_count = wins + losses
    if wins == 0:
        concordant_count = row_count - discordant_count
        high = special.betaincinv(discordant_count + 1, concordant_count, 1 - tail)
        return -float(high if concordant_count else 1), 1.0
    p_value = float(special.betainc(wins, losses + 1, 0.5))
    is_above_zero = p_value < tail
    # Fewer discordant rows lower a positive bound, and more of them lower a negative one.
    count = discordant_count if is_above_zero else discordant_count + 1
    proportions = np.ones(len(_NODES))
    if count <= row_count:
        proportions = special.betaincinv(count, row_count + 1 - count, special.ndtr(_NODES))

    def compute_tail_excess(bound: float) -> float:
        cdf = special.betainc(wins, losses + 1, ((1 + bound / proportions) / 2).clip(0, 1))
        return float((cdf - tail) @ _NODE_WEIGHTS)

    # The CDF at zero is the p-value, so this bracket keeps the test and the interval consistent.
    return optimize.brentq(compute_tail_excess, 0, 1 if is_above_zero else -1), p_value
