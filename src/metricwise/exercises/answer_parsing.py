"""Parse a learner's answer from any of its accepted forms."""

import re
import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np


def is_blank(answer: Any) -> bool:
    """Return whether `answer` is the lesson's `...` placeholder, None or an empty string."""
    return answer is ... or answer is None or (isinstance(answer, str) and not answer.strip(". "))


def parse_numbers(answer: Any) -> np.ndarray | None:
    """Convert `answer` to a float array. Return None if any element is not numeric.

    Examples
    --------
    >>> parse_numbers([0.3, "0.3", "30%", "3 / 10"]).tolist()
    [0.3, 0.3, 0.3, 0.3]
    """
    try:
        parse_elements = np.vectorize(_parse_number, otypes=[float])
        return np.asarray(parse_elements(np.asarray(answer, dtype=object))).squeeze()
    except (TypeError, ValueError, ArithmeticError):
        return None


def _parse_number(value: Any) -> float:
    if not isinstance(value, str):
        return float(np.asarray(value, dtype=float).item())
    text = value.strip()
    numerator, _, denominator = (text[:-1] + "/100" if text.endswith("%") else text).partition("/")
    return float(numerator) / float(denominator or 1)


def match_option(answer: Any, options: Sequence[str]) -> str | None:
    """Return the option that `answer` matches, ignoring case and punctuation, or None.

    An option longer than one character also matches as a prefix, unless another option follows.

    Examples
    --------
    >>> match_option(" (B) ", ["a", "b"]), match_option("f1-score", ["recall", "F1"])
    ('b', 'F1')
    >>> print(match_option("recall or F1", ["recall", "F1"]))
    None
    """
    if not isinstance(answer, str):
        return None
    normalised_answer = _normalise_words(answer)
    mentioned_options = [
        option for option in options if _normalise_words(option) in normalised_answer
    ]
    for option in options:
        normalised_option = _normalise_words(option)
        is_exact_match = normalised_option.replace(" ", "") == normalised_answer.replace(" ", "")
        is_prefix = len(option) > 1 and normalised_answer.startswith(normalised_option)
        if is_exact_match or (is_prefix and mentioned_options == [option]):
            return option
    return None


def _normalise_words(text: str) -> str:
    """Return the case-folded words of `text`, each delimited by a space on both sides."""
    return " " + "".join(f"{word} " for word in re.findall(r"[^\W_]+", text.casefold()))


def format_answer(value: Any) -> str:
    """Return a truncated repr of `value`, for use in feedback."""
    with np.printoptions(legacy="1.25"):  # 0.5, not np.float64(0.5)
        return reprlib.repr(value)
