"""Parse the options that hold names, and quote options in messages."""

import json
from typing import Any

import numpy as np
import pandas as pd

from ..exceptions import InputError
from ..formatting import quote_names

NONE = "none"  # as the value of `group`, `weight` or `ignore_labels`


def parse_names(value: Any) -> list[str]:
    """Return a list of names. papermill's -p passes one name, and turns "1" into a number.

    Examples
    --------
    >>> parse_names(["a", 1]), parse_names("a"), parse_names("")
    (['a', '1'], ['a'], [])
    """
    if isinstance(value, pd.Series | np.ndarray) and value.dtype.kind == "f":
        raise InputError("Give the name of a column, not its values. Add them to the table first.")
    values = value if pd.api.types.is_list_like(value) else [value]
    return list(dict.fromkeys(str(name) for name in values if name not in ("", None)))


def parse_name(value: Any) -> str:
    """Return the value of an option that takes one column, or "" if it is not set."""
    if len(names := parse_names(value)) > 1:
        raise InputError(
            f"{quote_names(names)} were given where one column is needed. Name one of them, or "
            "join them into a new column."
        )
    return names[0] if names else ""


def format_argument(parameter: str, value: str | list[str]) -> str:
    """Quote a keyword argument in a message. The command line rewrites it as an option.

    Examples
    --------
    >>> print(format_argument("keep", ["age", "area"]))
    `keep=["age", "area"]`
    """
    return f"`{parameter}={json.dumps(value, ensure_ascii=False)}`"
