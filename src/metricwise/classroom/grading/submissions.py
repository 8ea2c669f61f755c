"""Read the submitted files. No student code is executed."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...exceptions import InputError
from ...exercises.recording import Answer, parse_recorded_answers
from ...exercises.saved_notebooks import (
    SavedCell,
    list_visible_files,
    read_saved_cells,
    replace_unprintable,
)
from ...formatting import format_count
from ..homework_key import Key, find_sheet_codes

MAX_FILES = 10_000
_MAX_SOURCE_LENGTH, _MAX_ERROR_LENGTH = 3000, 200
_RECORD_CALL = re.compile(r"""record\(\s*["'](\w+)["']""")
_ASSIGNED_NAME = re.compile(r"^(\w+) = ", re.MULTILINE)


@dataclass
class Submission:
    """What one file contains. It is stored, so that a later run does not need the file again."""

    name: str  # relative to the submissions directory
    path: str  # absolute
    status: str = "marked"
    problem: str = ""  # completes the sentence "The file NAME ..."
    codes: list[str] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)  # the student's code, by question
    errors: dict[str, str] = field(default_factory=dict)  # by question, or "" for another cell
    legacy_points: dict[str, float] | None = None  # marks of format 2 have points, but no answers
    is_disputed: bool = False  # it existed when a conflict was reported
    exists: bool = True


def read_submissions(directory: Path, key: Key, key_path: Path) -> list[Submission]:
    """Read every file below `directory`, except the key, unpacked zips and the site's receipts."""
    paths = list_visible_files(directory, "**/*")
    if len(paths) > MAX_FILES:
        raise InputError(
            f"{directory} contains {format_count(len(paths), 'file')}, and the limit is "
            f"{MAX_FILES:,}. Pass the directory of this week's submissions."
        )
    given_names = {"sheet_code"}.union(*(variant.numbers for variant in key.students.values()))
    submissions = [
        _read_file(path, replace_unprintable(path.relative_to(directory).as_posix()), given_names)
        for path in paths
        if not path.samefile(key_path)
        and not (path.suffix.lower() == ".zip" and path.with_suffix("").is_dir())
    ]
    # A receipt is a text file that is named like the prefix of the files that it lists.
    receipt_names = {
        f"{file.name[: match.start()]}.txt"
        for file in submissions
        for match in re.finditer("_", file.name)
    }
    return [file for file in submissions if file.codes or file.name not in receipt_names]


def _read_file(path: Path, name: str, given_names: Collection[str]) -> Submission:
    submission = Submission(name, str(path.absolute()))
    try:
        cells = read_saved_cells(path)
    except InputError as error:
        submission.status, submission.problem = "unreadable", _describe_format(path) or str(error)
        return submission
    recorded = parse_recorded_answers(cells)
    submission.codes = find_sheet_codes(cells)
    submission.answers = {question: answer.value for question, answer in recorded.items()}
    cell_indices = {question: answer.cell_index for question, answer in recorded.items()}
    for index, cell in enumerate(cells):
        for question in (_RECORD_CALL.findall(cell.source) or [""]) if cell.error else []:
            submission.errors[question] = replace_unprintable(cell.error[:_MAX_ERROR_LENGTH])
            if submission.answers.get(question) is None:
                cell_indices[question] = index
    submission.sources = {
        question: _extract_source(cells, index, given_names)
        for question, index in cell_indices.items()
    }
    if not recorded and submission.errors:
        first_error = next(iter(submission.errors.values()))
        submission.status = "error"
        submission.problem = f"has no answers, because a cell raised {first_error}"
    elif not recorded:
        submission.status = "never run"
        submission.problem = "was never run, or was saved without its outputs"
    return submission


def _describe_format(path: Path) -> str | None:
    """Name the format of a file that was not meant to be a notebook."""
    signature = b""
    with suppress(OSError), path.open("rb") as file:
        signature = file.read(4)
    suffix = replace_unprintable(path.suffix.lower())
    if signature == b"%PDF" or suffix == ".pdf":
        return "is a PDF, not a notebook. Ask for the .ipynb file"
    if suffix == ".zip" or (signature == b"PK\x03\x04" and suffix == ".ipynb"):
        return "is a zip file. Unpack it into a directory of the same name"
    return None if suffix in (".ipynb", "") else f"is a {suffix} file, not a notebook"


def _extract_source(cells: list[SavedCell], index: int, given_names: Collection[str]) -> str:
    """Return the code of cell `index`, and of the cells that the student added just above it."""
    sources = [cells[index].source]
    for cell in reversed(cells[:index]):
        is_given = any(name in given_names for name in _ASSIGNED_NAME.findall(cell.source))
        if is_given or _RECORD_CALL.search(cell.source):
            break
        sources.insert(0, cell.source)
    source = "\n\n".join(sources).strip()
    return source if len(source) <= _MAX_SOURCE_LENGTH else f"…{source[-_MAX_SOURCE_LENGTH:]}"
