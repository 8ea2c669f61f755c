"""Which file is marked, and what is reported about the others."""

import json
import shutil

import pytest
from nbformat.v4 import new_code_cell, new_output
from support.homework import Assignment, write_submission

from metricwise.classroom.grading import submissions
from metricwise.exercises import saved_notebooks

ANN, BO = "Ann Alpha", "Bo Béta"


def find_cell(notebook, question):
    return next(cell for cell in notebook.cells if f'record("{question}"' in cell.source)


def make_error(name="ZeroDivisionError"):
    return new_output("error", ename=name, evalue="division by zero", traceback=[])


@pytest.mark.parametrize("path", ["my homework.ipynb", "week 1 (1).ipynb", "{}.ipynb.txt"])
def test_renamed_file_is_marked_without_a_note(path, assignment):
    assignment.submit_sheet(ANN, path=path)
    row = assignment.run_grade()[ANN]
    assert (row["mark"], row["file"], row["note"]) == ("7", path.format(ANN), "")


@pytest.mark.parametrize(
    "paths",
    [
        ("{}.ipynb", "homework.ipynb"),
        ("{}.ipynb", "{} (1).ipynb"),
        ("{}.ipynb", "{}-1.ipynb"),
        ("{}.ipynb", "{} final.ipynb"),
        ("{}_4_file/a.ipynb", "{}_4_file/b-1.ipynb"),
        ("{}_4_file/{{}}.ipynb", "Stranger_5_file/{}.ipynb"),
    ],
)
def test_undecidable_files_are_a_conflict_until_one_is_deleted(paths, assignment):
    assignment.submit_sheet(ANN, 7, paths[0])
    copy = assignment.submit_sheet(ANN, 4, paths[1])
    for _ in range(2):
        assert assignment.get_outcomes()[ANN] == "conflict"
    assert copy.name in assignment.output
    assert "the answer is" not in assignment.parse_page(f"feedback/{ANN}.html").text
    copy.unlink()
    assert assignment.get_outcomes()[ANN] == "7"


def test_files_with_equal_answers_are_no_conflict(assignment):
    assignment.submit_sheet(ANN, 5, "a.ipynb")
    assignment.submit_sheet(ANN, 5, "{}_4_file/b.ipynb")
    row = assignment.run_grade()[ANN]
    assert (row["mark"], row["file"]) == ("5", f"{ANN}_4_file/b.ipynb")


def test_copier_is_reported_and_their_feedback_does_not_name_the_owner(assignment):
    assignment.submit_sheet(ANN, path="Bo Beta_5_file/{}.ipynb")
    assert list(assignment.get_outcomes().values()) == ["missing", "someone else's", "missing"]
    assert ANN not in assignment.parse_page(f"feedback/{BO}.html").text


@pytest.mark.parametrize(("path", "expected"), [("{}.ipynb", "7"), ("work.ipynb", "conflict")])
def test_file_with_two_sheet_codes_counts_only_for_a_known_sender(path, expected, assignment):
    notebook = assignment.solve_sheet(BO)
    notebook.cells.insert(0, new_code_cell(f"# {assignment.key.students[ANN].code}"))
    write_submission(notebook, assignment.inbox / path.format(BO))
    outcomes = assignment.get_outcomes()
    assert outcomes[BO] == expected
    assert not outcomes[ANN].isdigit()


