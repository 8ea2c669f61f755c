"""Test whether disjoint groups of rows differ: in a model's results, or in their labels."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .arrays import BoolArray, IntArray
from .curves import drop_single_group
from .diagnostics import estimate_mean

_MIN_CODE_COUNT, _MAX_CODE_COUNT = 10, 5000
_MIN_Z_SCORE = 4


def evaluate_recalls(
    y_true: Any, is_correct: BoolArray, groups: Any, sample_weight: Any, confidence: float
) -> pd.DataFrame:
    """Return accuracy and each class's recall, with intervals. Predictions may all be wrong."""
    by_class = pd.Series(is_correct).groupby(y_true, observed=True).indices
    subsets = {"accuracy": slice(None)} | {f"recall[{c}]": rows for c, rows in by_class.items()}
    estimates = [
        estimate_mean(
            is_correct[rows],
            confidence=confidence,
            groups=None if groups is None else drop_single_group(groups[rows]),
            sample_weight=None if sample_weight is None else sample_weight[rows],
        )
        for rows in subsets.values()
    ]
    return pd.DataFrame(estimates, list(subsets))


def find_shortfalls(
    tables: Mapping[str, pd.DataFrame], class_sizes: pd.DataFrame
) -> dict[tuple[str, str], float]:
    """Return each (group, metric) that is clearly below its reference, and that reference.

    `tables` holds each group's result of `evaluate` or `evaluate_recalls`, and `class_sizes` has a
    column for each group. The largest shortfall comes first.

    The reference is a weighted mean of the other groups' estimates, so it does not depend on their
    prevalence. For accuracy, it is their recalls on this group's mix of classes. Margins add in
    quadrature (Newcombe's square-and-add method).
    """
    if is_binary := class_sizes.index.dtype == bool:
        negatives, positives = class_sizes.reindex([False, True], fill_value=0).to_numpy()
        pair_weight = negatives * positives / (negatives + positives).clip(min=1e-300)
        by_metric = {"roc_auc": pair_weight, "recall": positives, "specificity": negatives}
        weights = pd.DataFrame(by_metric, class_sizes.columns).T
    else:
        weights = class_sizes.set_axis([f"recall[{name}]" for name in class_sizes.index])
    estimates, lows, highs = (
        pd.DataFrame({group: table[column] for group, table in tables.items()})
        for column in ("estimate", "low", "high")
    )
    shortfalls = []
    for group in tables:
        shares = weights.where(estimates.notna()).drop(columns=group)
        shares = shares.div(shares.sum(axis=1), axis=0)
        references = (shares * estimates).sum(axis=1, min_count=1)
        variances = ((shares * (estimates - lows)) ** 2).sum(axis=1)
        if not is_binary:
            mix = weights[group] / weights[group].sum()
            references["accuracy"] = (mix * references).sum()
            variances["accuracy"] = (mix**2 * variances).sum()
        margins = ((highs[group] - estimates[group]) ** 2 + variances) ** 0.5
        excess = references - estimates[group] - margins
        shortfalls += [(excess[m], group, m, references[m]) for m in excess.index[excess > 0]]
    return {(g, m): float(reference) for _, g, m, reference in sorted(shortfalls, reverse=True)}


def are_labels_clustered(labels: "pd.Series[Any]", codes: IntArray, is_ordered: bool) -> bool:
    """Return whether rows with the same code share their label, as the rows of one person do.

    A measurement that predicts the label makes rows agree too, but then 120 also agrees with 121.
    Patient 120 is unrelated to patient 121. So ordered codes are compared with their neighbours.

    Examples
    --------
    >>> codes = np.arange(100).repeat(4)
    >>> are_labels_clustered(pd.Series(codes % 2), codes, is_ordered=True)
    True
    """
    label_codes, classes = pd.factorize(labels)
    first = max(int(codes.max()) - _MAX_CODE_COUNT, 0) // 2  # the middle of the range is enough
    rows = (codes >= first) & (codes <= first + _MAX_CODE_COUNT)
    counts = np.zeros((codes[rows].max() + 1 - first, len(classes)))
    np.add.at(counts, (codes[rows] - first, label_codes[rows]), 1)
    sizes, overall = counts.sum(axis=1), np.bincount(label_codes) / len(labels)
    shares = counts / sizes[:, np.newaxis]
    others = np.vstack([shares[1:], shares[-2]]) if is_ordered else overall
    if (is_repeated := sizes > 1).sum() < _MIN_CODE_COUNT:
        return False
    # For each code, the chance that two of its rows agree, less that with another code's row.
    pair_counts = np.asarray(sizes * (sizes - 1))[is_repeated]
    within = (counts * (counts - 1))[is_repeated].sum(axis=1) / pair_counts
    gains = within - (shares * others)[is_repeated].sum(axis=1)
    # A category has few codes with many rows each, and may well predict the label in part.
    has_large_groups = np.average(sizes, weights=sizes) ** 2 >= len(labels)
    min_gain = (0.9 if has_large_groups else 0.25) * (1 - overall @ overall)
    if gains.mean() > max(min_gain, _MIN_Z_SCORE * gains.std() / np.sqrt(len(gains))):
        return True
    # People who are numbered class by class agree with their neighbours, but none has two labels.
    expected_mixed = (1 - (overall ** sizes[:, np.newaxis]).sum(axis=1)).sum()
    return bool(not has_large_groups and (within == 1).all() and expected_mixed >= _MIN_CODE_COUNT)
