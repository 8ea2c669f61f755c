"""The churn study."""

from metricwise.exercises.exercise_types import Choice, Function


def _reweight_precision(precision: float, positive_weight: float, negative_weight: float) -> float:
    tp, fp = precision * positive_weight, (1 - precision) * negative_weight
    return tp / (tp + fp)


EXERCISES = {
    "worse_than_guessing": Choice(
        "a",
        explanation="Guessing and the majority baseline are different things, and far apart here.",
        known_errors={
            "b": "Toss a coin for each customer. How often would you be right?",
            "c": "A coin is not the baseline for accuracy. What does doing nothing score here?",
        },
    ),
    "precision_at": Function(
        expected=lambda balanced_precision, prevalence: _reweight_precision(
            balanced_precision, prevalence, 1 - prevalence
        ),
        cases=[(0.79, 0.15), (0.9, 0.5), (0.6, 0.02), (0.95, 0.8)],
        hint="Scale the true positives and the false positives separately, then take the share.",
        explanation="A precision means little without the prevalence at which it was measured.",
        known_errors={
            "That scales the true positives. The flagged total changes too.": (
                lambda precision, prevalence: precision * prevalence
            ),
            "Precision is not proportional to prevalence: that can even exceed 1.": (
                lambda precision, prevalence: precision * prevalence / 0.5
            ),
            "The false positives scale as well, with the share of negatives.": (
                lambda precision, prevalence: _reweight_precision(precision, prevalence, 1)
            ),
            "You have the two shares swapped: rarer positives should lower the precision.": (
                lambda precision, prevalence: _reweight_precision(
                    precision, 1 - prevalence, prevalence
                )
            ),
        },
    ),
    "best_of_sixty": Choice(
        "b",
        explanation="Choose on some rows and report on others.",
        known_errors={
            "a": "It came first partly by luck on these rows. Will it be as lucky on new rows?",
            "c": "The interval does not allow for choosing the model on these same rows.",
            "d": "That mixes in models that you will not use, and some really are worse.",
        },
    ),
}
