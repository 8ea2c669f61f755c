import numpy as np

from . import rounds_to

GIVEN_NUMBERS = "100 1.2 24 0.05 0.07 95% 20 52"


def check_claims(n):
    yield from check_shift_examples(n)
    yield from check_splits(n)
    yield from check_monitoring(n)
    yield from check_retraining(n)


def check_shift_examples(n):
    new_yes, new_no, returning_yes, returning_no = (n.worlds[name] for name in n.worlds)
    new, returning = new_yes + new_no, returning_yes + returning_no
    positive_rates = n.pd.DataFrame({"new": new_yes / new, "returning": returning_yes / returning})
    returning_shares = n.pd.concat(
        [returning_yes / (new_yes + returning_yes), returning_no / (new_no + returning_no)], axis=1
    )
    reference, covariate, label, concept = n.worlds.index
    yield (
        "8 of the 80 new customers said yes, and 12 of the 20 returning ones",
        [count[reference] for count in (new_yes, new, returning_yes, returning)] == [8, 80, 12, 20],
    )
    yield (
        "Still 0.1 of the new ones say yes, and 0.6 of the returning ones",
        np.allclose(positive_rates.loc[[reference, covariate]], [0.1, 0.6]),
    )
    yield (
        "Still 0.6 of those who say yes are returning, and 0.1 of those who say no",
        np.allclose(returning_shares.loc[[reference, label]], [0.6, 0.1]),
    )
    yield "no longer more likely to say yes", np.ptp(positive_rates.loc[concept]) == 0
    forecast, prevalence, auc = (n.scored[name] for name in n.scored)
    yield (
        "the AUC falls to 0.5, and the average forecast does not move at all",
        np.allclose([auc[concept], forecast[concept]], [0.5, forecast[reference]]),
    )
    yield "the average forecast does move", forecast[covariate] > forecast[reference] + 0.05
    yield "the AUC is unchanged", np.isclose(auc[label], auc[reference])
    yield (
        "they average 0.3 when the prevalence is 0.6",
        np.allclose([forecast[label], prevalence[label]], [0.3, 0.6]),
    )
    yield (
        "Both have 60 new customers and 40 returning ones",
        [(new[scenario], returning[scenario]) for scenario in (covariate, label)] == [(60, 40)] * 2,
    )
    yield "went from 0.2 to 0.6", np.allclose(prevalence[[reference, label]], [0.2, 0.6])
    yield (
        "3 to every 4.5, and 3 out of 7.5 is 0.4",
        np.isclose(new_yes[label] / new_no[label], 3 / 4.5),
    )
    yield (
        "24 of 60 new customers said yes, and 36 of 40 returning ones",
        (new_yes[label], returning_yes[label]) == (24, 36)
        and np.allclose(
            n.correct(positive_rates.loc[reference], 0.2, 0.6), positive_rates.loc[label]
        ),
    )
    yield "It is 0.72", rounds_to(n.new_forecast, "0.72")
    estimate = n.estimate_prevalence(returning / 100, *returning_shares.loc[reference])
    yield "gives 0.6, which is right", np.allclose([estimate[label], prevalence[label]], 0.6)
    yield (
        "the same for the second bar, where the truth is 0.3",
        np.allclose([estimate[covariate], prevalence[covariate]], [0.6, 0.3]),
    )
    yield (
        "they match, and both forecasts are wrong",
        np.isclose(forecast[concept], prevalence[concept])
        and not np.isclose(positive_rates.loc[concept], [0.1, 0.6]).any(),
    )


