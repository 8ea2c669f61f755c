"""The capstone."""

from metricwise.exercises.exercise_types import Choice, Number, Parts

_FAULT_OPTIONS = "no baseline", "chosen on test", "too few", "other rows"


def _create_choice(expected: str, hint: str) -> Choice:
    known_errors = {option: hint for option in _FAULT_OPTIONS if option != expected}
    return Choice(expected, explanation="", known_errors=known_errors)


EXERCISES = {
    "turbine_blades": Choice(
        "c",
        explanation="The recall is fixed by the regulator, so compare what it costs.",
        known_errors={
            "a": "Passing every blade would be 99.8% accurate.",
            "b": "Flagging every blade gives perfect recall. What would separate the models?",
            "d": "With cracks this rare, would a threshold of 0.5 find 99% of them?",
        },
    ),
    "fifty_audits": Choice(
        "a",
        explanation="When capacity is fixed, only the top of the list matters.",
        known_errors={
            "b": "That judges the order of all 40,000, nearly all of which nobody will look at.",
            "c": "With only 50 flagged, specificity is almost 1 for any model.",
            "d": "That judges every company's probability, and the office uses none of them.",
        },
    ),
    "empty_seats": Choice(
        "d",
        explanation="Probabilities that are added up have to be calibrated.",
        known_errors={
            "a": "Double every probability. What happens to the AUC, and to the tickets sold?",
            "b": "F1 judges flags, and nobody is flagged.",
            "c": "That needs a threshold, and the airline never applies one.",
        },
    ),
    "closing_accounts": Choice(
        "b",
        explanation=(
            "Put a limit on the costly error, and then do as much good as the limit allows."
        ),
        known_errors={
            "a": "That catches more fake accounts. What protects the real users?",
            "c": "Closing only the single most obvious fake would do that.",
            "d": "When fakes are the minority, J treats a miss as the worse error. Is it?",
        },
    ),
    "bad_loans": Choice(
        "b",
        explanation="The other metrics are for when you do not know the costs.",
        known_errors={
            "a": "F2 favours recall, rightly, but by an amount unrelated to this lender.",
            "c": "MCC treats the two errors alike, and these are far from alike.",
            "d": "Balancing swaps one assumption about costs for another. Here you know the costs.",
        },
    ),
    "two_clinics": Choice(
        "b",
        explanation="Metrics made of shares of one class can be compared across prevalences.",
        known_errors={
            "a": "It would be far lower in the family practice even if the model worked as well.",
            "c": "Its baseline is the prevalence, which differs fifteenfold here.",
            "d": "Where positives are rare, even the base-rate forecast gets a small score.",
        },
    ),
    "forty_languages": Choice(
        "a",
        explanation="A promise to each class calls for a vote for each class.",
        known_errors={
            "b": "Here that is the same as accuracy, and English alone gets 85%.",
            "c": "The weights are the class sizes, so English would have 85% of the vote.",
            "d": "That is a mean over messages, and most of the messages are English.",
        },
    ),
    "left_or_right": Choice(
        "a",
        explanation="Equal costs are the one case in which accuracy is just what you want.",
        known_errors={
            "b": "Why left? The score would change if you picked right, and the cost would not.",
            "c": "That counts only one of the mistakes. Sending every shoe one way maximises it.",
            "d": "That judges a ranking of one class. The belt makes decisions about both.",
        },
    ),
    "rare_papers": Choice(
        "d",
        explanation="It rewards putting the few positives near the top, wherever a reader stops.",
        known_errors={
            "a": "An empty list would be 99.95% accurate.",
            "b": "At an AUC of 0.99, she can meet 20 irrelevant papers for each relevant one.",
            "c": "Readers see the order and never the probabilities.",
        },
    ),
    "the_new_model": Choice(
        "c",
        explanation="Both models met the same rows, so compare them row by row.",
        known_errors={
            "a": "How many positives is that gap, out of 40?",
            "b": "On the same rows, two intervals can overlap when the difference is clear.",
            "d": "That depends on the number of folds, and says nothing of this test set.",
        },
    ),
    "referee_a_report": Parts(
        {
            "first": _create_choice("no baseline", "What would a model that flags nobody score?"),
            "second": _create_choice("chosen on test", "Which rows picked the setting?"),
            "third": _create_choice("too few", "What if just one more child had been missed?"),
            "fourth": _create_choice("other rows", "On whom was the model measured?"),
        },
        explanation="Those four questions catch most of what goes wrong in reports.",
    ),
    "judge_a_model": Parts(
        {
            "threshold": Number(
                0.2,
                hint="Lesson 07 has the formula, in the section on costs.",
                known_errors={
                    "That would be right if the two errors cost the same.": 0.5,
                    "That is one cost over the other. The formula divides by their sum.": 0.25,
                    "A costlier miss should lower the threshold.": 0.8,
                },
            ),
            "cost": Number(
                278,
                hint="Apply your threshold to the probabilities, and price each error.",
                known_errors={
                    "That is the cost of predict, whose threshold is 0.5.": 419,
                    "That counts the errors. A miss costs more than a false alarm.": 182,
                    "You have the two costs the wrong way round.": 632,
                    "That is on the training set.": 816,
                    "With class weights as well, the costs are applied twice.": 352,
                },
            ),
            "baseline cost": Number(
                804,
                hint="With no model, you can flag every test job or none. What does each cost?",
                known_errors={
                    "That flags every job. Is flagging none any cheaper?": 882,
                    "That counts the misses. What does each one cost?": 201,
                },
            ),
            "lowest true recall": Number(
                0.7827,
                decimals=2,
                hint="Give mw.evaluate the probabilities and your threshold, and read the low end.",
                known_errors={
                    "That is the measured recall. The true value could be lower.": 0.841,
                    "That is at the default threshold. Pass yours to mw.evaluate.": 0.431,
                },
            ),
            "promise it": Choice(
                "no",
                explanation="",
                known_errors={
                    "yes": "The interval is about the long run. How much can 20 cases vary?"
                },
            ),
        },
        explanation="A rule, its cost, the baseline and an interval: that is the whole method.",
    ),
}
