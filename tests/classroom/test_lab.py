"""`metricwise lab`: the learner's copies, the options and the server."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbformat.sign import NotebookNotary
from support.course import (
    GLOSSARY,
    NOTEBOOKS,
    get_code_cells,
    get_outputs,
    get_tagged_cells,
    read_lesson,
)
from support.servers import wait_until_listening

from metricwise import cli
from metricwise.classroom import lab
from metricwise.classroom.lesson_copies import create_learner_copy

LESSON_NAMES = [path.name for path in (*NOTEBOOKS.values(), GLOSSARY)]


@pytest.fixture(autouse=True)
def _isolate_signatures(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_learner_copy_clears_execution_counts_and_hides_only_prediction_answers(number):
    lesson = read_lesson(number)
    copy = create_learner_copy(lesson)
    nbformat.validate(copy)
    assert {cell.execution_count for cell in get_code_cells(copy)} == {None}
    for before, after in zip(lesson.cells, copy.cells, strict=True):
        is_answer = before in get_tagged_cells(lesson, "reveal")
        if before.cell_type == "markdown":
            assert before.source in after.source
            assert ("Show the answer" in after.source) == is_answer
        elif is_answer or re.search(r"mw\.(check|check_setup|progress)\(", before.source):
            assert after.outputs == []
        else:
            assert get_outputs([after], "image/png") == get_outputs([before], "image/png")


def test_outdated_copies_are_reported_and_unchanged(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(lab.LabApp, "launch_instance", lambda options: None)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    lab.copy_lessons(tmp_path)
    answered, unstamped, older, damaged = (tmp_path / name for name in LESSON_NAMES[:4])
    answered.write_text(answered.read_text("utf-8").replace("return ...", "return 1"), "utf-8")
    nbformat.write(read_lesson("01"), unstamped)
    lesson = read_lesson("02")
    lesson.cells[0].source += " An older sentence."
    nbformat.write(create_learner_copy(lesson), older)
    damaged.write_text("[]")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    cli.main(["lab", str(tmp_path)])
    assert f"available of {unstamped.name} and {older.name}. To get" in capsys.readouterr().out
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_explicit_root_dir_is_forwarded_unchanged(tmp_path, monkeypatch):
    forwarded_options = []
    monkeypatch.setattr(lab.LabApp, "launch_instance", forwarded_options.extend)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    cli.main(["lab", str(tmp_path), "--ServerApp.root_dir=course"])
    assert forwarded_options == ["--ServerApp.root_dir=course"]


@pytest.mark.parametrize("step", ["sign", "replace"])
def test_every_copy_is_trusted_after_interrupted_start(step, tmp_path, monkeypatch):
    owner = {"sign": NotebookNotary, "replace": Path}[step]
    original = getattr(owner, step)

    def interrupt_at_third_file(*arguments):
        if len(list(tmp_path.iterdir())) == 3:
            raise KeyboardInterrupt
        return original(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(owner, step, interrupt_at_third_file)
        with pytest.raises(KeyboardInterrupt):
            lab.copy_lessons(tmp_path)
    lab.copy_lessons(tmp_path)
    with NotebookNotary() as notary:
        trusted = [notary.check_signature(nbformat.read(p, 4)) for p in tmp_path.iterdir()]
    assert trusted == [True] * len(LESSON_NAMES)


def test_copy_lessons_adds_missing_files_and_keeps_modified_files(tmp_path):
    directory = tmp_path / "my lessons"
    assert lab.copy_lessons(directory) == LESSON_NAMES
    edited, deleted = (directory / NOTEBOOKS[number].name for number in ("01", "02"))
    edited.write_text("my work")
    deleted.unlink()

    assert lab.copy_lessons(directory) == [deleted.name]
    assert edited.read_text() == "my work"
    assert nbformat.read(deleted, as_version=4) == create_learner_copy(read_lesson("02"))
    assert len(list(directory.iterdir())) == len(LESSON_NAMES)


@pytest.mark.parametrize(
    ("arguments", "directory", "options"),
    [
        ("", "metricwise-lessons", ""),
        ("mine", "mine", ""),
        ("--port 8890", "metricwise-lessons", "--port 8890"),
        ("mine --port 8890 --no-browser", "mine", "--port 8890 --no-browser"),
        ("--no-browser mine", "mine", "--no-browser"),
        ("--port=8890 mine", "mine", "--port=8890"),
    ],
)
def test_split_arguments_separates_directory_from_options(arguments, directory, options):
    assert lab.split_arguments(arguments.split()) == (Path(directory).resolve(), options.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a_file"], "Cannot copy the lessons to"),
        (["my", "lessons"], "Expected one directory"),
        (["--notebook-dir=mine"], "without an option"),
    ],
)
def test_invalid_directory_prints_single_line_error(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a_file").write_text("user data")
    with pytest.raises(SystemExit, match=message):
        cli.main(["lab", *arguments])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a_file": "user data"}


@pytest.fixture
def lab_server(tmp_path):
    """Start `metricwise lab` where another project has registered a "python3" kernel."""
    other_kernel = tmp_path / "rival" / "kernels" / "python3"
    other_kernel.mkdir(parents=True)
    (other_kernel / "kernel.json").write_text('{"argv": ["elsewhere"], "display_name": "Rival"}')
    overrides = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = "from metricwise.cli import main; main()"
    with subprocess.Popen(
        [sys.executable, "-c", command, "lab", "--no-browser", "--port", str(port)],
        cwd=tmp_path,
        env=os.environ | overrides | {"JUPYTER_PATH": str(tmp_path / "rival")},
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            matches = (re.search(r"(http://\S+?)(/\S*)\?token=(\w+)", s) for s in process.stderr)
            url = next(filter(None, matches)).groups()
            wait_until_listening(port)
            yield url
        finally:
            process.terminate()


def test_server_opens_first_lesson_on_loopback_with_token_and_bundled_kernel(lab_server):
    origin, path, token = lab_server
    assert origin.startswith("http://localhost:")
    assert path == "/lab/tree/00_start_here.ipynb"

    def fetch_json(url):
        with build_opener(ProxyHandler({})).open(origin + url, timeout=60) as response:
            return json.load(response)

    names = {entry["name"] for entry in fetch_json(f"/api/contents?token={token}")["content"]}
    assert names == set(LESSON_NAMES)
    settings = fetch_json(
        f"/lab/api/settings/@jupyterlab/docmanager-extension:plugin?token={token}"
    )
    assert settings["schema"]["properties"]["autosaveInterval"]["default"] <= 5
    kernel = fetch_json(f"/api/kernelspecs?token={token}")["kernelspecs"]["python3"]["spec"]
    assert "ipykernel_launcher" in kernel["argv"]
    with pytest.raises(HTTPError, match="403") as http_error:
        fetch_json("/api/contents")
    http_error.value.close()
