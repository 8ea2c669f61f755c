"""Identifying the sender from a path."""

import pytest

from metricwise.classroom.grading.file_names import SenderIndex, is_late
from metricwise.classroom.students import Student

NAMES = ["student1", "student11", "Ann", "Mary Ann", "मीना", "मोना", "Søren Łuk", "王 伟", "1"]
NAMES += ["Robert James Beta"]
INDEX = SenderIndex(
    {name: Student(name) for name in NAMES}
    | {"van Dijk, Jo": Student("van Dijk, Jo", "4101", ["4101", "jvd@example.org"])}
)


@pytest.mark.parametrize(
    ("path", "owner", "expected"),
    [
        ("student1.ipynb", "student1", None),
        ("student1-1.ipynb", "student1", None),
        ("Copy of student1 (2).ipynb", "student1", None),
        ("student1_1_assignsubmission_file/student1-1.ipynb", "student1", "student1"),
        ("student11_4711_student1.ipynb", "student1", "student11"),
        ("student11.ipynb", "student1", "student11"),
        ("Mary Ann.ipynb", "Ann", "Mary Ann"),
        ("Mary Ann_4_file/Ann final.ipynb", "Ann", "Mary Ann"),
        ("Ann_4_file/with Mary Ann.ipynb", "Ann", "Ann"),
        ("Ann_4101_file/work.ipynb", "Ann", "Ann"),
        ("मोना_4_file/मीना.ipynb", "मीना", "मोना"),
        ("luksoren_77_1_Ann.ipynb", "Ann", "Søren Łuk"),
        ("伟王_4_file/Ann.ipynb", "Ann", "王 伟"),
        ("Jo van Dijk_4_file/Ann.ipynb", "Ann", "van Dijk, Jo"),
        ("nickname_4101_900_Ann.ipynb", "Ann", "van Dijk, Jo"),
        ("jvd@example.org/Ann.ipynb", "Ann", "van Dijk, Jo"),
        ("Week 1_JVD_attempt_2027-01-08-14-05-09_Ann.ipynb", "Ann", "van Dijk, Jo"),
        ("Week 1/Ann.ipynb", "Ann", None),
        ("Annabel_4_file/Ann.ipynb", "Ann", None),
        ("Ann.pdf", None, "Ann"),
        ("JVD survey_student1_attempt_2027-01-08-14-05-09_a.ipynb", "student1", "student1"),
        ("Course 4101/Ann.ipynb", "Ann", None),
        ("anon_Ab3x_90001_jvd helped.ipynb", "Ann", None),
        ("Robert Beta_5_file/Ann.ipynb", "Ann", "Robert James Beta"),
    ],
)
def test_sender_is_found_in_the_rest_of_the_path(path, owner, expected):
    assert INDEX.find_senders(path, owner) == {expected} - {None}


def test_download_time_in_a_parent_directory_does_not_order_attempts():
    earlier = "download_2027-01-20-09-00-00/HW_Ann_attempt_2027-01-08-14-05-09_a.ipynb"
    later = "download_2027-01-10-09-00-00/HW_Ann_attempt_2027-01-09-14-05-09_a.ipynb"
    first, second = (INDEX.parse_attempt(path, "Ann") for path in (earlier, later))
    assert second.is_later_than(first)
    assert not first.is_later_than(second)


def test_prefix_of_many_students_sheets_is_not_a_sender():
    students = {name: Student(name) for name in ["Mark", "Ann", "Bo", "Cy"]}
    paths = {name: f"mark/{name}_4_file/work.ipynb" for name in students}
    index = SenderIndex(students, [(path, name) for name, path in paths.items()])
    for name, path in paths.items():
        assert index.find_senders(path, name) == {name}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("ann_77_90001_hw.ipynb", "ann_77_90009_hw-1.ipynb", True),
        ("ann_77_90009_hw2.ipynb", "ann_77_90001_hw1-1.ipynb", False),
        ("ann_77_90009_hw 02-01.ipynb", "ann_77_90001_hw 01-08.ipynb", False),
        ("anon_Ab3x_90001_Ann.ipynb", "anon_Ab3x_90009_Ann-1.ipynb", True),
        ("anon_Ab3x_90001_Ann.ipynb", "LATE_anon_Ab3x_90009_Ann.ipynb", True),
        ("anon_4711_90001_Ann.ipynb", "anon_4712_90009_Ann-1.ipynb", False),
        ("Participant_4711_file_Ann.ipynb", "Participant_4712_file_Ann-1.ipynb", False),
        ("One_4_file/hw_2027_Ann.ipynb", "Other_5_file/hw_2027_Ann-1.ipynb", False),
    ],
)
def test_attempt_is_later_only_if_the_names_show_it(first, second, expected):
    earlier, later = (INDEX.parse_attempt(path, "Ann") for path in (first, second))
    assert later.is_later_than(earlier) == expected


def test_surname_is_not_a_late_flag():
    assert not is_late("Ann LATE_4_file/late_work.ipynb")
