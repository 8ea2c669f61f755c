"""The `metricwise export` command."""

from pathlib import Path

import pytest
from support.course import NOTEBOOKS

from metricwise import cli


def test_export_prints_index_path_and_preserves_edited_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cli.main(["export", "--out", "site", "--handouts"])
    assert capsys.readouterr().out == f"Open {Path('site', 'index.html')}\n"
    assert Path("site", NOTEBOOKS["01"].name).exists()
    Path("site", "index.html").write_text("mine")
    with pytest.raises(SystemExit, match=r"index\.html\. Move them"):
        cli.main(["export", "--out", "site", "--handouts"])
    assert Path("site", "index.html").read_text() == "mine"
