"""Whole downloads as each course site names them, from its roster to its gradebook."""

import os
from typing import NamedTuple
from zipfile import ZipFile

import pytest
from support.homework import Assignment, read_csv_rows, run_command
from support.released import read_files


class Person(NamedTuple):
    first_name: str
    last_name: str
    login: str
    id: int

    @property
    def site_name(self):
        """A site may drop accents and apostrophes."""
        return f"{self.first_name} {self.last_name}".replace("é", "e").replace("'", "")


CLASS = ANN, COPIER, JOSE, WEI_1, WEI_2, ANN_2, PDF_SENDER, ABSENT = [
    Person("Ann", "Alpha", "aalpha", 4101),
    Person("Bo", "D'Beta", "bdbeta", 4102),
    Person("José", "Delta", "jdelta", 4103),
    Person("Wei", "O'Gamma", "wogamma", 4104),
    Person("Wei", "O'Gamma", "wogamma2", 4105),
    Person("Ann", "Alpha Zeta", "aalphazeta", 4106),
    Person("Cy", "Eta", "ceta", 4107),
    Person("Di", "Theta", "dtheta", 4108),
]


class Site(NamedTuple):
    header: str
    row: str
    options: list[str]
    path: str


FIRST_LAST = ["--student-column", "First name", "Last name"]
MOODLE = Site(
    "First name,Last name,Email address,Groups",
    "{0.first_name},{0.last_name},{0.login}@example.org,A",
    [*FIRST_LAST, "--id-column", "Email address"],
    "{0.site_name}_{number}_assignsubmission_file/{file}",
)
BRIGHTSPACE = Site(
    "OrgDefinedId,Username,Last name,First name,End-of-Line Indicator",
    "#00{0.id},#{0.login},{0.last_name},{0.first_name},#",
    [*FIRST_LAST, "--id-column", "OrgDefinedId"],
    "7{0.id}-80551 - {0.site_name} - Jan 8, 2027 926 PM - {file}",
)
SITES = {
    "canvas": Site(
        "Student,ID,SIS Login ID,Section,Quiz (501)\n,,,,Hidden\n  Points Possible,,,,10.00",
        '"{0.last_name}, {0.first_name}",{0.id},{0.login},ML 101,8.50',
        ["--id-column", "ID"],
        "{joined_name}_{0.id}_9000{number}_{file}",
    ),
    "moodle": MOODLE,
    "moodle flat": MOODLE._replace(path=MOODLE.path.replace("/", "_")),
    "blackboard": Site(
        "Last name,First name,Username,Student ID",
        "{0.last_name},{0.first_name},{0.login},{0.id}",
        [*FIRST_LAST, "--id-column", "Username"],
        "Homework 1_{0.login}_attempt_2027-01-08-14-05-09_{file}",
    ),
    "brightspace": BRIGHTSPACE,
    "brightspace directories": BRIGHTSPACE._replace(path=BRIGHTSPACE.path.replace(" - {f", "/{f")),
}


class SiteAssignment(Assignment):
    def __init__(self, root, site):
        rows = [site.row.format(person) for person in CLASS]
        super().__init__(root, "\n".join([site.header, *rows, ""]), *site.options)
        self.site, self.sheet_names = site, dict(zip(CLASS, self.key.students, strict=True))

    def format_path(self, sender, file="{}.ipynb"):
        joined_name = "".join(filter(str.isalpha, sender.last_name + sender.first_name)).lower()
        values = {"number": CLASS.index(sender) + 1, "joined_name": joined_name, "file": file}
        return self.site.path.format(sender, **values)

    def submit_as(self, sender, mark, owner=None, file="{}.ipynb", edit=("", "")):
        path = self.format_path(sender, file).replace(*edit)
        return self.submit_sheet(self.sheet_names[owner or sender], mark, path)

    def get_rows(self):
        return dict(zip(CLASS, self.run_grade().values(), strict=True))


@pytest.fixture(params=SITES)
def download(request, tmp_path):
    download = SiteAssignment(tmp_path, SITES[request.param])
    os.utime(download.submit_as(ANN, 7), (1, 1))  # the copy is newer
    download.submit_as(COPIER, 4, owner=ANN)
    download.submit_as(JOSE, 6, file="my homework.ipynb")
    download.submit_as(WEI_1, 5)
    download.submit_as(WEI_2, 3, file="{}-1.ipynb")
    download.submit_as(ANN_2, 2)
    download.write_file(download.format_path(PDF_SENDER, "work.pdf"), b"%PDF-1.7")
    if request.param == "blackboard":
        for person in CLASS[:-1]:
            download.write_file(download.format_path(person, "")[:-1] + ".txt", b"Name: ...")
    return download


