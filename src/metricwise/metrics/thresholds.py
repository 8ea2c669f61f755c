"""Confusion-matrix counts at every threshold."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .arrays import check_row_alignment
from .validation import validate_binary_inputs, validate_weights


def threshold_table(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    positive: Hashable = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """Count the four outcomes at every threshold that gives a different result.

    A case is flagged when its score is at or above the threshold.

    Parameters
    ----------
    y_true : array-like
        The true label of each row.
    y_score : array-like
        Scores on any scale, higher for rows more likely to be positive.
    positive : label, optional
        The label of interest. It may be left out for 0/1 or boolean labels.
    sample_weight : array-like, optional
        How many cases each row stands for. The four counts are then sums of weights.

    Returns
    -------
    DataFrame
        Columns threshold, tp, fp, fn, tn, precision, recall, fpr and f1. The first row flags
        nobody, with an infinite threshold. A row for each distinct score follows, highest first.
        An undefined rate is NaN. For float32 scores the thresholds are float32, so that
        `table["threshold"] >= 0.7` selects the scores that `evaluate` flags at 0.7.

    Examples
    --------
    >>> threshold_table([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.2])
       threshold  tp  fp  fn  tn  precision  recall  fpr        f1
    0        inf   0   0   2   2        NaN     0.0  0.0  0.000000
    1        0.9   1   0   1   2   1.000000     0.5  0.0  0.666667
    2        0.6   2   1   0   1   0.666667     1.0  0.5  0.800000
    3        0.2   2   2   0   0   0.500000     1.0  1.0  0.666667
    """
    is_positive, (scores,) = validate_binary_inputs(y_true, positive, y_score=y_score)
    positive_counts: NDArray[Any]  # integer counts, or float sums of weights
    negative_counts: NDArray[Any]
    if sample_weight is None:
        levels, row_counts = np.unique(scores, return_counts=True)
        # searchsorted is many times faster on sorted keys than on shuffled ones.
        positive_levels = levels.searchsorted(np.sort(scores.compress(is_positive)))
        positive_counts = np.bincount(positive_levels, minlength=len(levels))
        negative_counts = row_counts - positive_counts
    else:
        weights = validate_weights(sample_weight)
        check_row_alignment(y_true=y_true, y_score=y_score, sample_weight=sample_weight)
        has_weight = weights > 0
        levels, level = np.unique(scores[has_weight], return_inverse=True)
        positive_counts, negative_counts = (
            np.bincount(level, (weights * mask)[has_weight]) for mask in (is_positive, ~is_positive)
        )
    tp, fp = (
        np.cumulative_sum(counts[::-1], include_initial=True)
        for counts in (positive_counts, negative_counts)
    )
    score_dtype = np.asarray(y_score).dtype
    threshold_dtype = score_dtype if score_dtype.kind == "f" else float
    flagged = tp + fp
    positives, negatives = tp[-1], fp[-1]
    with np.errstate(invalid="ignore"):  # 0/0 is the NaN that marks an undefined rate
        columns = {
            "threshold": np.append(np.inf, levels[::-1]).astype(threshold_dtype, copy=False),
            "tp": tp,
            "fp": fp,
            "fn": positives - tp,
            "tn": negatives - fp,
            "precision": tp / flagged,
            "recall": tp / positives,
            "fpr": fp / negatives,
            "f1": 2 * tp / (flagged + positives),
        }
    return pd.DataFrame(columns, copy=False)
