"""Files that released versions wrote: format 1 at commit aa6c14a, format 2 at commit b3facb6.

Users keep such files, so every later release must open them. Never change the archives.
"""

from zipfile import ZipFile

from .course import ROOT


def extract_archive(name, directory):
    with ZipFile(ROOT / "tests" / "released" / f"{name}.zip") as archive:
        archive.extractall(directory)
    return directory


def read_files(directory):
    """The bytes of each file below `directory`, by relative path."""
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}
