"""Control JupyterLab through its menus."""

import re

import nbformat

from .dependencies import expect


def wait_for_kernel(page):
    expect(page.locator(".jp-Notebook-ExecutionIndicator")).to_have_attribute("data-status", "idle")


def click_menu_item(page, *menu_path):
    page.get_by_role("menubar").get_by_text(menu_path[0], exact=True).click()
    for item in menu_path[1:]:
        page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def save_notebook(page, path):
    """Save the open notebook, and return the contents of `path`."""
    with page.expect_response(
        lambda response: response.request.method == "PUT" and path.name in response.url
    ):
        click_menu_item(page, "File", "Save Notebook")
    return nbformat.read(path, as_version=4)


def run_all_cells(page):
    """Clear the stored outputs, run all cells, and assert that none wrote to stderr."""
    wait_for_kernel(page)
    click_menu_item(page, "Edit", "Clear Outputs of All Cells")
    expect(page.locator(".jp-OutputArea-output")).to_have_count(0)
    click_menu_item(page, "Run", "Run All Cells")
    expect(page.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(re.compile(r"\d"))
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
