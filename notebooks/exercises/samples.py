"""Small test inputs for the function exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np


def _parse_bits(digits: str) -> np.ndarray:
    return np.array([int(digit) for digit in digits])


# (y_true, y_pred). Any two of the four counts differ in some case, so a swap is always detected.
PREDICTIONS = [
    (_parse_bits("1110000000"), _parse_bits("1101110000")),
    (_parse_bits("01101101"), _parse_bits("01000110")),
    (_parse_bits("0011111110"), _parse_bits("1001001100")),
    (_parse_bits("100100"), _parse_bits("100110")),
]

# (y_true, y_score), unsorted and with ties.
SCORES = [
    (_parse_bits("10100"), np.array([0.9, 0.2, 0.6, 0.7, 0.1])),
    (_parse_bits("0110100"), np.array([0.3, 0.8, 0.3, 0.1, 0.55, 0.6, 0.2])),
    (_parse_bits("10110100"), np.array([0.5, 0.5, 0.95, 0.15, 0.05, 0.7, 0.85, 0.25])),
]


def create_metric(formula: Callable[..., Any]) -> Callable[[np.ndarray, np.ndarray], Any]:
    """Convert `formula(tp, fp, fn, tn)` to a function of `y_true` and `y_pred`."""

    def compute_metric(y_true: np.ndarray, y_pred: np.ndarray) -> Any:
        tn, fp, fn, tp = np.bincount(2 * y_true + y_pred, minlength=4)
        return formula(tp, fp, fn, tn)

    return compute_metric
