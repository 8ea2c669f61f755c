"""Figures that scikit-learn lacks. All of them give the four outcomes the same colours."""

from .comparisons import bars, intervals
from .outcomes import cases, crowd, label_grid, outcome_matrix, pairs, ratio, scores
from .palette import BASELINE, COLOURS, INK, WORDS
from .rendering import as_png, show

__all__ = [
    "BASELINE",
    "COLOURS",
    "INK",
    "WORDS",
    "as_png",
    "bars",
    "cases",
    "crowd",
    "intervals",
    "label_grid",
    "outcome_matrix",
    "pairs",
    "ratio",
    "scores",
    "show",
]
