"""What a marks directory remembers between runs, apart from marks.csv."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ...exceptions import InputError
from ..homework_key import RosterColumns
from ..students import Student
from .submissions import Submission

STATE_FILE = ".metricwise-submissions.json"


@dataclass
class State:
    """The files that earlier runs read, and what `gradebook` needs from the key."""

    week: int = 0
    questions: list[str] = field(default_factory=list)
    roster_columns: RosterColumns = field(default_factory=RosterColumns)
    students: dict[str, Student] = field(default_factory=dict)  # by sheet code
    files: list[Submission] = field(default_factory=list)
    lessons_url: str | None = None

    @classmethod
    def read_file(cls, path: Path) -> Self:
        """Return an empty state for a new directory, or one of format 2."""
        if not path.exists():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            stored["roster_columns"] = RosterColumns(**stored["roster_columns"])
            stored["students"] = {code: Student(**s) for code, s in stored["students"].items()}
            stored["files"] = [Submission(**file) for file in stored["files"]]
            return cls(**stored)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path} is damaged. Delete it, and run metricwise grade on all of the files."
            ) from error

    def to_json(self) -> bytes:
        return json.dumps(self, default=vars).encode()

    def merge_files(self, files: list[Submission]) -> list[Submission]:
        """Return `files`, and the earlier files that are not new readings of the same sheet."""
        current_paths = {file.path for file in files}
        current = {(file.path, *file.codes) for file in files}
        current_names = {file.name for file in files}  # format 2 did not store the full path
        earlier = [
            file
            for file in self.files
            if (file.path, *file.codes) not in current
            and (file.path or file.name not in current_names)
        ]
        for file in earlier:
            file.exists = file.path not in current_paths and Path(file.path).is_file()
        return files + earlier
