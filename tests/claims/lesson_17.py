from pytest import approx
from support.course import read_lesson

from . import rounds_to

GIVEN_NUMBERS = (
    "50 0.01 20 95% 0.05 5% 1,000 200 50% 1.2 4,000 12,000 0.003 500 2,000 0.86 "
    "0.820 0.838 0.843 0.844 0.740 0.780 0.812"
)


def check_claims(n):
    yield from check_random_variation(n)
    yield from check_t_tests(n)
    yield from check_learning_curves(n)
    yield from check_searches(n)
    yield from check_delong(n)


def check_random_variation(n):
    np = n.np
    models = (n.logistic(seed).fit(n.X_train, n.y_train) for seed in (1, 2))
    yield "this method has no random step", np.array_equal(*(model[-1].coef_ for model in models))
    auc = n.roc_auc_score(n.y_test, n.logistic_prob)
    yield "`a` is logistic regression", n.paired.loc["roc_auc", "a"] == approx(auc)
    yield "Each method wins on some splits", n.by_split.min() < 0 < n.by_split.max()
    yield "the forest's seed moves the difference", np.ptp(n.by_seed) > 0.005
    repeats = n.is_tested.reshape(2, 5, 10)
    yield "it is tested once in each repeat", np.all(repeats.sum(axis=1) == 1)
    is_in_training = (~repeats[0]).astype(int)
    yield (
        "share six of their eight rows",
        np.all(is_in_training @ is_in_training.T == 6 + 2 * np.eye(5)),
    )
    std_by_fold_count = {k: scores.std(ddof=1) for k, scores in n.by_folds.items()}
    yield (
        "It is largest with the most folds",
        max(std_by_fold_count, key=std_by_fold_count.get) == 30,
    )
    yield (
        "the mean changes little",
        np.ptp([scores.mean() for scores in n.by_folds.values()]) < 0.02,
    )


def check_t_tests(n):
    yield "By hand:", n.plain == approx(tuple(n.library.confidence_interval()))
    is_significant = n.is_significant(n.by_luck[:50], n.plain_se(n.by_luck[:50]))
    scipy_p_values = n.stats.ttest_rel(n.twin_scores[:50, :, 0], n.twin_scores[:50, :, 1]).pvalue
    yield (
        "below 0.05 exactly when this interval leaves out zero",
        all(is_significant == (scipy_p_values < 0.05)),
    )
    yield "we *know* are equally good", abs(n.by_luck.mean()) < 0.005
    yield "More than half of the studies find a difference", n.fooled.mean() > 0.5
    yield "Nearly half get a p-value below 0.01", 0.4 < n.np.mean(scipy_p_values < 0.01) < 0.5
    plain, corrected = n.false_alarms["plain t-test"], n.false_alarms["corrected t-test"]
    yield "The more you repeat, the more often", plain.is_monotonic_increasing
    yield "The corrected test stays near 5% or below", corrected.max() < 0.07
    yield "With a single repeat, the plain test also does well here", plain[1] < 0.08
    standard_errors = list(n.standard_errors.values())
    yield "They are 0.424 and 1.086", rounds_to(standard_errors, "0.424", "1.086")
    yield "nearly three plain standard errors", 2.7 < 1.2 / standard_errors[0] < 3
    yield "only about one corrected standard error", round(1.2 / standard_errors[1]) == 1
    yield "28 pairs, so a p-value of 0.01 becomes 0.28", rounds_to(n.bonferroni(0.01, 8), "0.28")


def check_learning_curves(n):
    gains = n.curves.loc[640] - n.curves.loc[320]
    yield "from 320 rows to 640 adds about 0.01 or less", gains.max() < 0.015
    yield "end flat, near an AUC of 0.9", rounds_to(n.curves.loc[640], "0.9", "0.9")
    forest_advantage = n.curves["forest"] - n.curves["logistic regression"]
    yield "With 40 rows the forest is ahead", forest_advantage[40] > 0
    yield "logistic regression catches up", forest_advantage[640] < min(0.003, forest_advantage[40])
    # Read exercise 2's table from the lesson, so that the test covers any edit to it.
    p_gains, q_gains = (n.np.diff(read_table_row(f"Method {name}")) for name in "PQ")
    yield (
        "added 0.001 to P, and 0.026 to Q",
        rounds_to((p_gains[-1], q_gains[-1]), "0.001", "0.026"),
    )
    yield (
        "Q's gains are shrinking slowly",
        all(0.75 < ratio < 1 for ratio in q_gains[1:] / q_gains[:-1]),
    )


def read_table_row(label):
    lines = (line for cell in read_lesson("17").cells for line in cell.source.splitlines())
    [row] = (line for line in lines if line.startswith(f"| {label} |"))
    return [float(value) for value in row.split("|")[2:-1]]


def check_searches(n):
    yield "a fair score for one candidate", abs(n.candidate_scores[:, 0].mean() - 0.5) < 0.005
    yield "They report more than 50%", n.best_scores.mean() > 0.51
    yield "It grows with more candidates", n.best_scores.mean() > compute_best_score_of_half(n)
    small_sample_best_scores = n.five_fold(n.noise, n.rows[:50]).mean(axis=0).max(axis=1)
    yield "and with fewer rows", small_sample_best_scores.mean() > n.best_scores.mean()
    yield "The nested score is right on average", abs(n.nested_scores.mean() - 0.5) < 0.006
    yield "far too high or far too low", n.nested_scores.min() < 0.42 < 0.58 < n.nested_scores.max()
    yield "the winner's curse is small", abs(n.search.best_score_ - n.nested_auc) < 0.02


def compute_best_score_of_half(n):
    """Return the mean best score when the search has only half of the candidates."""
    return n.candidate_scores[:, : n.n_candidates // 2].max(axis=1).mean()


def check_delong(n):
    positives, negatives = n.placements(*n.seven)
    yield "higher than four, three and two of the four", (4 * positives).tolist() == [4, 3, 2]
    auc = approx(n.roc_auc_score(*n.seven))
    yield "The mean of these placements is the AUC", positives.mean() == auc == negatives.mean()
    yield "They agree", n.delong_p == approx(n.paired.loc["roc_auc", "p_value"])
    yield (
        "a more cautious test below 25",
        compute_p_value_excess(n, 24) > 1e-6 > abs(compute_p_value_excess(n, 25)),
    )


def compute_p_value_excess(n, positive_count):
    """Return the relative excess of `compare`'s p-value over DeLong's at `positive_count`."""
    rows = n.np.append(n.np.flatnonzero(n.y_test)[:positive_count], n.np.flatnonzero(n.y_test == 0))
    y_true, score_a = n.y_test[rows], n.logistic_prob[rows]
    score_b = n.X_test[rows, 1]  # Patient age, which ranks the rows differently.
    placement_differences = [
        x - y
        for x, y in zip(n.placements(y_true, score_a), n.placements(y_true, score_b), strict=True)
    ]
    z = placement_differences[0].mean() / n.np.hypot(*map(n.plain_se, placement_differences))
    return (
        n.mw.compare(y_true, score_a, score_b).loc["roc_auc", "p_value"]
        / (2 * n.stats.norm.sf(abs(z)))
        - 1
    )
