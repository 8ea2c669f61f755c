"""Argument types and options that several commands share."""

import json
import re
import shlex
from collections.abc import Collection
from pathlib import Path
from typing import Any

_STRING = r'"(?:[^"\\]|\\.)*"'  # in JSON


def parse_path(text: str) -> Path:
    return Path(text).expanduser()  # PowerShell leaves ~ as it is


def rewrite_parameters(message: str, parameters: Collection[str]) -> str:
    """Rewrite each of `parameters` that `message` quotes in backticks as a command-line option.

    Examples
    --------
    >>> print(rewrite_parameters('Use `keep=["a", "$b"]`, or `cost_fp`.', ["keep", "cost_fp"]))
    Use --keep "a" '$b', or --cost-fp.
    """

    def format_option(match: re.Match[str]) -> str:
        if match[1] not in parameters:
            return match[0]
        values = map(json.loads, re.findall(_STRING, match[2] or ""))
        # Within double quotes, a shell would still expand these characters.
        quoted = [shlex.quote(v) if re.search(r'[$`"!\\]', v) else f'"{v}"' for v in values]
        return " ".join([f"--{match[1].replace('_', '-')}", *quoted])

    return re.sub(rf"`(\w+)(=\[?(?:{_STRING}(?:, )?)+\]?)?`", format_option, message)


OUTPUT_DIRECTORY = {
    "required": True,
    "type": parse_path,
    "metavar": "DIR",
    "help": "the output directory",
}
COLUMN_LIST: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "COL"}
