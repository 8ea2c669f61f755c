"""Guard the directories that contain answers or marks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..exceptions import InputError
from ..io.manifest import EXPORT_MANIFEST

SHEETS_MANIFEST = ".metricwise-sheets"
LOCK_TIMEOUT_SECONDS = 60


def validate_private_directory(output_directory: Path) -> None:
    """Reject an `output_directory` inside a directory of sheets, handouts or pages."""
    for directory in output_directory.resolve(), *output_directory.resolve().parents:
        if (directory / SHEETS_MANIFEST).exists() or (directory / EXPORT_MANIFEST).exists():
            raise InputError(
                f"{directory} is for students, and this would put answers or marks in it. "
                "Choose an --out outside it."
            )


@contextmanager
def lock_private_directory(output_directory: Path) -> Iterator[None]:
    """Validate `output_directory`, and wait until no other run is using it."""
    validate_private_directory(output_directory)
    lock = FileLock(output_directory / ".metricwise-lock", LOCK_TIMEOUT_SECONDS, mode=0o600)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(
            f"Another metricwise command is writing to {output_directory}. Wait until it ends."
        ) from error
    except OSError as error:
        raise OSError(
            f"Cannot write to {output_directory}: {error.strerror}. Choose another --out."
        ) from error
    try:
        yield
    finally:
        lock.release()
