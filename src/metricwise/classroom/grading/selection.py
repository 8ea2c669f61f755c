"""Attribute each file to a student, and select the one to mark. A guess never selects a file."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ...formatting import format_list
from ..homework_key import Key
from .file_names import SenderIndex, is_late
from .submissions import Submission


class Claim(NamedTuple):
    """A file, with its status and note after comparing its sheet code with its sender."""

    file: Submission
    status: str
    note: str
    owner: str | None  # set if the file counts as this student's own sheet
    senders: set[str]


@dataclass
class Selection:
    """A student's status. `file` is the file that the status describes, if there is just one."""

    status: str = "missing"
    file: Submission | None = None
    notes: list[str] = field(default_factory=list)
    is_sender_in_doubt: bool = False  # if so, feedback must not go back under the file's name


def select_files(
    files: list[Submission], key: Key
) -> tuple[dict[str, Selection], list[Claim], list[Submission]]:
    """Return a selection for each sheet, the files with no student, and the files to store."""
    owners = {variant.code: name for name, variant in key.students.items()}
    sheets = [(file.name, owners[code]) for file in files for code in file.codes if code in owners]
    index = SenderIndex(key.get_students(), sheets)
    claims = [_attribute_file(file, key, owners, index) for file in files]
    expects_sender = sum(bool(claim.senders) for claim in claims) > len(claims) / 2
    students_with_sheet = {claim.owner for claim in claims}
    by_student = defaultdict(list)
    for claim in claims:
        students = {claim.owner} if claim.owner else claim.senders
        if len(students) > 1:  # of namesakes, tell those who would otherwise just be missing
            students = students - students_with_sheet
        for student in students or {""}:
            by_student[student].append(claim)

    unclaimed = [claim for claim in by_student.pop("", []) if claim.file.exists]
    kept = {name: _discard_deleted(by_student[name], name) for name in key.students}
    selections = {name: _select_file(kept[name], name, index, expects_sender) for name in kept}
    stored = {id(c.file): c.file for group in (*kept.values(), unclaimed) for c in group}
    return selections, unclaimed, list(stored.values())


def _attribute_file(
    file: Submission, key: Key, owners: dict[str, str], index: SenderIndex
) -> Claim:
    sheets = [owners[code] for code in file.codes if code in owners]
    senders = index.find_senders(file.name, sheets[0] if len(sheets) == 1 else None)
    own_sheets = [name for name in sheets if name in senders or not senders]
    sheet_owners = format_list(key.students[name].student for name in sheets)
    status, problem, owner = file.status, file.problem, None
    if len(own_sheets) == 1:
        [owner] = own_sheets
    elif own_sheets:
        status, problem, senders = "conflict", f"has the codes of {sheet_owners}", set(own_sheets)
    elif sheets:
        status, problem = "someone else's", f"is the sheet of {sheet_owners}"
    elif status != "unreadable":
        status, problem = "wrong sheet", "has no sheet code from this homework"
    note = f"The file {file.name} {problem.rstrip('.')}." if problem else ""
    if owner is None and len(senders) > 1:
        note += f" It may be from {format_list(key.students[n].student for n in sorted(senders))}."
    return Claim(file, status, note, owner, senders)


def _discard_deleted(claims: list[Claim], student: str) -> list[Claim]:
    """Drop the files of earlier runs that were deleted, unless that would lose the result.

    A marked file gives way only to one that the student provably sent, or if it was deleted to
    resolve a conflict. Otherwise a classmate's late copy of the sheet could replace the mark.
    """
    existing = [claim for claim in claims if claim.file.exists]
    senders = [claim.senders for claim in existing if claim.status == "marked"]
    answers = [claim.file.answers for claim in existing]
    deleted = [claim for claim in claims if not claim.file.exists]
    marked = [claim for claim in deleted if claim.status == "marked"]
    if {student} in senders:
        # A new download repeats the name of a file that it replaces. New files are listed first.
        return list({(c.file.name, c.status): c for c in reversed(existing)}.values())[::-1]
    undisputed = [claim for claim in marked if not claim.file.is_disputed]
    if senders or undisputed:
        return existing + [claim for claim in undisputed if claim.file.answers not in answers]
    return existing + marked or deleted


def _select_file(
    claims: list[Claim], student: str, index: SenderIndex, expects_sender: bool
) -> Selection:
    if not claims:
        return Selection(notes=["No file was handed in."])
    notes = [claim.note for claim in claims if claim.status != "marked"]
    attempts = [claim for claim in claims if claim.status == "marked"]
    if not attempts:
        # Prefer the student's own sheet. A file that a namesake may have sent is not theirs.
        claim = max(claims, key=lambda claim: (claim.owner == student, claim.senders == {student}))
        is_theirs = claim.owner == student or claim.senders == {student}
        is_in_doubt = expects_sender and not claim.senders
        return Selection(claim.status, claim.file if is_theirs else None, notes, is_in_doubt)

    parsed = [index.parse_attempt(claim.file.name, student) for claim in attempts]
    latest = [
        claim
        for claim, attempt in zip(attempts, parsed, strict=True)
        if not any(other.is_later_than(attempt) for other in parsed)
    ] or attempts  # the timestamps contradict the other signs
    is_conflict = any(claim.file.answers != latest[0].file.answers for claim in latest)
    for claim in attempts:
        if claim.file.exists:
            claim.file.is_disputed = is_conflict
    if is_conflict:
        return Selection("conflict", None, [_describe_conflict(latest), *notes])

    # These files have the same answers, so the choice cannot change the mark.
    claim = min(latest, key=lambda claim: (len(claim.senders) != 1, is_late(claim.file.name)))
    if len(latest) < len(attempts):
        notes.append(f"The latest of {len(attempts)} attempts was marked.")
    is_in_doubt = claim.senders != {student} and (
        len(latest) > 1 or (expects_sender and not claim.senders)
    )
    if is_in_doubt:
        notes.append(f"Check who sent {claim.file.name}. The feedback is not in upload.zip.")
    return Selection("marked", claim.file, notes, is_in_doubt)


def _describe_conflict(claims: list[Claim]) -> str:
    names = [claim.file.path if claim.file.exists else claim.file.name for claim in claims]
    note = (
        f"The files {format_list(names)} have this sheet's code but different answers, and their "
        "names do not show which counts. Delete the wrong one, and run the command again."
    )
    if not all(claim.file.exists for claim in claims):
        note += " To replace a file that is already deleted, put the new one in a directory that"
        note += " has the student's name."
    return note
