"""Validate a lesson's parameters, and block later cells while any is invalid."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from types import EllipsisType
from typing import Any, override

from .exceptions import InputError
from .formatting import format_suggestion
from .ipython_shell import get_ipython_shell

type Constraint = range | tuple[float, float] | type[str] | EllipsisType


def check_parameters(namespace: Mapping[str, Any], /, **allowed: Constraint) -> None:
    """Reject a parameter that is unknown, missing or out of range.

    papermill only warns about a misspelt parameter and then runs with the defaults, which gives
    plausible but wrong results. JupyterLab's Run All can continue after an error, with a mix of
    old and new values. Later cells therefore raise the same error until the parameter is fixed.

    Parameters
    ----------
    namespace : mapping
        The notebook's `globals()`.
    **allowed
        For each parameter, a `range` of integers, an inclusive `(low, high)` pair, `str` for any
        string, or `...` for a value that is validated where it is used.

    Raises
    ------
    ValueError
        Names the parameter and its allowed values.

    Examples
    --------
    >>> check_parameters({"seed": 3, "share": 0.2}, seed=range(100), share=(0.1, 0.5))
    >>> check_parameters({"share": 20}, share=(0.1, 0.5))
    Traceback (most recent call last):
    metricwise.exceptions.InputError: share must be a number from 0.1 to 0.5, not 20.
    """
    error_message = _find_first_error(namespace, allowed)
    if (shell := get_ipython_shell()) and namespace is shell.user_ns:
        transformers = shell.ast_transformers
        transformers[:] = [item for item in transformers if type(item) is not _CellBlocker]
        if error_message:
            transformers.append(_CellBlocker(error_message, allowed))
    if error_message:
        raise InputError(error_message)


@dataclass
class _CellBlocker(ast.NodeTransformer):
    """Rejects every cell except those that import, assign a parameter or check the parameters."""

    error_message: str
    parameters: Collection[str]

    @override
    def visit(self, node: Any) -> Any:
        if any(map(self._is_setup_statement, node.body)):
            return node
        from IPython.core.error import InputRejected

        class NotRun(InputError, InputRejected):
            """IPython aborts a cell only if the transformer raises an InputRejected."""

        raise NotRun(
            f"{self.error_message} Correct it at the top of the lesson, and run all the cells."
        )

    def _is_setup_statement(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Import() | ast.ImportFrom():
                return True
            case ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]):
                return name in self.parameters
        return "check_parameters(" in ast.unparse(statement)


def _find_first_error(namespace: Mapping[str, Any], allowed: Mapping[str, Constraint]) -> str:
    for name in _get_injected_names(namespace):
        if name not in allowed:
            suggestion = format_suggestion(name, allowed, default=f"It takes {', '.join(allowed)}.")
            return f"This lesson has no parameter {name}. {suggestion}"
    for name, constraint in allowed.items():
        if name not in namespace:
            return f"{name} is not set. Check its spelling in the parameters cell."
        if expected := _describe_violation(constraint, namespace[name]):
            return f"{name} must be {expected}, not {namespace[name]!r}."
    return ""


def _get_injected_names(namespace: Mapping[str, Any]) -> list[str]:
    """Return the names assigned in papermill's injected cell, from IPython's input history.

    Comparing globals would also match a learner's own variables when the cell is run again.
    """
    injected_cells = [cell for cell in namespace.get("In", []) if cell.startswith("# Parameters\n")]
    names = re.findall(r"^(\S+) = ", injected_cells[-1], re.MULTILINE) if injected_cells else []
    return [name for name in names if not name.startswith("PAPERMILL_")]


def _describe_violation(constraint: Constraint, value: Any) -> str | None:
    """Return a description of `constraint` if `value` violates it, otherwise None."""
    if constraint is ...:
        return None
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if isinstance(constraint, range):
        is_valid = is_number and isinstance(value, Integral) and int(value) in constraint
        return None if is_valid else f"a whole number from {constraint[0]:,} to {constraint[-1]:,}"
    if isinstance(constraint, tuple):
        low, high = constraint
        return None if is_number and low <= value <= high else f"a number from {low} to {high}"
    return None if isinstance(value, str) else "text (with papermill, pass it with -r, not -p)"
