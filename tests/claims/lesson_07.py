from sklearn.datasets import load_breast_cancer

from . import rounds_to

GIVEN_NUMBERS = "35% 0.5 0.2 200 80 50 5% 0.05 0.24 0.22 0.15 0.26 0.12 0.40 20% 20 2%"


def check_claims(n):
    errors = n.ten[["misses", "false alarms"]].to_numpy().tolist()
    yield "two more cancers, for one more needless biopsy", errors[:2] == [[2, 1], [0, 2]]
    yield "Recall cannot choose between the last two", n.ten["recall"].tolist()[1:] == [1, 1]
    yield "it prefers the threshold of 0.3", n.ten["F2"].idxmax() == "Threshold 0.3"
    yield "it is *benign*", load_breast_cancer().target_names[1] == "benign"
    prevalence_by_rating = n.pd.Series(n.y).groupby(n.masses["bi_rads"].to_numpy()).mean()
    yield (
        "The higher the rating, the larger the share",
        prevalence_by_rating.is_monotonic_increasing,
    )
    yield "Equal costs give 0.5", n.cost_threshold(1, 1) == 0.5
    yield "Costs of 1 and 5 give 1/6", n.cost_threshold(1, 5) == 1 / 6
    implied_miss_costs = n.implied_miss_cost(0.3), n.implied_miss_cost(0.1)
    yield "about 2.3 false alarms, and one of 0.1 says 9", rounds_to(implied_miss_costs, "2.3", "9")
    calibrated_cost, underconfident_cost = (
        cost[cost.index >= 1 / 6].iloc[-1] for cost in n.costs.values()
    )
    minimum_costs = {cost.min() for cost in n.costs.values()}
    yield "have the same minimum", len(minimum_costs) == 1
    yield (
        "finds the lowest cost only for the calibrated",
        calibrated_cost < min(minimum_costs) + 0.015 < underconfident_cost,
    )
    yield "never says less than 0.25", n.simulated["underconfident"].min() >= 0.25
    yield "That is 0.2125", rounds_to(n.benefit, "0.2125")
    yield "about 21 cancers in every 100", round(100 * n.benefit) == 21
    yield "about half are malignant", rounds_to(n.y.mean(), "0.5")
    for model in "alone", "with rating":
        yield "close in every fifth", n.fifths[model].diff(axis="columns").abs().max().max() < 0.08
    curves = n.curves
    yield (
        "the top curves are close together",
        curves.loc[0.04].max() - curves.loc[0.04, "biopsy all"] < 0.008,
    )
    yield (
        "the top curves almost meet",
        curves.loc[0.02].max() - curves.loc[0.02, "biopsy all"] < 0.003,
    )
    gains = curves.loc[0.3].filter(like="model") - curves.loc[0.3, "biopsy all"]
    yield "Around 0.3 both models are clearly better", gains.min() > 0.08
    high_threshold_curves = curves.loc[0.5:]
    yield (
        "top rating beats the model alone",
        all(high_threshold_curves["rating 5"] > high_threshold_curves["model alone"]),
    )
    aucs = [n.metrics.roc_auc_score(n.y, score) for score in (n.alone, n.masses["bi_rads"])]
    yield "whatever the AUCs say", aucs[0] > aucs[1]
    gap_to_best = curves.max(axis="columns") - curves["model with rating"]
    yield "at or near the top all the way", gap_to_best.max() < 0.03
    table = n.mw.threshold_table(n.y, n.with_rating)
    minimum_cost = (table["fp"] + n.miss_cost * table["fn"]).min()
    yield (
        "how near the formula comes",
        minimum_cost > 0.75 * n.verdict.loc["model with rating", "cost"],
    )
    yield 'looks like "biopsy all"', n.np.mean(n.masses["bi_rads"] >= 4) > 0.95
