"""Noisy labels."""

from metricwise.exercises.exercise_types import Choice, Function, Number

EXERCISES = {
    "kappa_from_a_table": Number(
        (0.85 - 0.71) / (1 - 0.71),
        hint="Find how often each doctor says yes, and from that how often they agree by chance.",
        explanation="Most of their agreement would have happened by chance.",
        known_errors={
            "That is the observed agreement. Now allow for chance.": 0.85,
            "That is the chance agreement. Put it into the formula for kappa.": 0.71,
            "That is the gain over chance. Divide it by the largest possible gain.": 0.14,
            "Chance agreement is not a half here: both doctors say no most of the time.": 0.7,
            "They can also agree by chance on no. Add that to the chance agreement.": (
                (0.85 - 0.03) / (1 - 0.03)
            ),
            "Each doctor has a different share of yes. Use both shares, not one of them twice.": (
                (0.85 - 0.68) / (1 - 0.68)
            ),
            "The two doctors say yes at different rates. Use each doctor's own share.": (
                (0.85 - 0.745) / (1 - 0.745)
            ),
        },
    ),
    "accuracy_without_noise": Function(
        expected=lambda measured, error_rate: (measured - error_rate) / (1 - 2 * error_rate),
        cases=[(0.82, 0.1), (0.7, 0.2), (0.91, 0.05), (0.6, 0.3)],
        hint="Multiply out the brackets, collect the terms that hold a, and solve for a.",
        explanation="Random label noise pulls every accuracy towards a half.",
        known_errors={
            "That adds the noise once more. Solve the formula for a.": (
                lambda measured, error_rate: measured + error_rate * (1 - 2 * measured)
            ),
            "That assumes that every wrong label costs the model a point. Some win it one.": (
                lambda measured, error_rate: measured + error_rate
            ),
            "That forgets the cases where the model and the label are both wrong, and so agree.": (
                lambda measured, error_rate: measured / (1 - error_rate)
            ),
            "Check the denominator: the error rate multiplies a in both terms of the formula.": (
                lambda measured, error_rate: (measured - error_rate) / (1 - error_rate)
            ),
        },
    ),
    "recheck_both_parts": Number(
        (900 * 47 / 50 + 40) / 1000,
        hint="Estimate how many predictions are right among the 900, and add those among the 100.",
        explanation=(
            "The errors that a model shares with the labels show only if you look for them."
        ),
        known_errors={
            "That is the analyst's figure. It assumes that all 900 agreements are right.": 0.94,
            "That is the accuracy on the original labels. Use what the expert found.": 0.9,
            "The 50 cases are a sample. Scale their errors up to all 900 agreements.": 0.937,
            "That pools the rechecked cases, but disagreements are over-represented there.": (
                87 / 150
            ),
            "That leaves out the disagreements in which the model was right.": 0.846,
            "Of the 100 disagreements, the model was right in 40, and not in 60.": 0.906,
        },
    ),
    "labels_from_the_old_model": Choice(
        "b",
        explanation=(
            "Labels that share a model's mistakes favour that model, at any size of test set."
        ),
        known_errors={
            "a": "The interval allows for the luck of the sample. Does it allow for biased labels?",
            "c": "More cases, labelled in the same way, would carry the same bias.",
            "d": "That repairs only labels that count against the new model, which favours it.",
        },
    ),
}
