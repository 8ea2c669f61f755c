"""The confusion matrix."""

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

from .samples import PREDICTIONS, create_metric

_AXES_HINT = "Rows are the truth and columns the predictions, with class 0 first in both."


def _compute_class_fractions(y_true: np.ndarray) -> np.ndarray:
    return np.unique(y_true, return_counts=True)[1] / len(y_true)


EXERCISES = {
    "read_a_matrix": Parts(
        {
            "frauds caught": Number(
                80,
                hint=_AXES_HINT,
                known_errors={
                    "scikit-learn puts class 0 first, so the top left is legitimate payments.": 850,
                    "That is every fraud, caught or not.": 110,
                    "That is everything flagged, false alarms included.": 120,
                },
            ),
            "frauds missed": Number(
                30,
                hint=_AXES_HINT,
                known_errors={"That cell is in the row of the legitimate payments.": 40},
            ),
            "false alarms": Number(
                40,
                hint=_AXES_HINT,
                known_errors={"That cell is in the row of the real frauds.": 30},
            ),
        },
        explanation="The row is what was true, and the column is what the model said.",
    ),
    "count_misses": Function(
        expected=create_metric(lambda tp, fp, fn, tn: fn),
        cases=PREDICTIONS,
        hint="A miss is a case whose truth is 1 and whose prediction is 0.",
        explanation="Every metric in scikit-learn takes the truth first.",
        known_errors={
            "Those are the false alarms. What does confusion_matrix take first?": create_metric(
                lambda tp, fp, fn, tn: fp
            ),
            "That counts both kinds of mistake. A miss is a positive that was passed.": (
                create_metric(lambda tp, fp, fn, tn: fp + fn)
            ),
        },
    ),
    "majority_baseline": Function(
        expected=lambda y_true: _compute_class_fractions(y_true).max(),
        cases=[
            (np.array(labels),)
            for labels in (
                [0, 0, 0, 1],
                [1, 1, 0, 1, 1],
                [2, 0, 1, 2, 2, 1, 0, 2, 1],
                [7, 3, 3],
                ["cat", "dog", "dog", "fox", "dog", "dog", "cat"],
            )
        ],
        hint="Find the size of the largest class, whatever the classes are called.",
        explanation="An accuracy means little until you have seen this beside it.",
        known_errors={
            "That averages the labels. You need the share of the commonest class.": np.mean,
            "That assumes that 0 is the commonest class, which it need not be.": (
                lambda y_true: 1 - y_true.mean()
            ),
            "That works for labels 0 and 1 only. Count each class instead.": (
                lambda y_true: max(y_true.mean(), 1 - y_true.mean())
            ),
            "That works for whole numbers only. Labels can be words too, such as 'cat'.": (
                lambda y_true: np.bincount(y_true).max() / len(y_true)
            ),
            "That is a count. Divide it by the number of cases.": (
                lambda y_true: np.bincount(y_true).max()
            ),
            "That is a count. Accuracy is a share of all the cases.": (
                lambda y_true: _compute_class_fractions(y_true).max() * len(y_true)
            ),
            "That is what guessing at random scores. Always naming one class can do better.": (
                lambda y_true: 1 / len(_compute_class_fractions(y_true))
            ),
        },
    ),
    "choose_a_screening_test": Choice(
        "a",
        explanation=(
            "A miss costs far more than a false alarm here, and accuracy counts them alike."
        ),
        known_errors={
            "b": "The classes are balanced, but does that make the two errors cost the same?",
            "c": "Work it out: half of these people are sick, so what does doing nothing score?",
        },
    ),
}
