"""Draw a student's numbers, and fill in their sheet."""

import hmac
import json
import re
from hashlib import sha256
from importlib import import_module
from importlib.resources import files
from itertools import combinations, pairwise
from secrets import token_hex
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..exceptions import InputError
from ..exercises.exercise_types import TOLERANCE, Number
from .homework_key import Key, RosterColumns, Variant
from .students import Student

WEEKS = range(1, 10)
_HOMEWORK_PACKAGE = "metricwise.notebooks.homework"
_PLACEHOLDER = re.compile(r"^(\w+) = \.\.\.", re.MULTILINE)

Sheet = dict[str, Any]  # a notebook's JSON: nbformat would double the time that the command takes


def load_blank_sheet(week: int) -> Sheet:
    """Load the installed sheet, which has a `...` placeholder for each random value."""
    if week not in WEEKS:
        raise InputError(f"There is no week {week}. Choose from {WEEKS[0]} to {WEEKS[-1]}.")
    sheet: Sheet = json.loads((files(_HOMEWORK_PACKAGE) / f"week_{week}.ipynb").read_bytes())
    for cell in sheet["cells"]:
        cell["source"] = "".join(cell["source"])
    return sheet


def draw_variant(week: int, secret: str, student: str) -> Variant:
    """Draw a student's numbers and answers, which cannot be derived without `secret`."""
    digest = hmac.digest(secret.encode(), f"{week} {student}".encode(), "sha256")
    code, seed = f"sheet-{digest[:8].hex()}", int.from_bytes(digest[8:])
    rng = np.random.default_rng(seed)
    while True:
        with np.errstate(divide="ignore", invalid="ignore"):  # such a draw is rejected
            numbers, answers = import_module(f"{_HOMEWORK_PACKAGE}.week_{week}").questions(rng)
        if all(map(_has_distinct_values, answers.values())):
            literals = {name: _format_literal(value) for name, value in numbers.items()}
            return Variant(code, answers, literals, Student(student))


def _has_distinct_values(answer: Number) -> bool:
    """Return whether the expected value differs from 0, and all values differ after rounding."""
    values = [answer.expected, *answer.known_errors.values()]
    distances = [abs(first - second) for first, second in combinations(values, 2)]
    return bool(np.isfinite(values).all() and min(abs(answer.expected), *distances) > 4 * TOLERANCE)


def _format_literal(value: ArrayLike) -> str:
    array = np.asarray(value)
    if array.ndim == 0:
        return repr(array.item())
    items = np.array2string(array, 80, separator=", ", prefix=" " * 4, threshold=array.size)
    return f"np.array(\n    {items}\n)"


def fill_sheet(blank_sheet: Sheet, student: str, variant: Variant) -> bytes:
    values = {"student": repr(student), "sheet_code": repr(variant.code), **variant.numbers}

    def fill_placeholder(placeholder: re.Match[str]) -> str:
        return f"{placeholder[1]} = {values.get(placeholder[1], '...')}"  # answer placeholders stay

    cells = [
        cell | {"source": _PLACEHOLDER.sub(fill_placeholder, cell["source"])}
        for cell in blank_sheet["cells"]
    ]
    return json.dumps(blank_sheet | {"cells": cells}).encode()


def compute_edition(blank_sheet: Sheet) -> str:
    """Return a checksum of the sheet's text. A key accepts new students only for its edition."""
    sources = "".join(cell["source"] for cell in blank_sheet["cells"])
    return sha256(sources.encode()).hexdigest()[:16]


def create_key(week: int, blank_sheet: Sheet) -> Key:
    """Create a key with a new secret and no students."""
    # A question is the cell before one that records an answer. The last is the written one.
    *questions, (_, rubric) = [
        (match[1], question["source"])
        for question, code in pairwise(blank_sheet["cells"])
        if (match := re.search(r'mw\.record\("(\w+)"', code["source"]))
    ]
    titles = {name: text.partition("\n")[0].lstrip("# ") for name, text in questions}
    edition = compute_edition(blank_sheet)
    return Key(week, token_hex(16), edition, None, titles, rubric, {}, RosterColumns())
