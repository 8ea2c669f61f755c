"""Judging a language model."""

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number

# (y_true, y_pred), where -1 is an invalid answer.
_PARSED_ANSWER_CASES = [
    (np.array([1, 0, 0, 1, 0]), np.array([1, -1, 0, 0, -1])),
    (np.array([0, 1, 1, 0, 1, 0, 1, 1]), np.array([0, -1, 1, -1, -1, 1, 1, 1])),
    (np.array([1, 1, 0, 0]), np.array([1, -1, 0, 0])),
]


def _compute_imputed_accuracy(
    y_true: np.ndarray, y_pred: np.ndarray, fill_value: int | np.ndarray
) -> float:
    return np.mean(np.where(y_pred == -1, fill_value, y_pred) == y_true)


EXERCISES = {
    "score_invalid_answers": Function(
        expected=lambda y_true, y_pred: (np.mean(y_true == y_pred), np.mean(y_pred == -1)),
        cases=_PARSED_ANSWER_CASES,
        hint="Both numbers are shares of all the cases. An answer of -1 is never right.",
        explanation=(
            "Every case stays in the denominator, so two prompts are judged on the same cases."
        ),
        known_errors={
            "That drops the invalid answers, so the prompt chooses its own test set.": (
                lambda y_true, y_pred: (
                    np.mean((y_true == y_pred)[y_pred != -1]),
                    np.mean(y_pred == -1),
                )
            ),
            "That reads an invalid answer as 0, and so gives it credit on every negative.": (
                lambda y_true, y_pred: (
                    _compute_imputed_accuracy(y_true, y_pred, 0),
                    np.mean(y_pred == -1),
                )
            ),
            "The second number is a count. Return the share of answers that are invalid.": (
                lambda y_true, y_pred: (np.mean(y_true == y_pred), np.sum(y_pred == -1))
            ),
            "The second number is the share of valid answers. Return the invalid share.": (
                lambda y_true, y_pred: (np.mean(y_true == y_pred), np.mean(y_pred != -1))
            ),
            "Those are the right numbers in the wrong order. The accuracy comes first.": (
                lambda y_true, y_pred: (np.mean(y_pred == -1), np.mean(y_true == y_pred))
            ),
        },
    ),
    "correct_a_pass_rate": Number(
        (0.8 - 0.4) / (0.95 - 0.4),
        hint="Work out the judge's recall and false positive rate, and then use the formula.",
        explanation="A judge that approves many bad replies has a pass rate that is too high.",
        known_errors={
            "That is the judge's own pass rate, which includes its false positives.": 0.8,
            "That uses the specificity. You need the share of bad replies approved.": (
                (0.8 - 0.6) / (0.95 - 0.6)
            ),
            "The expert chose equal numbers of good and bad, so that is not the true rate.": 0.5,
            "That subtracts the judge's bias on the expert's set, which is not a random sample.": (
                0.8 + 0.5 - 135 / 200
            ),
            "That multiplies by the judge's accuracy. Its two kinds of error pull opposite ways.": (
                0.8 * 155 / 200
            ),
            "That applies the judge's errors once more. Solve for the true rate instead.": (
                0.8 * 0.95 + 0.2 * 0.4
            ),
        },
    ),
    "prediction_powered_rate": Number(
        0.72 + (6 - 22) / 200,
        hint="Start from the judge's rate on all the replies, and add the mean of human - judge.",
        explanation="The sample measures the judge's bias, and the correction removes it.",
        known_errors={
            "That is the judge alone. Correct it with the sample.": 0.72,
            "That is the people alone. Use the judge's rate on all the replies too.": 0.68,
            "The correction has the wrong sign. Is this judge too kind or too strict?": 0.8,
            "The judge also rejects some good replies, which count the other way.": 0.61,
            "The two kinds of disagreement have opposite signs. Do not add their sizes.": 0.58,
        },
    ),
    "a_new_chatbot_and_an_old_judge": Choice(
        "c",
        explanation=(
            "A judge's errors depend on what it is judging, so measure them on those replies."
        ),
        known_errors={
            "a": "It is not luck. But could it be the judge's bias?",
            "b": "That bias was measured on shorter replies. Must it be the same on long ones?",
            "d": "More replies make the judge's rate more precise, and leave its bias unchanged.",
        },
    ),
}
