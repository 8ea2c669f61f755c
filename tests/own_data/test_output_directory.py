"""Saving a report replaces only the files of the previous report."""

import pandas as pd
import pytest
from support.own_data import build_report, make_scores

from metricwise.io.manifest import write_files


def list_filenames(directory):
    return {path.name for path in directory.glob("[!.]*")}


def test_metrics_csv_matches_report_metrics(tmp_path):
    report = build_report(make_scores())
    assert report.save(tmp_path) == [tmp_path / "report.html", tmp_path / "metrics.csv"]
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "metrics.csv"), report.metrics)


def test_stale_output_file_is_removed(tmp_path):
    build_report(make_scores(), by="region").save(tmp_path)
    assert "by.csv" in list_filenames(tmp_path)
    build_report(make_scores()).save(tmp_path)
    assert list_filenames(tmp_path) == {"report.html", "metrics.csv"}


def test_edited_file_aborts_save(tmp_path):
    report = build_report(make_scores())
    report.save(tmp_path)
    with (tmp_path / "metrics.csv").open("a") as file:
        file.write("my own row\n")
    with pytest.raises(FileExistsError, match=r"edited.*metrics\.csv"):
        report.save(tmp_path)


def test_user_predictions_and_exported_files_are_preserved(tmp_path):
    (tmp_path / "predictions.csv").write_text("file_row,y\n")
    write_files(tmp_path, {"index.html": b"the course"})
    build_report(make_scores()).save(tmp_path)
    write_files(tmp_path, {"index.html": b"the course again"})
    expected = {"report.html", "metrics.csv", "predictions.csv", "index.html"}
    assert list_filenames(tmp_path) == expected
