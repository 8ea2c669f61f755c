"""Every number in a report, apart from its text and its figures."""

from collections.abc import Mapping
from functools import cached_property
from math import comb, inf
from typing import Any

import numpy as np
import pandas as pd

from ...metrics import curves
from ...metrics.arrays import BoolArray
from ...metrics.counts import FORMULAS
from ...metrics.diagnostics import estimate_mean, fit_calibration_line
from ...metrics.evaluation import compare, compare_classes, evaluate, evaluate_classes
from ...metrics.thresholds import threshold_table
from ...metrics.validation import are_probabilities, flag_rows
from .predictions import INVALID, Predictions
from .threshold_options import ThresholdOptions

BETTER, UNCLEAR, WORSE = 1, 0, -1
LOWER_IS_BETTER = "log_loss", "brier", "cost", "invalid_rate"
MAX_PLOTTED_MODELS = 5
_THRESHOLD_METRICS = [*FORMULAS, "cost"]


class Results:
    """The metrics of each model, and the comparisons between them.

    The primary model is the one that the report is about: `chosen`, or else the best here.

    Parameters
    ----------
    predictions : Predictions
    thresholds : mapping
        Each model's threshold. None stands for 0.5 if its scores are probabilities.
    options : ThresholdOptions
    is_test : array of bool, optional
        The rows that did not select the thresholds. The metrics that depend on one use only these.
    chosen, metric : str, optional
        A model that was chosen on other rows, and the metric that chose it.
    """

    def __init__(
        self,
        predictions: Predictions,
        thresholds: Mapping[str, float | None],
        options: ThresholdOptions,
        is_test: BoolArray | None = None,
        chosen: str = "",
        metric: str = "",
    ) -> None:
        self.predictions, self.dataset = predictions, predictions.dataset
        self.y_true, self.scores = predictions.y_true, predictions.scores
        self.options, self.chosen = options, chosen
        self.is_binary, self.is_split = bool(self.dataset.positive), is_test is not None
        self.is_test = np.ones(len(self.y_true), dtype=bool) if is_test is None else is_test
        self.probabilistic_models = [
            name for name in self.scores if are_probabilities(self.scores[name])
        ]
        given = {name: float(value) for name, value in thresholds.items() if value is not None}
        self.thresholds = dict.fromkeys(self.probabilistic_models, 0.5) | given
        flags = {
            name: flag_rows(self.scores[name], value) for name, value in self.thresholds.items()
        }
        self.y_pred: dict[str, Any] = predictions.labels | flags

        self.tables = {
            name: self._evaluate_model(name) for name in self.scores or predictions.labels
        }
        self.metric = metric or self._get_default_metric()
        ranked = self.ranked(self.metric)
        self.primary_model = chosen or next(filter(self.reaches_floor, ranked), ranked[0])
        self.rivals = [name for name in ranked if name != self.primary_model]
        self.models = [self.primary_model, *self.rivals]

    def ranked(self, metric: str) -> list[str]:
        """Return the models from best to worst. Ties keep their order, and undefined comes last."""
        values = pd.Series({name: self.row(metric, name)["estimate"] for name in self.tables})
        return list(values.sort_values(ascending=metric in LOWER_IS_BETTER, kind="stable").index)

    def row(self, metric: str, model: str = "") -> Any:
        """Return a metric's row of `evaluate`, for the primary model by default."""
        return self.tables[model or self.primary_model].loc[metric]

    def compare_with_baseline(self, metric: str) -> int:
        return compare_interval(self.row(metric), metric, self.row(metric)["baseline"])

    def reaches_floor(self, model: str) -> bool:
        """A model that cannot reach a precision floor is no use, however well it ranks the rows."""
        return not self.options.precision_floor or self.thresholds[model] < inf

    def find_rivals(self, outcome: int) -> list[str]:
        """Return the other models against which the primary model has this `outcome`."""
        return [
            rival
            for rival, table in self.comparisons.items()
            if self.reaches_floor(rival)
            and compare_interval(table.loc[self.metric], self.metric, 0) == outcome
        ]

    def _get_default_metric(self) -> str:
        if not self.is_binary:
            # An invalid answer lowers no class's precision, so F1 would count it as half wrong.
            return "recall_macro" if self.predictions.is_invalid else "f1_macro"
        return "cost" if self.options.costs else "roc_auc" if self.scores else "balanced_accuracy"

    def _evaluate_model(self, model: str) -> pd.DataFrame:
        if self.is_binary:
            table = self._measure_binary(evaluate, model)
        else:
            table = self._measure_multiclass(evaluate_classes, model)
            if model in self.predictions.probabilities:
                sizes = self.compute_confusion_matrix(model).sum(axis=1)
                shares = sizes / sizes.sum()
                table.loc["log_loss", "baseline"] = -(shares * np.log(shares[shares > 0])).sum()
        if self.predictions.is_invalid:
            rate = estimate_mean(
                self.predictions.is_invalid[model], **self.predictions.get_sampling()
            )
            table = pd.concat([table, pd.DataFrame([rate], ["invalid_rate"])])
        return table

    def _measure_binary(self, measure: Any, *models: str, **arguments: Any) -> pd.DataFrame:
        """Call `evaluate` for one model, or `compare` for two."""

        def measure_rows(rows: Any) -> pd.DataFrame:
            columns = [(self.scores or self.y_pred)[name][rows] for name in models]
            thresholds = [self.thresholds.get(name) for name in models]
            threshold = thresholds if len(thresholds) > 1 else thresholds[0]
            extra = (
                self.predictions.get_sampling(rows) | self.predictions.get_costs(rows) | arguments
            )
            return pd.DataFrame(measure(self.y_true[rows], *columns, threshold=threshold, **extra))

        table = measure_rows(slice(None))
        at_threshold = table.index.intersection(_THRESHOLD_METRICS)
        if self.is_split:
            table.loc[at_threshold] = measure_rows(self.is_test).loc[at_threshold]
        return table if self.scores else table.loc[at_threshold]

    def _measure_multiclass(self, measure: Any, *models: str, **arguments: Any) -> pd.DataFrame:
        """Call `evaluate_classes` for one model, or `compare_classes` for two."""
        arguments |= self.predictions.get_sampling()
        # Declared like this, a class counts even if no row has it.
        y_true = self.y_true.cat.set_categories(self.classes)
        table: pd.DataFrame = measure(y_true, *map(self.get_predicted_labels, models), **arguments)
        table = table[~table.index.str.endswith(f"[{INVALID}]")]
        if not self.predictions.probabilities:
            return table.copy()
        # Cross-entropy is the log loss of the event "the true class", which happens in every row.
        true_cells = np.arange(len(y_true)), y_true.cat.codes
        y_probs = [
            self.predictions.probabilities[name].to_numpy(float)[true_cells] for name in models
        ]
        binary: Any = compare if len(models) > 1 else evaluate
        loss = binary(np.ones(len(y_true)), *y_probs, **arguments).loc[["log_loss"]]
        return pd.concat([table[:1], loss, table[1:]])

    def get_predicted_labels(self, model: str) -> Any:
        """Return a model's labels in a form that `evaluate` or `evaluate_classes` takes."""
        if self.is_binary or (self.y_pred[model] != INVALID).any():
            return self.y_pred[model]
        # Those refuse labels that never name a class. Labels that are always wrong are equivalent.
        return np.roll(self.classes, 1)[self.y_true.cat.set_categories(self.classes).cat.codes]

    @cached_property
    def classes(self) -> list[str]:
        """The names of the classes. Of two, the positive comes second."""
        if self.predictions.probabilities:
            return list(next(iter(self.predictions.probabilities.values())).columns)
        return self.dataset.classes

    @cached_property
    def comparisons(self) -> dict[str, pd.DataFrame]:
        """The primary model minus each rival, with intervals that hold for all rivals together."""
        # A model that was chosen on these same rows has, in effect, been tested in every pair.
        pair_count = len(self.rivals) if self.chosen else comb(len(self.models), 2)
        method = self._measure_binary if self.is_binary else self._measure_multiclass
        measure = compare if self.is_binary else compare_classes
        return {
            rival: method(measure, self.primary_model, rival, confidence=1 - 0.05 / pair_count)
            for rival in self.rivals
        }

    def compute_confusion_matrix(self, model: str, rows: Any = slice(None)) -> pd.DataFrame:
        """Count or sum the weights of `rows`. Invalid answers have the last column."""
        names, k = [*self.classes, INVALID], len(self.classes)
        true, predicted = (
            np.asarray(y, dtype=int)
            if self.is_binary
            else pd.Categorical(y).set_categories(names).codes
            for y in (self.y_true[rows], self.y_pred[model][rows])
        )
        weights = self.predictions.get_sampling(rows)["sample_weight"]
        counts = np.bincount(true.astype(int) * (k + 1) + predicted, weights, k * (k + 1))
        table = pd.DataFrame(counts.reshape(k, k + 1), self.classes, names)
        return table if table[INVALID].any() else table.drop(columns=INVALID)

    def compute_threshold_tables(self) -> dict[str, pd.DataFrame]:
        """Return a table for each plotted model. They are too large to cache."""
        weights = self.predictions.weights
        return {
            name: threshold_table(self.y_true, self.scores[name], sample_weight=weights)
            for name in self.models[:MAX_PLOTTED_MODELS]
        }

    @cached_property
    def calibration(self) -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
        """For each model with probabilities, its intercept and slope, and its bins."""
        sampling = self.predictions.get_sampling()
        return {
            name: (
                fit_calibration_line(self.y_true, self.scores[name], **sampling),
                curves.compute_calibration_bins(self.y_true, self.scores[name], **sampling),
            )
            for name in self.models[:MAX_PLOTTED_MODELS]
            if name in self.probabilistic_models
        }


def compare_interval(row: Any, metric: str, reference: float) -> int:
    """Return BETTER or WORSE if the whole interval in `row` is beyond `reference`, or UNCLEAR."""
    above = int(row["low"] > reference) - int(row["high"] < reference)
    return -above if metric in LOWER_IS_BETTER else above
