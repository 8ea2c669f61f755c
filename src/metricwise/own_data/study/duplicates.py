"""Find copies of a row, which must stay on one side of every split."""

from typing import Any

import numpy as np
import pandas as pd

from ...formatting import format_count
from ..dataset import LabeledDataset


def group_duplicates(X: pd.DataFrame, dataset: LabeledDataset) -> Any:
    """Return a code that the copies of a row share, or None if chance explains the matches."""
    cells = X.assign(**{dataset.label: dataset.labels})
    codes = _encode_rows(cells)
    match_counts = np.bincount(codes)[codes]  # each row matches itself too
    if match_counts.max() == 1:
        return None
    expected = _estimate_chance_matches(cells, match_counts)
    is_copy = (expected < 1) & (match_counts > 1)
    # Poisson's formula gives the chance that such a row matches another anyway.
    if is_copy.sum() <= 2 * (1 - np.exp(-expected[expected < 1])).sum():
        return None
    dataset.remarks.append(
        f"{format_count(is_copy.sum())} have exact copies. Each set of copies is one group."
    )
    return np.where(is_copy, codes, len(cells) + np.arange(len(cells)))


def _estimate_chance_matches(cells: pd.DataFrame, match_counts: Any) -> Any:
    """Return how many rows each row would match, estimated from the rows that differ from it."""
    other_count = len(cells) - match_counts

    def compute_match_rate(columns: pd.DataFrame) -> Any:
        codes = _encode_rows(columns)
        return (np.bincount(codes)[codes] - match_counts) / other_count

    if_independent = np.prod([compute_match_rate(cells[[name]]) for name in cells], axis=0)
    # Columns that go together match more often, as the rows that differ in one column show.
    finest_column = cells.nunique().idxmax()
    if_dependent = compute_match_rate(cells.drop(columns=finest_column)) * compute_match_rate(
        cells[[finest_column]]
    )
    return other_count * np.maximum(if_independent, if_dependent)


def _encode_rows(cells: pd.DataFrame) -> Any:
    return pd.factorize(pd.util.hash_pandas_object(cells, index=False))[0]
