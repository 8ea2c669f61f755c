from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = """
    5,400 94% 20 0.5 500 99% 50 40,000 5,000 400 30% 2% 85% 40 2,000 0.80 0.75 4,000 95% 93% 6%
    0.81 11 12
"""


def check_claims(n):
    prevalence, selection_rate = n.y_true.mean(), n.np.mean(n.y_prob >= 0.5)
    baseline = n.reports["as it is"]["baseline"]
    formulas = {
        "the share of the largest class": ("accuracy", max(prevalence, 1 - prevalence)),
        "TP / (TP + FP) | 0 to 1 | *prev*": ("precision", prevalence),
        "TP / (TP + FN) | 0 to 1 | *flagged*": ("recall", selection_rate),
        "(TN + FP) | 0 to 1 | 1 ": ("specificity", 1 - selection_rate),
        "over recall | 0 to 1 | *prev*": ("average_precision", prevalence),
        "the loss for always predicting *prev*": (
            "log_loss",
            n.stats.entropy([prevalence, 1 - prevalence]),
        ),
        "(best) to 1 | *prev* ": ("brier", prevalence * (1 - prevalence)),
    }
    for quote, (metric, value) in formulas.items():
        yield quote, baseline[metric] == approx(value)
    yield "We simulate a calibrated model", abs(n.y_prob.mean() - prevalence) < 0.015
    yield "No metric notices all three changes", not n.moved.all(axis="columns").any()
    yield "The first seven metrics", n.moved["lower threshold"].tolist() == [True] * 7 + [False] * 4
    yield (
        "Only the two losses judge",
        n.moved["underconfident"].tolist() == [False] * 9 + [True] * 2,
    )
    invariant_metrics = set(n.moved.index[~n.moved["rarer positives"]])
    expected = {"recall", "specificity", "balanced_accuracy", "roc_auc"}
    yield (
        "Recall, specificity, balanced accuracy and ROC AUC are built",
        invariant_metrics == expected,
    )
    exceeds_baseline = (n.headline["estimate"] > n.headline["baseline"]).tolist()
    yield "and the Brier score below its own", exceeds_baseline == [True, True, True, False]
    y_true, old_pred, new_pred = n.np.repeat(
        [[1, 1, 1], [1, 0, 1], [1, 0, 0], [0, 0, 0]], [30, 2, 8, 60], 0
    ).T
    yield (
        "it could easily be luck",
        n.mw.compare(y_true, new_pred, old_pred).loc["recall", "p_value"] > 0.2,
    )
    yield (
        "the score for flagging every case",
        baseline["f1"] == approx(2 * prevalence / (1 + prevalence)),
    )
    before, after = (n.reports[name].iloc[-2:] for name in ("as it is", "rarer positives"))
    loss_ratio = after[["estimate", "baseline"]] / before[["estimate", "baseline"]]
    yield "both losses have *fallen*", all(loss_ratio["estimate"] < 1)
    yield "does not show, fell further", all(loss_ratio["baseline"] < loss_ratio["estimate"])
    yield "as low as a half", rounds_to(n.stats.binomtest(7, 8).proportion_ci().low, "0.5")
    verdict_quote = (
        "probability is 0.2 or more. That costs 278 where the best rule without a model costs 804"
    )
    yield verdict_quote, list(n.verdict.values())[:3] == [0.2, 278, 804]
    yield "at least 78%", rounds_to(n.verdict["lowest true recall"], "78%")
    predictive_distribution = n.stats.betabinom(20, n.tp + 0.5, n.fn + 0.5)
    yield "as few as 13", predictive_distribution.ppf(0.025) == 13
