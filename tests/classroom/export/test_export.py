"""The exported site and the handouts."""

import json
import re
import shutil
from base64 import b64decode
from functools import cache
from hashlib import sha256
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from support.course import GLOSSARY, NOTEBOOKS, get_exercises, get_outputs, get_tagged_cells

from metricwise.classroom.export import export_course
from metricwise.classroom.lesson_copies import create_learner_copy
from metricwise.exercises import load_exercises
from metricwise.exercises.exercise_types import Function

LESSONS = [*NOTEBOOKS.values(), GLOSSARY]
PAGES = [f"{lesson.stem}.html" for lesson in LESSONS]


@cache
def parse_page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def get_teacher_cells(notebook):
    return get_tagged_cells(notebook, "solution") + get_tagged_cells(notebook, "instructor")


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_index_and_navigation_links_follow_lesson_order(site):
    assert [a["href"] for a in parse_page(site / "index.html").select(".contents a")] == PAGES
    for previous_page, page, next_page in zip(
        [None, *PAGES], PAGES, [*PAGES[1:], None], strict=False
    ):
        links = {a["rel"][0]: a["href"] for a in parse_page(site / page).select("a[rel]")}
        assert links["index"] == "index.html"
        assert (links.get("prev"), links.get("next")) == (previous_page, next_page)


@pytest.mark.parametrize("edition", ["site", "handouts"])
def test_links_resolve_and_images_are_embedded_with_alt_text(edition, request):
    directory = request.getfixturevalue(edition)
    pages = {path.name: parse_page(path) for path in directory.glob("*.html")}
    anchors = {
        name: {unquote(n["id"]) for n in page.select("[id]")} for name, page in pages.items()
    }
    for name, page in pages.items():
        for link in page.select("a[href]"):
            target = urlsplit(unquote(link["href"]))
            if link.has_attr("download"):
                assert target.scheme == "data"
            elif not target.netloc:
                assert (target.path or name) in pages, f"{name} links to {target.path}"
                assert not target.fragment or target.fragment in anchors[target.path or name]
        assert all(node["src"].startswith("data:") and node["alt"] for node in page.select("[src]"))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_page_renders_formulas_and_collapses_solutions(site, lesson):
    page = parse_page(site / f"{lesson.stem}.html")
    notebook = nbformat.read(lesson, as_version=4)
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert len(page.select("math[display=block]")) == prose.count("$$") / 2
    assert not re.search(r"\\(frac|text|sum)", page.main.text)
    assert len(page.select("details")) >= len(get_teacher_cells(notebook))
    assert not page.select("details[open]")
    assert not [output for output in page.select(".output") if "Not started" in output.text]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_handout_omits_only_solutions_and_teaching_notes(handouts, lesson):
    original = create_learner_copy(nbformat.read(lesson, as_version=4))
    handout = nbformat.read(handouts / lesson.name, as_version=4)
    nbformat.validate(handout)
    removed = get_teacher_cells(original)
    assert handout.cells == [cell for cell in original.cells if cell not in removed]
    assert handout.metadata == original.metadata
    summaries = [
        summary.text for summary in parse_page(handouts / f"{lesson.stem}.html")("summary")
    ]
    assert not re.search("solution|teaching", " ".join(summaries), re.IGNORECASE)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_page_collapses_prediction_answers(site, lesson):
    answers = get_tagged_cells(nbformat.read(lesson, as_version=4), "reveal")
    page = parse_page(site / f"{lesson.stem}.html")
    assert len(page.select("details.reveal > :is(.prose, .code)")) == len(answers)
    code = [cell for cell in answers if cell.cell_type == "code"]
    assert len(page.select("details.reveal img")) == len(get_outputs(code, "image/png"))


def test_handout_executes_and_checks_answers(handouts):
    notebook = nbformat.read(handouts / "00_start_here.ipynb", as_version=4)
    stub, check, _ = get_exercises(notebook)[0]
    for answer in "y_pred.sum()", "y_pred.mean()":
        notebook.cells.append(
            nbformat.v4.new_code_cell(f"{stub.source.replace('...', answer)}\n{check.source}")
        )
    NotebookClient(notebook, resources={"metadata": {"path": handouts}}).execute()
    verdicts = [cell.outputs[0].data["text/plain"] for cell in (check, *notebook.cells[-2:])]
    assert [verdict.split(".")[0] for verdict in verdicts] == ["Not started", "Wrong", "Right"]


