"""Validation of a lesson's parameters: misspelt names and out-of-range values."""

import re
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from support.course import OTHER_PARAMETERS, get_code_cells, read_lesson
from threadpoolctl import threadpool_limits
from traitlets.config import Config

import metricwise as mw

CONSTRAINTS = {"seed": range(2**32), "share": (0.1, 0.5), "directory": str}
VALID_PARAMETERS = {"seed": 0, "share": 0.25, "directory": ""}


@pytest.mark.parametrize(
    "overrides", [{"seed": 2**32 - 1}, {"seed": np.int64(2**31)}, {"share": 0.1}, {"share": 0.5}]
)
def test_range_bounds_are_inclusive(overrides):
    assert mw.check_parameters(VALID_PARAMETERS | overrides, **CONSTRAINTS) is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("seed", value) for value in (-1, 2**32, 1.5, "1", True, None)),
        *(("share", value) for value in (0, 25, "25%", float("nan"), [0.2])),
        ("directory", 2024),
    ],
)
def test_invalid_value_error_names_parameter_and_value(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be") as exc_info:
        mw.check_parameters(VALID_PARAMETERS | {name: value}, **CONSTRAINTS)
    assert repr(value) in str(exc_info.value)


def test_misspelt_parameter_is_reported_as_not_set():
    with pytest.raises(ValueError, match="seed is not set"):
        mw.check_parameters({"sede": 0, "share": 0.25, "directory": ""}, **CONSTRAINTS)


def test_only_injected_names_are_rejected_as_unknown():
    history = ["", "user_variable = 1", '# Parameters\nseed = 3\nPAPERMILL_OUTPUT_PATH = "a.ipynb"']
    assert (
        mw.check_parameters(VALID_PARAMETERS | {"In": history, "user_variable": 1}, **CONSTRAINTS)
        is None
    )
    with pytest.raises(ValueError, match=r"no parameter Seed\. Did you mean 'seed'"):
        mw.check_parameters(
            VALID_PARAMETERS | {"In": [*history, "# Parameters\nSeed = 3"]}, **CONSTRAINTS
        )


@pytest.fixture
def shell(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    yield InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("number", OTHER_PARAMETERS)
def test_later_cells_are_blocked_until_parameter_is_valid(number, shell):
    cells = [cell.source for cell in get_code_cells(read_lesson(number))]
    check_index = next(i for i, source in enumerate(cells) if "check_parameters(" in source)
    setup_cells, later_cells = cells[: check_index + 1], cells[check_index + 1 :]
    with plt.rc_context(), threadpool_limits(1):
        invalid_cells = [
            re.sub(r"seed: int = \d+", "seed: int = -1", source) for source in setup_cells
        ]
        errors = [shell.run_cell(source).error_in_exec for source in invalid_cells]
        assert "seed must be" in str(errors[-1])
        for source in later_cells:
            assert "seed must be" in str(shell.run_cell(source).error_before_exec), source
        assert all(shell.run_cell(source).success for source in [*setup_cells, "resumed = True"])
