"""Lessons 17 and 18: comparing methods, costs and abstention."""

import numpy as np
from numpy.random import Generator

from metricwise.exercises.exercise_types import Number

from .synthetic_data import Questions, draw_forecasts, draw_uniform, reject_unless


def compute_nonconformity(y_true: np.ndarray, y_prob: np.ndarray) -> np.ndarray:
    return np.where(y_true, 1 - y_prob, y_prob).round(3)


def questions(rng: Generator) -> Questions:
    fold_count = rng.choice([4, 5, 10])
    gains = rng.normal(draw_uniform(rng, 0.5, 2), draw_uniform(rng, 1, 3), fold_count * 3).round(2)
    p_values = rng.uniform(0.003, 0.3, rng.integers(4, 9)).round(3)
    inner, outer = rng.normal(draw_uniform(rng, 0.65, 0.85), 0.025, (2, 5, 4)).round(3)
    log_odds_std = draw_uniform(rng, 1.2, 2.2)
    y_true, y_prob = draw_forecasts(rng, rng.integers(110, 140), -1.1, log_odds_std)
    parcel_value = rng.integers(20, 900, len(y_true))
    alarm_cost, min_confidence = rng.integers(25, 70), draw_uniform(rng, 0.65, 0.8)
    # The guarantee holds only if the calibration set and the new parcels are exchangeable.
    scores = compute_nonconformity(*draw_forecasts(rng, rng.integers(40, 70), -1.1, log_odds_std))
    target_coverage = draw_uniform(rng, 0.78, 0.92)
    numbers = {
        "n_folds": fold_count,
        "gains": gains,
        "p_values": p_values,
        "inner": inner,
        "outer": outer,
        "y_true": y_true,
        "y_prob": y_prob,
        "parcel_value": parcel_value,
        "false_alarm_cost": alarm_cost,
        "min_confidence": min_confidence,
        "calibration_scores": scores,
        "target_coverage": target_coverage,
    }

    def compute_standard_error(test_train_ratio: float, ddof: int = 1) -> float:
        return gains.std(ddof=ddof) * np.sqrt(1 / len(gains) + test_train_ratio)

    def compute_cost(is_flagged: np.ndarray) -> float:
        return np.mean(np.where(is_flagged, alarm_cost * (1 - y_true), parcel_value * y_true))

    has_unique_max = np.sum(inner == inner.max(axis=1, keepdims=True), axis=1) == 1
    thresholds = alarm_cost / (alarm_cost + parcel_value)
    top_prob = np.maximum(y_prob, 1 - y_prob)
    is_decided, is_wrong = top_prob >= min_confidence, (y_prob >= 0.5) != y_true
    rank, sorted_scores = (len(scores) + 1) * target_coverage, np.sort(scores)
    cut_off = reject_unless(0.01 < rank % 1 < 0.99, sorted_scores[int(np.ceil(rank)) - 1])
    new_scores = compute_nonconformity(y_true, y_prob)
    is_covered = new_scores <= cut_off
    return numbers, {
        "corrected_error": Number(
            compute_standard_error(1 / (fold_count - 1)),
            hint="With k folds, the test rows are 1 / (k - 1) as many as the training rows.",
            explanation="Multiply the standard deviation by sqrt(1 / number of gains + test rows / "
            "training rows). The second term allows for the rows that folds share (lesson 17).",
            known_errors={
                "That is the naive standard error, which treats the folds as independent.": (
                    compute_standard_error(0)
                ),
                "You divided the test rows by all rows, not by the training rows.": (
                    compute_standard_error(1 / fold_count)
                ),
                "You used ddof=0 for the standard deviation.": (
                    compute_standard_error(1 / (fold_count - 1), 0)
                ),
                "That is the spread across folds, not a standard error.": gains.std(ddof=1),
            },
        ),
        "adjusted_p": Number(
            reject_unless(p_values.min() * len(p_values) < 1, p_values.min() * len(p_values)),
            hint="How many comparisons had a chance to give the smallest p-value?",
            explanation=(
                "Bonferroni's correction multiplies by the number of comparisons (lesson 17)."
            ),
            known_errors={
                "You made no allowance for the other comparisons.": p_values.min(),
                "You divided. Divide the significance level, or multiply the p-value.": (
                    p_values.min() / len(p_values)
                ),
            },
        ),
        "nested_estimate": Number(
            reject_unless(has_unique_max, outer[np.arange(5), inner.argmax(axis=1)].mean()),
            hint="In each row, let inner choose a column. Read that column's score in outer.",
            explanation=(
                "Nested cross-validation scores each choice on rows that played no part in it "
                "(lesson 17)."
            ),
            known_errors={
                "Those are the scores that won the search: the winner's curse.": (
                    inner.max(axis=1).mean()
                ),
                "You let the outer scores choose in each fold.": outer.max(axis=1).mean(),
                "You chose one setting by its outer scores.": outer.mean(axis=0).max(),
            },
        ),
        "cost_per_parcel": Number(
            reject_unless(abs(y_prob - thresholds) > 1e-6, compute_cost(y_prob >= thresholds)),
            hint="Each parcel's threshold is false_alarm_cost / (false_alarm_cost + its value).",
            explanation=(
                "With example-dependent costs, each case has its own threshold (lesson 18)."
            ),
            known_errors={
                "You used one threshold, from the mean value.": (
                    compute_cost(y_prob >= alarm_cost / (alarm_cost + parcel_value.mean()))
                ),
                "You used the default threshold of 0.5.": compute_cost(y_prob >= 0.5),
                "You swapped the costs in the threshold.": compute_cost(y_prob >= 1 - thresholds),
                "That is the total cost, not the cost per parcel.": (
                    compute_cost(y_prob >= thresholds) * len(parcel_value)
                ),
            },
        ),
        "selective_risk": Number(
            reject_unless(abs(top_prob - min_confidence) > 1e-6, is_wrong[is_decided].mean()),
            hint="Keep the parcels that the model decides, and find its error rate on those.",
            explanation=(
                "Selective risk is the error rate among the cases that are decided (lesson 18)."
            ),
            known_errors={
                "You divided by all of the parcels, not by those decided.": (
                    np.mean(is_wrong & is_decided)
                ),
                "That is the error rate with no abstention.": is_wrong.mean(),
                "That is the selective coverage: the share that is decided.": is_decided.mean(),
            },
        ),
        "cut_off": Number(
            cut_off,
            hint="Sort the n scores, and take number ceil((n + 1) * target), counting from 1.",
            explanation=(
                "The n + 1 makes room for the new case, and gives the guarantee (lesson 18)."
            ),
            known_errors={
                "That is one place too low. Use n + 1, and round up.": (
                    sorted_scores[int(np.ceil(rank)) - 2]
                ),
                "That is one place too high. Python counts from 0.": (
                    sorted_scores[int(np.ceil(rank))]
                ),
            },
        ),
        "damaged_covered": Number(
            reject_unless(abs(new_scores - cut_off) > 1e-6, is_covered[y_true == 1].mean()),
            hint="A set holds class 1 if 1 - y_prob is at most the cut-off.",
            explanation=(
                "The guarantee is for all cases together. The rarer class can get much less "
                "(lesson 18)."
            ),
            known_errors={
                "That is the marginal coverage, over both classes.": is_covered.mean(),
                "The target holds on average over all cases, not for each class.": target_coverage,
                "You used y_prob as the score of class 1. It is 1 - y_prob.": (
                    np.mean(y_prob[y_true == 1] <= cut_off)
                ),
            },
        ),
    }
