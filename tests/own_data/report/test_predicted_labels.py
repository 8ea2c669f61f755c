"""Reports on columns of predicted labels."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from support.own_data import (
    get_estimates,
    make_predicted_labels,
    render_report,
    run_on_table,
)

import metricwise as mw


def test_multiclass_metrics_match_sklearn(tmp_path):
    rng = np.random.default_rng(0)
    y_true = rng.choice(["None", "NA", "01"], 300, p=[0.6, 0.3, 0.1])
    y_pred_a, y_pred_b = (
        np.where(rng.random(300) < copy_rate, y_true, rng.permutation(y_true))
        for copy_rate in (0.8, 0.3)
    )
    table = pd.DataFrame(
        {"y": y_true, "a": y_pred_a, "b": y_pred_b, "region": rng.choice(["n", "s"], 300)}
    )
    report = run_on_table("15", table, tmp_path, prediction=["b", "a"], by="region").report
    estimates = get_estimates(report)
    for average in "macro", "micro", "weighted":
        expected = sk.f1_score(y_true, y_pred_a, average=average)
        assert estimates["a", f"f1_{average}"] == pytest.approx(expected)
    assert estimates["b", "recall[01]"] == pytest.approx(np.mean(y_pred_b[y_true == "01"] == "01"))
    confusion_matrix = report.results.compute_confusion_matrix("a").to_numpy()
    assert (confusion_matrix == sk.confusion_matrix(y_true, y_pred_a)).all()
    assert report.decision == "Use a"


@pytest.mark.parametrize("predictions", [["1.0", "0.0"], [True, False], [1, 0]])
def test_prediction_matches_class_in_another_notation(predictions):
    table = pd.DataFrame({"y": ["1", "0"] * 6, "said": predictions * 6})
    report = mw.report(table, label="y", prediction="said")
    assert get_estimates(report)["said", "accuracy"] == 1


@pytest.mark.parametrize("classes", [["yes", "no"], ["yes", "no", "maybe"]])
def test_invalid_predictions_count_as_errors_and_are_not_shown(classes, tmp_path):
    table = make_predicted_labels(classes).assign(mute=None)
    positive = "yes" if len(classes) == 2 else None
    options = {"prediction": ["shy", "steady", "mute"], "positive": positive}
    report = run_on_table("15", table, tmp_path, **options).report
    estimates = get_estimates(report).unstack()
    assert dict(estimates["accuracy"]) == pytest.approx({"steady": 0.9, "shy": 0.7, "mute": 0})
    assert dict(estimates["invalid_rate"]) == pytest.approx({"steady": 0, "shy": 0.3, "mute": 1})
    assert report.decision == "Use steady"
    assert "As an AI" not in str(render_report(report, tmp_path)) + report.metrics.to_csv()


def test_abstention_ranks_as_incorrect_prediction():
    table = make_predicted_labels(["a", "b", "c"])
    table["steady"] = table["y"].mask(table.index % 4 == 0, np.roll(table["y"], 1))
    report = mw.report(table, label="y", prediction=["shy", "steady"])
    assert report.models == ["steady", "shy"]  # Accuracy is 0.75 and 0.70.
