"""Measure each explorer's slider latency, compared with ipywidgets and matplotlib.

    uv run --with ipywidgets python tests/benchmarks/explorer_speed.py

All run in one notebook in JupyterLab, in Chromium. Timing starts at the input event, and ends
when the browser has laid out and painted the new state: for ipywidgets, the new image.
Both measurements exclude rasterisation and the wait for the next display refresh.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_notebook

sys.path.insert(0, str(Path(__file__).parents[1]))

from browser import launchers
from browser.explorer_helpers import EXPLORER_SELECTOR
from browser.lab_actions import run_all_cells

ROUND_COUNT, MOVE_COUNT = 3, 20
BASELINE_NAME = "ipywidgets with matplotlib"
EXPLORER_SOURCES = {
    "Threshold, 40 dots": "mw.explorers.threshold(y_true[:40], y_score[:40])",
    "Threshold, 5,000 rows and costs": (
        "mw.explorers.threshold(y_true, y_score, false_alarm_cost=1, miss_cost=5)"
    ),
    "Base rate": "mw.explorers.base_rate(0.9, 0.9)",
    "Averaging": "mw.explorers.averaging([[12, 5, 3], [10, 66, 4], [2, 8, 190]], names=[*'abc'])",
}
SETUP_SOURCE = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np, metricwise as mw
rng = np.random.default_rng(0)
y_true = rng.random(5000) < 0.3
y_score = 1 / (1 + np.exp(-rng.normal(2 * y_true - 1)))
"""
# The baseline draws less than the explorer, and its counts are also precomputed.
WIDGET_SOURCE = """
table = mw.threshold_table(y_true, y_score)
heights = [np.histogram(y_score[rows], 100, (0, 1)) for rows in (y_true, ~y_true)]

@ipywidgets.interact(step=(1, 99))
def draw_figure(step=20):
    row = table[table["threshold"] >= step / 100].iloc[-1]
    _, ((cases, matrix), (roc, pr)) = plt.subplots(2, 2, figsize=(8, 6))
    for height in heights:
        cases.stairs(*height)
    cases.axvline(step / 100)
    mw.plots.outcome_matrix([[row.tn, row.fp], [row.fn, row.tp]], ax=matrix)
    roc.plot(table["fpr"], table["recall"], "-", row.fpr, row.recall, "o")
    pr.plot(table["recall"], table["precision"], "-", row.recall, row.precision, "o")
    plt.show()
"""
# A message posted during a frame's callbacks arrives just after that frame is painted.
TIME_ONE_FRAME = """update => new Promise(resolve => requestAnimationFrame(() => {
    const start = performance.now(), channel = new MessageChannel();
    update();
    channel.port1.onmessage = () => resolve(performance.now() - start);
    channel.port2.postMessage(0);
}))"""
MOVE_EXPLORER = f"""(slider, move) => ({TIME_ONE_FRAME})(() => {{
    slider.value = Math.round(slider.max * ((move * 0.38) % 1));
    slider.dispatchEvent(new Event("input", {{bubbles: true}}));
}})"""
MOVE_WIDGET = f"""async widget => {{
    const start = performance.now();
    await new Promise(resolve => {{
        widget.addEventListener("load", resolve, {{capture: true, once: true}});
        widget.querySelector(".noUi-handle").dispatchEvent(
            new KeyboardEvent("keydown", {{key: "ArrowRight"}}));
    }});
    return performance.now() - start + await ({TIME_ONE_FRAME})(() => {{}});
}}"""


def measure_moves(target, move_script):
    target.scroll_into_view_if_needed()
    return [target.evaluate(move_script, index) for index in range(MOVE_COUNT + 3)][
        3:
    ]  # Drop 3 warm-up moves.


def main():
    cells = [
        new_code_cell(source)
        for source in (SETUP_SOURCE, *EXPLORER_SOURCES.values(), WIDGET_SOURCE)
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    with (
        TemporaryDirectory() as home_directory,
        launchers.launch_lab(Path(home_directory)) as get_notebook_url,
        launchers.launch_chromium() as browser,
    ):
        nbformat.write(
            new_notebook(cells=cells, metadata=metadata),
            Path(home_directory, "lessons/speed.ipynb"),
        )
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.set_default_timeout(launchers.TIMEOUT_SECONDS * 1000)
        page.goto(get_notebook_url("speed.ipynb"))
        run_all_cells(page)
        widget = page.locator(".widget-interact")
        widget.locator("img").wait_for(state="attached")
        sliders = {BASELINE_NAME: (widget, MOVE_WIDGET)}
        for name, explorer in zip(
            EXPLORER_SOURCES, page.locator(EXPLORER_SELECTOR).all(), strict=True
        ):
            sliders[name] = explorer.get_by_role("slider").first, MOVE_EXPLORER
        milliseconds = {name: [] for name in sliders}
        for _ in range(ROUND_COUNT):  # Interleaved, to spread system load evenly.
            for name, slider in sliders.items():
                milliseconds[name] += measure_moves(*slider)
        print(f"Chromium {browser.version}, {ROUND_COUNT * MOVE_COUNT} moves each\n")

    baseline_median = np.median(milliseconds[BASELINE_NAME])
    print("| Slider | Median, ms | 95th percentile, ms | Times faster |\n|---|--:|--:|--:|")
    for name, samples in milliseconds.items():
        median, percentile_95 = np.percentile(samples, [50, 95])
        print(f"| {name} | {median:.1f} | {percentile_95:.1f} | {baseline_median / median:.0f} |")


if __name__ == "__main__":
    main()
