"""End-to-end tests of notebook 16, from the input table to the selected model."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from sklearn.datasets import load_iris
from support.course import read_lesson, run_notebook
from support.own_data import (
    get_estimates,
    make_dates,
    make_features,
    run_on_table,
    save_table,
)

import metricwise as mw
from metricwise.own_data import read_study


def make_mixed_type_table():
    """Return features with identifiers, free text, dates, currency, a leak and a constant."""
    table, rng = make_features().sort_values("y", ignore_index=True), np.random.default_rng(1)
    row_count = len(table)
    return table.assign(
        y=table["y"] + 1,
        row=range(row_count),
        customer=[f"C-{number}" for number in rng.permutation(row_count) + 70_000],
        comment=[
            f"rang on day {number} about the last bill" for number in rng.permutation(row_count)
        ],
        joined=rng.permutation(make_dates(row_count).dt.strftime("%d/%m/%Y")),
        spend=[
            f"${number:,}.50" if number % 5 else "?" for number in rng.integers(0, 5000, row_count)
        ],
        shop=rng.choice(["01", "02", "NA"], row_count),
        refund=np.where(table["y"] == 1, rng.random(row_count), np.nan),
        country="UK",
    )


@pytest.fixture(scope="module")
def completed_study(tmp_path_factory):
    directory = tmp_path_factory.mktemp("mixed_types")
    table = make_mixed_type_table()
    n = run_on_table("16", table, directory, positive=2, by="age", keep=["joined"])
    return n, directory


def test_columns_are_classified_with_exclusion_reasons(completed_study):
    n, directory = completed_study
    assert n.study.describe_columns() == {
        "Used as numbers": ["signal", "spend"],
        "Used as categories": ["age", "shop"],
        "Used as dates, day first": ["joined"],
        "Left out: an identifier": ["row", "customer"],
        "Left out: text that seldom repeats": ["comment"],
        "Left out: the same in every row": ["country"],
        "Left out: gives the label away": ["refund"],
    }
    html = (directory / "out" / "report.html").read_text(encoding="utf-8")
    assert "C-70" not in html
    assert "last bill" not in html
    assert 0.7 < get_estimates(n.report)[n.chosen, "roc_auc"] < 0.95  # The true AUC is 0.86.


def test_text_in_numeric_column_is_missing_and_counted(load_study):
    table = make_features().astype({"signal": object})
    table.loc[:5, "signal"] = ["refused", "refused", "unknown", "?", "NA", None]
    study = load_study(table)
    assert study.X["signal"].isna().sum() == 6
    assert study.dataset.remarks[0].startswith("In 3 rows, 'signal' has a word")


def test_threshold_maximizes_out_of_fold_f1_and_baseline_flags_all_rows(completed_study):
    n, _ = completed_study
    y, y_prob = n.y[n.held_out], n.out_of_fold[n.chosen][:, 1]
    assert sorted(n.held_out) == sorted(n.train)
    best_f1 = max(sk.f1_score(y, y_prob >= threshold) for threshold in y_prob)
    assert sk.f1_score(y, y_prob >= n.thresholds[n.chosen]) == pytest.approx(best_f1, abs=0.002)
    all_positive_f1 = sk.f1_score(n.y[n.test], np.ones(len(n.test)))
    assert get_estimates(n.report)["baseline", "f1"] == pytest.approx(all_positive_f1)


def test_saved_predictions_reproduce_report(completed_study):
    n, directory = completed_study
    predictions = pd.read_csv(directory / "out" / "predictions.csv")
    expected_labels = make_mixed_type_table()["y"][predictions["file_row"] - 2]
    assert predictions["y"].tolist() == expected_labels.tolist()
    options = {"positive": 2, "score": n.chosen, "threshold": n.thresholds[n.chosen]}
    report = mw.report(directory / "out" / "predictions.csv", label="y", **options)
    actual = get_estimates(report)
    assert dict(actual[n.chosen]) == pytest.approx(dict(get_estimates(n.report)[n.chosen]))


def test_pickled_pipeline_scores_raw_rows_from_new_file(completed_study, tmp_path):
    n, _ = completed_study
    pipeline = pickle.loads(pickle.dumps(n.pipeline))
    new_rows = make_mixed_type_table().iloc[n.test].drop(columns=["y", "refund"]).iloc[:, ::-1]
    # Day-first date order cannot be inferred from a single row, so the pipeline must store it.
    for row_slice in slice(None), slice(1):
        y_prob = pipeline.predict_proba(pd.read_csv(save_table(new_rows[row_slice], tmp_path)))
        assert y_prob == pytest.approx(n.y_probs[n.chosen][row_slice], abs=1e-5)


def test_input_column_names_may_collide_with_output_columns(tmp_path):
    table = make_features().rename(columns={"y": "XGBoost", "age": "file_row"})
    run_on_table("16", table, tmp_path, label="XGBoost", by="file_row")
    predictions = pd.read_csv(tmp_path / "out" / "predictions.csv")
    source = table.loc[predictions["file_row"] - 2]
    assert predictions["XGBoost (label)"].tolist() == source["XGBoost"].tolist()
    assert predictions["file_row (by)"].tolist() == source["file_row"].tolist()


@pytest.mark.parametrize("metric", ["f1", "accuracy", "mcc"])
def test_noise_with_seven_positives_yields_no_recommendation(metric, tmp_path):
    n = run_on_table("16", make_features().assign(y=[1] * 7 + [0] * 233), tmp_path, metric=metric)
    assert not n.report.decision.startswith("Use")


def test_model_with_worse_probabilities_than_baseline_is_not_selected(tmp_path):
    notebook = read_lesson("16")
    [cell] = [cell for cell in notebook.cells if "models = {" in cell.source]
    # The overconfident model has the higher F1, but predicts only probabilities of 0 and 1.
    cell.source += """
