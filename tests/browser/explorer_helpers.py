"""An example notebook with each explorer type, and checks of explorers against Python's values."""

import json
from base64 import b64encode
from functools import cache, reduce

from nbformat.v4 import new_code_cell, new_notebook, new_output
from support.course import execute_cell, get_code_cells, get_outputs

from .dependencies import expect

EXPLORER_SELECTOR = ".metricwise-explorer"
LESSONS_WITH_EXPLORERS = ["03", "05", "07", "12"]
NAME_WITH_MARKUP = "</script><b>$a$ & $b$"
Y_TRUE = [1, 1, 0, 1, 0, 0, 1, 0, 0, 0]
Y_SCORE = [0.95, 0.85, 0.8, 0.7, 0.55, 0.45, 0.4, 0.3, 0.2, 0.1]
_CELL_SOURCES = [
    f"import metricwise as mw\nten = mw.explorers.threshold({Y_TRUE}, {Y_SCORE}, "
    f"names=['honest', {NAME_WITH_MARKUP!r}], false_alarm_cost=1, miss_cost=5)\nten",
    "ten",
    f"mw.explorers.threshold({Y_TRUE}, {Y_SCORE}, counts_only=True)",
    "mw.explorers.base_rate(0.9, 0.8, names=['healthy', 'infected'])",
    "mw.explorers.averaging([[12, 5, 3], [10, 66, 4], [2, 8, 190]], names=['a', 'b', 'c'])",
]
_READ_BINDINGS = """nodes => nodes.flatMap(node => node.dataset.bind.split(" ").map(binding => {
    const [target, column] = binding.split(":");
    const variable = getComputedStyle(node).getPropertyValue(target);
    if (target === "text") return [column, node.textContent];
    return [column, target.startsWith("--") ? variable : node.getAttribute(target)];
}))"""


def make_explorer_output(explorer):
    png, image_metadata = explorer._repr_png_()
    data = explorer._repr_mimebundle_() | {"image/png": b64encode(png).decode()}
    return new_output("display_data", data, metadata={"image/png": image_metadata})


@cache
def build_example_notebook():
    namespace = {}
    cells = [
        new_code_cell(source, outputs=[make_explorer_output(execute_cell(source, namespace))])
        for source in _CELL_SOURCES
    ]
    kernelspec = {"name": "python3", "display_name": "Python 3"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernelspec})


def get_value_tables(notebook):
    """Return the value table that Python embedded in each explorer of `notebook`."""
    scripts = get_outputs(get_code_cells(notebook), "text/javascript")
    return [
        json.loads(script.rpartition("explore(element, ...")[2].removesuffix(");"))[1]
        for script in scripts
    ]


def assert_displayed_values(explorer, values):
    """Assert that each bound element shows the entry of `values` for the slider positions."""
    steps = [int(slider.input_value()) for slider in explorer.get_by_role("slider").all()]
    displayed = explorer.locator("[data-bind]").evaluate_all(_READ_BINDINGS)
    assert {column for column, _ in displayed} == values.keys()
    for column, value in displayed:
        assert value == reduce(
            lambda axis, index: axis[index % len(axis)], steps, values[column]
        ), column


def check_all_explorers(page, tables):
    explorers = page.locator(EXPLORER_SELECTOR)
    assert tables
    expect(explorers).to_have_count(len(tables))
    for index, values in enumerate(tables):
        check_explorer(explorers.nth(index), values)


def check_explorer(explorer, values):
    """Move each slider by mouse and keyboard, checking the displayed values after each move."""
    expect(explorer).to_be_visible()
    assert_displayed_values(explorer, values)
    mouse, keyboard = explorer.page.mouse, explorer.page.keyboard
    for slider in explorer.get_by_role("slider").all():
        max_step = int(slider.get_attribute("max"))
        slider.hover()
        mouse.down()
        mouse.move(*get_step_coordinates(slider, max_step // 4), steps=3)
        mouse.up()
        expect(slider).to_have_value(str(max_step // 4))
        assert_displayed_values(explorer, values)
        for key, step in (
            ("End", max_step),
            ("ArrowDown", max_step - 1),
            ("Home", 0),
            ("ArrowRight", 1),
        ):
            keyboard.press(key)
            expect(slider).to_have_value(str(step))
            assert_displayed_values(explorer, values)


def get_step_coordinates(slider, step):
    """Return the `(x, y)` at which `step` is drawn, so that a move also tests the alignment."""
    box = slider.evaluate("slider => slider.parentNode.getBoundingClientRect().toJSON()")
    fraction = step / int(slider.get_attribute("max"))
    return box["x"] + fraction * box["width"], box["y"] + box["height"] / 2


def locate_bound_text(explorer, column):
    return explorer.locator(f'[data-bind="text:{column}"]').first
