"""Means of a per-row loss: log loss, the Brier score and misclassification cost."""

from collections.abc import Callable, Sequence
from typing import Any, Self, override

import numpy as np

from . import differences, intervals
from .arrays import BoolArray, FloatArray, split_blocks
from .differences import Difference
from .metric import Metric
from .sampling import Sample, ValuesByClass, sum_products
from .validation import are_probabilities

# scikit-learn's rule for float64, here applied whatever the dtype of the input.
CLIP_EPSILON = float(np.finfo(np.float64).eps)

# Each formula takes the predicted probability of the row's true class.
FORMULAS: dict[str, Callable[[Any], Any]] = {
    "log_loss": lambda p: -np.log(np.clip(p, CLIP_EPSILON, 1 - CLIP_EPSILON)),
    "brier": lambda p: (1 - np.clip(p, 0, 1)) ** 2,
}


class MeanLoss(Metric):
    """The mean of a loss for each entry of a sample."""

    sample: Sample
    losses: FloatArray
    limit: float  # The upper bound of the loss.
    max_pseudo_losses: list[float]  # The maximum loss of a negative and of a positive pseudo-row.
    pseudo_count: float = 1

    @override
    def compute_interval(self, tail: float) -> tuple[float, float]:
        extremes = [(0, loss) for loss in self.max_pseudo_losses]
        uncertainty = self.sample.compute_mean_uncertainty(self.losses, self.value, extremes)
        bounds = 0, self.limit
        return intervals.compute_beta_interval(
            self.value, uncertainty, tail, bounds, self.pseudo_count
        )

    @override
    def compare_with(self, other: Self, tail: float) -> Difference:
        sample, loss_differences = self.sample, self.losses - other.losses
        mean = sample.compute_mean(loss_differences)
        extremes, pseudo_moments = self._compute_pseudo_differences(other)
        uncertainty = sample.compute_mean_uncertainty(loss_differences, mean, extremes)
        loss_differences -= mean
        skewness = sample.compute_skewness(loss_differences, pseudo_moments)
        limit = max(self.limit, other.limit)
        return differences.run_wald_test(mean, uncertainty, tail, limit, skewness=skewness)

    def _compute_pseudo_differences(self, other: Any) -> tuple[ValuesByClass, FloatArray]:
        """Return a pseudo-row's extreme loss differences, and their second and third moments."""
        raise NotImplementedError


class Cost(MeanLoss):
    """The cost per row. Its baseline is the cheaper of flagging every row and flagging none."""

    def __init__(self, sample: Sample, is_flagged: BoolArray, costs: Sequence[FloatArray]) -> None:
        error_costs, is_positive = sample.select_by_label(*costs), sample.is_positive
        self.sample, self.losses = sample, error_costs * (is_flagged != is_positive)
        # The pseudo-row has the highest cost in its class, and a decision that the model makes for
        # some row. So a model that flags every row has no false negative, and the reverse.
        by_class = zip(sample.split_by_class(error_costs), costs, strict=True)
        self.max_costs = [(values if len(values) else cost).max() for values, cost in by_class]
        self.is_flagged = is_flagged
        self.flag_range = min_flag, max_flag = int(is_flagged.all()), int(is_flagged.any())
        self.max_pseudo_losses = [self.max_costs[0] * max_flag, self.max_costs[1] * (1 - min_flag)]
        self.limit = max(self.max_pseudo_losses)
        baseline = min(
            sample.compute_mean(error_costs * mask) for mask in (is_positive, ~is_positive)
        )
        super().__init__(sample.compute_mean(self.losses), baseline)

    @override
    def _compute_pseudo_differences(self, other: Self) -> tuple[ValuesByClass, FloatArray]:
        """Take the moments over a random discordant row's flags, once with each label."""
        # The loss difference per unit of flag difference, for a negative row and a positive one.
        slopes = np.multiply(self.max_costs, [1, -1])
        flag_differences = [a - b for a in self.flag_range for b in other.flag_range]
        discordant_flags = self.is_flagged[self.is_flagged != other.is_flagged]
        mean_sign = 2 * discordant_flags.mean() - 1 if len(discordant_flags) else 0
        moments = np.array([sum(slopes**2), sum(slopes**3) * mean_sign])
        return np.outer(slopes, flag_differences).tolist(), moments


