from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "4.44 1.11 20 0.5 0.9 0.45"


def check_claims(n):
    tp, fp, fn, tn = n.tp, n.fp, n.fn, n.tn
    precision_recall_accuracy = n.precision(tp, fp), n.recall(tp, fn), (tp + tn) / 20
    yield "Can you find 75%, 60% and 85%", rounds_to(precision_recall_accuracy, "75%", "60%", "85%")
    yield "17 parcels out of 20", tp + tn == 17
    yield "Top row: TN 14, FP 1. Bottom row: FN 2, TP 3.", (tn, fp, fn, tp) == (14, 1, 2, 3)
    extremes = n.extremes
    yield (
        "Flag everything and recall is perfect",
        extremes.loc["barks at everything", "recall"] == 1,
    )
    yield "surest case and precision is perfect", extremes.iloc[2]["precision"] == 1
    yield "nothing and specificity is perfect", extremes.loc["never barks", "specificity"] == 1
    yield "0 out of 0, which is undefined", extremes.isna().loc["never barks", "precision"]
    means = extremes[["precision", "recall"]].mean(axis="columns").iloc[[1, 0]]
    yield "everything 0.625, not far behind our dog's 0.675", rounds_to(means, "0.625", "0.675")
    yield (
        "their *harmonic* mean",
        n.f1(*precision_recall_accuracy[:2]) == approx(n.metrics.f1_score(n.y_true, n.y_pred)),
    )
    f_beta_scores = [n.f_beta(tp, fp, fn, beta) for beta in (0.5, 1, 2)]
    sklearn_scores = [n.metrics.fbeta_score(n.y_true, n.y_pred, beta=beta) for beta in (0.5, 1, 2)]
    yield (
        "its score drops as",
        f_beta_scores == sorted(f_beta_scores, reverse=True) == approx(sklearn_scores),
    )
    lesson_scores = n.balanced, n.mcc
    yield "it is the correlation", n.mcc == approx(n.np.corrcoef(n.y_true, n.y_pred)[0, 1])
    yield (
        "The first row agrees with our own calculation",
        tuple(n.renamed.iloc[0, 1:]) == approx(lesson_scores),
    )
    yield "Only F1 moves", tuple(n.renamed.iloc[1, 1:]) == approx(lesson_scores)
    yield "from 0.67 to 0.90", rounds_to(n.renamed["F1"], "0.67", "0.90")
    best_model = n.results.idxmax(axis="columns")
    yield "Neither model wins everything", best_model.nunique() == 2
    yield (
        "gains recall, and loses precision",
        (best_model["recall"], best_model["precision"]) == ("eager", "cautious"),
    )
    f1 = n.shown.loc["F1"]
    yield "Both are well above the baseline on F1", f1.iloc[:2].min() > 2 * f1.iloc[2]
    yield "The recall is 0.3,", rounds_to(n.hidden_recall, "0.3")
    f1_with_extra_error = n.f_beta(tp - 1, fp, fn + 1, 1), n.f_beta(tp, fp + 1, fn, 1)
    yield "from 0.67 to 0.50", rounds_to(f1_with_extra_error[0], "0.50")
    yield "take it only to 0.60", rounds_to(f1_with_extra_error[1], "0.60")
    yield "or 3.33", rounds_to(1 / n.hidden_recall, "3.33")
