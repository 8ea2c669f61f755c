"""Marking again: the teacher's entries in marks.csv, and files that arrive late."""

import os
import shutil

import pytest
from support.homework import Assignment, read_csv_rows, write_csv_rows
from support.released import read_files

ANN, BO, CY = "Ann Alpha", "Bo Béta", "Cy Gamma"


@pytest.fixture
def graded(assignment):
    assignment.submit_sheet(ANN, 7, recommendation="Ann's advice")
    assignment.submit_sheet(BO, 5)
    assignment.run_grade()
    return assignment


def get_cells(row, *columns):
    return [row[column] for column in columns]


def switch_inbox(assignment, is_emptied):
    """Use another submissions directory, or the same one without its earlier files."""
    if is_emptied:
        shutil.rmtree(assignment.inbox)
    else:
        assignment.inbox = assignment.root / "late"
    assignment.inbox.mkdir()


@pytest.mark.parametrize("comment", ["Good; but «why», 1,5?\nTwo lines.", "=1+1", "NA", "1,234"])
def test_entries_survive_every_run_and_reach_the_feedback(comment, graded):
    graded.edit_marks(BO, written_mark="2.5", comment=comment, extension="till Friday")
    for _ in range(2):
        row = graded.run_grade()[BO]
    assert get_cells(row, "mark", "total", "extension") == ["5", "7.5", "till Friday"]
    assert row["comment"] == comment.replace("=", "'=")
    page = graded.parse_page(f"feedback/{BO}.html")
    assert "Total: 7.5 of 11" in page.select_one("#marks").text
    assert page.select_one("#comment").text == comment


def test_overrides_persist_until_their_cells_are_cleared(graded):
    graded.edit_marks(ANN, mark="6")
    graded.edit_marks(BO, wasted_digs="0.5")
    graded.edit_marks(CY, mark="0")
    for _ in range(2):
        assert list(graded.get_outcomes().values()) == ["6", "5.5", "0"]
    assert "changed this mark to 0.5" in graded.parse_page(f"feedback/{BO}.html").text
    graded.submit_sheet(CY, 4)
    assert "marks.csv overrides mark. The automatic mark is 4." in graded.run_grade()[CY]["note"]
    graded.edit_marks(ANN, mark="")
    graded.edit_marks(BO, wasted_digs="0")
    graded.edit_marks(CY, mark="")
    assert list(graded.get_outcomes().values()) == ["7", "5", "4"]


def test_saving_an_older_copy_of_the_table_overrides_nothing(graded):
    old_table = graded.marks_path.read_bytes()
    graded.submit_sheet(BO, 6)
    graded.run_grade()
    graded.marks_path.write_bytes(old_table)
    assert graded.get_outcomes()[BO] == "6"


@pytest.mark.parametrize(("encoding", "delimiter"), [("cp1252", ";"), ("utf-16", "\t")])
def test_table_resaved_by_a_spreadsheet_keeps_each_entry(encoding, delimiter, tmp_path):
    assignment = Assignment(tmp_path, "student\n00123\nमीना\nमोना\nJosé\n")
    for name in assignment.key.students:
        assignment.submit_sheet(name, 4)
    assignment.run_grade()
    rows = read_csv_rows(assignment.marks_path)
    for index, row in enumerate(rows):
        row.update(student=row["student"].lstrip("0"), written_mark=f"{index},5", comment="très")
    reordered = [
        {k.replace("_", " ").title(): row[k] for k in sorted(row)} for row in reversed(rows)
    ]
    write_csv_rows(assignment.marks_path, reordered, encoding, delimiter)
    totals = {name: row["total"] + row["comment"] for name, row in assignment.run_grade().items()}
    assert totals == {"00123": "4.5très", "मीना": "5.5très", "मोना": "6.5très", "José": "7.5très"}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"written_mark": "5"}, "written_mark is '5', but must be a number from 0 to 4"),
        ({"written_mark": "-1"}, "from 0 to 4"),
        ({"written_mark": "good"}, "written_mark is 'good'"),
        ({"written_mark": "3/4"}, "written_mark is '3/4'"),
        ({"written_mark": "75%"}, "written_mark is '75%'"),
        ({"mark": "8"}, "from 0 to 7"),
        ({"f_beta": "2"}, "from 0 to 1"),
        ({"total": "9"}, "not mark plus written_mark"),
        ({"calculated": "5"}, "calculated column was changed"),
        ({"sheet_code": "", "student": "Average"}, "not in the key"),
    ],
)
def test_invalid_entry_is_rejected_by_row_and_nothing_changes(cells, cause, graded):
    rows = read_csv_rows(graded.marks_path)
    rows[1].update(cells)
    write_csv_rows(graded.marks_path, rows)
    before = read_files(graded.marks_directory)
    with pytest.raises(SystemExit, match=f"Row 3 of .*{cause}"):
        graded.run_grade()
    assert read_files(graded.marks_directory) == before


