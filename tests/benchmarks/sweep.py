"""Rerun lessons with other seeds and boundary parameter values, and list any false claims.

    uv run python tests/benchmarks/sweep.py [--seeds N] [LESSON ...]

Each parameter is first changed individually, to check that it affects the lesson's output.
"""

import argparse
import contextlib
import itertools
import sys
import tempfile
import warnings
from pathlib import Path

import matplotlib

sys.path.insert(0, str(Path(__file__).parents[1]))

import claims
from support.course import OTHER_PARAMETERS, get_parameter_ranges, run_lesson


def list_boundary_combinations(lesson_number):
    """Return every combination of the minimum and maximum values of the lesson's parameters."""
    ranges = get_parameter_ranges(lesson_number)
    return [
        dict(zip(ranges, values, strict=True)) for values in itertools.product(*ranges.values())
    ]


def find_failures(lesson_number, seed_count):
    """Yield `(parameters, description)` for each exception, false claim or clipped figure."""

    def get_outputs(run):
        return run.printed.getvalue(), run.images, sorted(Path().iterdir())

    default_outputs = get_outputs(run_lesson(lesson_number))
    for name, value in OTHER_PARAMETERS[lesson_number].items():
        if get_outputs(run_lesson(lesson_number, **{name: value})) == default_outputs:
            yield {name: value}, "has no effect on the output"
    boundary_parameters = [
        {"seed": 100 + index} | combination
        for index, combination in enumerate(list_boundary_combinations(lesson_number))
    ]
    for parameters in boundary_parameters + [{"seed": seed} for seed in range(2, 2 + seed_count)]:
        try:
            run = run_lesson(lesson_number, **parameters)
        except Exception as error:
            yield parameters, repr(error)
        else:
            for quote in claims.find_false_claims(lesson_number, run) + run.clipped_figures:
                yield parameters, quote


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list(OTHER_PARAMETERS))
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    matplotlib.use("agg")
    warnings.simplefilter("error")
    has_failures = False
    with tempfile.TemporaryDirectory() as working_directory, contextlib.chdir(working_directory):
        for lesson_number in options.lessons:
            for parameters, failure in find_failures(lesson_number, options.seeds):
                has_failures = True
                print(lesson_number, parameters, failure, flush=True)
    sys.exit(has_failures)
