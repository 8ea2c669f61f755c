"""ROC curves and AUC."""

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

from .samples import SCORES


def _score_pairs(y_true: np.ndarray, y_score: np.ndarray, tie_credit: float = 0.5) -> np.ndarray:
    return np.asarray(np.heaviside(y_score[y_true == 1, None] - y_score[y_true == 0], tie_credit))


EXERCISES = {
    "auc_from_pairs": Function(
        expected=lambda y_true, y_score: _score_pairs(y_true, y_score).mean(),
        cases=SCORES,
        hint="Pair each positive with each negative, and count how often the positive is higher.",
        explanation="No curve was needed: AUC is a statement about pairs.",
        known_errors={
            "Nearly: you count a tie as a loss. It is worth half.": (
                lambda y_true, y_score: _score_pairs(y_true, y_score, tie_credit=0).mean()
            ),
            "Nearly: you count a tie as a win. It is worth half.": (
                lambda y_true, y_score: _score_pairs(y_true, y_score, tie_credit=1).mean()
            ),
            "That is the share of pairs in which the negative scores higher.": (
                lambda y_true, y_score: 1 - _score_pairs(y_true, y_score).mean()
            ),
            "That counts the pairs won. Divide by the number of pairs.": (
                lambda y_true, y_score: _score_pairs(y_true, y_score).sum()
            ),
        },
    ),
    "three_aucs": Parts(
        {
            "first": Number(
                0.07,
                hint="A case with a high probability of class 0 looks negative. What is the order?",
                known_errors={"That column is high for the negatives, so the order changes.": 0.93},
            ),
            "second": Number(
                0.78,
                hint="predict gives only 0 and 1. Which metric does AUC then turn into?",
                known_errors={
                    "predict has applied a threshold, so most of the order is lost.": 0.93
                },
            ),
            "third": Number(0.93, hint="Does multiplying by 100 change the order of any pair?"),
        },
        explanation="AUC sees the order of the scores, and nothing else.",
    ),
    "constant_score_ap": Number(
        0.05,
        hint="Only one threshold gains any recall. What is the precision there?",
        explanation="A model that knows nothing gets the prevalence.",
        known_errors={
            "That is the area under the straight line, where no threshold can go.": 0.525,
            "That is this model's ROC AUC. Average precision has a different baseline.": 0.5,
        },
    ),
    "crossing_curves": Choice(
        "c",
        explanation="Compare curves where you will work, not over their whole length.",
        known_errors={
            "a": "AUC averages over all false positive rates. Which of them can this team afford?",
            "b": "J knows nothing of the team's capacity, and would flag more than it can check.",
            "d": "A lower AUC is no advantage. Which FPR can the team afford?",
        },
    ),
}
