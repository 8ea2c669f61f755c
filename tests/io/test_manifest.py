"""Writing generated files never overwrites or deletes a user-owned file."""

from pathlib import Path

import pytest

from metricwise.io.manifest import EXPORT_MANIFEST, write_files


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()}


def test_rerun_updates_and_deletes_only_generated_files(tmp_path):
    write_files(tmp_path, {"kept": b"1", "stale": b"1", "stale but edited": b"1", "lost": b"1"})
    (tmp_path / "stale but edited").write_bytes(b"mine")
    (tmp_path / "notes").write_bytes(b"mine")
    (tmp_path / "lost").unlink()
    write_files(tmp_path, {"kept": b"2", "lost": b"2"})
    files = read_directory(tmp_path)
    del files[EXPORT_MANIFEST]
    assert files == {"kept": b"2", "lost": b"2", "stale but edited": b"mine", "notes": b"mine"}


@pytest.mark.parametrize("name", ["written", "new", EXPORT_MANIFEST])
def test_modified_or_user_owned_file_aborts_write(tmp_path, name):
    write_files(tmp_path, {"other": b"1", "written": b"1"})
    (tmp_path / name).write_bytes(b"mine \xff")
    before = read_directory(tmp_path)
    with pytest.raises(FileExistsError, match=rf"not write: .*{name}\. Move"):
        write_files(tmp_path, {"other": b"2", "written": b"2", "new": b"2"})
    assert read_directory(tmp_path) == before


@pytest.mark.parametrize("create_entry", [Path.mkdir, lambda path: path.symlink_to("nowhere")])
def test_directory_or_symlink_is_a_conflict(tmp_path, create_entry):
    create_entry(tmp_path / "page")
    with pytest.raises(FileExistsError, match="page"):
        write_files(tmp_path, {"page": b"1"})


def test_output_directory_that_is_a_file_raises(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="Choose another directory"):
        write_files(tmp_path / "file", {"page": b"1"})


def test_full_disk_changes_nothing(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.html": b"1", "b.csv": b"1"})
    before, write_bytes = read_directory(tmp_path), Path.write_bytes

    def fail_on_last_file(path, content):
        if content == b"last":
            raise OSError(28, "No space left on device")
        write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", fail_on_last_file)
    with pytest.raises(OSError, match="No space"):
        write_files(tmp_path, {"a.html": b"2", "b.csv": b"last"})
    assert read_directory(tmp_path) == before
    assert len(list(tmp_path.iterdir())) == len(before)


@pytest.mark.parametrize("name", ["a.html", "b.csv", "new", EXPORT_MANIFEST])
def test_file_in_use_is_named_and_a_different_rerun_succeeds(tmp_path, monkeypatch, name):
    write_files(tmp_path, {"a.html": b"1", "b.csv": b"1", "stale": b"1"})
    replace = Path.replace

    def failing_replace(source, target):
        if target.name == name:
            raise PermissionError(13, "In use")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", failing_replace)
        with pytest.raises(PermissionError, match=f"{name} cannot be replaced. Close it"):
            write_files(tmp_path, {"a.html": b"2", "b.csv": b"2", "new": b"2"})
    write_files(tmp_path, {"a.html": b"3", "b.csv": b"3"})
    files = read_directory(tmp_path)
    del files[EXPORT_MANIFEST]
    assert files == {"a.html": b"3", "b.csv": b"3"}


def test_stale_subdirectory_is_deleted(tmp_path):
    write_files(tmp_path, {"a/b/page": b"1", "c/page": b"1"})
    write_files(tmp_path, {"c/page": b"2"})
    assert {path.name for path in tmp_path.iterdir()} == {"c", EXPORT_MANIFEST}


def test_manifest_entry_outside_the_directory_is_not_deleted(tmp_path):
    write_files(tmp_path / "out", {"page": b"1"})
    manifest_path = tmp_path / "out" / EXPORT_MANIFEST
    manifest_path.write_bytes(manifest_path.read_bytes().replace(b"  page", b"  ../page"))
    (tmp_path / "page").write_bytes(b"1")
    write_files(tmp_path / "out", {})
    assert (tmp_path / "page").exists()


def test_public_files_have_default_permissions(tmp_path):
    (tmp_path / "ordinary").touch()
    write_files(tmp_path, {"page": b"1"})
    assert (tmp_path / "page").stat().st_mode == (tmp_path / "ordinary").stat().st_mode
