"""The practice exercise."""

import numpy as np

from metricwise.exercises.exercise_types import Function

EXERCISES = {
    "share_flagged": Function(
        expected=lambda y_pred: y_pred.mean(),
        cases=[(np.array(flags),) for flags in ([1, 0, 0, 0], [1, 1, 0, 1, 0], [0, 0, 0], [1, 1])],
        hint="Count the ones, and compare that with the number of cases.",
        explanation="The mean of zeros and ones is the share of ones.",
        known_errors={
            "That is how many were flagged. A share divides by the number of cases.": np.sum,
            "That is the share that was passed. A flagged case is marked 1.": (
                lambda y_pred: 1 - y_pred.mean()
            ),
        },
    ),
}