def check_splits(n):
    shuffled, future, own_year = (row for _, row in n.splits.iterrows())
    yield (
        "Its AUC is above 0.7, with a narrow interval",
        shuffled["estimate"] > 0.7 and shuffled["high"] - shuffled["low"] < 0.05,
    )
    yield (
        "from May 2008 to November 2010",
        [f"{n.month.iloc[i]:%Y-%m}" for i in (0, -1)] == ["2008-05", "2010-11"],
    )
    yield "We give it no dates either", not {"duration", "calls", "year", "month", "day"} & set(n.X)
    yield "In the future it gets about 0.6", abs(future["estimate"] - 0.6) < 0.07
    yield "far below the interval", future["estimate"] < shuffled["low"] - 0.05
    yield "about 0.6 in its own year too", abs(own_year["estimate"] - 0.6) < 0.07
    yield "has not lost its skill with age", future["high"] > own_year["low"]
    yield "It rose from 5% to 52%", rounds_to(n.years["prevalence"][[2008, 2010]], "5%", "52%")
    yield "about as well as the model, or better", n.date_auc > shuffled["estimate"] - 0.01
    yield "on average the model is weak at that", 0.5 < n.within_month < 0.62
    yield "called far fewer people", n.years["calls"][2010] < n.years["calls"][2008] / 5


def check_monitoring(n):
    called_before, older, unknown = (n.shares[name] for name in n.shares)
    yield (
        "turned to older customers, and to those whom it had called before",
        all(share["2010"].min() > share["2008"].max() + 0.1 for share in (called_before, older)),
    )
    yield (
        "unknown for every call of the first two months, and for few calls in the next",
        unknown.iloc[:2].eq(1).all() and unknown.iloc[2] < 0.05,
    )
    yield "the features have clearly changed", n.domain_auc > 0.8
    yield "It stays below 10%", n.years["average forecast"].max() < 0.1
    yield "some months have only a few hundred calls", n.monthly["n"].median() < 400
    late_months = n.monthly["2009-06":]
    yield "Calibration failed", (late_months["low"] > 2.5 * late_months["forecast"]).all()
    yield (
        "Discrimination shows no lasting fall",
        n.monthly_auc["estimate"]["2010"].mean() > n.splits["low"].iloc[-1],
    )
    first_month = n.monthly.iloc[0]
    yield "at first too high", first_month["high"] < first_month["forecast"]
    yield "and then far too low", all(late_months["low"] > 2 * late_months["forecast"])
    yield "More than half of them", n.stable.any(axis=1).mean() > 0.5
    yield "about a 5% chance of a false alert", 0.025 < n.stable.mean() < 0.075
    z, false_alert_rate, detection_rate = (n.rules[name] for name in n.rules)
    yield "`z` grows", z["Bonferroni"] > z["95%"]
    yield (
        "False alerts become much rarer",
        false_alert_rate["Bonferroni"] < false_alert_rate["95%"] / 3,
    )
    counts = np.arange(101)
    alert_counts = counts[n.wilson(counts, 100, z["Bonferroni"])[0] > 0.05]
    no_alert_probability = 1 - n.stats.binom.pmf(alert_counts, 100, 0.05).sum()
    yield "With few calls in a month they can stay above 5%", 1 - no_alert_probability**24 > 0.05
    yield (
        "unless each month has many calls, a real change takes longer to find",
        n.calls_per_month > 1000 or detection_rate["Bonferroni"] < detection_rate["95%"] - 0.1,
    )
    yield (
        "The chance is 0.642, and the team should expect 52 alerts",
        rounds_to(n.false_alerts.values(), "0.642", "52"),
    )


def check_retraining(n):
    loss = n.losses.T
    yield "the last six months of 2009", n.month[n.replay.index[~n.in_2010]].nunique() == 6
    yield "The recent months win", (loss["retrain, recent"] < loss["retrain, all"]).all()
    yield "No repair has the highest loss", (n.losses.idxmax() == "no repair").all()
    yield (
        "still forecasts too low",
        n.replay["retrain, all"].mean() < n.y[n.replay.index].mean() - 0.1,
    )
    yield "also removes much of the loss", (loss["corrected"] < 0.8 * loss["no repair"]).all()
    yield "far worse than the baseline", (loss["no repair"] > loss["baseline"] + 0.15).all()
