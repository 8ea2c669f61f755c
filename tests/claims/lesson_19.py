import numpy as np

from . import rounds_to

GIVEN_NUMBERS = "30% 0.8 0.2 0.6 0.3 100 50,000 0.5"


def check_claims(n):
    yield from check_two_towns(n)
    yield from check_audit(n)
    yield from check_mitigations(n)
    yield from check_label_bias(n)


def check_two_towns(n):
    north, south = n.towns.loc["North"], n.towns.loc["South"]
    confusion_matrices = [
        n.confusion_matrix(n.y_true[n.town == name], n.y_pred[n.town == name]).tolist()
        for name in n.towns.index
    ]
    yield (
        "North has TP 4, FN 2, FP 2 and TN 2. South has TP 2, FN 1, FP 1 and TN 6.",
        confusion_matrices == [[[2, 2], [2, 4]], [[6, 1], [1, 2]]],
    )
    fpr = n.towns["false positive rate"]
    yield "more than three times as often", 3 < fpr["North"] / fpr["South"] < 4
    yield (
        "the recall is 2/3, and so is the precision",
        np.allclose(n.towns[["recall", "precision"]], 2 / 3),
    )
    yield "2 of 4 in North and only 1 of 7 in South", np.allclose(fpr, [2 / 4, 1 / 7])
    yield (
        "and equal opportunity, and fails equalised odds",
        north["precision"] == south["precision"]
        and n.equalised_odds_difference(n.y_true, n.y_pred, n.town) > 0.3,
    )
    prevalences = n.y_true.reshape(2, 10).mean(axis=1)
    yield (
        "Those are the two false positive rates that we counted",
        np.allclose(n.implied_fpr(prevalences, n.towns["recall"], n.towns["precision"]), fpr),
    )
    precisions = np.array(list(n.precisions.values()))
    yield (
        "They are 0.857 and 0.632",
        rounds_to(precisions, "0.857", "0.632")
        and np.allclose(n.implied_fpr(prevalences, 0.8, precisions), 0.2),
    )


def check_audit(n):
    prevalence = n.incomes.groupby("sex")["y_true"].mean()
    yield "almost three times as common", 2.6 < prevalence["male"] / prevalence["female"] < 3
    yield "recorded only two sexes", n.incomes["sex"].nunique() == 2
    split_indices = [set(split.index) for split in (n.train, n.valid, n.test)]
    yield (
        "A third of the rows go to each",
        np.ptp([len(split) for split in split_indices]) <= 1
        and set.union(*split_indices) == set(n.incomes.index),
    )
    yield "including sex and race", {"sex", "race"} <= set(n.features)
    calibration_error = n.curves["k"] / n.curves["n"] - n.curves["predicted"]
    mean_absolute_errors = [
        np.average(abs(calibration_error[sex]), weights=n.curves["n"][sex])
        for sex in ("female", "male")
    ]
    yield (
        "Both curves lie near the diagonal",
        max(mean_absolute_errors) < 0.035 and max(abs(calibration_error)) < 0.2,
    )
    yield (
        "means about the same in both groups",
        abs(calibration_error["female"] - calibration_error["male"]).mean() < 0.08,
    )

    women, men = n.by_sex.loc["female"], n.by_sex.loc["male"]
    yield "the recall is lower for women", women["recall"] < men["recall"]
    yield "several times as likely", men["false positive rate"] > 2.5 * women["false positive rate"]
    yield (
        "a gap is the women's rate minus the men's",
        np.allclose(n.gaps["difference"], women - men),
    )
    width = n.gaps["high"] - n.gaps["low"]
    yield (
        "The gaps in recall and precision are the least certain",
        width[["recall", "precision"]].min() > 2 * width.drop(["recall", "precision"]).max(),
    )
    yield "only a few hundred women with a high income", 200 < n.women["y_true"].sum() < 500
    yield "With an offer, women lose", (n.gaps["difference"].drop("precision") < 0).all()

    positive_counts = n.valid.groupby(["race", "sex"])["y_true"].sum().to_numpy()
    width = (n.recalls["high"] - n.recalls["low"]).fillna(1).to_numpy()[positive_counts.argsort()]
    yield "Recall in ten groups", len(n.recalls) == 10
    yield "For the smallest groups, the interval covers most of the scale", min(width[:2]) > 0.5
    yield "We know least about the smallest groups", min(width[:3]) > max(width[-3:])


def check_mitigations(n):
    yield 'include "husband" and "wife"', {"husband", "wife"} <= set(n.incomes["relationship"])
    gap_ratio = n.unaware_gaps["difference"] / n.gaps["difference"]
    yield "It stays about the same", 0.85 < gap_ratio["selection rate"] < 1.15
    yield "The gap in recall does not go away either", gap_ratio["recall"] > 0.7
    yield "carries information about a sensitive attribute", n.sex_auc > 0.8
    hours = n.incomes.groupby("sex")["hours_per_week"].mean()
    distributions = [
        n.pd.crosstab(n.incomes[column], n.incomes["sex"], normalize="columns")
        for column in ("occupation", "marital_status")
    ]
    yield (
        "Occupation, working hours and marital status all differed",
        np.ptp(hours) > 4
        and all(
            abs(distribution["female"] - distribution["male"]).max() > 0.1
            for distribution in distributions
        ),
    )
    yield "No threshold closes all four gaps", n.gap_curves.abs().max(axis=1).min() > 0.1
    men = n.by_sex.loc["male"]
    matched_rates = n.women_rates.loc[n.closest["recall"]]
    yield (
        "at least one and a half times the women's",
        abs(matched_rates["recall"] - men["recall"]) < 0.02
        and men["false positive rate"] >= 1.5 * matched_rates["false positive rate"],
    )
    rows = n.valid[n.valid["sex"] == "male"]
    raised_threshold = np.quantile(
        rows.loc[rows["y_true"] == 1, "y_prob"], 1 - n.by_sex["recall"]["female"]
    )
    yield "close the gap in recall by raising the men's threshold", raised_threshold > 0.5
    yield (
        "the men's rates stay the same",
        (n.flagged == (n.test["y_prob"] >= 0.5))[n.test["sex"] == "male"].all(),
    )


def check_label_bias(n):
    illness_rates = n.patients.groupby("group")["really ill"].mean()
    yield "equally often ill", np.ptp(illness_rates) < 0.02
    yield (
        "the predicted probability agrees with the recorded labels",
        np.allclose(n.similar["predicted"], n.similar["recorded as ill"], atol=0.035),
    )
    yield (
        "shows only in the last column",
        np.allclose(
            n.similar["really ill"], n.similar["predicted"] / [1, 1 - n.unrecorded], atol=0.04
        ),
    )
    yield (
        "the real chance is 0.4, and the threshold is 0.225",
        rounds_to(n.group_b.values(), "0.4", "0.225"),
    )
