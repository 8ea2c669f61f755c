"""A study's table as notebook 16 uses it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...exceptions import InputError
from ...formatting import quote_names
from ...metrics.arrays import FloatArray
from ..dataset import LabeledDataset
from ..report.predictions import Predictions
from ..report.results import Results
from ..report.threshold_options import ThresholdOptions
from ..report.threshold_selection import select_thresholds
from .features import FeatureReader
from .leaks import find_leak_signs, sample_rows


@dataclass
class Study:
    """A user's table, ready to split. Rows are identified by their position, from 0.

    Attributes
    ----------
    X : DataFrame
        The usable columns, as numbers, categories and dates.
    raw_rows : DataFrame
        The same rows as they were in the file.
    y : array of int
        Each row's index into `classes`. Of two classes, the positive is 1.
    read_columns : callable
        Converts new, raw rows to a table like `X`.
    groups, weights, time : array or None
        Each row's group, its sampling weight, and a number that rises with its time.
    """

    dataset: LabeledDataset
    X: pd.DataFrame
    read_columns: FeatureReader
    excluded_columns: dict[str, str]
    keep: list[str]
    metric: str
    options: ThresholdOptions
    groups: Any
    weights: Any
    time: Any
    leaks: dict[str, str] = field(default_factory=dict)
    suspected_leaks: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.classes, self.raw_rows = self.dataset.classes, self.dataset.table.cells
        self.y = self.dataset.labels.cat.set_categories(self.classes).cat.codes.to_numpy(int)
        self.costs = self.dataset.read_costs(self.options.costs)

    def check_split(self, fit_rows: Any, new_rows: Any) -> None:
        """Refuse a split that leaves a class with no rows to learn from, or nothing to test on."""
        unseen = [self.classes[c] for c in np.setdiff1d(range(len(self.classes)), self.y[fit_rows])]
        if unseen or len(new_rows) == 0:
            problem = f"of {quote_names(unseen)} to learn from" if unseen else "to test on"
            how = ["in time"] * (self.time is not None) + ["by group"] * (self.groups is not None)
            raise InputError(
                f"Splitting the rows {' and '.join(how) or 'into folds'} leaves no row {problem}. "
                "Add rows, merge rare classes, or set `time` or `group` to another column."
            )

    def leave_out_leaks(self, train: Any) -> pd.DataFrame:
        """Remove from `X` each column that reveals the training rows' labels, and return `X`."""
        rows = train[sample_rows(self.y[train])]
        for name, column in self.X.iloc[rows].items():
            if signs := list(find_leak_signs(column, self.y[rows], self.classes)):
                is_conclusive, reason = max(signs, key=lambda sign: sign[0])
                is_leak = is_conclusive and name not in self.keep
                (self.leaks if is_leak else self.suspected_leaks)[str(name)] = reason
        for name in self.leaks:
            self.excluded_columns[name] = "gives the label away"
            self.read_columns.kinds.pop(name, None)
        self.X = self.X[list(self.read_columns.kinds)]
        if self.X.empty:
            raise InputError(
                f"Every usable column gives the label away: {quote_names(self.leaks)}. If one is "
                "truly known before the label is, name it with `keep`."
            )
        return self.X

    def select_thresholds(self, rows: Any, y_probs: Mapping[str, FloatArray]) -> dict[str, float]:
        """Return each model's threshold for the costs or the target, or {} if there is none."""
        if not self.options.selects_threshold:
            return {}
        return select_thresholds(self._build_predictions(rows, y_probs), self.options)

    def evaluate(
        self,
        rows: Any,
        y_probs: Mapping[str, FloatArray],
        thresholds: Mapping[str, float],
        chosen: str = "",
    ) -> Results:
        """Return the results of each model's `predict_proba` for `rows`."""
        predictions = self._build_predictions(rows, y_probs)
        return Results(predictions, thresholds, self.options, chosen=chosen, metric=self.metric)

    def describe_columns(self) -> dict[str, list[str]]:
        """Group the names of the columns by how each was treated."""
        columns = defaultdict(list)
        for name, kind in self.read_columns.kinds.items():
            columns[f"Used as {kind}"].append(name)
        for name, reason in self.excluded_columns.items():
            columns[f"Left out: {reason}"].append(name)
        return columns

    def _build_predictions(self, rows: Any, y_probs: Mapping[str, FloatArray]) -> Predictions:
        dataset, labels = self.dataset, self.dataset.labels.iloc[rows]
        if labels.nunique() < 2:
            raise InputError(
                f"The held-out rows are all {labels.iloc[0]!r}, so they cannot test a model. Add "
                "rows of the other classes, or set `time` or `group` to another column."
            )
        tables = {
            name: pd.DataFrame(np.asarray(y_prob, dtype=float), labels.index, self.classes)
            for name, y_prob in y_probs.items()
        }
        if dataset.positive:
            scores = {name: table[dataset.positive] for name, table in tables.items()}
            predictions = Predictions(dataset, labels == dataset.positive, scores)
        else:
            y_preds = {name: table.idxmax(axis=1) for name, table in tables.items()}
            predictions = Predictions(dataset, labels, labels=y_preds, probabilities=tables)
        predictions.groups = None if self.groups is None else self.groups[rows]
        predictions.weights = None if self.weights is None else self.weights[rows]
        predictions.by = None if dataset.by is None else dataset.by.loc[labels.index]
        predictions.costs = {k: v[rows] if np.ndim(v) else v for k, v in self.costs.items()}
        return predictions
