"""Write a report's files without replacing the input, or any file that the user owns."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..exceptions import InputError
from ..io.manifest import check_replaceable, write_files

MANIFEST, NOTEBOOK, CHECKSUM_KEY = ".metricwise-report", "report.ipynb", "metricwise_checksum"


def check_directory(directory: Path, names: Collection[str], input_path: Path | None) -> None:
    """Refuse to replace the input, an edited file, or a file that no report wrote."""
    if conflicts := set(names) & _find_input_names(input_path, directory):
        raise InputError(
            f"{directory / conflicts.pop()} is the input, and would be replaced. "
            "Name another output directory."
        )
    check_replaceable(directory, names, MANIFEST, _find_unedited_notebook(directory))


def write_report_files(
    directory: Path, contents: Mapping[str, bytes], input_path: Path | None
) -> list[Path]:
    """Replace an earlier report's files with `contents`, and return their paths."""
    check_directory(directory, contents, input_path)
    keep = {NOTEBOOK, *_find_input_names(input_path, directory)}  # the notebook may be running
    write_files(directory, contents, MANIFEST, _find_unedited_notebook(directory), keep)
    return [directory / name for name in contents]


def compute_checksum(cells: list[dict[str, Any]]) -> str:
    """Hash only the sources of `cells`, because running a notebook again changes the rest."""
    return sha256(json.dumps(["".join(cell["source"]) for cell in cells]).encode()).hexdigest()


def _find_input_names(input_path: Path | None, directory: Path) -> set[str]:
    if not (input_path and input_path.exists()):
        return set()
    return {p.name for p in directory.glob("*") if p.exists() and p.samefile(input_path)}


def _find_unedited_notebook(directory: Path) -> list[str]:
    # Treat an unparsable report.ipynb as user-owned.
    with suppress(OSError, ValueError, LookupError, TypeError):
        notebook = json.loads((directory / NOTEBOOK).read_bytes())
        if notebook["metadata"][CHECKSUM_KEY] == compute_checksum(notebook["cells"]):
            return [NOTEBOOK]
    return []