def test_each_student_gets_the_mark_of_their_own_file(download):
    rows = download.get_rows()
    outcomes = [row["mark"] or row["status"] for row in rows.values()]
    assert outcomes == ["7", "someone else's", "6", "5", "3", "2", "unreadable", "missing"]
    assert [person for person in CLASS if rows[person]["note"]] == [COPIER, PDF_SENDER, ABSENT]
    assert "is the sheet of" in rows[COPIER]["note"]
    assert "is a PDF" in rows[PDF_SENDER]["note"]
    assert "Nobody" not in download.output
    assert ".txt" not in download.output


def test_feedback_for_upload_mirrors_each_senders_path(download):
    rows = download.get_rows()
    uploads = read_files(download.marks_directory / "upload")
    assert uploads == {
        rows[person]["file"].rpartition(".")[0] + ".html": (
            download.marks_directory / "feedback" / f"{download.sheet_names[person]}.html"
        ).read_bytes()
        for person in CLASS[:-1]
    }
    assert all(rows[p]["file"].startswith(download.format_path(p, "")) for p in CLASS[:-1])
    with ZipFile(download.marks_directory / "upload.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == uploads


def test_gradebook_is_the_roster_with_a_column_of_totals(download):
    download.run_grade()
    download.edit_marks(
        download.key.students[download.sheet_names[WEI_2]].student.id, written_mark=4
    )
    path = download.root / "gradebook.csv"
    run_command(
        "gradebook", download.marks_directory, "--roster", download.roster_path, "--out", path
    )
    rows = read_csv_rows(path)
    totals = [row.pop("Homework 1") for row in rows]
    assert totals[-len(CLASS) :] == ["7", "", "6", "5", "7", "2", "", ""]
    assert not any(totals[: -len(CLASS)])
    assert [list(r.items()) for r in rows] == [
        list(r.items()) for r in read_csv_rows(download.roster_path)
    ]


@pytest.mark.parametrize(
    ("site", "earlier", "later"),
    [
        ("canvas", ("", ""), (".ipynb", "-1.ipynb")),
        ("canvas", (".ipynb", "-9.ipynb"), (".ipynb", "-10.ipynb")),
        ("canvas", ("", ""), ("_41", "_LATE_41")),
        ("blackboard", ("", ""), ("01-08-14-05", "01-09-08-00")),
        ("brightspace", ("", ""), ("926 PM", "1005 PM")),
        ("brightspace", ("926 PM", "1205 AM"), ("926 PM", "105 AM")),
        ("brightspace directories", ("", ""), ("Jan 8, 2027 926 PM", "Feb 1, 2027 800 AM")),
    ],
)
@pytest.mark.parametrize("person", [ANN, WEI_2], ids=["unique name", "namesake"])
def test_latest_attempt_is_marked_even_if_it_is_worse(site, earlier, later, person, tmp_path):
    download = SiteAssignment(tmp_path, SITES[site])
    os.utime(download.submit_as(person, 2, edit=later), (1, 1))
    download.submit_as(person, 7, edit=earlier)
    row = download.get_rows()[person]
    assert (row["mark"], row["late"]) == ("2", "LATE" if "LATE" in later[1] else "")


@pytest.mark.parametrize(
    ("site", "expected"),
    [("canvas", "7"), ("blackboard", "7"), ("moodle", "conflict"), ("brightspace", "conflict")],
)
def test_namesakes_later_copy_never_replaces_the_mark(site, expected, tmp_path):
    download = SiteAssignment(tmp_path, SITES[site])
    download.submit_as(WEI_1, 7)
    download.submit_as(WEI_2, 4, owner=WEI_1, file="{}-1.ipynb", edit=("926", "959"))
    row = download.get_rows()[WEI_1]
    assert (row["mark"] or row["status"]) == expected


def test_namesakes_pdf_is_reported_against_the_one_with_no_sheet(tmp_path):
    download = SiteAssignment(tmp_path, MOODLE)
    download.submit_as(WEI_1, 7)
    download.write_file(download.format_path(WEI_2, "work.pdf"), b"%PDF")
    rows = download.get_rows()
    assert (rows[WEI_1]["note"], rows[WEI_2]["status"]) == ("", "unreadable")


def test_anonymous_download_is_marked_by_sheet_code(tmp_path):
    download = SiteAssignment(tmp_path, SITES["canvas"]._replace(path="anon_x{number}_900_{file}"))
    download.submit_as(JOSE, 6, edit=("anon", "LATE_anon"))
    download.submit_as(ANN, 7)
    download.submit_as(COPIER, 4, owner=ANN, file="{}-1.ipynb")
    rows = download.get_rows()
    assert (rows[JOSE]["mark"], rows[JOSE]["late"]) == ("6", "LATE")
    assert (rows[ANN]["mark"], rows[ANN]["status"]) == ("", "conflict")


def test_corrected_name_and_added_student_change_no_mark(download):
    before = [row["mark"] for row in download.run_grade().values()]
    roster = download.roster_path.read_text(encoding="utf-8").replace("Delta", "Iota")
    download.assign(roster + download.site.row.format(Person("Ann", "Alpha", "aalpha2", 4109)))
    assert [row["mark"] for row in download.run_grade().values()] == [*before, ""]
