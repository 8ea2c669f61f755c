"""Test presentation mode in Chromium and Firefox."""

import pytest
from support.course import NOTEBOOKS

from .launchers import wait_until
from .page_helpers import get_page_url, get_texts

MIN_ZOOM = 1.25  # Gives 21 px body text, and 15 px for an explorer's smallest label.
MIN_FIGURE_ZOOM = 1  # Gives 15 px labels.
# Expands all answers, and then measures each slide in order.
MEASURE_SLIDES = """() => {
    const query = selector => document.querySelector(selector);
    const selectors = [".figure, figure", ".metricwise-explorer", ".formula", "h2"];
    // Slides exclude solutions, teaching notes and exercises that require code.
    const isSlideContent = node => node.matches("h2")
        || !node.closest("details:not(.reveal), .exercise:has(.needs-code)");
    const countElements = parent => selectors.map(
        selector => [...parent.querySelectorAll(selector)].filter(isSlideContent).length
    );
    const pageCounts = countElements(query("main"));
    const [screen, slide, slides] = [query(".screen"), query(".slide"), []];
    for (const details of document.querySelectorAll(".reveal")) details.open = true;
    query("#present").click();
    while (query(".place").textContent !== slides.at(-1)?.position) {
        const boxes = [screen, ...slide.querySelectorAll("table, pre, .formula")];
        slides.push({
            position: query(".place").textContent,
            zoom: Number(slide.style.zoom),
            isFigure: Boolean(slide.querySelector(".figure, figure")),
            overflows: screen.scrollHeight > screen.clientHeight
                || boxes.some(box => box.scrollWidth > box.clientWidth + 1),
            counts: countElements(slide),
        });
        query(".on").click();
    }
    return [pageCounts, slides];
}"""


def get_slide_number(tab):
    return int(get_texts(tab, ".place")[0].split()[0])


def advance_to_slide(tab, selector):
    for _ in range(60):
        if get_texts(tab, selector):
            return
        tab.keyboard.press("PageDown")
    pytest.fail(f"No slide matches selector {selector!r}.")


def test_slides_include_all_key_elements_without_overflow(tab, site):
    for number in [*NOTEBOOKS, "glossary"]:
        tab.goto(get_page_url(site, number))
        page_counts, slides = tab.evaluate(MEASURE_SLIDES)
        for slide in slides:
            min_zoom = MIN_FIGURE_ZOOM if slide["isFigure"] else MIN_ZOOM
            assert slide["zoom"] >= min_zoom, (number, slide)
            assert not slide["overflows"], (number, slide)
        slide_counts = [
            sum(counts) for counts in zip(*(slide["counts"] for slide in slides), strict=True)
        ]
        assert slide_counts == page_counts, number


def test_keys_navigate_slides_and_escape_restores_page(tab, site):
    tab.goto(get_page_url(site, "05"))
    page_text = get_texts(tab, "main")
    tab.click("#present")
    assert get_texts(tab, ".slide h1")[0].startswith("05 · COVID")
    for key, expected_number in (
        ("ArrowLeft", 1),
        ("ArrowRight", 2),
        ("PageDown", 3),
        ("ArrowLeft", 2),
    ):
        tab.keyboard.press(key)
        assert get_slide_number(tab) == expected_number
    tab.reload()
    assert get_slide_number(tab) == 2
    tab.keyboard.press("Escape")
    wait_until(lambda: get_texts(tab, "main") == page_text)
    assert not get_texts(tab, "dialog[open]")


def test_prediction_answer_is_skipped_until_requested(tab, site):
    tab.goto(get_page_url(site, "05"))
    tab.click("#present")
    advance_to_slide(tab, ".ask:not([hidden])")
    assert get_texts(tab, ".slide strong") == ["Predict before you look."]
    prediction_slide_number = get_slide_number(tab)
    tab.keyboard.press("ArrowRight")
    assert get_texts(tab, ".slide h2")
    tab.keyboard.press("ArrowLeft")
    assert get_slide_number(tab) == prediction_slide_number
    tab.keyboard.press("Enter")
    assert "precision" in get_texts(tab, ".slide thead")[0]


def test_explorer_on_slide_captures_arrow_keys(tab, site):
    get_threshold_script = """() => document.querySelector(".slide .metricwise-explorer")
        .shadowRoot.querySelector(".readout b").textContent"""
    tab.goto(get_page_url(site, "03"))
    tab.click("#present")
    advance_to_slide(tab, ".slide .live")
    slide_number = get_slide_number(tab)
    tab.evaluate(
        """() => document.querySelector(".presented").shadowRoot.querySelector("input").focus()"""
    )
    tab.keyboard.press("ArrowRight")
    assert (tab.evaluate(get_threshold_script), get_slide_number(tab)) == ("0.51", slide_number)
    tab.keyboard.press("PageDown")
    assert get_slide_number(tab) == slide_number + 1


def test_exercise_on_slide_accepts_answer(tab, site):
    tab.goto(get_page_url(site, "14"))
    tab.click("#present")
    advance_to_slide(tab, ".slide form")
    tab.click(".slide [value=c]")
    tab.click(".slide button")
    assert get_texts(tab, ".slide .verdict b") == ["✓ Right."]
