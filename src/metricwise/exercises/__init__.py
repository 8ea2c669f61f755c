"""Check a learner's answers. The exercises themselves are in notebooks/exercises/."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from ..formatting import format_suggestion
from .exercise_types import Exercise
from .feedback import Feedback
from .timeout import AnswerTimeout, run_with_timeout

TIMEOUT_SECONDS = 10
_OLD_COPY_ADVICE = (
    "If you did not change the name, your copy of the lesson is older than the course. In that "
    "case, rename your copy and start metricwise lab again, or ask your teacher for the new "
    "handout."
)


def check(name: str, answer: Any) -> Feedback:
    """Check `answer`, and return feedback with the status "not started", "right" or "wrong".

    A function is called on several inputs, and each known error has its own hint. No exception
    from `answer` propagates, not even `exit()`, so Run All always continues. An unknown `name`, as
    in an old copy of a lesson, has the status "not checked".

    An infinite loop times out after ten seconds, and is interrupted. If it catches every interrupt,
    the feedback says to restart the kernel. A single long operation inside Python or a library,
    such as `10**10**10`, cannot be interrupted, and `os._exit` terminates the kernel.

    Parameters
    ----------
    name : str
        The exercise, as named in the lesson.
    answer : object
        A number, an option, a dictionary of those, or a function.

    Returns
    -------
    Feedback
        Displayed when it is the last value in a cell. It has a `status` and a `message`.

    Examples
    --------
    >>> check("share_flagged", lambda y_pred: y_pred.mean()).status
    'right'
    >>> check("share_flagged", lambda y_pred: y_pred.sum())
    Wrong. That is how many were flagged. A share divides by the number of cases.
    """
    exercises = load_exercises()
    if not isinstance(name, str):
        return Feedback("wrong", 'Give the name first, in quotes: check("name", answer).')
    if name not in exercises:
        suggestion = format_suggestion(
            name, exercises, default="Keep the name that the lesson gave."
        )
        message = f"No exercise is called {name!r}. {suggestion} {_OLD_COPY_ADVICE}"
        return Feedback("not checked", message)
    try:
        return run_with_timeout(TIMEOUT_SECONDS, lambda: exercises[name].check_answer(answer))
    except KeyboardInterrupt:
        raise  # The learner interrupted the kernel.
    except AnswerTimeout as timeout_error:
        return Feedback("wrong", str(timeout_error))
    except SystemExit:
        return Feedback("wrong", "Your code calls exit(). To leave a function, use return.")
    except BaseException as error:
        return Feedback("wrong", f"Your answer raised {type(error).__name__} when I tried it.")


@cache
def load_exercises() -> dict[str, Exercise]:
    """Return every exercise in the course, keyed by name."""
    modules = _import_lesson_modules()
    return {name: exercise for module in modules for name, exercise in module.EXERCISES.items()}


def _import_lesson_modules() -> list[ModuleType]:
    package = import_module("metricwise.notebooks.exercises")
    names = [name for _, name, _ in iter_modules(package.__path__) if name.startswith("lesson_")]
    return [import_module(f".{name}", package.__name__) for name in names]
