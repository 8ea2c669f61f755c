"""Lessons 03, 04 and 05: scores and probabilities."""

import numpy as np
from numpy.random import Generator

from metricwise.exercises.exercise_types import Number

from .synthetic_data import (
    Questions,
    compute_precision,
    count_outcomes,
    draw_forecasts,
    draw_uniform,
    reject_unless,
)


def questions(rng: Generator) -> Questions:
    y_true, true_prob = draw_forecasts(
        rng, rng.integers(140, 180), -0.9, draw_uniform(rng, 0.9, 2.2)
    )
    odds = true_prob / (1 - true_prob) * draw_uniform(rng, 0.6, 2.5)  # adds a systematic bias
    y_prob = (odds / (1 + odds)).clip(0.01, 0.99).round(2)
    positive_scores, negative_scores = y_prob[y_true == 1], y_prob[y_true == 0]
    threshold = np.sort(positive_scores)[int(len(positive_scores) * rng.uniform(0.1, 0.5))]
    late_prevalence = draw_uniform(rng, 0.02, 0.12, 3)
    numbers = {
        "y_true": y_true,
        "y_prob": y_prob,
        "threshold": threshold,
        "late_prevalence": late_prevalence,
    }
    model = count_outcomes(y_true, y_prob >= threshold)
    score_differences = positive_scores[:, None] - negative_scores
    auc = np.mean(score_differences > 0) + np.mean(score_differences == 0) / 2
    average_precision = np.mean([y_true[y_prob >= score].mean() for score in positive_scores])
    losses = -np.log(np.where(y_true, y_prob, 1 - y_prob))
    brier, baseline_brier = np.mean((y_prob - y_true) ** 2), y_true.var()
    in_upper_bin = y_prob >= 0.5
    calibration_gap = np.sum((y_prob - y_true)[in_upper_bin]) / in_upper_bin.sum()
    return numbers, {
        "frosts_caught": Number(
            model.recall,
            hint="Flag the nights at or above your threshold. What share of the frosts is flagged?",
            explanation="This is recall, or the true positive rate, at your threshold (lesson 03).",
            known_errors={
                "You used >. A score equal to the threshold is flagged too.": (
                    np.mean(positive_scores > threshold)
                ),
                "You used the default threshold of 0.5, not the grower's.": (
                    np.mean(positive_scores >= 0.5)
                ),
                "That is precision: you divided by the warnings.": model.precision,
            },
        ),
        "pairs_in_order": Number(
            auc,
            hint="Compare every night of frost with every night without.",
            explanation="The share of pairs in the right order is the AUC (lesson 03).",
            known_errors={
                "You used 0/1 predictions. AUC needs the scores, before any threshold.": (
                    (model.recall + 1 - model.fpr) / 2
                ),
                "You counted a tie as wrong. It counts as half.": np.mean(score_differences > 0),
                "You counted a tie as right. It counts as half.": np.mean(score_differences >= 0),
                "That is the share of pairs in the wrong order.": 1 - auc,
            },
        ),
        "above_chance": Number(
            average_precision - y_true.mean(),
            hint="Use average_precision_score. What does a constant score get?",
            explanation="The baseline of average precision is the prevalence (lesson 03).",
            known_errors={
                "0.5 is the baseline of AUC, not of average precision.": average_precision - 0.5,
                "That is the average precision, with no baseline subtracted.": average_precision,
                "You used the area under the ROC curve.": auc - y_true.mean(),
            },
        ),
        "log_loss": Number(
            losses.mean(),
            hint="Take the probability given to what happened, and average minus its logarithm.",
            explanation=(
                "Log loss is the mean of -ln(the probability given to what happened) (lesson 04)."
            ),
            known_errors={
                "You used logarithms to base 10, not natural ones.": losses.mean() / np.log(10),
                "You used logarithms to base 2, not natural ones.": losses.mean() / np.log(2),
                "That is the total loss, not the mean.": losses.sum(),
                "You left out the loss on nights without frost.": np.mean(losses * y_true),
            },
        ),
        "brier_removed": Number(
            1 - brier / baseline_brier,
            hint="Find the Brier score of the model, and that of forecasting y_true.mean() always.",
            explanation=(
                "Divide the model's Brier score by the base-rate forecast's, and subtract that "
                "from 1 (lesson 04)."
            ),
            known_errors={
                "Your baseline forecasts 0.5. It should forecast the base rate.": 1 - brier / 0.25,
                "That is the share that remains, not the share removed.": brier / baseline_brier,
                "That is the difference. Divide it by the baseline's score.": (
                    baseline_brier - brier
                ),
            },
        ),
        "calibration_gap": Number(
            reject_unless(in_upper_bin.sum() >= 15, calibration_gap),
            hint="Keep the nights with a forecast of 0.5 or more. Compare two means on them.",
            explanation=(
                "That is one bin of a reliability diagram. Above 0, the forecasts are too high "
                "(lesson 04)."
            ),
            known_errors={
                "You subtracted the forecast from the outcome, so the sign is wrong.": (
                    -calibration_gap
                ),
                "You used all of the nights. Errors in different bins can cancel.": (
                    y_prob.mean() - y_true.mean()
                ),
                "You chose the nights by their outcome, not by their forecast.": (
                    positive_scores.mean() - 1
                ),
            },
        ),
        "late_precision": Number(
            compute_precision(late_prevalence, model.recall, model.fpr),
            hint="Imagine 1,000 late nights. Count the true warnings and the false ones.",
            explanation="By Bayes' theorem, precision falls with the prevalence (lesson 05).",
            known_errors={
                "That is the old precision. It changes with the prevalence.": model.precision,
                "That is recall. Confusing the two is the base-rate fallacy.": model.recall,
                "You left out the prevalence, as if half of the nights had frost.": (
                    compute_precision(0.5, model.recall, model.fpr)
                ),
            },
        ),
    }
