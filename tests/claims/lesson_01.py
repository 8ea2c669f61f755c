from . import rounds_to

GIVEN_NUMBERS = "18 22 100 99 1,000 200 80 20 98 24 76 50%"


def check_claims(n):
    yield "Top row: TN 4, FP 2. Bottom row: FN 1, TP 3.", n.matrix.tolist() == [[4, 2], [1, 3]]
    yield "The same four numbers are there", n.matrix.ravel().tolist() == [n.tn, n.fp, n.fn, n.tp]
    yield "seven right out of ten", n.accuracy(n.tp, n.fp, n.fn, n.tn) == 0.7
    yield (
        '0.43% of the words are "money", and it is spam',
        list(n.emails.loc[1, ["money", "type"]]) == [0.43, "spam"],
    )
    emails = n.emails.drop(columns="type"), n.emails["type"] == "spam"
    # Overall accuracy is the weighted mean of the training and test accuracies.
    training_accuracy = (n.tree.score(*emails) - n.test_share * n.spam_accuracy) / (
        1 - n.test_share
    )
    yield "It is almost perfect there", training_accuracy > 0.995
    yield "Most emails are on the diagonal", 0.85 < n.spam_accuracy < 0.96
    yield "It is right 99% of the time", n.accuracy_score(n.animals, ["dog"] * 100) == 0.99
    yield "is 99.8% accurate", n.accuracy(tp=0, fp=0, fn=2, tn=998) == 0.998
    overall_accuracy = n.accuracy_score(emails[1], n.tree.predict(emails[0]))
    yield "it returns the accuracy", n.tree.score(*emails) == overall_accuracy
    yield "Calling every email legitimate scores about 60%", rounds_to(n.spam_baseline, "60%")
    yield "Well over 90%", n.covid_accuracy > 0.93
    yield "Only the spam filter beats doing nothing", n.spam_accuracy > n.spam_baseline + 0.2
    yield "level with its baseline", abs(n.covid_accuracy - n.covid_baseline) < 0.002
    yield "and it is empty", n.covid_matrix[:, 1].sum() == 0
    test_accuracies = n.accuracy(80, 2, 20, 98), n.accuracy(98, 24, 2, 76)
    yield (
        "The first test is 89% accurate and the second 87%",
        rounds_to(test_accuracies, "89%", "87%"),
    )
    digits_accuracy = n.digits.trace() / n.digits.sum()
    yield (
        "Accuracy is the sum of the diagonal",
        digits_accuracy == n.accuracy_score(n.y_test, n.y_pred),
    )
    yield (
        "This tree is less accurate than the COVID model",
        0.7 < digits_accuracy < n.covid_accuracy,
    )
    yield "only one digit in ten", rounds_to(n.majority_baseline(n.y_test), "0.1")
