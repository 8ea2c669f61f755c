"""Lessons 06 and 07: costs."""

import numpy as np
from numpy.random import Generator

from metricwise.exercises.exercise_types import Number

from .synthetic_data import Questions, count_outcomes, draw_forecasts, draw_uniform, reject_unless


def _select_threshold(y_true: np.ndarray, y_prob: np.ndarray, precision_floor: float) -> float:
    """Return the lowest positive score that meets `precision_floor`, which maximises recall."""
    candidates = [
        score for score in y_prob[y_true == 1] if y_true[y_prob >= score].mean() >= precision_floor
    ]
    return min(candidates, default=np.nan)


def questions(rng: Generator) -> Questions:
    y_valid, prob_valid = draw_forecasts(rng, 140, -1.2, 1.9)
    y_test, prob_test = draw_forecasts(rng, rng.integers(130, 170), -1.2, 1.9)
    cost_fp, cost_fn = rng.integers(15, 60), rng.integers(110, 260)
    precision_floor, usual_threshold = draw_uniform(rng, 0.7, 0.85), draw_uniform(rng, 0.35, 0.7)
    numbers = {
        "y_valid": y_valid,
        "prob_valid": prob_valid,
        "y_test": y_test,
        "prob_test": prob_test,
        "cost_fp": cost_fp,
        "cost_fn": cost_fn,
        "precision_floor": precision_floor,
        "usual_threshold": usual_threshold,
    }
    threshold, test_size = cost_fp / (cost_fp + cost_fn), len(y_test)
    # With this margin, a threshold rounded to three decimals gives the same counts.
    has_margin = abs(prob_test - threshold) > 0.001
    optimal = count_outcomes(y_test, prob_test >= threshold)
    default = count_outcomes(y_test, prob_test >= 0.5)
    total_cost = optimal.fp * cost_fp + optimal.fn * cost_fn
    odds, prevalence = threshold / (1 - threshold), y_test.mean()
    net_benefit = (optimal.tp - optimal.fp * odds) / test_size
    floor_threshold = _select_threshold(y_valid, prob_valid, precision_floor)
    test_counts = count_outcomes(y_test, prob_test >= floor_threshold)
    return numbers, {
        "cheapest_threshold": Number(
            threshold,
            hint="At which probability do stopping and not stopping have the same expected cost?",
            explanation="The threshold is cost_fp / (cost_fp + cost_fn) (lesson 07).",
            known_errors={
                "That is the ratio of the costs. The formula divides by their sum.": (
                    cost_fp / cost_fn
                ),
                "You swapped the costs. A costly miss should lower the threshold.": 1 - threshold,
                "0.5 is right only if the two errors cost the same.": 0.5,
            },
        ),
        "cost_per_load": Number(
            reject_unless(has_margin, total_cost / test_size),
            hint="Count the false alarms and the misses on the test set, and price each.",
            explanation="It is (FP * cost_fp + FN * cost_fn) / n (lesson 07).",
            known_errors={
                "That is the total cost, not the cost per load.": total_cost,
                "You gave each error the other's cost.": (
                    (optimal.fp * cost_fn + optimal.fn * cost_fp) / test_size
                ),
                "You used the default threshold of 0.5.": (
                    (default.fp * cost_fp + default.fn * cost_fn) / test_size
                ),
            },
        ),
        "net_benefit": Number(
            net_benefit,
            hint="Each false alarm cancels t / (1 - t) of a true positive.",
            explanation="Net benefit is TP / n - FP / n * t / (1 - t) (lesson 07).",
            known_errors={
                "You let a false alarm cancel a whole true positive.": (
                    (optimal.tp - optimal.fp) / test_size
                ),
                "You weighted false alarms by t, not by its odds.": (
                    (optimal.tp - optimal.fp * threshold) / test_size
                ),
                "You turned the odds upside down.": (optimal.tp - optimal.fp / odds) / test_size,
            },
        ),
        "stop_every_load": Number(
            prevalence - (1 - prevalence) * odds,
            hint="If every load is stopped, every load without a battery is a false alarm.",
            explanation=(
                "Flagging all gives prevalence - (1 - prevalence) * t / (1 - t) (lesson 07)."
            ),
            known_errors={
                "That is the net benefit of stopping no load.": 0,
                "You left out the false alarms.": prevalence,
                "You weighted false alarms by t, not by its odds.": (
                    prevalence - (1 - prevalence) * threshold
                ),
            },
        ),
        "implied_cost": Number(
            cost_fp * (1 - usual_threshold) / usual_threshold,
            hint="Solve threshold = cost_fp / (cost_fp + cost_fn) for cost_fn.",
            explanation=(
                "Every threshold implies a cost: cost_fn = cost_fp * (1 - t) / t (lesson 07)."
            ),
            known_errors={
                "You took the threshold to be the ratio of the costs.": cost_fp / usual_threshold,
                "You swapped the costs.": cost_fp * usual_threshold / (1 - usual_threshold),
                "That is the ratio of the costs. Multiply it by cost_fp.": (
                    (1 - usual_threshold) / usual_threshold
                ),
            },
        ),
        "floor_threshold": Number(
            floor_threshold,
            hint="Try every score in prob_valid. Precision can fall and then rise again.",
            explanation=(
                "Among the validation thresholds that keep the floor, take the one with the "
                "highest recall (lesson 06)."
            ),
            known_errors={
                "You chose on the test set, which must play no part in the choice.": (
                    _select_threshold(y_test, prob_test, precision_floor)
                ),
                "You used the floor as the threshold, but the floor is a precision.": (
                    precision_floor
                ),
            },
        ),
        "test_precision": Number(
            test_counts.precision,
            hint="Keep your threshold from Question 6, and apply it to prob_test.",
            explanation=(
                "A floor that was met on the validation set may fail on new cases (lesson 06)."
            ),
            known_errors={
                "That is the precision on the validation set, which chose the threshold.": (
                    count_outcomes(y_valid, prob_valid >= floor_threshold).precision
                ),
                "That is recall: you divided by the loads with a battery.": test_counts.recall,
            },
        ),
    }
