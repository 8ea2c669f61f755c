from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "20 80% 0.82 0.80 19 200"


def check_claims(n):
    f1 = n.averages["f1"]
    yield "its F1 is 0.89", rounds_to(f1["micro"], "0.89")
    yield "says 0.78", rounds_to(f1["macro"], "0.78")
    yield "300 made-up messages", n.matrix.sum() == 300
    yield "Ten normal messages were called urgent", n.matrix[1, 0] == 10
    yield "Three urgent ones were called spam", n.matrix[0, 2] == 3
    yield (
        "0.55 for urgent, 0.83 for normal and 0.96",
        rounds_to(n.scores["f1"], "0.55", "0.83", "0.96"),
    )
    sklearn_scores = n.metrics.precision_recall_fscore_support
    for average, actual in n.averages.iterrows():
        expected = sklearn_scores(n.y_true, n.y_pred, average=average)[:3]
        yield "To check against scikit-learn", tuple(actual) == approx(expected)
    accuracy = approx(n.metrics.accuracy_score(n.y_true, n.y_pred))
    yield "all the same number, and it is the accuracy", all(value == accuracy for value in n.micro)
    yield "Weighted recall also equals", n.weighted["recall"] == accuracy
    pooled = n.pooled.loc["micro"]
    yield "62/94 and micro recall is 62/74", tuple(pooled[:2]) == approx((62 / 94, 62 / 74))
    yield (
        "is 0.738",
        rounds_to(2 / (94 / 62 + 74 / 62), "0.738") and rounds_to(pooled["f1"], "0.738"),
    )
    two_class_precision = sklearn_scores(
        n.y_true, n.y_pred, labels=["urgent", "normal"], average="micro"
    )[0]
    yield "That is 0.757", rounds_to((two_class_precision, n.pooled_precision), "0.757", "0.757")
    f1_of_means = 2 / (1 / n.precision + 1 / n.recall)
    yield "0.567 against 0.698", rounds_to((n.mean_of_f1, f1_of_means), "0.567", "0.698")
    plain, weighted = (report["estimate"] for report in n.reports.values())
    metric_change = weighted - plain
    recall_shifted = (
        metric_change["recall[long]"] + metric_change["recall[moderate]"]
        > 0
        > metric_change["recall[very fast]"]
    )
    yield "Weights move recall from the large classes to the small ones", recall_shifted
    report = n.reports["plain"].loc[n.rows]
    widest_interval_metrics = set((report["high"] - report["low"]).nlargest(2).index)
    yield (
        "The small classes have the widest intervals",
        widest_interval_metrics == {"f1[long]", "f1[moderate]"},
    )
    yield (
        "that lead shrinks or is gone",
        metric_change["recall_macro"] > metric_change["accuracy"] + 0.03,
    )
    yield (
        "The two formulas are the same",
        n.loss.mean() == approx(n.metrics.log_loss(n.y_test, n.y_prob)),
    )
    yield "which is *sorted*", list(n.plain.classes_) == sorted(n.speeds)
    baseline = -n.np.log(n.y_test.map(n.base_rates)).mean()
    yield "The model beats the baseline", n.loss.mean() < baseline
    very_fast = n.by_class.loc["very fast"]
    yield "are half of the rows", rounds_to(very_fast["share of the rows"], "0.5")
    yield (
        "Moderate and long jobs have higher losses",
        n.by_class["mean loss"].iloc[2:].min() > 1.15 * n.loss.mean(),
    )
    auc = n.aucs["estimate"].astype(float)
    yield "The middle classes are the hardest", set(auc.nsmallest(2).index) == {"fast", "moderate"}
    yield "a high AUC and a much lower F1", auc["long"] > 0.9 > plain["f1[long]"] + 0.1
    yield "On accuracy the plain model leads", metric_change["accuracy"] < 0
    difference = n.paired.loc["recall_macro", "difference"]
    yield "`a` is the class-weighted model", difference == approx(metric_change["recall_macro"])
    yield "12 false alarms and 8 misses", n.counts.loc["urgent", ["fp", "fn"]].tolist() == [12, 8]
    long_job_share = n.y_test.eq("long").mean()
    yield (
        "to predict that class for every job",
        report.loc["f1[long]", "baseline"] == approx(2 * long_job_share / (1 + long_job_share)),
    )
    loss_reduction = n.by_class["baseline loss"] - n.by_class["mean loss"]
    yield "has learned most about the long jobs", loss_reduction.idxmax() == "long"
    yield "and many are missed", plain["recall[long]"] < min(0.75, plain["precision[long]"] + 0.1)
    yield (
        "so has the majority baseline",
        report.loc["f1_micro", "baseline"] == n.by_class.iloc[0, 0],
    )
    misordered_loss = n.metrics.log_loss(n.y_test, n.y_prob[n.speeds])
    yield "metrics ignore such names", misordered_loss > 2 * n.loss.mean()
