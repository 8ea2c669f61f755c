"""Take the README's two screenshots in JupyterLab.

cd tests, then: uv run python -m browser.screenshots
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from PIL import Image
from support.course import ROOT, get_tagged_cells, read_lesson

from . import launchers
from .lab_actions import click_menu_item, run_all_cells

WRONG_ANSWER = "tp = np.sum((y_true == 1) & (y_pred == 1))\n    return tp / np.sum(y_true == 1)"


def build_truncated_lessons():
    """Return the lesson for each screenshot, truncated after the cells to capture."""
    explorer_lesson, exercise_lesson = read_lesson("03"), read_lesson("02")
    last_index = next(
        index for index, cell in enumerate(explorer_lesson.cells) if "mw.explorers" in cell.source
    )
    del explorer_lesson.cells[last_index + 1 :]
    stub = get_tagged_cells(exercise_lesson, "exercise")[0]
    stub.source = stub.source.replace("return ...", WRONG_ANSWER)
    del exercise_lesson.cells[exercise_lesson.cells.index(stub) + 2 :]
    return {"explorer": explorer_lesson, "exercise": exercise_lesson}


def save_screenshot(page, elements, path):
    elements[-1].scroll_into_view_if_needed()
    top, bottom = elements[0].bounding_box(), elements[-1].bounding_box()
    page.screenshot(path=path, clip=top | {"height": bottom["y"] + bottom["height"] - top["y"]})
    Image.open(path).quantize().save(path, optimize=True)


def main():
    with (
        TemporaryDirectory() as home_directory,
        launchers.launch_chromium() as browser,
        launchers.launch_lab(Path(home_directory)) as get_notebook_url,
    ):
        for name, notebook in build_truncated_lessons().items():
            nbformat.write(notebook, Path(home_directory, "lessons", f"{name}.ipynb"))
            width = {"explorer": 900, "exercise": 620}[name]
            page = browser.new_page(
                viewport={"width": width, "height": 5000}, device_scale_factor=2
            )
            page.goto(get_notebook_url(f"{name}.ipynb"))
            click_menu_item(page, "View", "Appearance", "Show Left Sidebar")
            run_all_cells(page)
            page.locator(".jp-Cell h1").click()  # Deselect the cells to capture.
            elements = (
                page.locator(".metricwise-explorer").all() or page.locator(".jp-Cell").all()[-3:]
            )
            save_screenshot(page, elements, ROOT / "docs" / f"{name}.png")
            page.close()


if __name__ == "__main__":
    main()
