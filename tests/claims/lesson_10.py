from . import rounds_to

GIVEN_NUMBERS = "40 0.5 0.75 20"


def check_claims(n):
    yield "36 new points", len(n.more) - len(n.points) == 36
    yield "leave its test set unused", len(n.y) == 2499
    linear_summary = n.summary(n.linear)
    metric_change = (linear_summary - linear_summary.loc["nothing"]).drop(["nothing", "baseline"])
    yield "All three remedies raise F1", metric_change["F1"].min() > 0.07
    yield "by similar amounts", n.np.ptp(metric_change["F1"]) < 0.05
    yield "None of them does much for AUC", metric_change["AUC"].max() < 0.01
    flagged_counts = {name: y_pred.sum() for name, (_, y_pred) in n.linear.items()}
    yield (
        "It just flags more of them",
        all(flagged_counts[name] > flagged_counts["nothing"] for name in metric_change.index),
    )
    for name in "SMOTE", "class weights":
        yield "because they raise the probabilities", n.linear[name][0].mean() > 2 * n.y.mean()
        brier = linear_summary["Brier"]
        yield "worse than the baseline's", brier[name] > brier["baseline"] + 0.02
    yield "does not change the", not metric_change.loc["moved threshold", ["AUC", "Brier"]].any()
    regression_f1, boosted_f1 = (
        n.pd.DataFrame([n.mw.evaluate(n.y, y_pred).loc["f1"] for _, y_pred in predictions.values()])
        for predictions in (n.linear, n.boosted)
    )
    interval_gap = boosted_f1["low"].min() - regression_f1["high"].max()
    yield "The model matters more than the remedy", interval_gap > 0.1
    yield "all four results are close together", boosted_f1["low"].max() < boosted_f1["high"].min()
    yield "At best, it gains almost nothing", n.change["high"] < 0.03
    yield "should come back as the prevalence itself", rounds_to(n.unbalance(0.5, 0.14), "0.140")
    leaky_auc, pipeline_auc = n.noise_auc.values()
    yield "gets an AUC of nearly 1", leaky_auc["estimate"] > 0.9
    yield "back near 0.5", 0.3 < pipeline_auc["estimate"] < 0.7
    yield (
        "it is narrow, and nowhere near",
        leaky_auc["high"] - leaky_auc["low"] < 0.05 < leaky_auc["low"] - 0.8,
    )
    yield "SMOTE invents impossible customers", n.in_two_states.mean() > 0.9
    scaler = n.StandardScaler().set_output(transform="pandas")
    scaled = n.SMOTE(random_state=n.seed).fit_resample(scaler.fit_transform(n.one_hot), n.y)[0]
    states = scaler.inverse_transform(scaled)[len(n.y) :, n.one_hot.columns.str.match("state_")]
    yield (
        "fewer than a tenth live in two states",
        0 < n.np.mean((states > 1e-9).sum(axis=1) == 2) < 0.1,
    )
    yield "Each of these has one state", n.plausible["state"].isin(n.features["state"]).all()
    yield "Near perfection", n.careless > 0.99
    yield "ct_result alone has an AUC of almost 1", n.alone["ct_result"] > 0.99
    yield "No other column reaches 0.7", n.alone.iloc[1] < 0.7
    yield "still suspiciously good", n.no_reading > n.alone.iloc[1] + 0.15
    children = n.tests.query("2 <= age < 18 and result == 'positive'")
    yield "Age seems to rise with the day", children["age"].corr(children["pan_day"]) > 0.7
    shuffled_auc, future_auc = (column for _, column in n.lasting.items())
    yield "the model has learned it", shuffled_auc["day and age"] > shuffled_auc["age only"] + 0.1
    yield "looked best is worse than guessing", future_auc[shuffled_auc.idxmax()] < 0.47
    yield "Dropping the day is not enough", future_auc["age only"] < 0.47
    yield (
        "the model with neither keeps its AUC",
        future_auc["neither"] > shuffled_auc["neither"] - 0.01 > 0.55,
    )
