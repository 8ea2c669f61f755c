"""Curve points for reports, downsampled to a size that is independent of the row count."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .diagnostics import estimate_mean

_POINT_COUNT = 200
_MAX_BIN_COUNT, _MIN_ROWS_PER_BIN = 10, 20


def downsample_table(table: pd.DataFrame) -> pd.DataFrame:
    """Select rows of a `threshold_table`, spaced along both axes and dense at high scores."""
    steps = np.linspace(0, 1, _POINT_COUNT)
    rate_indices = [table[rate].to_numpy().searchsorted(steps) for rate in ("recall", "fpr")]
    top_indices = np.geomspace(1, len(table) - 1, _POINT_COUNT).round().astype(int)
    return table.iloc[
        np.unique(np.concatenate([*rate_indices, top_indices]).clip(max=len(table) - 1))
    ]


def get_threshold_rows(table: pd.DataFrame, thresholds: ArrayLike) -> pd.DataFrame:
    """Return the row of a `threshold_table` that applies at each of `thresholds`.

    As in `flag_rows`, the comparison is in the dtype of the scores.
    """
    ascending_thresholds = table["threshold"].to_numpy()[::-1]
    with np.errstate(over="ignore"):  # A threshold too large for float32 acts as infinity.
        thresholds = np.asarray(thresholds, dtype=ascending_thresholds.dtype)
    return table.take(len(table) - 1 - ascending_thresholds.searchsorted(thresholds))


def compute_net_benefit(
    outcomes: pd.DataFrame, thresholds: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Return true positives per row, minus false positives weighted by each threshold's odds.

    Examples
    --------
    >>> outcomes = pd.DataFrame({"tp": [30], "fp": [20], "fn": [10], "tn": [40]})
    >>> compute_net_benefit(outcomes, np.array([0.2]))
    array([0.25])
    """
    tp, fp, fn, tn = (outcomes[name].to_numpy() for name in ("tp", "fp", "fn", "tn"))
    return np.asarray((tp - fp * thresholds / (1 - thresholds)) / (tp + fp + fn + tn))


def compute_calibration_bins(
    y_true: ArrayLike,
    y_prob: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """Return the mean probability and the positive rate in up to ten equal-frequency bins.

    The 95% intervals of the rates hold simultaneously for all bins (Bonferroni correction).

    Examples
    --------
    >>> bins = compute_calibration_bins([0] * 15 + [1] * 25, [0.2] * 20 + [0.9] * 20)
    >>> bins[["forecast", "observed"]].round(2).to_numpy().tolist()
    [[0.2, 0.25], [0.9, 1.0]]
    """
    labels, probabilities = np.asarray(y_true), np.asarray(y_prob, dtype=float)
    bin_count = int(np.clip(len(probabilities) // _MIN_ROWS_PER_BIN, 2, _MAX_BIN_COUNT))
    edges = np.unique(
        np.sort(probabilities)[np.arange(1, bin_count) * len(probabilities) // bin_count]
    )
    bin_indices = edges[edges > probabilities.min()].searchsorted(probabilities, "right")
    confidence, bins = 1 - 0.05 / (bin_indices.max() + 1), []
    for bin_index in range(bin_indices.max() + 1):
        rows = np.flatnonzero(bin_indices == bin_index)
        group, weight = (
            None if column is None else np.asarray(column)[rows]
            for column in (groups, sample_weight)
        )
        positive_rate = estimate_mean(
            labels[rows],
            confidence=confidence,
            groups=drop_single_group(group),
            sample_weight=weight,
        )
        bins.append((np.average(probabilities[rows], weights=weight), *positive_rate[:3]))
    return pd.DataFrame(bins, columns=["forecast", "observed", "low", "high"])


def drop_single_group(groups: NDArray[np.integer] | None) -> NDArray[np.integer] | None:
    """Return `groups`, or None if it has one value: the interval then describes only that group."""
    return groups if groups is not None and (groups != groups[0]).any() else None
