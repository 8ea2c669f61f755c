"""Rosters as course sites export them, and changes to a roster during the term."""

import pytest
from support.homework import Assignment

from metricwise.classroom.roster import MAX_STUDENTS

CANVAS = """Student,ID,SIS User ID,Section,Quiz 1 (501)
,,,,Manual Posting
    Points Possible,,,,10.00
"Alpha, Ann",4101,00071,ML 101,8.50
"O'Gamma, Wei",4103,00073,ML 101,
"O'Gamma, Wei",4104,00074,ML 101,
"""
MOODLE = '\N{BYTE ORDER MARK}"First name","Last name","Email address"\nJon,Béta,jb@example.org\n'
FIRST_LAST = "--student-column", "First name", "Last name"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            CANVAS,
            ["--id-column", "ID"],
            ["Alpha, Ann", "O'Gamma, Wei (4103)", "O'Gamma, Wei (4104)"],
        ),
        (MOODLE, FIRST_LAST, ["Jon Béta"]),
        ("student,gpa\n00123,3.5\n00456,2.9\n", [], ["00123", "00456"]),
        ("student\nमीना\nमोना\nLê\nLe\n", [], ["मीना", "मोना", "Lê", "Le"]),
        ("Login\nann\n", ["--student-column", "login", "--id-column", "Login"], ["ann"]),
        ("student\n---\nstudent1\n", [], ["student1"]),
        ("```text\nstudent\nstudent1\n```\n", [], ["student1"]),
    ],
    ids=["canvas", "moodle", "zeros", "scripts", "one column", "rule", "fence"],
)
def test_each_student_gets_one_sheet_and_a_rerun_adds_none(text, options, expected, tmp_path):
    assignment = Assignment(tmp_path, text, *options)
    assignment.assign(text)  # the columns are remembered
    assert list(assignment.key.students) == expected
    assert all(assignment.get_sheet_path(name).exists() for name in expected)
    assert "Wrote 0 sheets" in assignment.output


def test_rows_without_an_id_are_reported(tmp_path):
    output = Assignment(tmp_path, CANVAS, "--id-column", "ID").output
    assert "Left out, because it has no ID: row 2 and 'Points Possible'." in output


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("name\nstudent1\n", [], "--student-column"),
        ("student\n", [], "no rows"),
        ("student,year\nstudent1,1\n,2\n", [], "no student in row 3"),
        ("student\nstudent1\nStudent1\n", [], "repeats .* in row 3.*--id-column"),
        ("student,id\nAnn,1\nBo,1\n", ["--id-column", "id"], "repeats '1' in row 3"),
        ("student,id\nAnn,1\n,2\n", ["--id-column", "id"], "no student in row 3"),
        ("student\na/b\na:b\n", [], "Row 3 .* too like another"),
        ("student\nAlpha, Ann\nBeta, Bo\n", [], "Row 2"),
        ("Student,ID\nPoints Possible,\nAnn,4101\nBo,4102\n", [], 'pass --id-column "ID"'),
        (CANVAS, [], "--id-column"),
        ("student\n" + "\n".join(f"s{n}" for n in range(MAX_STUDENTS + 1)), [], "2,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_invalid_roster_is_rejected_with_its_cause(text, options, cause, tmp_path):
    with pytest.raises(SystemExit, match=cause):
        Assignment(tmp_path, text, *options)
    assert not list(tmp_path.glob("week/[!.]*"))


@pytest.mark.parametrize(
    ("before", "after", "options"),
    [
        (MOODLE, MOODLE.replace("Jon,Béta", "Jean,Zeta"), FIRST_LAST),
        ("student\nJose OBeta\n", "student\nJosé O'Beta\n", []),
        ("student\nAnn Alpha\n", 'student\n"Alpha, Ann"\n', []),
        ("student\n123\n", "student\n00123\n", []),
        ("student\naalpha\n", "student,login\nAnn Alpha,aalpha\n", []),
    ],
    ids=["email", "accents", "order", "zeros", "login"],
)
def test_corrected_name_keeps_its_sheet_and_mark(before, after, options, tmp_path):
    assignment = Assignment(tmp_path, before, *options)
    [sheet_name] = assignment.key.students
    assignment.submit_sheet(sheet_name, 6)
    assignment.assign(after)
    new_name = assignment.key.students[sheet_name].student.name
    assert new_name != sheet_name
    assert assignment.get_outcomes() == {new_name: "6"}


def test_possible_correction_without_an_id_is_a_question(tmp_path):
    assignment = Assignment(tmp_path, "student\nJon Beta\nAnn Alpha\n")
    assignment.submit_sheet("Jon Beta", 6, "John Beta_4_file/{}.ipynb")
    corrected = "student\nJohn Beta\nAnn Alpha\n"
    assignment.assign(corrected)
    assert 'add --rename "Jon Beta" "John Beta"' in assignment.output
    assert assignment.get_outcomes() == {"Jon Beta": "6", "Ann Alpha": "missing"}
    for names, cause in [
        (["Jo Beta", "John Beta"], "Did you mean 'Jon Beta'"),
        (["Jon Beta", "Jo"], "0 rows"),
        (["Jon Beta", "Ann Alpha"], "already has another sheet"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            assignment.assign(corrected, "--rename", *names)
    assignment.assign(corrected, "--rename", "Jon Beta", "John Beta")
    assert assignment.get_outcomes() == {"John Beta": "6", "Ann Alpha": "missing"}


def test_similar_name_gets_a_sheet_if_both_are_on_the_roster(tmp_path):
    assignment = Assignment(tmp_path, "student\nJon Beta\n")
    assignment.assign("student\nJon Beta\nJohn Beta\n")
    assert list(assignment.key.students) == ["Jon Beta", "John Beta"]


def test_id_saved_as_a_float_is_the_same_student(tmp_path):
    assignment = Assignment(tmp_path, "student,id\nWei,4101\n", "--id-column", "id")
    assignment.assign("student,id\nWei,4101.0\n")
    assert list(assignment.key.students) == ["Wei"]


def test_namesake_with_another_id_never_inherits_a_sheet(tmp_path):
    assignment = Assignment(tmp_path, "student,id\nWei,1\n", "--id-column", "id")
    assignment.assign("student,id\nWei,2\n")
    assert list(assignment.key.students) == ["Wei", "Wei (2)"]
