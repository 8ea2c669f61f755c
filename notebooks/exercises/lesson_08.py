"""Uncertainty."""

from math import comb

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts


def _run_sign_test(a_count: int, b_count: int) -> float:
    """Return the two-sided p-value of the split `a_count` to `b_count`, under Binomial(n, 0.5)."""
    trial_count = int(a_count + b_count)
    tail_count = sum(comb(trial_count, k) for k in range(min(a_count, b_count) + 1))
    return min(1, 2 * tail_count / (1 << trial_count))


def _run_mcnemar_test(y_true: np.ndarray, pred_a: np.ndarray, pred_b: np.ndarray) -> float:
    a_correct, b_correct = pred_a == y_true, pred_b == y_true
    return _run_sign_test(np.sum(a_correct & ~b_correct), np.sum(b_correct & ~a_correct))


def _make_case(only_a: int, only_b: int) -> tuple[np.ndarray, ...]:
    """Return (y_true, pred_a, pred_b). Three cases are correct in both, and one in neither."""
    is_correct = np.repeat([[1, 0], [0, 1], [1, 1], [0, 0]], [only_a, only_b, 3, 1], axis=0)
    y_true = np.arange(len(is_correct)) % 2
    return y_true, *np.where(is_correct.T, y_true, 1 - y_true)


def _count_positives(recall: float, margin: float) -> float:
    """Return the number of positives needed to estimate `recall` to within `margin`."""
    return 1.96**2 * recall * (1 - recall) / margin**2


EXERCISES = {
    "recall_interval": Number(
        0.6087,
        decimals=2,
        hint="Recall is a share of what? Use the number of those cases as n.",
        explanation="Only the positives carry any information about recall.",
        known_errors={
            "That is his figure. Were there really 2,000 chances to find a positive?": 0.782,
            "That is Wald's interval, which is too narrow here. Use wilson.": 0.643,
            "That is the upper end.": 0.911,
        },
    ),
    "mcnemar": Function(
        expected=_run_mcnemar_test,
        cases=[_make_case(6, 1), _make_case(2, 5), _make_case(7, 0)],
        hint="Count the cases that only A gets right, and those that only B gets right.",
        explanation="Only the disagreements count.",
        known_errors={
            "That counts who flags more, not who is right. Compare each with y_true.": (
                lambda y_true, a, b: _run_sign_test(np.sum(a > b), np.sum(b > a))
            ),
            "That includes the cases that both get right, and so loses the pairing.": (
                lambda y_true, a, b: _run_sign_test(np.sum(a == y_true), np.sum(b == y_true))
            ),
            "That is one-sided. A gap in either direction should count.": (
                lambda y_true, a, b: _run_mcnemar_test(y_true, a, b) / 2
            ),
        },
    ),
    "rows_needed": Function(
        expected=lambda recall, margin, prevalence: _count_positives(recall, margin) / prevalence,
        cases=[(0.8, 0.05, 0.02), (0.5, 0.1, 0.25), (0.9, 0.03, 0.1)],
        tolerance=1,  # Also accepts a result rounded up to an integer.
        hint="Set the formula equal to the margin, solve for n, and then turn positives into rows.",
        explanation="Halving the margin takes four times the rows.",
        known_errors={
            "That is the number of positives. How many rows does it take to get them?": (
                lambda recall, margin, prevalence: _count_positives(recall, margin)
            ),
            "The rarer the positives, the more rows you need, so divide by the prevalence.": (
                lambda recall, margin, prevalence: _count_positives(recall, margin) * prevalence
            ),
            "When you square both sides, the 1.96 is squared too.": (
                lambda recall, margin, prevalence: (
                    _count_positives(recall, margin) / prevalence / 1.96
                )
            ),
        },
    ),
    "which_interval": Parts(
        {
            "regulator": Choice(
                "confidence",
                explanation="",
                known_errors={
                    "prediction": "Is this about one batch of cases, or about the true value?"
                },
            ),
            "clinic": Choice(
                "prediction",
                explanation="",
                known_errors={
                    "confidence": "Even if you knew the true recall, would 15 cases match it?"
                },
            ),
            "contract": Choice(
                "prediction",
                explanation="",
                known_errors={
                    "confidence": "What decides the penalty: the long run, or one month?"
                },
            ),
        },
        explanation=(
            "A batch of cases has its own luck, so a promise about it needs a wider interval."
        ),
    ),
    "report_a_difference": Choice(
        "d",
        explanation="Report the range of differences that fit the evidence.",
        known_errors={
            "a": "The interval includes zero, so luck could have produced this gap.",
            "b": "Failing to show a difference is not showing that there is none.",
            "c": "A p-value is not the chance that either model is better.",
        },
    ),
}
