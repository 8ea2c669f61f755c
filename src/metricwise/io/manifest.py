"""Update a directory of generated files without overwriting or deleting user-owned files."""

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ..formatting import format_list
from .atomic_write import replace_files

EXPORT_MANIFEST = ".metricwise-export"
_MANIFEST_HEADER = (
    "Checksums of the files that metricwise wrote here, so that it replaces no others."
)


def check_replaceable(
    directory: Path,
    names: Iterable[str],
    manifest_name: str = EXPORT_MANIFEST,
    adopted: Collection[str] = (),
) -> dict[str, str]:
    """Raise FileExistsError if any of `names` exists in `directory` and is user-owned.

    Return the manifest entry of each generated file that is unmodified. The files in `adopted`
    count as generated too, because the caller has identified them by other means.
    """
    generated_files = find_generated_files(directory, manifest_name)
    replaceable = {*generated_files, *(name for name in adopted if _is_regular(directory, name))}
    if _read_manifest(directory, manifest_name) is not None:
        replaceable.add(manifest_name)
    existing = [name for name in [*names, manifest_name] if os.path.lexists(directory / name)]
    if conflicts := [name for name in existing if name not in replaceable]:
        raise FileExistsError(
            f"Nothing was written, because {directory} contains files that were edited or that "
            f"metricwise did not write: {format_list(conflicts)}. "
            "Move them, or choose another directory."
        )
    return generated_files


def write_files(
    directory: Path,
    contents: Mapping[str, bytes],
    manifest_name: str = EXPORT_MANIFEST,
    adopted: Collection[str] = (),
    keep: Collection[str] = (),
    *,
    is_private: bool = False,
) -> None:
    """Write `contents` by relative path, and delete the stale files that an earlier call wrote.

    Only unmodified generated files are replaced or deleted. If any other file conflicts,
    FileExistsError is raised before anything changes. The files named in `keep` are not deleted.
    Each kind of output has its own `manifest_name`, so that they can share a directory.
    After an interruption, each file is either old or new, and the next call succeeds.

    Examples
    --------
    >>> directory = getfixture("tmp_path")
    >>> write_files(directory, {"a.txt": b"first"})
    >>> write_files(directory, {"a.txt": b"second"})
    >>> (directory / "a.txt").read_text()
    'second'
    """
    old_entries = check_replaceable(directory, contents, manifest_name, adopted)
    new_entries = {name: old_entries[name] for name in keep if name in old_entries}
    new_entries |= {name: _format_entry(name, content) for name, content in contents.items()}
    stale_names = sorted(old_entries.keys() - new_entries.keys())
    changed_names = [
        name for name in contents if name in adopted or new_entries[name] != old_entries.get(name)
    ]
    steps = [
        # Until the last step, the manifest accepts both versions of each file.
        (manifest_name, _format_manifest([*old_entries.values(), *new_entries.values()])),
        *((name, contents[name]) for name in changed_names),
        *((name, None) for name in stale_names),
        (manifest_name, _format_manifest(new_entries.values())),
    ]
    replace_files(directory, steps, f"{manifest_name}.staging", is_private)
    for parent in {Path(name).parent for name in stale_names}:
        with suppress(OSError):  # it is not empty
            os.removedirs(directory / parent)


def find_generated_files(directory: Path, manifest_name: str) -> dict[str, str]:
    """Return the manifest entry of each listed file whose checksum still matches, by name."""
    entries = _read_manifest(directory, manifest_name) or []
    return {
        name: entry
        for entry in entries
        if _is_regular(directory, name := entry.partition("  ")[2])
        and entry == _format_entry(name, (directory / name).read_bytes())
    }


def _read_manifest(directory: Path, manifest_name: str) -> list[str] | None:
    """Return the entries, or None if the file is missing or is not a manifest."""
    if not _is_regular(directory, manifest_name):
        return None
    header, *entries = (directory / manifest_name).read_text("utf-8", "replace").split("\n")
    return entries if header == _MANIFEST_HEADER else None


def _is_regular(directory: Path, name: str) -> bool:
    """Return whether `name` is a file inside `directory`, and not a symbolic link."""
    path, relative_path = directory / name, Path(name)
    is_inside = not relative_path.anchor and ".." not in relative_path.parts
    return is_inside and path.is_file() and not path.is_symlink()


def _format_manifest(entries: Iterable[str]) -> bytes:
    return "\n".join([_MANIFEST_HEADER, *entries, ""]).encode()


def _format_entry(name: str, content: bytes) -> str:
    return f"{sha256(content).hexdigest()}  {name}"
