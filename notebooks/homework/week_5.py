"""Lessons 10, 11 and 12: leakage, tuning and multiclass averaging."""

import numpy as np
from numpy.random import Generator

from metricwise.exercises.exercise_types import Number

from .synthetic_data import Questions, draw_forecasts, draw_labels, draw_uniform, reject_unless


def questions(rng: Generator) -> Questions:
    depth = np.arange(8)
    train_f1 = (0.6 + 0.05 * depth + rng.normal(0, 0.01, 8)).round(3)
    true_f1 = draw_uniform(rng, 0.5, 0.65) - 0.005 * (depth - rng.integers(2, 6)) ** 2
    cv_f1, test_f1 = (true_f1 + rng.normal(0, 0.015, (2, 8))).round(3)
    train_ids, test_ids = np.sort(rng.choice(200, 90, replace=False)), rng.choice(200, 100, False)
    in_train = np.isin(test_ids, train_ids)
    was_right = draw_labels(rng, 100, np.where(in_train, 0.95, draw_uniform(rng, 0.55, 0.8)))
    balanced_prob, prevalence = draw_uniform(rng, 0.6, 0.92), draw_uniform(rng, 0.08, 0.25)
    y_true, y_prob = draw_forecasts(rng, rng.integers(140, 180), -1.5, 1.5)
    k, offer_cost = rng.integers(18, 40), rng.integers(12, 30)
    member_value, save_rate = rng.integers(220, 480), draw_uniform(rng, 0.2, 0.4)
    matrix = rng.integers(0, 14, (4, 4)) + np.diag(
        rng.integers([4, 15, 30, 150], [25, 60, 90, 300])
    )
    numbers = {
        "train_f1": train_f1,
        "cv_f1": cv_f1,
        "test_f1": test_f1,
        "train_ids": train_ids,
        "test_ids": test_ids,
        "was_right": was_right,
        "balanced_prob": balanced_prob,
        "prevalence": prevalence,
        "y_true": y_true,
        "y_prob": y_prob,
        "k": k,
        "offer_cost": offer_cost,
        "member_value": member_value,
        "save_rate": save_rate,
        "matrix": matrix,
    }
    odds = balanced_prob / (1 - balanced_prob) * prevalence / (1 - prevalence)
    sorted_probs, top_labels = np.sort(y_prob)[::-1], y_true[np.argsort(-y_prob)[:k]]
    payoff = member_value * save_rate
    is_called, profit = y_prob * payoff >= offer_cost, y_true * payoff - offer_cost
    tp, support, predicted = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    f1, precision, recall = 2 * tp / (support + predicted), tp / predicted, tp / support
    return numbers, {
        "score_to_report": Number(
            reject_unless(np.sum(cv_f1 == cv_f1.max()) == 1, test_f1[cv_f1.argmax()]),
            hint="One array chooses the depth, and another gives the score to report.",
            explanation=(
                "Choose by cross-validation, and report that choice's test score (lesson 11)."
            ),
            known_errors={
                "You chose on the test set, so its score is too optimistic.": test_f1.max(),
                "That is the score that won the search, which is optimistic.": cv_f1.max(),
                "You chose on the training set, which rewards overfitting.": (
                    test_f1[train_f1.argmax()]
                ),
            },
        ),
        "without_leakage": Number(
            reject_unless(
                was_right[~in_train].mean() < was_right.mean(), was_right[~in_train].mean()
            ),
            hint="np.isin(test_ids, train_ids) marks the members that the model has seen.",
            explanation="Only members who are not in the training set show how it does on new ones "
            "(lesson 10).",
            known_errors={
                "You kept members that the model has seen, which is leakage.": was_right.mean(),
                "Those are only the members that the model has seen.": was_right[in_train].mean(),
                "You divided by all of the test rows.": np.mean(was_right * ~in_train),
            },
        ),
        "true_probability": Number(
            odds / (1 + odds),
            hint="Turn the probability into odds, correct the odds, and turn them back.",
            explanation="Multiply the odds by prevalence / (1 - prevalence) (lesson 10).",
            known_errors={
                "Those are odds. Turn them back into a probability.": odds,
                "You scaled the probability. It is the odds that scale.": (
                    balanced_prob * prevalence / 0.5
                ),
                "Rebalancing inflates probabilities, so this one needs correcting.": balanced_prob,
            },
        ),
        "lift": Number(
            reject_unless(sorted_probs[k - 1] > sorted_probs[k], top_labels.mean() / y_true.mean()),
            hint="Sort by y_prob, highest first. Compare the first k members with all of them.",
            explanation=(
                "Lift is precision at k divided by the prevalence of these rows (lesson 11)."
            ),
            known_errors={
                "That is precision at k. Lift compares it with calling at random.": (
                    top_labels.mean()
                ),
                "That is the gain: the share of all leavers reached.": (
                    top_labels.sum() / y_true.sum()
                ),
                "You sorted with the lowest probabilities first.": (
                    y_true[np.argsort(y_prob, kind="stable")[:k]].mean() / y_true.mean()
                ),
            },
        ),
        "profit": Number(
            reject_unless(abs(y_prob - offer_cost / payoff) > 0.001, profit[is_called].sum()),
            hint="Decide whom to call from y_prob. Then count the money from y_true.",
            explanation=(
                "Call when y_prob * save_rate * member_value covers the offer's cost, which is "
                "paid for every call (lesson 11)."
            ),
            known_errors={
                "You called at 0.5, not at the break-even probability.": (
                    profit[y_prob >= 0.5].sum()
                ),
                "You left out the cost of the offers.": y_true[is_called].sum() * payoff,
                "You paid only for the offers to leavers.": (
                    y_true[is_called].sum() * (payoff - offer_cost)
                ),
                "That is the profit that the model expects. Use what really happened.": (
                    np.sum(y_prob[is_called] * payoff - offer_cost)
                ),
            },
        ),
        "equal_classes": Number(
            f1.mean(),
            hint="Find each class's F1 from its row and its column, and average the four.",
            explanation="The macro average gives every class the same weight (lesson 12).",
            known_errors={
                "That is the weighted average, in which large classes count more.": (
                    np.average(f1, weights=support)
                ),
                "That is the micro average, which equals accuracy here.": tp.sum() / matrix.sum(),
                "That is the F1 of macro precision and macro recall. Average the F1 scores.": (
                    2 / (1 / precision.mean() + 1 / recall.mean())
                ),
            },
        ),
        "pooled_recall": Number(
            tp[:3].sum() / support[:3].sum(),
            hint="Add up TP and FN over the first three rows, and then divide once.",
            explanation="A micro average pools the counts before it divides (lesson 12).",
            known_errors={
                "That is the macro average: you divided before pooling.": recall[:3].mean(),
                "That is pooled precision. The truth is in the rows.": (
                    tp[:3].sum() / predicted[:3].sum()
                ),
                "You dropped the last column, but those messages are misses too.": (
                    tp[:3].sum() / matrix[:3, :3].sum()
                ),
            },
        ),
    }