class ProbabilityLoss(MeanLoss):
    """Log loss or the Brier score. The baseline gives every row the prevalence as its score."""

    def __init__(self, name: str, sample: Sample, y_prob: FloatArray, is_sorted: bool) -> None:
        formula = FORMULAS[name]
        self.formula, self.y_prob, self.limit = formula, y_prob, formula(0.0)
        negatives, positives = map(split_blocks, sample.split_by_class(y_prob))
        by_class = (formula(1 - p) for p in negatives), (formula(p) for p in positives)
        if is_sorted:
            sums = [
                sum(np.array([sum_products(x), sum_products(x, x)]) for x in parts)
                for parts in by_class
            ]
            self.sample, self.losses = sample.compress_to_moments(sums)
        else:
            self.sample, self.losses = sample, np.concatenate([*by_class[0], *by_class[1]])
        class_shares = np.array([size.total for size in sample.sizes]) / sample.overall.total
        super().__init__(
            self.sample.compute_mean(self.losses), class_shares @ formula(class_shares)
        )

    @override
    def _compute_pseudo_differences(self, other: Self) -> tuple[ValuesByClass, FloatArray]:
        """Take the extremes over all rows and both labels; the moments over relabelled rows."""
        extremes: list[list[float]] = [[], []]
        moments = np.zeros(2)
        columns = self.y_prob, other.y_prob, self.losses, other.losses
        by_class = zip(*map(self.sample.split_by_class, columns), strict=True)
        for label, class_columns in enumerate(by_class):
            if not len(class_columns[0]):
                continue
            for a, b, loss_a, loss_b in zip(*map(split_blocks, class_columns), strict=True):
                observed = loss_a - loss_b
                a, b = (1 - a, 1 - b) if label else (a, b)  # The probabilities of the other label.
                relabelled = self.formula(a) - self.formula(b)
                extremes[label] += observed.min(), observed.max()
                extremes[1 - label] += relabelled.min(), relabelled.max()
                squares = relabelled * relabelled
                moments += squares.sum(), sum_products(squares, relabelled)
        return extremes, moments / len(self.y_prob)


def build_probability_metrics(
    sample: Sample, y_prob: FloatArray, is_sorted: bool
) -> dict[str, Metric]:
    """Return log loss and the Brier score. With `is_sorted`, they do not support paired tests."""
    min_score, max_score = y_prob.min(), y_prob.max()
    if not are_probabilities([min_score, max_score]):
        return dict.fromkeys(FORMULAS, Metric(note="Scores are not probabilities."))
    table = {name: ProbabilityLoss(name, sample, y_prob, is_sorted) for name in FORMULAS}
    negatives, positives = sample.split_by_class(y_prob)
    # The worst pseudo-row has the other class's median score, or a wrong score of exactly 0 or 1.
    true_class_probabilities = (
        1 - _compute_median(positives, is_sorted),
        _compute_median(negatives, is_sorted),
    )
    error_probabilities = (
        _bound_error_probability(1 - positives, 1 - negatives) if max_score >= 1 else 0,
        _bound_error_probability(negatives, positives) if min_score <= 0 else 0,
    )
    for loss in table.values():
        # A loss L with probability q adds as much variance as a certain loss of sqrt(q) * L.
        loss.max_pseudo_losses = [
            max(loss.value if np.isnan(p) else loss.formula(p), q**0.5 * loss.limit)
            for p, q in zip(true_class_probabilities, error_probabilities, strict=True)
        ]
        # Errors at 0 or 1 are a rare count, which takes a whole pseudo-row as in an exact interval.
        loss.pseudo_count = 1 if any(error_probabilities) else 0.5
    clipped_count = np.count_nonzero(negatives > 1 - CLIP_EPSILON)
    clipped_count += np.count_nonzero(positives < CLIP_EPSILON)
    if clipped_count:
        rows = f"{clipped_count:,} of {len(y_prob):,} rows"
        table["log_loss"].note = f"Clipped {rows} that gave the true class probability 0."
    return dict(table)


def _bound_error_probability(correct: FloatArray, incorrect: FloatArray) -> float:
    """Bound the probability that some row with a score of exactly 0 is misclassified.

    `correct` and `incorrect` are the scores of the classes for which 0 is correct and incorrect.
    Forests and rounding produce zeros, and one such error can dominate log loss. The scores may be
    overconfident, so only their order is used: if the first error is among the r lowest scores,
    each zero is taken to be an error with probability 1 / r.
    """
    first_error = incorrect.min(initial=1)
    if first_error <= 0:
        return 1
    return float(np.count_nonzero(correct <= 0) / (np.count_nonzero(correct <= first_error) + 1))


def _compute_median(values: FloatArray, is_sorted: bool) -> float:
    """Return the median, or NaN if `values` is empty. Five times as fast as `np.median`."""
    if not len(values):
        return np.nan
    middle = len(values) // 2
    partitioned = values if is_sorted else np.partition(values, middle)
    return float(partitioned[: len(values) - middle].max() + partitioned[middle]) / 2