def test_duplicated_row_is_rejected(graded):
    rows = read_csv_rows(graded.marks_path)
    write_csv_rows(graded.marks_path, [*rows, rows[0]])
    with pytest.raises(SystemExit, match=r"Row 5 .* also has row 2"):
        graded.run_grade()


@pytest.mark.parametrize("is_emptied", [False, True])
def test_marking_only_late_files_keeps_earlier_results(is_emptied, graded):
    feedback = graded.parse_page(f"feedback/{BO}.html")
    graded.edit_marks(ANN, written_mark="3")
    switch_inbox(graded, is_emptied)
    graded.submit_sheet(CY, 4)
    graded.write_file(f"{BO}.pdf", b"%PDF")
    assert [row["total"] for row in graded.run_grade().values()] == ["10", "5", "4"]
    assert graded.parse_page(f"feedback/{BO}.html") == feedback
    assert "Total: 10 of 11" in graded.parse_page(f"feedback/{ANN}.html").text
    assert "Ann's advice" in graded.parse_page("written.html").text


@pytest.mark.parametrize("is_emptied", [False, True])
def test_late_copy_from_an_unknown_sender_cannot_replace_a_mark(is_emptied, graded):
    switch_inbox(graded, is_emptied)
    copy = graded.submit_sheet(ANN, 4, "homework.ipynb")
    for _ in range(2):
        assert graded.get_outcomes()[ANN] == "conflict"
    copy.unlink()
    assert graded.get_outcomes()[ANN] == "7"


def test_students_own_new_file_replaces_a_deleted_one_with_a_warning(graded):
    graded.edit_marks(BO, written_mark="3")
    switch_inbox(graded, is_emptied=True)
    graded.submit_sheet(BO, 6, "{0}/{0}.ipynb")
    assert get_cells(graded.run_grade()[BO], "mark", "total") == ["6", "9"]
    assert f"{BO}: This file is new" in graded.output


def test_moving_the_submissions_changes_nothing(graded):
    before = graded.run_grade()
    graded.inbox = graded.inbox.rename(graded.root / "moved")
    assert graded.run_grade() == before


def test_marks_of_another_key_are_not_overwritten(graded, tmp_path):
    other = Assignment(tmp_path / "other", f"student\n{ANN}\n")
    other.submit_sheet(ANN)
    other.marks_directory = graded.marks_directory
    with pytest.raises(SystemExit, match="not from this key"):
        other.run_grade()


def test_marks_are_never_written_where_students_look(graded):
    for directory in graded.inbox, graded.get_sheet_path(ANN).parent:
        graded.marks_directory = directory / "marks"
        with pytest.raises(SystemExit, match="outside it"):
            graded.run_grade()
        assert not graded.marks_directory.exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no POSIX permissions.")
def test_results_are_readable_only_by_their_owner(graded):
    graded.marks_path.chmod(0o644)  # as a spreadsheet program may save it
    graded.run_grade()
    paths = list(graded.marks_directory.rglob("*"))
    assert len(paths) > 10
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_custom_columns_named_like_built_in_ones_are_kept(assignment):
    assignment.submit_sheet("Ann Alpha")
    assignment.run_grade()
    custom_cells = {"Note": "spoke to her", "Late": "2 days", "ID": "007"}
    assignment.edit_marks("Ann Alpha", **custom_cells)
    for _ in range(2):
        assert custom_cells.items() <= assignment.run_grade()["Ann Alpha"].items()
