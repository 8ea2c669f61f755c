"""Multiclass averaging."""

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

_MAIL_MATRIX = np.array([[12, 5, 3], [10, 66, 4], [2, 8, 190]])
_FOUR_CLASS_MATRIX = np.array([[7, 1, 0, 2], [3, 9, 1, 0], [0, 4, 5, 1], [2, 0, 6, 8]])


def _count_true_negatives(matrix: np.ndarray, c: int) -> int:
    is_other_class = np.arange(len(matrix)) != c
    return int(matrix[np.ix_(is_other_class, is_other_class)].sum())


EXERCISES = {
    "true_negatives": Function(
        expected=_count_true_negatives,
        cases=[
            (_MAIL_MATRIX, 0),
            (_MAIL_MATRIX, 2),
            (_FOUR_CLASS_MATRIX, 1),
            (np.array([[14, 1], [2, 3]]), 1),
        ],
        hint="A true negative neither belongs to the class nor was predicted to belong to it.",
        explanation="To one class, a mix-up between two others is still a correct rejection.",
        known_errors={
            "That is the rest of the diagonal. Mix-ups among the other classes count too.": (
                lambda matrix, c: matrix.trace() - matrix[c, c]
            ),
            "You took away the diagonal cell twice: it is in both the row and the column.": (
                lambda matrix, c: _count_true_negatives(matrix, c) - matrix[c, c]
            ),
            "That is every case outside the class, its false alarms included.": (
                lambda matrix, c: matrix.sum() - matrix[c].sum()
            ),
        },
    ),
    "pooled_precision": Number(
        78 / 103,
        hint="Add up the two folders' TP, and their FP, before you divide.",
        explanation="Micro averaging pools the counts first.",
        known_errors={
            "That is the macro average, the mean of the two precisions.": (12 / 24 + 66 / 79) / 2,
            "That is the pooled recall: you used the rows, not the columns.": 78 / 100,
            "That pools all three folders.": 268 / 300,
            "Spam that lands in these two folders is still a false alarm for them.": 78 / 93,
        },
    ),
    "micro_for_imbalance": Choice(
        "c",
        explanation="When each case has one label, micro F1 is accuracy under another name.",
        known_errors={
            "a": "Look again at the micro row for the mail sorter. What else had that value?",
            "b": "Weighting by support gives the big topic 80% of the vote.",
        },
    ),
    "choose_an_average": Parts(
        {
            "post": Choice(
                "micro",
                explanation="",
                known_errors={
                    "macro": "A village would count as much as a city. The cost is per letter.",
                    "one class": "No destination is special here.",
                },
            ),
            "birds": Choice(
                "macro",
                explanation="",
                known_errors={
                    "micro": "A few common species would decide the score.",
                    "one class": "The survey cares about all 200.",
                },
            ),
            "triage": Choice(
                "one class",
                explanation="",
                known_errors={
                    "macro": "Four folders that hardly matter would have four votes of the five.",
                    "micro": "Emergencies are few, so they would barely count.",
                },
            ),
        },
        explanation="An average is a choice about who has a vote.",
    ),
}
