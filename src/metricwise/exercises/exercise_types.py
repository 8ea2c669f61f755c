"""The exercise types, and how each checks an answer.

Feedback on a wrong answer never reveals the expected value.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from ..exceptions import RUN_CELLS_ABOVE
from .answer_parsing import format_answer, is_blank, match_option, parse_numbers
from .feedback import Feedback

NOT_STARTED = Feedback("not started", "Replace the ... with your answer, and run both cells.")
NEAR_MISS = Feedback("wrong", "Close. Check your arithmetic, and keep more decimals.")
PERCENT_HINT = "That is a percentage. Give a share instead: 0.5 for a half, not 50."
TOLERANCE = 0.000501  # Accepts an answer rounded to three decimals.
NEAR_MISS_TOLERANCE = 0.00501  # An answer rounded to two decimals is a near miss.


class Band(NamedTuple):
    """The interval `centre` ± `tolerance`, and the feedback for any answer inside it."""

    centre: float
    tolerance: float
    feedback: Feedback


@dataclass(frozen=True)
class Number:
    """A numeric exercise. `known_errors` maps each error's hint to the value that it produces.

    If `decimals` is less than three, `expected` rounded to that many decimals is also accepted.
    """

    expected: float
    hint: str
    explanation: str = ""
    known_errors: Mapping[str, float] = field(default_factory=dict)
    decimals: int = 3

    def check_answer(self, answer: Any) -> Feedback:
        if is_blank(answer):
            return NOT_STARTED
        number = parse_numbers(answer)
        if number is None or number.size != 1:
            message = f"The answer is one number, but I got {format_answer(answer)}."
            return Feedback("wrong", message)
        for band in self.get_bands():
            if abs(float(number) - band.centre) <= band.tolerance:
                return band.feedback
        return Feedback("wrong", self.hint)

    def get_bands(self) -> list[Band]:
        """Return the bands that have specific feedback. The first to contain an answer applies.

        The exported pages look answers up in the same bands, so they agree with `check_answer`.
        """
        errors = [(value, Feedback("wrong", hint)) for hint, value in self.known_errors.items()]
        bands = []
        for value, feedback in [(self.expected, Feedback("right", self.explanation)), *errors]:
            bands += self._create_bands(value, feedback)
        if 0 < self.expected < 1:
            bands += self._create_bands(self.expected, Feedback("wrong", PERCENT_HINT), scale=100)
        # An integer has no near miss: a wrong count is a counting error, not a rounding error.
        if self.expected % 1:
            tolerance = max(abs(self.expected) / 50, NEAR_MISS_TOLERANCE)
            bands.append(Band(self.expected, tolerance, NEAR_MISS))
        return bands + [Band(round(value, 2), 1e-9, feedback) for value, feedback in errors]

    def _create_bands(self, value: float, feedback: Feedback, scale: float = 1) -> list[Band]:
        return [
            Band(scale * value, scale * TOLERANCE, feedback),
            Band(scale * round(value, self.decimals), scale * 1e-6, feedback),
        ]


@dataclass(frozen=True)
class Choice:
    """A multiple-choice exercise. `known_errors` maps each incorrect option to its hint."""

    expected: str
    explanation: str
    known_errors: Mapping[str, str]

    def check_answer(self, answer: Any) -> Feedback:
        if is_blank(answer):
            return NOT_STARTED
        selected_option = match_option(answer, [self.expected, *self.known_errors])
        if selected_option == self.expected:
            return Feedback("right", self.explanation)
        if selected_option is not None:
            return Feedback("wrong", self.known_errors[selected_option])
        options = ", ".join(f'"{option}"' for option in sorted([self.expected, *self.known_errors]))
        return Feedback("wrong", f"Answer with one of {options}, in quotes.")


@dataclass(frozen=True)
class Function:
    """A function exercise, tested on `cases`. `known_errors` maps hints to incorrect functions."""

    expected: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    hint: str
    explanation: str
    known_errors: Mapping[str, Callable[..., Any]]
    tolerance: float = TOLERANCE

    def check_answer(self, answer: Any) -> Feedback:
        if is_blank(answer):
            return NOT_STARTED
        if not callable(answer):
            return Feedback("wrong", "Hand over the function itself, without brackets after it.")
        results = self._run_cases(answer)
        if all(result is ... for result in results):
            return NOT_STARTED
        if all(result is None for result in results):
            return Feedback("not started", "Your function gives nothing back yet: add a return.")

        def matches_function(function: Callable[..., Any], tolerance: float) -> bool:
            pairs = zip(results, self._run_cases(function), strict=True)
            return all(_matches_expected(*pair, tolerance) for pair in pairs)

        if matches_function(self.expected, self.tolerance):
            return Feedback("right", self.explanation)
        incorrect_functions = {
            "Close. Do not round the result: return all of its decimals.": self.expected,
            **self.known_errors,
            PERCENT_HINT: lambda *case: np.multiply(100, self.expected(*case)),
        }
        for hint, incorrect_function in incorrect_functions.items():
            if matches_function(incorrect_function, max(self.tolerance, NEAR_MISS_TOLERANCE)):
                return Feedback("wrong", hint)
        return Feedback("wrong", self._describe_first_failure(results))

    def _run_cases(self, function: Callable[..., Any]) -> list[Any]:
        """Return the result of `function` for each case, or the exception that it raises."""
        results = []
        for case in self.cases:
            try:
                results.append(function(*deepcopy(case)))
            except Exception as error:
                results.append(error)
        return results

    def _describe_first_failure(self, results: list[Any]) -> str:
        """Describe the first failing case. Report a Python error in preference to `self.hint`."""
        case, result, expected = next(
            trial
            for trial in zip(self.cases, results, self._run_cases(self.expected), strict=True)
            if not _matches_expected(trial[1], trial[2], self.tolerance)
        )
        arguments = zip(signature(self.expected).parameters, case, strict=True)
        inputs = ", ".join(f"{name}={np.asarray(value).tolist()}" for name, value in arguments)
        if isinstance(result, Exception):
            return f"With {inputs}, {_describe_exception(result)}"
        advice, numbers = self.hint, parse_numbers(result)
        if numbers is None or numbers.shape != np.shape(expected):
            expected_shape = "one number" if np.ndim(expected) == 0 else f"{len(expected)} numbers"
            advice = f"It should be {expected_shape}."
        elif all(_matches_expected(other_result, numbers, 0) for other_result in results):
            advice = "That is the same for every input. Are you using a variable from another cell?"
        return f"With {inputs}, you return {format_answer(result)}. {advice}"


@dataclass(frozen=True)
class Parts:
    """An exercise answered with a dictionary. Feedback refers to the first incorrect part."""

    parts: Mapping[str, Number | Choice]
    explanation: str

    def check_answer(self, answer: Any) -> Feedback:
        if is_blank(answer):
            return NOT_STARTED
        if hasattr(answer, "to_dict"):  # a pandas Series
            answer = answer.to_dict()
        if not isinstance(answer, Mapping) or set(answer) != set(self.parts):
            return Feedback("wrong", f"Keep the dictionary and its keys: {', '.join(self.parts)}.")
        part_feedback = {key: part.check_answer(answer[key]) for key, part in self.parts.items()}
        for key, feedback in part_feedback.items():
            if feedback.status == "wrong":
                return format_part_feedback(key, feedback)
        blank_keys = [key for key, feedback in part_feedback.items() if not feedback]
        if len(blank_keys) == len(part_feedback):
            return NOT_STARTED
        if blank_keys:
            return Feedback("not started", f"Good so far. Still to do: {', '.join(blank_keys)}.")
        return Feedback("right", self.explanation)


type Exercise = Number | Choice | Function | Parts


def format_part_feedback(key: str, feedback: Feedback) -> Feedback:
    """Convert `feedback` on the incorrect part `key` to feedback on the whole exercise."""
    return Feedback("wrong", f'Look again at "{key}". {feedback.message}')


def _describe_exception(error: Exception) -> str:
    hints = {
        "truth value of an array": (
            " Python's and, if and max take single values. For arrays, use & between bracketed"
            " comparisons, or the array's own .max()."
        ),
        "no attribute 'ln'": " NumPy calls it np.log.",
        "must not be greater than n": " The second number is all the tosses, not the tails.",
        "for ^": " In Python, a power is written **.",
        "is not defined": f" {RUN_CELLS_ABOVE}",
    }
    hint = "".join(hint for substring, hint in hints.items() if substring in str(error))
    return f"your code raised {type(error).__name__}: {str(error)[:200].rstrip('.')}.{hint}"


def _matches_expected(result: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, Exception):  # A known error's function can raise on some cases.
        return isinstance(result, Exception)
    numbers = parse_numbers(result)
    return (
        numbers is not None
        and numbers.shape == np.shape(expected)
        and np.allclose(numbers, expected, rtol=0, atol=tolerance, equal_nan=True)
    )
