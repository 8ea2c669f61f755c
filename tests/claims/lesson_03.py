from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "0.75 75% 0.5 0.93 5% 1% 0.01 0.3 0.94 0.35 0.99 0.89 0.60 0.87 60% 35% 0.96"


def check_claims(n):
    auc = n.metrics.roc_auc_score
    team_operating_points = n.curve.loc[[0.85, 0.4]].to_numpy().tolist()
    yield (
        "first team put it at 0.85, and the second at 0.4",
        team_operating_points == [[0, 0.5], [0.5, 1]],
    )
    yield "No line is perfect", (n.curve["tpr"] - n.curve["fpr"]).max() < 1
    yield "finds the same points", approx(n.np.array([n.fpr, n.tpr])) == n.curve.to_numpy().T
    pairwise_auc = n.auc_from_pairs(n.y_true, n.y_score)
    yield "20 of 24 pairs", pairwise_auc == approx(20 / 24) == auc(n.y_true, n.y_score)
    yield "20/24 is 0.833", rounds_to(n.np.trapezoid(n.tpr, n.fpr), "0.833")
    yield "Cubing keeps the order", auc(n.y_true, n.y_score**3) == approx(pairwise_auc)
    yield "Reversing gives one minus the AUC", auc(n.y_true, -n.y_score) == approx(1 - pairwise_auc)
    balanced_accuracy = n.metrics.balanced_accuracy_score(n.y_true, n.y_pred)
    yield "is just balanced accuracy", auc(n.y_true, n.y_pred) == approx(balanced_accuracy)
    best_models = n.comparison.idxmax(axis="columns").tolist()[1:]
    yield (
        "Sales words lead on the left, work words on",
        best_models == ["sales words", "work words"],
    )
    yield "Would you give up that share of your mail?", n.result["fpr"] > 0.025
    yield (
        "about 420 spams and 630 legitimate emails",
        list(n.np.bincount(n.y_valid).round(-1)) == [630, 420],
    )
    yield "a missed spam is *worse* than a lost email", n.y_valid.mean() < 0.5
    precision_increases = n.small["precision"].diff() > 0
    yield "it jumps back up", n.small.loc[precision_increases, "threshold"].tolist() == [0.7, 0.4]
    mean_precision_at_positives = n.small["precision"].iloc[1:][n.y_true == 1].mean()
    average_precision = n.metrics.average_precision_score
    yield (
        "the mean precision at the four spams",
        mean_precision_at_positives == approx(average_precision(n.y_true, n.y_score)),
    )
    high_prevalence, low_prevalence = n.inboxes.values()
    yield "The AUC has not moved at all", auc(*high_prevalence) == approx(auc(*low_prevalence))
    yield (
        "the average precision has",
        average_precision(*low_prevalence) < average_precision(*high_prevalence) - 0.1,
    )
    precision, recall, _ = n.metrics.precision_recall_curve([1] * 5 + [0] * 95, [0.5] * 100)
    yield "an average precision of 0.525", rounds_to(n.metrics.auc(recall, precision), "0.525")
    yield "It is 0.05, the prevalence", rounds_to(n.true_ap, "0.05")
    y_true, y_pred = n.np.repeat([[1, 1], [1, 0], [0, 0], [0, 1]], [60, 40, 96, 4], axis=0).T
    yield "the balanced accuracy, 0.78", auc(y_true, y_pred) == approx(n.results["second"])
    yield "and gets 0.07", rounds_to(n.results["first"], "0.07")
    yield "Capital letters lead at neither end", "capitals" not in best_models
