"""Test answer checking on the exported pages, in Chromium and Firefox."""

import json

import nbformat
import pytest
from support.course import NOTEBOOKS, ROOT, get_exercises, read_lesson

import metricwise as mw
from metricwise.exercises import load_exercises
from metricwise.exercises.exercise_types import Choice, Function, Parts

from .dependencies import expect
from .firefox import FirefoxTab
from .launchers import wait_until
from .page_helpers import get_page_url, get_texts

RECALL_FORM = "[data-exercise=hidden_recall]"  # In lesson 02; the expected answer is 0.3.
INVALID_NUMBERS = ["F1 score", "0,3", "3/0", "1/2/3", "%", "0x10", "<b>$&", "nan", "-inf", "1e999"]
GET_LOADED_TITLE = "() => document.readyState === 'complete' ? document.title : ''"
SUBMIT_ALL_ATTEMPTS = """attempts => JSON.parse(attempts).map(([name, answers]) => {
    const form = document.querySelector(`[data-exercise=${name}]`);
    form.reset();
    for (const [key, answer] of Object.entries(answers)) form.elements[key].value = answer;
    form.requestSubmit();
    return form.querySelector(".verdict").textContent.slice(2);
})"""


def generate_inputs(part):
    """Return the expected answer and known errors in many formats, and each tolerance boundary."""
    if isinstance(part, Choice):
        return [part.expected, *part.known_errors]
    inputs = ["0", "-1", "1_000"]
    for value in part.expected, *part.known_errors.values():
        inputs += [
            f"{value}",
            f"{value:.3f}",
            f"{value:.2f}",
            f" {value:+.1f} ",
            f"{value:.4E}",
            f"{value + 1:.0f}",
        ]
        inputs += [f"{100 * value:.4g}%", f"{100 * value:.4g}", f"{10 * value:.5g} / 10"]
    for band in part.get_bands():
        inputs += [str(band.centre + factor * band.tolerance) for factor in (-1.001, -1, 1, 1.001)]
    return list(dict.fromkeys(inputs + INVALID_NUMBERS))


def generate_attempts(exercise):
    """Return attempts that vary or omit one part at a time, and one with every part wrong."""
    if not isinstance(exercise, Parts):
        return [{"answer": typed} for typed in generate_inputs(exercise)]
    inputs_by_part = {key: generate_inputs(part) for key, part in exercise.parts.items()}
    correct_answers = {key: str(part.expected) for key, part in exercise.parts.items()}
    single_part_variants = [
        correct_answers | {key: typed}
        for key in correct_answers
        for typed in [*inputs_by_part[key], ""]
    ]
    return [*single_part_variants, {key: typed[-1] for key, typed in inputs_by_part.items()}]


def get_notebook_verdict(name, answers):
    return str(mw.check(name, answers.get("answer", answers)))


def submit_answer(tab, form, text):
    tab.click(f"{form} input")
    tab.keyboard.type(text)
    tab.keyboard.press("Enter")


def test_page_verdicts_match_notebook_verdicts(tab, handouts):
    unchecked = {
        name for name, exercise in load_exercises().items() if not isinstance(exercise, Function)
    }
    for number in NOTEBOOKS:
        names = {
            check.source.split('"')[1] for _, check, _ in get_exercises(read_lesson(number))
        } & unchecked
        attempts = [
            (name, answers)
            for name in names
            for answers in generate_attempts(load_exercises()[name])
        ]
        tab.goto(get_page_url(handouts, number))
        verdicts = tab.evaluate(SUBMIT_ALL_ATTEMPTS, json.dumps(attempts))  # Faster than a list.
        for attempt, verdict in zip(attempts, verdicts, strict=True):
            assert verdict == get_notebook_verdict(*attempt), attempt
        unchecked -= names
    assert not unchecked


def test_selected_option_matches_free_text_verdict(tab, site):
    form = "[data-exercise=four_decisions]"
    tab.goto(get_page_url(site, "02"))
    tab.click(f"{form} button")
    assert get_texts(tab, f"{form} .verdict") == ["○ Not started. Give your answer first."]
    tab.click(f"{form} [value=F1]")
    tab.click(f"{form} button")
    free_text_answers = dict.fromkeys(load_exercises()["four_decisions"].parts) | {
        "blood pressure": "F1 score"
    }
    assert get_texts(tab, f"{form} .verdict") == [
        f"✗ {mw.check('four_decisions', free_text_answers)}"
    ]


