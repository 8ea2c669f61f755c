"""Check the properties of the committed notebooks that nbval does not cover."""

import ast
import re
import subprocess
import sys
from itertools import takewhile

import nbformat
import pytest
from sklearn.metrics import recall_score
from support.course import (
    GLOSSARY,
    LESSONS,
    NOTEBOOKS,
    ROOT,
    get_code_cells,
    get_exercises,
    get_outputs,
    get_tagged_cells,
    read_lesson,
)

import metricwise as mw

parametrize_notebooks = pytest.mark.parametrize("number", NOTEBOOKS)


def read_markdown(number):
    cells = [cell.source for cell in read_lesson(number).cells if cell.cell_type == "markdown"]
    return " ".join(" ".join(cells).split())


@parametrize_notebooks
def test_cells_were_executed_in_order(number):
    notebook = read_lesson(number)
    nbformat.validate(notebook)
    execution_counts = [cell.execution_count for cell in get_code_cells(notebook)]
    assert execution_counts == list(range(1, len(execution_counts) + 1))


@parametrize_notebooks
def test_outputs_have_no_errors_or_warnings(number):
    for cell in get_code_cells(read_lesson(number)):
        for output in cell.outputs:
            assert output.output_type != "error"
            assert output.get("name") != "stderr"


@parametrize_notebooks
def test_notebook_has_no_nbval_markers_or_warning_filters(number):
    text = NOTEBOOKS[number].read_text(encoding="utf-8")
    assert not re.search(r"(?i)nbval|raises-exception|filterwarnings|simplefilter", text)


@parametrize_notebooks
def test_outputs_have_no_truncated_tables_or_default_reprs(number):
    cells = get_code_cells(read_lesson(number))
    assert not [
        table for table in get_outputs(cells, "text/html") if re.search(r"\.\.\.</t[dh]>", table)
    ]
    assert not [
        text for text in get_outputs(cells, "text/plain") if re.search(r" at 0x|<Axes", text)
    ]


@parametrize_notebooks
def test_figures_have_alt_text(number):
    for cell in get_code_cells(read_lesson(number)):
        for output in cell.outputs:
            if "image/png" in output.get("data", {}):
                assert len(output.metadata["image/png"]["alt"]) > 20


@pytest.mark.parametrize(
    "page",
    [*NOTEBOOKS.values(), GLOSSARY, *ROOT.glob("*.md"), *ROOT.glob("docs/*.md")],
    ids=lambda page: page.name,
)
def test_relative_link_targets_exist(page):
    for target in re.findall(
        r"\]\((?!https?:)([\w./-]+\.\w+)[)#]", page.read_text(encoding="utf-8")
    ):
        assert (page.parent / target).exists(), target


@parametrize_notebooks
def test_link_text_matches_target_lesson(number):
    links = re.findall(r"\[(?:\w+ )?(\d\d)\b[^]]*\]\((\d\d)_", read_markdown(number))
    assert links
    assert [(link_number, target) for link_number, target in links if link_number != target] == []


@pytest.mark.parametrize("number", LESSONS)
def test_lesson_references_are_links(number):
    assert re.findall(r"(?<!\[)\b[Ll]esson \d\d", read_markdown(number)) == []


@pytest.mark.parametrize("number", [number for number in LESSONS if number >= "17"])
def test_part_two_requires_only_first_eight_lessons(number):
    prerequisites = re.findall(r"\]\((\d\d)_", read_lesson(number).cells[0].source)
    assert max(prerequisites) <= "08"


@pytest.mark.parametrize("number", LESSONS[1:])
def test_teaching_note_timings_sum_to_stated_duration(number):
    stated_duration = re.search(r"It takes about (an hour|\d+ minutes)", read_markdown(number))[1]
    timing = re.search(r"\*\*Timing\.\*\*(.+?)\. ", read_markdown(number))[1]
    minutes = 60 if stated_duration == "an hour" else int(stated_duration.split()[0])
    assert sum(map(int, re.findall(r", (\d+)", timing))) == minutes


def test_readme_references_all_images_and_quotes_current_hint():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    referenced_images = {ROOT / path for path in re.findall(r'<img src="(.+?)"', text)}
    assert referenced_images == set(ROOT.glob("docs/*.png"))
    assert repr(mw.check("precision_from_labels", recall_score)) in text


def test_start_notebook_and_readme_list_all_notebooks():
    for page in NOTEBOOKS["00"], ROOT / "README.md":
        text = page.read_text(encoding="utf-8")
        assert not [path for path in NOTEBOOKS.values() if path != page and path.name not in text]


@pytest.mark.parametrize("number", LESSONS)
def test_lesson_ends_with_next_link_and_collapsed_teaching_notes(number):
    notebook = read_lesson(number)
    *_, summary, notes = notebook.cells
    later_notebooks = [
        path.name for other_number, path in NOTEBOOKS.items() if other_number > number
    ]
    assert (later_notebooks or [NOTEBOOKS["00"].name])[0] in summary.source.partition("**Next:**")[
        2
    ]
    assert get_tagged_cells(notebook, "instructor") == [notes]
    assert notes.source.startswith("<details>")


@pytest.mark.parametrize("number", LESSONS)
def test_exercise_has_stub_check_and_collapsed_solution(number):
    notebook = read_lesson(number)
    exercises = get_exercises(notebook)
    assert len(exercises) >= (1 if number == "00" else 3)
    assert [solution for _, _, solution in exercises] == get_tagged_cells(notebook, "solution")
    for _, check, solution in exercises:
        assert check.source.startswith("mw.check(")
        assert get_outputs([check], "text/plain")[0].startswith("Not started.")
        assert solution.source.startswith("<details>")


@pytest.mark.parametrize("number", LESSONS)
def test_other_cells_do_not_reference_answer_variables(number):
    """A blank or wrong answer must not cause an error in a later cell."""
    notebook = read_lesson(number)
    for stub, check, _ in get_exercises(notebook):
        answer_name = ast.parse(check.source).body[0].value.args[1].id
        for cell in get_code_cells(notebook):
            if cell not in (stub, check):
                names = {getattr(node, "id", None) for node in ast.walk(ast.parse(cell.source))}
                assert answer_name not in names


@pytest.fixture(scope="module")
def nbconvert_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("nbconvert")
    options = ["--to=html", "--sanitize-html", f"--output-dir={directory}"]
    subprocess.run([sys.executable, "-m", "nbconvert", *options, *NOTEBOOKS.values()], check=True)
    return directory


@parametrize_notebooks
def test_sanitized_html_contains_all_images(number, nbconvert_directory):
    notebook = read_lesson(number)
    page = (nbconvert_directory / f"{NOTEBOOKS[number].stem}.html").read_text(encoding="utf-8")
    images = get_outputs(get_code_cells(notebook), "image/png")
    assert [image.strip() in page for image in images] == [True] * len(images)


@pytest.mark.parametrize("number", LESSONS)
def test_prediction_has_reveal_cell_before_next_heading(number):
    notebook = read_lesson(number)
    reveal_cells = get_tagged_cells(notebook, "reveal")
    for index, cell in enumerate(notebook.cells):
        if "**Predict before" in cell.source:
            section = takewhile(
                lambda candidate: not candidate.source.startswith("##"), notebook.cells[index + 1 :]
            )
            assert any(later_cell in reveal_cells for later_cell in section), cell.source
    assert not [
        candidate
        for candidate in reveal_cells
        if re.search(r"^##|\*\*Predict", candidate.source, re.MULTILINE)
    ]
