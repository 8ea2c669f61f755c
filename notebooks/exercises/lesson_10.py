"""Imbalance and leakage."""

from metricwise.exercises.exercise_types import Choice, Function, Parts


def _to_odds(probability: float) -> float:
    return probability / (1 - probability)


def _to_probability(odds: float) -> float:
    return odds / (1 + odds)


EXERCISES = {
    "unbalance": Function(
        expected=lambda balanced_prob, prevalence: _to_probability(
            _to_odds(balanced_prob) * _to_odds(prevalence)
        ),
        cases=[(0.5, 0.14), (0.8, 0.14), (0.3, 0.5), (0.95, 0.02)],
        hint="Turn the probability into odds, rescale the odds, and turn them back.",
        explanation=(
            "Rebalancing mostly shifts the odds, which is what moving the threshold does too."
        ),
        known_errors={
            "Those are the corrected odds. Turn them back into a probability.": (
                lambda prob, prevalence: _to_odds(prob) * _to_odds(prevalence)
            ),
            "That applies the factor again, where it should be divided out.": (
                lambda prob, prevalence: _to_probability(_to_odds(prob) / _to_odds(prevalence))
            ),
            "The factor applies to the odds, not to the probability.": (
                lambda prob, prevalence: prob * _to_odds(prevalence)
            ),
            "The factor is negatives per positive, not rows per positive.": (
                lambda prob, prevalence: _to_probability(_to_odds(prob) * prevalence)
            ),
        },
    ),
    "leaking_line": Choice(
        "b",
        explanation="It learned from every row's label before the rows were split.",
        known_errors={
            "a": "A logarithm treats each row on its own, and learns nothing from the others.",
            "c": "These steps learn, but inside a pipeline, so only from the training folds.",
            "d": "This refits the whole pipeline in each fold. Did anything learn before it?",
        },
    ),
    "keep_or_drop": Parts(
        {
            "calls last month": Choice(
                "keep",
                explanation="",
                known_errors={"drop": "Are those calls known by the first of the month?"},
            ),
            "final bill": Choice(
                "drop",
                explanation="",
                known_errors={"keep": "Who has a closing bill, and when do they get it?"},
            ),
            "months as customer": Choice(
                "drop",
                explanation="",
                known_errors={"keep": "For whom did this count go on growing all year?"},
            ),
            "contract ends": Choice(
                "keep",
                explanation="",
                known_errors={"drop": "It is about the future, but when was it known?"},
            ),
        },
        explanation="What matters is when a value becomes known, not how well it predicts.",
    ),
}
