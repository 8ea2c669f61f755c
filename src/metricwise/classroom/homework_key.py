"""The answer key for one week's homework. It must not be readable by students."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Any, Self

from ..exceptions import InputError
from ..exercises.exercise_types import Number
from ..exercises.saved_notebooks import SavedCell
from ..io.atomic_write import replace_files
from .students import Student

# The name in key.json of each field of a Number. Teachers keep their keys, so these never change.
_STORED_NAMES = {
    "expected": "right",
    "hint": "hint",
    "explanation": "why",
    "known_errors": "slips",
    "decimals": "decimals",
}


@dataclass(frozen=True)
class RosterColumns:
    """The values of --student-column and --id-column."""

    names: Sequence[str] = ("student",)
    id: str = ""

    def apply_options(self, names: Sequence[str], id_column: str | None) -> "RosterColumns":
        """Replace the remembered columns with the options that were passed."""
        return RosterColumns(names or self.names, self.id if id_column is None else id_column)


@dataclass
class Variant:
    """One student's homework. `code` identifies the sheet, and `numbers` are Python literals."""

    code: str
    answers: dict[str, Number]
    numbers: dict[str, str]
    student: Student


@dataclass
class Key:
    """The contents of key.json. Answers are stored, so a package update cannot change a mark.

    `students` is keyed by the name of the sheet, which stays when a student's name is corrected.
    """

    week: int
    secret: str
    edition: str
    install_from: str | None
    titles: dict[str, str]
    recommendation: str
    students: dict[str, Variant]
    roster_columns: RosterColumns

    @classmethod
    def read_file(cls, path: Path) -> Self:
        if not path.is_file():
            raise InputError(f"There is no file {str(path)!r}. Name the homework's key.json.")
        try:
            stored = json.loads(path.read_bytes())
            # Keys of format 2 have neither `student` nor `roster_columns`.
            for name, variant in stored["students"].items():
                answers = {q: _decode_answer(variant["answers"][q]) for q in stored["titles"]}
                student = Student(**variant.get("student", {"name": name}))
                stored["students"][name] = Variant(
                    variant["code"], answers, variant["numbers"], student
                )
            stored["roster_columns"] = RosterColumns(**stored.get("roster_columns", {}))
            return cls(**stored)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path} is damaged, or is not a key that metricwise homework wrote. "
                "Nothing was written. Restore the key from your backup."
            ) from error

    def get_students(self) -> dict[str, Student]:
        return {name: variant.student for name, variant in self.students.items()}

    def write_file(self, path: Path) -> None:
        content = json.dumps(self, default=_encode_value).encode()
        replace_files(path.parent, [(path.name, content)], ".metricwise-key", is_private=True)


def find_sheet_codes(cells: Iterable[SavedCell]) -> list[str]:
    """Return the distinct sheet codes in the source of `cells`."""
    sources = "\n".join(cell.source for cell in cells)
    return list(dict.fromkeys(re.findall(r"sheet-[0-9a-f]{16}", sources)))


def _decode_answer(stored: dict[str, Any]) -> Number:
    return Number(**{field: stored[name] for field, name in _STORED_NAMES.items()})


def _encode_value(value: Any) -> Any:
    """Convert the types that `json` cannot serialise: dataclasses and NumPy integers."""
    if isinstance(value, Number):
        return {name: getattr(value, field) for field, name in _STORED_NAMES.items()}
    return vars(value) if is_dataclass(value) else float(value)
