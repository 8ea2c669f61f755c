"""Precision, recall and F1."""

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

from .samples import PREDICTIONS, create_metric

EXERCISES = {
    "precision_from_labels": Function(
        expected=create_metric(lambda tp, fp, fn, tn: tp / (tp + fp)),
        cases=PREDICTIONS,
        hint="Look only at the flagged cases. What share of them are really positive?",
        explanation="Precision looks at the flagged cases and at nothing else.",
        known_errors={
            "That is recall: you divided by the actual positives.": create_metric(
                lambda tp, fp, fn, tn: tp / (tp + fn)
            ),
            "That is accuracy. Precision looks at the positive predictions only.": create_metric(
                lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn)
            ),
            "You divided by all the cases, flagged or not.": create_metric(
                lambda tp, fp, fn, tn: tp / (tp + fp + fn + tn)
            ),
            "That is the share of the flags that are wrong.": create_metric(
                lambda tp, fp, fn, tn: fp / (tp + fp)
            ),
        },
    ),
    "sensitivity_and_fpr": Function(
        expected=lambda tp, fp, fn, tn: (tp / (tp + fn), fp / (fp + tn)),
        cases=[(3, 1, 2, 14), (40, 25, 10, 75), (7, 30, 21, 42)],
        hint="Each is a share of one row of the matrix, so at most 1. Check your brackets too.",
        explanation="Each rate is a share of one true class.",
        known_errors={
            "Both mistakes are still there. Start with the first: which metric is it really?": (
                lambda tp, fp, fn, tn: (tp / (tp + fp), fp / (tp + fn))
            ),
            "The first number is precision. Sensitivity is another name for recall.": (
                lambda tp, fp, fn, tn: (tp / (tp + fp), fp / (fp + tn))
            ),
            "The second number divides by the positives, but a false alarm is a negative.": (
                lambda tp, fp, fn, tn: (tp / (tp + fn), fp / (tp + fn))
            ),
            "The second number is one minus precision. The rate is a share of a true class.": (
                lambda tp, fp, fn, tn: (tp / (tp + fn), fp / (tp + fp))
            ),
            "The second number is specificity, the share of negatives that are left alone.": (
                lambda tp, fp, fn, tn: (tp / (tp + fn), tn / (fp + tn))
            ),
        },
    ),
    "four_decisions": Parts(
        {
            "blood pressure": Choice(
                "recall",
                explanation="",
                known_errors={
                    "precision": "A false alarm costs one free reading. What does a miss cost?",
                    "F1": "F1 gives up recall to save false alarms. What does one cost here?",
                },
            ),
            "call list": Choice(
                "precision",
                explanation="",
                known_errors={
                    "recall": "Three operators cannot reach every buyer, however good the list.",
                    "F1": "That would punish the model for buyers whom nobody had time to call.",
                },
            ),
            "credit limit": Choice(
                "precision",
                explanation="",
                known_errors={
                    "recall": "That counts misses. Which error loses the bank a good customer?",
                    "F1": "F1 minds a miss at least as much as a false alarm. Does the bank?",
                },
            ),
            "inspector": Choice(
                "F1",
                explanation="",
                known_errors={
                    "precision": "She could score perfectly by closing only the worst kitchen.",
                    "recall": "She could score perfectly by closing every restaurant in town.",
                },
            ),
        },
        explanation=(
            "Name the costlier mistake, and the metric follows. But never report recall alone."
        ),
    ),
    "hidden_recall": Number(
        0.3,
        hint="Start from 2 / F1 = 1 / precision + 1 / recall, and solve for the recall.",
        explanation="A low F1 with a high precision means a low recall.",
        known_errors={
            "That would be so if F1 were the plain average. It is the harmonic mean.": 0,
            "That is F1 divided by precision, but F1 is not their product.": 0.5,
            "You dropped the 2 from the harmonic mean.": 0.9,
            "That is one over the recall. Turn it back the other way up.": 1 / 0.3,
        },
    ),
}
