"""The lessons as installed, and the copies of them that learners work in."""

import json
from copy import deepcopy
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import reads

TEACHER_ONLY_TAGS = "solution", "instructor"  # handouts omit these cells
_CHECKSUM_FIELD = "metricwise_edition"
_COLLAPSED_TEMPLATE = "<details>\n<summary>Show the answer</summary>\n\n{}\n\n</details>"


def load_installed_lessons() -> dict[str, NotebookNode]:
    """Load every notebook of the course, in order, keyed by file name."""
    paths = sorted(Path(str(files("metricwise.notebooks"))).glob("*.ipynb"))
    return {path.name: reads(path.read_text(encoding="utf-8")) for path in paths}


def create_learner_copy(lesson: NotebookNode) -> NotebookNode:
    """Copy `lesson` with its outputs, but with no execution counts or revealed predictions."""
    copy = deepcopy(lesson)
    copy.metadata[_CHECKSUM_FIELD] = _compute_checksum(lesson)
    for cell in copy.cells:
        if cell.cell_type == "code":
            # A notebook-only output, such as "your set-up works", is about the machine that ran it.
            if is_check_cell(cell) or has_tag(cell, "reveal", "notebook-only"):
                cell.outputs = []
            if has_tag(cell, "reveal") and "mw.plots.show(" in cell.source:
                # The figure's title states the result. A collapsed cell shows only its first line.
                cell.source = f"# Run this cell to see the answer.\n{cell.source}"
                cell.metadata.jupyter = {"source_hidden": True}
            for node in cell, *cell.outputs:
                if "execution_count" in node:
                    node.execution_count = None
        elif has_tag(cell, "reveal"):
            cell.source = _COLLAPSED_TEMPLATE.format(cell.source)
    return copy


def is_out_of_date(copy: Path, lesson: NotebookNode) -> bool:
    """Return whether `copy` was made from another version of `lesson`, ignoring user edits."""
    try:
        metadata = json.loads(copy.read_bytes())["metadata"]
        return bool(metadata.get(_CHECKSUM_FIELD) != _compute_checksum(lesson))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False  # not a valid notebook


def _compute_checksum(lesson: NotebookNode) -> str:
    """Hash only the cells that students see, so that a handout has the same checksum."""
    sources = [cell.source for cell in lesson.cells if not has_tag(cell, *TEACHER_ONLY_TAGS)]
    return sha256(json.dumps(sources).encode()).hexdigest()[:16]


def is_check_cell(cell: NotebookNode) -> bool:
    """Return whether `cell` checks an answer."""
    return bool(cell.source.startswith("mw.check("))


def has_tag(cell: NotebookNode, *tags: str) -> bool:
    """Return whether `cell` has any of `tags`."""
    return not set(tags).isdisjoint(cell.metadata.get("tags", []))
