"""Multiclass precision, recall and F1: per class, and averaged."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, Self, override

import numpy as np
import pandas as pd

from . import counts, differences, intervals
from .arrays import FloatArray, IntArray
from .differences import Difference
from .metric import Metric
from .sampling import Sample, SampleSize, compute_class_sizes, sum_by_code

_METRICS = "precision", "recall", "f1"
_MAX_LISTED_CLASSES = 5
_NEVER_PREDICTED = Metric(note="No class that has true rows is ever predicted.")


class ClassCounts:
    """One model's tp, fn and fp counts for each class."""

    def __init__(
        self, sample: Sample, sizes: list[SampleSize], true: IntArray, predicted: IntArray
    ) -> None:
        self.sample, self.true, self.predicted = sample, true, predicted
        correct_weight = sample.weight * (true == predicted)
        error_weight = sample.weight - correct_weight
        pairs = (true, correct_weight), (true, error_weight), (predicted, error_weight)
        self.counts = tp, fn, fp = np.array([sum_by_code(*pair, len(sizes)) for pair in pairs])
        # The pseudo-row weight for each count. A false positive may come from any class.
        by_class = [size.row_weight for size in sizes]
        self.row_weights = np.array([by_class, by_class, [sample.overall.row_weight] * len(sizes)])
        # Each class's share of the true labels, and of the predicted ones.
        shares = np.array([tp + fn, tp + fp]) / (tp + fn).sum()
        self.true_shares, self.predicted_shares = shares
        f1_baseline = 2 * self.true_shares / (1 + self.true_shares)
        self.baselines = {"precision": shares[0], "recall": shares[1], "f1": f1_baseline}


class AveragedMetric(Metric):
    """A macro or weighted average of one metric, over the classes in which it is defined."""

    def __init__(
        self, metric: str, average: str, model: ClassCounts, classes: Sequence[Any]
    ) -> None:
        formula, (tp, fn, fp) = counts.FORMULAS[metric], model.counts
        is_defined = (tp + fn > 0) & ((tp + fp > 0) | (metric != "precision"))
        class_weights = tp + fn if average == "weighted" else 1.0 * (tp + fn > 0)
        defined_counts, weights = model.counts[:, is_defined], class_weights[is_defined]
        value = np.average(
            formula(defined_counts[0], defined_counts[1], defined_counts[2], None), weights=weights
        )
        if metric == "f1":  # No model can flag every row as every class.
            baseline = _compute_f1_baseline(model.true_shares[is_defined], weights)
        else:
            baseline = np.average(model.baselines[metric][is_defined], weights=weights)
        super().__init__(value, baseline, _format_included_classes(classes, is_defined.tolist()))

        def compute_term(tp: Any, fn: Any, fp: Any) -> Any:
            """Return a class's contribution to the average, centred on the current value."""
            size = tp + fn if average == "weighted" else 1
            return size * (formula(tp, fn, fp, None) - value) / weights.sum()

        row_weights = model.row_weights[:, is_defined]
        slopes, changes = linearised = np.zeros((2, *model.counts.shape))
        linearised[:, :, is_defined] = counts.linearise_formula(
            compute_term, defined_counts, row_weights
        )
        true, predicted = model.true, model.predicted
        self.sample = model.sample
        self.influence = np.where(
            true == predicted, slopes[0, true], slopes[1, true] + slopes[2, predicted]
        )
        # Per class: the change from one more true positive, and from one more fn and fp.
        self.change_if_correct, self.change_if_incorrect = changes[0], changes[1] + changes[2]
        # Small classes bias an average regardless of their number. As in the jackknife, the bias
        # is the sum over rows of the change that the derivative does not explain.
        self.bias = (model.counts * (changes / model.row_weights - slopes)).sum()
        # The share of the average's weight that belongs to classes that are never predicted.
        self.excluded_share = class_weights[~is_defined].sum() / class_weights.sum()

    @override
    def compute_interval(self, tail: float) -> tuple[float, float]:
        # The errors of different classes add in quadrature, and so do their pseudo-rows.
        max_decrease = np.linalg.norm(self.change_if_incorrect) + max(self.bias, 0)
        max_increase = np.linalg.norm(self.change_if_correct) + max(-self.bias, 0)
        uncertainty = self.sample.compute_uncertainty(
            self.influence, ([0], [-max_decrease, max_increase])
        )
        low, high = intervals.compute_beta_interval(self.value, uncertainty, tail)
        # A class that is never predicted could have any precision.
        return low - self.excluded_share * low, high + self.excluded_share * (1 - high)

    @override
    def compare_with(self, other: Self, tail: float) -> Difference:
        a, b = self, other
        max_decrease = (b.change_if_correct - a.change_if_incorrect).max() + max(a.bias - b.bias, 0)
        max_increase = (a.change_if_correct - b.change_if_incorrect).max() + max(b.bias - a.bias, 0)
        uncertainty = a.sample.compute_uncertainty(
            a.influence - b.influence, ([0], [-max_decrease, max_increase])
        )
        # The precision of a class that is never predicted is unknown: its variance is at most 1/4.
        variance = uncertainty.variance + max(a.excluded_share, b.excluded_share) ** 2 / 4
        # A class may be small at any sample size, so this is always a t-test.
        df = min(uncertainty.df, max(a.sample.overall.effective_count - 1, 1))
        uncertainty = uncertainty._replace(variance=variance, df=df)
        return differences.run_wald_test(a.value - b.value, uncertainty, tail)


