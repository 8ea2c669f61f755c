"""How each cell type is rendered on a page."""

from html import escape

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell
from support.pages import make_display_cell, make_stream_cell, render_page

MARKUP_TEXT = "<b>$a$ and $$b$$</b> & {{ c }} www.example.org"


def parse_page(*cells, **options):
    return BeautifulSoup(render_page(*cells, **options), "html.parser")


def test_formulas_become_mathml_except_in_code_or_when_escaped():
    main = parse_page(
        new_markdown_cell(r"$x < 1$ costs \$2 or \$3, `$y$`" "\n\n$$\\frac{a}{b}$$")
    ).main
    inline, display = main.find_all("math")
    assert inline.text == "x<1"
    assert display["display"] == "block"
    assert [part.text for part in display.mfrac] == ["a", "b"]
    assert "costs $2 or $3, $y$" in main.text


def test_invalid_formula_is_named_in_error():
    with pytest.raises(ValueError, match="nosuch"):
        parse_page(new_markdown_cell(r"$\nosuch{x}$"))


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell(f"# {MARKUP_TEXT}"),
        make_display_cell({"text/plain": MARKUP_TEXT}),
        make_display_cell({"text/html": f"<p>{escape(MARKUP_TEXT)}</p>"}),
        make_stream_cell(MARKUP_TEXT),
    ],
    ids=["code", "text", "html", "printed"],
)
def test_markup_in_code_and_outputs_is_escaped(cell):
    main = parse_page(cell).main
    assert MARKUP_TEXT in main.text
    assert not main.select("b, math, a:not(.anchor-link)")


def test_markup_in_title_is_escaped():
    assert parse_page(title="</title>" + MARKUP_TEXT).title.text == "</title>" + MARKUP_TEXT


def test_consecutive_stream_outputs_are_merged():
    assert [pre.text for pre in parse_page(make_stream_cell("Half ", "a line.")).select("pre")] == [
        "Half a line."
    ]


def test_figure_keeps_alt_text_and_width():
    attributes = {"alt": f'"{MARKUP_TEXT}"', "width": 300}
    image = parse_page(
        make_display_cell({"image/png": "AAAA", "text/plain": "x"}, **{"image/png": attributes})
    ).img
    assert image.attrs == {"src": "data:image/png;base64,AAAA", **attributes, "width": "300"}


def test_lesson_links_are_rewritten_to_pages():
    cell = new_markdown_cell("[a](a.ipynb#Top) [b](https://example.org/b.ipynb)")
    links = [link["href"] for link in parse_page(cell).select("main p a")]
    assert links == ["a.html#Top", "https://example.org/b.ipynb"]


def test_outline_links_to_each_section():
    soup = parse_page(new_markdown_cell("## `a` < b & c\n### Exercise\n## It's $q$"))
    links = soup.select(".outline a")
    assert [link.text for link in links] == ["a < b & c", "It's q"]
    assert [link["href"] for link in links] == [f"#{h2['id']}" for h2 in soup.select("h2")]