@pytest.mark.parametrize(
    ("suffix", "content", "status", "cause"),
    [
        (".ipynb", b"", "unreadable", "is damaged"),
        (".ipynb", b'{"cells": [{"cell_', "unreadable", "is damaged"),
        (".ipynb", b"[" * 100_000, "unreadable", "is damaged"),
        (".ipynb", b'{"cells": [{"cell_type": "code", "outputs": [2]}]}', "unreadable", "damaged"),
        (".ipynb", b"%PDF-1.7", "unreadable", "is a PDF"),
        (".zip", b"PK\x03\x04", "unreadable", "is a zip file"),
        (".docx", b"PK\x03\x04", "unreadable", "is a .docx file"),
        (".ipynb", b'{"cells": []}', "wrong sheet", "no sheet code"),
        (".ipynb", None, "never run", "never run"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unmarkable_file_is_reported_against_its_sender(suffix, content, status, cause, assignment):
    content = assignment.get_sheet_path(BO).read_bytes() if content is None else content
    assignment.write_file(BO + suffix, content)
    assignment.submit_sheet(ANN)
    rows = assignment.run_grade()
    assert (rows[ANN]["mark"], rows[BO]["mark"], rows[BO]["status"]) == ("7", "", status)
    assert cause in rows[BO]["note"]
    assert f"{BO}: The file {BO}{suffix}" in assignment.output
    assert "the answer is" not in assignment.parse_page(f"feedback/{BO}.html").text


def test_sheet_from_another_key_is_not_marked(assignment, tmp_path):
    last_year = Assignment(tmp_path / "old", f"student\n{ANN}\n")
    shutil.copy(last_year.submit_sheet(ANN), assignment.inbox)
    assert assignment.get_outcomes()[ANN] == "wrong sheet"


def test_file_with_no_student_is_listed_and_checkpoints_are_ignored(assignment):
    assignment.submit_sheet(ANN, path=".ipynb_checkpoints/{}-checkpoint.ipynb")
    assignment.write_file("notes.pdf", b"notes")
    assert assignment.get_outcomes()[ANN] == "missing"
    assert "notes.pdf" in assignment.parse_page("summary.html").text


@pytest.mark.parametrize(("execution_count", "expected"), [(99, "6"), (1, "7"), (None, "7")])
def test_cell_that_ran_last_counts(execution_count, expected, assignment):
    notebook = assignment.solve_sheet(ANN)
    output = new_output("stream", name="stdout", text="Recorded f_beta: 9\n")
    notebook.cells.insert(1, new_code_cell(execution_count=execution_count, outputs=[output]))
    write_submission(notebook, assignment.inbox / "a.ipynb")
    assert assignment.get_outcomes()[ANN] == expected


def test_error_and_missing_output_are_reported_to_teacher_and_student(assignment):
    notebook = assignment.solve_sheet(ANN)
    find_cell(notebook, "f_beta").outputs = [make_error()]
    find_cell(notebook, "wasted_digs").outputs = []
    write_submission(notebook, assignment.inbox / "a.ipynb")
    row = assignment.run_grade()[ANN]
    assert (row["mark"], row["note"]) == (
        "5",
        "The cell for f_beta raised ZeroDivisionError: division by zero. "
        "No output was saved for wasted_digs.",
    )
    sections = assignment.parse_page(f"feedback/{ANN}.html").select("section")
    assert "ZeroDivisionError" in sections[3].text
    assert [index for index, s in enumerate(sections) if "Run every cell" in s.text] == [6]


def test_error_before_the_first_answer_has_its_own_status(assignment):
    notebook = json.loads(assignment.get_sheet_path(ANN).read_bytes())
    notebook["cells"][1]["outputs"] = [make_error("ModuleNotFoundError")]
    write_submission(notebook, assignment.inbox / "a.ipynb")
    assert assignment.get_outcomes()[ANN] == "error"
    assert "ModuleNotFoundError" in assignment.output


def test_student_code_is_never_executed(assignment, tmp_path):
    notebook = assignment.solve_sheet(ANN)
    notebook.cells.insert(0, new_code_cell(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    write_submission(notebook, assignment.inbox / "a.ipynb")
    assert assignment.get_outcomes()[ANN] == "7"
    assert not (tmp_path / "ran").exists()


def test_notebook_without_metadata_or_execution_counts_is_marked(assignment):
    fields = "cell_type", "source", "outputs"
    cells = [
        {name: cell.get(name) for name in fields} for cell in assignment.solve_sheet(ANN).cells
    ]
    write_submission({"cells": cells}, assignment.inbox / "a.ipynb")
    assert assignment.get_outcomes()[ANN] == "7"


@pytest.mark.parametrize("value", ["NaN", "1e999", "9" * 400, "{", "[[1]]", '"\\ud800"', "null"])
def test_manually_edited_output_does_not_stop_marking(value, assignment):
    notebook = assignment.solve_sheet(ANN, [])
    text = f"Recorded f_beta: {value}\nRecorded recommendation: {value}\n"
    notebook.cells.append(new_code_cell(outputs=[new_output("stream", name="stdout", text=text)]))
    write_submission(notebook, assignment.inbox / "a.ipynb")
    for _ in range(2):
        assert assignment.get_outcomes()[ANN] == "0"


def test_input_over_a_limit_is_rejected(assignment, monkeypatch):
    path = assignment.submit_sheet(ANN)
    monkeypatch.setattr(saved_notebooks, "MAX_MEGABYTES", 0.001)
    assert "is larger than" in assignment.run_grade()[ANN]["note"]
    shutil.copy(path, assignment.inbox / "copy.ipynb")
    monkeypatch.setattr(submissions, "MAX_FILES", 1)
    with pytest.raises(SystemExit, match="2 files, and the limit is 1"):
        assignment.run_grade()


def test_feedback_is_not_uploaded_under_an_unknown_senders_name(assignment):
    assignment.submit_sheet(ANN, 4, "Stranger_3_file/{}.ipynb")
    assignment.submit_sheet(BO, path="{0}_4_file/{0}.ipynb")
    assignment.submit_sheet("Cy Gamma", path="{0}_5_file/{0}.ipynb")
    assert "Check who sent" in assignment.run_grade()[ANN]["note"]
    upload_directories = (assignment.marks_directory / "upload").iterdir()
    assert {path.name for path in upload_directories} == {f"{BO}_4_file", "Cy Gamma_5_file"}


@pytest.mark.parametrize(
    ("path", "expected"), [("{0}_4_file/{0}.ipynb", "7"), ("{}.ipynb", "conflict")]
)
def test_second_download_replaces_a_file_only_if_its_sender_is_known(path, expected, assignment):
    assignment.submit_sheet(ANN, 4, path)
    assignment.run_grade()
    assignment.inbox = assignment.root / "late"
    assignment.submit_sheet(ANN, 7, path)
    for _ in range(2):
        assert assignment.get_outcomes()[ANN] == expected


def test_unpacked_zip_is_not_reported(assignment):
    assignment.write_file(f"{ANN}_4_file/work.zip", b"PK\x03\x04")
    assignment.submit_sheet(ANN, path="{}_4_file/work/a.ipynb")
    assert assignment.run_grade()[ANN]["note"] == ""
