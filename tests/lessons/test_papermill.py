"""Run the lessons under papermill, each in a separate working directory."""

import re
import shutil
import subprocess
import sys

import papermill
import pytest
from papermill.exceptions import PapermillExecutionError
from support.course import (
    NOTEBOOKS,
    OTHER_PARAMETERS,
    get_code_cells,
    get_exercises,
    get_outputs,
    get_parameter_ranges,
    get_tagged_cells,
    insert_solutions,
    read_lesson,
)

import metricwise as mw

parametrize_lessons = pytest.mark.parametrize("number", OTHER_PARAMETERS)


def run_papermill(notebook, parameters, working_directory):
    return papermill.execute_notebook(
        notebook, None, parameters, cwd=working_directory, progress_bar=False
    )


@parametrize_lessons
def test_non_default_parameters_change_results_but_not_answers(number, tmp_path):
    executed_notebook = run_papermill(
        insert_solutions(read_lesson(number)), OTHER_PARAMETERS[number], tmp_path
    )

    checks = [check for _, check, _ in get_exercises(executed_notebook)]
    verdicts = get_outputs(checks, "text/plain")
    assert [verdict.partition(".")[0] for verdict in verdicts] == ["Right"] * len(checks)

    default_cells, rerun_cells = (
        get_code_cells(read_lesson(number)),
        get_code_cells(executed_notebook),
    )
    assert get_outputs(default_cells, "image/png") != get_outputs(rerun_cells, "image/png")
    assert get_numeric_outputs(default_cells) != get_numeric_outputs(rerun_cells)
    assert get_stream_text(rerun_cells, "stderr") == ""


def get_numeric_outputs(cells):
    """Return stdout and the HTML tables. Exercise verdicts always differ, so they are excluded."""
    tables = [html for html in get_outputs(cells, "text/html") if "<table" in html]
    return get_stream_text(cells, "stdout"), tables


def get_stream_text(cells, stream_name):
    return "".join(
        output.text
        for cell in cells
        for output in cell.outputs
        if output.get("name") == stream_name
    )


@parametrize_lessons
def test_help_lists_all_parameters(number):
    [cell] = get_tagged_cells(read_lesson(number), "parameters")
    inspected_parameters = papermill.inspect_notebook(str(NOTEBOOKS[number]))
    assert len(inspected_parameters) == len(cell.source.splitlines())
    assert inspected_parameters.keys() == OTHER_PARAMETERS[number].keys()
    assert all(parameter["help"] for parameter in inspected_parameters.values())


@parametrize_lessons
def test_parameters_are_validated_before_use(number):
    notebook = read_lesson(number)
    [cell] = get_tagged_cells(notebook, "parameters")
    next_source = notebook.cells[notebook.cells.index(cell) + 1].source
    assert next_source.startswith("mw.check_parameters(")
    assert all(f"{name}=" in next_source for name in OTHER_PARAMETERS[number])


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"sede": 3}, "no parameter sede. Did you mean 'seed'?"),
        ({"test_share": 25}, "test_share must be a number from 0.1 to 0.7, not 25."),
    ],
)
def test_invalid_parameter_stops_execution(parameters, message, tmp_path):
    with pytest.raises(PapermillExecutionError) as exc_info:
        run_papermill(read_lesson("01"), parameters, tmp_path)
    assert message in exc_info.value.evalue
    assert len(exc_info.value.traceback) == 1


@parametrize_lessons
def test_parameter_help_states_allowed_range(number):
    inspected_parameters = papermill.inspect_notebook(str(NOTEBOOKS[number]))
    for name, (low, high) in get_parameter_ranges(number).items():
        assert inspected_parameters[name]["help"].endswith(f"({low:,} to {high:,})")


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("05", "picked the threshold for a recall of 0.9"),
        ("06", "picked the threshold for a precision of 0.95"),
        ("07", "a false alarm costs 1 and a miss costs 5"),
    ],
)
def test_closing_command_makes_the_lessons_decision_on_another_table(number, expected, tmp_path):
    text = "\n".join(cell.source for cell in read_lesson(number).cells)
    [command] = re.findall(r"^papermill .*", text, re.MULTILINE)
    shutil.copy(NOTEBOOKS["16"], tmp_path)
    mw.load_churn().head(1500).rename(columns={"churn": "outcome"}).to_csv(tmp_path / "table.csv")
    subprocess.run([sys.executable, "-m", *command.split()], cwd=tmp_path, check=True)
    assert expected in (tmp_path / command.split()[-1] / "report.html").read_text(encoding="utf-8")
