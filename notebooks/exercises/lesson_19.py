"""Fairness."""

from collections.abc import Callable

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts


def _make_case(
    **groups: tuple[int, int, int, int],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (y_true, y_pred, group) with the given (TP, FN, FP, TN) counts in each group."""
    counts = np.ravel(list(groups.values()))
    return (
        np.repeat([1, 1, 0, 0] * len(groups), counts),
        np.repeat([1, 0, 1, 0] * len(groups), counts),
        np.repeat(np.repeat(list(groups), 4), counts),
    )


def _create_metric(formula: Callable[[np.ndarray, np.ndarray], float]) -> Callable[..., float]:
    """Convert `formula` of per-group recall and FPR to a function of (y_true, y_pred, group)."""

    def compute_metric(y_true: np.ndarray, y_pred: np.ndarray, group: np.ndarray) -> float:
        recall, fpr = (
            np.array([y_pred[(group == g) & (y_true == label)].mean() for g in np.unique(group)])
            for label in (1, 0)
        )
        return formula(recall, fpr)

    return compute_metric


def _create_precision_part(prevalence: float) -> Number:
    tp, fp = 0.8 * prevalence, 0.2 * (1 - prevalence)
    return Number(
        tp / (tp + fp),
        hint="Of 100 borrowers in this town, count the true positives and the false positives.",
        known_errors={
            "That would be right at a prevalence of one half. Use this town's prevalence.": 0.8,
            "That is the share of everyone who is found. Divide by the share flagged.": tp,
            "That is the selection rate. What share of those people default?": tp + fp,
            "That is the share of the flags that are wrong.": fp / (tp + fp),
            "The false positive rate applies only to the people who repay.": tp / (tp + 0.2),
        },
    )


EXERCISES = {
    "equalised_odds_difference": Function(
        expected=_create_metric(lambda recall, fpr: max(np.ptp(recall), np.ptp(fpr))),
        cases=[
            _make_case(a=(1, 1, 1, 1), b=(3, 1, 1, 3)),
            _make_case(a=(2, 1, 1, 4), b=(1, 1, 3, 1)),
            _make_case(a=(2, 1, 1, 2), b=(3, 1, 1, 1), c=(1, 4, 1, 3)),
        ],
        hint="For each of the two rates, subtract the lowest group's from the highest group's.",
        explanation="Gaps in opposite directions can no longer cancel, and no group is left out.",
        known_errors={
            "That is the colleague's version, in which opposite gaps cancel.": _create_metric(
                lambda recall, fpr: (recall[0] - recall[1] + fpr[0] - fpr[1]) / 2
            ),
            "That compares only the first two groups. There may be more.": _create_metric(
                lambda recall, fpr: max(abs(recall[0] - recall[1]), abs(fpr[0] - fpr[1]))
            ),
            "That depends on which group comes first. Use the highest and the lowest.": (
                _create_metric(lambda recall, fpr: max(recall[0] - recall[1], fpr[0] - fpr[1]))
            ),
            "That is the average of the two gaps. Report the larger one.": _create_metric(
                lambda recall, fpr: (np.ptp(recall) + np.ptp(fpr)) / 2
            ),
            "That is the gap in recall alone, which measures equal opportunity.": _create_metric(
                lambda recall, fpr: np.ptp(recall)
            ),
            "That is the gap in false positive rate alone. Recall counts too.": _create_metric(
                lambda recall, fpr: np.ptp(fpr)
            ),
        },
    ),
    "precision_under_equalised_odds": Parts(
        {"North": _create_precision_part(0.6), "South": _create_precision_part(0.3)},
        explanation=(
            "At equal error rates, the group with the lower prevalence has the lower precision."
        ),
    ),
    "allow_for_label_bias": Parts(
        {
            "real chance": Number(
                0.3 / 0.75,
                hint="The model predicts only the illness that is recorded. What share is that?",
                known_errors={
                    "That is the chance of being recorded as ill. Some illness is not.": 0.3,
                    "That is lower than the model says, but the records miss illness.": 0.3 * 0.75,
                    "The missing quarter is a share of all illness, not of the recorded.": 0.375,
                    "A quarter is the share that is missing. What share is recorded?": 0.3 / 0.25,
                },
            ),
            "threshold": Number(
                0.3 * 0.75,
                hint="What probability does a patient in B get, if the real chance is 0.3?",
                known_errors={
                    "At that threshold, a patient in B needs a higher real chance.": 0.3,
                    "A higher threshold would call in even fewer patients from B.": 0.3 / 0.75,
                    "That is the part of the chance that goes unrecorded.": 0.3 * 0.25,
                    "The missing quarter is a share of all illness, not of the recorded.": 0.24,
                },
            ),
        },
        explanation="A model that is calibrated on biased labels repeats their bias.",
    ),
    "match_the_rate_to_the_harm": Choice(
        "c",
        explanation=(
            "The harm falls on negatives who are flagged, so compare the rate that counts them."
        ),
        known_errors={
            "a": "Recall is about the students who did copy. Whom is the school afraid of harming?",
            "b": "Precision was equal in the two towns. Did that protect the people who repay?",
            "d": "That mixes the students who copied with those who did not.",
            "e": "Could the words of an essay be a proxy for the writer's first language?",
        },
    ),
}
