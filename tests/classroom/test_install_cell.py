"""Handouts that install the package, tested with Google Colab's versions of the libraries."""

import ast
import json
import os
import shutil
import subprocess
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell
from support.course import (
    NOTEBOOKS,
    ROOT,
    get_code_cells,
    get_exercises,
    get_outputs,
    insert_solutions,
    read_lesson,
)
from support.homework import write_roster, write_submission

from metricwise import cli
from metricwise.classroom.export import export_course
from metricwise.classroom.grading import grade_submissions
from metricwise.classroom.homework import assign_homework
from metricwise.classroom.install_cell import create_install_cell
from metricwise.classroom.sheets import WEEKS

VERSIONS_PATH = Path(__file__).with_name("colab-versions.txt")
COLAB_PYTHON = "3.13"
needs_network = pytest.mark.skipif(
    not os.environ.get("METRICWISE_TEST_COLAB"),
    reason="This downloads Colab's libraries. Set METRICWISE_TEST_COLAB=1 to run it.",
)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("git+https://example.org/course@v1", "git+https://example.org/course@v1"),
        ("https://example.org/course.git", "git+https://example.org/course.git"),
        ("https://example.org/m-1-py3-none-any.whl", "https://example.org/m-1-py3-none-any.whl"),
        ("/my {files}/it's\n$(a)\\m.whl", "/my {files}/it's\n$(a)\\m.whl"),
    ],
)
def test_url_is_passed_to_pip_as_single_argument(url, expected):
    tree = ast.parse(create_install_cell(url)["source"])
    assert expected in [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--install-from course.whl", "needs --handouts"),
        ("--handouts --install-from metricwise", "neither a git URL nor a wheel"),
        ("--handouts --install-from=", "neither a git URL nor a wheel"),
        ("--handouts --install-from https://token@example.org/a.git", "every student would see"),
    ],
)
def test_invalid_url_is_rejected(options, message, tmp_path):
    with pytest.raises(SystemExit, match=message):
        cli.main(["export", "--out", str(tmp_path), *options.split()])
    assert not list(tmp_path.iterdir())


def test_cell_is_no_op_when_package_is_installed(monkeypatch, capsys):
    monkeypatch.delattr(subprocess, "run")
    exec(create_install_cell("course.whl")["source"], {})
    assert capsys.readouterr().out == ""


def run_command(*arguments, **options):
    result = subprocess.run(arguments, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


class ColabEnvironment:
    """An environment with Colab's versions and without metricwise, and handouts to run in it."""

    def __init__(self, directory):
        self.directory, self.python = directory, directory / "env" / "bin" / "python"
        run_command(
            "uv", "venv", "--no-project", "--seed", "--python", COLAB_PYTHON, directory / "env"
        )
        install = "uv", "pip", "install", "--no-config", "--python", self.python
        run_command(*install, "-r", VERSIONS_PATH, "--compile-bytecode")
        run_command(*install, "--no-deps", "xgboost")  # Colab has the full build, not xgboost-cpu
        # From a copy, since a build leaves files behind that a later build would pick up.
        ignored = shutil.ignore_patterns(".*", "build", "*.egg-info")
        source = shutil.copytree(ROOT, directory / "source", ignore=ignored)
        run_command(
            "uv", "build", "--wheel", "--python", self.python, "--out-dir", directory, source
        )
        export_course(directory, handouts=True, install_from=str(next(directory.glob("*.whl"))))

    def get_versions(self):
        packages = json.loads(
            run_command("uv", "pip", "list", "--format=json", "--python", self.python)
        )
        return {package["name"]: package["version"] for package in packages}

    def run_python(self, *arguments):
        overrides = {
            "JUPYTER_DATA_DIR": str(self.directory / "jupyter"),
            "JUPYTER_PREFER_ENV_PATH": "1",
        }
        return run_command(self.python, *arguments, cwd=self.directory, env=os.environ | overrides)

    def run_handout(self, number):
        """Run a handout, with the solutions typed into its exercises."""
        path = self.directory / NOTEBOOKS[number].name
        handout = nbformat.read(path, as_version=4)
        answers = {
            stub.id: stub.source
            for stub, *_ in get_exercises(insert_solutions(read_lesson(number)))
        }
        for cell in handout.cells:
            cell.source = answers.get(cell.id, cell.source)
        nbformat.write(handout, path)
        self.run_python("-m", "nbconvert", "--to=notebook", "--execute", "--inplace", path)
        return nbformat.read(path, as_version=4)


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    colab = ColabEnvironment(tmp_path_factory.mktemp("colab"))
    colab.initial_versions = colab.get_versions()
    colab.run_handout("00")
    return colab


@needs_network
def test_cell_installs_package_without_replacing_libraries(colab):
    final_versions = colab.get_versions()
    assert "metricwise" in final_versions.keys() - colab.initial_versions.keys()
    assert colab.initial_versions.items() <= final_versions.items()
    assert "xgboost-cpu" not in final_versions  # it would overwrite the files of xgboost


@needs_network
@pytest.mark.parametrize("number", NOTEBOOKS)
def test_every_handout_executes_and_checks_answers(colab, number):
    cells = get_code_cells(colab.run_handout(number))
    verdicts = get_outputs([c for c in cells if c.source.startswith("mw.check(")], "text/plain")
    assert [verdict[:6] for verdict in verdicts] == ["Right."] * len(
        get_exercises(read_lesson(number))
    )
    assert [
        output.text for c in cells for output in c.outputs if output.get("name") == "stderr"
    ] == []


@needs_network
def test_study_command_opens_no_tcp_port(colab):
    script = """
from metricwise import cli
from metricwise.own_data.kernel_manager import LocalKernelManager
import os
manager = LocalKernelManager()
print(manager.transport, oct(os.stat(os.path.dirname(manager.ip)).st_mode)[-3:])
cli.main("study source/data/churn.csv --label churn --positive yes --out study".split())
"""
    assert colab.run_python("-c", script).startswith("ipc 700\nWrote")


@needs_network
@pytest.mark.parametrize("week", WEEKS)
def test_homework_solved_with_colab_libraries_gets_full_marks(colab, week, tmp_path):
    wheel = str(next(colab.directory.glob("*.whl")))
    assign_homework(week, write_roster(tmp_path, "student1"), tmp_path, install_from=wheel)
    sheet = nbformat.read(tmp_path / "students" / "student1.ipynb", as_version=4)
    # Record the independent solutions, computed in that environment from the sheet's numbers.
    solutions = (ROOT / "tests" / "support" / "solutions.py").read_text(encoding="utf-8")
    names = list(json.loads((tmp_path / "key.json").read_bytes())["titles"])
    sheet.cells += [
        new_code_cell("from types import SimpleNamespace\ngiven = SimpleNamespace(**globals())"),
        new_code_cell(solutions),
        new_code_cell(
            f"for name, answer in zip({names}, solve_week({week}, given)):\n"
            "    mw.record(name, answer, kind='number')"
        ),
    ]
    write_submission(sheet, path := tmp_path / "in" / "student1.ipynb")
    colab.run_python("-m", "nbconvert", "--to=notebook", "--execute", "--inplace", path)
    grade_submissions(path.parent, tmp_path / "key.json", tmp_path / "marks")
    assert pd.read_csv(tmp_path / "marks" / "marks.csv")["mark"].tolist() == [len(names)]
