"""Convert an executed lesson to a self-contained HTML page."""

import re
from base64 import b64encode
from html import unescape

from math_core import LatexError, LatexToMathML
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbconvert.preprocessors import CoalesceStreamsPreprocessor
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer
from pygments.lexers.shell import BashLexer

from ...templates import create_environment
from ..lesson_copies import has_tag
from .forms import attach_forms

_LEXERS = {"python": PythonLexer(), "sh": BashLexer()}


class Page:
    """A lesson rendered as static HTML.

    `download` is the notebook that the page offers. A page opened from disk cannot link to a file
    for download, so the link holds the whole notebook, in base64.
    """

    def __init__(self, name: str, lesson: NotebookNode, download: str = "") -> None:
        self.name, self.file_name = name, name.replace(".ipynb", ".html")
        self.title = lesson.cells[0].source.partition("\n")[0].removeprefix("# ")
        self.download = b64encode(download.encode()).decode()
        CoalesceStreamsPreprocessor().preprocess(lesson, {})  # one print can make two outputs
        self.cells = attach_forms([c for c in lesson.cells if not has_tag(c, "notebook-only")])
        for cell in self.cells:
            cell.source = cell.source.replace("Predict before you run.", "Predict before you look.")
        forms = [cell.form for cell in self.cells if "form" in cell]
        self.exercises = [form["name"] for form in forms if form["fields"]]

    def render(self, previous_page: "Page | None" = None, next_page: "Page | None" = None) -> str:
        template = _ENVIRONMENT.get_template("lesson.html.j2")
        return template.render(page=self, previous_page=previous_page, next_page=next_page)


def render_index(pages: list[Page], handouts: bool) -> str:
    """Render the index page, which links to `pages`."""
    return _ENVIRONMENT.get_template("index.html.j2").render(pages=pages, handouts=handouts)


class _Renderer(IPythonRenderer):
    """Jupyter's Markdown, with formulas as MathML, and lesson links rewritten to pages."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^(\w+)\.ipynb", r"\1.html", url), title)

    def block_code(self, code: str, info: str | None = None) -> str:
        # nbconvert's own method calls a function that Pygments 3 deprecates.
        if info not in _LEXERS:
            return super().block_code(code)
        return highlight(code, _LEXERS[info], HtmlFormatter())

    def inline_math(self, body: str, display: bool = False) -> str:
        try:
            return LatexToMathML().convert_with_local_state(body, displaystyle=display)
        except LatexError as error:
            raise ValueError(f"Cannot typeset the formula {body!r}: {error}") from error

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{self.inline_math(body, display=True)}</span>'


def _extract_sections(html: str) -> list[tuple[str, str]]:
    """Return the anchor and the text of each second-level heading."""
    matches = re.findall(r'<h2 id="([^"]+)">(.*?)<a class="anchor-link"', html)
    return [
        (unescape(anchor), unescape(re.sub("<.*?>", "", heading))) for anchor, heading in matches
    ]


_RENDERER = _Renderer(escape=False, anchor_link_text="#")
_ENVIRONMENT = create_environment(__package__)
_ENVIRONMENT.filters["markdown"] = MarkdownWithMath(_RENDERER).render
_ENVIRONMENT.filters["highlight"] = lambda source: _RENDERER.block_code(source, "python")
_ENVIRONMENT.filters["sections"] = _extract_sections
_ENVIRONMENT.globals["get_highlight_css"] = lambda style: "\n".join(
    HtmlFormatter(style=style).get_token_style_defs(".highlight")
)
