"""The base of every explorer: a template, a table of precomputed values and a static image."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from math import isnan
from typing import Any, override

import matplotlib.style
import numpy as np
from jinja2.utils import htmlsafe_json_dumps
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import plots
from ..templates import create_environment

_ENVIRONMENT = create_environment(__package__)
_ENVIRONMENT.globals.update(colours=plots.COLOURS, ink=plots.INK, words=plots.WORDS)


@dataclass(frozen=True, repr=False, eq=False)
class Explorer:
    """An interactive figure, displayed as the last value in a cell or through `display`.

    Attributes
    ----------
    layout : str
        The name of its template.
    fixed : mapping
        The template's context: the values that are independent of the sliders.
    values : mapping
        The formatted values that depend on the sliders. Each array has one axis per slider, of
        length 1 if the value is independent of that slider.
    alt : str
        Alt text that describes the initial state.
    draw_still : callable
        Draws the initial state on a figure, for viewers that do not run scripts.
    """

    layout: str
    fixed: Mapping[str, Any]
    values: Mapping[str, list[Any]]
    alt: str
    draw_still: Callable[[Figure], None]

    @override
    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # JupyterLab runs this MIME type in a trusted notebook. Other viewers ignore it and show
        # the PNG, whereas they would select HTML or application/javascript and then sanitise it.
        return {"text/javascript": self._render_script()}

    def _render_script(self) -> str:
        markup = _ENVIRONMENT.get_template(f"{self.layout}.html.j2").render(self.fixed)
        # The encoder escapes "<", so no class name can close the <script> of an exported page.
        arguments = htmlsafe_json_dumps(
            [re.sub(r"\s+", " ", markup), self.values], separators=(",", ":")
        )
        script = (files(__package__) / "templates" / "explorer.js").read_text(encoding="utf-8")
        return f"{script}\nexplore(element, ...{arguments});"

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        with matplotlib.style.context("metricwise.course", after_reset=True):
            figure = Figure(figsize=(7.8, 3.8))
            self.draw_still(figure)
            note = "A still picture. To move it, run this cell in JupyterLab."
            figure.suptitle(note, size=10, weight="normal", color="0.35")
            return plots.as_png(figure, self.alt)


def format_numbers(numbers: ArrayLike, format_spec: str = ".3f") -> list[Any]:
    """Format `numbers` as nested lists of strings, in the same shape. NaN becomes "undefined"."""
    # Round to 12 digits first, so that processor-dependent low bits cannot change how a tie rounds.
    format_elements = np.vectorize(
        lambda x: "undefined" if isnan(x) else format(float(f"{x:.12g}"), format_spec),
        otypes=[object],
    )
    return list(format_elements(numbers).tolist())


def format_svg_path(y: ArrayLike, x: ArrayLike | None = None) -> str:
    """Format an SVG path through points in the unit square. `x` defaults to even spacing."""
    y = np.asarray(y, dtype=float)
    points = np.column_stack([np.linspace(0, 1, len(y)) if x is None else x, 1 - y])
    coordinates = format_numbers(1000 * points[~np.isnan(points).any(axis=1)], ".0f")
    vertices = [" ".join(point) for point, _ in groupby(coordinates)]
    return "M" + "L".join(vertices) if vertices else ""
