"""Select a threshold for costs or a target, on rows that will not test it."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from math import inf
from typing import Any

import numpy as np
import pandas as pd

from ...exceptions import InputError
from ...io.reader.text import Column
from ...metrics.arrays import BoolArray
from ...metrics.curves import get_threshold_rows
from ...metrics.thresholds import threshold_table
from .predictions import Predictions
from .threshold_options import ThresholdOptions

_MAX_ROUNDING_LOSS = 0.005


def split_test_half(predictions: Predictions, seed: int) -> BoolArray:
    """Mark a random half of each class's groups, which will test a threshold."""
    y_true = predictions.y_true.to_numpy()
    groups = np.arange(len(y_true)) if predictions.groups is None else predictions.groups
    strata = pd.Series(y_true).groupby(groups).max()
    is_test = ~np.isin(groups, strata.groupby(strata).sample(frac=0.5, random_state=seed).index)
    if min(np.bincount(y_true[half], minlength=2).min() for half in (is_test, ~is_test)) < 2:
        raise InputError(
            "Too few rows to pick a threshold and test it: each class needs 4, from different "
            "groups. Add rows, or set `threshold`."
        )
    return is_test


def select_thresholds(
    predictions: Predictions, options: ThresholdOptions, rows: Any = slice(None)
) -> dict[str, float]:
    """Return each model's best threshold on `rows`, for the costs or the target in `options`."""
    y_true = predictions.y_true.to_numpy()[rows]
    weights = predictions.get_sampling(rows)["sample_weight"]
    if costs := predictions.get_costs(rows):
        # With each row weighted by the cost of getting it wrong, errors add up to costs.
        error_costs = np.where(y_true, costs["cost_fn"], costs["cost_fp"])
        weights = error_costs if weights is None else error_costs * weights
    tables = {
        name: threshold_table(y_true, scores.to_numpy()[rows], sample_weight=weights)
        for name, scores in predictions.scores.items()
    }
    return {name: pick_threshold(t, _compute_loss(t, options)) for name, t in tables.items()}


def _compute_loss(table: pd.DataFrame, options: ThresholdOptions) -> Column:
    if options.recall_target:
        return table["fp"].where(table["recall"] >= options.recall_target)
    if options.precision_floor:
        return table["fn"].where(table["precision"] >= options.precision_floor)
    return table["fp"] + table["fn"]


def pick_threshold(table: pd.DataFrame, loss: Column) -> float:
    """Return the threshold with the lowest loss, rounded so that the loss rises by under 0.5%.

    Every count is then made with the rounded threshold, so it can be typed in as it is printed.

    Parameters
    ----------
    table : DataFrame
        From `threshold_table`.
    loss : Series
        A number for each of its rows, or NaN where that threshold is not allowed.

    Returns
    -------
    float
        Infinite if it is best to flag nobody, or if no threshold is allowed.

    Examples
    --------
    >>> table = threshold_table([1, 1, 0], [1, 2 / 3, 1 / 3])
    >>> pick_threshold(table, 1 - table["f1"])
    0.66
    """
    if loss.isna().all():
        return inf
    exact = float(table["threshold"].iloc[loss.argmin()])
    max_loss = loss.min() * (1 + _MAX_ROUNDING_LOSS)
    rounded = [
        float(Context(digits, rounding).create_decimal(repr(exact)))
        for digits in range(2, 18)
        for rounding in (ROUND_FLOOR, ROUND_CEILING)
    ]
    return rounded[int(np.argmax(loss.loc[get_threshold_rows(table, rounded).index] <= max_loss))]
