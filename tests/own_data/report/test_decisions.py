"""Threshold selection, page layout and the decision of a report."""

import re

import numpy as np
import pytest
from sklearn import metrics as sk
from support.own_data import (
    build_report,
    get_estimates,
    make_calibrated_scores,
    make_scores,
    render_report,
)

from metricwise.own_data.report import calibration, charts


@pytest.mark.parametrize(
    "options", [{"cost_fp": 1, "cost_fn": 5}, {"recall_target": 0.9}, {"precision_floor": 0.8}]
)
def test_threshold_is_selected_and_evaluated_on_disjoint_rows(options):
    table = make_scores()
    report = build_report(table, **options)
    y_true, y_score = (table["y"] == "yes").to_numpy(), table["good"].to_numpy()
    is_validation = ~report.results.is_test

    def compute_loss(threshold, mask):
        _, fp, fn, tp = sk.confusion_matrix(y_true[mask], y_score[mask] >= threshold).ravel()
        if "cost_fp" in options:
            return (fp + 5 * fn) / mask.sum()
        if "recall_target" in options:
            return fp if tp >= 0.9 * (tp + fn) else np.inf
        return fn if tp >= 0.8 * (tp + fp) else np.inf

    threshold, estimates = report.thresholds["good"], get_estimates(report)["good"]
    assert is_validation.mean() == pytest.approx(0.5, abs=0.01)
    min_loss = min(compute_loss(candidate, is_validation) for candidate in y_score[is_validation])
    assert compute_loss(threshold, is_validation) <= 1.005 * min_loss
    expected_f1 = sk.f1_score(y_true[~is_validation], y_score[~is_validation] >= threshold)
    assert estimates["f1"] == pytest.approx(expected_f1)
    assert estimates["roc_auc"] == pytest.approx(sk.roc_auc_score(y_true, y_score))
    if "cost_fp" in options:
        assert estimates["cost"] == pytest.approx(compute_loss(threshold, ~is_validation))


@pytest.mark.parametrize("scale", [1, 1e-6, 1e5])
def test_printed_threshold_reproduces_printed_counts(scale):
    table = make_scores(3000).assign(good=lambda frame: (frame["good"] * 3).round() / 3 * scale)
    text = repr(build_report(table, score="good", recall_target=0.6))
    match = re.search(r"At (\S+), good finds (\S+) .* raises (\S+)", text)
    threshold, true_positives, false_positives = match.groups()
    flagged_counts = table["y"][table["good"] >= float(threshold)].value_counts()
    expected = [f"{flagged_counts['yes']:,}", f"{flagged_counts['no']:,}"]
    assert [true_positives, false_positives] == expected
    assert f"flag scores of {threshold} or more" in text
    assert float(threshold) == pytest.approx(0.66 * scale)


def test_unreachable_precision_floor_is_reported(tmp_path):
    table = make_scores().assign(flat=0.3)
    page = render_report(build_report(table, score="flat", precision_floor=0.9), tmp_path)
    assert page.h1.text == "No threshold reaches a precision of 0.9"
    assert not re.search(r"\binf\b|\bnan\b", page.text)


def test_fixed_rule_cost_uses_all_rows_and_cost_column():
    table = make_scores().assign(bill=np.arange(400))
    is_positive, is_flagged = table["y"] == "yes", table["good"] >= 0.4
    row_costs = 20 * (is_flagged & ~is_positive) + table["bill"] * (is_positive & ~is_flagged)
    expected = row_costs.mean()
    costs = {"cost_fp": 20, "cost_fn": "bill"}
    estimates = get_estimates(build_report(table, threshold=0.4, **costs))
    assert estimates["good", "cost"] == pytest.approx(expected)
    rule_table = table.assign(rule=np.where(is_flagged, "yes", "no"))
    estimates = get_estimates(build_report(rule_table, prediction="rule", **costs))
    assert estimates["rule", "cost"] == pytest.approx(expected)


@pytest.mark.parametrize("threshold", [0, 0.999])
def test_threshold_flagging_all_or_no_rows_is_not_recommended(threshold):
    report = build_report(make_scores(), threshold=threshold)
    assert report.decision.startswith("Do not rely on good at")


def test_page_order_is_decision_then_cards_then_slider(tmp_path):
    report = build_report(make_scores(), cost_fp=10_000, cost_fn=50_000)
    page = render_report(report, tmp_path)
    assert page.h1.text == f"Use good, and flag scores of {report.thresholds['good']} or more"
    element_order = [
        node.get("class", [node.name])[-1] for node in page.select("h1, .card, .live, h2")
    ]
    assert element_order[:7] == ["h1", "card", "card", "card", "card", "live", "h2"]
    assert len(page.select(".card img")) == 4
    assert re.fullmatch(r"\d,\d00", page.select_one(".card strong").text)
    assert not re.search(r"\de[+-]\d", page.text)


@pytest.mark.parametrize(
    ("other_scores", "models", "expected_prefix"),
    [
        (lambda frame: frame["good"] ** 2, ["good", "other"], "good and other are tied"),
        (lambda frame: 0.3, ["other"], "Do not rely on other"),
        (lambda frame: 40 - 10 * frame["good"], ["other"], "Do not use other"),
    ],
)
def test_decision_depends_on_scores(other_scores, models, expected_prefix):
    report = build_report(make_scores().assign(other=other_scores), score=models)
    assert report.decision.startswith(expected_prefix)


@pytest.mark.parametrize("max_score", [1, 0.02])
def test_only_substantial_miscalibration_is_reported(max_score):
    table = make_calibrated_scores(200_000, max_score)
    table = table.eval("poor = good / 2").eval("close = good * 0.98")
    results = build_report(table, score=["good", "poor", "close"]).results
    assert calibration.find_miscalibrated(results) == ["poor"]
    assert calibration.describe_calibration(results, "poor").startswith("Too low")


def test_curves_match_values_computed_from_rows():
    table = make_scores()
    results, y_true = build_report(table).results, table["y"] == "yes"
    tables = results.compute_threshold_tables()
    curves = charts.build_ranking_charts(results, tables)
    expected_auc = sk.roc_auc_score(y_true, table["poor"])
    assert sk.auc(*curves["roc"].lines["poor"]) == pytest.approx(expected_auc, abs=2e-3)
    expected_recall = y_true[table["good"].nlargest(80).index].sum() / y_true.sum()
    assert curves["top_fifth"] == pytest.approx(expected_recall)
    decision_curve = charts.build_decision_chart(results, tables).lines["good"]
    for threshold, net_benefit in zip(*decision_curve, strict=True):
        row_benefits = np.where(y_true, 1, -threshold / (1 - threshold))
        assert net_benefit == pytest.approx(((table["good"] >= threshold) * row_benefits).mean())
