"""Progress, computed from the feedback saved in copies of the lessons."""

import json
import re

import pytest
from support.course import LESSONS, NOTEBOOKS, get_exercises, read_lesson

import metricwise as mw
from metricwise.classroom import lab
from metricwise.cli import main
from metricwise.exercises import load_exercises

RIGHT, WRONG = "Right. Well done.", "Wrong. That is recall."


def save_lesson(directory, lesson, *feedback_texts, name=None):
    """Save a copy of `lesson` whose first check cells have `feedback_texts` as their outputs."""
    notebook = read_lesson(lesson)
    for (_, check, _), feedback_text in zip(get_exercises(notebook), feedback_texts, strict=False):
        check.outputs[0].data["text/plain"] = feedback_text
    directory.mkdir(parents=True, exist_ok=True)
    (directory / (name or NOTEBOOKS[lesson].name)).write_text(json.dumps(notebook))


@pytest.fixture
def run_progress(capsys):
    def run_command(*directory):
        main(["progress", *map(str, directory)])
        return re.sub(" {2,}", " | ", capsys.readouterr().out)

    return run_command


def test_table_groups_exercises_by_lesson_and_status(tmp_path, run_progress):
    save_lesson(tmp_path, "01", RIGHT, WRONG, RIGHT)
    output = run_progress(tmp_path)
    assert "01_confusion_matrix | 1 3 | 2 | 4\n" in output
    assert "02_precision_recall_f1 | - | - | 1 2 3 4\n" in output
    assert f"2 right, 1 wrong, {len(load_exercises()) - 3} not started." in output


@pytest.mark.parametrize("lesson", LESSONS[1:])
def test_exercise_number_matches_heading(lesson):
    numbers, heading = [], None
    for cell in read_lesson(lesson).cells:
        heading = [heading, *re.findall(r"(?m)^#+ Exercise (\d+)", cell.source)][-1]
        if cell.source.startswith("mw.check("):
            numbers.append(int(heading))
    assert numbers == list(range(1, len(numbers) + 1))


@pytest.mark.parametrize(
    ("feedback_texts", "expected_ending"),
    [
        ([RIGHT, "", WRONG], "Next: lesson 02, exercise 3."),
        ([RIGHT, "Not checked. It has changed.", RIGHT], "Next: lesson 02, exercise 2."),
        ([RIGHT] * 4, "Next: lesson 03, exercise 1."),
        ([], "Start with the exercise in lesson 00."),
    ],
)
def test_summary_names_next_exercise(feedback_texts, expected_ending, tmp_path, run_progress):
    save_lesson(tmp_path, "02", *feedback_texts)
    assert run_progress(tmp_path).endswith(f"{expected_ending}\n")


def test_all_right_reports_course_finished(tmp_path, run_progress):
    for lesson in LESSONS:
        save_lesson(tmp_path, lesson, *[RIGHT] * 20)
    assert run_progress(tmp_path).endswith(
        "0 wrong, 0 not started. You have finished the course.\n"
    )


def test_feedback_is_parsed_after_printed_output(tmp_path, run_progress):
    save_lesson(tmp_path, "00", "Right. I printed this.\n" + repr(mw.check("share_flagged", sum)))
    assert "0 right, 1 wrong" in run_progress(tmp_path)


def test_renamed_copy_is_counted_and_corrupt_copy_is_reported(tmp_path, run_progress):
    save_lesson(tmp_path, "01", RIGHT, name="00 my old copy.ipynb")
    save_lesson(tmp_path, "01", WRONG)
    (tmp_path / "03.ipynb").write_text("{")
    output = run_progress(tmp_path)
    assert "1 right, 0 wrong" in output
    assert "03.ipynb is damaged" in output


def test_directory_defaults_to_lab_directory(tmp_path, run_progress, monkeypatch):
    save_lesson(tmp_path / "metricwise-lessons", "01", RIGHT)
    monkeypatch.chdir(tmp_path)
    assert "1 right, 0 wrong" in run_progress()


def test_class_progress_lists_wrong_exercises_and_most_common_errors(tmp_path, run_progress):
    save_lesson(tmp_path / "student1", "01", "Wrong. Rare\x1b[2J.", WRONG)
    save_lesson(tmp_path / "student2" / "lessons", "01", RIGHT, WRONG)
    save_lesson(tmp_path / "student2" / ".ipynb_checkpoints", "01", RIGHT, RIGHT)
    (tmp_path / "student3").mkdir()
    output = run_progress(tmp_path)
    assert re.search(r"student1 \| 0 \| 2 \| \d+ \| 01 \| 01.1 and 01.2\n", output)
    assert re.search(r"student2 \| 1 \| 1 \| \d+ \| 01 \| 01.2\n", output)
    assert re.search(r"student3 .* \(has no lessons\)", output)
    assert (
        "Most common errors\n2 students in lesson 01, exercise 2: That is recall.\n1 student in"
        in output
    )
    assert "\x1b" not in output


@pytest.mark.parametrize(("name", "cause"), [("", "no lessons in"), ("typo", "not found")])
def test_empty_or_missing_directory_is_rejected(name, cause, tmp_path):
    with pytest.raises(SystemExit, match=cause):
        main(["progress", str(tmp_path / name)])


def test_lab_and_progress_print_same_summary(tmp_path, monkeypatch, capsys):
    save_lesson(tmp_path, "01", RIGHT, WRONG)
    monkeypatch.setattr(lab.LabApp, "launch_instance", lambda options: None)
    monkeypatch.setattr(lab, "copy_lessons", lambda directory: [])
    monkeypatch.setattr(lab.os, "environ", {})
    lab.start_lab([str(tmp_path)])
    mw.progress(tmp_path)
    summary_pattern = (
        r"(?m)^Exercises: 1 right, 1 wrong, \d+ not started. Next: lesson 01, exercise 2.$"
    )
    assert len(re.findall(summary_pattern, capsys.readouterr().out)) == 2
