from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "200 0.02 98% 0.5 30"


def check_claims(n):
    yield (
        "right a third of the time",
        n.exact_match == n.metrics.accuracy_score(n.Y_true, n.Y_pred) == 1 / 3,
    )
    yield "right 83% of the time", rounds_to(1 - n.metrics.hamming_loss(n.Y_true, n.Y_pred), "83%")
    yield (
        "Four wrong cells, in four different films",
        n.wrong.sum(axis=1).tolist() == [1, 0, 1, 1, 1, 0],
    )
    yield "six labels found", n.shared.sum() == 6
    yield "20 of the 24 *cells* are right", n.hamming_loss == approx(4 / 24)
    yield "only 9 cells of the 24", n.Y_true.to_numpy().sum() == 9
    yield "That is 0.015", n.loss_of_silence == 0.015
    yield "the zombie date gets its two thirds", n.by_film.loc["zombie date", "Jaccard"] == 2 / 3
    yield "its score is 0 out of 0", n.either["nature film"] == 0
    f1_by_average = {
        name: n.np.nanmean(n.f1(n.Y_true, n.Y_pred, axis)) for name, axis in n.directions.items()
    }
    for name, value in f1_by_average.items():
        expected = n.metrics.f1_score(n.Y_true, n.Y_pred, average=name, zero_division=n.np.nan)
        yield "F1 can be averaged in three directions", value == approx(expected)
    yield "Micro is the highest", max(f1_by_average, key=f1_by_average.get) == "micro"
    yield (
        "103 measurements, and at least one of 14",
        (n.X.shape[1], n.Y.shape[1], n.Y.sum(axis=1).min()) == (103, 14, 1),
    )
    rare_labels = n.by_label.iloc[:7]
    yield "The rarer ones sit near zero", rare_labels["threshold 0.5"].median() < 0.1
    f1_gain = rare_labels["own thresholds"].mean() - rare_labels["threshold 0.5"].mean()
    yield "Their own thresholds lift the rarer labels", f1_gain > 0.1
    yield "The interval is above zero", n.low > 0
    yield "But it is small", n.high < 0.11
    comedy_f1, cop_film_f1 = n.f1(n.Y_true, n.Y_pred, 0)[1], n.f1(n.Y_true, n.Y_pred, 1)[0]
    yield "which makes 4/5", comedy_f1 == 4 / 5
    yield "which makes 2/3", cop_film_f1 == 2 / 3
    results = n.results.mul([1, 1, -1], axis="index")  # Negate the loss: higher is better.
    baseline, default_threshold, tuned_thresholds = (column for _, column in results.items())
    yield (
        "It wins on exact match, and narrowly on Hamming loss",
        all(default_threshold[1:] > baseline[1:]),
    )
    yield "it loses to tagging everything", default_threshold["macro F1"] < baseline["macro F1"]
    yield "Macro F1 is now above its baseline", tuned_thresholds["macro F1"] > baseline["macro F1"]
    yield "Both get *worse*", all(tuned_thresholds[1:] < default_threshold[1:])
    constant_scores = n.pd.DataFrame(
        {name: n.summary(labels) for name, labels in n.constants.items()}
    )
    best_constant = constant_scores.mul([1, 1, -1], axis="index").idxmax(axis="columns")
    yield "each metric has its own best choice", all(best_constant == best_constant.index)
    rarest_label = n.by_label.iloc[0]
    yield "little better than picking genes at random", rarest_label["own thresholds"] < 0.2
