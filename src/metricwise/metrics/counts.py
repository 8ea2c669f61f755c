"""Metrics computed from the binary confusion matrix."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Self, override

import numpy as np
from numpy.typing import NDArray

from . import differences, intervals
from .arrays import BoolArray, FloatArray, IntArray
from .differences import Difference
from .metric import Metric
from .sampling import MIN_LARGE_CLASS_SIZE, Sample, Uncertainty

NO_POSITIVES_NOTE = "No row is positive."
NO_NEGATIVES_NOTE = "No row is negative."

# Each formula takes tp, fn, fp and tn, as numbers or as arrays.
FORMULAS: dict[str, Callable[[Any, Any, Any, Any], Any]] = {
    "accuracy": lambda tp, fn, fp, tn: (tp + tn) / (tp + fn + fp + tn),
    "balanced_accuracy": lambda tp, fn, fp, tn: (tp / (tp + fn) + tn / (fp + tn)) / 2,
    "precision": lambda tp, fn, fp, tn: tp / (tp + fp),
    "recall": lambda tp, fn, fp, tn: tp / (tp + fn),
    "specificity": lambda tp, fn, fp, tn: tn / (fp + tn),
    "f1": lambda tp, fn, fp, tn: 2 * tp / (2 * tp + fn + fp),
    "mcc": lambda tp, fn, fp, tn: (
        (tp * tn - fp * fn) / ((tp + fp) * (fn + tn) * ((tp + fn) * (fp + tn))) ** 0.5
    ),
}

_TP, _FN, _FP, _TN = range(4)
# Metrics that are proportions, with the outcomes that count as successes and as failures.
# For F1 the proportion is the Jaccard index J, and F1 = 2J / (1 + J).
_PROPORTION_OUTCOMES = {
    "accuracy": ([_TP, _TN], [_FN, _FP]),
    "precision": ([_TP], [_FP]),
    "recall": ([_TP], [_FN]),
    "specificity": ([_TN], [_FP]),
    "f1": ([_TP], [_FN, _FP]),
}
# Proportions with the same denominator for both models, to which McNemar's test applies.
_MCNEMAR_METRICS = "accuracy", "recall", "specificity"
# Metrics whose denominator depends on the model's flags.
_RATIO_METRICS = "precision", "f1", "mcc"


class CountMetric(Metric):
    """A metric in `FORMULAS`, on cells that each have one outcome: TP, FN, FP or TN."""

    def __init__(self, name: str, cells: Sample, outcome: IntArray, counts: list[float]) -> None:
        self.name, self.cells, self.outcome, self.counts = name, cells, outcome, counts
        super().__init__(max(-1, min(FORMULAS[name](*counts), 1)), _compute_baseline(name, *counts))

    @override
    def compute_interval(self, tail: float) -> tuple[float, float]:
        if self.name in _PROPORTION_OUTCOMES:
            low, high = self._compute_proportion_interval(tail)
            if self.name == "f1":
                low, high = 2 * low / (1 + low), 2 * high / (1 + high)
            return min(low, self.value), max(high, self.value)
        bounds = (-1 if self.name == "mcc" else 0), 1
        uncertainty = self._compute_uncertainty(*self._linearise_cells())
        return intervals.compute_beta_interval(self.value, uncertainty, tail, bounds)

    @override
    def compare_with(self, other: Self, tail: float) -> Difference:
        if self.cells.is_iid and self.name in _MCNEMAR_METRICS:
            success, failure = _PROPORTION_OUTCOMES[self.name]
            pair_counts = np.zeros((4, 4), dtype=int)  # Row count for each pair of outcomes.
            pair_counts[self.outcome, other.outcome] = self.cells.weight
            only_a, only_b = (
                int(table[success][:, failure].sum()) for table in (pair_counts, pair_counts.T)
            )
            row_count = int(pair_counts[success + failure].sum())
            return differences.run_mcnemar_test(only_a, only_b, row_count, tail)
        influence, changes = self._linearise_cells() - other._linearise_cells()
        uncertainty = self._compute_uncertainty(influence, changes)
        if self.name in _RATIO_METRICS:
            min_variance, max_df = self._compute_ratio_limits(other, influence, changes)
            variance, df = max(uncertainty.variance, min_variance), min(uncertainty.df, max_df)
            uncertainty = uncertainty._replace(variance=variance, df=df)
        limit = 2 if self.name == "mcc" else 1
        difference, skewness = self.value - other.value, self.cells.compute_skewness(influence)
        return differences.run_wald_test(difference, uncertainty, tail, limit, skewness=skewness)

    def _linearise_cells(self) -> FloatArray:
        """Return each cell's influence, and the change from a pseudo-row in that cell."""
        negative, positive = (size.row_weight for size in self.cells.sizes)
        row_weights = np.array([positive, positive, negative, negative])
        linearised = linearise_formula(FORMULAS[self.name], np.array(self.counts), row_weights)
        return linearised[:, self.outcome]

    def _compute_uncertainty(self, influence: FloatArray, changes: FloatArray) -> Uncertainty:
        return self.cells.compute_uncertainty(influence, changes.reshape(2, -1).tolist())

    def _compute_proportion_interval(self, tail: float) -> tuple[float, float]:
        success, failure = _PROPORTION_OUTCOMES[self.name]
        successes = sum(self.counts[outcome] for outcome in success)
        trials = successes + sum(self.counts[outcome] for outcome in failure)
        if self.cells.is_iid:
            return intervals.compute_exact_interval(successes, trials, tail)
        proportion, slopes = successes / trials, np.zeros(4)
        slopes[success], slopes[failure] = ((1 - proportion) / trials, -proportion / trials)
        influence = slopes[self.outcome]
        changes = influence.reshape(2, -1) * [[size.row_weight] for size in self.cells.sizes]
        return intervals.compute_korn_graubard_interval(
            proportion, self._compute_uncertainty(influence, changes), tail
        )

    def _compute_ratio_limits(
        self, other: Self, influence: FloatArray, changes: FloatArray
    ) -> tuple[float, float]:
        """Return the minimum variance and the maximum df for a difference of `_RATIO_METRICS`."""
        cells = self.cells
        # Linearisation underestimates the variance of a ratio of small counts. So use the change
        # from removing a row, as the jackknife does, to second order.
        unit_changes = changes.reshape(2, -1) / [[size.row_weight] for size in cells.sizes]
        variance = self._compute_uncertainty(2 * influence - unit_changes.ravel(), changes).variance
        # A few flagged rows can all be correct, or all incorrect, by chance.
        flags = [(metric.outcome == _TP) | (metric.outcome == _FP) for metric in (self, other)]
        size_a, size_b = (
            cells.weight[mask].sum() ** 2 / (cells.squared_weight[mask].sum() or 1)
            for mask in flags
        )
        df = max(size_a + size_b, 1)
        if self.name == "precision":
            # The null variance is smallest when one model's flagged rows include the other's.
            tp, _, fp, _ = np.add(self.counts, other.counts)
            variance = max(variance, tp * fp / (tp + fp) ** 2 * abs(1 / size_a - 1 / size_b))
            df = min(size_a, size_b)
        return variance, df if df < MIN_LARGE_CLASS_SIZE else np.inf


