"""A paired percentile bootstrap of every metric: the reference for the power of `compare`."""

import numpy as np

from .populations import COSTS


def draw_resample_counts(row_count, resample_count, rng):
    """Return the number of times that each row appears in each resample."""
    return rng.multinomial(
        row_count, np.full(row_count, 1 / row_count), size=resample_count
    ).astype(np.float32)


def compute_resampled_metrics(counts, y_true, y_score, threshold):
    """Return each metric of `evaluate` for each resample in `counts`."""
    row_count, flagged = len(y_true), y_score >= threshold
    true_class_probabilities = np.where(y_true, y_score, 1 - y_score)
    cells = [y_true & flagged, y_true & ~flagged, ~y_true & flagged, ~y_true & ~flagged]
    columns = np.array(
        [*cells, -np.log(true_class_probabilities), (1 - true_class_probabilities) ** 2], np.float32
    )
    tp, fn, fp, tn, log_loss, brier = (columns @ counts.T).astype(float)

    def count_above(mask, comparison):
        """Count, for each positive row, the rows in `mask` whose score satisfies `comparison`."""
        is_above = comparison(y_score[mask, np.newaxis], y_score[y_true])
        return counts[:, mask] @ is_above.astype(np.float32)

    cumulative_tp, cumulative_fp = (
        count_above(y_true, np.greater_equal),
        count_above(~y_true, np.greater_equal),
    )
    misranked = (cumulative_fp + count_above(~y_true, np.greater)) / 2
    positives = counts[:, y_true]
    with np.errstate(invalid="ignore"):
        return {
            "accuracy": (tp + tn) / row_count,
            "balanced_accuracy": (tp / (tp + fn) + tn / (tn + fp)) / 2,
            "precision": tp / (tp + fp),
            "recall": tp / (tp + fn),
            "specificity": tn / (tn + fp),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
            "roc_auc": 1 - (positives * misranked).sum(axis=1) / ((tp + fn) * (tn + fp)),
            "average_precision": (
                positives * cumulative_tp / (cumulative_tp + cumulative_fp).clip(1)
            ).sum(axis=1)
            / (tp + fn),
            "log_loss": log_loss / row_count,
            "brier": brier / row_count,
            "cost": (COSTS["cost_fp"] * fp + COSTS["cost_fn"] * fn) / row_count,
        }


def run_bootstrap_test(counts, y_true, a, b, threshold):
    """Return each metric's sign of a - b if its 95% interval excludes zero, and otherwise 0."""
    metrics_a, metrics_b = (
        compute_resampled_metrics(counts, y_true, scores, threshold) for scores in (a, b)
    )
    differences = np.nan_to_num([metrics_a[name] - metrics_b[name] for name in metrics_a])
    low, high = np.quantile(differences, [0.025, 0.975], axis=1)
    return (low > 0).astype(int) - (high < 0)
