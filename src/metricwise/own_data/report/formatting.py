"""The names of metrics, and how their values are written."""

from math import ceil, isnan, log10
from typing import Any

import numpy as np

# Each metric's name in a sentence, and what it means.
BINARY_METRICS = {
    "accuracy": ("accuracy", "the share of all rows that it gets right"),
    "balanced_accuracy": ("balanced accuracy", "its accuracy if both classes were equally common"),
    "precision": ("precision", "the share of flagged rows that are positive"),
    "recall": ("recall", "the share of positives that it finds"),
    "specificity": ("specificity", "the share of negatives that it passes"),
    "f1": ("F1", "precision and recall in one figure"),
    "mcc": ("MCC", "the correlation of its flags with the truth"),
    "roc_auc": ("ROC AUC", "the chance that a positive scores above a negative"),
    "average_precision": ("average precision", "its precision, averaged over all levels of recall"),
    "log_loss": ("log loss", "the cross-entropy of its probabilities; lower is better"),
    "brier": ("Brier score", "the squared error of its probabilities; lower is better"),
}
METRICS = BINARY_METRICS | {
    "cost": ("cost per row", "the average cost of its errors; lower is better"),
    "invalid_rate": ("invalid answers", "the share of answers that are blank or name no class"),
}
METRICS |= {
    f"{metric}_{average}": (f"{average} {METRICS[metric][0]}", meaning.format(METRICS[metric][0]))
    for average, meaning in {
        "macro": "the mean {} of the classes, each counting the same",
        "micro": "the {} of all the classes' counts added together",
        "weighted": "the mean {} of the classes, each counting by its size",
    }.items()
    for metric in ("precision", "recall", "f1")
}


def get_metric_name(metric: str) -> str:
    """Return a metric's name in a sentence. It may be of one class, as in recall[spam]."""
    key, _, label = metric.removesuffix("]").partition("[")
    return METRICS[key][0] + (f" of {label!r}" if label else "")


def format_model_name(model: str) -> str:
    """Return a name for a sentence. A model with a column for each class is called "model"."""
    return "the model" if model == "model" else model


def get_metric_title(metric: str) -> str:
    return get_metric_name(metric)[0].upper() + get_metric_name(metric)[1:]


def format_rounded(value: float, row: Any, sign: str = "") -> str:
    """Round `value` to two significant digits of the width of the interval in `row`.

    Examples
    --------
    >>> format_rounded(13512, {"low": 9e3, "high": 18e3})
    '13,500'
    """
    if isnan(value):
        return "undefined"
    width = row["high"] - row["low"]
    digits = min(ceil(-log10(width)) + 1, 8) if 0 < width < np.inf else 2
    return f"{round(value, digits):{sign}z,.{max(digits, 0)}f}"


def format_estimate(row: Any) -> str:
    """Format the value in a row of `evaluate`, or the difference in a row of `compare`."""
    is_difference = "difference" in row
    return format_rounded(
        row["difference" if is_difference else "estimate"], row, "+" * is_difference
    )


def format_interval(row: Any) -> str:
    low, high = (
        format_rounded(row[end], row, "+" * ("difference" in row)) for end in ("low", "high")
    )
    return "" if isnan(row["low"]) else f"{low} to {high}"


def format_number(value: float) -> str:
    """Format a number in full, so that it can be typed into an option.

    Examples
    --------
    >>> format_number(13500.0), format_number(0.00002)
    ('13500', '0.00002')
    """
    return np.format_float_positional(value, trim="-")


def format_integer(value: float) -> str:
    return f"{value:,.0f}"


def format_percent(share: float) -> str:
    """Format a share so that it never rounds to 0% or 100%.

    Examples
    --------
    >>> format_percent(0.94), format_percent(0.9993), format_percent(0.012), format_percent(1)
    ('94%', '99.93%', '1.2%', '100%')
    """
    margin = min(share, 1 - share)
    is_extreme = margin > 0 and not 0.1 <= share <= 0.99
    return f"{share:.{min(max(ceil(-log10(margin)) - 2, 1), 6) if is_extreme else 0}%}"
