"""Simulate a teacher who assigns and marks homework, and the students who solve it."""

import csv
import json
import re
from contextlib import redirect_stdout
from io import StringIO

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_output

from metricwise import cli
from metricwise.classroom.homework_key import Key
from metricwise.classroom.names import get_file_stem

from .course import get_code_cells


def write_roster(directory, *students):
    path = directory / "roster.csv"
    rows = ['"' + student.replace('"', '""') + '"' for student in students]
    path.write_text("\n".join(["student", *rows, ""]), encoding="utf-8")
    return path


def read_csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv_rows(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, newline="", errors="replace") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def fill_in_sheet(sheet, answers, recommendation="Keep the model."):
    """Load the notebook at `sheet`, and replace its first placeholders with `answers`."""
    notebook = nbformat.read(sheet, as_version=4)
    answer_cells = [
        cell for cell in get_code_cells(notebook) if re.match(r"answer_\d", cell.source)
    ]
    for cell, answer in zip(answer_cells, answers, strict=False):
        cell.source = cell.source.replace("...", repr(answer), 1)
    recommendation_cell = get_code_cells(notebook)[-1]
    recommendation_cell.source = recommendation_cell.source.replace(
        '"""\n...\n"""', repr(recommendation)
    )
    return notebook


def run_sheet(sheet, answers, recommendation="Keep the model."):
    """Fill in `sheet`, execute it in this process, and store each cell's stdout as its output."""
    notebook, variables = fill_in_sheet(sheet, answers, recommendation), {}
    for execution_count, cell in enumerate(get_code_cells(notebook), start=1):
        cell.execution_count = execution_count
        with redirect_stdout(StringIO()) as stdout:
            exec(cell.source, variables)
        cell.outputs = [new_output("stream", name="stdout", text=stdout.getvalue())]
    return notebook


def write_submission(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def run_command(*arguments):
    """Run the command line in this process, and return what it printed."""
    with redirect_stdout(StringIO()) as stdout:
        cli.main(list(map(str, arguments)))
    return stdout.getvalue()


class Assignment:
    """A week's homework below `root`, with a submissions directory and a marks directory."""

    def __init__(self, root, roster_text, *options, week=1):
        self.root, self.week = root, week
        self.roster_path, self.key_path = root / "roster.csv", root / "week" / "key.json"
        self.inbox, self.marks_directory = root / "in", root / "marks"
        self.marks_path = self.marks_directory / "marks.csv"
        self.inbox.mkdir(parents=True)
        self.assign(roster_text, *options)

    def assign(self, roster_text, *options):
        self.roster_path.write_text(roster_text, encoding="utf-8")
        paths = "--roster", self.roster_path, "--out", self.key_path.parent
        self.output = run_command("homework", self.week, *paths, *options)
        self.key = Key.read_file(self.key_path)

    def get_sheet_path(self, sheet_name):
        return self.key_path.parent / "students" / f"{get_file_stem(sheet_name)}.ipynb"

    def get_questions(self, sheet_name):
        return list(self.key.students[sheet_name].answers.values())

    def solve_sheet(self, sheet_name, answers=7, **options):
        """`answers` is a list, or the number of right answers, after which the rest are wrong."""
        if isinstance(answers, int):
            expected = [question.expected for question in self.get_questions(sheet_name)]
            answers = expected[:answers] + [-99] * (len(expected) - answers)
        return run_sheet(self.get_sheet_path(sheet_name), answers, **options)

    def submit_sheet(self, sheet_name, answers=7, path="{}.ipynb", **options):
        """In `path`, {} stands for the sheet's own file name."""
        path = self.inbox / path.format(get_file_stem(sheet_name))
        write_submission(self.solve_sheet(sheet_name, answers, **options), path)
        return path

    def write_file(self, name, content):
        (self.inbox / name).parent.mkdir(parents=True, exist_ok=True)
        (self.inbox / name).write_bytes(content)

    def run_grade(self, *options):
        """Return the rows of marks.csv by ID, or by name if the roster has no IDs."""
        paths = "--key", self.key_path, "--out", self.marks_directory
        self.output = run_command("grade", self.inbox, *paths, *options)
        return {row.get("id", row["student"]): row for row in read_csv_rows(self.marks_path)}

    def get_outcomes(self):
        """Grade, and return each student's mark, or their status if they have no mark."""
        rows = self.run_grade()
        return {name: row["mark"] or row["status"] for name, row in rows.items()}

    def edit_marks(self, student, **cells):
        rows = read_csv_rows(self.marks_path)
        [row] = [row for row in rows if student in (row["student"], row.get("id"))]
        row.update(cells)
        write_csv_rows(self.marks_path, [dict.fromkeys(cells, "") | row for row in rows])

    def parse_page(self, name):
        return BeautifulSoup((self.marks_directory / name).read_bytes(), "html.parser")
