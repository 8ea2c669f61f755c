from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "99.9% 80% 99% 0% 100% 0.2 50% 0.86 0.52 0.83 0.24 0.50 0.33 30% 51%"


def check_claims(n):
    bold_prob, modest_prob = n.forecasts.values()
    has_same_auc = n.summary(n.y_true, bold_prob)["AUC"] == n.summary(n.y_true, modest_prob)["AUC"]
    yield (
        "the same F1 and the same AUC",
        has_same_auc and all((bold_prob > 0.5) == (modest_prob > 0.5)),
    )
    losses = n.case_loss(n.y_true, bold_prob)
    yield (
        "That is the **class-weighted log loss**",
        min(n.weighted)
        == approx(n.metrics.log_loss(n.rare, [0.5] * 1000, sample_weight=n.weights)),
    )
    yield "The average loss is", losses.mean() == approx(n.metrics.log_loss(n.y_true, bold_prob))
    yield "costs the bold forecaster 4.61", rounds_to(losses[-1], "4.61")
    yield "more than the modest one loses", losses[-1] > n.case_loss(n.y_true, modest_prob).sum()
    confident_prob, uncertain_prob = n.np.array(
        [[0.99, 0.49, 0.01, 0.01], [0.51, 0.51, 0.49, 0.49]]
    )
    has_lower_loss = n.my_log_loss(n.four, confident_prob) < n.my_log_loss(n.four, uncertain_prob)
    yield (
        "a lower log loss need not mean a higher accuracy",
        has_lower_loss and any((confident_prob >= 0.5) != n.four),
    )
    yield "just ahead", 0 < n.brier(n.y_true, modest_prob) - n.brier(n.y_true, bold_prob) < 0.003
    best_constant, best_weighted_constant = n.constants[n.np.argmin([n.plain, n.weighted], axis=1)]
    yield "The best constant is the prevalence itself", best_constant == approx(n.rare.mean())
    yield "The weighted loss wants us to say 50%", best_weighted_constant == 0.5
    baselines = n.baseline_log_loss(0.5), n.baseline_log_loss(0.01)
    yield "0.693 for balanced classes and 0.056 at 1%", rounds_to(baselines, "0.693", "0.056")
    yield "AUC sees no difference", n.np.ptp(n.simulated["AUC"].iloc[:3]) < 1e-6
    yield (
        "Both losses prefer the calibrated",
        set(n.simulated.iloc[:, 1:].idxmin()) == {"calibrated"},
    )
    yield (
        "punishes overconfidence hardest",
        n.simulated["log loss"].iloc[:3].idxmax() == "overconfident",
    )
    yield "about equally bad", n.np.ptp(n.simulated["Brier"].iloc[1:3]) < 0.012
    highest_forecasts = n.days.nlargest(1000, "forecast").mean()
    yield (
        "almost certain, and yet",
        highest_forecasts["forecast"] > 0.97 > highest_forecasts["rained"] + 0.05,
    )
    yield "its probabilities are too high", n.before.mean() > n.y_test.mean() + 0.08
    calibration_errors = [abs(prob.mean() - n.y_test.mean()) for prob in (n.before, n.after)]
    yield (
        "Recalibrating brings most of the curve back",
        calibration_errors[1] < calibration_errors[0] / 3,
    )
    metric_change = n.repair.loc["recalibrated"] - n.repair.loc["class-weighted"]
    yield "both losses are lower", metric_change["log loss"] < 0 > metric_change["Brier"]
    yield "the AUC has not moved", abs(metric_change["AUC"]) < 1e-4
    yield "adds the same amount, 0.69", rounds_to(n.case_loss(1, 0.2) - n.case_loss(1, 0.4), "0.69")
    yield "It is 0.9, the share of days on which she is right", n.confidence == 0.9
    loss = n.repair["log loss"]
    yield "the weights were the cause", loss["never weighted"] < loss["class-weighted"]
    relative_loss_reduction = 1 - n.repair["log loss"]["recalibrated"] / n.baseline_log_loss(
        n.y_test.mean()
    )
    yield (
        "that a model saves",
        n.metrics.d2_log_loss_score(n.y_test, n.after) == approx(relative_loss_reduction),
    )
    mean_biases = [y_prob.mean() - n.rained.mean() for y_prob in n.warped.values()]
    yield "both have the right average", max(map(abs, mean_biases)) < 0.02