def build_count_metrics(sample: Sample, flags: Sequence[BoolArray]) -> list[dict[str, Metric]]:
    """Return every metric in `FORMULAS` for each model's `flags`."""
    cell, is_positive = encode_cells(sample.is_positive, flags), get_cell_labels(len(flags))
    if sample.is_iid:  # With so few cells, this is ten times as fast as `pool_rows`.
        counts = [np.count_nonzero(cell == i) for i in range(len(is_positive))]
        cells = sample.replace_with_counts(is_positive, np.array(counts, dtype=float))
    else:
        cells = sample.pool_rows(cell, is_positive)
    return build_cell_metrics(cells, len(flags), FORMULAS)


def encode_cells(is_positive: BoolArray, flags: Sequence[BoolArray]) -> NDArray[np.integer]:
    """Return each row's cell index, whose bits are its label and then each model's flag."""
    cell = is_positive.astype(np.uint8)
    for is_flagged in flags:
        cell = cell * np.uint8(2) + is_flagged
    return cell


def get_cell_labels(model_count: int) -> BoolArray:
    """Return whether each cell holds positive rows."""
    return np.repeat([False, True], 2**model_count)


def build_cell_metrics(
    cells: Sample, model_count: int, names: Iterable[str]
) -> list[dict[str, Metric]]:
    """Return each model's metrics in `names`, from rows pooled by `encode_cells`."""
    tables = []
    for outcome in _get_cell_outcomes(model_count):
        counts = np.bincount(outcome, cells.weight).tolist()
        table: dict[str, Metric] = {}
        for name in names:
            reason = _get_undefined_reason(name, *counts)
            table[name] = (
                Metric(note=reason) if reason else CountMetric(name, cells, outcome, counts)
            )
        tables.append(table)
    return tables


@cache
def _get_cell_outcomes(model_count: int) -> list[IntArray]:
    """Return the outcome of each cell, for each model."""
    is_positive, *flags = np.indices([2] * (1 + model_count)).reshape(1 + model_count, -1)
    return [np.array([[_TN, _FP], [_FN, _TP]])[is_positive, is_flagged] for is_flagged in flags]


def linearise_formula(
    function: Callable[..., Any], counts: FloatArray, row_weights: FloatArray
) -> FloatArray:
    """Return, per count, the derivative of `function(*counts)` and the change from a pseudo-row.

    Complex-step differentiation is exact to rounding error. Each count may be an array with one
    element per class.
    """
    # Axis 1 holds copies of the counts. Copy i increments only count i.
    unit = np.eye(len(counts)).reshape(len(counts), len(counts), *[1] * (counts.ndim - 1))
    copies, step = counts[:, np.newaxis], 1e-30
    derivatives = function(*(copies + unit * step * 1j)).imag / step
    return np.array([derivatives, function(*(copies + unit * row_weights)) - function(*counts)])


def _get_undefined_reason(name: str, tp: float, fn: float, fp: float, tn: float) -> str:
    for denominator, affected_metrics, reason in (
        (tp + fn, ("recall", "balanced_accuracy", "mcc"), NO_POSITIVES_NOTE),
        (fp + tn, ("specificity", "balanced_accuracy", "mcc"), NO_NEGATIVES_NOTE),
        (tp + fp, ("precision", "mcc"), "No row is flagged."),
        (fn + tn, ("mcc",), "Every row is flagged."),
        (tp + fn + fp, ("f1",), "No row is positive or flagged."),
    ):
        if denominator == 0 and name in affected_metrics:
            return reason
    return ""


def _compute_baseline(name: str, tp: float, fn: float, fp: float, tn: float) -> float:
    class_totals, flag_totals = (tp + fn, fp + tn), (tp + fp, fn + tn)
    if name == "accuracy":
        return max(class_totals) / sum(class_totals)
    if name == "f1":
        flag_totals = 1, 0  # Flagging every row is the best that a model without skill can do.
    if name == "mcc":
        return 0
    # Random flags fill each cell in proportion to its row and column totals.
    return float(FORMULAS[name](*(row * column for row in class_totals for column in flag_totals)))
