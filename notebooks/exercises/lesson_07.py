"""The cancer case."""

from metricwise.exercises.exercise_types import Choice, Function, Number

EXERCISES = {
    "implied_miss_cost": Function(
        expected=lambda threshold: (1 - threshold) / threshold,
        cases=[(0.2,), (0.5,), (0.1,), (0.75,)],
        hint="Set the cost of a false alarm to 1 in the formula, and solve for the other cost.",
        explanation=(
            "Every threshold is a statement about costs, whether or not anyone meant it to be."
        ),
        known_errors={
            "That would make 0.5 mean that a miss costs double. The formula divides by a sum.": (
                lambda threshold: 1 / threshold
            ),
            "That is upside down: a lower threshold should mean a costlier miss.": (
                lambda threshold: threshold / (1 - threshold)
            ),
        },
    ),
    "weights_and_threshold": Choice(
        "c",
        explanation=(
            "The weights had already moved the probabilities, so they were no longer calibrated."
        ),
        known_errors={
            "a": "The formula is 1 / (1 + 9), so her arithmetic is sound. What does it assume?",
            "b": "The formula is about one patient at a time, so class sizes do not enter into it.",
        },
    ),
    "net_benefit": Number(
        50 / 200 - 30 / 200 * 0.25,
        hint="Find TP and FP first. Both are divided by all the patients.",
        explanation=(
            "Net benefit is in cancers found per patient, after paying for the false alarms."
        ),
        known_errors={
            "That counts the cancers found, and subtracts nothing for the false alarms.": 0.25,
            "The weight of a false alarm is t / (1 - t), not t itself.": 0.22,
            "Not all of the 80 biopsies were false alarms.": 0.15,
            "That gives a false alarm the same weight as a cancer found.": 0.1,
            "You divided by the biopsies. Divide by all the patients.": 42.5 / 80,
        },
    ),
    "use_the_model": Choice(
        "a",
        explanation=(
            "A model must beat the simple policies at the threshold that its users would choose."
        ),
        known_errors={
            "b": "The other thresholds are other people's preferences. Which one is this clinic's?",
            "c": 'Above zero only means better than "biopsy none". There is another simple policy.',
            "d": "The net benefit of biopsying all falls too. Compare the two with each other.",
        },
    ),
}
