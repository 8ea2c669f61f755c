from . import rounds_to

GIVEN_NUMBERS = "20 19 0.8 0.9 0.01 0.95 0.951 0.93 95%"


def check_claims(n):
    accuracies = {n.np.mean(y_pred == n.y_true) for y_pred in n.predictions.values()}
    yield "All three are 80% accurate", accuracies == {0.8}
    false_positives_increase = n.ten["false alarms"].tolist() == [0, 1, 2]
    yield (
        "Precision falls as the false",
        false_positives_increase and n.ten["precision"].is_monotonic_decreasing,
    )
    best_filter = n.ten.idxmax()
    yield "Recall and F1 both prefer C", best_filter["recall"] == best_filter["F1"] == "Filter C"
    yield "agrees with us and prefers A", best_filter["F0.5"] == "Filter A"
    yield "Most emails are easy", n.np.mean(abs(n.valid_prob - 0.5) > 0.4) > 0.8
    yield "5/6 too, or 0.83", rounds_to(n.highest_recall, "0.83")
    validation = n.report.loc["validation set"]
    yield "On the validation set the promise holds", validation["precision"] >= n.precision_floor
    without_margin, with_margin = n.splits.values()
    violation_rates = [
        (splits["precision"] < n.precision_floor).mean() for splits in (without_margin, with_margin)
    ]
    yield "Aiming at the floor breaks the promise often", 0.2 < violation_rates[0] < 0.8
    yield "A margin makes the promise safer", violation_rates[1] < violation_rates[0]
    yield "it lowers the recall", with_margin["recall"].mean() < without_margin["recall"].mean()
    yield "About 40% of these emails are spam", rounds_to(n.y.mean(), "40%")
    inbox_precisions = n.precision_for_inbox(0.4), n.precision_for_inbox(0.05)
    yield "the precision is 0.98, and at 5% it is 0.83", rounds_to(inbox_precisions, "0.98", "0.83")
    yield "never lowers the threshold", n.compared["threshold"].iloc[:3].is_monotonic_increasing
    # Probabilities from a calibrated model that never predicts more than 0.6.
    weak_model_prob = n.np.linspace(0, 0.6, 601)
    expected_tp, expected_fp = weak_model_prob[::-1].cumsum(), (1 - weak_model_prob)[::-1].cumsum()
    expected_counts = {
        "tp": expected_tp,
        "fp": expected_fp,
        "fn": weak_model_prob.sum() - expected_tp,
    }
    yield (
        "even pick a threshold below 0.5",
        weak_model_prob[::-1][n.f_beta(expected_counts, 0.5).argmax()] < 0.5,
    )
