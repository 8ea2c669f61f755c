"""`check_setup` in lesson 00, and the error message when XGBoost cannot be imported."""

import re
import subprocess
import sys

import pytest
from support.course import NOTEBOOKS, get_code_cells, read_lesson
from support.own_data import COMMAND, make_features, save_table

import metricwise as mw
from metricwise.setup_check import LIBRARIES

OPENMP_ADVICE = "Mac OSX users: Run `brew install libomp`"


@pytest.fixture
def without_openmp(tmp_path, monkeypatch):
    """Install a stub XGBoost that raises the real multi-line error on import."""
    message = f"\nXGBoost Library could not be loaded.\nLikely causes:\n  - {OPENMP_ADVICE}"
    (tmp_path / "xgboost.py").write_text(f"raise ValueError({message!r})")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.delitem(sys.modules, "xgboost", raising=False)


def test_lesson_00_checks_every_imported_library():
    code = "\n".join(
        cell.source for number in NOTEBOOKS for cell in get_code_cells(read_lesson(number))
    )
    imported = set(re.findall(r"^(?:from|import) (\w+)", code, re.MULTILINE))
    checked = {module.partition(".")[0] for module in LIBRARIES}
    assert imported - sys.stdlib_module_names - checked == {"metricwise"}
    assert "mw.check_setup()" in get_code_cells(read_lesson("00"))[0].source


@pytest.mark.usefixtures("without_openmp")
def test_error_names_each_failing_library_and_its_fix(monkeypatch):
    monkeypatch.setitem(sys.modules, "imblearn", None)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(ValueError, match=r"^imbalanced-learn does not load. Install") as exc_info:
        mw.check_setup()
    assert "XGBoost does not load. Run `brew install libomp`" in str(exc_info.value)


@pytest.mark.usefixtures("without_openmp")
def test_command_prints_complete_xgboost_error(tmp_path):
    arguments = [
        "study",
        save_table(make_features(), tmp_path),
        "--label",
        "y",
        "--out",
        tmp_path / "out",
    ]
    assert (
        OPENMP_ADVICE
        in subprocess.run([*COMMAND, *arguments], capture_output=True, text=True).stderr
    )
