"""Read and write marks.csv, which the teacher edits between runs.

The `calculated` column repeats the numbers that were written in its row. A cell that differs from
it is the teacher's override. Because the row carries this itself, sorting the file, saving an old
copy over it or interrupting a run cannot turn an automatic mark into an override.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ...exceptions import InputError
from ...formatting import quote_names
from ..students import Student, match_students

MARKS_FILE = "marks.csv"
MAX_WRITTEN_MARK = 4
_MAX_ROWS = 10_000
_LEADING_COLUMNS = "student", "id", "mark", "out_of", "written_mark", "total", "comment"
_TRAILING_COLUMNS = "status", "late", "file", "note", "sheet_code", "calculated"


@dataclass
class Marks:
    """One student's marks. `automatic` and `overrides` are keyed by column name."""

    automatic: Mapping[str, float] = field(default_factory=dict)
    overrides: Mapping[str, float] = field(default_factory=dict)
    written_mark: float | None = None
    comment: str = ""
    custom_cells: Mapping[str, str] = field(default_factory=dict)  # the teacher's own columns

    @property
    def points(self) -> dict[str, float]:
        points = {**self.automatic, **self.overrides}
        return {question: value for question, value in points.items() if question != "mark"}

    @property
    def mark(self) -> float | None:
        return self.overrides.get("mark", _sum_present(self.points.values()))

    @property
    def total(self) -> float | None:
        return _sum_present([self.mark, self.written_mark])

    def format_cells(self, questions: Collection[str]) -> dict[str, str]:
        numbers = {"mark": self.mark, "written_mark": self.written_mark, "total": self.total}
        cells = {column: format_mark(value) for column, value in (numbers | self.points).items()}
        cells["out_of"] = str(len(questions))
        calculated = [_sum_present(self.points.values()), self.total]
        calculated += map(self.automatic.get, questions)
        cells["calculated"] = "/".join(map(format_mark, calculated))
        return {**self.custom_cells, **cells, "comment": self.comment}


@dataclass
class Row:
    """A row of marks.csv as text. `numbers` has the cells that are numbers."""

    path: Path
    number: int
    cells: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)

    def parse_marks(self, questions: Collection[str]) -> Marks:
        """Validate the row, and separate the teacher's entries from the calculated cells."""
        limits = dict.fromkeys(questions, 1)
        limits |= {"mark": len(questions), "written_mark": MAX_WRITTEN_MARK}
        for column, limit in limits.items():
            if self.cells.get(column) and not 0 <= self.numbers.get(column, -1) <= limit:
                raise self.create_error(
                    f"{column} is {quote_names([self.cells[column]])}, but must be a number from "
                    f"0 to {limit}"
                )
        calculated = self._parse_calculated(questions)
        edited = {
            column: number
            for column, number in self.get_numbers(["mark", "total", *questions]).items()
            if number != calculated.get(column)
        }
        typed_total = edited.pop("total", None)
        own_columns = _get_own_columns(questions)
        marks = Marks(
            {question: calculated[question] for question in questions if question in calculated},
            edited,
            self.numbers.get("written_mark"),
            self.cells.get("comment", ""),
            {column: text for column, text in self.cells.items() if column not in own_columns},
        )
        if typed_total is not None and typed_total != (marks.total or 0):
            raise self.create_error(
                f"total is {typed_total:g}, which is not mark plus written_mark. Change one of "
                "those instead, and clear the total"
            )
        return marks

    def get_numbers(self, columns: Iterable[str]) -> dict[str, float]:
        return {name: self.numbers[name] for name in columns if name in self.numbers}

    def create_error(self, cause: str) -> InputError:
        student = quote_names([self.cells["student"]])
        return InputError(
            f"Row {self.number} of {self.path} ({student}): {cause}. Nothing was written."
        )

    def _parse_calculated(self, questions: Collection[str]) -> dict[str, float]:
        if not self.cells.get("calculated"):  # marks of format 2
            points = self.get_numbers(questions)
            mark = {"mark": sum(points.values())} if points else {}
            return points | mark | self.get_numbers(["total"])
        try:
            pairs = zip(
                ["mark", "total", *questions], self.cells["calculated"].split("/"), strict=True
            )
            return {column: float(text) for column, text in pairs if text}
        except ValueError as error:
            raise self.create_error("the calculated column was changed. Clear that cell") from error


def load_rows(path: Path, questions: Collection[str]) -> list[Row]:
    """Load marks.csv, however a spreadsheet program saved it."""
    # Importing pandas takes longer than marking a class, and a first run does not need it.
    from ...io.reader import load_table
    from ...io.reader.text import clean_cell

    number_columns = {"mark", "written_mark", "total", *questions}
    try:
        table = load_table(path, ["student", "mark"], max_rows=_MAX_ROWS)
        rows = [Row(path, number) for number in table.cells.index]
        # "Written mark" is `written_mark`, but a "Note" beside `note` is the teacher's own column.
        absent_columns = _get_own_columns(questions).difference(table.cells.columns)
        for header in table.cells.columns:
            column = header.lower().replace(" ", "_")
            column = column if column in absent_columns else header
            for row, cell in zip(rows, table.get_column(header).fillna(""), strict=True):
                # Line by line, so that a comment keeps its line breaks.
                row.cells[column] = "\n".join(map(clean_cell, str(cell).strip().splitlines()))
            if column in number_columns:
                for row, number in zip(rows, table.get_numbers(header), strict=True):
                    if not math.isnan(number) and "%" not in row.cells[column]:
                        row.numbers[column] = number
    except InputError as error:
        raise InputError(f"Cannot use {path}. {error}") from error
    return rows


def match_rows(rows: list[Row], students: Mapping[str, Student]) -> dict[str, Row]:
    """Key each row by its sheet code. Rows of format 2 have none, and are matched by name."""
    names = {r.number: Student(r.cells["student"]) for r in rows if not r.cells.get("sheet_code")}
    codes = match_students(names, students)
    matched: dict[str, Row] = {}
    for row in rows:
        code = row.cells.get("sheet_code") or codes.get(row.number)
        if code is None or code not in students:
            raise row.create_error(
                "this student is not in the key, or has two rows. Delete the row. For another "
                "homework, choose another --out"
            )
        if matched.setdefault(code, row) is not row:
            raise row.create_error(f"this student also has row {matched[code].number}. Delete one")
    return matched


def arrange_rows(rows: list[dict[str, str]], questions: Iterable[str]) -> list[list[str]]:
    """Return the header and the rows, with the teacher's own columns after `comment`."""
    present = dict.fromkeys(column for row in rows for column in row)
    trailing = [*questions, *_TRAILING_COLUMNS]
    leading = [column for column in _LEADING_COLUMNS if column in present]
    header = [*leading, *(c for c in present if c not in [*leading, *trailing]), *trailing]
    return [header, *([row.get(column, "") for column in header] for row in rows)]


def _get_own_columns(questions: Iterable[str]) -> set[str]:
    """Return the columns that are always written. With no IDs, `id` may be the teacher's."""
    return {*_LEADING_COLUMNS, *questions, *_TRAILING_COLUMNS} - {"id"}


def format_mark(number: float | None) -> str:
    return "" if number is None else f"{number:.10g}"


def _sum_present(numbers: Iterable[float | None]) -> float | None:
    """Add the numbers that are not None. With none, return None: no mark is not a mark of 0."""
    present = [number for number in numbers if number is not None]
    return round(math.fsum(present), 6) if present else None
