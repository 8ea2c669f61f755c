"""Interrupted and concurrent runs of the commands lose nothing, and a rerun succeeds."""

import json
import os
import shutil
import subprocess
import sys
from copy import deepcopy
from itertools import count

import pytest
from filelock import FileLock
from support.homework import Assignment, run_command, write_roster
from support.own_data import build_report, make_scores
from support.released import read_files

from metricwise.classroom import export, private_directory
from metricwise.classroom.lesson_copies import load_installed_lessons
from metricwise.io import atomic_write

COMMAND = sys.executable, "-c", "from metricwise.cli import main; main()"


@pytest.fixture(params=["Ctrl+C", "kill"])
def check_interruptions(request, tmp_path_factory):
    """Interrupt `run` before and after each rename, and compare a rerun with a clean run."""

    def check_rerun(directory, run):
        backup = shutil.copytree(directory, tmp_path_factory.mktemp("backup") / "copy")
        before = read_files(directory)
        run()
        after, original_replace = read_files(directory), os.replace
        for limit in count():
            shutil.rmtree(directory)
            shutil.copytree(backup, directory)
            steps = count()

            def stop_at_limit(steps=steps, limit=limit):
                if next(steps) == limit:
                    if request.param == "kill":  # no cleanup code gets to run
                        patch.setattr(atomic_write, "rmtree", lambda *_, **__: None)
                    raise KeyboardInterrupt

            def replace_file(source, target):
                stop_at_limit()
                original_replace(source, target)
                stop_at_limit()

            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(os, "replace", replace_file)
                try:
                    run()
                    break
                except (KeyboardInterrupt, SystemExit):
                    assert next(steps) == limit + 1
            interrupted = read_files(directory)
            for name in before.keys() & after.keys():
                assert ".metricwise" in name or interrupted[name] in (before[name], after[name])
            run()
            assert read_files(directory) == after
        assert limit >= 6

    return check_rerun


def test_homework_survives_interruption(check_interruptions, tmp_path):
    assignment = Assignment(tmp_path, "student\nAnn\n")
    options = "--install-from", "https://example.org/metricwise.whl"
    check_interruptions(
        assignment.key_path.parent, lambda: assignment.assign("student\nAnn\nBo\n", *options)
    )


def test_grade_survives_interruption(check_interruptions, tmp_path):
    assignment = Assignment(tmp_path, "student\nAnn\nBo\n")
    assignment.submit_sheet("Ann", 7)
    assignment.submit_sheet("Bo", 3)
    assignment.run_grade()
    assignment.edit_marks("Ann", written_mark="3", mark="6")
    assignment.submit_sheet("Bo", 5)
    check_interruptions(assignment.marks_directory, assignment.run_grade)
    assert [row["total"] for row in assignment.run_grade().values()] == ["9", "5"]


def test_export_survives_interruption(check_interruptions, tmp_path, monkeypatch):
    name, lesson = next(iter(load_installed_lessons().items()))
    monkeypatch.setattr(export, "load_installed_lessons", lambda: {name: deepcopy(lesson)})
    export.export_course(tmp_path)
    check_interruptions(tmp_path, lambda: export.export_course(tmp_path, handouts=True))


def test_report_survives_interruption(check_interruptions, tmp_path):
    build_report(make_scores(), by="region").save(tmp_path)
    report = build_report(make_scores())
    check_interruptions(tmp_path, lambda: report.save(tmp_path))


def test_killed_process_leaves_the_key_and_releases_the_lock(tmp_path):
    assignment = Assignment(tmp_path, "student\nAnn\n")
    key = assignment.key_path.read_bytes()
    script = "import os; os.replace = lambda *_: os._exit(9); " + COMMAND[-1]
    paths = "--roster", write_roster(tmp_path, "Ann", "Bo"), "--out", assignment.key_path.parent
    assert subprocess.run([*COMMAND[:-1], script, "homework", "1", *paths]).returncode == 9
    assert assignment.key_path.read_bytes() == key
    assert "Wrote 1 sheet" in run_command("homework", 1, *paths)


def test_concurrent_runs_put_every_sheet_in_the_key(tmp_path):
    processes = []
    for section in "01":
        (tmp_path / section).mkdir()
        roster = write_roster(tmp_path / section, *(f"s{section}{n}" for n in range(200)))
        arguments = "homework", "1", "--roster", roster, "--out", tmp_path / "week"
        processes.append(subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL))
    assert [process.wait() for process in processes] == [0, 0]
    students = json.loads((tmp_path / "week" / "key.json").read_bytes())["students"]
    assert len(students) == 400
    for name, variant in students.items():
        assert variant["code"] in (tmp_path / "week" / "students" / f"{name}.ipynb").read_text()


def test_locked_directory_is_rejected_after_the_timeout(tmp_path, monkeypatch):
    assignment = Assignment(tmp_path, "student\nAnn\n")
    monkeypatch.setattr(private_directory, "LOCK_TIMEOUT_SECONDS", 0)
    with (
        FileLock(assignment.key_path.parent / ".metricwise-lock"),
        pytest.raises(SystemExit, match="Another metricwise command"),
    ):
        assignment.assign("student\nAnn\nBo\n")
