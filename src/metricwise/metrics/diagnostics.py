"""Estimates with intervals for reports: a proportion, and the calibration line."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from . import intervals
from .arrays import FloatArray, reject_invalid_rows, to_finite_floats
from .intervals import Estimate
from .losses import CLIP_EPSILON
from .metric import build_table
from .sampling import Sample, build_sample
from .validation import are_probabilities, to_tail_probability, validate_binary_inputs

_MAX_ITERATIONS = 100


def estimate_mean(
    values: ArrayLike,
    *,
    confidence: float = 0.95,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> Estimate:
    """Estimate the mean of boolean or 0/1 `values`, with the same interval as accuracy.

    Options are as in `evaluate`.
    """
    tail, numbers = to_tail_probability(confidence), to_finite_floats(values, "values")
    reject_invalid_rows((numbers != 0) & (numbers != 1), "values", "not 0 or 1", "Pass booleans.")
    sample, rows = build_sample(np.ones(len(numbers), bool), groups, sample_weight, values=values)
    numbers = numbers[rows]
    mean = float(np.average(numbers, weights=sample.weight))
    uncertainty = sample.compute_mean_uncertainty(numbers, mean, ([mean], [0, 1]))
    return Estimate(mean, *intervals.compute_korn_graubard_interval(mean, uncertainty, tail))


def fit_calibration_line(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    confidence: float = 0.95,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """Fit the calibration intercept and slope by logistic regression on the log odds.

    Options and columns are as in `evaluate`, with a calibrated model as the baseline. `intercept`
    is fitted with the slope fixed at 1, and is above 0 if `y_prob` is too low on average. `slope`
    is below 1 if `y_prob` is too extreme. 0 and 1 are clipped as for log loss, so one
    misclassified row with such a probability can lower the slope substantially.
    """
    tail = to_tail_probability(confidence)
    is_positive, (scores,) = validate_binary_inputs(y_true, y_prob=y_prob)
    sample, rows = build_sample(is_positive, groups, sample_weight, y_true=y_true, y_prob=y_prob)
    if not are_probabilities(scores := scores[rows]):
        raise ValueError(
            f"y_prob is not within [0, 1]: it ranges from {scores.min():g} to {scores.max():g}. "
            "Pass probabilities."
        )
    scores = scores.clip(CLIP_EPSILON, 1 - CLIP_EPSILON)
    log_odds, ones = np.log(scores / (1 - scores)), np.ones(len(scores))
    negatives, positives = sample.split_by_class(log_odds)
    intercept = slope = Estimate(note="The rows are all of one class.")
    if len(positives) and len(negatives):
        intercept = _fit_last_coefficient(sample, np.array([ones]), log_odds, tail)
        slope = Estimate(note="The scores of the two classes do not overlap.")
        if positives.min() < negatives.max() and negatives.min() < positives.max():
            slope = _fit_last_coefficient(sample, np.array([ones, log_odds]), 0, tail)
    table = {"intercept": intercept._replace(baseline=0), "slope": slope._replace(baseline=1)}
    return build_table(table, Estimate._fields)


def _fit_last_coefficient(
    sample: Sample, features: FloatArray, offset: FloatArray | float, tail: float
) -> Estimate:
    """Fit a logistic regression by Newton's method; return its last coefficient (sandwich CI)."""
    coefficients, weighted_features = np.zeros(len(features)), features * sample.weight
    for _ in range(_MAX_ITERATIONS):
        # The logistic function. SciPy's takes four times as long.
        with np.errstate(over="ignore"):
            fitted = 1 / (1 + np.exp(np.einsum("i,in", -coefficients, features) - offset))
        residuals = sample.is_positive - fitted
        inverse_hessian = np.linalg.pinv(
            np.einsum("in,jn", weighted_features * (fitted * (1 - fitted)), features)
        )
        step = inverse_hessian @ np.einsum("in,n", weighted_features, residuals)
        if np.abs(step).max() < 1e-8:
            break
        # Far from the optimum, a full Newton step can overshoot.
        coefficients += step / max(np.abs(step).max(), 1)
    else:
        return Estimate(note="The logistic regression did not converge.")
    uncertainty = sample.compute_uncertainty(
        np.einsum("i,in", inverse_hessian[-1], features) * residuals
    )
    standard_error = np.sqrt(uncertainty.variance * uncertainty.bessel_factor)
    margin = -float(standard_error * special.stdtrit(uncertainty.df, tail))
    estimate = float(coefficients[-1])
    return Estimate(estimate, estimate - margin, estimate + margin)
