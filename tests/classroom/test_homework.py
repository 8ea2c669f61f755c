"""Assigning homework, and recording answers in a sheet."""

import json
import os
import re
import shutil
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from support.course import get_code_cells, get_tagged_cells
from support.homework import fill_in_sheet, write_roster, write_submission
from support.solutions import solve_week

import metricwise as mw
from metricwise.classroom.sheets import WEEKS
from metricwise.cli import main

WHEEL_URL = "https://example.org/metricwise.whl"


def run_homework_command(directory, *students, week=1, out="week", options=()):
    roster_path = write_roster(directory, *students)
    main(
        [
            "homework",
            str(week),
            "--roster",
            str(roster_path),
            "--out",
            str(directory / out),
            *options,
        ]
    )
    return directory / out


def read_directory(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def read_key(out):
    return json.loads((out / "key.json").read_bytes())


def evaluate_numbers(path):
    namespace = {}
    for cell in get_tagged_cells(nbformat.read(path, as_version=4), "numbers"):
        exec(cell.source, namespace)
    return SimpleNamespace(**namespace)


@pytest.mark.parametrize("week", WEEKS)
def test_sheet_contains_student_numbers_and_no_private_key_data(week, tmp_path):
    out = run_homework_command(tmp_path, "student1", week=week)
    path, key = out / "students" / "student1.ipynb", read_key(out)
    answers = key["students"]["student1"]["answers"].values()
    assert solve_week(week, evaluate_numbers(path)) == pytest.approx(
        [answer["right"] for answer in answers]
    )
    sheet = nbformat.read(path, as_version=4)
    nbformat.validate(sheet)
    assert not [cell for cell in get_code_cells(sheet) if cell.outputs]
    private = [key["secret"], *(text for a in answers for text in (a["why"], *a["slips"]))]
    public = b"".join(read_directory(out / "students").values()).decode()
    assert not [text for text in private if text in public]


def test_sheet_solved_in_real_kernel_gets_full_marks(tmp_path):
    out = run_homework_command(tmp_path, "student1", options=["--install-from", WHEEL_URL])
    path = out / "students" / "student1.ipynb"
    sheet = fill_in_sheet(path, solve_week(1, evaluate_numbers(path)))
    assert WHEEL_URL in sheet.cells[0].source
    write_submission(NotebookClient(sheet).execute(), tmp_path / "in" / path.name)
    main(["grade", str(tmp_path / "in"), "--key", str(out / "key.json"), "--out", str(out)])
    [row] = pd.read_csv(out / "marks.csv").itertuples()
    assert (row.student, row.mark, row.status) == ("student1", row.out_of, "marked")


def test_numbers_differ_between_students_and_keys(tmp_path):
    years = [
        run_homework_command(tmp_path, "student1", "student2", out=year)
        for year in ("this", "next")
    ]
    numbers = [str(v["numbers"]) for year in years for v in read_key(year)["students"].values()]
    assert len(set(numbers)) == 4


def test_adding_student_keeps_existing_sheets_and_answers(tmp_path, capsys):
    out = run_homework_command(
        tmp_path, "student1", "student2", "student3", options=["--install-from", WHEEL_URL]
    )
    (out / "students" / "student1.ipynb").write_text("work in progress")
    sheets, key = read_directory(out / "students"), read_key(out)
    (out / "students" / "student2.ipynb").unlink()
    run_homework_command(tmp_path, "student4", "STUDENT2", "student1")
    assert all(path.read_bytes() == old for path, old in sheets.items() if path.suffix == ".ipynb")
    key["students"]["student2"]["student"]["name"] = "STUDENT2"
    assert key["students"].items() < read_key(out)["students"].items()
    assert WHEEL_URL in (out / "students" / "student4.ipynb").read_text(encoding="utf-8")
    assert "still in the key: 'student3'" in capsys.readouterr().out


def test_install_url_updates_only_unmodified_sheets(tmp_path):
    out = run_homework_command(tmp_path, "student1")
    sheet = out / "students" / "student1.ipynb"
    before = evaluate_numbers(sheet).y_true
    run_homework_command(tmp_path, "student1", options=["--install-from", WHEEL_URL])
    assert WHEEL_URL in sheet.read_text(encoding="utf-8")
    assert np.array_equal(evaluate_numbers(sheet).y_true, before)
    sheet.write_text("work in progress")
    with pytest.raises(SystemExit, match="were edited"):
        run_homework_command(
            tmp_path, "student1", options=["--install-from", "git+https://example.org/new"]
        )
    assert (sheet.read_text(), read_key(out)["install_from"]) == ("work in progress", WHEEL_URL)


def add_foreign_sheet(key_path):
    other = run_homework_command(key_path.parents[1], "student2", out="other")
    shutil.copy(other / "students" / "student2.ipynb", key_path.with_name("students"))


@pytest.mark.parametrize(
    ("change", "rerun_options", "cause"),
    [
        (lambda key: None, {"week": 2}, "is the key to week 1"),
        (lambda key: None, {"week": 10}, "no week 10"),
        (lambda key: None, {"out": "week/students/more"}, "is for students"),
        (lambda key: None, {"options": ["--install-from", "here"]}, "neither a git URL"),
        (lambda key: key.unlink(), {}, "Restore the key"),
        (lambda key: key.write_text("[]"), {}, "is damaged"),
        (add_foreign_sheet, {}, r"no answers for these sheets .*student2\.ipynb"),
        (lambda key: key.write_text(key.read_text().replace('ion": "', 'ion": "0')), {}, "updated"),
    ],
)
def test_run_that_would_corrupt_or_leak_key_changes_nothing(change, rerun_options, cause, tmp_path):
    out = run_homework_command(tmp_path, "student1")
    change(out / "key.json")
    before = read_directory(out)
    with pytest.raises(SystemExit, match=cause):
        run_homework_command(tmp_path, "student1", "student2", **rerun_options)
    assert read_directory(out) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions.")
def test_key_is_readable_only_by_owner(tmp_path):
    assert (run_homework_command(tmp_path, "student1") / "key.json").stat().st_mode & 0o077 == 0


def test_special_characters_in_names_give_safe_file_names(tmp_path):
    names = ["../key", "NUL", "007", "NA", "a\\1'\"); exit(", "学生 1", "x" * 300, ".hidden"]
    out = run_homework_command(tmp_path, *names)
    sheets = list((out / "students").glob("[!.]*.ipynb"))
    assert sorted(evaluate_numbers(path).student for path in sheets) == sorted(names)
    assert not [path for path in sheets if re.search(r'["\\]|^NUL\.', path.name)]


@pytest.mark.parametrize(
    ("answer", "kind", "expected"),
    [
        (np.float32(0.25), "share", "q: 0.25\nThat is the right kind"),
        ("25%", "share", "q: 0.25\nThat is the right kind"),
        (pd.Series([-3.0]), "number", "q: -3\nThat is the right kind"),
        (25, "share", "from 0 to 1"),
        (2.5, "count", "one whole number"),
        ([1, 2], "number", 'q: "[1, 2]"\nLook again'),
        (np.nan, "number", "Look again"),
        (10**400, "number", "Look again"),
        (len, "number", "Look again"),
        (..., "number", "No answer to q yet"),
        ("\n...\n", "text", "No answer to q yet"),
        ("Keep it.", "text", "2 words"),
        (3, "text", "should be text"),
        ("a" * 6000, "text", "only 5,000 characters"),
    ],
    ids=lambda value: repr(value)[:15],
)
def test_record_reports_only_whether_answer_type_is_valid(answer, kind, expected, capsys):
    mw.record("q", answer, kind=kind)
    assert expected in capsys.readouterr().out
