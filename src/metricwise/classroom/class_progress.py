"""`metricwise progress`: the progress of one learner, or of a class."""

from collections import Counter
from pathlib import Path

from ..exceptions import InputError
from ..exercises.progress import (
    DEFAULT_LESSONS_DIRECTORY,
    STATUSES,
    Progress,
    format_table,
    validate_directory,
)
from ..exercises.saved_notebooks import replace_unprintable
from ..formatting import format_count, format_list

_MAX_LISTED_ERRORS = 10


def describe_progress(directory: Path | None) -> str:
    """Format the progress in `directory` or, if it has no lessons, in each student subdirectory."""
    default = DEFAULT_LESSONS_DIRECTORY if Path(DEFAULT_LESSONS_DIRECTORY).is_dir() else "."
    directory = validate_directory(directory or default)
    if (learner := Progress(directory)).has_lessons:
        return learner.format_by_lesson()
    student_directories = sorted(directory.glob("[!.]*/"))
    students = {path.name: Progress(path, ("*.ipynb", "*/*.ipynb")) for path in student_directories}
    if not any(student.has_lessons for student in students.values()):
        problem = f"There are no lessons in {directory.resolve()} or its subdirectories."
        fix = "Pass the lessons directory, or a directory with one subdirectory per student."
        raise InputError("\n".join([f"{problem} {fix}", *learner.read_errors]))
    return _format_class_progress(students)


def _format_class_progress(students: dict[str, Progress]) -> str:
    rows = [["Student", *STATUSES, "Reached", "Stuck on (lesson.exercise)"]]
    for name, student in students.items():
        totals = [str(len(exercises)) for exercises in student.by_status]
        latest = max((lesson[:2] for lesson, _ in [*student.right, *student.wrong]), default="-")
        wrong = format_list(f"{lesson[:2]}.{number}" for lesson, number in student.wrong)
        rows.append([name, *totals, latest, wrong if student.has_lessons else "(has no lessons)"])
    errors = Counter(error for student in students.values() for error in student.wrong.items())
    error_lines = [
        f"{format_count(count, 'student')} in {exercise}: {replace_unprintable(hint[:200])}"
        for (exercise, hint), count in errors.most_common(_MAX_LISTED_ERRORS)
    ]
    read_errors = [line for student in students.values() for line in student.read_errors]
    return "\n".join(
        [format_table(rows), *read_errors, "", "Most common errors", *(error_lines or ["None."])]
    )