class OverconfidentClassifier(LogisticRegression):
    def predict_proba(self, X):
        return np.eye(2)[(super().predict_proba(X)[:, 1] > 0.35) * 1]
models = {
    "overconfident": OverconfidentClassifier(),
    "stump": DecisionTreeClassifier(min_weight_fraction_leaf=0.49),
}"""
    path = save_table(make_features(1200), tmp_path)
    n = run_notebook(notebook, file=path, label="y").variables
    assert (n.validation.ranked("f1")[0], n.chosen) == ("overconfident", "stump")


def test_multiclass_study_matches_saved_predictions(tmp_path):
    iris = load_iris(as_frame=True)
    table = iris.data.assign(y=iris.target.map({0: "=a", 1: "b", 2: "c"}))
    table.loc[0, "y"] = "ask Ann"
    n = run_on_table("16", table, tmp_path, ignore_labels="ask Ann")
    assert "1 row left out" in repr(n.report)
    assert "ask Ann" not in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    path = tmp_path / "out" / "predictions.csv"
    predictions = pd.read_csv(path)
    assert set(predictions["y"]) == {"'=a", "b", "c"}
    expected_f1 = sk.f1_score(predictions["y"], predictions[n.chosen], average="macro")
    assert get_estimates(n.report)[n.chosen, "f1_macro"] == pytest.approx(expected_f1)
    for options in {"prediction": [n.chosen]}, {"score": ["p_=a", "p_b", "p_c"]}:
        estimates = get_estimates(mw.report(path, label="y", **options))
        assert estimates[:, "f1_macro"].item() == pytest.approx(expected_f1)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (make_features(29), {}, "Too few rows: 29"),
        (make_features().assign(y=[1] * 4 + [0] * 236), {}, "too small to split"),
        (make_features(), {"group": "age"}, "5 values of 'age'"),
        (make_features(), {"time": "age"}, "every row needs a date or a number"),
        (
            make_features().assign(pay=[f"{n / 4}k" if n % 2 else n for n in range(240)]),
            {},
            "one unit",
        ),
        (make_features(), {"metric": "auc"}, "roc_auc"),
        (make_features(), {"metric": "cost"}, "`metric` cannot be 'cost'"),
        (make_features().assign(y=list("abc") * 80), {"recall_target": 0.9}, "needs two classes"),
        (make_features(), {"drop": ["signl"]}, "Did you mean 'signal'"),
        (make_features(), {"keep": ["age"], "drop": ["age"]}, "both `keep` and `drop`"),
        (make_features(), {"drop": ["age", "signal"]}, "No column is left"),
        (
            make_features().assign(signal=lambda frame: frame["signal"] + 99 * frame["y"]),
            {"drop": "age"},
            "`keep`",
        ),
    ],
)
def test_invalid_input_is_rejected(load_study, table, options, message):
    with pytest.raises(ValueError, match=message):
        load_study(table, **options)


def test_na_none_and_blank_are_three_categories(tmp_path):
    region = np.resize(["NA", "None", "", "EU"], 400)
    probabilities = np.resize([0.9, 0.1, 0.5, 0.5], 400)
    y = np.random.default_rng(0).random(400) < probabilities
    n = run_on_table("16", pd.DataFrame({"y": y, "region": region}), tmp_path)
    assert n.X["region"].nunique() == 4
    new_rows = pd.read_csv(tmp_path / "table.csv", dtype=str, keep_default_na=False).head(4)
    assert n.pipeline.predict_proba(new_rows)[:, 1] == pytest.approx(probabilities[:4], abs=0.15)


def test_dense_integer_column_requires_option_and_sparse_is_used(load_study):
    table, permutation = make_features(400), np.random.default_rng(0).permutation(400)
    with pytest.raises(ValueError, match=r'`drop=\["area"\]`.*`keep=\["area"\]`'):
        load_study(table.assign(area=50 + permutation))
    assert "area" in load_study(table.assign(area=50 + permutation), keep="area").X
    assert "area" in load_study(table.assign(area=50 + 3 * permutation)).X


def test_excel_months_are_sorted_across_years(load_study):
    months = pd.date_range("2025-01-01", periods=24, freq="MS").repeat(10)
    table = make_features().assign(month=months.strftime("%b-%y"))
    study = load_study(table[::-1], time="month")
    assert study.raw_rows["month"].iloc[[0, -1]].tolist() == ["Jan-25", "Dec-26"]


@pytest.mark.parametrize(
    ("options", "metric"),
    [
        ({"cost_fp": 1, "cost_fn": 5}, "cost"),
        ({"cost_fp": 30, "cost_fn": "bill"}, "cost"),
        ({"recall_target": 0.9}, "precision"),
        ({"precision_floor": 0.8}, "recall"),
    ],
)
def test_costs_and_targets_select_threshold_out_of_fold(options, metric, tmp_path):
    table = make_features(800).assign(bill=np.resize([20, 100, 300], 800))
    n = run_on_table("16", table, tmp_path, **options)
    y, y_prob = n.y[n.held_out] == 1, n.out_of_fold[n.chosen][:, 1]
    bills = table["bill"].to_numpy()[n.held_out]
    false_negative_costs = bills if options.get("cost_fn") == "bill" else 5

    def compute_loss(threshold):
        is_flagged = y_prob >= threshold
        tp, fp, fn = np.sum(y & is_flagged), np.sum(~y & is_flagged), np.sum(y & ~is_flagged)
        if metric == "cost":
            return options["cost_fp"] * fp + np.sum(false_negative_costs * (y & ~is_flagged))
        if metric == "precision":
            return fp if tp >= 0.9 * (tp + fn) else np.inf
        return fn if tp >= 0.8 * (tp + fp) else np.inf

    threshold = n.thresholds[n.chosen]
    assert compute_loss(threshold) <= 1.005 * min(map(compute_loss, y_prob))
    assert n.study.metric == metric
    assert "Cross-validation picked" in repr(n.report)
    if metric == "cost":
        path = tmp_path / "out" / "predictions.csv"
        report = mw.report(path, label="y", score=n.chosen, threshold=threshold, **options)
        expected = get_estimates(n.report)[n.chosen, "cost"]
        assert get_estimates(report)[n.chosen, "cost"] == pytest.approx(expected)


def test_unreachable_precision_floor_is_reported(tmp_path):
    table = make_features(400).assign(signal=np.arange(400) % 2)
    n = run_on_table("16", table, tmp_path, precision_floor=0.99)
    assert n.report.decision == "No threshold reaches a precision of 0.99"


@pytest.mark.parametrize("name", ["amount_paid", "price_index", "order_no"])
def test_unique_numbers_with_identifier_like_name_are_asked_about(name):
    table = make_features(400).assign(**{name: 7 * np.random.default_rng(0).permutation(400)})
    with pytest.raises(ValueError, match="If it is an identifier"):
        read_study(table, label="y")


def test_repeating_counter_is_a_feature():
    assert "stratum" in read_study(make_features().assign(stratum=np.arange(240) % 80), label="y").X