def build_multiclass_metrics(
    classes: Sequence[Any], sample: Sample, columns: Sequence[IntArray]
) -> list[dict[str, Metric]]:
    """Return each model's accuracy, averages and per-class metrics. `columns[0]` is y_true."""
    sizes = compute_class_sizes(columns[0], len(classes), sample.weight, sample.overall)
    binary_tables = counts.build_count_metrics(
        sample, [columns[0] == column for column in columns[1:]]
    )
    if sample.group is None:  # Without groups, rows equal in every column can be pooled.
        shape = [len(classes)] * len(columns)
        cell, observed_cells = pd.factorize(np.ravel_multi_index(tuple(columns), shape))
        sample = sample.pool_rows(cell, np.ones(len(observed_cells), dtype=bool))
        columns = np.unravel_index(observed_cells, shape)
    true, *predictions = columns
    models = [ClassCounts(sample, sizes, true, predicted) for predicted in predictions]

    tables = []
    for model, binary_table in zip(models, binary_tables, strict=True):
        accuracy = binary_table["recall"]
        accuracy.baseline = model.true_shares.max()
        table = {"accuracy": accuracy}
        for average, metric in product(("macro", "micro", "weighted"), _METRICS):
            # With one label per row, the micro averages and weighted recall equal accuracy.
            if average == "micro" or (average, metric) == ("weighted", "recall"):
                table[f"{metric}_{average}"] = accuracy
            elif metric == "precision" and not (model.true_shares * model.predicted_shares).any():
                table[f"{metric}_{average}"] = _NEVER_PREDICTED
            else:
                table[f"{metric}_{average}"] = AveragedMetric(metric, average, model, classes)
        tables.append(table)

    for i, cells in enumerate(_iter_one_vs_rest_samples(sample, sizes, columns)):
        class_tables = counts.build_cell_metrics(cells, len(models), _METRICS)
        for table, model, class_table in zip(tables, models, class_tables, strict=True):
            for name, row in class_table.items():
                if not sizes[i].total:
                    row = Metric(note="No row is of this class.")
                elif row.note:
                    row.note = "This class is never predicted."
                else:
                    row.baseline = model.baselines[name][i]
                table[f"{name}[{classes[i]}]"] = row
    return tables


def _iter_one_vs_rest_samples(
    sample: Sample, sizes: list[SampleSize], columns: Sequence[IntArray]
) -> Iterator[Sample]:
    """Yield each class's one-vs-rest sample, pooled into the cells of `counts.encode_cells`."""
    # An entry is listed once for each class in its columns. For any other class it is a true
    # negative, which has no influence on precision, recall or F1.
    label_matrix = np.array(columns)
    entries_by_column = [
        np.flatnonzero((column != label_matrix[:i]).all(axis=0))
        for i, column in enumerate(label_matrix)
    ]
    entry = np.concatenate(entries_by_column)
    label = np.concatenate(list(map(np.take, label_matrix, entries_by_column)))
    is_true, *flags = label_matrix.take(entry, axis=1) == label
    cell, is_positive = counts.encode_cells(is_true, flags), counts.get_cell_labels(len(flags))
    cell_count = len(is_positive)

    def sum_by_cell(key: IntArray, key_count: int, weights: FloatArray) -> FloatArray:
        sums = sum_by_code(key * cell_count + cell, weights[entry], key_count * cell_count)
        return sums.reshape(key_count, -1)

    overall, is_iid = sample.overall, sample.is_iid
    weight, squared_weight = (
        sum_by_cell(label, len(sizes), w) for w in (sample.weight, sample.squared_weight)
    )
    if sample.group is not None:
        # Each class is summed over only those groups in which it is listed.
        all_group_weights = sum_by_code(sample.group, sample.weight)
        group_count = len(all_group_weights)
        pairs, pair = np.unique(label * group_count + sample.group[entry], return_inverse=True)
        weight_by_pair = sum_by_cell(pair, len(pairs), sample.weight).T.copy()
        starts = pairs.searchsorted(np.arange(len(sizes) + 1) * group_count)
    for i, size in enumerate(sizes):
        weight_by_group = None
        if sample.group is not None:
            pair_slice = slice(starts[i], starts[i + 1])
            weight_by_group = weight_by_pair[:, pair_slice]
            group_weights = all_group_weights[pairs[pair_slice] % group_count]
            class_weights = weight_by_group[is_positive].sum(axis=0)
            size = size.add_group_statistics(
                squared_weight[i, is_positive].sum(), class_weights, group_weights, overall
            )
        weights = weight[i], squared_weight[i]
        yield Sample(is_positive, *weights, (overall, size), overall, is_iid, None, weight_by_group)


def _compute_f1_baseline(shares: FloatArray, weights: FloatArray) -> float:
    """Return the highest average F1 of random predictions: 1 / class count for the macro average.

    Predicting a class of share s at rate q gives F1 = 2sq / (s + q). By Lagrange multipliers, the
    optimal rates are s * (c * sqrt(weight) - 1), or 0, with c such that they sum to 1.
    """
    order = np.argsort(-weights)
    shares, roots = shares[order], np.sqrt(weights[order])
    scale = ((1 + shares.cumsum()) / (shares * roots).cumsum()).min()
    rates = shares * (scale * roots - 1).clip(min=0)
    return float(np.average(2 * shares * rates / (shares + rates), weights=roots**2))


def _format_included_classes(classes: Sequence[Any], is_defined: list[bool]) -> str:
    if all(is_defined):
        return ""
    included = [str(label) for label, keep in zip(classes, is_defined, strict=True) if keep]
    if len(included) <= _MAX_LISTED_CLASSES:
        return f"Covers only {', '.join(included)}."
    excluded = [str(label) for label, keep in zip(classes, is_defined, strict=True) if not keep]
    return f"Covers all classes but {', '.join(excluded)}."
