from pytest import approx

from . import rounds_to

GIVEN_NUMBERS = "60% 10% 5,000 1,000 0.5 18% 80% 12% 35% 12 0.75 0.4 0.1 95% 2% 90%"


def check_claims(n):
    yield from check_per_row_costs(n)
    yield from check_abstention(n)
    yield from check_prediction_sets(n)
    if (n.false_alarm_cost, n.loss_share) == (5000, 0.5):
        yield from check_default_costs(n)


def check_per_row_costs(n):
    example_customers = n.four
    yield (
        "Ben and Chen.",
        example_customers.index[example_customers["flag"]].tolist() == ["Ben", "Chen"],
    )
    yield (
        "six times as likely",
        example_customers["chance"]["Ana"] == approx(6 * example_customers["chance"]["Ben"]),
    )
    yield (
        "It makes the same choices",
        all(
            (example_customers["chance"] >= example_customers["threshold"])
            == example_customers["flag"]
        ),
    )
    yield "The larger the bill, the lower", n.np.all(n.np.diff(n.threshold[n.bill.argsort()]) <= 0)
    yield "30,000 credit card holders", len(n.customers) == 30_000
    yield "a miss then costs nothing", n.miss_cost[n.customers["bill_sep"] < 0].max() == 0
    for name in n.third.categories:
        rows = n.valid[n.third == name]
        curve = n.calibration_curve(n.y[rows], n.y_prob[rows], n_bins=6, strategy="quantile")
        calibration_errors = abs(curve[0] - curve[1])
        yield (
            "they are close enough to use",
            calibration_errors.max() < 0.1 and calibration_errors.mean() < 0.04,
        )
    no_model_pred = n.policies["no model, own thresholds"]
    yield (
        "flags exactly the customers with large bills",
        n.bill[~no_model_pred].max() < n.bill[no_model_pred].min(initial=10**9),
    )
    y_test, miss_cost = n.y[n.test], n.miss_cost[n.test]
    expected_costs = [
        n.mean_cost(y_test, y_pred[n.test], miss_cost) for y_pred in n.policies.values()
    ]
    yield (
        "`mw.evaluate` computes the same cost",
        n.costs["estimate"].tolist() == approx(expected_costs),
    )
    yield "The scores are negative", all(n.scores < 0)
    for other_policy, row in n.savings.items():
        saving = n.costs["estimate"][other_policy] - n.costs["estimate"]["model, own thresholds"]
        yield "our rule saves", row["difference"] == approx(saving)


def check_default_costs(n):
    cost = n.costs["estimate"]
    yield (
        "own thresholds with no model cost less",
        cost["no model, own thresholds"] < cost["model, one threshold"],
    )
    yield "using both is best", cost.idxmin() == "model, own thresholds"
    if n.review_cost == 3000:
        no_review_cost, uncertainty_rule_cost, chow_rule_cost = n.with_reviews.values()
        yield "Chow's rule saves money", chow_rule_cost < 0.9 * no_review_cost
        yield (
            "referring the cases nearest to 0.5 loses money",
            uncertainty_rule_cost > no_review_cost,
        )


def check_abstention(n):
    confidence = abs(n.ten["y_prob"] - 0.5)
    yield "furthest from 0.5 first", confidence.is_monotonic_decreasing
    risk = n.selective_risk(n.ten["wrong"].to_numpy())
    yield "its selective risk is 3/10", risk[9] == approx(3 / 10)
    yield "its selective risk falls to 1/8", risk[7] == approx(1 / 8)
    risk_at_half_coverage = n.risk[n.half - 1]
    yield "has fallen by about half", 0.42 < risk_at_half_coverage / n.risk[-1] < 0.6
    yield "It is almost the same", abs(n.baseline_risk[n.half - 1] - risk_at_half_coverage) < 0.015
    yield "sure mainly about customers who will pay", n.np.mean(n.y_prob[n.kept] < 0.5) > 0.95
    yield "refers most of the defaulters", n.y[n.kept].sum() < n.y[n.test].sum() / 3
    yield "They are 0.42 and 0.166", rounds_to(n.error_rates.values(), "0.42", "0.166")


def check_prediction_sets(n):
    cutoff = n.cut_off(n.nine, 0.8)
    yield "Here $k$ is 8", cutoff == sorted(n.nine)[7]
    yield 'would score 0.6 and "pays" would score 0.4. Both are below', cutoff > 0.6
    yield "would score 0.9, and the set is just {pays}", 0.1 < cutoff < 0.9
    ten_scores = n.np.append(n.nine, 0.5)
    is_covered = [
        score <= n.cut_off(n.np.delete(ten_scores, index), 0.8)
        for index, score in enumerate(ten_scores)
    ]
    yield "In eight of those places it is at or below the cut-off", sum(is_covered) == 8
    exercise_scores = n.np.array(
        [0.31, 0.02, 0.88, 0.15, 0.47, 0.09, 0.64, 0.22, 0.73, 0.05, 0.12, 0.38]
    )
    yield " ".join(map(str, exercise_scores)), n.cut_off(exercise_scores, 0.75) == n.limit
    yield (
        r"$13 \times 0.75 = 9.75$, which rounds up to 10. The tenth smallest score is 0.64",
        sorted(exercise_scores)[9] == 0.64,
    )
    target = n.target_coverage
    yield "That is close to the target", abs(n.marginal["everyone"] - target) < 0.025
    yield "Less often than the target", n.marginal["defaulters"] < target - 0.01
    shortfall = target - n.covered.loc["defaulters"]
    yield "Separate cut-offs bring the defaulters near", shortfall.iloc[1] < shortfall.iloc[0]
    yield "the defaulters are near the target too", abs(shortfall.iloc[1]) < 0.07
    rng = n.np.random.default_rng(n.seed)
    splits = [n.np.split(rng.permutation(n.held_out), 2) for _ in range(100)]
    marginal_coverages, per_class_coverages = (
        n.pd.DataFrame([n.coverages(build_sets(valid), test) for valid, test in splits])
        for build_sets in n.recipes.values()
    )
    yield (
        "With one cut-off, defaulters fall below",
        marginal_coverages["defaulters"].mean() < target - 0.01,
    )
    yield "Both guarantees are averages", all(abs(per_class_coverages.mean() - target) < 0.005)
    yield (
        "one split can still fall a little short",
        all(per_class_coverages.min().between(target - 0.07, target)),
    )
    yield "most likely for the smaller class", per_class_coverages.std().idxmax() == "defaulters"
    if target == 0.9:
        both_classes_share = n.set_shares.loc["both", "a cut-off for each class"]
        yield 'answering "both" for about half of the customers', 0.43 < both_classes_share < 0.57
    if target <= 0.7:
        yield "some sets hold neither class", n.set_shares.loc["neither", "one cut-off"] > 0
    is_fraud = n.np.arange(100) < 2
    negative_only_sets = n.np.tile([True, False], (100, 1))
    yield (
        "a marginal coverage of 98%",
        rounds_to(negative_only_sets[n.np.arange(100), 1 * is_fraud].mean(), "98%"),
    )
