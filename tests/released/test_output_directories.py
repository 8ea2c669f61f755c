"""Reports and exports of released versions. The archives omit images or pages to stay small."""

import subprocess

import nbformat
import pandas as pd
import pytest
from support.own_data import COMMAND, make_scores, save_table
from support.released import extract_archive, read_files

import metricwise as mw
from metricwise import cli


def make_report_arguments(tmp_path, output_directory):
    options = ["--label", "y", "--positive", "yes", "--score", "good", "poor"]
    return ["report", save_table(make_scores(), tmp_path), *options, "--out", str(output_directory)]


@pytest.mark.parametrize("format_number", [1, 2])
def test_released_study_opens_and_its_predictions_give_its_metrics(format_number, tmp_path):
    extract_archive(f"report-format-{format_number}", tmp_path)
    nbformat.validate(nbformat.read(tmp_path / "report.ipynb", as_version=4))
    stored = pd.read_csv(tmp_path / "metrics.csv").query("metric == 'roc_auc'").iloc[0]
    path = tmp_path / "predictions.csv"
    labels = pd.read_csv(path).iloc[:, 1]
    options = {"label": labels.name, "positive": labels.max(), "score": stored["model"]}
    metrics = mw.report(path, **options).metrics
    actual = metrics.set_index("metric")["estimate"]["roc_auc"]
    assert actual == pytest.approx(stored["estimate"], abs=1e-3)


def test_format_1_report_directory_is_not_overwritten(tmp_path):
    directory = extract_archive("report-format-1", tmp_path / "out")
    expected = read_files(directory)
    with pytest.raises(SystemExit, match=r"report\.html"):
        cli.main(make_report_arguments(tmp_path, directory))
    assert read_files(directory) == expected


def test_format_2_report_directory_is_updated_in_place(tmp_path):
    directory = extract_archive("report-format-2", tmp_path / "out")
    (directory / "notes.txt").write_text("user's own")
    subprocess.run([*COMMAND, *make_report_arguments(tmp_path, directory)], check=True)
    expected = {"report.html", "report.ipynb", "metrics.csv", ".metricwise-report", "notes.txt"}
    assert read_files(directory).keys() == expected
    assert set(pd.read_csv(directory / "metrics.csv")["model"]) == {"good", "poor"}


def test_format_2_export_is_updated_in_place(tmp_path):
    extract_archive("export-format-2", tmp_path)
    with pytest.raises(SystemExit, match="handouts"):
        cli.main(["export", "--out", str(tmp_path)])
    cli.main(["export", "--out", str(tmp_path), "--handouts"])
    assert {"index.html", "01_confusion_matrix.ipynb"} <= read_files(tmp_path).keys()
