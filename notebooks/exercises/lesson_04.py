"""Log loss and calibration."""

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number

from .samples import SCORES

_LOG_BASE_HINT = "You used a logarithm to base {}. Log loss uses the natural one, np.log."


def _compute_log_loss(y_true: np.ndarray, y_prob: np.ndarray) -> float:
    return float(-np.log(np.where(y_true == 1, y_prob, 1 - y_prob)).mean())


def _compute_entropy(prevalence: float) -> float:
    probabilities = np.array([prevalence, 1 - prevalence])
    return float(-probabilities @ np.log(probabilities))


EXERCISES = {
    "my_log_loss": Function(
        expected=_compute_log_loss,
        cases=SCORES,
        hint="A case's loss is minus the log of its true class's probability. Check brackets.",
        explanation="Both classes have a loss, so always saying 0% or 100% is punished.",
        known_errors={
            "The fault is still there. What is the loss of a negative case?": (
                lambda y_true, y_prob: -np.mean(y_true * np.log(y_prob))
            ),
            "The sign is lost. The log of a probability is negative, and a loss is not.": (
                lambda y_true, y_prob: -_compute_log_loss(y_true, y_prob)
            ),
            "That is the total loss. Log loss is the average.": (
                lambda y_true, y_prob: _compute_log_loss(y_true, y_prob) * len(y_true)
            ),
            _LOG_BASE_HINT.format(2): lambda y_true, y_prob: (
                _compute_log_loss(y_true, y_prob) / np.log(2)
            ),
            _LOG_BASE_HINT.format(10): lambda y_true, y_prob: (
                _compute_log_loss(y_true, y_prob) / np.log(10)
            ),
        },
    ),
    "best_confidence": Number(
        0.9,
        hint="She has a small loss on nine days, and a large one once. Try from 0.7 to 0.95.",
        explanation="Log loss is lowest when you claim to be as sure as you really are.",
        known_errors={
            "That gives no loss on nine days. What is the loss on the tenth?": 1,
            "That is the modest forecaster. Try a little above and below his value.": 0.8,
            "That is the bold forecaster, who has already lost to the modest one.": 0.99,
            "That is the lowest log loss. Which confidence gave it?": _compute_entropy(0.9),
        },
    ),
    "baseline_log_loss": Function(
        expected=_compute_entropy,
        cases=[(0.2,), (0.5,), (0.01,), (0.9,)],
        hint="Positives all have one loss and negatives another. Weight each by its share.",
        explanation="Work this out before you judge any log loss.",
        known_errors={
            "That is the loss of one positive. The negatives have one too.": lambda p: -np.log(p),
            "That covers the positives' share. Add the negatives'.": lambda p: -p * np.log(p),
            "That counts both classes equally, which is the class-weighted loss.": (
                lambda p: -(np.log(p) + np.log(1 - p)) / 2
            ),
            "That is the baseline for the Brier score.": lambda p: p * (1 - p),
            _LOG_BASE_HINT.format(2): lambda p: _compute_entropy(p) / np.log(2),
            _LOG_BASE_HINT.format(10): lambda p: _compute_entropy(p) / np.log(10),
        },
    ),
    "price_by_probability": Choice(
        "b",
        explanation=(
            "A price uses the probability itself, so the loss matters more than the ranking."
        ),
        known_errors={
            "a": "It ranks well, but compare its log loss with the baseline's. Lower is better.",
            "c": "It is calibrated, but it gives everyone the same price. Is any loss lower?",
        },
    ),
}
