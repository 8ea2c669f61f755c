"""Convert each exercise to a form, with the verdicts that its script looks up.

Each verdict is obfuscated with the corresponding answer as the key, so that a page's source
reveals no answer. Encryption would add nothing, since an offline check can be brute-forced.
Browsers also disable the Web Crypto API on pages served over plain HTTP.
"""

import json
import math
import re
from base64 import b64encode
from collections import defaultdict
from typing import Any

from nbformat import NotebookNode

from ...exercises import load_exercises
from ...exercises.exercise_types import Choice, Function, Number, Parts, format_part_feedback
from ...exercises.feedback import Feedback
from ..lesson_copies import has_tag, is_check_cell

_LETTERED_OPTION = re.compile(r"^- \*\*([a-z])\.\*\* (.*(?:\n  .*)*)\n?", re.MULTILINE)
_MULTIPLIER, _MODULUS = 48271, 2**31 - 1  # Park and Miller's random numbers, as in verdicts.js


def attach_forms(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Attach a `form` to each exercise cell, and remove the check cell that follows it."""
    for question, stub, check_cell in zip(cells, cells[1:], cells[2:], strict=False):
        if has_tag(stub, "exercise"):
            stub.form = _build_form(question, stub, name=check_cell.source.split('"')[1])
    return [cell for cell in cells if not is_check_cell(cell)]


def _build_form(question: NotebookNode, stub: NotebookNode, name: str) -> dict[str, Any]:
    exercise = load_exercises()[name]
    if isinstance(exercise, Function):
        return {"name": name, "needs_code": True, "fields": []}
    option_texts = {}
    if isinstance(exercise, Choice):  # its options move from the question to the form's buttons
        option_texts = dict(_LETTERED_OPTION.findall(question.source))
        question.source = _LETTERED_OPTION.sub("", question.source)
    parts = exercise.parts if isinstance(exercise, Parts) else {"": exercise}
    expected_answers = [str(part.expected) for part in parts.values()]
    return {
        "name": name,
        "needs_code": has_tag(stub, "needs-code"),
        "fields": [_build_field(name, key, part, option_texts) for key, part in parts.items()],
        "why": _obfuscate_json([name, *expected_answers], exercise.explanation),
    }


def _build_field(
    name: str, key: str, part: Number | Choice, option_texts: dict[str, str]
) -> dict[str, Any]:
    """Build the form field for one answer, with its obfuscated verdicts."""

    def encode_feedback(feedback: Feedback) -> dict[str, str]:
        if feedback:
            return {"right": str(part.expected)}  # together, these are the key to "why"
        return {"hint": (format_part_feedback(key, feedback) if key else feedback).message}

    if isinstance(part, Choice):
        options = sorted([part.expected, *part.known_errors], key=str.casefold)
        verdicts = [
            _obfuscate_json([name, key, option], encode_feedback(part.check_answer(option)))
            for option in options
        ]
        labels = [(option, option_texts.get(option)) for option in options]
        return {"key": key, "options": labels, "scrambled": sorted(verdicts)}

    buckets = defaultdict(list)
    for center, tolerance, feedback in part.get_bands():
        radius = tolerance + 1e-9  # a browser may round differently at the edge of a bucket
        for bucket in range(_get_bucket(center - radius), _get_bucket(center + radius) + 1):
            buckets[str(bucket)].append(
                [float(center), float(tolerance), encode_feedback(feedback)]
            )
    return {
        "key": key,
        "scrambled": sorted(_obfuscate_json([name, key, b], bands) for b, bands in buckets.items()),
        "otherwise": encode_feedback(Feedback("wrong", part.hint)),
        "unreadable": encode_feedback(part.check_answer("TYPED")),  # the script inserts the input
    }


def _get_bucket(number: float) -> int:
    """Return the bucket index of `number`. The width is 0.02 near zero, and 2% far from it."""
    return math.floor(50 * math.asinh(number))


def _obfuscate_json(key: list[str], contents: Any) -> str:
    """XOR `contents` with random bytes seeded by `key`. A known prefix verifies the key."""
    state = 1
    for byte in "\n".join(key).encode():
        state = (state * _MULTIPLIER + byte) % _MODULUS
    obfuscated = bytearray()
    for byte in f"readable{json.dumps(contents)}".encode():
        state = state * _MULTIPLIER % _MODULUS
        obfuscated.append(byte ^ state % 256)
    return b64encode(obfuscated).decode()
