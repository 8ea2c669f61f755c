"""Multilabel."""

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

_MULTILABEL_CASES = [
    (
        np.array([[1, 1, 0], [0, 1, 0], [1, 0, 1], [0, 0, 1]]),
        np.array([[1, 0, 0], [1, 1, 1], [0, 0, 0], [0, 1, 1]]),
    ),
    (np.array([[1, 0, 1, 1], [0, 1, 0, 0]]), np.array([[1, 1, 1, 0], [0, 1, 0, 0]])),
    (np.array([[1, 0], [0, 0], [1, 1]]), np.array([[1, 1], [0, 1], [0, 1]])),
]


def _compute_row_precisions(y_true: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    rows = zip(y_true, y_pred, strict=True)
    return np.array(
        [true_row[pred_row == 1].mean() for true_row, pred_row in rows if pred_row.any()]
    )


EXERCISES = {
    "loss_of_silence": Number(
        3 / 200,
        hint="For the average photo, how many of its 200 cells are wrong if it gets no tags?",
        explanation="With many labels, Hamming loss rewards saying nothing.",
        known_errors={
            "That is the share of cells that it gets right. A loss counts the wrong ones.": 0.985,
            "It misses every true tag, but Hamming loss divides by all the cells.": 1,
        },
    ),
    "precision_per_sample": Function(
        expected=lambda Y_true, Y_pred: _compute_row_precisions(Y_true, Y_pred).mean(),
        cases=_MULTILABEL_CASES,
        hint="Take a precision for each row, leave out the rows with no prediction, and average.",
        explanation="Each case has one vote, however many labels it has.",
        known_errors={
            "That is micro precision: you pooled the cells before dividing.": (
                lambda y_true, y_pred: y_true[y_pred == 1].mean()
            ),
            "That scores a row with no prediction as 0. Leave such rows out.": (
                lambda y_true, y_pred: _compute_row_precisions(y_true, y_pred).sum() / len(y_true)
            ),
            "A row with no prediction is 0 out of 0, which spoils the mean. Leave it out.": (
                lambda y_true, y_pred: np.where(
                    y_pred.any(axis=1).all(), _compute_row_precisions(y_true, y_pred).mean(), np.nan
                )
            ),
            "That is recall: you divided by each row's true labels.": (
                lambda y_true, y_pred: _compute_row_precisions(y_pred, y_true).mean()
            ),
            "That averages over the labels. Sum along each row instead.": (
                lambda y_true, y_pred: _compute_row_precisions(y_true.T, y_pred.T).mean()
            ),
        },
    ),
    "choose_for_labels": Parts(
        {
            "forms": Choice(
                "exact match",
                explanation="",
                known_errors={
                    "macro": "Each box could score well while most forms still come back.",
                    "per-sample": "That gives partial credit, and the customs office does not.",
                    "Hamming": "A form with one wrong box is as useless as one with ten.",
                },
            ),
            "diagnoses": Choice(
                "macro",
                explanation="",
                known_errors={
                    "exact match": "One wrong code gives 0, even if a rare disease is found.",
                    "per-sample": "Most patients have common diseases, so those would decide it.",
                    "Hamming": "Never suggesting a rare disease would cost almost nothing.",
                },
            ),
            "photos": Choice(
                "per-sample",
                explanation="",
                known_errors={
                    "exact match": "Four good tags out of five would please a user, and score 0.",
                    "macro": "A tag that hardly anyone sees would count as much as a common one.",
                    "Hamming": "A photo with no tags at all would score very well.",
                },
            ),
            "survey": Choice(
                "Hamming",
                explanation="",
                known_errors={
                    "exact match": "One correction takes less time than twenty.",
                    "macro": "F1 ignores true negatives, but each saves the clerk some work.",
                    "per-sample": "The clerk's time depends on the number of wrong answers.",
                },
            ),
        },
        explanation="Choose the metric from what counts as one success.",
    ),
}
