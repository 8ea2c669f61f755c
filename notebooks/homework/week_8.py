"""Lessons 19 and 20: fairness and label noise."""

import numpy as np
from numpy.random import Generator

from metricwise.exercises.exercise_types import Number

from .synthetic_data import Questions, count_outcomes, draw_labels, draw_predictions, draw_uniform


def questions(rng: Generator) -> Questions:
    y_town = draw_labels(rng, rng.integers(130, 170), draw_uniform(rng, 0.4, 0.55))
    y_rural = draw_labels(rng, rng.integers(100, 130), draw_uniform(rng, 0.2, 0.35))
    pred_town = draw_predictions(rng, y_town, recall_range=(0.75, 0.9), fpr_range=(0.12, 0.25))
    pred_rural = draw_predictions(rng, y_rural, recall_range=(0.5, 0.75), fpr_range=(0.05, 0.18))
    y_true = draw_labels(rng, rng.integers(90, 130), draw_uniform(rng, 0.2, 0.4))
    rater_1, rater_2, rater_3, pred_rated = (
        draw_predictions(rng, y_true, recall_range=(0.7, 0.95), fpr_range=(0.03, 0.2))
        for _ in range(4)
    )
    measured, flip_rate = draw_uniform(rng, 0.68, 0.8, 3), draw_uniform(rng, 0.05, 0.15)
    numbers = {
        "y_town": y_town,
        "pred_town": pred_town,
        "y_rural": y_rural,
        "pred_rural": pred_rural,
        "rater_1": rater_1,
        "rater_2": rater_2,
        "rater_3": rater_3,
        "pred_rated": pred_rated,
        "measured_accuracy": measured,
        "flip_rate": flip_rate,
    }
    town, rural = count_outcomes(y_town, pred_town), count_outcomes(y_rural, pred_rural)
    selection_gap, recall_gap = pred_town.mean() - pred_rural.mean(), town.recall - rural.recall
    precision_gap = town.precision - rural.precision
    parity_hint = "That is the gap in selection rate, which demographic parity compares."
    opportunity_hint = "That is the gap in recall, which equal opportunity compares."
    predictive_hint = "That is the gap in precision, which predictive parity compares."
    sign_hint = "You subtracted town from rural, so the sign is wrong."
    prevalence, fp_per_tp = y_rural.mean(), (1 - town.precision) / town.precision
    observed = np.mean(rater_1 == rater_2)
    chance_both_yes = rater_1.mean() * rater_2.mean()
    chance = chance_both_yes + (1 - rater_1.mean()) * (1 - rater_2.mean())
    votes = rater_1 + rater_2 + rater_3
    return numbers, {
        "demographic_parity": Number(
            selection_gap,
            hint="This criterion needs only the predictions.",
            explanation="Demographic parity compares the shares that are flagged (lesson 19).",
            known_errors={
                opportunity_hint: recall_gap,
                "That is the gap in prevalence, which is about the labels.": (
                    y_town.mean() - prevalence
                ),
                sign_hint: -selection_gap,
            },
        ),
        "equal_opportunity": Number(
            recall_gap,
            hint="In each group, keep only the homes that need the grant.",
            explanation="Equal opportunity compares recall (lesson 19).",
            known_errors={
                parity_hint: selection_gap,
                predictive_hint: precision_gap,
                "That is the gap in accuracy, which mixes both errors.": (
                    town.accuracy - rural.accuracy
                ),
                sign_hint: -recall_gap,
            },
        ),
        "predictive_parity": Number(
            precision_gap,
            hint="In each group, keep only the homes that are flagged.",
            explanation="Predictive parity compares precision (lesson 19).",
            known_errors={
                opportunity_hint: recall_gap,
                "That is the gap in false positive rate, part of equalised odds.": (
                    town.fpr - rural.fpr
                ),
                sign_hint: -precision_gap,
            },
        ),
        "forced_rate": Number(
            prevalence / (1 - prevalence) * town.recall * fp_per_tp,
            hint="From the rural positives, recall gives TP. Precision then gives FP.",
            explanation=(
                "Prevalence, recall and precision fix the false positive rate, so with unequal "
                "prevalence the three rates cannot all be equal (lesson 19)."
            ),
            known_errors={
                "That is the town's rate. Another prevalence forces another rate.": town.fpr,
                "You divided the false alarms by all homes, not by the negatives.": (
                    prevalence * town.recall * fp_per_tp
                ),
                "That is the present rural rate, before the change.": rural.fpr,
            },
        ),
        "kappa": Number(
            (observed - chance) / (1 - chance),
            hint="Find the chance agreement from how often each rater says yes and no.",
            explanation="Cohen's kappa is (observed - chance) / (1 - chance) (lesson 20).",
            known_errors={
                "That is the observed agreement, with no allowance for chance.": observed,
                "You took chance agreement to be 0.5.": 2 * observed - 1,
                "Your chance agreement leaves out both raters saying no.": (
                    (observed - chance_both_yes) / (1 - chance_both_yes)
                ),
                "You did not divide by 1 - chance.": observed - chance,
            },
        ),
        "against_the_vote": Number(
            count_outcomes(votes >= 2, pred_rated).recall,
            hint="A home is positive if at least two of the three raters say so.",
            explanation="A majority vote is usually more reliable than one rater (lesson 20).",
            known_errors={
                "You used only the first rater.": count_outcomes(rater_1, pred_rated).recall,
                "You asked all three raters to agree.": (
                    count_outcomes(votes == 3, pred_rated).recall
                ),
                "You let any one rater make a home positive.": (
                    count_outcomes(votes >= 1, pred_rated).recall
                ),
            },
        ),
        "true_accuracy": Number(
            (measured - flip_rate) / (1 - 2 * flip_rate),
            hint="A model matches a label if both are right, and also if both are wrong.",
            explanation="Solve measured = a * (1 - e) + (1 - a) * e for a (lesson 20).",
            known_errors={
                "You left out the cases where the model and the label are both wrong.": (
                    measured / (1 - flip_rate)
                ),
                "You added the flip rate, as if each wrong label hid a right answer.": (
                    measured + flip_rate
                ),
                "You added noise a second time, and did not remove it.": (
                    measured * (1 - flip_rate) + (1 - measured) * flip_rate
                ),
            },
        ),
    }