def test_handouts_replace_full_site(tmp_path, site, handouts):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    export_course(tmp_path, handouts=True)
    assert read_directory(tmp_path) == read_directory(handouts)


def test_modified_handout_is_not_overwritten(tmp_path, handouts):
    shutil.copytree(handouts, tmp_path, dirs_exist_ok=True)
    edited_path = tmp_path / LESSONS[1].name
    edited_path.write_text("my answers")
    with pytest.raises(FileExistsError, match=edited_path.name):
        export_course(tmp_path, handouts=True)
    assert edited_path.read_text() == "my answers"


def write_format_1_export(directory, *names):
    """Write `names` and the manifest that version 0.1.0 wrote for them."""
    lines = ["Checksums of the files that metricwise wrote here, so that it replaces no others."]
    for name in names:
        (directory / name).write_bytes(b"old")
        lines.append(f"{sha256(b'old').hexdigest()}  {name}")
    (directory / ".metricwise-export").write_bytes("\n".join([*lines, ""]).encode())


def test_format_1_export_is_updated(tmp_path, site):
    write_format_1_export(tmp_path, "index.html", PAGES[0])
    export_course(tmp_path)
    assert read_directory(tmp_path) == read_directory(site)


def test_solutions_are_not_exported_over_handouts(tmp_path, handouts):
    write_format_1_export(tmp_path, "index.html", PAGES[0], LESSONS[0].name)
    (tmp_path / LESSONS[0].name).unlink()  # the pages are still the students'
    for directory in tmp_path, handouts:
        before = read_directory(directory)
        with pytest.raises(ValueError, match="Add --handouts"):
            export_course(directory)
        assert read_directory(directory) == before


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_exercise_has_form_or_links_to_notebook(site, lesson):
    cells = get_exercises(nbformat.read(lesson, as_version=4))
    sections = parse_page(site / f"{lesson.stem}.html").select(".exercise")
    for (stub, check, _), section in zip(cells, sections, strict=True):
        is_function = isinstance(load_exercises()[check.source.split('"')[1]], Function)
        assert bool(section.select("form input")) != is_function
        needs_code = is_function or "needs-code" in stub.metadata.tags
        assert bool(section.select(".needs-code a[href='#notebook']")) == needs_code


@pytest.mark.parametrize("page", [*PAGES, "index.html"])
def test_page_contains_no_notebook_only_instructions(handouts, page):
    notebook_instructions = (
        r"Shift\+Enter|Ctrl\+S|▸|before you run|replace (the|each) \.\.\.|mw\.check\("
    )
    run_instructions = r"\brun (it,|(the|this|both|all the|the next) cells?\b|everything)"
    for sentence in " ".join(parse_page(handouts / page).main.text.split()).split(". "):
        assert not re.search(notebook_instructions, sentence, re.IGNORECASE)
        assert "in the notebook" in sentence or not re.search(
            run_instructions, sentence, re.IGNORECASE
        )


@pytest.mark.parametrize("lesson", NOTEBOOKS.values(), ids=lambda path: path.stem)
def test_handout_page_source_reveals_no_answers(handouts, lesson):
    page = parse_page(handouts / f"{lesson.stem}.html")
    source = str(page)
    notebook = b64decode(page.select_one("#notebook")["href"].partition(",")[2]).decode()
    assert not get_teacher_cells(nbformat.reads(notebook, as_version=4))
    for script in page.select("form script"):
        form = json.loads(script.text)
        texts = [form.pop("why"), *(s for field in form["fields"] for s in field.pop("scrambled"))]
        decoded = b" ".join(map(b64decode, texts)).decode("latin-1")
        assert not re.search(r"right|hint|[a-z]{3} [a-z]{3} [a-z]{3} [a-z]{3}", decoded)
        assert load_exercises()[form["name"]].explanation not in source
        # The plain text has only field names, options and the generic hints.
        assert form.keys() == {"name", "needs_code", "fields"}
        for field in form["fields"]:
            assert field.keys() <= {"key", "options", "otherwise", "unreadable"}
            options = [option for option, _ in field.get("options", [])]
            assert options == sorted(options, key=str.casefold)
