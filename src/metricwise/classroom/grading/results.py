"""Combine each student's selected file with the teacher's entries in marks.csv."""

from dataclasses import dataclass, replace

from ...exercises.feedback import Feedback
from ...exercises.recording import Answer
from ...formatting import format_list
from ..homework_key import Variant
from .file_names import is_late
from .marks_table import Marks, Row, format_mark
from .selection import Selection
from .submissions import Submission


@dataclass
class Result:
    """One student's outcome. `verdicts` is empty unless a file's answers were checked."""

    sheet_name: str
    variant: Variant
    selection: Selection
    verdicts: dict[str, Feedback]
    marks: Marks
    is_unverified: bool = False  # a row of format 2, whose points the teacher may have edited

    @property
    def is_legacy(self) -> bool:
        """Whether only a row of format 2 is known, and not the file's answers."""
        return bool(self.selection.file and self.selection.file.legacy_points)

    @property
    def is_late(self) -> bool:
        return bool(self.selection.file and is_late(self.selection.file.name))

    def flag_new_answers(self, earlier_answers: list[dict[str, Answer]]) -> None:
        """Warn if the teacher's entries were typed before this file arrived."""
        marks, file = self.marks, self.selection.file
        has_entries = marks.written_mark is not None or marks.comment or marks.overrides
        if has_entries and file and self.verdicts and file.answers not in earlier_answers:
            self.selection.notes.append("This file is new. Check that your entries still apply.")

    @property
    def note(self) -> str:
        notes = ["Submitted LATE."] if self.is_late else []
        notes += self.selection.notes
        if self.is_legacy:
            notes.append(
                "Marked by an older version. To update the feedback, grade the file again."
            )
        if self.verdicts and (file := self.selection.file):
            questions = [*self.verdicts, "recommendation"]
            unsaved = [q for q in questions if q not in file.answers and q not in file.errors]
            for question, error in file.errors.items():
                if question or unsaved:  # an error in another cell matters if it stopped the run
                    cell = f"The cell for {question}" if question else "A cell"
                    notes.append(f"{cell} raised {error.rstrip('.: ')}.")
            if unsaved:
                notes.append(f"No output was saved for {format_list(unsaved, max_items=8)}.")
        if self.marks.overrides:
            notes.append(f"marks.csv overrides {format_list(self.marks.overrides)}.")
            if self.marks.automatic:
                automatic_mark = format_mark(sum(self.marks.automatic.values()))
                notes.append(f"The automatic mark is {automatic_mark}.")
        return " ".join(notes)

    def format_cells(self) -> dict[str, str]:
        student, file = self.variant.student, self.selection.file
        return self.marks.format_cells(self.variant.answers) | {
            "student": student.name,
            **({"id": student.id} if student.id else {}),
            "status": self.selection.status,
            "late": "LATE" if self.is_late else "",
            "file": file.name if file else "",
            "note": self.note,
            "sheet_code": self.variant.code,
            **({"calculated": ""} if self.is_unverified else {}),
        }


def compute_result(
    sheet_name: str, variant: Variant, selection: Selection, row: Row | None, is_edited: bool
) -> Result:
    """Check the selected file's answers, and apply the teacher's entries from `row`."""
    file = selection.file if selection.status == "marked" else None
    verdicts = {}
    if file and not file.legacy_points:
        for question, answer in variant.answers.items():
            verdicts[question] = answer.check_answer(file.answers.get(question))
    points = {question: float(bool(verdict)) for question, verdict in verdicts.items()}
    automatic = (file and file.legacy_points) or points
    is_edited_legacy_row = bool(row and is_edited and not row.cells.get("calculated"))
    if is_edited_legacy_row and row and file and row.cells.get("file") == file.name:
        # Format 2 did not record what it calculated, but the same file gives the same points.
        row.cells["calculated"] = Marks(automatic).format_cells(variant.answers)["calculated"]
        if "sheet_code" in row.cells:  # a later run calculated this total
            row.numbers.pop("total", None)
    marks = replace(row.parse_marks(variant.answers) if row else Marks(), automatic=automatic)
    is_unverified = is_edited_legacy_row and bool(file and file.legacy_points)
    return Result(sheet_name, variant, selection, verdicts, marks, is_unverified)


def convert_legacy_row(row: Row, variant: Variant) -> Submission:
    """Represent a row of format 2 as a file that was read earlier and has since been deleted."""
    points = row.get_numbers(variant.answers)
    status = "marked" if points else row.cells.get("status", "unreadable")
    return Submission(
        row.cells["file"],
        path="",
        status=status,
        problem="" if status == "marked" else "could not be marked in an earlier run",
        codes=[variant.code],
        legacy_points=points,
    )
