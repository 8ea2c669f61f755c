"""End-to-end tests of the `metricwise report` and `metricwise study` commands."""

import json
import re
import signal
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pandas as pd
import papermill
import pytest
from bs4 import BeautifulSoup
from support.course import NOTEBOOKS, ROOT, get_code_cells
from support.own_data import COMMAND, append_row, make_features, make_scores, save_table
from support.released import extract_archive

from metricwise import cli
from metricwise.own_data import runner

REPORT_ARGUMENTS = "report table.csv --label y --positive yes --score good poor --out out"
REPORT_FILES = {"report.html", "report.ipynb", "metrics.csv", ".metricwise-report"}


@pytest.fixture(autouse=True)
def _enter_directory_with_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_table(make_scores(), tmp_path)


def read_directory(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


def test_special_characters_are_escaped_and_row_data_is_omitted(tmp_path, monkeypatch):
    label, positive = '<b>"y"</b> {x}', "=1+1 $\\frac$ <script>a</script>"
    models = ["@a $x^$ \\n'", "_模型 *b* <img src=x>"]
    table = make_scores().replace({"yes": positive, "no": "$5_$6", "north": "<i>north</i>"})
    table = table.set_axis([label, *models, "region"], axis=1).assign(note="private remark")
    path = save_table(table, tmp_path, "{a} & [b] $1.csv")
    # A kernelspec on JUPYTER_PATH must be ignored.
    (tmp_path / "kernels" / "python3").mkdir(parents=True)
    (tmp_path / "kernels" / "python3" / "kernel.json").write_text(json.dumps({"argv": ["false"]}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))

    options = ["--label", label, "--positive", positive, "--by", "region", "--out", "{o}/new"]
    result = subprocess.run(
        [*COMMAND, "report", path, *options, "--score", *models], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert "Working" in result.stderr
    assert "WARNING" not in result.stderr
    assert read_directory("{o}/new").keys() == {*REPORT_FILES, "by.csv"}

    html = Path("{o}/new/report.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    assert page.h1.get_text() == f"Use {models[0]}"
    for text in label, positive, *models, "<i>north</i>", "{a} & [b] $1.csv":
        assert text in page.main.get_text()
    assert not page.select("b, i, em, pre, math, .code")
    assert len(page.select("script")) == 1  # The threshold explorer's script.
    for image in page.select("img[src^='data:image/svg+xml']"):
        svg = ElementTree.fromstring(b64decode(image["src"].partition(",")[2]))
        assert not [node for node in svg.iter() if node.tag.endswith(("img", "script"))]
    assert str(tmp_path) not in html
    notebook = Path("{o}/new/report.ipynb").read_text(encoding="utf-8")
    for private_text in "private remark", *(f"{score:.8f}"[:-1] for score in table[models[0]]):
        assert private_text not in html
        assert private_text not in notebook
    assert set(pd.read_csv("{o}/new/metrics.csv")["model"]) == {"'" + models[0], models[1]}


def test_report_reuses_study_directory_until_notebook_is_edited(tmp_path):
    save_table(make_features(), tmp_path)
    study_command = [*COMMAND, "study", "table.csv", "--label", "y", "--out", "out"]
    result = subprocess.run(study_command, capture_output=True, text=True, check=True)
    assert "Fold 2 of 5" in result.stderr
    original_files, study_metrics = read_directory("out"), pd.read_csv("out/metrics.csv")
    assert original_files.keys() == {*REPORT_FILES, "predictions.csv"}
    notebook = nbformat.read("out/report.ipynb", as_version=4)
    assert notebook.metadata.papermill["input_path"] == NOTEBOOKS["16"].name
    cells = get_code_cells(notebook)
    outputs = [output for cell in cells for output in cell.outputs]
    assert not [output for output in outputs if output.get("name") == "stderr"]

    selected_model = study_metrics["model"][0]
    arguments = ["report", "out/predictions.csv", "--label", "y", "--out", "out"]
    arguments += ["--score", selected_model]
    html = original_files["report.html"].decode()
    [threshold] = re.findall(rf"At ([\d.]+), {selected_model} finds", html)
    subprocess.run([*COMMAND, *arguments, "--threshold", threshold], check=True)
    pd.testing.assert_frame_equal(pd.read_csv("out/metrics.csv"), study_metrics[:11])
    assert read_directory("out")["predictions.csv"] == original_files["predictions.csv"]

    edited_notebook = nbformat.read("out/report.ipynb", as_version=4)
    edited_notebook.cells[0].source += " My own notes."
    nbformat.write(edited_notebook, "out/report.ipynb")
    original_files = read_directory("out")
    with pytest.raises(SystemExit, match=r"were edited.*: report\.ipynb\. Move"):
        cli.main(arguments)
    assert read_directory("out") == original_files


def test_edit_saved_during_run_is_preserved(monkeypatch):
    extract_archive("report-format-2", "out")
    edited_notebook = Path("out/report.ipynb").read_bytes().replace(b"Study your", b"Study my")

    def run_and_edit(name, parameters, directory):
        for filename in REPORT_FILES:
            (directory / filename).write_text("new")
        Path("out/report.ipynb").write_bytes(edited_notebook)

    monkeypatch.setattr(runner, "_execute_notebook", run_and_edit)
    expected = read_directory("out") | {"report.ipynb": edited_notebook}
    with pytest.raises(SystemExit, match=r"were edited.*report\.ipynb"):
        cli.main(REPORT_ARGUMENTS.split())
    assert read_directory("out") == expected


def test_invalid_input_prints_single_line_error_and_writes_nothing():
    Path("table.csv").write_bytes(Path("table.csv").read_bytes()[:5000] + bytes(7000))
    result = subprocess.run([*COMMAND, *REPORT_ARGUMENTS.split()], capture_output=True, text=True)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert re.match("metricwise: Line .* the file is damaged", result.stderr.splitlines()[-1])
    assert not Path("out").exists()


@pytest.mark.parametrize("filename", ["report.html", "report.ipynb"])
def test_user_owned_report_is_preserved(filename):
    Path("out").mkdir()
    Path("out", filename).write_text("mine")
    with pytest.raises(SystemExit, match=f"did not write: {filename}"):
        cli.main(REPORT_ARGUMENTS.split())
    assert read_directory("out") == {filename: b"mine"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (REPORT_ARGUMENTS.replace("--out out", "--out table.csv"), "Cannot write to table.csv"),
        (REPORT_ARGUMENTS + " --treshold 0.3", "Did you mean '--threshold'"),
        ("study table.csv --out out", "required: --label"),
    ],
)
def test_invalid_option_prints_single_line_error_before_kernel_starts(
    arguments, message, monkeypatch, capsys
):
    monkeypatch.delattr(runner, "_execute_notebook")
    with pytest.raises(SystemExit) as exit_info:
        cli.main(arguments.split())
    [line] = (capsys.readouterr().err or exit_info.value.code).splitlines()
    assert exit_info.value.code
    assert message in line
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("filename", "message"), [("metrics.csv", "input"), ("table.csv", "write: ")]
)
def test_user_file_is_never_overwritten(filename, message, tmp_path):
    save_table(make_scores(), tmp_path, "metrics.csv")
    original_files = read_directory(".")
    arguments = REPORT_ARGUMENTS.replace("table.csv", filename).replace("out out", "out .")
    with pytest.raises(SystemExit, match=message):
        cli.main(arguments.split())
    assert read_directory(".") == original_files


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, None])
def test_aborted_run_preserves_previous_report(signal_number, tmp_path):
    original_files = read_directory(extract_archive("report-format-2", "out"))
    command = [*COMMAND, *REPORT_ARGUMENTS.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while " 1/" not in process.stderr.readline():  # Wait until the kernel has started.
            assert process.poll() is None
        if signal_number:
            process.send_signal(signal_number)
        else:
            Path("table.csv").unlink()
        stderr = process.stderr.read()
    assert process.returncode
    assert "Traceback" not in stderr
    assert stderr.splitlines()[-1].startswith("metricwise: ")
    assert read_directory("out") == original_files


def test_interrupt_during_event_loop_shutdown_prints_single_line_error():
    script = """
import asyncio
from papermill.clientwrap import PapermillNotebookClient
from metricwise.cli import main

def raise_interrupt(*arguments):
    loop = asyncio.get_event_loop()
    loop.call_soon(loop.stop)
    raise KeyboardInterrupt

PapermillNotebookClient.execute_cell = raise_interrupt
main()"""
    command = [sys.executable, "-c", script, *REPORT_ARGUMENTS.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in result.stderr
    assert "metricwise: Interrupted." in result.stderr.splitlines()


@pytest.mark.parametrize(
    ("lesson_number", "arguments"), [("15", REPORT_ARGUMENTS), ("16", "study f --label y --out o")]
)
def test_every_option_is_documented_papermill_parameter(lesson_number, arguments, monkeypatch):
    options = {}
    monkeypatch.setattr(
        runner, "run_command", lambda command, **keywords: options.update(keywords) or []
    )
    cli.main(arguments.split())
    parameters = papermill.inspect_notebook(str(NOTEBOOKS[lesson_number]))
    assert parameters.keys() == options.keys()
    assert all(parameter["help"] for parameter in parameters.values())


def test_papermill_runs_report_and_rejects_unknown_parameter():
    command = [sys.executable, "-m", "papermill", str(NOTEBOOKS["15"]), "done.ipynb"]
    parameters = {"file": "table.csv", "label": "y", "positive": "yes", "score": "good"}
    for name, value in (parameters | {"out": "here"}).items():
        command += ["-p", name, value]
    subprocess.run(command, check=True)
    assert set(pd.read_csv("here/metrics.csv")["model"]) == {"good"}
    result = subprocess.run([*command, "-p", "treshold", "0.3"], capture_output=True, text=True)
    assert "no parameter treshold. Did you mean 'threshold'" in result.stderr


def test_error_suggests_flag_that_resolves_ambiguous_label():
    save_table(append_row(make_scores(), y="$(ask) Ann"), ".")
    message = r"--ignore-labels '\$\(ask\) Ann'\. .*--ignore-labels \"none"
    with pytest.raises(SystemExit, match=message):
        cli.main(REPORT_ARGUMENTS.split())
    command = [*COMMAND, *REPORT_ARGUMENTS.split(), "--ignore-labels", "$(ask) Ann"]
    subprocess.run(command, check=True)


def test_study_and_setup_check_do_not_import_skrub():
    """Guard against importing skrub, which creates ~/skrub_data and fails if ~ is read-only."""
    script = """
import sys, metricwise
from support.course import run_lesson
metricwise.check_setup()
run_lesson("16")
assert "skrub" not in sys.modules"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT / "tests", check=True)
