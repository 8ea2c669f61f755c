"""Test the explorers on a page with mouse, keyboard and touch input, at each screen size."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.image import imread
from nbformat.v4 import new_code_cell
from sklearn import metrics
from support.course import read_lesson
from support.pages import render_page

from metricwise.explorers import averaging
from metricwise.plots import COLOURS

from .dependencies import expect
from .explorer_helpers import (
    EXPLORER_SELECTOR,
    LESSONS_WITH_EXPLORERS,
    NAME_WITH_MARKUP,
    Y_SCORE,
    Y_TRUE,
    assert_displayed_values,
    build_example_notebook,
    check_all_explorers,
    get_step_coordinates,
    get_value_tables,
    locate_bound_text,
    make_explorer_output,
)
from .launchers import wait_until
from .page_helpers import (
    LAB_OUTPUT_AREA,
    LAPTOP,
    PHONE,
    ZOOMED_PROJECTORS,
    find_horizontal_overflow,
    get_page_url,
)


@pytest.fixture(scope="module")
def example_page(browser, tmp_path_factory):
    notebook, path = build_example_notebook(), tmp_path_factory.mktemp("page") / "examples.html"
    output_cells = [new_code_cell(outputs=cell.outputs) for cell in notebook.cells]
    path.write_text(render_page(*output_cells), encoding="utf-8")
    return path.as_uri(), get_value_tables(notebook)


def get_centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def get_outcomes_at(explorer, points):
    """Return the outcome whose colour is nearest at each point, or None for the background."""
    pixels = imread(BytesIO(explorer.page.screenshot()))[..., :3]
    palette = {**COLOURS, None: "0.97"}
    return [
        min(palette, key=lambda name: np.abs(pixels[int(y), int(x)] - to_rgb(palette[name])).sum())
        for x, y in points
    ]


def test_explorers_respond_to_mouse_and_keyboard(open_page, example_page):
    url, tables = example_page
    page = open_page(url)
    check_all_explorers(page, tables)
    expect(page.locator(".name b").first).to_have_text(NAME_WITH_MARKUP)


@pytest.mark.parametrize("number", LESSONS_WITH_EXPLORERS)
def test_lesson_page_has_interactive_explorers(open_page, site, number):
    page = open_page(get_page_url(site, number))
    check_all_explorers(page, get_value_tables(read_lesson(number)))


def swipe_through(page, *points):
    cdp_session = page.context.new_cdp_session(page)
    for index, (x, y) in enumerate(points):
        touch = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        cdp_session.send("Input.dispatchTouchEvent", touch)
    cdp_session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_explorers_respond_to_touch_and_reset(open_page, example_page):
    url, tables = example_page
    page = open_page(url, **PHONE)
    for explorer, values in zip(page.locator(EXPLORER_SELECTOR).all(), tables, strict=True):
        initial_texts = explorer.locator("[data-bind]").all_text_contents()
        for slider in explorer.get_by_role("slider").all():
            slider.scroll_into_view_if_needed()
            start, target = int(slider.input_value()), int(slider.get_attribute("max")) - 1
            swipe_through(
                page,
                *(
                    get_step_coordinates(slider, step)
                    for step in (start, (start + target) / 2, target)
                ),
            )
            expect(slider).to_have_value(str(target))
            assert_displayed_values(explorer, values)
        explorer.get_by_role("button", name="Reset").click()
        assert explorer.locator("[data-bind]").all_text_contents() == initial_texts


def test_tap_moves_slider_but_scroll_gesture_does_not(open_page, example_page):
    page = open_page(example_page[0], **PHONE)
    slider = page.get_by_role("slider").first
    page.touchscreen.tap(*get_step_coordinates(slider, 80))
    expect(slider).to_have_value("80")
    x, y = get_step_coordinates(slider, 20)
    swipe_through(page, *((x + offset / 5, y - offset) for offset in range(0, 120, 10)))
    wait_until(lambda: page.evaluate("scrollY") > 50)
    assert slider.input_value() == "80"


@pytest.mark.parametrize("threshold", [0.4, 0.41, 0.85])
def test_threshold_explorer_matches_scikit_learn(open_page, example_page, threshold):
    explorer = open_page(example_page[0]).locator(EXPLORER_SELECTOR).first
    explorer.get_by_role("slider").fill(str(round(100 * threshold)))
    y_pred = np.array(Y_SCORE) >= threshold
    tn, fp, fn, tp = metrics.confusion_matrix(Y_TRUE, y_pred).ravel()
    precision, recall = (
        metrics.precision_score(Y_TRUE, y_pred),
        metrics.recall_score(Y_TRUE, y_pred),
    )
    expect(explorer.locator(".outcomes b")).to_have_text([str(count) for count in (tn, fp, fn, tp)])
    expect(locate_bound_text(explorer, "cost")).to_have_text(str(fp + 5 * fn))

    points = (fp / (fp + tn), recall), (recall, precision)
    for plot, (x, y) in zip(explorer.locator("figure .plot").all(), points, strict=True):
        box = plot.bounding_box()
        expected = box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]
        assert get_centre(plot.locator(".point")) == pytest.approx(expected, abs=1.5)

    drawn_outcomes = get_outcomes_at(
        explorer, [get_centre(dot) for dot in explorer.locator(".dots i").all()]
    )
    assert drawn_outcomes == ["FN"] * fn + ["TP"] * tp + ["TN"] * tn + ["FP"] * fp


def test_bar_colours_match_outcomes(open_page, example_page):
    explorer = (
        open_page(example_page[0]).locator(EXPLORER_SELECTOR).filter(has_text="Bars count cases")
    )
    slider = explorer.get_by_role("slider")
    slider.fill("60")
    slider.scroll_into_view_if_needed()
    lane_y_positions = [get_centre(lane)[1] for lane in explorer.locator(".marks").all()]
    bars = [
        (get_step_coordinates(slider, 100 * score + 0.5)[0], lane_y_positions[1 - label])
        for label, score in zip(Y_TRUE, Y_SCORE, strict=True)
    ]
    assert " ".join(get_outcomes_at(explorer, bars)) == "TP TP FP TP TN TN FN TN TN TN"


def test_undefined_precision_hides_point_and_bar(open_page, example_page):
    explorer = open_page(example_page[0]).locator(EXPLORER_SELECTOR).first
    explorer.get_by_role("slider").press("End")
    expect(locate_bound_text(explorer, "precision")).to_have_text("undefined")
    expect(explorer.locator("figure .point:visible")).to_have_count(1)
    expect(explorer.locator(".meter", has_text="Precision").locator("i")).to_be_hidden()


@pytest.mark.parametrize("screen", [*ZOOMED_PROJECTORS, LAB_OUTPUT_AREA], ids=str)
def test_slider_and_linked_views_fit_viewport_height(open_page, example_page, screen):
    for explorer in open_page(example_page[0], **screen).locator(EXPLORER_SELECTOR).all():
        top, end = (
            explorer.locator(part).first.bounding_box()["y"] for part in (".stage", "footer")
        )
        assert end - top <= screen["viewport"]["height"]


@pytest.mark.parametrize("screen", [LAPTOP, PHONE, *ZOOMED_PROJECTORS, LAB_OUTPUT_AREA], ids=str)
def test_explorer_text_has_minimum_size_and_no_overflow(open_page, example_page, screen):
    # Skip the first two explorers, whose class name overflows by design.
    for explorer in open_page(example_page[0], **screen).locator(EXPLORER_SELECTOR).all()[2:]:
        for key in "Home", "End":
            explorer.get_by_role("slider").first.press(key)
            assert find_horizontal_overflow(explorer, ".name, .name *, th, th span, .scrolls") == []
        font_sizes = explorer.locator("section *").evaluate_all(
            "nodes => nodes.map(node => parseFloat(getComputedStyle(node).fontSize))"
        )
        assert min(font_sizes) >= 12


def test_threshold_line_does_not_overlap_class_names_on_phone(open_page, example_page):
    explorer = open_page(example_page[0], **PHONE).locator(EXPLORER_SELECTOR).first
    slider, name = explorer.get_by_role("slider"), explorer.locator(".name").last
    slider.fill("90")
    x = int(get_step_coordinates(slider, 90)[0])
    pixels = imread(BytesIO(explorer.page.screenshot()))[..., :3]
    assert pixels[int(get_centre(explorer.locator(".marks").last)[1]), x].max() < 0.3
    assert pixels[int(get_centre(name)[1]), x].min() > 0.9


def test_tick_labels_align_with_slider_steps(open_page, example_page):
    explorer = open_page(example_page[0]).locator(EXPLORER_SELECTOR).first
    for tick in explorer.locator(".ticks span").all():
        x, _ = get_step_coordinates(explorer.get_by_role("slider"), 100 * float(tick.inner_text()))
        assert get_centre(tick)[0] == pytest.approx(x, abs=1)


def test_averaging_explorer_labels_curves_and_colours_one_vs_rest(open_page, example_page):
    explorer = open_page(example_page[0]).locator(EXPLORER_SELECTOR).last
    expect(explorer.locator(".keys span")).to_have_text(["macro", "weighted", "micro"])
    explorer.locator("footer").scroll_into_view_if_needed()
    sample_points = [
        get_centre(cell) + np.array([30, 0]) for cell in explorer.locator("td[style]").all()
    ]
    assert " ".join(get_outcomes_at(explorer, sample_points)) == "TP FN FN FP TN TN FP TN TN"


def test_averaging_values_do_not_wrap_with_seven_classes(open_cells):
    explorer = averaging(np.eye(7) + 1, names=[f"class no {i}" for i in range(7)])
    page = open_cells(LAPTOP, new_code_cell(outputs=[make_explorer_output(explorer)]))
    assert page.locator(".classes .meter b").first.bounding_box()["height"] < 20


def test_disabled_javascript_shows_images_without_controls(open_page, example_page):
    url, tables = example_page
    page = open_page(url, java_script_enabled=False)
    expect(page.locator("img[alt*=' explorer. ']:visible")).to_have_count(len(tables))
    expect(page.locator("input")).to_have_count(0)
