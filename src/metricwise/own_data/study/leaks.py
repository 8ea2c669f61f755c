"""Find columns that reveal the label."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr

from ...formatting import quote_names
from ...io.reader.text import Column, is_missing_marker
from ...metrics.arrays import BoolArray, IntArray
from ..report.formatting import format_percent
from .features import BLANK

_LEAK_ACCURACY, _SUSPICIOUS_ACCURACY = 0.98, 0.9
_MAX_CODE_COUNT = 10
_NEIGHBOUR_COUNT = 2
_MIN_CLASS_SHARE = 0.2
_MAX_SAMPLE_SIZE = 20_000
_SIGNIFICANCE_LEVEL = 1e-6


def sample_rows(y: IntArray) -> Any:
    """Return the positions of enough rows of each class to detect a leak, in random order."""
    shuffled = pd.Series(y).sample(frac=1, random_state=0)
    return shuffled.groupby(shuffled).head(_MAX_SAMPLE_SIZE // shuffled.nunique()).index


def find_leak_signs(values: Column, y: IntArray, classes: list[str]) -> Iterator[tuple[bool, str]]:
    """Yield each sign of a leak: whether it is conclusive, and its description.

    Examples
    --------
    >>> y = np.repeat([0, 1], [90, 30])
    >>> refund = pd.Series(y).map({1: 4.5})
    >>> next(find_leak_signs(refund, y, ["no", "yes"]))
    (True, "it is filled in almost only for 'yes'")
    """
    for pattern, is_match, leak_share in _list_patterns(values, y):
        for code, share in _find_exclusive_classes(is_match, y):
            yield share >= leak_share, f"it is {pattern} almost only for {classes[code]!r}"

    is_ordered = not isinstance(values.dtype, pd.CategoricalDtype)
    y_pred, sizes = _predict_by_neighbours(values, y, is_ordered), np.bincount(y)
    true_positives = np.bincount(y_pred, y_pred == y, len(sizes))
    false_positives = np.bincount(y_pred, y_pred != y, len(sizes))
    if (score := float(np.mean(true_positives / sizes))) >= _SUSPICIOUS_ACCURACY:
        reason = f"alone it predicts the label with a balanced accuracy of {format_percent(score)}"
        yield score >= _LEAK_ACCURACY, reason
    # Precision alone would not do: calling every row a very common class is 98% precise.
    is_precise = false_positives <= (1 - _LEAK_ACCURACY) * np.minimum(sizes, len(y) - sizes)
    if len(exact := np.flatnonzero(is_precise & (true_positives >= _LEAK_ACCURACY * sizes))):
        # A real measurement can set a class apart, as petal length does one kind of iris.
        is_measured = is_ordered and values.nunique() > _MAX_CODE_COUNT
        yield not is_measured, f"alone it identifies {quote_names(classes[code] for code in exact)}"


def _predict_by_neighbours(values: Column, y: IntArray, is_ordered: bool) -> IntArray:
    """Predict each row's class by a class-balanced vote of its nearest neighbours.

    The neighbours are the other rows of the same value and, among numbers, the next on each side.
    """
    codes = pd.factorize(values, sort=is_ordered)[0]
    order, radius = codes.argsort(kind="stable"), _NEIGHBOUR_COUNT if is_ordered else 0
    first = (codes[order].searchsorted(codes, "left") - radius).clip(min=0)
    end = (codes[order].searchsorted(codes, "right") + radius).clip(max=len(y))
    one_hot = np.eye(y.max() + 1, dtype=np.int32)[y]
    cumulative_votes = np.cumulative_sum(one_hot[order], axis=0, include_initial=True)
    votes = cumulative_votes[end] - cumulative_votes[first] - one_hot
    return np.asarray((votes / np.bincount(y)).argmax(axis=1))


def _list_patterns(column: Column, y: IntArray) -> Iterator[tuple[str, BoolArray, float]]:
    """Yield patterns of rows, each with the share of a class from which it is a leak."""
    codes = pd.factorize(column)[0]
    is_blank = codes < 0
    if isinstance(column.dtype, pd.CategoricalDtype):
        markers = [c for c in column.cat.categories if c == BLANK or is_missing_marker(c)]
        is_blank = column.isin(markers).to_numpy()
    yield "filled in", ~is_blank, _MIN_CLASS_SHARE
    yield "blank", is_blank, _MIN_CLASS_SHARE
    # Classes count equally, or a large class's own value could pass for the usual one.
    mode = np.bincount(codes[~is_blank], 1 / np.bincount(y)[y[~is_blank]], minlength=1).argmax()
    # A real sign, such as a symptom, can belong to a part of one class.
    yield "different from its usual value", ~is_blank & (codes != mode), 0.5


def _find_exclusive_classes(is_match: BoolArray, y: IntArray) -> Iterator[tuple[int, float]]:
    """Yield each class that holds almost all matching rows, with its share of matches."""
    sizes, inside, match_count = np.bincount(y), np.bincount(y, is_match), int(is_match.sum())
    outside, others, share = match_count - inside, len(y) - sizes, inside / sizes
    is_exclusive = outside / others <= 0.01 * share
    is_unlikely = bdtr(outside, match_count, others / len(y)) < _SIGNIFICANCE_LEVEL
    for code in np.flatnonzero(is_exclusive & is_unlikely & (share >= _MIN_CLASS_SHARE)).tolist():
        yield code, float(share[code])
