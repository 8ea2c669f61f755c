"""`metricwise gradebook`: joining several weeks to the roster."""

import os

import pytest
from support.homework import Assignment, run_command

ROSTER = "Student,ID,Quiz\nAnn Alpha,007,-\nBo Beta,008,=1+1\n"


@pytest.fixture
def weeks(tmp_path):
    weeks = [Assignment(tmp_path / str(n), ROSTER, "--id-column", "id", week=n) for n in (1, 2)]
    weeks[0].submit_sheet("Ann Alpha", 7)
    weeks[0].submit_sheet("Bo Beta", 0)
    weeks[1].submit_sheet("Bo Beta", 3)
    for week in weeks:
        week.run_grade()
    return weeks


def run_gradebook(weeks, roster=ROSTER, name="gradebook.csv"):
    """Return what the command printed, and the lines of the gradebook."""
    roster_path, path = weeks[0].root / "export.csv", weeks[0].root / name
    roster_path.write_text(roster)
    directories = [week.marks_directory for week in weeks]
    output = run_command("gradebook", *directories, "--roster", roster_path, "--out", path)
    return output, path.read_text().splitlines()


def test_each_week_adds_a_column_with_the_latest_entries(weeks):
    weeks[1].edit_marks("Bo Beta", written_mark="1.5")
    output, lines = run_gradebook(weeks)
    assert lines == [
        "Student,ID,Quiz,Homework 1,Homework 2",
        "Ann Alpha,007,-,7,",
        "Bo Beta,008,'=1+1,0,4.5",
    ]
    assert "Homework 1: the total has no written_mark" in output
    assert "Homework 2:" not in output
    assert os.name == "nt" or (weeks[0].root / "gradebook.csv").stat().st_mode & 0o077 == 0


def test_newer_export_is_matched_by_id_and_its_column_is_filled(weeks):
    roster = "Student,ID,Homework 1 (502),Homework 10\nCy New,9,2,1\nAnn Zeta,7,1,1\n"
    output, lines = run_gradebook(weeks[:1], roster)
    assert lines == ["Student,ID,Homework 1 (502),Homework 10", "Cy New,9,2,1", "Ann Zeta,7,7,1"]
    assert "not on this roster: 'Bo Beta (008)'" in output


def test_headers_are_kept_as_exported(weeks):
    header = "Student,ID,,Quiz,Quiz,Assignment: homework 1 (Real)"
    _, lines = run_gradebook(weeks[:1], f"{header}\nAnn Alpha,007,a,-0.5%,2,-\n")
    assert lines == [header, "Ann Alpha,007,a,-0.5%,2,7"]


def test_incomplete_and_overridden_totals_are_listed(weeks):
    weeks[1].edit_marks("Ann Alpha", written_mark="3")
    weeks[1].edit_marks("Bo Beta", mark="0", total="")
    output, _ = run_gradebook(weeks)
    assert "Homework 2: the total has no mark for 'Ann Alpha (007)'." in output
    assert "Homework 2: marks.csv overrides the automatic mark of 'Bo Beta (008)'." in output


def test_rerun_replaces_only_its_own_unedited_output(weeks):
    run_gradebook(weeks[:1], name="first.csv")
    run_gradebook(weeks[:1])
    assert "Homework 2" in run_gradebook(weeks)[1][0]
    assert (weeks[0].root / "first.csv").exists()
    with pytest.raises(SystemExit, match=r"did not write: export\.csv"):
        run_gradebook(weeks, name="export.csv")


def test_invalid_input_is_rejected_with_its_cause(weeks):
    with pytest.raises(SystemExit, match="two totals for Homework 1"):
        run_gradebook([weeks[0], weeks[0]])
    with pytest.raises(SystemExit, match="No student in"):
        run_gradebook(weeks, "Student,ID\nCy New,9\n")
    with pytest.raises(SystemExit, match=r"ends in \.csv"):
        run_gradebook(weeks, name="gradebook.xlsx")
    weeks[1].edit_marks("Bo Beta", written_mark="40")
    with pytest.raises(SystemExit, match=r"Row 3 .* from 0 to 4"):
        run_gradebook(weeks)
    weeks[1].marks_path.unlink()
    with pytest.raises(SystemExit, match=r"has no marks\.csv"):
        run_gradebook(weeks)
