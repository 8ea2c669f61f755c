"""Check that the glossary lists exactly the terms that the lessons define in bold."""

import re

import nbformat
import pytest
from support.course import GLOSSARY, LESSONS, read_lesson


def extract_defined_terms(number):
    """Return a lesson's bold terms. Bold text that ends in "." or ":" is a label, not a term."""
    cells = [
        cell.source
        for cell in read_lesson(number).cells
        if cell.cell_type == "markdown"
        and not {"solution", "instructor", "sheet"} & set(cell.metadata.get("tags", []))
    ]
    prose = " ".join(re.sub(r"```.*?```", "", "\n".join(cells), flags=re.DOTALL).split())
    return {text.casefold() for text in re.findall(r"\*\*(.+?)\*\*", prose) if text[-1] not in ".:"}


def split_sections(number):
    """Return a lesson's Markdown by section, keyed by Jupyter's anchor for each `##` heading."""
    prose = "\n".join(
        cell.source for cell in read_lesson(number).cells if cell.cell_type == "markdown"
    )
    parts = re.split(r"^## (.+)", prose, flags=re.MULTILINE)
    anchors = ["", *(heading.replace("`", "").replace(" ", "-") for heading in parts[1::2])]
    return {
        anchor: " ".join(text.split()).casefold()
        for anchor, text in zip(anchors, parts[::2], strict=True)
    }


def read_glossary():
    return nbformat.read(GLOSSARY, as_version=4)


def parse_entries():
    """Yield each entry's term, its synonyms, and the number of the lesson that it links to."""
    for cell in read_glossary().cells[1:]:
        for paragraph in cell.source.split("\n\n")[1:]:
            pattern = r"\*\*(.+?)\*\*(?: \(also: (.+?)\))?\. .+\. \[lesson (\d\d)\]\(\3_.+\)"
            term, synonyms, number = re.fullmatch(
                pattern, " ".join(paragraph.split()).casefold()
            ).groups("")
            yield term, synonyms.split(", "), number


@pytest.mark.parametrize("number", LESSONS[1:])
def test_defined_terms_have_glossary_entries(number):
    glossary_terms = {name for term, synonyms, _ in parse_entries() for name in [term, *synonyms]}
    assert extract_defined_terms(number) - glossary_terms == set()


def test_entries_link_to_first_defining_lesson():
    first_lesson_by_term = {
        term: number for number in reversed(LESSONS[1:]) for term in extract_defined_terms(number)
    }
    assert [
        term for term, _, number in parse_entries() if first_lesson_by_term.get(term) != number
    ] == []


def test_entries_link_to_defining_section():
    text = " ".join(" ".join(cell.source for cell in read_glossary().cells[1:]).split())
    links = re.findall(r"\*\*(.+?)\*\*.*?\[Lesson (\d\d)\]\([\w.]+#?(\S*)\)", text)
    assert len(links) == len(list(parse_entries()))
    for term, number, anchor in links:
        assert f"**{term}**".casefold() in split_sections(number)[anchor], term
        assert "%" not in anchor, term  # JupyterLab ignores links to percent-encoded anchors.


def test_entries_are_sorted_and_unique():
    terms = [term for term, _, _ in parse_entries()]
    assert terms == sorted(set(terms))


@pytest.mark.parametrize("number", LESSONS)
def test_lesson_links_to_glossary(number):
    assert f"]({GLOSSARY.name})" in read_lesson(number).cells[0].source


@pytest.mark.parametrize("number", LESSONS)
def test_lesson_has_no_informal_synonyms(number):
    text = " ".join(" ".join(cell.source for cell in read_lesson(number).cells).split())
    informal_pattern = r"(?i)\b(?:honest|dealt?|deals|dear|timid|spoilt|cuts? at)\b"
    assert re.findall(informal_pattern, text) == []
