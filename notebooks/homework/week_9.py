"""Lessons 21 and 22: language models and drift."""

import numpy as np
from numpy.random import Generator
from scipy.special import bdtr

from metricwise.exercises.exercise_types import Number

from .synthetic_data import (
    Questions,
    count_outcomes,
    draw_labels,
    draw_predictions,
    draw_uniform,
    reject_unless,
)


def questions(rng: Generator) -> Questions:
    y_true = draw_labels(rng, rng.integers(70, 110), 0.4)
    y_pred = draw_predictions(rng, y_true, recall_range=(0.7, 0.95), fpr_range=(0.05, 0.25))
    canonical = np.where(y_pred, "yes", "no")
    variant = np.where(y_pred, rng.choice(["Yes", "YES."], len(y_pred)), "No.")
    reply_type = rng.choice(3, len(y_pred), p=[0.62, 0.26, 0.12])
    replies = np.choose(
        reply_type, [canonical, variant, rng.choice(["maybe", "not sure", ""], len(y_pred))]
    )
    human = draw_labels(rng, rng.integers(90, 120), draw_uniform(rng, 0.45, 0.65))
    judge = draw_predictions(rng, human, recall_range=(0.85, 0.96), fpr_range=(0.2, 0.4))
    pass_rate = round(judge.mean() + rng.normal(0, 0.04), 3)
    old_prevalence, new_prevalence = draw_uniform(rng, 0.05, 0.15), draw_uniform(rng, 0.2, 0.4)
    old_prob = draw_uniform(rng, 0.15, 0.5)
    accuracy = rng.uniform([0.88, 0.75, 0.55], [0.96, 0.87, 0.72]).round(3)
    messages_before, messages_now = rng.integers(
        [[500, 200, 40], [200, 200, 300]], [[900, 400, 120], [400, 500, 800]]
    )
    sample_size, usual_accuracy = rng.integers(60, 140), draw_uniform(rng, 0.84, 0.92)
    mean_correct = sample_size * usual_accuracy
    std_correct = np.sqrt(mean_correct * (1 - usual_accuracy))
    alert_below = int(mean_correct - rng.uniform(1.3, 2.2) * std_correct)
    numbers = {
        "y_true": y_true,
        "replies": replies,
        "pass_rate": pass_rate,
        "human": human,
        "judge": judge,
        "old_prevalence": old_prevalence,
        "new_prevalence": new_prevalence,
        "old_prob": old_prob,
        "accuracy_by_channel": accuracy,
        "messages_before": messages_before,
        "messages_now": messages_now,
        "checked": sample_size,
        "usual_accuracy": usual_accuracy,
        "alert_below": alert_below,
    }
    is_valid, is_correct = reply_type < 2, y_pred == y_true
    judge_counts = count_outcomes(human, judge)
    rogan_gladen = (pass_rate - judge_counts.fpr) / (judge_counts.recall - judge_counts.fpr)
    bias = judge.mean() - human.mean()
    uncorrected_hint = "That is the judge's own pass rate, with its bias."
    positive_weight = old_prob * new_prevalence / old_prevalence
    negative_weight = (1 - old_prob) * (1 - new_prevalence) / (1 - old_prevalence)
    monthly_alert_prob = bdtr(alert_below - 1, sample_size, usual_accuracy)
    return numbers, {
        "parsed_accuracy": Number(
            np.mean(is_correct & is_valid),
            hint="Parse each reply. Divide the right ones by all of the messages.",
            explanation="An invalid answer counts as wrong, and stays in the total (lesson 21).",
            known_errors={
                "You left the invalid answers out of the total.": is_correct[is_valid].mean(),
                "You read each invalid answer as no, which is often right by luck.": (
                    np.mean((y_pred * is_valid) == y_true)
                ),
                "Your parser rejects capitals or full stops.": (
                    np.mean(is_correct & (reply_type == 0))
                ),
            },
        ),
        "judge_passes_bad": Number(
            judge_counts.fpr,
            hint="Keep the answers that the person failed. What share did the judge pass?",
            explanation="A judge is a classifier, and this is its false positive rate (lesson 21).",
            known_errors={
                "You divided by the answers that the judge passed.": 1 - judge_counts.precision,
                "That is the judge's error rate on all answers.": 1 - judge_counts.accuracy,
                "That is the share of good answers that the judge fails.": 1 - judge_counts.recall,
            },
        ),
        "rogan_gladen": Number(
            reject_unless(0 < rogan_gladen < 1, rogan_gladen),
            hint="The judge passes some good answers and some bad ones. Solve for the good share.",
            explanation="It is (pass rate - FPR) / (recall - FPR) (lesson 21).",
            known_errors={
                uncorrected_hint: pass_rate,
                "You assumed that the judge passes every good answer.": (
                    (pass_rate - judge_counts.fpr) / (1 - judge_counts.fpr)
                ),
                "You did not divide by recall - FPR.": pass_rate - judge_counts.fpr,
                "That comes from the sample alone. Use the pass rate on all answers.": human.mean(),
            },
        ),
        "prediction_powered": Number(
            pass_rate - bias,
            hint="Measure the judge's bias on the sample, and remove it from the pass rate.",
            explanation="It is the pass rate plus the sample's mean of human - judge (lesson 21).",
            known_errors={
                uncorrected_hint: pass_rate,
                "You added the bias, which doubles it.": pass_rate + bias,
                "That is the Rogan-Gladen estimate again.": rogan_gladen,
                "That comes from the sample alone. Use the pass rate on all answers.": human.mean(),
            },
        ),
        "label_shift": Number(
            positive_weight / (positive_weight + negative_weight),
            hint="Scale each class's chance by its new share over its old one, then rescale.",
            explanation=(
                "Under label shift, a prevalence correction needs no refitting (lesson 22)."
            ),
            known_errors={
                "You scaled one class, and did not make the two add up to 1.": positive_weight,
                "You did not scale the chance of the negative class.": (
                    positive_weight / (positive_weight + 1 - old_prob)
                ),
                "You added the change in prevalence to the probability.": (
                    old_prob + new_prevalence - old_prevalence
                ),
            },
        ),
        "covariate_shift": Number(
            np.average(accuracy, weights=messages_now),
            hint="Weight each channel's accuracy by how many messages it brings now.",
            explanation=(
                "Covariate shift can lower a score even if no channel gets worse (lesson 22)."
            ),
            known_errors={
                "That uses the old mix of channels.": np.average(accuracy, weights=messages_before),
                "You gave every channel the same weight.": accuracy.mean(),
            },
        ),
        "false_alerts": Number(
            1 - (1 - monthly_alert_prob) ** 12,
            hint="Find the binomial chance of an alert in one month, and then of none in twelve.",
            explanation="With m = binom.cdf(alert_below - 1, checked, usual_accuracy), it is "
            "1 - (1 - m) ** 12 (lesson 22).",
            known_errors={
                "That is the chance in one month.": monthly_alert_prob,
                "You added the chances, which gives the expected number of alerts.": (
                    12 * monthly_alert_prob
                ),
                "You raised an alert at the limit, not only below it.": (
                    1 - (1 - bdtr(alert_below, sample_size, usual_accuracy)) ** 12
                ),
            },
        ),
    }
