"""Lessons 13 and 14: multilabel metrics and metric selection."""

import numpy as np
from numpy.random import Generator

from metricwise.exercises.exercise_types import Number

from .synthetic_data import (
    Questions,
    count_outcomes,
    draw_forecasts,
    draw_labels,
    draw_predictions,
    draw_uniform,
    reject_unless,
)


def questions(rng: Generator) -> Questions:
    tags_true = draw_labels(rng, (rng.integers(24, 38), 5), [0.5, 0.35, 0.3, 0.2, 0.15])
    tags_pred = draw_predictions(rng, tags_true, recall_range=(0.55, 0.9), fpr_range=(0.03, 0.2))
    y_true, y_prob = draw_forecasts(rng, rng.integers(140, 180), -1.3, draw_uniform(rng, 1, 2.2))
    capacity, cost_fp, cost_fn = rng.integers(17, 48), rng.integers(4, 15), rng.integers(40, 120)
    errors = rng.integers([[15, 40], [70, 15], [260, 2]], [[40, 60], [130, 30], [480, 10]])
    numbers = {
        "tags_true": tags_true,
        "tags_pred": tags_pred,
        "y_true": y_true,
        "y_prob": y_prob,
        "places": capacity,
        "errors": errors,
        "cost_fp": cost_fp,
        "cost_fn": cost_fn,
    }
    is_error, pooled = tags_true != tags_pred, count_outcomes(tags_true, tags_pred)
    intersection, union = (tags_true & tags_pred).sum(axis=1), (tags_true | tags_pred).sum(axis=1)
    jaccard = np.where(union, intersection / union, 1)
    tag_counts = map(count_outcomes, tags_true.T, tags_pred.T)
    macro_f1 = np.mean([counts.compute_fbeta() for counts in tag_counts])
    sorted_probs, top_labels = np.sort(y_prob)[::-1], y_true[np.argsort(-y_prob)[:capacity]]
    score_differences = y_prob[y_true == 1][:, None] - y_prob[y_true == 0]
    auc = np.mean(score_differences > 0) + np.mean(score_differences == 0) / 2
    default_counts = count_outcomes(y_true, y_prob >= 0.5)
    auc_hint = "That is AUC, which judges the whole ranking and nothing else."
    costs = errors @ [cost_fp, cost_fn] / 1000
    return numbers, {
        "photos_to_correct": Number(
            is_error.any(axis=1).mean(),
            hint="A photograph needs correcting if any of its five answers is wrong.",
            explanation="It is 1 minus exact match (lesson 13).",
            known_errors={
                "That is exact match, the share that needs no correction.": (
                    1 - is_error.any(axis=1).mean()
                ),
                "That is Hamming loss, which counts answers and not photographs.": is_error.mean(),
            },
        ),
        "hamming_gain": Number(
            tags_true.mean() - is_error.mean(),
            hint="What share of the answers is wrong if no photograph gets a tag?",
            explanation="Giving no tags has a Hamming loss equal to the share of ones (lesson 13).",
            known_errors={
                "That is the model's Hamming loss, with no baseline.": is_error.mean(),
                "You compared with a coin. Giving no tags does better.": 0.5 - is_error.mean(),
                "You counted wrong answers per photograph. Divide by the five tags too.": (
                    5 * (tags_true.mean() - is_error.mean())
                ),
            },
        ),
        "overlap": Number(
            jaccard.mean(),
            hint="For each row, divide the tags in both by the tags in either. Then average.",
            explanation='Use jaccard_score with average="samples" and zero_division=1 (lesson 13).',
            known_errors={
                "You scored a correctly empty row as 0.": np.mean(jaccard * (union > 0)),
                "You left out the empty rows.": jaccard[union > 0].mean(),
                "That is the micro average, which pools the photographs.": (
                    intersection.sum() / union.sum()
                ),
            },
        ),
        "rare_tags": Number(
            macro_f1,
            hint="Find the F1 of each column. Which average treats the columns alike?",
            explanation="Macro F1 gives a rare tag the same weight as a common one (lesson 13).",
            known_errors={
                "That is micro F1, in which the common tags count more.": pooled.compute_fbeta(),
                "That is the share of right answers, most of them true negatives.": pooled.accuracy,
            },
        ),
        "limited_places": Number(
            reject_unless(sorted_probs[capacity - 1] > sorted_probs[capacity], top_labels.mean()),
            hint="Only the top of the ranking is acted on. Which metric looks only there?",
            explanation="With a fixed capacity, use precision at k (lesson 14).",
            known_errors={
                auc_hint: auc,
                "That is accuracy at 0.5, but the places decide how many are flagged.": (
                    default_counts.accuracy
                ),
                "That is precision at 0.5, but the places decide how many are flagged.": (
                    default_counts.precision
                ),
            },
        ),
        "trusted_probabilities": Number(
            np.mean((y_prob - y_true) ** 2),
            hint="Which of the four measures how far the probabilities are from the outcomes?",
            explanation=(
                "When the probabilities themselves are used, judge them by a proper scoring rule, "
                "such as the Brier score (lesson 14)."
            ),
            known_errors={
                auc_hint: auc,
                "That is accuracy, which sees only decisions.": default_counts.accuracy,
                "That is F1, which judges flags and not probabilities.": (
                    default_counts.compute_fbeta()
                ),
            },
        ),
        "lowest_cost": Number(
            costs.min(),
            hint="Price the errors of each model, and divide by the 1,000 reels.",
            explanation="When both errors have a price, choose by cost (lesson 14).",
            known_errors={
                "You chose the model with the fewest errors, as accuracy would.": (
                    costs[errors.sum(axis=1).argmin()]
                ),
                "You chose the model with the fewest misses, as recall would.": costs[2],
                "That is the total cost, not the cost per reel.": costs.min() * 1000,
            },
        ),
    }