def test_editing_answer_clears_verdict(tab, site):
    tab.goto(get_page_url(site, "02"))
    submit_answer(tab, RECALL_FORM, "3/10")
    assert get_texts(tab, f"{RECALL_FORM} .verdict b") == ["✓ Right."]
    tab.keyboard.type("0")
    assert get_texts(tab, f"{RECALL_FORM} .verdict") == [""]


def test_progress_persists_across_pages_until_cleared(tab, site):
    def follow_link(link, heading):
        tab.click(link)
        wait_until(lambda: heading in tab.evaluate(GET_LOADED_TITLE))

    progress_selector = "li:has([href^='02']) [data-exercises]"
    tab.goto(get_page_url(site, "02"))
    submit_answer(tab, RECALL_FORM, "30%")
    tab.reload()
    assert get_texts(tab, f"{RECALL_FORM} .verdict b") == ["✓ Right."]
    follow_link("[rel=next]", "03")
    follow_link("[rel=index]", "How to judge")
    assert get_texts(tab, progress_selector) == ["1 of 2 right"]
    tab.click(".progress button")
    wait_until(lambda: get_texts(tab, progress_selector) == ["0 of 2 right"])
    follow_link("[href^='02']", "02")
    assert get_texts(tab, f"{RECALL_FORM} .verdict") == [""]


def test_answers_stored_by_released_site_are_restored_and_counted(open_page, site):
    """answers-format-2.json is the localStorage value that a released export wrote."""
    stored = (ROOT / "tests" / "released" / "answers-format-2.json").read_text(encoding="utf-8")
    page = open_page(get_page_url(site, "glossary"))
    page.evaluate("value => localStorage.setItem('metricwise-answers', value)", stored)

    page.goto(get_page_url(site, "index"))
    expect(page.locator("li:has([href^='01']) [data-exercises]")).to_have_text("1 of 2 right")
    expect(page.locator("li:has([href^='02']) [data-exercises]")).to_have_text("✓ 2 of 2 right")

    for lesson_number, exercise_name, expected_values, expected_verdict in [
        ("01", "read_a_matrix", ["80", "30", "40"], "✓ Right."),
        ("01", "choose_a_screening_test", ["b"], "✗ Wrong."),
        ("02", "four_decisions", ["recall", "precision", "precision", "F1"], "✓ Right."),
        ("02", "hidden_recall", ["30%"], "✓ Right."),
    ]:
        page.goto(get_page_url(site, lesson_number))
        form = page.locator(f"[data-exercise={exercise_name}]")
        expect(form.locator(".verdict b")).to_have_text(expected_verdict)
        fields = form.locator("input:not([type=radio]), input:checked").all()
        assert [field.input_value() for field in fields] == expected_values


@pytest.mark.parametrize(
    "init_script",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('Denied') }})",
        "localStorage.setItem('metricwise-answers', '{\"hidden_recall\": [')",
    ],
)
def test_answers_are_checked_with_disabled_or_corrupt_storage(open_page, site, init_script):
    page = open_page(get_page_url(site, "index"))
    page.add_init_script(init_script)
    page.goto(get_page_url(site, "02"))
    submit_answer(page, RECALL_FORM, "0.3")
    expect(page.locator(RECALL_FORM).get_by_role("status")).to_contain_text("Right.")


def test_fields_have_accessible_names(open_page, site):
    page = open_page(get_page_url(site, "01"))
    expect(page.get_by_role("textbox", name="Frauds missed")).to_be_editable()
    options = page.get_by_role("group", name="Your answer")
    expect(options.get_by_role("radio", name="a. The second.")).to_be_enabled()


def test_notebook_link_downloads_handout_from_file_url(tab, handouts, request):
    name, link = NOTEBOOKS["02"].name, ".needs-code a"
    tab.goto(get_page_url(handouts, "02"))
    if isinstance(tab, FirefoxTab):
        download_path = request.getfixturevalue("firefox_connection").download_directory / name
        tab.click(link)
        wait_until(lambda: download_path.exists() and download_path.read_bytes().endswith(b"\n}"))
    else:
        with tab.expect_download() as download:
            tab.click(link)
        assert download.value.suggested_filename == name
        download_path = download.value.path()
    notebook, handout = (nbformat.read(path, 4) for path in (download_path, handouts / name))
    assert [cell.source for cell in notebook.cells] == [cell.source for cell in handout.cells]
    assert notebook.metadata == handout.metadata
