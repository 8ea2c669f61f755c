"""Validate the arguments that the public functions share."""

from collections.abc import Hashable
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    check_row_alignment,
    reject_invalid_rows,
    to_column,
    to_finite_floats,
    to_non_negative_floats,
)
from .labels import get_positive_mask
from .labels import resolve_positive_label as resolve_positive_label

# How far rounding in another program may move a probability outside [0, 1].
_PROBABILITY_TOLERANCE = 1e-4


def validate_binary_inputs(
    y_true: ArrayLike, positive: Hashable = None, **scores: ArrayLike
) -> tuple[BoolArray, list[FloatArray]]:
    """Return the positive mask and each score column. Errors name the keywords of `scores`."""
    is_positive = get_positive_mask(y_true, positive)
    columns = [to_finite_floats(values, name) for name, values in scores.items()]
    check_row_alignment(y_true=y_true, **scores)
    return is_positive, columns


def are_probabilities(scores: ArrayLike) -> bool:
    """Return whether all `scores` are within [0, 1], up to a rounding tolerance."""
    array = np.asarray(scores)
    return bool(
        array.min() >= -_PROBABILITY_TOLERANCE and array.max() <= 1 + _PROBABILITY_TOLERANCE
    )


def check_threshold(threshold: object) -> None:
    """Raise ValueError unless `threshold` is a number or None."""
    if threshold is not None and (not isinstance(threshold, Real) or np.isnan(float(threshold))):
        raise ValueError(f"threshold={threshold!r} is not a number. Pass one, such as 0.5.")


def flag_rows(y_score: ArrayLike, threshold: float) -> BoolArray:
    """Return the mask `y_score >= threshold`, compared in the dtype of `y_score`."""
    check_threshold(threshold)
    scores = np.asarray(to_column(y_score, "y_score"))
    if scores.dtype.kind != "f":
        scores = to_finite_floats(scores, "y_score")
    with np.errstate(over="ignore"):  # A threshold too large for float32 acts as infinity.
        return np.asarray(scores >= float(threshold))


def to_tail_probability(confidence: float) -> float:
    """Return the probability beyond each bound of an interval: 0.025 for `confidence=0.95`."""
    if not isinstance(confidence, Real) or not 0 < confidence < 1:
        raise ValueError(f"confidence={confidence!r} is not between 0 and 1. For 95%, pass 0.95.")
    return (1 - float(confidence)) / 2


def validate_weights(sample_weight: ArrayLike) -> FloatArray:
    """Return `sample_weight` as non-negative floats, of which at least one is positive."""
    weights = to_non_negative_floats(sample_weight, "sample_weight")
    if not weights.any():
        raise ValueError("sample_weight is 0 in every row. Give some rows a weight above 0.")
    return weights


def encode_groups(groups: ArrayLike) -> IntArray:
    """Return a zero-based integer code for each row's group."""
    # A Series stores text in Arrow format, which hashes twice as fast as Python strings.
    codes, _ = pd.Series(to_column(groups, "groups")).array.factorize()
    reject_invalid_rows(codes < 0, "groups", "missing", "Give each such row a group of its own.")
    return np.asarray(codes)


def validate_costs(
    row_count: int, cost_fp: ArrayLike | None, cost_fn: ArrayLike | None
) -> list[FloatArray]:
    """Return per-row false positive and false negative costs, or [] if both are None."""
    if cost_fp is None and cost_fn is None:
        return []
    costs = []
    for name, cost in ("cost_fp", cost_fp), ("cost_fn", cost_fn):
        if cost is None:
            raise ValueError(f"{name} is missing. Pass both cost_fp and cost_fn, or neither.")
        if np.ndim(cost) > 0:
            costs.append(to_non_negative_floats(cost, name))
        elif isinstance(cost, Real) and 0 <= float(cost) < np.inf:
            costs.append(np.full(row_count, float(cost)))
        else:
            raise ValueError(f"{name}={cost!r} is not a cost. Pass a number that is 0 or more.")
    return costs
