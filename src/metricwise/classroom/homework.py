"""Assign a week's homework: bring the key and the sheets up to date with the roster."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from ..exceptions import InputError
from ..exercises.saved_notebooks import list_visible_files, read_saved_cells
from ..formatting import format_count, format_list, format_suggestion, quote_names
from ..io.manifest import check_replaceable, find_generated_files, write_files
from .homework_key import Key, find_sheet_codes
from .install_cell import create_install_cell
from .names import MAX_STEM_LENGTH, get_file_stem
from .private_directory import SHEETS_MANIFEST, lock_private_directory
from .roster import load_roster
from .sheets import Sheet, compute_edition, create_key, draw_variant, fill_sheet, load_blank_sheet
from .students import Student, match_students, may_be_renamed


def assign_homework(
    week: int,
    roster_path: Path,
    output_directory: Path,
    install_from: str | None = None,
    student_columns: Sequence[str] = (),
    id_column: str | None = None,
    renames: Sequence[Sequence[str]] = (),
) -> str:
    """Write the missing sheets, add their answers to the key, and return a status message."""
    sheet = load_blank_sheet(week)
    sheets_directory, key_path = output_directory / "students", output_directory / "key.json"
    # Validate the roster before the lock creates the directory.
    columns = _load_key(week, sheet, key_path).roster_columns.apply_options(
        student_columns, id_column
    )
    roster = load_roster(roster_path, columns)

    with lock_private_directory(output_directory):
        key = _load_key(week, sheet, key_path)  # another run may have changed it meanwhile
        key.roster_columns = columns
        for old_name, new_name in renames:
            _rename_student(key, old_name, new_name, roster.students)
        notes = _update_students(key, roster.students)
        _validate_existing_sheets(key, key_path, sheets_directory)
        sheets = _render_sheets(key, sheet, install_from, sheets_directory)
        check_replaceable(sheets_directory, sheets, SHEETS_MANIFEST)
        key.write_file(key_path)  # first, so that every sheet on disk is in the key
        all_names = [f"{get_file_stem(name)}.ipynb" for name in key.students]
        write_files(sheets_directory, sheets, SHEETS_MANIFEST, keep=all_names)

    summary = [
        f"Wrote {format_count(len(sheets), 'sheet')} in {sheets_directory}. "
        "Give each student only their own.",
        f"The key for {format_count(len(key.students), 'student')} is {key_path}. Keep it private.",
    ]
    return "\n".join([*summary, *roster.notes, *notes])


def _load_key(week: int, sheet: Sheet, path: Path) -> Key:
    """Load the key at `path`, or create one with no students."""
    # Sheets first: a concurrent run writes its key before its sheets.
    has_sheets = any(path.parent.glob("students/*.ipynb"))
    if not path.exists():
        if has_sheets:
            raise InputError(
                f"{path.parent / 'students'} contains sheets, but {path} is missing. "
                "A new key would not match them. Restore the key, or choose another --out."
            )
        return create_key(week, sheet)
    key = Key.read_file(path)
    if key.week != week:
        raise InputError(f"{path} is the key to week {key.week}. Choose another --out.")
    if key.edition != compute_edition(sheet):
        raise InputError(
            f"The sheet for week {week} has been updated since {path} was written. That key still "
            "marks its own sheets. For new students, choose another --out."
        )
    return key


def _render_sheets(
    key: Key, blank_sheet: Sheet, install_from: str | None, directory: Path
) -> dict[str, bytes]:
    """Store `install_from` in `key`, and return the sheets that are missing or need that URL."""
    # After an interrupted run, the key has the new URL but some unmodified sheets do not.
    replaceable = find_generated_files(directory, SHEETS_MANIFEST) if install_from else {}
    is_new_url = install_from not in (None, key.install_from)
    if install_from is not None:
        key.install_from = install_from
    if key.install_from is not None:
        blank_sheet["cells"].insert(0, create_install_cell(key.install_from))
    sheets = {}
    for name, variant in key.students.items():
        path = directory / f"{get_file_stem(name)}.ipynb"
        if is_new_url or path.name in replaceable or not path.exists():
            content = fill_sheet(blank_sheet, name, variant)
            if not path.is_file() or path.read_bytes() != content:
                sheets[path.name] = content
    return sheets


def _rename_student(key: Key, old_name: str, new_name: str, rows: dict[int, Student]) -> None:
    """Give the sheet called `old_name` to the roster row whose name or ID is `new_name`."""
    if old_name not in key.students:
        hint = format_suggestion(old_name, key.students)
        raise InputError(f"--rename: the key has no sheet called {old_name!r}. {hint}")
    new_rows = [row for row, student in rows.items() if new_name in (student.name, student.id)]
    if len(new_rows) != 1:
        raise InputError(
            f"--rename: {new_name!r} is the name or ID of {format_count(len(new_rows))} of the "
            "roster. Pass a name or ID that is in exactly one row."
        )
    if match_students(rows, key.get_students()).get(new_rows[0], old_name) != old_name:
        raise InputError(f"--rename: {new_name!r} already has another sheet.")
    key.students[old_name].student = rows[new_rows[0]]


def _update_students(key: Key, rows: dict[int, Student]) -> list[str]:
    """Update the known students from `rows`, add the new ones, and return notes for the teacher."""
    known = key.get_students()
    matches = match_students(rows, known)
    removed = sorted(known.keys() - matches.values())
    name_counts = Counter(student.name.casefold() for student in rows.values())
    used_stems = set(map(_normalize_stem, known))
    notes = []
    for row, student in rows.items():
        if row in matches:
            old = known[matches[row]]
            if old.name != student.name:
                notes.append(f"{old.name!r} is now {student.name!r}, with the same sheet.")
            key.students[matches[row]].student = Student(
                student.name, student.id or old.id, student.identifiers or old.identifiers
            )
        elif old_name := next((n for n in removed if may_be_renamed(student, known[n])), None):
            notes.append(
                f"No sheet yet for row {row}, {str(student)!r}, who may be {old_name!r} under a "
                f'corrected name. If so, add --rename "{old_name}" "{student.id or student.name}". '
                "If they are two people, keep both on the roster for one run."
            )
        else:
            name = student.name
            is_namesake = name_counts[name.casefold()] > 1 or _normalize_stem(name) in used_stems
            if is_namesake and student.id:
                suffix = f" ({student.id})"
                name = name[: max(MAX_STEM_LENGTH - len(suffix), 0)] + suffix
            if _normalize_stem(name) in used_stems:
                raise InputError(
                    f"Row {row} of the roster, {quote_names([name])}, is too like another student "
                    "as a file name. Change one of the names, or pass --id-column."
                )
            used_stems.add(_normalize_stem(name))
            key.students[name] = draw_variant(key.week, key.secret, name)
            key.students[name].student = student
    if removed:
        notes.append(f"Not on this roster, but still in the key: {quote_names(removed)}.")
    return notes


def _normalize_stem(name: str) -> str:
    """Return a file name as a case-insensitive file system compares it."""
    return normalize("NFC", get_file_stem(name)).casefold()


def _validate_existing_sheets(key: Key, key_path: Path, sheets_directory: Path) -> None:
    """Reject sheets whose code is not in `key`, because they could never be marked."""
    known_codes = {variant.code for variant in key.students.values()}
    unknown_names = []
    for path in list_visible_files(sheets_directory, "*.ipynb"):
        with suppress(InputError):  # a file that is not a notebook has no code to check
            if not known_codes.issuperset(find_sheet_codes(read_saved_cells(path))):
                unknown_names.append(path.name)
    if unknown_names:
        raise InputError(
            f"Nothing was written, because {key_path} has no answers for these sheets in "
            f"{sheets_directory}: {format_list(unknown_names)}. Restore the key that they were "
            "written with. Or move them away, and give those students the new sheets."
        )
