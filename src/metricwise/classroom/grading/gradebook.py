"""Join the totals of several weeks to the roster, for import into a course site."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from ...exceptions import InputError
from ...formatting import format_count, quote_names
from ...io.csv_escaping import format_csv
from ...io.manifest import write_files
from ..private_directory import validate_private_directory
from ..roster import Roster, load_roster
from ..students import Student, match_students
from .marks_table import MARKS_FILE, Marks, format_mark, load_rows, match_rows
from .state import STATE_FILE, State


def write_gradebook(
    marks_directories: Sequence[Path],
    roster_path: Path,
    output_path: Path,
    student_columns: Sequence[str] = (),
    id_column: str | None = None,
) -> str:
    """Write the roster with a column of totals for each week, and return a status message."""
    if output_path.suffix.lower() != ".csv":
        raise InputError(f"--out {str(output_path)!r} must be a file name that ends in .csv.")
    validate_private_directory(output_path.parent)
    weeks = [_load_week(directory) for directory in marks_directories]
    columns = weeks[-1][0].roster_columns.apply_options(student_columns, id_column)
    roster = load_roster(roster_path, columns)

    totals: dict[str, dict[int, str]] = {}
    notes = []
    for directory, (state, marks) in zip(marks_directories, weeks, strict=True):
        title = f"Homework {state.week}"
        column = totals.setdefault(title, {})  # two sections of a class may share a week
        codes = match_students(roster.students, state.students)
        graded = {code: marks[code] for code in marks if marks[code].total is not None}
        for row, code in codes.items():
            if code in graded and row in column:
                student = quote_names([roster.students[row]])
                raise InputError(f"{student} has two totals for {title}. Leave out {directory}.")
            if code in graded:
                column[row] = format_mark(graded[code].total)
        cautions = {
            "marked, but not on this roster:": [c for c in graded if c not in codes.values()],
            "the total has no mark for": [c for c in graded if graded[c].mark is None],
            "the total has no written_mark for": [
                c for c in graded if graded[c].written_mark is None
            ],
            "marks.csv overrides the automatic mark of": [
                c for c in graded if graded[c].automatic and graded[c].overrides
            ],
        }
        for caution, affected_codes in cautions.items():
            if students := [state.students[code] for code in affected_codes]:
                notes.append(f"{title}: {caution} {quote_names(students)}.")
    if not any(totals.values()):
        raise InputError(
            f"No student in {roster_path} has a total in these directories. Check the roster, "
            "--student-column and --id-column."
        )

    # Keep the other gradebooks that earlier runs wrote in this directory.
    siblings = [path.name for path in output_path.parent.glob("*")]
    content = {output_path.name: format_csv(_add_columns(roster, totals))}
    write_files(
        output_path.parent, content, ".metricwise-gradebook", keep=siblings, is_private=True
    )
    counts = format_count(len(totals), "assignment"), format_count(len(roster.students), "student")
    return "\n".join([*notes, f"Wrote {counts[0]} for {counts[1]} to {output_path}"])


def _load_week(directory: Path) -> tuple[State, dict[str, Marks]]:
    """Load the marks by sheet code, with the entries that were typed since the last run."""
    if not (directory / MARKS_FILE).is_file():
        raise InputError(f"{directory} has no {MARKS_FILE}. Pass the --out of metricwise grade.")
    state = State.read_file(directory / STATE_FILE)
    questions_by_week = import_module(
        "metricwise.notebooks.homework.lesson_sections"
    ).LESSON_SECTIONS
    all_questions = set(state.questions).union(*questions_by_week.values())
    rows = load_rows(directory / MARKS_FILE, all_questions)
    if not state.students:  # format 2: the names and the question columns are all that is known
        for week, questions in questions_by_week.items():
            if questions.keys() <= rows[0].cells.keys():
                state.week, state.questions = week, list(questions)
        if not state.week:
            raise InputError(f"{directory / MARKS_FILE} was not written by metricwise grade.")
        for row in rows:
            code = row.cells.setdefault("sheet_code", row.cells["student"])
            state.students[code] = Student(row.cells["student"], row.cells.get("id", ""))
    matched = match_rows(rows, state.students)
    return state, {code: row.parse_marks(state.questions) for code, row in matched.items()}


def _add_columns(roster: Roster, totals: dict[str, dict[int, str]]) -> list[list[str]]:
    """Return the roster's header and rows as they were exported, with `totals` filled in."""
    cells = roster.table.cells.astype(object).fillna("").map(str)
    spellings = {name.casefold(): name for name in roster.table.header}
    for title, column_totals in totals.items():
        # A site exports the column with its kind before it, or its ID or points in brackets.
        pattern = re.compile(rf"(.*: )?{title}( [(\[<].*)?", re.IGNORECASE)
        existing = list(filter(pattern.fullmatch, cells.columns))
        name = existing[0] if len(existing) == 1 else title
        if name not in cells:
            cells[name] = ""
        cells.loc[list(column_totals), name] = list(column_totals.values())
    # Undo the reader's names for the columns that the options name, and for blanks and repeats.
    header = [
        spellings.get(name.casefold()) or re.sub(r" ?\(column \d+\)$", "", name)
        for name in cells.columns
    ]
    return [header, *cells.to_numpy().tolist()]
