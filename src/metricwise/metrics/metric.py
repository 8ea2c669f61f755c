"""The base class of metrics, and the result tables built from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import isnan, nan
from typing import Any

import numpy as np
import pandas as pd

from .differences import Difference
from .intervals import Estimate


@dataclass(eq=False)
class Metric:
    """One metric of one model. A base-class instance is undefined, with the reason in `note`."""

    value: float = nan
    baseline: float = nan
    note: str = ""

    def compute_interval(self, tail: float) -> tuple[float, float]:
        """Return the confidence interval with probability `tail` beyond each bound."""
        return nan, nan

    def compare_with(self, other: Any, tail: float) -> Difference:
        """Return the interval and paired test of this metric minus `other`, another model's."""
        raise NotImplementedError


def build_estimate_table(metrics: Mapping[str, Metric], tail: float) -> pd.DataFrame:
    """Build the table that `evaluate` returns."""
    rows = {
        name: (metric.value, *metric.compute_interval(tail), metric.baseline, metric.note)
        for name, metric in metrics.items()
    }
    return build_table(rows, Estimate._fields)


def build_difference_table(
    metrics_a: Mapping[str, Metric], metrics_b: Mapping[str, Metric], tail: float
) -> pd.DataFrame:
    """Build the table that `compare` returns."""
    # Accuracy appears under five names in a multiclass table, and its test is slow.
    rows, run_test = {}, cache(lambda a, b: a.compare_with(b, tail))
    for name, a in metrics_a.items():
        b = metrics_b[name]
        difference = a.value - b.value
        low, high, p_value, test_note = Difference() if isnan(difference) else run_test(a, b)
        notes = [f"{model}: {note}" for model, note in (("a", a.note), ("b", b.note)) if note]
        notes = [a.note, test_note] if a.note == b.note else [*notes, test_note]
        rows[name] = a.value, b.value, difference, low, high, p_value, " ".join(filter(None, notes))
    return build_table(rows, ("a", "b", "difference", *Difference._fields))


def build_table(rows: Mapping[str, tuple[Any, ...]], columns: Sequence[str]) -> pd.DataFrame:
    """Build a DataFrame from `rows`, each of which holds numbers followed by a note."""
    *numbers, notes = zip(*rows.values(), strict=True)
    data = [*np.array(numbers, dtype=float), notes]
    return pd.DataFrame(dict(zip(columns, data, strict=True)), index=list(rows))
