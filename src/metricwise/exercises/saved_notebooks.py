"""Read the cells of a learner's saved notebook without executing them."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from ..exceptions import InputError

MAX_MEGABYTES = 20


class SavedCell(NamedTuple):
    """A code cell's source, and the results of its last execution."""

    source: str
    output_text: str
    execution_count: int  # 0 if the notebook does not store it
    error: str  # the exception's type and message, or empty


def read_saved_cells(path: Path) -> list[SavedCell]:
    """Return the code cells of the notebook at `path`, or raise InputError with the reason."""
    try:
        if path.stat().st_size <= MAX_MEGABYTES * 1e6:
            # Not nbformat: it is slower, and it rejects some notebooks that hosted services save.
            cells = json.loads(path.read_bytes())["cells"]
            return [_parse_cell(cell) for cell in cells if cell["cell_type"] == "code"]
    except OSError as error:
        raise InputError(f"cannot be opened ({error.strerror})") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError("is damaged, or is not a notebook") from error
    raise InputError(f"is larger than {MAX_MEGABYTES} MB")


def _parse_cell(cell: dict[str, Any]) -> SavedCell:
    # The notebook format stores text either as one string or as a list of lines.
    texts = [
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in cell["outputs"]
    ]
    output_text = "\n".join("".join(text).removesuffix("\n") for text in texts)
    errors = [
        f"{output['ename']}: {output.get('evalue', '')}"
        for output in cell["outputs"]
        if "ename" in output
    ]
    execution_count = cell.get("execution_count")
    return SavedCell(
        "".join(cell["source"]),
        output_text,
        execution_count if isinstance(execution_count, int) else 0,
        "".join(errors[:1]),
    )


def list_visible_files(directory: Path, *patterns: str) -> list[Path]:
    """List the files that match `patterns`, excluding hidden ones such as Jupyter's checkpoints."""
    return [
        path
        for pattern in patterns
        for path in sorted(directory.glob(pattern))
        if not any(part.startswith(".") for part in path.relative_to(directory).parts)
        and path.is_file()
    ]


def replace_unprintable(text: str) -> str:
    """Replace line breaks, terminal control codes and other unprintable characters with spaces."""
    return "".join(character if character.isprintable() else " " for character in text)
