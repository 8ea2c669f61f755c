"""The base rate explorer."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from numbers import Real

import numpy as np
from matplotlib.figure import Figure

from .. import plots
from ..metrics.counts import FORMULAS
from .explorer import Explorer, format_numbers, format_svg_path
from .slider_positions import SliderPositions, create_positions

_POPULATION, _COLUMN_COUNT = 1000, 50
_ROW_COUNT = _POPULATION // _COLUMN_COUNT + 1  # Each of the two groups starts a new row.
_STEPS_PER_DECADE = 20


def base_rate(
    sensitivity: float,
    specificity: float,
    *,
    prevalence: float = 0.01,
    names: Sequence[str] = ("well", "sick"),
) -> Explorer:
    """Move the prevalence under a fixed test, and watch 1,000 people sort into the four outcomes.

    The counts are rounded to integers, and the metrics are computed from those counts, so that a
    reader can verify them.

    Parameters
    ----------
    sensitivity, specificity : float
        The fraction of positives that the test flags, and of negatives that it passes.
    prevalence : float, default 0.01
        The initial fraction of positives. The slider ranges from 0.1% to 89%.
    names : pair of str
        Adjectives for the negative and the positive people.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> base_rate(0.9, 0.9)
    Base rate explorer. Of 1,000 people, 10 are sick. The test flags 9 of them, and 99 others.
    """
    rates = {"sensitivity": sensitivity, "specificity": specificity, "prevalence": prevalence}
    for name, rate in rates.items():
        if not isinstance(rate, Real) or not 0 <= rate <= 1:
            raise ValueError(f"{name}={rate!r} is not between 0 and 1. For 90%, pass 0.9.")
    positions = _create_prevalence_positions(prevalence)
    counts_by_position = [
        _compute_counts(rate, sensitivity, specificity) for rate in positions.values
    ]
    tp, fp, fn, tn = np.array([list(counts.values()) for counts in counts_by_position]).T
    with np.errstate(invalid="ignore"):  # Precision is undefined if no case is flagged.
        precision = FORMULAS["precision"](tp, fn, fp, tn)
        # The negative predictive value is the precision of the other class.
        npv = FORMULAS["precision"](tn, fp, fn, tp)
    layouts = [_compute_layout(**counts) for counts in counts_by_position]

    values = {
        "prevalence": [f"{rate}%" for rate in format_numbers(100 * positions.values, ".3g")],
        "precision": format_numbers(precision),
        "npv": format_numbers(npv),
        "accuracy": format_numbers(FORMULAS["accuracy"](tp, fn, fp, tn)),
        **{name: [layout[name] for layout in layouts] for name in layouts[0]},
    }
    fixed = {
        "positions": positions,
        "names": names,
        "test": format_numbers([100 * sensitivity, 100 * specificity], ".3g"),
        "precision": format_svg_path(precision),
        "npv": format_svg_path(npv),
    }
    initial = counts_by_position[positions.start_index]
    alt = (
        f"Base rate explorer. Of {_POPULATION:,} people, {initial['tp'] + initial['fn']:,} "
        f"are {names[1]}. The test flags {initial['tp']:,} of them, and {initial['fp']:,} others."
    )
    initial_prevalence = values["prevalence"][positions.start_index]
    title = f"{_POPULATION:,} people at a prevalence of {initial_prevalence}"
    return Explorer("base_rate", fixed, values, alt, partial(_draw_static_figure, initial, title))


def _create_prevalence_positions(start: float) -> SliderPositions:
    """Create positions at whole numbers of people, log-spaced to resolve low prevalences."""
    grid = np.logspace(0, 3, 3 * _STEPS_PER_DECADE, endpoint=False)
    grid = np.unique(np.array(format_numbers(grid, ".2g"), dtype=float).round()) / _POPULATION
    return create_positions(start, grid, {0.001: "0.1%", 0.01: "1%", 0.1: "10%", 0.5: "50%"})


def _compute_counts(prevalence: float, sensitivity: float, specificity: float) -> dict[str, int]:
    """Compute the four counts, rounded so that they always sum to the population size."""
    positives = round(_POPULATION * prevalence)
    tp, tn = round(positives * sensitivity), round((_POPULATION - positives) * specificity)
    return {"tp": tp, "fp": _POPULATION - positives - tn, "fn": positives - tp, "tn": tn}


def _compute_layout(tp: int, fp: int, fn: int, tn: int) -> dict[str, str]:
    """Return the formatted counts and the SVG geometry of the flagged and passed groups."""
    flagged_row_count = max(1, ceil((tp + fp) / _COLUMN_COUNT))
    counts = {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "flagged": tp + fp, "passed": fn + tn}
    return {
        **{name: f"{count:,}" for name, count in counts.items()},
        "flagged_box": f"0 0 {_COLUMN_COUNT * 10} {flagged_row_count * 14}",
        "passed_box": f"0 0 {_COLUMN_COUNT * 10} {(_ROW_COUNT - flagged_row_count) * 14}",
        "tp_shape": _format_outline(0, tp),
        "fp_shape": _format_outline(tp, tp + fp),
        "fn_shape": _format_outline(0, fn),
        "tn_shape": _format_outline(fn, fn + tn),
    }


def _format_outline(start: int, stop: int) -> str:
    """Format an SVG path around grid cells `start` to `stop` - 1. Each cell is a unit square."""
    (top, left), (bottom, right) = divmod(start, _COLUMN_COUNT), divmod(stop, _COLUMN_COUNT)
    return f"M{left} {top}H{_COLUMN_COUNT}V{bottom}H{right}v1H0V{top + 1}H{left}z"


def _draw_static_figure(counts: dict[str, int], title: str, figure: Figure) -> None:
    plots.crowd(**counts, ax=figure.subplots()).set_title(title)
