"""Replace files with atomic renames, so that no interruption leaves one missing or truncated."""

from collections.abc import Sequence
from pathlib import Path
from shutil import rmtree


def replace_files(
    directory: Path,
    files: Sequence[tuple[str, bytes | None]],
    staging_name: str,
    is_private: bool = False,
) -> None:
    """Apply each (relative path, content) in `files` in order. A content of None deletes the file.

    All contents are first written to the subdirectory `staging_name`, so a full disk changes
    nothing. With `is_private`, only the current user can read the files and new subdirectories.
    """
    # Not a TemporaryDirectory: on Windows, files created in one are inaccessible to other users.
    # With a fixed name, the next run also deletes what a killed process left behind.
    staging_directory = directory / staging_name
    file_mode, directory_mode = (0o600, 0o700) if is_private else (0o666, 0o777)
    try:
        rmtree(staging_directory, ignore_errors=True)
        staging_directory.mkdir(parents=True)
        for index, (name, content) in enumerate(files):
            if content is not None:
                for parent in reversed(Path(name).parents[:-1]):
                    (directory / parent).mkdir(directory_mode, exist_ok=True)
                (staging_directory / str(index)).touch(file_mode)
                (staging_directory / str(index)).write_bytes(content)
        for index, (name, content) in enumerate(files):
            _commit_file(staging_directory / str(index), directory / name, content is None)
    except _FileInUseError:
        raise
    except OSError as error:
        raise OSError(
            f"Cannot write to {directory}: {error.strerror or error}. Choose another directory."
        ) from error
    finally:
        rmtree(staging_directory, ignore_errors=True)


class _FileInUseError(PermissionError):
    """Windows refuses to replace a file that a program such as Excel has open."""


def _commit_file(staged_path: Path, target_path: Path, is_deleted: bool) -> None:
    try:
        if is_deleted:
            target_path.unlink(missing_ok=True)
        else:
            staged_path.replace(target_path)
    except PermissionError as error:
        raise _FileInUseError(
            f"{target_path} cannot be replaced. "
            "Close it in the program that has it open, and run the command again."
        ) from error
