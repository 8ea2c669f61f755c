"""Report metrics compared with scikit-learn, and validation of the report options."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow
import pytest
from sklearn import metrics as sk
from support.course import ROOT
from support.own_data import (
    build_report,
    get_estimates,
    make_scores,
    render_report,
    run_on_table,
)

import metricwise as mw


@pytest.mark.parametrize("source_type", ["DataFrame", "csv", "parquet"])
def test_metrics_of_two_models_match_sklearn(source_type, tmp_path):
    table = make_scores()
    if source_type != "DataFrame":
        getattr(table, f"to_{source_type}")(tmp_path / "table")
    source = table if source_type == "DataFrame" else tmp_path / "table"
    estimates = get_estimates(build_report(source, threshold=0.4))
    assert table.equals(make_scores())
    for model in "good", "poor":
        y_true, y_prob = table["y"] == "yes", table[model]
        expected = {
            "roc_auc": sk.roc_auc_score(y_true, y_prob),
            "average_precision": sk.average_precision_score(y_true, y_prob),
            "log_loss": sk.log_loss(y_true, y_prob),
            "f1": sk.f1_score(y_true, y_prob >= 0.4),
        }
        assert dict(estimates[model][list(expected)]) == pytest.approx(expected)


@pytest.mark.parametrize("dtype", [bool, "Int64", float, "category", "boolean"])
def test_dataframe_accepts_any_dtype_and_index(dtype):
    table = make_scores().assign(
        y=lambda frame: (frame["y"] == "yes").astype(dtype), tags=[[1, 2]] * 400
    )
    table = table.astype({"good": "Float64"}).set_axis([7] * 400).rename(columns={"poor": 0})
    estimates = get_estimates(mw.report(table, label="y", score=["good", 0]))
    expected = get_estimates(build_report(make_scores()))
    assert estimates["good"].tolist() == pytest.approx(expected["good"].tolist())


def test_non_probability_scores_are_ranked_without_inversion(tmp_path):
    report = build_report(make_scores().eval("good = 40 - 10 * good"), by="region")
    assert get_estimates(report)["good"][["f1", "log_loss"]].isna().all()
    assert get_estimates(report)["good", "roc_auc"] < 0.2
    assert "good ranks rows worse than chance" in render_report(report, tmp_path).text


@pytest.mark.parametrize(
    "model_options", [{"score": ["good", "poor"]}, {"prediction": ["said", "y2"]}]
)
def test_notebook_15_reproduces_report_metrics(model_options, tmp_path):
    table = make_scores().assign(
        said=lambda frame: np.where(frame["good"] > 0.5, "yes", "no"), y2="no"
    )
    n = run_on_table("15", table, tmp_path, positive="yes", **model_options)
    metrics = pd.read_csv(tmp_path / "out" / "metrics.csv", index_col=["model", "metric"])
    saved_estimates = metrics["estimate"]
    assert n.table["estimate"]["f1"] == pytest.approx(saved_estimates[n.best, "f1"])
    expected_accuracy = saved_estimates[n.others[0], "accuracy"]
    assert n.paired["b"]["accuracy"] == pytest.approx(expected_accuracy, abs=1e-3)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (make_scores(), {"score": "region"}, "`prediction`"),
        (make_scores(), {"score": "pour"}, "Did you mean 'poor'"),
        (make_scores(), {"prediction": "good"}, "`score`"),
        (make_scores(), {"prediction": "region"}, "Spell both alike"),
        (make_scores(), {"recall_target": 90}, "at most 1"),
        (make_scores(), {"cost_fp": 1}, "both costs"),
        (make_scores(), {"cost_fp": 1, "cost_fn": "region"}, "Every row needs a number"),
        (make_scores(), {"threshold": 0.2, "recall_target": 0.9}, "only one"),
        ("nowhere.csv", {}, "There is no file"),
    ],
)
def test_invalid_option_is_rejected_with_reason(table, options, message):
    with pytest.raises(ValueError, match=message):
        build_report(table, **options)


def test_values_instead_of_column_name_are_rejected():
    with pytest.raises(ValueError, match="name of a column, not its values"):
        build_report(make_scores(), score=make_scores()["good"])


@pytest.mark.parametrize("option", ["by", "group", "weight"])
def test_single_column_option_rejects_list_and_label_column(option):
    with pytest.raises(ValueError, match="where one column is needed"):
        build_report(make_scores(), score="good", **{option: ["poor", "region"]})
    with pytest.raises(ValueError, match="column of its own"):
        build_report(make_scores(), **{option: "y"})


def test_arrow_stream_is_accepted():
    """Use pyarrow to cover polars too: both implement `__arrow_c_stream__`."""
    actual = build_report(pyarrow.Table.from_pandas(make_scores()))
    pd.testing.assert_frame_equal(actual.metrics, build_report(make_scores()).metrics)


def test_unsupported_type_error_includes_qualified_name():
    with pytest.raises(ValueError, match=r"pandas or polars DataFrame.*numpy\.ndarray"):
        build_report(np.zeros((20, 3)))


def test_source_messages_contain_no_command_line_flags():
    paths = [*ROOT.glob("src/metricwise/own_data/**/*.py"), *ROOT.glob("src/**/reader/*.py")]
    assert len(paths) > 30
    flag_pattern = re.compile(r"--[a-z]")
    matches = [path.name for path in paths if flag_pattern.search(path.read_text(encoding="utf-8"))]
    assert matches == []


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]"])
def test_single_precision_score_is_flagged_at_its_own_value(dtype):
    table = pd.DataFrame({"y": [1, 0] * 20, "p": pd.Series([0.7, 0.1] * 20, dtype=dtype)})
    assert get_estimates(mw.report(table, label="y", score="p", threshold=0.7))["p", "recall"] == 1


@pytest.mark.parametrize("types_mapper", [None, pd.ArrowDtype])
def test_arrow_columns_keep_dates_lists_and_long_identifiers(types_mapper):
    table = pyarrow.Table.from_pandas(make_scores())
    columns = {
        "user_id": [10**18 + index // 8 for index in range(399)] + [None],
        "day": [date(2024, 1 + index // 200, 1) for index in range(400)],
        "tags": [[1, 2]] * 400,
    }
    for name, values in columns.items():
        table = table.append_column(name, [values])
    data = table.to_pandas(types_mapper=types_mapper) if types_mapper else table
    report = build_report(data, by="day")
    assert len(set(report.sampling["groups"])) == 51
    assert list(report.breakdown.rows) == ["2024-01", "2024-02"]
