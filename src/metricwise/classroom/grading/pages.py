"""Render the feedback for students, and the summary and written answers for the teacher."""

from collections import defaultdict
from importlib import import_module
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from mistune import create_markdown

from ...exercises.exercise_types import PERCENT_HINT
from ...templates import create_environment
from ..homework_key import Key
from ..names import get_file_stem
from .marks_table import MAX_WRITTEN_MARK, format_mark
from .results import Result
from .selection import Claim

_SECTIONS = import_module("metricwise.notebooks.homework.lesson_sections").LESSON_SECTIONS
_MODEL_ANSWERS = import_module("metricwise.notebooks.homework.model_answers")
_LOCAL_LESSONS_URL = "http://localhost:8888/lab/tree"  # where `metricwise lab` serves them


class CommonError(NamedTuple):
    question: str
    hint: str
    students: list[str]


def render_pages(
    key: Key, results: list[Result], unclaimed: list[Claim], lessons_url: str | None
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Return the files of the marks directory, and those of its `feedback` directory."""
    environment = create_environment(__package__)
    environment.filters["mark"] = format_mark
    environment.filters["section_url"] = lambda section: _format_section_url(section, lessons_url)
    environment.globals.update(
        key=key,
        rubric=create_markdown(plugins=["table"])(key.recommendation),
        sections=_SECTIONS[key.week],
        max_written_mark=MAX_WRITTEN_MARK,
        results=results,
        model_answers={
            result.sheet_name: _MODEL_ANSWERS.write_model_answer(
                key.week, result.variant.numbers, result.variant.answers
            )
            for result in results
            if result.verdicts
        },
        get_file_stem=get_file_stem,
    )

    def render_page(name: str, **values: object) -> bytes:
        return environment.get_template(f"{name}.html.j2").render(values).encode(errors="replace")

    feedback, uploads = {}, {}
    for result in results:
        if not result.is_legacy:
            page = render_page("feedback", result=result)
            feedback[f"{get_file_stem(result.sheet_name)}.html"] = page
            if (file := result.selection.file) and not result.selection.is_sender_in_doubt:
                # A course site returns a file to the student whose submission has the same prefix.
                uploads[str(PurePosixPath(file.name).with_suffix(".html"))] = page
    pages = {
        "summary.html": render_page("summary", unclaimed=unclaimed, errors=_count_errors(results)),
        "written.html": render_page("written"),
        "upload.zip": _create_zip(uploads),
    }
    return pages | {f"upload/{name}": page for name, page in uploads.items()}, feedback


def _format_section_url(section: Any, lessons_url: str | None) -> str:
    anchor = quote(section.heading.replace(" ", "-"), safe="?/:@!$&'()*+,;=")  # as in nbconvert
    if lessons_url:
        return f"{lessons_url.rstrip('/')}/{section.lesson}.html#{anchor}"
    return f"{_LOCAL_LESSONS_URL}/{section.lesson}.ipynb#{anchor}"


def _count_errors(results: list[Result]) -> list[CommonError]:
    """List each known error that occurred, the most frequent first."""
    students = defaultdict(list)
    for result in results:
        for question, verdict in result.verdicts.items():
            if verdict.message in [*result.variant.answers[question].known_errors, PERCENT_HINT]:
                students[question, verdict.message].append(str(result.variant.student))
    errors = [CommonError(*error, names) for error, names in students.items()]
    return sorted(errors, key=lambda error: -len(error.students))


def _create_zip(files: dict[str, bytes]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # with no timestamp
    return buffer.getvalue()
