"""Write the course as a static site, and as handouts for students."""

from pathlib import Path

from nbformat import from_dict
from nbformat.v4 import writes

from ...exceptions import InputError
from ...io.manifest import EXPORT_MANIFEST, write_files
from ..install_cell import create_install_cell
from ..lesson_copies import TEACHER_ONLY_TAGS, create_learner_copy, has_tag, load_installed_lessons
from .page import Page, render_index


def export_course(
    output_directory: Path, handouts: bool = False, install_from: str | None = None
) -> str:
    """Write or update a page for each lesson and an index, and return a status message.

    With `handouts`, the solutions and the teaching notes are omitted, and the notebooks are
    written too. With `install_from`, each of those starts with a cell that installs the package.
    """
    if install_from is not None and not handouts:
        raise InputError("--install-from needs --handouts, because only notebooks can install.")
    if not handouts and _contains_handouts(output_directory):
        raise InputError(
            f"Nothing was written, because {output_directory} contains handouts, and this would "
            "put the solutions on the students' pages. Add --handouts, or choose another --out."
        )
    contents, pages = {}, []
    for name, lesson in load_installed_lessons().items():
        if handouts:
            lesson.cells = [cell for cell in lesson.cells if not has_tag(cell, *TEACHER_ONLY_TAGS)]
        copy = create_learner_copy(lesson)
        if install_from is not None:
            copy.cells.insert(0, from_dict(create_install_cell(install_from)))
        if handouts:
            contents[name] = writes(copy) + "\n"
        for cell in copy.cells:
            cell.get("outputs", []).clear()  # in the download, they would double the page's size
        pages.append(Page(name, lesson, download=writes(copy)))

    for page, previous_page, next_page in zip(
        pages, [None, *pages], [*pages[1:], None], strict=False
    ):
        contents[page.file_name] = page.render(previous_page, next_page)
    contents["index.html"] = render_index(pages, handouts)
    write_files(output_directory, {name: text.encode() for name, text in contents.items()})
    return f"Open {output_directory / 'index.html'}"


def _contains_handouts(directory: Path) -> bool:
    """Return whether the manifest lists a notebook, which only an export of handouts writes."""
    manifest_path = directory / EXPORT_MANIFEST
    return manifest_path.is_file() and b"  00_start_here.ipynb" in manifest_path.read_bytes()
