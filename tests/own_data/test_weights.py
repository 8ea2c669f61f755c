"""Detection and use of sampling weights, as distinct from physical weight measurements."""

import numpy as np
import pytest
from sklearn import metrics as sk
from support.own_data import (
    build_report,
    get_estimates,
    make_calibrated_scores,
    make_features,
    make_scores,
    render_report,
    run_on_table,
)


def test_downsampled_table_requires_weights_to_recover_optimal_threshold(tmp_path):
    table = make_calibrated_scores(200_000, max_score=0.4)
    table = table[(table["y"] == "yes") | (table.index % 10 == 0)]
    table = table.assign(weight=np.where(table["y"] == "yes", 1, 10))
    options = {"score": "good", "cost_fp": 1, "cost_fn": 7}
    with pytest.raises(ValueError, match=r'`weight="weight"`.*`weight="none"`'):
        build_report(table, **options)
    report = build_report(table, weight="weight", **options)
    assert report.thresholds["good"] == pytest.approx(1 / 8, abs=0.03)
    assert build_report(table, weight="none", **options).thresholds["good"] < 0.03
    assert "not well calibrated" not in render_report(report, tmp_path).text
    alt_text, is_flagged = report._slider.alt, table["good"] >= report.thresholds["good"]
    assert f"{10 * (is_flagged & (table['y'] == 'no')).sum():,} falsely flagged" in alt_text


def test_sampling_weights_apply_to_models_and_metrics(tmp_path):
    table = make_features(1200).assign(sample_weight=lambda frame: 10 - 9 * frame["y"])
    n = run_on_table("16", table, tmp_path, weight="sample_weight")
    y_true, y_prob = n.y[n.test], n.y_probs[n.chosen][:, 1]
    weights = table["sample_weight"][n.test]
    prevalence = np.average(y_true, weights=weights)
    assert np.average(y_prob, weights=weights) == pytest.approx(prevalence, abs=0.02)
    expected = sk.log_loss(y_true, y_prob, sample_weight=weights)
    assert get_estimates(n.report)[n.chosen, "log_loss"] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["weight", "w", "pweight", "design_weight", "wts"])
def test_class_dependent_continuous_weights_require_weight_option(name):
    table = make_scores()
    weights = np.where(table["y"] == "yes", 1, 3) * np.random.default_rng(0).uniform(0.9, 1.1, 400)
    with pytest.raises(ValueError, match="looks like sampling weights"):
        build_report(table.assign(**{name: weights}))


def test_body_weight_is_not_sampling_weight():
    table = make_scores().assign(weight=np.random.default_rng(0).normal(75, 12, 400))
    assert build_report(table).metrics.equals(build_report(make_scores()).metrics)


def test_body_weight_in_small_table_is_not_sampling_weight():
    assert not build_report(make_scores(18).assign(weight=range(60, 78))).results.dataset.weight
