"""Test the layout of the pages on a laptop, a projector and a phone, and in print."""

import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from sklearn.metrics import classification_report
from support.course import NOTEBOOKS
from support.pages import make_display_cell, make_stream_cell

from .dependencies import expect
from .page_helpers import (
    LAPTOP,
    PHONE,
    PRINTABLE_AREA,
    ZOOMED_PROJECTORS,
    find_horizontal_overflow,
    get_page_url,
)


def make_html_cell(html):
    return make_display_cell({"text/html": html})


def test_formulas_render_and_solutions_expand_on_click_and_in_print(open_page, site):
    page = open_page(get_page_url(site, "02"))
    numerator, denominator = (
        part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all()
    )
    assert numerator["y"] + numerator["height"] <= denominator["y"]
    first, second = page.locator("details:has(pre)").all()[:2]
    expect(first.locator("pre").first).to_be_hidden()
    first.locator("summary").click()
    expect(first.locator("pre").first).to_be_visible()

    collapsed_height = second.bounding_box()["height"]
    page.emulate_media(media="print", color_scheme="dark")
    assert second.bounding_box()["height"] > 2 * collapsed_height
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("nav:visible")).to_have_count(0)


def test_max_length_code_line_fits_laptop_and_wraps_on_projector(open_cells):
    cells = new_code_cell("x = 1"), new_code_cell("x = " + "1 + " * 23 + "1000")
    short_line_box, full_line_box = (
        pre.bounding_box() for pre in open_cells(LAPTOP, *cells).locator("pre").all()
    )
    assert full_line_box["height"] == short_line_box["height"]
    for screen in ZOOMED_PROJECTORS:
        assert find_horizontal_overflow(open_cells(screen, *cells), "pre") == []


def test_phone_wraps_prose_output_and_shrinks_tabular_output(open_cells):
    tabular_text = classification_report([0, 1], [0, 1])
    page = open_cells(
        PHONE, make_stream_cell("A verdict in words. " * 5), make_stream_cell(tabular_text)
    )
    assert find_horizontal_overflow(page, "pre") == []
    expect(page.locator("pre").last).to_have_css("white-space", "pre")


def test_wide_table_uses_labelled_cells_only_in_portrait(open_cells):
    columns = pd.MultiIndex.from_product([["women", "men"], ["low", "estimate", "high"]])
    table = pd.DataFrame([range(100_000, 100_006)], index=["recall"], columns=columns)
    page = open_cells(PHONE, make_html_cell(table.to_html()))
    get_label_script = "cell => getComputedStyle(cell, '::before').content"
    expect(page.locator("td").last).to_be_in_viewport(ratio=1)
    assert page.locator("td").last.evaluate(get_label_script) == '"men high"'
    page.set_viewport_size({"width": 740, "height": 360})
    expect(page.locator("thead")).to_be_visible()


def test_narrow_viewport_has_no_overflow_or_undersized_figures(tab, site):
    tab.set_viewport_size(PHONE["viewport"])
    for number in [*NOTEBOOKS, "glossary", "index"]:
        tab.goto(get_page_url(site, number))
        illegible_elements = tab.evaluate(
            """async () => {
                const queryAll = selector => [...document.querySelectorAll(selector)];
                const toggles = queryAll("details").map(details => new Promise(resolve => {
                    details.ontoggle = resolve;
                    details.open = true;
                }));
                await Promise.all(toggles);
                const isWide = node => node.scrollWidth > node.clientWidth + 1;
                const isSmall = image => image.width < 0.79 * image.getAttribute("width");
                const wide = queryAll("html, table, pre.output, .formula").filter(isWide);
                const small = queryAll(".figure img").filter(isSmall);
                return [...wide, ...small].map(node => node.alt ?? node.textContent.slice(0, 80));
            }"""
        )
        assert illegible_elements == [], number


