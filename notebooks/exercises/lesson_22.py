"""Drift."""

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

EXERCISES = {
    "correct_a_forecast": Number(
        1.2 / (1.2 + 0.7 * 0.6 / 0.9),
        hint='Work out the "yes" part and the "no" part, and take the first as a share of both.',
        explanation="Both classes change in size, and the result is always between 0 and 1.",
        known_errors={
            "That is the colleague's answer. A probability cannot be above 1.": 1.2,
            "Cutting it off at 1 claims certainty. What happened to the negatives?": 1,
            "The negatives have become less common too. Scale their part as well.": 1.2 / 1.9,
            "That adds the change in prevalence. The correction multiplies.": 0.6,
            "The old and the new prevalence are the wrong way round.": 0.075 / (0.075 + 1.05),
            "That leaves out the old prevalence, as if it had been one half.": 0.12 / (0.12 + 0.42),
        },
    ),
    "prevalence_after_label_shift": Function(
        expected=lambda flagged, recall, fpr: (flagged - fpr) / (recall - fpr),
        cases=[(0.4, 0.6, 0.1), (0.25, 0.9, 0.2), (0.5, 0.7, 0.05)],
        hint="Multiply out the bracket, and collect the two terms that contain the prevalence.",
        explanation="It needs no new labels, but it holds only under label shift.",
        known_errors={
            "That is the share flagged, which includes false alarms and leaves out misses.": (
                lambda flagged, recall, fpr: flagged
            ),
            "That allows for the misses, but not for the false alarms.": (
                lambda flagged, recall, fpr: flagged / recall
            ),
            "The false positive rate applies only to the negatives. Check what you divide by.": (
                lambda flagged, recall, fpr: (flagged - fpr) / recall
            ),
            "That is the share of negatives.": (
                lambda flagged, recall, fpr: (recall - flagged) / (recall - fpr)
            ),
            "Python divides before it subtracts. Put brackets round the top and the bottom.": (
                lambda flagged, recall, fpr: flagged - fpr / recall - fpr
            ),
        },
    ),
    "count_false_alerts": Parts(
        {
            "chance in a week": Number(
                1 - 0.95**20,
                hint="First find the chance that all 20 tests stay quiet.",
                known_errors={
                    "That is the chance for one test, and there are 20.": 0.05,
                    "That is the expected number of alerts. Some weeks will have none.": 1,
                    "That is the chance of no alert at all.": 0.95**20,
                    "That is the chance of exactly one alert. There may be more.": 0.95**19,
                },
            ),
            "expected in a year": Number(
                20 * 0.05 * 52,
                hint="How many tests are run in a year, and what share of them give an alert?",
                known_errors={
                    "That is for one feature, and there are 20.": 0.05 * 52,
                    "That is for one week.": 1,
                    "That is the number of tests. Only some give an alert.": 20 * 52,
                    "That counts weeks with an alert. A week can have several.": (
                        52 * (1 - 0.95**20)
                    ),
                },
            ),
        },
        explanation="Many checks give many false alerts, even when each check is correct.",
    ),
    "report_without_labels": Choice(
        "b",
        explanation="Unchanged inputs cannot rule out concept shift.",
        known_errors={
            "a": "Which of the three futures of the 100 calls left the features unchanged?",
            "c": "That AUC belongs to the domain classifier. What does it try to predict?",
            "d": "A model's own predictions hold no news about who repays.",
        },
    ),
}
