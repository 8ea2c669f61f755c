"""A week in format 2: a roster, a key, three sheets, two submissions and their marks."""

import json
from pathlib import Path

import pandas as pd
import pytest
from support.homework import read_csv_rows, run_sheet, write_csv_rows, write_submission
from support.released import extract_archive, read_files

from metricwise import cli

KEY_PATH = Path("week1/key.json")
MARKS_PATH = Path("week1/marks/marks.csv")


@pytest.fixture(autouse=True)
def _enter_released_week(tmp_path, monkeypatch):
    monkeypatch.chdir(extract_archive("homework-format-2", tmp_path))


def test_grading_into_the_released_marks_directory_gives_the_same_marks():
    expected = pd.read_csv("week1/marks/marks.csv")
    assert expected["mark"].fillna(-1).tolist() == [7, 5, -1]
    cli.main(["grade", "handed-in", "--key", str(KEY_PATH), "--out", "week1/marks"])
    actual = pd.read_csv("week1/marks/marks.csv")
    pd.testing.assert_frame_equal(actual[expected.columns], expected)


def test_adding_a_student_keeps_the_stored_answers_and_sheets():
    old_key, old_sheets = json.loads(KEY_PATH.read_bytes()), read_files(Path("week1/students"))
    with Path("roster.csv").open("a", encoding="utf-8") as roster:
        roster.write("student4\n")
    cli.main(["homework", "1", "--roster", "roster.csv", "--out", "week1"])

    new_key, new_sheets = json.loads(KEY_PATH.read_bytes()), read_files(Path("week1/students"))
    for student, variant in old_key["students"].items():
        assert variant.items() <= new_key["students"][student].items()
    del old_sheets[".metricwise-sheets"]
    assert old_sheets.items() <= new_sheets.items()
    assert "student4.ipynb" in new_sheets


def run_grade(directory):
    cli.main(["grade", directory, "--key", str(KEY_PATH), "--out", "week1/marks"])
    return [row["total"] for row in read_csv_rows(MARKS_PATH)]


def test_entries_in_released_marks_are_kept_and_feedback_gets_the_new_sections():
    rows = read_csv_rows(MARKS_PATH)
    rows[0].update(written_mark="3", mark="6")
    rows[1].update(useful_digs="1")
    write_csv_rows(MARKS_PATH, rows)
    for _ in range(2):
        assert run_grade("handed-in") == ["9", "6", ""]
    feedback = Path("week1/marks/feedback/Bo Béta.html").read_text(encoding="utf-8")
    assert "A model answer" in feedback
    assert "01_confusion_matrix.ipynb#" in feedback


def test_marking_only_a_late_file_keeps_the_released_results():
    feedback_path = Path("week1/marks/feedback/Ann Alpha.html")
    old_feedback = feedback_path.read_bytes()
    write_submission(run_sheet("week1/students/student3.ipynb", []), Path("late/student3.ipynb"))
    for _ in range(2):
        assert run_grade("late") == ["7", "5", "0"]
    assert feedback_path.read_bytes() == old_feedback
    assert run_grade("handed-in") == ["7", "5", "0"]
    assert feedback_path.read_bytes() != old_feedback


def test_override_in_released_marks_survives_a_late_run():
    rows = read_csv_rows(MARKS_PATH)
    rows[1].update(useful_digs="1", mark="6", written_mark="2")
    write_csv_rows(MARKS_PATH, [{"written_mark": ""} | row for row in rows])
    write_submission(run_sheet("week1/students/student3.ipynb", []), Path("late/student3.ipynb"))
    for directory in "late", "late", "handed-in", "handed-in":
        assert run_grade(directory) == ["7", "8", "0"]


def test_gradebook_reads_released_marks():
    cli.main(["gradebook", "week1/marks", "--roster", "roster.csv", "--out", "gradebook.csv"])
    assert [row["Homework 1"] for row in read_csv_rows(Path("gradebook.csv"))] == ["7", "5", ""]


def test_late_copy_from_an_unknown_sender_cannot_replace_a_released_mark():
    copy_path = Path("late/homework.ipynb")
    write_submission(run_sheet("week1/students/Ann Alpha.ipynb", []), copy_path)
    assert run_grade("late") == ["", "5", ""]
    copy_path.unlink()
    assert run_grade("late") == ["7", "5", ""]