def test_navigation_links_respond_to_taps(open_page, site):
    page = open_page(get_page_url(site, "index"), color_scheme="dark", **PHONE)
    for link, name in (".contents a", "00"), ("a[rel=next]", "01"), ("a[rel=index]", "index"):
        page.locator(link).first.tap()
        page.wait_for_url(get_page_url(site, name))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_figure_toggles_between_fitted_and_enlarged_on_phone(open_page, site):
    page = open_page(get_page_url(site, "05"), **PHONE)
    figure = page.locator(".figure").first
    figure.get_by_role("button", name="Show the whole figure").tap()
    expect(figure.locator("img")).to_be_in_viewport(ratio=0.99)
    figure.get_by_role("button", name="Enlarge the figure").tap()
    assert figure.locator("img").bounding_box()["width"] > 500


def test_printed_exercise_fits_one_page_with_working_space(open_page, handouts):
    page = open_page(get_page_url(handouts, "14"), viewport=PRINTABLE_AREA)
    page.emulate_media(media="print")
    # Emulate page breaks with page-height CSS columns, whose positions can be measured.
    height = PRINTABLE_AREA["height"]
    page.add_style_tag(content=f"main {{ columns: 1 auto; column-fill: auto; height: {height}px }}")
    exercises = page.locator(".exercise").all()
    assert len({exercise.bounding_box()["x"] for exercise in exercises}) > 3
    for exercise in exercises:
        assert exercise.evaluate("node => node.getClientRects().length") == 1
        assert exercise.locator(".working").bounding_box()["height"] > 70
    expect(page.locator("button:visible")).to_have_count(0)


def test_printed_table_avoids_page_breaks(open_cells):
    page = open_cells(LAPTOP, new_markdown_cell("| a |\n|---|\n| 1 |"))
    page.emulate_media(media="print")
    expect(page.locator("table")).to_have_css("break-inside", "avoid")


def test_lesson_14_tables_print_legibly_on_one_page_each(open_page, site):
    page = open_page(get_page_url(site, "14"), viewport=PRINTABLE_AREA)
    page.emulate_media(media="print")
    for sheet in page.locator(".sheet").nth(0), page.locator(".sheet").nth(1):
        assert sheet.bounding_box()["height"] < PRINTABLE_AREA["height"]
        font_size = sheet.locator("td").first.evaluate("cell => getComputedStyle(cell).fontSize")
        assert float(font_size.removesuffix("px")) * 72 / 96 >= 8  # points


def test_index_name_aligns_with_row_labels(open_cells):
    table = pd.DataFrame({"recall": [0.5]}, index=pd.Index(["moderate"], name="speed"))
    page = open_cells(LAPTOP, make_html_cell(table.to_html()))
    for name in "speed", "moderate":
        expect(page.get_by_text(name)).to_have_css("text-align", "left")


def test_heading_margin_is_equal_after_output_and_prose(open_cells):
    html_fragments = "<p>Words.</p>", "<h2>Heading</h2>"
    y_after_prose, y_after_output = (
        open_cells(LAPTOP, *map(make_cell, html_fragments)).locator("h2").bounding_box()["y"]
        for make_cell in (new_markdown_cell, make_html_cell)
    )
    assert y_after_output == pytest.approx(y_after_prose, abs=2)


def test_full_width_heading_has_no_trailing_blank_line(open_cells):
    page = open_cells(
        LAPTOP, *(new_markdown_cell("## " + "i" * length) for length in range(60, 200))
    )
    bottom_gaps = page.locator("h2").evaluate_all(
        """headings => headings.map(heading => {
            const range = new Range();
            range.selectNode(heading.firstChild);
            return heading.getBoundingClientRect().bottom - range.getBoundingClientRect().bottom;
        })"""
    )
    assert max(bottom_gaps) < 5


def test_card_click_opens_lesson_with_outline_sidebar(open_page, site):
    page = open_page(get_page_url(site, "index"))
    page.locator(".contents li").nth(3).click(position={"x": 5, "y": 60})
    page.wait_for_url(get_page_url(site, "03"))
    outline = page.get_by_role("navigation", name="On this page")
    outline.get_by_role("link").last.click()
    expect(page.locator("h2").last).to_be_in_viewport()
    expect(outline).to_be_in_viewport(ratio=1)
    main_box = page.locator("main").bounding_box()
    assert 0 < main_box["x"] < main_box["x"] + main_box["width"] < outline.bounding_box()["x"]
