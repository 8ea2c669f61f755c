from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = """
    500 400 78 15 71% 90% 75% 70% 95% 1.96 2,000 25 20 0.80 0.9 0.05 0.8 0.06 0.03 0.15 0.2 80%
    50 200 100
"""


def check_claims(n):
    yield "About one time in seven", round(1 / n.np.mean(n.found >= 9)) in (6, 7)
    recall = n.report.loc["recall"]
    yield "That is wide, for so many rows", recall["high"] - recall["low"] > 0.15
    scipy_interval = n.stats.binomtest(9, 10).proportion_ci(method="wilson")
    yield (
        "from 0.60 to 0.98",
        rounds_to(n.wilson(9, 10), "0.60", "0.98") and rounds_to(scipy_interval, "0.60", "0.98"),
    )
    yield "goes down to 0.72", rounds_to(n.wilson(10, 10)[0], "0.72")
    yield 'the bootstrap says "from 1 to 1"', n.bootstrap(10, 10) == n.wald(10, 10) == (1, 1)
    yield "from 0.78 to 0.82", rounds_to(n.wilson(1600, 2000), "0.78", "0.82")
    yield "It is 0.61", rounds_to(n.lower_end, "0.61")
    yield "recall of 0.7 often gives nine", n.stats.binom.sf(8, 10, 0.7) > 0.1
    yield "of 0.5 hardly ever gives nine", n.stats.binom.sf(8, 10, 0.5) < 0.025
    coverage_at_ten = n.covered.loc[10]
    yield (
        "true value about one time in three",
        coverage_at_ten[["bootstrap", "Wald"]].between(0.6, 0.7).all(),
    )
    yield "only Wilson comes close to 95%", coverage_at_ten["Wilson"] > 0.9
    width = n.report["high"] - n.report["low"]
    positive_class_widths, negative_class_widths = (
        width[["precision", "recall"]],
        width[["accuracy", "specificity"]],
    )
    yield (
        "Metrics that count the positives are least certain",
        positive_class_widths.min() > 4 * negative_class_widths.max(),
    )
    yield "The intervals overlap a lot", n.wilson(404, 500)[1] > 418 / 500
    outcomes = n.np.repeat([[1, 1], [0, 0], [1, 0], [0, 1]], [400, 78, 18, 4], axis=0)
    yield "22 cases", sum(outcomes[:, 0] != outcomes[:, 1]) == 22
    yield "as 18 to 4?", rounds_to(n.mcnemar(n.np.ones(500), *outcomes.T), "0.004")
    mcnemar_p_value = n.mcnemar(n.y_test, n.y_prob >= 0.5, n.reduced_prob >= 0.5)
    yield (
        "makes the paired comparison",
        n.paired.loc["accuracy", "p_value"] == approx(mcnemar_p_value),
    )
    defined_rows = n.paired.dropna(subset="p_value")
    excludes_zero = (defined_rows["low"] > 0) | (defined_rows["high"] < 0)
    yield (
        "exactly when the p-value is below 0.05",
        all(excludes_zero == (defined_rows.p_value < 0.05)),
    )
    yield "`compare` gives eleven", len(n.paired) == 11
    margins = (n.widths["high"] - n.widths["low"]).loc[[100, 400]] / 2
    yield (
        "100 positives to know it within 0.08, and 400 to know it within 0.04",
        rounds_to(margins, "0.08", "0.04"),
    )
    row_count = n.rows_needed(0.8, 0.05, 0.02)
    yield (
        "246 positives, or about 12,300 rows at 2%",
        (round(row_count / 50), round(row_count, -2)) == (246, 12_300),
    )
    yield "a model whose recall is 0.99", 0.58 < n.coverage(n.wald, 100, truth=0.99) < 0.68
    exact_interval, wilson = n.stats.binomtest(9, 10).proportion_ci(), n.wilson(9, 10)
    yield (
        "a little wider than Wilson's",
        exact_interval.low < wilson[0] < wilson[1] < exact_interval.high,
    )
    accuracy_interval = n.stats.binomtest(
        sum((n.y_prob >= 0.5) == n.y_test), len(n.y_test)
    ).proportion_ci()
    yield (
        "For a share, it uses the",
        tuple(n.report.loc["accuracy", "low":"high"]) == approx(accuracy_interval),
    )
    yield (
        "For F1, it flags everything",
        n.report.loc["f1", "baseline"] == approx(2 * n.y_test.mean() / (1 + n.y_test.mean())),
    )
    yield "finds 80 of the 100 frauds", rounds_to(n.wilson(80, 100)[0], "0.71")
    yield "starts at 0.71", rounds_to(n.ranges.loc["the true value", "low"], "0.71")
    yield "fails about one time in five", 0.17 < n.np.mean(n.next_month < n.low_ends) < 0.22
    yield "is seldom below the interval", n.np.mean(n.low_ends > 0.8) < 0.045
    yield "only a recall of about 0.6", abs(n.ranges.loc["the next 20 frauds", "low"] - 0.6) < 0.001
    yield "the less you can promise", n.ranges["low"].is_monotonic_increasing
    yield (
        "comes close to the confidence",
        (n.ranges.iloc[-2] - n.ranges.iloc[-1]).abs().max() < 0.015,
    )
    intervals = {k: n.prediction_interval(k, 100, 20) for k in set(n.found_in_test)}
    low, high = n.np.transpose([intervals[k] for k in n.found_in_test])
    yield (
        "a range for the result on a new batch",
        n.np.mean((low <= n.next_month) & (n.next_month <= high)) > 0.94,
    )
