"""Tuning and the decision."""

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

from .samples import SCORES


def _get_top_labels(y_true: np.ndarray, y_score: np.ndarray, k: int) -> np.ndarray:
    return y_true[np.argsort(-y_score)[:k]]


EXERCISES = {
    "best_score": Parts(
        {
            "an F1": Choice(
                "no", explanation="", known_errors={"yes": "Where was the search told the metric?"}
            ),
            "a fair forecast": Choice(
                "no",
                explanation="",
                known_errors={"yes": "Is a score still fair if you pick the largest?"},
            ),
        },
        explanation="Name the metric with scoring, and report on rows that the search did not use.",
    ),
    "lift_at_k": Function(
        expected=lambda y_true, y_score, k: (
            _get_top_labels(y_true, y_score, k).mean() / y_true.mean()
        ),
        # No k falls between tied scores, where the top k would be ambiguous.
        cases=[(*case, k) for case, k in zip(SCORES, [3, 2, 3], strict=True)] + [(*SCORES[1], 1)],
        hint="Take the labels of the k highest scores. Compare their mean with the overall one.",
        explanation="A lift of 1 is what calling at random gets.",
        known_errors={
            "That is precision at k. Compare it with what calling at random would get.": (
                lambda y_true, y_score, k: _get_top_labels(y_true, y_score, k).mean()
            ),
            "That is the gain, the share of all positives reached.": (
                lambda y_true, y_score, k: _get_top_labels(y_true, y_score, k).sum() / y_true.sum()
            ),
            "You took the lowest scores: argsort puts the smallest first.": (
                lambda y_true, y_score, k: (
                    _get_top_labels(y_true, -y_score, k).mean() / y_true.mean()
                )
            ),
            "You took the first k rows as they came. Sort them by score first.": (
                lambda y_true, y_score, k: y_true[:k].mean() / y_true.mean()
            ),
        },
    ),
    "break_even": Number(
        0.1,
        hint="Think of 100 offers. What do they cost, and how many reach a real churner?",
        explanation="Below this save rate the campaign loses money, however good the model looks.",
        known_errors={
            "That assumes that everyone on the list is a churner. Use the precision.": 0.04,
            "A lower precision should need a higher save rate, so divide by it.": 0.016,
            "That counts only the wasted offers. Every offer has to be paid for.": 0.06,
        },
    ),
}
