"""Test notebook 15 when edited in JupyterLab, and the layout of report.html."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from support.course import get_tagged_cells, read_lesson
from support.own_data import build_report, make_scores, save_table

import metricwise as mw

from . import launchers
from .dependencies import expect
from .lab_actions import run_all_cells
from .page_helpers import PHONE, find_horizontal_overflow

MODEL_NAMES = ["from $5 to $6", "*poor*"]


def test_edited_notebook_shows_model_names_verbatim(open_page, tmp_path):
    file = save_table(make_scores().set_axis(["y", *MODEL_NAMES, "region"], axis=1), tmp_path)
    notebook = read_lesson("15")
    [parameters] = get_tagged_cells(notebook, "parameters")
    parameters.source += f"\nfile, label, positive, score = {file!r}, 'y', 'yes', {MODEL_NAMES}"
    (tmp_path / "lessons").mkdir()
    nbformat.write(notebook, tmp_path / "lessons" / "mine.ipynb")
    with launchers.launch_lab(tmp_path) as get_notebook_url:
        page = open_page(get_notebook_url("mine.ipynb"))
        run_all_cells(page)
        summary = page.locator(".jp-OutputArea-output", has_text="'y' in table.csv")
        summary.scroll_into_view_if_needed()
        expect(summary).to_contain_text(f"{MODEL_NAMES[0]} beats {MODEL_NAMES[1]}")
        expect(summary.locator(".card")).to_have_count(4)
        page.close()


@pytest.mark.parametrize("media_type", ["screen", "print"])
def test_report_with_long_model_names_fits_phone_and_a4(open_page, tmp_path, media_type):
    table = make_scores()
    names = [f"random_forest_500_trees_calibrated_isotonic_{year}" for year in range(2021, 2025)]
    table = table.assign(
        **{name: table["good"] ** exponent for exponent, name in enumerate(names, 1)}
    )
    build_report(table, score=names, by="region", cost_fp=1000, cost_fn=5000).save(tmp_path)
    page = open_page((tmp_path / "report.html").as_uri(), **PHONE)
    width = 360 if media_type == "screen" else 672  # A4 width minus margins.
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media_type)
    expect(page.locator(".metricwise-explorer")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert find_horizontal_overflow(page, "table, :has(> table)") == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_phone_shows_failing_month_on_first_screen_and_ten_classes_unclipped(open_page, tmp_path):
    classes = np.array([f"customer request number {number}" for number in range(10)])
    y_true, month = np.resize(classes, 60_000), np.repeat(["May", "June", "July"], 20_000)
    y_pred = np.where(month == "June", classes[0], y_true)
    table = pd.DataFrame({"y": y_true, "old": y_true, "new": y_pred, "month": month})
    table["old"] = table["old"].mask(table.index % 7 == 0, classes[1])
    mw.report(table, label="y", prediction=["old", "new"], by="month").save(tmp_path)
    page = open_page((tmp_path / "report.html").as_uri(), **PHONE)
    alert = page.locator(".alert li", has_text="Where month is 'June', new does worse")
    expect(alert).to_be_in_viewport(ratio=1)
    assert page.locator(".matrix td").count() == 100
    assert find_horizontal_overflow(page, ".matrix td, .scroll") == []
