"""A student's identity, and how to match it between two versions of a roster."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from .names import get_name_forms, split_words


@dataclass(frozen=True)
class Student:
    """`id` is from --id-column. `identifiers` has every unique value: IDs, login and email."""

    name: str
    id: str = ""
    identifiers: Sequence[str] = ()

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id not in ("", self.name) else self.name


def match_students(rows: Mapping[int, Student], known: Mapping[str, Student]) -> dict[int, str]:
    """Map each row to its key in `known`: by ID, then email, then name. Skip ambiguous rows."""
    matches: dict[int, str] = {}
    for get_row_values, get_known_values in _MATCH_RULES:
        index = defaultdict(set)
        for key in known.keys() - matches.values():
            for value in get_known_values(known[key]) - {""}:
                index[value].add(key)
        candidates = {
            row: {
                key
                for value in get_row_values(student)
                for key in index[value]
                if not _has_different_id(student, known[key])
            }
            for row, student in rows.items()
            if row not in matches
        }
        claim_counts = Counter(key for keys in candidates.values() for key in keys)
        for row, keys in candidates.items():
            if len(keys) == 1 and claim_counts[key := keys.pop()] == 1:
                matches[row] = key
    return matches


def may_be_renamed(new: Student, old: Student) -> bool:
    """Return whether `new` could be `old` with a corrected name. This only triggers a question."""
    if _has_different_id(new, old):
        return False
    if {*new.identifiers} & {*old.identifiers}:
        return True
    if re.findall(r"\d+", new.name) != re.findall(r"\d+", old.name):
        return False  # student3 and student4
    new_words, old_words = split_words(new.name), split_words(old.name)
    similarity = SequenceMatcher(a="".join(new_words), b="".join(old_words)).ratio()
    return similarity >= 0.7 or not {*new_words}.isdisjoint(old_words)


def _has_different_id(new: Student, old: Student) -> bool:
    # The old ID is among the identifiers if --id-column now names another column.
    return bool(new.id and old.id) and _normalize_ids(old.id).isdisjoint(_get_all_values(new))


def _normalize_ids(*values: str) -> set[str]:
    # Spreadsheets strip leading zeros, and so did keys of format 2.
    return {"".join(split_words(value)).lstrip("0") or value for value in values}


def _get_all_values(student: Student) -> set[str]:
    return _normalize_ids(student.name, student.id, *student.identifiers)


def _get_emails(student: Student) -> set[str]:
    return {value.casefold() for value in student.identifiers if "@" in value}


def _get_names(student: Student) -> set[str]:
    return get_name_forms(student.name) | _normalize_ids(student.name)


# In order of precedence: the values of a roster row, and those of a known student that they match.
_MATCH_RULES: list[tuple[Callable[[Student], set[str]], Callable[[Student], set[str]]]] = [
    (lambda row: {row.id}, lambda known: {known.id}),
    (lambda row: _normalize_ids(row.id), _get_all_values),
    (_get_emails, _get_emails),
    (lambda row: {row.name}, lambda known: {known.name}),
    (_get_names, _get_names),
    (_get_all_values, lambda known: _normalize_ids(known.name)),  # a key made from logins
]
