"""Mark a week's homework from the answers saved in the sheets. No student code is executed."""

from pathlib import Path

from ...exceptions import InputError
from ...exercises.saved_notebooks import replace_unprintable
from ...formatting import format_count
from ...io.csv_escaping import format_csv
from ...io.manifest import check_replaceable, find_generated_files, write_files
from ..homework_key import Key
from ..names import get_file_stem
from ..private_directory import lock_private_directory
from .marks_table import MARKS_FILE, Row, arrange_rows, load_rows, match_rows
from .pages import render_pages
from .results import Result, compute_result, convert_legacy_row
from .selection import Claim, select_files
from .state import STATE_FILE, State
from .submissions import read_submissions

_MANIFEST = ".metricwise-marks"


def grade_submissions(
    directory: Path, key_path: Path, output_directory: Path, lessons_url: str | None = None
) -> str:
    """Add the files in `directory` to the results in `output_directory`, and return a report."""
    key = Key.read_file(key_path)
    _validate_options(directory, output_directory, lessons_url)
    new_files = read_submissions(directory, key, key_path)
    if not new_files and not (output_directory / MARKS_FILE).exists():
        raise InputError(f"{directory} contains no files. Pass the directory of the submissions.")

    with lock_private_directory(output_directory):
        state, rows = _load_earlier_run(output_directory, key)
        earlier_answers = [file.answers for file in state.files if file.answers]
        selections, unclaimed, state.files = select_files(state.merge_files(new_files), key)
        state.lessons_url = state.lessons_url if lessons_url is None else lessons_url
        # Only an unmodified marks.csv of format 2 is known to have no entries by the teacher.
        generated_files = find_generated_files(output_directory, _MANIFEST)
        is_edited = MARKS_FILE not in generated_files or any(
            "calculated" in row.cells for row in rows.values()
        )
        results = [
            compute_result(name, variant, selections[name], rows.get(variant.code), is_edited)
            for name, variant in key.students.items()
        ]
        for result in results if earlier_answers else []:
            result.flag_new_answers(earlier_answers)
        _write_results(output_directory, key, state, results, unclaimed)

    notes = [f"{result.variant.student}: {result.note}" for result in results if result.note]
    notes += [f"Nobody: {claim.note}" for claim in unclaimed]
    marked_count = sum(result.selection.status == "marked" for result in results)
    summary = f"Marked {marked_count} of {format_count(len(results), 'student')}."
    lines = [
        *map(replace_unprintable, notes),
        f"{summary} Open {output_directory / 'summary.html'}",
    ]
    return "\n".join(lines)


def _validate_options(directory: Path, output_directory: Path, lessons_url: str | None) -> None:
    if not directory.is_dir():
        raise InputError(f"There is no directory {str(directory)!r}. If it is a zip, unpack it.")
    if output_directory.resolve().is_relative_to(directory.resolve()):
        raise InputError(f"{directory} contains the students' files. Choose an --out outside it.")
    if lessons_url and not lessons_url.startswith(("https://", "http://")):
        raise InputError(f"--lessons-url {lessons_url!r} must start with https:// or http://.")


def _load_earlier_run(output_directory: Path, key: Key) -> tuple[State, dict[str, Row]]:
    """Return the stored state, updated from `key`, and the rows of marks.csv by sheet code."""
    state, marks_path = (
        State.read_file(output_directory / STATE_FILE),
        output_directory / MARKS_FILE,
    )
    students = {variant.code: variant.student for variant in key.students.values()}
    rows = load_rows(marks_path, key.titles) if marks_path.exists() else []
    is_legacy = bool(rows) and not state.students
    if state.students.keys() - students or (
        is_legacy and key.titles.keys().isdisjoint(rows[0].cells)
    ):
        raise InputError(
            f"{output_directory} contains marks that are not from this key. Choose another --out."
        )
    rows_by_code = match_rows(rows, students)
    if is_legacy:
        state.files = [
            convert_legacy_row(row, variant)
            for variant in key.students.values()
            if (row := rows_by_code.get(variant.code)) and row.cells.get("file")
        ]
    state.week, state.questions = key.week, list(key.titles)
    state.roster_columns, state.students = key.roster_columns, students
    return state, rows_by_code


def _write_results(
    output_directory: Path, key: Key, state: State, results: list[Result], unclaimed: list[Claim]
) -> None:
    pages, feedback = render_pages(key, results, unclaimed, state.lessons_url)
    table = arrange_rows([result.format_cells() for result in results], key.titles)
    # The state goes first, so that marks.csv never has a result that a rerun could not reproduce.
    files = {STATE_FILE: state.to_json(), MARKS_FILE: format_csv(table), **pages}
    feedback_directory = output_directory / "feedback"
    legacy_pages = [f"{get_file_stem(r.sheet_name)}.html" for r in results if r.is_legacy]
    check_replaceable(feedback_directory, feedback, _MANIFEST)
    write_files(output_directory, files, _MANIFEST, adopted=[MARKS_FILE], is_private=True)
    write_files(feedback_directory, feedback, _MANIFEST, keep=legacy_pages, is_private=True)
    feedback_directory.chmod(0o700)  # its file names are the class list, and format 2 was public
