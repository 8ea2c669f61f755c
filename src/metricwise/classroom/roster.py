"""Read a roster as a course site exports it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..exceptions import InputError
from ..formatting import format_list, quote_names
from ..io.reader import load_table
from ..io.reader.table import Table
from .homework_key import RosterColumns
from .names import split_words
from .students import Student

MAX_STUDENTS = 2000
_NOT_AN_IDENTIFIER = re.compile(r"\s|^\d+[.,]\d+$")  # a section, a date or a score


@dataclass(frozen=True)
class Roster:
    """`students` is keyed by row number. `notes` reports the rows that are not students."""

    table: Table
    students: dict[int, Student]
    notes: list[str]


def load_roster(path: Path, columns: RosterColumns) -> Roster:
    """Load the students. A row with no letter or digit in its ID or name is not a student."""
    # One column may be both the name and the ID.
    spellings = {name.casefold(): name for name in [*columns.names, columns.id] if name}
    try:
        table = load_table(path, list(spellings.values()), max_rows=MAX_STUDENTS)
    except InputError as error:
        has_hint = "no column" in str(error) and columns == RosterColumns()
        hint = " --student-column selects the column of names." if has_hint else ""
        raise InputError(f"Cannot use the roster {path}. {error}{hint}") from error
    texts = {
        column: dict(zip(table.cells.index, table.get_text(column).fillna(""), strict=True))
        for column in table.cells.columns
    }
    id_cells = texts[spellings[columns.id.casefold()]] if columns.id else {}
    ids = {row: text.removesuffix(".0") for row, text in id_cells.items()}  # saved as floats
    name_columns = dict.fromkeys(spellings[column.casefold()] for column in columns.names)
    name_cells = [texts.pop(column) for column in name_columns]
    names = {row: " ".join(cells[row] for cells in name_cells).strip() for row in table.cells.index}

    rows = [row for row in names if split_words(ids.get(row, names[row]))]
    if nameless_rows := [row for row in (rows if ids else names) if not names[row]]:
        advice = "" if ids else " If only students have an ID, name its column with --id-column."
        raise InputError(f"The roster has no student in row {format_list(nameless_rows)}.{advice}")
    if not rows:
        raise InputError(f"The roster {path} has no student.")
    _validate_unique({row: ids.get(row, names[row]) for row in rows}, has_ids=bool(ids))

    identifying = {name: cells for name, cells in texts.items() if _is_identifying(cells, rows)}
    if not ids:
        _validate_first_row(rows, names, identifying)
    students = {
        row: Student(
            names[row],
            ids.get(row, ""),
            [cells[row] for cells in identifying.values() if cells[row]],
        )
        for row in rows
    }
    skipped = [
        quote_names([name]) if name else f"row {row}"
        for row, name in names.items()
        if row not in students
    ]
    reason = f"it has no {columns.id}" if ids else "a name needs a letter or a digit"
    notes = [f"Left out, because {reason}: {format_list(skipped)}."] if skipped else []
    return Roster(table, students, notes)


def _is_identifying(cells: dict[int, str], rows: Sequence[int]) -> bool:
    """Return whether most students have a value in this column, and no two have the same."""
    values = [cells[row] for row in rows if cells[row]]
    is_unique = len(rows) / 2 < len(values) == len(set(values))
    return is_unique and not any(map(_NOT_AN_IDENTIFIER.search, values))


def _validate_unique(values: dict[int, str], has_ids: bool) -> None:
    first_rows: dict[str, int] = {}
    for row, value in values.items():
        if (first_row := first_rows.setdefault(value.casefold(), row)) != row:
            advice = "" if has_ids else " If they are two people, pass --id-column."
            raise InputError(
                f"The roster repeats {quote_names([value])} in row {row}, after row {first_row}. "
                f"Give each student one row.{advice}"
            )


def _validate_first_row(
    rows: list[int], names: dict[int, str], identifying: dict[str, dict[int, str]]
) -> None:
    """Ask about a first row that alone lacks an identifier: it may be a second header."""
    for column, cells in identifying.items():
        if [row for row in rows if not cells[row]] == rows[:1]:
            raise InputError(
                f"Row {rows[0]} of the roster, {quote_names([names[rows[0]]])}, has no {column}. "
                f'If it is not a student, pass --id-column "{column}". Otherwise fill that cell.'
            )
