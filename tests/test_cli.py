"""Test the command line's portability to Windows encodings and PowerShell."""

import os
import re
import subprocess

import pytest
from support.course import NOTEBOOKS, ROOT, read_lesson
from support.own_data import COMMAND, make_scores, save_table

DOC_PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "data" / "README.md"]
PROGRAM_PATTERN = "uv|pip|metricwise|papermill|jupyter|micromamba|brew"


@pytest.mark.parametrize(
    "arguments",
    [
        "report table.csv --label y --positive yes --score good --out Łódź模型",
        "export --out Łódź模型",
        "lab Łódź模型 --show-config",
    ],
)
def test_commands_accept_path_not_encodable_in_cp1252(arguments, tmp_path):
    save_table(make_scores(), tmp_path)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "JUPYTER_DATA_DIR": str(tmp_path)}
    process = subprocess.run(
        [*COMMAND, *arguments.split()], cwd=tmp_path, env=environment, capture_output=True
    )
    assert process.returncode == 0, process.stderr
    assert r"\u0141ód\u017a".encode("cp1252") in process.stdout
    assert list((tmp_path / "Łódź模型").glob("[a-z0-9]*"))


def extract_commands(text):
    """Return the lines of shell blocks, and the inline commands and options, in `text`."""
    shell_blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    inline_commands = re.findall(rf"`((?:(?:{PROGRAM_PATTERN}) |--\w)[^`]*)`", text)
    return [line.strip() for block in shell_blocks for line in block.splitlines()] + inline_commands


def is_portable_command(command):
    """Return whether bash and PowerShell parse `command` identically.

    It must have no loop, variable, operator or unquoted comma.
    """
    unquoted_text = re.sub(r""""[^"$`\\]*"|'[^']*'|(^| )#.*""", "", command)
    return not re.search(r"""[\\,;&|$<>(){}@"']|^(for|export|source|\w+=\S*) """, unquoted_text)


@pytest.mark.parametrize(
    "command", ["a --decimal ,", "a \\", "for x in 1 2; do", "a && b", 'a "$x"', "X=1 a"]
)
def test_bash_only_syntax_is_detected(command):
    assert not is_portable_command(command)


def test_documented_commands_are_valid_in_powershell():
    texts = [page.read_text(encoding="utf-8") for page in DOC_PAGES]
    texts += [cell.source for number in NOTEBOOKS for cell in read_lesson(number).cells]
    commands = [command for text in texts for command in extract_commands(text)]
    assert len(commands) > 30
    assert [command for command in commands if not is_portable_command(command)] == []


def test_messages_do_not_suggest_unquoted_comma():
    for path in ROOT.glob("src/**/*.py"):
        assert not re.search(r"--[a-z-]+ ,", path.read_text(encoding="utf-8")), path
