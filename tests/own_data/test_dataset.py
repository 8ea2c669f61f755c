"""Row exclusion and label validation."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from support.own_data import (
    append_row,
    build_report,
    get_estimates,
    make_features,
    make_predicted_labels,
    make_scores,
    render_report,
    save_table,
)

import metricwise as mw
from metricwise.own_data import read_study


def build_label_report(table, tmp_path, **options):
    return mw.report(save_table(table, tmp_path), label="y", prediction="p", **options)


def make_table_with_labels(labels):
    """Return 120 correct predictions, and an incorrect one for each of `labels`."""
    common_labels = ["a", "b", "c"] * 40
    return pd.DataFrame({"y": common_labels + labels, "p": common_labels + ["a"] * len(labels)})


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"good": 0.5, "poor": 0.5}, "no label"),
        ({"y": "yes", "good": 0.5, "poor": "?"}, "no score in 'poor'"),
        ({"y": "yes", "good": np.inf, "poor": 0.5}, "no score in 'good'"),
        ({"y": "y", "good": "good", "poor": "poor", "region": "region"}, "a repeat of the header"),
        ({"y": "Total", "good": 170.2, "poor": 130.9}, "a total of the other rows"),
    ],
)
def test_unusable_row_is_excluded_and_counted(row, reason, tmp_path):
    report = build_report(save_table(append_row(make_scores(), **row), tmp_path))
    pd.testing.assert_frame_equal(report.metrics, build_report(make_scores()).metrics)
    assert f"1 row left out: {reason} (first at row 402)." in report.list_cautions()


def test_last_row_equal_to_column_sum_is_kept():
    table = pd.DataFrame({"y": [0] * 7 + [1] * 4, "votes": [0] * 7 + [1, 1, 1, 3]})
    assert len(mw.report(table, label="y", score="votes").y_true) == 11


@pytest.mark.parametrize("word", ["Max", "Total", "Average"])
def test_summary_word_outside_label_column_is_data(word):
    assert len(build_report(make_scores().assign(name=["Ann"] * 399 + [word])).y_true) == 400


@pytest.mark.parametrize(
    "classes",
    [
        ["partial", "subtotal", "total"],
        ["2.1", "1.1", "1.10"],
        ["EU", "NA", "None"],
        ["+", "-", "0"],
    ],
)
def test_predicted_classes_are_not_converted(classes, tmp_path):
    y_true = classes * 10
    y_pred = [classes[0], classes[2], classes[1]] * 6 + y_true[18:]
    report = build_label_report(pd.DataFrame({"y": y_true, "p": y_pred}), tmp_path)
    assert report.y_true.tolist() == y_true
    assert get_estimates(report)["p", "accuracy"] == pytest.approx(0.6)


@pytest.mark.parametrize(
    "labels",
    [["rare"], ["ask Ann"] * 3, ["x", "x", "y", "y", "z", "z"], ["N/A"] * 3, ["#N/A"] * 30],
)
def test_unpredicted_rare_or_missing_label_requires_ignore_labels(labels, tmp_path):
    table = make_table_with_labels(labels)
    with pytest.raises(ValueError, match=r'Row 122 of .*`ignore_labels=\[.*`ignore_labels="none"`'):
        build_label_report(table, tmp_path)

    report = build_label_report(table, tmp_path, ignore_labels=labels)
    assert get_estimates(report)["p", "f1_macro"] == 1
    excluded_rows = report.results.dataset.excluded_rows["a label that you chose to ignore"]
    assert len(excluded_rows) == len(labels)
    assert "Ann" not in render_report(report, tmp_path).text

    estimates = get_estimates(build_label_report(table, tmp_path, ignore_labels="none"))["p"]
    assert estimates["accuracy"] == pytest.approx(sk.accuracy_score(table["y"], table["p"]))
    expected_f1 = sk.f1_score(table["y"], table["p"], average="macro")
    assert estimates["f1_macro"] == pytest.approx(expected_f1)


def test_unpredicted_label_with_five_rows_is_class(tmp_path):
    assert build_label_report(make_table_with_labels(["d"] * 5), tmp_path).y_true.nunique() == 4


def test_predicted_rare_label_is_class(tmp_path):
    table = make_table_with_labels(["d"])
    table.loc[0, "p"] = "d"
    assert build_label_report(table, tmp_path).y_true.nunique() == 4


def test_ignoring_one_label_still_rejects_another(tmp_path):
    table = make_table_with_labels(["N/A", "None"])
    with pytest.raises(ValueError, match=r'`ignore_labels=\["N/A"\]`'):
        build_label_report(table, tmp_path, ignore_labels="None")
    assert len(build_label_report(table, tmp_path, ignore_labels=["n/a", "none"]).y_true) == 121


@pytest.mark.parametrize("labels", [["#N/A"] * 300, ["ask Ann"], ["Total", "Average"]])
def test_third_label_with_binary_scores_requires_ignore_labels(labels):
    table = pd.concat([make_scores(), pd.DataFrame({"y": labels})], ignore_index=True)
    with pytest.raises(ValueError, match=r"Row 400 of 'y'.*may not be a class"):
        build_report(table)
    expected = build_report(make_scores()).metrics
    assert build_report(table, ignore_labels=labels).metrics.equals(expected)


def test_rare_positive_class_is_accepted():
    table = make_scores().assign(y=["yes"] * 3 + ["no"] * 397, said="no")
    assert build_report(table).y_true.sum() == 3
    assert build_report(table, prediction="said").y_true.sum() == 3


@pytest.mark.parametrize(("label", "row_count"), [("rare", 4), ("?", 20)])
def test_study_requires_ignore_labels_for_small_class_or_missing_marker(label, row_count):
    table = make_features().astype({"y": str})
    table.loc[: row_count - 1, "y"] = label
    with pytest.raises(ValueError, match=r"Row 0 of 'y'.*`ignore_labels=\["):
        read_study(table, label="y")
    assert len(read_study(table, label="y", ignore_labels=[label]).y) == 240 - row_count


@pytest.mark.parametrize(
    ("labels", "positive", "expected"),
    [(["02", "01"], 1, "01"), (["no", "yes"], True, "yes"), (["FALSE", "TRUE"], "", "TRUE")],
)
def test_positive_label_matches_after_papermill_conversion(labels, positive, expected):
    report = build_report(make_scores().assign(y=labels * 200), positive=positive)
    assert report.results.dataset.positive == expected


SCORE_TABLE = make_scores()


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (
            SCORE_TABLE.assign(y=["yes", "no", "no", "maybe"] * 100),
            {"score": "good"},
            "Row 3 .* 'maybe'",
        ),
        (make_predicted_labels(["yes", "no", "x"]), {"prediction": "steady"}, "a third class"),
        (
            append_row(SCORE_TABLE, y="no", good=170, poor=131),
            {},
            "Row 400 .* If the row is a total",
        ),
        (
            append_row(SCORE_TABLE, y="no", good="*0.615", poor=0),
            {},
            r"holds '\*0.615', which is not",
        ),
        (SCORE_TABLE.assign(y=["0", "1", "0.0", "1"] * 100), {}, "Write each class in one way"),
        (SCORE_TABLE, {"positive": "Yess"}, "Did you mean 'yes'"),
        (SCORE_TABLE, {"positive": None}, "Set `positive`"),
        (SCORE_TABLE.assign(y=[1, 2] * 200), {"positive": None}, "Set `positive`"),
        (SCORE_TABLE.assign(y="yes"), {}, "Only one class"),
        (SCORE_TABLE.assign(y=None), {}, "Too few rows: 0"),
        (make_scores(9), {}, "Too few rows: 9"),
        (SCORE_TABLE.eval("y = good"), {}, "continuous"),
        (SCORE_TABLE.assign(y=[f"c{index % 101}" for index in range(400)]), {}, "101 classes"),
    ],
)
def test_invalid_labels_and_rows_are_rejected(table, options, message):
    with pytest.raises(ValueError, match=message):
        build_report(table, **options)


@pytest.mark.parametrize("ignored", [-1, "-1", "-1.0"])
def test_options_match_labels_written_as_floats(ignored):
    table = make_scores().assign(y=["1.0", "0.0", "0.0", "-1.0"] * 100)
    report = build_report(table, positive="1", ignore_labels=[ignored, "unkown"])
    assert (report.y_true.sum(), len(report.y_true)) == (100, 300)
    assert "You chose to ignore 'unkown', which is in no row." in report.list_cautions()


def test_suggested_value_for_label_called_none_leaves_it_out(tmp_path):
    table = make_table_with_labels(["none"])
    with pytest.raises(ValueError, match=r'`ignore_labels=\["None"\]`'):
        build_label_report(table, tmp_path)
    assert len(build_label_report(table, tmp_path, ignore_labels="None").y_true) == 120


def test_rare_implicit_positive_class_needs_no_instruction(tmp_path):
    table = pd.DataFrame({"y": [1] * 3 + [0] * 97, "p": 0})
    assert build_label_report(table, tmp_path).y_true.sum() == 3
