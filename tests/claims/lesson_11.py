GIVEN_NUMBERS = "20 500 0.4"


def check_claims(n):
    yield "made 48 errors on its 834 test rows", (n.study_errors, len(n.test)) == (48, 834)
    yield "the first 3,333 customers", sorted([*n.train, *n.test]) == list(range(3333))
    yield "2,499 in the training set", len(n.X_train) == 2499
    yield "1,667 later customers", list(n.later) == list(range(3333, len(n.customers)))
    training_f1, held_out_f1 = n.curve["training folds"], n.curve["held-out folds"]
    yield (
        "Training F1 climbs towards 1",
        training_f1.is_monotonic_increasing and training_f1.max() > 0.98,
    )
    yield "Held-out F1 peaks early, then declines", held_out_f1.iloc[-1] < held_out_f1.max() - 0.01
    yield "both scores are poor", n.curve.loc[1].max() < 0.5
    default_f1 = n.tried.query("max_depth == 6 and learning_rate == 0.3")["f1"].item()
    config = n.study[-1].get_booster().save_config()
    yield (
        "depth 6 and a learning rate of 0.3",
        '"max_depth":"6"' in config and '"eta":"0.3' in config,
    )
    yield "No other cell is much better than that", n.tuned.best_score_ - default_f1 < 0.04
    has_high_day_charge, is_error = n.day > 40, n.wrong
    is_on_diagonal = abs(n.day + n.other - 74) < 2
    error_rate_ratio = (
        is_error[has_high_day_charge & is_on_diagonal].mean()
        / is_error[has_high_day_charge & ~is_on_diagonal].mean()
    )
    yield "the errors line up along a diagonal", error_rate_ratio > 4
    f1_gain = n.improved.best_score_ - n.tuned.best_score_
    yield (
        "far more than the whole search",
        f1_gain > max(0.06, 2 * (n.tuned.best_score_ - default_f1)),
    )
    yield "The errors fall by half", n.test_errors <= n.study_errors / 2
    yield "we make far fewer errors", n.ours < 0.65 * n.theirs
    yield "above zero, so the improvement is unlikely to be luck", n.paired.loc["f1", "low"] > 0
    difference = n.paired["difference"]
    yield "AUC has moved much less", abs(difference["roc_auc"]) < difference["f1"] / 2
    lift_at_50 = n.calls.loc[50, "lift"]
    yield "the **lift**", lift_at_50 == n.lift_at_k(n.y_later, n.y_prob, 50)
    yield "follows the perfect list to over 80%", n.calls.loc[185, "gain"] > 0.8
    yield "and then rises only slowly", n.calls.loc[800, "gain"] < 0.97
    called_indices = n.np.argsort(-n.y_prob, kind="stable")[: n.k]
    expected_profit = (
        n.y_later[called_indices].sum() * n.save_rate * n.customer_value - n.k * n.offer_cost
    )
    yield "Our rule makes", abs(n.profit[n.k] - expected_profit) < 1e-3
    yield "One in ten", n.break_even == 0.1
    groups = n.by_group.astype(float).set_axis(list(n.groups))
    recall, widest_interval_group = groups["estimate"], (groups["high"] - groups["low"]).idxmax()
    yield (
        "finds a larger share of the churners",
        recall["international plan"] > recall["no international plan"],
    )
    smallest_group = min(n.groups, key=lambda name: n.y_later[n.groups[name]].sum())
    yield "the interval is very wide", widest_interval_group == smallest_group == "voice mail"
    expected_features = {"total_day_charge", "number_customer_service_calls"}
    yield "Two groups stand out", set(n.crowded.index[:2]) == expected_features
    yield "people with a high day charge", n.crowded.loc["total_day_charge", "from"] > 38
    full_sample_profit = n.campaign_profit(n.np.arange(len(n.later)))
    yield "go through the whole rule again", abs(full_sample_profit - n.profit[n.k]) < 1e-3
    yield "stop at capacity", n.high <= n.capacity * max(n.payoff - n.offer_cost, 0) + 1e-6
    yield (
        "stops rising at a depth of about 5",
        held_out_f1[4] < held_out_f1.max() < held_out_f1[[5, 6]].max() + 0.02,
    )
    calibration_error = n.oof_bins["churned"] - n.oof_bins["predicted"]
    yield "the second bin churn less often than the model says", calibration_error[1] < -0.03
    max_error_before, max_error_after = (
        (bins["churned"] - bins["predicted"])[bins["customers"] >= 20].abs().max()
        for bins in (n.reliability(n.y_later, n.y_prob), n.later_bins)
    )
    yield "Now the two columns are much closer", max_error_after < max_error_before / 2
    yield "very likely or very unlikely", n.np.mean((n.chance < 0.1) | (n.chance > 0.9)) > 0.97
    yield "voice mail tend to stay", n.clues["number_vmail_messages"] < -0.3
    other_correlations = n.clues.drop("number_vmail_messages")[
        lambda correlation: abs(correlation) > 0.15
    ]
    yield (
        "are all with charges",
        other_correlations.index.str.endswith("charge").all() and other_correlations.min() > 0,
    )
