"""Lessons 08 and 09: uncertainty."""

import numpy as np
from numpy.random import Generator
from scipy.special import bdtr

from metricwise.exercises.exercise_types import Number

from .synthetic_data import (
    Questions,
    compute_precision,
    count_outcomes,
    draw_labels,
    draw_predictions,
    draw_uniform,
    reject_unless,
)


def questions(rng: Generator) -> Questions:
    y_true = draw_labels(rng, rng.integers(160, 260), draw_uniform(rng, 0.08, 0.3))
    pred_old = draw_predictions(rng, y_true, recall_range=(0.5, 0.8), fpr_range=(0.08, 0.2))
    pred_new = draw_predictions(rng, y_true, recall_range=(0.65, 0.9), fpr_range=(0.04, 0.15))
    margin, batch_size = draw_uniform(rng, 0.03, 0.06, 3), rng.integers(20, 45)
    true_recall = draw_uniform(rng, 0.74, 0.88)
    promised = int(batch_size * (true_recall - rng.uniform(0, 0.08)))
    depot_count, alpha = rng.integers(5, 25), draw_uniform(rng, 0.01, 0.05)
    balanced_recall, balanced_fpr = draw_uniform(rng, 0.7, 0.9), draw_uniform(rng, 0.1, 0.25)
    numbers = {
        "y_true": y_true,
        "pred_old": pred_old,
        "pred_new": pred_new,
        "margin": margin,
        "true_recall": true_recall,
        "cracked_next_month": batch_size,
        "promised": promised,
        "depots": depot_count,
        "significance_level": alpha,
        "balanced_recall": balanced_recall,
        "balanced_fpr": balanced_fpr,
    }
    old, new = count_outcomes(y_true, pred_old), count_outcomes(y_true, pred_new)
    prevalence = y_true.mean()
    variance = new.recall * (1 - new.recall)
    standard_error = np.sqrt(variance / y_true.sum())
    wins = np.sum((pred_new == y_true) & (pred_old != y_true))
    losses = np.sum((pred_new != y_true) & (pred_old == y_true))
    one_sided_p = bdtr(min(wins, losses), wins + losses, 0.5)
    required_positives = 1.96**2 * variance / margin**2
    required_rows = required_positives / prevalence
    return numbers, {
        "standard_error": Number(
            standard_error,
            hint="Recall is a share of the cracked wheels. How many of those are there?",
            explanation="It is sqrt(recall * (1 - recall) / positives) (lesson 08).",
            known_errors={
                "You divided by all of the wheels. Only the positives tell you about recall.": (
                    np.sqrt(variance / len(y_true))
                ),
                "That is the variance. Take its square root.": standard_error**2,
                "That is 1.96 standard errors, the half-width of an interval.": (
                    1.96 * standard_error
                ),
            },
        ),
        "disagreements_won": Number(
            reject_unless(wins > losses, wins / (wins + losses)),
            hint="Keep only the wheels where the two predictions differ.",
            explanation="Only the cases where two models disagree can tell them apart (lesson 08).",
            known_errors={
                "That is the old model's share of the disagreements.": losses / (wins + losses),
                "You divided by all of the wheels, not by the disagreements.": wins / len(y_true),
                "That is the difference in accuracy.": new.accuracy - old.accuracy,
            },
        ),
        "mcnemar": Number(
            reject_unless(one_sided_p < 0.45, 2 * one_sided_p),
            hint="If the models were equally good, each disagreement would be a toss of a coin.",
            explanation="McNemar's exact test is binomtest(wins, wins + losses) (lesson 08).",
            known_errors={
                "That is one-sided. A lead for either model would have counted.": one_sided_p,
                "That is 1 minus the p-value.": 1 - 2 * one_sided_p,
            },
        ),
        "wheels_needed": Number(
            reject_unless(0.05 < required_rows % 1 < 0.95, np.ceil(required_rows)),
            hint="Solve margin = 1.96 * standard error for the positives. Then allow for the rest.",
            explanation="It needs 1.96² * recall * (1 - recall) / margin² positives. Divide by the "
            "prevalence (lesson 08).",
            known_errors={
                "That is the number of cracked wheels. Most wheels are sound.": (
                    np.ceil(required_positives)
                ),
                "You left out the 1.96.": np.ceil(required_rows / 1.96**2),
                "You rounded down, which leaves the margin a little too wide.": (
                    np.floor(required_rows)
                ),
            },
        ),
        "broken_promise": Number(
            bdtr(promised - 1, batch_size, true_recall),
            hint="The number found is binomial. Add the chances of every number below the promise.",
            explanation=(
                "It is binom.cdf(promised - 1, cracked_next_month, true_recall). The next batch "
                "has luck of its own (lesson 08)."
            ),
            known_errors={
                "You counted finding exactly the promised number as a failure.": (
                    bdtr(promised, batch_size, true_recall)
                ),
                "That is the chance of keeping the promise.": (
                    1 - bdtr(promised - 1, batch_size, true_recall)
                ),
                "That is the chance of missing one given wheel.": 1 - true_recall,
            },
        ),
        "lucky_depot": Number(
            1 - (1 - alpha) ** depot_count,
            hint="Start with the chance that no depot finds a significant difference.",
            explanation=(
                "It is 1 - (1 - level) ** depots: the problem of multiple comparisons (lesson 08)."
            ),
            known_errors={
                "That is the chance for one depot.": alpha,
                "You added the chances, which gives the expected number of such depots.": (
                    alpha * depot_count
                ),
                "That is the chance that no depot finds a difference.": (1 - alpha) ** depot_count,
            },
        ),
        "real_precision": Number(
            compute_precision(prevalence, balanced_recall, balanced_fpr),
            hint="Apply the recall to the cracked wheels, and the other rate to the sound ones.",
            explanation=(
                "Precision on balanced rows is too high for real ones, even with no overfitting "
                "(lesson 09)."
            ),
            known_errors={
                "That is the precision on balanced rows. Real cracks are rarer.": (
                    compute_precision(0.5, balanced_recall, balanced_fpr)
                ),
                "You used specificity in place of the false positive rate.": (
                    compute_precision(prevalence, balanced_recall, 1 - balanced_fpr)
                ),
            },
        ),
    }
