from . import rounds_to

GIVEN_NUMBERS = (
    "0.5 1,000 100 90% 95% 10,000 99% 80% 41% 65% 0.40 0.31 0.22 0.12 0.09 0.07 0.05 0.03 0.02"
)


def check_claims(n):
    example_metrics = n.ten
    yield "No misses, one miss, three misses", example_metrics["misses"].tolist() == [0, 1, 3]
    yield "each miss takes off a fifth", example_metrics["recall"].tolist() == [1, 0.8, 0.4]
    yield (
        "Accuracy prefers B, and cannot tell A from C",
        example_metrics["accuracy"].tolist() == [0.7, 0.8, 0.7],
    )
    yield "Precision prefers C", example_metrics["precision"].idxmax() == "Model C"
    subjects_by_split = [
        set(n.tests["subject_id"].iloc[rows]) for rows in (n.train, n.valid, n.test)
    ]
    yield (
        "we split the *people*",
        sum(map(len, subjects_by_split)) == n.tests["subject_id"].nunique(),
    )
    yield "so it stays out", not {"ct_result", "pan_day", "age"} & set(n.X)
    yield (
        "well above the 0.5 of guessing",
        n.metrics.roc_auc_score(n.y[n.valid], n.valid_prob) > 0.6,
    )
    yield "It finds almost none", n.metrics.recall_score(n.y[n.valid], n.valid_prob >= 0.5) < 0.12
    yield "about one test in eighteen", round(1 / n.y.mean()) == 18
    yield "That is nowhere near 0.5", n.threshold < 0.15
    isolated_at_50_recall, isolated_at_95_recall = (
        n.table.loc[n.table["recall"] >= recall, "isolated"].min() for recall in (0.5, 0.95)
    )
    yield (
        "The curve flattens",
        (isolated_at_95_recall - isolated_at_50_recall) / 0.45 > 1.4 * isolated_at_50_recall / 0.5,
    )
    yield "false alarms far outnumber the infections found", n.fp > 3 * n.tp
    school_class_counts = n.school["fp"] + n.school["tn"], n.school["tp"] + n.school["fn"]
    yield "990 of them and only 10 infected", school_class_counts == (990, 10)
    precision = n.frequencies["precision"]
    break_even_counts = n.expected_counts(n.even, n.sensitivity, n.specificity)
    yield (
        "more likely right than wrong",
        abs(break_even_counts["tp"] - break_even_counts["fp"]) < 1e-9,
    )
    prevalence = n.frequencies["prevalence"]
    bayes_precision = (
        n.sensitivity
        * prevalence
        / (n.sensitivity * prevalence + (1 - n.specificity) * (1 - prevalence))
    )
    yield "What we did by counting is", n.np.allclose(precision, bayes_precision)
    yield "always raises the chance of infection", all(precision > n.frequencies["prevalence"])
    npv = [
        n.negative_predictive_value(prevalence, n.sensitivity, n.specificity)
        for prevalence in (0.01, 0.4)
    ]
    yield "very reassuring at the school, and less so", 0.99 < npv[0] > npv[1]
    single_test_precision = 100 * 0.9 / (100 * 0.9 + 9900 * 0.05)
    yield (
        "About 0.77, up from 0.15",
        rounds_to((n.twice_positive, single_test_precision), "0.77", "0.15"),
    )
    yield "falls to 81%", rounds_to(n.infected / 100, "81%")
    table = n.mw.threshold_table(
        [1, 0, 1, 1, 0, 0, 1, 0, 1, 0], [40, 31, 22, 15, 12, 9, 7, 5, 3, 2]
    )
    proposed_row, correct_row = table.iloc[4], table[table["recall"] >= 0.65].iloc[0]
    yield (
        "His threshold finds three of the five",
        (proposed_row["threshold"], proposed_row["tp"]) == (15, 3),
    )
    expected_rule = {
        "threshold": correct_row["threshold"] / 100,
        "isolated": correct_row["tp"] + correct_row["fp"],
    }
    yield (
        "isolating three more people",
        n.rule == expected_rule and expected_rule["isolated"] == 4 + 3,
    )
