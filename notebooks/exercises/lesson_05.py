"""The COVID case."""

from collections.abc import Callable

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts


def _create_metric(formula: Callable[..., float]) -> Callable[[float, float, float], float]:
    def compute_metric(prevalence: float, sensitivity: float, specificity: float) -> float:
        tp, tn = prevalence * sensitivity, (1 - prevalence) * specificity
        return formula(tp, 1 - prevalence - tn, prevalence - tp, tn)

    return compute_metric


EXERCISES = {
    "threshold_for_recall": Parts(
        {
            "threshold": Number(
                0.07,
                hint="How many of the five must be found? Which is the highest threshold for that?",
                known_errors={
                    "That is his. Its recall is near the target, but does it meet it?": 0.15,
                    "That meets the target, but a higher threshold finds the same people.": 0.05,
                    "That finds all five, which is more than the target asks for.": 0.03,
                },
            ),
            "isolated": Number(
                7,
                hint="Count everyone at or above the threshold, infected or not.",
                known_errors={
                    "Those are the infected who are found. The false alarms are isolated too.": 4,
                    "A probability exactly at the threshold is flagged too.": 6,
                },
            ),
        },
        explanation="The highest threshold that meets the target meets it most cheaply.",
    ),
    "negative_predictive_value": Function(
        expected=_create_metric(lambda tp, fp, fn, tn: tn / (tn + fn)),
        cases=[(0.4, 0.9, 0.95), (0.1, 0.6, 0.8), (0.7, 0.75, 0.5)],
        hint="Imagine 1,000 people. Two groups of them test negative: how big is each?",
        explanation="Like precision, it depends on who is being tested.",
        known_errors={
            "That is specificity: you divided by the healthy, not by the negative results.": (
                _create_metric(lambda tp, fp, fn, tn: tn / (tn + fp))
            ),
            "That is precision, which is about positive results.": _create_metric(
                lambda tp, fp, fn, tn: tp / (tp + fp)
            ),
            "That is the share of negative results that are wrong.": _create_metric(
                lambda tp, fp, fn, tn: fn / (tn + fn)
            ),
            "That is a share of everyone. Keep only the people who test negative.": _create_metric(
                lambda tp, fp, fn, tn: tn
            ),
        },
    ),
    "twice_positive": Number(
        81 / (81 + 24.75),
        decimals=2,
        hint="Count the infected who test positive twice, and then the healthy who do.",
        explanation="The first test raises the prevalence among those who take the second.",
        known_errors={
            "That is after one test. Now test those people again.": 90 / (90 + 495),
            "That is the share of the infected who test positive twice, which is recall.": 0.81,
            "That leaves out the prevalence: there are far more healthy people.": 1 - 0.05**2,
            "The second test misses some of the infected too.": 90 / (90 + 24.75),
        },
    ),
    "question_the_vendor": Choice(
        "a",
        explanation=(
            "Any recall can be had by flagging enough people. The skill is in flagging fewer."
        ),
        known_errors={
            "b": "A training score says little. How could a model with no skill find 99%?",
            "c": "A threshold means nothing without the model's scores. Ask about its effect.",
            "d": "What recall would you get with no model at all, by flagging nearly everyone?",
        },
    ),
}
