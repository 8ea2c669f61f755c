"""The spam case."""

from metricwise.exercises.exercise_types import Choice, Function, Number

EXERCISES = {
    "costly_false_positives": Choice(
        "d",
        explanation="False positives pull down precision, and leave recall untouched.",
        known_errors={
            "a": "Noise is not the trouble. Think of the filter with the highest possible recall.",
            "b": "A false positive is a legitimate email that is lost, so it really is costly.",
            "c": "Accuracy counts both errors alike, and here they do not cost the same.",
        },
    ),
    "recall_above_floor": Number(
        5 / 6,
        decimals=2,
        hint="Work out the precision after each of the ten emails, not only the first few.",
        explanation="Precision dips and recovers, so every threshold has to be tried.",
        known_errors={
            "That is his answer. What happens to precision if you keep going?": 1 / 3,
            "That meets the floor, but one more email is better still.": 4 / 6,
            "To reach the last spam you must flag nine emails. What is the precision then?": 1,
            "The top four miss the floor, and recall is a share of the six spams.": 0.5,
        },
    ),
    "precision_for_inbox": Function(
        expected=lambda spam_share: 0.9 * spam_share / (0.9 * spam_share + 0.01 * (1 - spam_share)),
        cases=[(0.4,), (0.05,), (0.9,), (0.01,)],
        hint="Imagine 1,000 emails. How many spams are flagged, and how many legitimate ones?",
        explanation="The same filter keeps its promise in one inbox and breaks it in another.",
        known_errors={
            "That holds only when half the mail is spam. Weight each rate by its class's share.": (
                lambda spam_share: 0.9 / 0.91
            ),
            "The false positive rate is a share of the legitimate mail, not of all the mail.": (
                lambda spam_share: 0.9 * spam_share / (0.9 * spam_share + 0.01)
            ),
            "That is the accuracy. Precision looks only at the flagged emails.": (
                lambda spam_share: 0.9 * spam_share + 0.99 * (1 - spam_share)
            ),
        },
    ),
    "broken_floor": Choice(
        "a",
        explanation="Rows that were used to choose a threshold cannot also test it.",
        known_errors={
            "b": "Then the test set would have chosen the threshold. What is left to test it?",
            "c": "The threshold was chosen to reach that figure. Does it predict new mail?",
        },
    ),
}
