"""The `metricwise` command."""

import argparse
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper
from pkgutil import resolve_name
from typing import Any, NoReturn

from ..formatting import format_suggestion
from .classroom_commands import CLASSROOM_HANDLERS, add_classroom_commands
from .options import rewrite_parameters
from .own_data_commands import add_report_command, add_study_command


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command that `argv` names."""
    if isinstance(sys.stdout, TextIOWrapper):
        # Windows often writes in cp1252, which lacks most of the letters that a path can hold.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _ArgumentParser(
        prog="metricwise", description="A course in Jupyter notebooks on judging a classifier."
    )
    parser.add_argument("--version", action="version", version=version("metricwise"))
    commands = parser.add_subparsers(
        title="commands", dest="command", required=True, metavar="COMMAND"
    )
    add_classroom_commands(commands)
    add_report_command(commands)
    add_study_command(commands)
    arguments, unknown = parser.parse_known_args(argv)
    if unknown and arguments.command != "lab":
        commands.choices[arguments.command].reject_argument(unknown[0])

    # Each command imports its own needs, so that --help answers at once.
    try:
        if arguments.command == "lab":
            from ..classroom import lab

            lab.start_lab(unknown)
        elif arguments.command in CLASSROOM_HANDLERS:
            options = vars(arguments)
            print(resolve_name(CLASSROOM_HANDLERS[options.pop("command")])(**options))
        else:
            from ..own_data import runner

            print("Wrote", *runner.run_command(**vars(arguments)), sep="\n  ")
    except (OSError, ValueError) as error:
        sys.exit(f"metricwise: {rewrite_parameters(str(error), vars(arguments))}")
    except KeyboardInterrupt:
        sys.exit("metricwise: Interrupted.")


class _ArgumentParser(argparse.ArgumentParser):
    """A parser that prints each error on one line, without the usage text."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")

    def reject_argument(self, argument: str) -> NoReturn:
        hint = "Quote a name that has spaces."
        if argument.startswith("-"):
            options = re.findall(r"--[a-z-]+", self.format_help())
            hint = format_suggestion(argument.partition("=")[0], options)
        self.exit(2, f"{self.prog}: Cannot use {argument!r}. {hint}\n")
