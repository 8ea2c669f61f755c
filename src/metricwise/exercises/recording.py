"""Record a homework answer in its notebook's output, and parse it from the saved notebook."""

import json
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ..exceptions import InputError
from ..formatting import format_count, format_suggestion
from .answer_parsing import format_answer, is_blank, parse_numbers
from .saved_notebooks import SavedCell

type Answer = float | str | None

MAX_TEXT_LENGTH = 5000
_NUMERIC_KINDS: dict[str, tuple[str, Callable[[float], bool]]] = {
    "number": ("one number", math.isfinite),
    "share": ("one number from 0 to 1 (not a percentage)", lambda number: 0 <= number <= 1),
    "count": ("one whole number", lambda number: number >= 0 and number.is_integer()),
}
# Plain text on stdout is the only output type that every notebook service saves unchanged.
_RECORDED_ANSWER_PATTERN = re.compile(r"Recorded (\w+): (.+)|No answer to (\w+) yet")


def record(name: str, answer: Any, *, kind: str) -> None:
    """Record a homework answer, and report whether it matches `kind`. It is not graded here.

    The answer is stored in the cell's output, so save the notebook before you submit it.

    Parameters
    ----------
    name : str
        The question, as named in the sheet.
    answer : object
        A number, or the text of a written answer, of which 5,000 characters are kept.
    kind : {"number", "share", "count", "text"}
        The type of answer that the question requires.

    Examples
    --------
    >>> record("recall", 3 / 4, kind="share")
    Recorded recall: 0.75
    That is the right kind of answer. It will be marked after you hand it in.
    >>> record("recall", 75, kind="share")
    Recorded recall: 75
    Look again: the answer should be one number from 0 to 1 (not a percentage).
    """
    if kind not in (valid_kinds := [*_NUMERIC_KINDS, "text"]):
        raise InputError(f"Invalid kind={kind!r}. {format_suggestion(kind, valid_kinds)}")
    if is_blank(answer.strip() if isinstance(answer, str) else answer):
        print(f"No answer to {name} yet. Replace the ... and run this cell again.")
        return
    value, message = _validate_text(answer) if kind == "text" else _validate_number(answer, kind)
    print(f"Recorded {name}: {json.dumps(value, ensure_ascii=False)}\n{message}")


def _validate_text(answer: Any) -> tuple[Answer, str]:
    if not isinstance(answer, str):
        return format_answer(answer), "Look again: the answer should be text, between the quotes."
    text = answer.strip()
    if len(text) > MAX_TEXT_LENGTH:
        return text[:MAX_TEXT_LENGTH], f"Look again: only {MAX_TEXT_LENGTH:,} characters are kept."
    return text, f"That is {format_count(len(text.split()), 'word')}. Your teacher will read it."


def _validate_number(answer: Any, kind: str) -> tuple[Answer, str]:
    description, is_valid = _NUMERIC_KINDS[kind]
    invalid_message = f"Look again: the answer should be {description}."
    numbers = parse_numbers(answer)
    if numbers is None or numbers.size != 1 or not math.isfinite(numbers):
        return format_answer(answer), invalid_message
    number = round(float(numbers), 6)
    valid_message = "That is the right kind of answer. It will be marked after you hand it in."
    message = valid_message if is_valid(number) else invalid_message
    return int(number) if number.is_integer() else number, message


class RecordedAnswer(NamedTuple):
    """An answer, which is None if it was left blank, and the index of the cell that printed it."""

    value: Answer
    cell_index: int


def parse_recorded_answers(cells: Sequence[SavedCell]) -> dict[str, RecordedAnswer]:
    """Return the answer that was recorded last, in execution order, for each executed question."""
    answers: dict[str, RecordedAnswer] = {}
    for index, cell in sorted(enumerate(cells), key=lambda item: item[1].execution_count):
        for name, text, blank_name in _RECORDED_ANSWER_PATTERN.findall(cell.output_text):
            if blank_name:
                answers.setdefault(blank_name, RecordedAnswer(None, index))
            # A matching line that `record` did not print may contain invalid JSON.
            with suppress(ValueError, RecursionError):
                value = json.loads(text)
                if type(value) not in (int, float):
                    value = str(value)[:MAX_TEXT_LENGTH]
                answers[name] = RecordedAnswer(value, index)
    return answers
