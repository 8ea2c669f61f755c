"""The `by` option: per-group metrics, and alerts for statistically significant differences."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics as sk
from support.own_data import build_report, make_scores, render_report

import metricwise as mw

MONTHS = pd.period_range("2025-01", periods=12, freq="M").astype(str)
SEASONALITY = np.sin(np.linspace(0, 2 * np.pi, 12, endpoint=False))


def make_seasonal_scores(seed, rows_per_month=300):
    """Return scores from two equivalent models, with monthly prevalence from 5% to 45%."""
    rng = np.random.default_rng(seed)
    y = rng.random(12 * rows_per_month) < (0.25 + 0.2 * SEASONALITY).repeat(rows_per_month)
    good, poor = expit(2 * y - 1 + rng.normal(size=(2, len(y))))
    month = MONTHS.repeat(rows_per_month)
    return pd.DataFrame({"y": np.where(y, "yes", "no"), "good": good, "poor": poor, "month": month})


def make_seasonal_classes(seed, rows_per_month=300):
    """Return predictions with class-dependent recall, and a class distribution per month."""
    rng = np.random.default_rng(seed)
    class_proportions = [
        [1 - 2 * proportion, proportion, proportion] for proportion in 0.12 + 0.08 * SEASONALITY
    ]
    y = np.concatenate([rng.choice(3, rows_per_month, p=p) for p in class_proportions])
    is_correct = rng.random(len(y)) < np.array([0.9, 0.6, 0.5])[y]
    y_true, y_pred = np.array(["low", "mid", "high"])[[y, np.where(is_correct, y, (y + 1) % 3)]]
    return pd.DataFrame({"y": y_true, "p": y_pred, "month": MONTHS.repeat(rows_per_month)})


def build_multiclass_report(table):
    return mw.report(table, label="y", prediction="p", by="month")


def test_seasonal_prevalence_rarely_triggers_alert():
    reports = [build_report(make_seasonal_scores(seed), by="month") for seed in range(40)]
    assert sum(bool(report.alerts) for report in reports) <= 2


def test_seasonal_class_distribution_rarely_triggers_alert():
    reports = [build_multiclass_report(make_seasonal_classes(seed)) for seed in range(40)]
    assert sum(bool(report.alerts) for report in reports) <= 2


def test_pooled_auc_is_not_used_as_reference():
    """Use scores correlated with prevalence, so that pooled AUC exceeds each monthly AUC."""
    rng, month = np.random.default_rng(0), np.arange(12).repeat(3000)
    log_odds = 2 * SEASONALITY[month] + rng.normal(size=len(month))
    y = np.where(rng.random(len(month)) < expit(log_odds), "yes", "no")
    table = pd.DataFrame({"y": y, "good": log_odds, "month": MONTHS[month]})
    report = build_report(table, score="good", by="month")
    monthly_auc = report.breakdown.build_table().query("metric == 'roc_auc'")
    assert (monthly_auc["high"] < report.results.row("roc_auc")["estimate"]).all()
    assert not report.alerts


@pytest.mark.parametrize("model", ["good", "poor"])
def test_model_at_chance_level_triggers_alert_below_headline(model, tmp_path):
    table = make_seasonal_scores(0)
    table.loc[table["month"] == "2025-12", model] = np.random.default_rng(1).random(300)
    page = render_report(build_report(table, by="month"), tmp_path)
    alert = page.h1.find_next_sibling().text
    assert f"Where month is '2025-12', {model} does worse" in alert
    assert "No value of" not in page.text
    assert page.select("mark")


def test_headline_warns_only_about_recommended_model():
    table = make_seasonal_scores(0)
    table["poor"] = table["good"].mask(table["month"] == "2025-12", 1 - table["good"])
    note = "Note that poor does worse where month is '2025-12'"
    assert build_report(table, score="poor", by="month").decision.endswith(note)
    assert build_report(table, by="month").decision == "Use good"


def test_majority_class_only_month_is_detected():
    table = make_seasonal_classes(0)
    table.loc[table["month"] == "2025-07", "p"] = "low"
    report = build_multiclass_report(table)
    assert {group for group, _ in report.breakdown.shortfalls["p"]} == {"2025-07"}
    assert "its recall of" in report.alerts[0]
    month_rows = table.query("month == '2025-07'")
    estimates = report.breakdown.tables["2025-07", "p"]["estimate"]
    expected = sk.accuracy_score(month_rows["y"], month_rows["p"])
    assert estimates["accuracy"] == pytest.approx(expected)


def test_month_with_only_invalid_predictions_is_detected():
    table = make_seasonal_classes(0)
    table.loc[table["month"] == "2025-03", "p"] = None
    assert "'2025-03'" in build_multiclass_report(table).alerts[0]


def test_accuracy_drop_is_detected_with_many_small_classes():
    rng = np.random.default_rng(0)
    y, month = rng.integers(50, size=3600), MONTHS.repeat(300)
    is_correct = rng.random(3600) < np.where(month == "2025-12", 0.55, 0.8)
    table = pd.DataFrame({"y": y, "p": np.where(is_correct, y, (y + 1) % 50), "month": month})
    shortfalls = build_multiclass_report(table).breakdown.shortfalls
    assert list(shortfalls["p"]) == [("2025-12", "accuracy")]


@pytest.mark.parametrize("columns", [["good", "poor"], ["poor"], ["y"]])
def test_month_without_scores_or_labels_is_reported(columns, tmp_path):
    table = make_seasonal_scores(0)
    table.loc[table["month"] == "2025-12", columns] = None
    page = render_report(build_report(table, by="month", missing="drop"), tmp_path)
    assert "Most rows where month is '2025-12' lack a score" in page.select_one(".alert").text
    saved_metrics = pd.read_csv(tmp_path / "out" / "by.csv").query("group == '2025-12'")
    assert (set(saved_metrics["rows"]), saved_metrics["estimate"].count()) == ({0}, 0)


@pytest.mark.parametrize("date_format", ["%Y-%m-%d", "%d/%m/%Y", "%b %Y", "%b-%y", None])
def test_auc_drop_in_latest_of_18_months_is_detected(date_format, tmp_path):
    table = make_scores(5400)
    day = pd.Series(pd.date_range("2023-01-01", "2024-06-20", periods=5400))
    is_newest = day >= "2024-06"
    table.loc[is_newest, "good"] = np.random.default_rng(1).random(is_newest.sum())
    table["day"] = day.dt.strftime(date_format) if date_format else day
    page = render_report(build_report(table[::-1], by="day"), tmp_path)
    assert "Where day is '2024-06', good does worse" in page.select_one(".alert").text

    breakdown = pd.read_csv(tmp_path / "out" / "by.csv")
    saved_metrics = breakdown.query("model == 'good' & metric == 'roc_auc'")
    months = pd.period_range("2023-01", "2024-06", freq="M")
    assert saved_metrics["group"].tolist() == months.astype(str).tolist()
    y, scores = table["y"][is_newest] == "yes", table["good"][is_newest]
    expected = [len(y), y.sum(), sk.roc_auc_score(y, scores)]
    actual = saved_metrics[["rows", "positives", "estimate"]].iloc[-1].tolist()
    assert actual == pytest.approx(expected)


@pytest.mark.parametrize(
    "group_names",
    [[f"week {n}" for n in range(1, 61)], ["Jan", "Feb", "Mar", "Apr"], ["-2", "-1", "3", "10"]],
)
def test_up_to_60_groups_are_shown_in_natural_order(group_names):
    table = make_scores(1200).assign(part=group_names[::-1] * (1200 // len(group_names)))
    assert list(build_report(table, score="good", by="part").breakdown.rows) == group_names


def test_shortfall_is_detected_in_larger_of_two_groups():
    table = make_scores(3000).assign(plan=["basic"] * 2700 + ["plus"] * 300)
    table["good"] = table["good"].where(table["plan"] == "plus", table["poor"])
    shortfalls = build_report(table, score="good", by="plan").breakdown.shortfalls
    assert {group for group, _ in shortfalls["good"]} == {"basic"}


def test_single_row_groups_are_merged():
    table = make_scores().assign(name=[f"case {n}" for n in range(400)], age=np.arange(400) % 80)
    assert list(build_report(table, by="name").breakdown.rows) == ["(all others)"]
    assert list(map(len, build_report(table, by="age").breakdown.rows.values())) == [100] * 4


def test_list_column_is_accepted():
    table = make_scores().assign(tags=[[1], [1, 2]] * 200)
    assert len(build_report(table, by="tags").breakdown.rows) == 2


@pytest.mark.parametrize(("offset", "scale"), [(202_000, 1), (0, 1e-4), (0, 1e6)])
def test_quartiles_of_numbers_on_any_scale_are_distinct(offset, scale):
    values = offset + scale * np.arange(400.0)
    values[:5] = -np.inf
    rows = build_report(make_scores().assign(x=values), by="x").breakdown.rows
    assert list(map(len, rows.values())) == pytest.approx([100] * 4, abs=10)
