"""Score columns with missing values, or with the confidence in a predicted label."""

import numpy as np
import pytest
from sklearn import metrics as sk
from support.own_data import (
    build_report,
    get_estimates,
    make_scores,
)


@pytest.mark.parametrize(
    ("get_missing_mask", "columns", "cause"),
    [
        (lambda frame: frame["good"] < 0.2, ["good"], "for 'good'"),
        (
            lambda frame: (frame["y"] == "yes") & (frame.index % 3 == 0),
            ["good", "poor"],
            "in the class 'yes'",
        ),
    ],
)
def test_unevenly_missing_scores_require_missing_option(get_missing_mask, columns, cause):
    table = make_scores()
    is_missing, y_true = get_missing_mask(table), table["y"] == "yes"
    table.loc[is_missing, columns] = np.nan
    with pytest.raises(ValueError, match=f"most often {cause}.*`missing"):
        build_report(table)
    expected = build_report(table[~is_missing]).metrics
    assert build_report(table, missing="drop").metrics.equals(expected)
    imputed_auc = get_estimates(build_report(table, missing="lowest"))["good", "roc_auc"]
    assert imputed_auc == pytest.approx(sk.roc_auc_score(y_true, table["good"].fillna(0)))


def test_evenly_missing_scores_are_excluded_and_counted():
    table = make_scores()
    table.loc[::10, ["good", "poor"]] = np.nan
    assert "40 rows left out: no score" in repr(build_report(table))


def test_predicted_class_confidence_is_detected_and_converted():
    table = make_scores()
    y_pred = np.where(table["good"] >= 0.5, "yes", "no")
    confidence_table = table.assign(said=y_pred, good=np.maximum(table["good"], 1 - table["good"]))
    for columns in ["y", "good", "said"], ["y", "good"]:
        with pytest.raises(ValueError, match=r"confidence in the predicted class.*`prediction"):
            build_report(confidence_table[columns], score="good")
    report = build_report(confidence_table, score="good", prediction="said")
    actual_auc = get_estimates(report)["good", "roc_auc"]
    assert actual_auc == pytest.approx(sk.roc_auc_score(table["y"], table["good"]))


def test_probability_with_prediction_is_not_treated_as_confidence():
    table = make_scores().assign(said=lambda frame: np.where(frame["good"] >= 0.5, "yes", "no"))
    with pytest.raises(ValueError, match=r"not the confidence.*only `score`"):
        build_report(table, score="good", prediction="said")
