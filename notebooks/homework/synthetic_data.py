"""Synthetic data for the homework, and the calculations that several weeks share."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from metricwise.exercises.exercise_types import Number

type Bounds = tuple[float, float]
type Questions = tuple[dict[str, ArrayLike], dict[str, Number]]


class ConfusionCounts(NamedTuple):
    """A binary confusion matrix. The counts are NumPy integers, so 0 / 0 is NaN, not an error."""

    tp: np.int64
    fp: np.int64
    fn: np.int64
    tn: np.int64

    @property
    def precision(self) -> float:
        return self.tp / (self.tp + self.fp)

    @property
    def recall(self) -> float:
        return self.tp / (self.tp + self.fn)

    @property
    def fpr(self) -> float:
        return self.fp / (self.fp + self.tn)

    @property
    def accuracy(self) -> float:
        return (self.tp + self.tn) / sum(self)

    def compute_fbeta(self, beta: float = 1) -> float:
        return (1 + beta**2) * self.tp / ((1 + beta**2) * self.tp + self.fp + beta**2 * self.fn)


def count_outcomes(y_true: np.ndarray, y_pred: np.ndarray) -> ConfusionCounts:
    is_positive, is_flagged = y_true.astype(bool), y_pred.astype(bool)
    masks = (
        is_positive & is_flagged,
        ~is_positive & is_flagged,
        is_positive & ~is_flagged,
        ~is_positive & ~is_flagged,
    )
    return ConfusionCounts(*map(np.sum, masks))


def draw_uniform(rng: Generator, low: float, high: float, decimals: int = 2) -> float:
    return round(rng.uniform(low, high), decimals)


def draw_labels(rng: Generator, size: int | tuple[int, int], prevalence: ArrayLike) -> np.ndarray:
    return (rng.random(size) < prevalence).astype(int)


def draw_predictions(
    rng: Generator, y_true: np.ndarray, recall_range: Bounds, fpr_range: Bounds
) -> np.ndarray:
    recall, fpr = draw_uniform(rng, *recall_range), draw_uniform(rng, *fpr_range)
    return draw_labels(rng, y_true.shape, np.where(y_true, recall, fpr))


def draw_forecasts(
    rng: Generator, size: int, mean: float, std: float, decimals: int = 3
) -> tuple[np.ndarray, np.ndarray]:
    """Draw labels and calibrated probabilities whose log odds are normal with `mean` and `std`."""
    y_prob = 1 / (1 + np.exp(-rng.normal(mean, std, size)))
    y_prob = y_prob.clip(0.01, 0.99).round(decimals)
    return draw_labels(rng, size, y_prob), y_prob


def reject_unless(condition: ArrayLike, answer: float) -> float:
    """Return `answer` if `condition` holds for all elements, else NaN, which rejects the draw.

    Conditions exclude ties, and values that contradict the sheet's scenario.
    """
    return answer if np.all(condition) else np.nan


def compute_precision(prevalence: float, recall: float, fpr: float) -> float:
    return prevalence * recall / (prevalence * recall + (1 - prevalence) * fpr)
