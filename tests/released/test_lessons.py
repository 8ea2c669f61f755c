"""Learners' copies of released lessons. The archives omit outputs, except lesson 01's verdicts."""

import re

import nbformat
import pytest
from support.course import get_exercises, run_notebook
from support.released import extract_archive

import metricwise as mw

# Format 1 also had notebooks 15 and 16, which already did not run at format 2.
LESSON_COUNTS = {1: 15, 2: 23}
REMOVED_EXERCISES = {"start_to_finish"}


@pytest.mark.parametrize(
    ("format_number", "lesson_number"),
    [(key, number) for key, count in LESSON_COUNTS.items() for number in range(count)],
)
def test_released_copy_runs_and_its_solutions_pass(format_number, lesson_number, tmp_path):
    extract_archive(f"lessons-format-{format_number}", tmp_path)
    [path] = tmp_path.glob(f"{lesson_number:02}_*.ipynb")
    lesson = nbformat.read(path, as_version=4)
    output = run_notebook(lesson).printed.getvalue()
    verdicts = re.findall(r"^(Right|Wrong|Not started|Not checked)\.", output, re.MULTILINE)
    names = [check.source.split('"')[1] for _, check, _ in get_exercises(lesson)]
    assert verdicts == ["Not checked" if name in REMOVED_EXERCISES else "Right" for name in names]
    assert ("older than the course" in output) == ("Not checked" in verdicts)


def test_progress_reads_verdicts_saved_in_format_2(tmp_path, capsys):
    mw.progress(extract_archive("lessons-format-2", tmp_path))
    assert "Exercises: 2 right, 1 wrong" in capsys.readouterr().out
