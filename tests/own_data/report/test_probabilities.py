"""Reports on tables with one probability column per class."""

import numpy as np
import pandas as pd
import pytest
from support.own_data import build_report, get_estimates, make_scores, render_report

import metricwise as mw

MULTICLASS_TABLE = pd.DataFrame(
    {
        "y": ["low", "mid", "high"] * 4,
        "low": [0.8, 0.2, 0.1] * 4,
        "mid": [0.1, 0.7, 0.3] * 4,
        "high": [0.1, 0.1, 0.6] * 4,
    }
)


MULTICLASS_OPTIONS = {"positive": None, "score": ["low", "mid", "high"]}


TWO_MODEL_TABLE = MULTICLASS_TABLE.join(
    MULTICLASS_TABLE[MULTICLASS_OPTIONS["score"]].add_prefix("b_")
)
COMPLEMENT_TABLE = make_scores().eval("a = 1 - good").eval("b = 1 - poor")


@pytest.mark.parametrize("pattern", ["{}", "P_{}", "prob({})", "{} score"])
def test_probability_columns_are_matched_by_name(pattern):
    column_names = {name: pattern.format(name.upper()) for name in ["mid", "low", "high"]}
    table = MULTICLASS_TABLE.rename(columns=column_names)
    report = mw.report(table, label="y", score=list(column_names.values()))
    assert report.results.row("log_loss")["estimate"] == pytest.approx(0.36355, abs=1e-5)
    assert report.results.row("log_loss")["baseline"] == pytest.approx(np.log(3))
    assert report.decision == "Use the model: it beats the baseline"


def test_numeric_labels_match_columns_in_any_notation():
    table = MULTICLASS_TABLE.set_axis(["y", "p0", "p1", "p2"], axis=1)
    table["y"] = ["0.0", "1.0", "2.0"] * 4
    report = mw.report(table, label="y", score=["p2", "p0", "p1"])
    assert get_estimates(report)["model", "f1_macro"] == 1


def test_probability_sum_tolerates_only_rounding_error():
    table = MULTICLASS_TABLE.copy()
    table.loc[4, MULTICLASS_OPTIONS["score"]] = 0.33
    y_prob = build_report(table, **MULTICLASS_OPTIONS).results.predictions.probabilities["model"]
    assert y_prob.loc[4].sum() == pytest.approx(1)
    table.loc[4, MULTICLASS_OPTIONS["score"]] = 0.3
    with pytest.raises(ValueError, match="row 4 are not probabilities"):
        build_report(table, **MULTICLASS_OPTIONS)


def test_empty_class_is_undefined_and_excluded_from_average(tmp_path):
    table = pd.concat([MULTICLASS_TABLE[MULTICLASS_TABLE["y"] != "high"]] * 2)
    report = build_report(table, **MULTICLASS_OPTIONS)
    assert get_estimates(report)["model", "f1_macro"] == 1
    assert np.isnan(get_estimates(report)["model", "f1[high]"])
    assert "Covers only low, mid" in render_report(report, tmp_path).text


def test_two_columns_form_one_model_only_if_sum_is_one():
    table = make_scores().eval("p_yes = good").eval("p_no = 1 - good")
    assert build_report(table, score=["p_no", "p_yes"]).models == ["p_yes"]
    report = build_report(table.eval("p_no = poor"), score=["p_no", "p_yes"])
    assert report.models == ["p_yes", "p_no"]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (MULTICLASS_TABLE, MULTICLASS_OPTIONS | {"threshold": 0.2}, "two classes"),
        (
            MULTICLASS_TABLE,
            MULTICLASS_OPTIONS | {"score": ["low", "mid"]},
            "'high'.* may not be a class",
        ),
        (
            MULTICLASS_TABLE.assign(y=list("abc") * 4),
            MULTICLASS_OPTIONS,
            "^The classes are .* do not match",
        ),
        (
            TWO_MODEL_TABLE,
            MULTICLASS_OPTIONS | {"score": list(TWO_MODEL_TABLE)[1:]},
            "probabilities of 2 models",
        ),
        (COMPLEMENT_TABLE, {"score": ["good", "a", "poor", "b"]}, "probabilities of 2 models"),
    ],
)
def test_columns_not_matching_classes_are_rejected(table, options, message):
    with pytest.raises(ValueError, match=message):
        build_report(table, **options)
