"""Test a learner's workflow in JupyterLab."""

import re
import time

import nbformat
import pytest
from support.course import NOTEBOOKS, get_code_cells, read_lesson

from metricwise.classroom.lesson_copies import create_learner_copy

from . import launchers
from .dependencies import expect
from .explorer_helpers import (
    EXPLORER_SELECTOR,
    NAME_WITH_MARKUP,
    build_example_notebook,
    check_all_explorers,
    check_explorer,
    get_value_tables,
    locate_bound_text,
)
from .lab_actions import click_menu_item, run_all_cells, save_notebook, wait_for_kernel


@pytest.fixture(scope="module")
def home_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def example_notebook(browser, home_directory):
    """Write an untrusted notebook to the lessons directory before the server starts."""
    notebook = build_example_notebook()
    (home_directory / "lessons").mkdir()
    nbformat.write(notebook, home_directory / "lessons" / "examples.ipynb")
    return notebook


@pytest.fixture(scope="module")
def get_notebook_url(home_directory, example_notebook):
    with launchers.launch_lab(home_directory) as get_url:
        yield get_url


def test_learner_runs_lesson_corrects_answer_and_expands_solution(open_page, get_notebook_url):
    page = open_page(get_notebook_url("00_start_here.ipynb"))
    run_all_cells(page)
    cells = page.locator(".jp-CodeCell")
    editor = cells.filter(has_text="def share_flagged").get_by_role("textbox")
    verdict = cells.filter(has_text='mw.check("share_flagged"').locator(".jp-OutputArea-output")
    expect(verdict).to_contain_text("Not started.")
    for answer, expected_verdict in ("sum", "Wrong. That is how many"), ("mean", "Right."):
        editor.click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(f"def share_flagged(y_pred): return y_pred.{answer}()")
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("mw.check")
        page.keyboard.press("Shift+Enter")
        expect(verdict).to_contain_text(expected_verdict)

    expect(page.get_by_text("official Jupyter news")).to_have_count(0)
    solution = page.locator("details", has_text="Show the solution").first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()


def test_untrusted_explorers_are_images_until_run_and_persist_after_reload(
    open_page, get_notebook_url, home_directory, example_notebook
):
    page = open_page(get_notebook_url("examples.ipynb"))
    tables, explorers = get_value_tables(example_notebook), page.locator(EXPLORER_SELECTOR)
    outputs = page.locator(".jp-OutputArea-output")
    expect(outputs.locator("img")).to_have_count(len(tables))
    expect(outputs.first.locator("img")).to_be_visible()
    expect(outputs.locator(f"{EXPLORER_SELECTOR}, input, button")).to_have_count(0)

    run_all_cells(page)
    expect(explorers).to_have_count(len(tables))
    expect(outputs.locator("img")).to_have_count(0)
    check_explorer(explorers.first, tables[0])
    # The second output of the same explorer keeps its own state.
    expect(locate_bound_text(explorers.nth(1), "threshold")).to_have_text("0.5")
    expect(explorers.first.locator(".name b").first).to_have_text(NAME_WITH_MARKUP)

    save_notebook(page, home_directory / "lessons" / "examples.ipynb")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    page.reload()
    wait_for_kernel(page)
    click_menu_item(page, "Settings", "Theme", "JupyterLab Dark")
    expect(explorers.first.locator("header b")).to_have_css("color", re.compile("255, 255, 255"))
    check_all_explorers(page, tables)


def test_new_lesson_copy_has_interactive_explorers_before_run(open_page, get_notebook_url):
    page = open_page(get_notebook_url(NOTEBOOKS["03"].name))
    wait_for_kernel(page)
    check_all_explorers(page, get_value_tables(read_lesson("03")))


def replace_cell_source(page, cell_text, new_source):
    page.locator(".jp-CodeCell", has_text=cell_text).first.get_by_role("textbox").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(new_source)


def test_skipping_setup_cells_shows_hint_and_autosaves_answer(
    open_page, get_notebook_url, home_directory
):
    path = home_directory / "lessons" / "late start.ipynb"
    nbformat.write(create_learner_copy(read_lesson("00")), path)
    page = open_page(get_notebook_url(path.name))
    wait_for_kernel(page)
    replace_cell_source(page, "def share_flagged", "share_flagged = 'my answer'")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-Cell.jp-mod-active")).to_contain_text("mw.check")
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-OutputArea-output", has_text="Run All Above")).to_be_visible()
    start = time.monotonic()
    launchers.wait_until(lambda: b"my answer" in path.read_bytes())
    assert time.monotonic() - start < 15


def test_invalid_parameter_blocks_later_cells(open_page, get_notebook_url, home_directory):
    path = home_directory / "lessons" / "refused.ipynb"
    nbformat.write(create_learner_copy(read_lesson("07")), path)
    page = open_page(get_notebook_url(path.name))
    run_all_cells(page)
    page.locator(".jp-WindowedPanel-outer").evaluate("panel => panel.scrollTo(0, 0)")
    replace_cell_source(page, "miss_cost: float", "seed = 0; miss_cost = -1")
    click_menu_item(page, "Run", "Run All Cells")
    launchers.wait_until(lambda: "not -1" in str(save_notebook(page, path)))
    # Run All stops at the error nondeterministically, so also run the later cells explicitly.
    page.locator(".jp-CodeCell", has_text="y_true = ").first.get_by_role("textbox").click()
    click_menu_item(page, "Run", "Run Selected Cell and All Below")
    launchers.wait_until(lambda: "NotRun" in str(save_notebook(page, path)))
    wait_for_kernel(page)
    saved_notebook = save_notebook(page, path)
    outputs = [output for cell in get_code_cells(saved_notebook) for output in cell.outputs]
    assert {output.output_type for output in outputs} == {"error"}
    assert all("miss_cost must be" in output.evalue for output in outputs)
