"""Confidence intervals for one model. docs/intervals.md explains them and shows their coverage.

`tail` is the probability beyond each bound: 0.025 for a 95% interval.
"""

from math import isnan
from typing import NamedTuple

import numpy as np
from scipy import special

from .sampling import Uncertainty


class Estimate(NamedTuple):
    """One row of `evaluate`'s table."""

    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    baseline: float = np.nan
    note: str = ""


def compute_exact_interval(successes: float, trials: float, tail: float) -> tuple[float, float]:
    """Return the Clopper-Pearson interval for a proportion. The counts may be fractional."""
    low, complement = (
        _compute_beta_quantile(count, trials - count + 1, tail) if count > 0 else 0.0
        for count in (successes, trials - successes)
    )
    return low, 1 - complement


def compute_korn_graubard_interval(
    proportion: float, uncertainty: Uncertainty, tail: float
) -> tuple[float, float]:
    """Return the Clopper-Pearson interval at the effective sample size, for groups and weights."""
    variance, tail = _adjust_for_groups(uncertainty, tail)

    def compute_lower_bound(proportion: float, change: float) -> float:
        if proportion <= 0 or variance + change**2 == 0:
            return max(proportion, 0)
        # The usual effective size is p * (1 - p) / variance. With the pseudo-row it is also
        # defined at p = 1, and for independent rows it still equals the row count.
        trials = proportion * (1 - proportion + change) / (variance + change**2)
        return compute_exact_interval(proportion * trials, trials, tail)[0]

    low = compute_lower_bound(proportion, uncertainty.max_decrease)
    return low, 1 - compute_lower_bound(1 - proportion, uncertainty.max_increase)


def compute_beta_interval(
    estimate: float,
    uncertainty: Uncertainty,
    tail: float,
    bounds: tuple[float, float] = (0, 1),
    pseudo_count: float = 1,
) -> tuple[float, float]:
    """Return bounds from beta distributions with the metric's mean and variance plus a pseudo-row.

    For a proportion, `pseudo_count=1` approximates the Clopper-Pearson interval, and 0.5 the
    Jeffreys interval.
    """
    variance, tail = _adjust_for_groups(uncertainty, tail)
    minimum, maximum = bounds
    span = maximum - minimum
    if span == 0:
        return bounds

    def compute_min_distance(distance: float, change: float) -> float:
        """Return the lower confidence limit of the metric's `distance` from one of `bounds`."""
        if distance <= 0:
            return 0
        # Each added row moves a mean less than the last, and never past its bound.
        change = change * distance / (distance + change)
        mean = (distance - pseudo_count * change) / span
        scaled_variance = (variance + pseudo_count * change**2) / span**2
        if scaled_variance == 0 or mean >= 1:
            return distance
        # On a few rows the variance can exceed that of any beta distribution.
        concentration = max(mean * (1 - mean) / scaled_variance - 1, 1)
        return span * _compute_beta_quantile(mean * concentration, (1 - mean) * concentration, tail)

    low = minimum + compute_min_distance(estimate - minimum, uncertainty.max_decrease)
    high = maximum - compute_min_distance(maximum - estimate, uncertainty.max_increase)
    return min(low, estimate), max(high, estimate)


def _compute_beta_quantile(a: float, b: float, tail: float) -> float:
    quantile = float(special.betaincinv(a, b, tail))
    # With two or three groups, `tail` can be so small that SciPy returns NaN.
    return 0 if isnan(quantile) else quantile


def _adjust_for_groups(uncertainty: Uncertainty, tail: float) -> tuple[float, float]:
    """Return the variance and tail probability, adjusted to Student's t if there are groups."""
    if not uncertainty.is_grouped:
        return uncertainty.variance, tail
    tail = float(special.ndtr(special.stdtrit(uncertainty.df, tail)))
    return uncertainty.variance * uncertainty.bessel_factor, tail
