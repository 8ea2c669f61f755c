from pathlib import Path

from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "15 50 85 35.7 42 78% 50% 0.79 15% 100 79 21 60 0.80 0.86 95%"

# The published row, and the range of F1 over 30 seeds for SMOTE.
PUBLISHED_RESULTS = {
    "regression, SMOTE": ("| 0.387 | 0.768 | 0.783 | 0.515 | 0.826 |", 0.488, 0.535),
    "tree, SMOTE": ("| 0.562 | 0.688 | 0.873 | 0.619 | 0.797 |", 0.611, 0.679),
    "XGBoost, SMOTE": ("| 0.881 | 0.768 | 0.950 | 0.821 | 0.918 |", 0.791, 0.840),
}


def check_claims(n):
    if n.seed == 42:
        yield from check_reproduction(n)
    yield "about one customer in seven", round(1 / n.y.mean()) == 7
    yield "Doing nothing scores 85%", int(100 * (1 - n.y.mean())) == 85
    yield "the first 3,333 rows", (len(n.y), n.y.sum(), n.X.shape[1]) == (3333, 483, 73)
    plain, smote, tree, boosted = (row for _, row in n.comparison.iterrows())
    yield (
        "within a few points of doing nothing",
        abs(plain["accuracy"] - 1 + n.y_test.mean()) < 0.04,
    )
    yield "misses most of the churners", plain["recall"] < 0.4
    yield "who stay for every churner", 1 / n.y_train.mean() - 1 > 5
    yield "until the classes are equal", n.y_smote.mean() == 0.5
    metric_change = smote - plain
    yield "Recall rises a long way", metric_change["recall"] > 0.3
    yield "Precision and accuracy fall", metric_change["precision"] < 0 > metric_change["accuracy"]
    yield "F1 is higher than before", metric_change["f1"] > 0
    (training_precision, weighted_precision), (original_precision, test_precision) = (
        pair.values() for pair in n.precisions.values()
    )
    yield "about twice as high on the training set", 1.7 < training_precision / test_precision < 2.9
    yield (
        "the gap almost vanishes",
        max(abs(training_precision - weighted_precision), abs(original_precision - test_precision))
        < 0.3 * (training_precision - test_precision),
    )
    yield (
        "23.7 out of 59.4, or 0.40",
        rounds_to((n.precision_at(0.79, 0.15), 23.7 / 59.4), "0.40", "0.40"),
    )
    yield "The tree is perfect", n.tree.score(n.X_smote, n.y_smote) == 1
    yield "far from perfect on the test set", tree["recall"] < 0.9
    yield (
        "perfect on the training set, or very nearly",
        n.boosted.score(n.X_smote, n.y_smote) > 0.999,
    )
    yield "XGBoost wins", n.comparison["f1"].idxmax() == "XGBoost, SMOTE"
    yield "XGBoost has the most area", n.comparison["roc_auc"].idxmax() == "XGBoost, SMOTE"
    baseline_f1 = n.metrics.f1_score(n.y_test, [1] * len(n.y_test))
    yield "everyone, gets an F1 of about 0.25", abs(baseline_f1 - 0.25) < 0.05
    yield "do not be too impressed", plain["f1"] < baseline_f1 + 0.2
    yield "XGBoost leads by a wide margin", boosted["f1"] > tree["f1"] + 0.05
    yield "its only scores are 0 and 1", set(n.tree_prob) == {0, 1}
    yield "does not measure a ranking", tree["roc_auc"] == approx(tree["balanced_accuracy"])
    yield "XGBoost finds most of the churners", boosted["recall"] > 0.6
    if n.figure_folder:
        yield "get the four figures as files", len(list(Path(n.figure_folder).glob("*.png"))) == 4


def check_reproduction(n):
    split_counts = len(n.y_train), n.y_train.sum(), len(n.y_test), n.y_test.sum(), n.y_smote.sum()
    yield "The study did not stratify its split", split_counts == (2499, 358, 834, 125, 2141)
    matrix = n.metrics.confusion_matrix(n.y_test, n.plain.predict(n.X_test))
    yield "our first row matches it exactly", matrix.tolist() == [[687, 22], [97, 28]]
    first_row = n.comparison.iloc[0][["precision", "recall", "accuracy", "f1"]]
    yield "| 0.56 | 0.22 | 0.86 | 0.32 |", rounds_to(first_row, "0.56", "0.22", "0.86", "0.32")
    for name, (row, min_f1, max_f1) in PUBLISHED_RESULTS.items():
        lesson_row, published_auc = n.comparison.loc[name], float(row.split("|")[-2])
        yield (
            row,
            min_f1 - 0.02 <= lesson_row["f1"] <= max_f1 + 0.02
            and abs(lesson_row["roc_auc"] - published_auc) <= 0.05,
        )
