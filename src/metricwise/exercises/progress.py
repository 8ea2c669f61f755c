"""Compute a learner's progress from the feedback saved in their copies of the lessons."""

import re
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import NamedTuple, override

from ..exceptions import InputError
from .saved_notebooks import list_visible_files, read_saved_cells, replace_unprintable

DEFAULT_LESSONS_DIRECTORY = "metricwise-lessons"
_CHECK_CALL_PATTERN = re.compile(r"""^mw\.check\(\s*["'](\w+)""", re.MULTILINE)
STATUSES = "Right", "Wrong", "Not started"


class ExerciseLocation(NamedTuple):
    """An exercise's lesson, and its number within that lesson."""

    lesson: str
    number: int

    @override
    def __str__(self) -> str:
        return f"lesson {self.lesson[:2]}, exercise {self.number}"


class Progress:
    """One learner's exercises, by status. Across renamed copies, the best status applies."""

    def __init__(self, directory: Path, patterns: tuple[str, ...] = ("*.ipynb",)) -> None:
        saved_feedback: list[tuple[str, str]] = []
        self.read_errors: list[str] = []
        for path in list_visible_files(directory, *patterns):
            try:
                saved_feedback += _read_feedback(path).items()
            except InputError as error:
                self.read_errors.append(replace_unprintable(f"Left out: {path} {error}."))
        locations = _load_exercise_locations()
        self.has_lessons = any(name in locations for name, _ in saved_feedback)
        right_names = {name for name, text in saved_feedback if text.startswith("Right. ")}
        hints = {
            name: text.removeprefix("Wrong. ")
            for name, text in saved_feedback
            if text.startswith("Wrong. ")
        }
        unsolved = [name for name in locations if name not in right_names]
        self.right = [locations[name] for name in locations if name in right_names]
        self.wrong = {locations[name]: hints[name] for name in unsolved if name in hints}
        self.not_started = [locations[name] for name in unsolved if name not in hints]
        self.by_status = self.right, list(self.wrong), self.not_started

    def format_summary(self) -> str:
        """Format the totals and the next exercise, preferring wrong ones, then started lessons."""
        if not (self.right or self.wrong):
            return "No answers are saved yet. Start with the exercise in lesson 00."
        started_lessons = {exercise.lesson for exercise in self.right}
        last_lesson = max(started_lessons, default="")
        skipped = [exercise for exercise in self.not_started if exercise.lesson in started_lessons]
        upcoming = [exercise for exercise in self.not_started if exercise.lesson > last_lesson]
        pending = [*self.wrong, *skipped, *upcoming, *self.not_started]
        next_step = f"Next: {pending[0]}." if pending else "You have finished the course."
        right_count, wrong_count, not_started_count = map(len, self.by_status)
        totals = f"{right_count} right, {wrong_count} wrong, {not_started_count} not started"
        return f"Exercises: {totals}. {next_step}"

    def format_by_lesson(self) -> str:
        """Format a table of exercise numbers by lesson and status, followed by the summary."""
        rows = [["Lesson", *STATUSES]]
        for lesson in sorted({exercise.lesson for exercise in _load_exercise_locations().values()}):
            numbers = [
                [str(exercise.number) for exercise in exercises if exercise.lesson == lesson]
                for exercises in self.by_status
            ]
            rows.append([lesson, *(" ".join(column) or "-" for column in numbers)])
        table = [format_table(rows), ""] if self.right or self.wrong else []
        return "\n".join([*table, *self.read_errors, self.format_summary()])


def progress(folder: str | PathLike[str] = ".") -> None:
    """Show which exercises are right, wrong and not started, and which to do next.

    The statuses are read from the saved notebooks, so save a lesson first. No code is executed.

    Parameters
    ----------
    folder : path, optional
        The directory that contains your lessons. Defaults to the working directory, which in a
        lesson is that lesson's own directory.

    Examples
    --------
    >>> progress(getfixture("tmp_path"))
    No answers are saved yet. Start with the exercise in lesson 00.
    """
    print(Progress(validate_directory(folder)).format_by_lesson())


@cache
def _load_exercise_locations() -> dict[str, ExerciseLocation]:
    """Return the location of each installed exercise, keyed by name, in course order."""
    return {
        name: ExerciseLocation(lesson.stem, number)
        for lesson in list_visible_files(Path(str(files("metricwise.notebooks"))), "*.ipynb")
        for number, name in enumerate(_read_feedback(lesson), start=1)
    }


def _read_feedback(notebook_path: Path) -> dict[str, str]:
    """Return the saved feedback by exercise name. It follows any output printed by the answer."""
    return {
        match[1]: output_text.rpartition("\n")[2]
        for source, output_text, *_ in read_saved_cells(notebook_path)
        if (match := _CHECK_CALL_PATTERN.search(source))
    }


def validate_directory(directory: str | PathLike[str]) -> Path:
    if not (path := Path(directory).expanduser()).is_dir():
        raise InputError(f"Directory {str(directory)!r} not found. Pass the lessons directory.")
    return path


def format_table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        replace_unprintable("  ".join(map(str.ljust, row, widths))).rstrip() for row in rows
    )
