"""The threshold explorer."""

import re
from collections.abc import Hashable, Sequence
from functools import partial
from itertools import count
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from .. import plots
from ..metrics.arrays import BoolArray, FloatArray
from ..metrics.counts import FORMULAS
from ..metrics.curves import get_threshold_rows
from ..metrics.thresholds import threshold_table
from ..metrics.validation import check_threshold, validate_binary_inputs
from .explorer import Explorer, format_numbers, format_svg_path
from .slider_positions import SliderPositions, create_threshold_positions

_MAX_DOTS = 60
_DOT_WIDTH = 0.03  # as a fraction of the axis length
_COUNT_COLUMNS = ["tp", "fp", "fn", "tn"]
_DRAWABLE_NAME_PATTERN = re.compile(r"[\w -]{1,10}", re.ASCII)


def threshold(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    positive: Hashable = None,
    names: Sequence[object] = ("negative", "positive"),
    threshold: float | None = None,
    false_alarm_cost: float | None = None,
    miss_cost: float | None = None,
    counts_only: bool = False,
    sample_weight: ArrayLike | None = None,
) -> Explorer:
    """Move a threshold, and watch the cases, the matrix, the metrics and both curves follow.

    The slider has about 100 round thresholds, and the counts at each are exact. The curves connect
    those points. If uniform steps would merge too many distinct scores, the axis is stretched.

    Parameters
    ----------
    y_true : array-like
        The true label of each row.
    y_score : array-like
        Scores on any scale. A case is flagged when its score is at or above the threshold.
    positive : label, optional
        The label of interest. It may be left out for 0/1 or boolean labels.
    names : pair of str
        The display names of the negative and the positive class.
    threshold : float, optional
        The initial threshold. Defaults to 0.5 for scores within [0, 1], otherwise the midpoint.
    false_alarm_cost, miss_cost : float, optional
        The cost of one false positive and of one false negative. Pass both to show the total cost.
    counts_only : bool, default False
        Embed only the counts between thresholds, and no row-level data. Otherwise up to 60 cases
        are drawn as one dot each.
    sample_weight : array-like, optional
        The number of cases that each row represents. The counts are then weighted.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> threshold([1, 0, 1, 0], [0.9, 0.6, 0.6, 0.2], false_alarm_cost=1, miss_cost=5)
    Threshold explorer. At 0.5: 2 found, 0 missed, 1 falsely flagged and 1 rightly passed.
    """
    is_positive, (scores,) = validate_binary_inputs(y_true, positive, y_score=y_score)
    check_threshold(threshold)
    _validate_options(names, false_alarm_cost, miss_cost)
    # As in `evaluate`, float32 scores are compared as float32, so that 0.7 reaches 0.7.
    if np.asarray(y_score).dtype == np.float32:
        scores = scores.astype(np.float32)
    positives, negatives = (np.sort(scores.compress(mask)) for mask in (is_positive, ~is_positive))
    positions = create_threshold_positions(positives, negatives, threshold)
    thresholds = positions.values.astype(scores.dtype)
    table = _count_outcomes(is_positive, scores, thresholds, sample_weight)
    class_sizes = table[["fp", "tp"]].to_numpy()[0]  # The lowest threshold flags every case.
    use_dots = len(scores) <= _MAX_DOTS and not counts_only and sample_weight is None

    values = {"threshold": positions.format_labels()}
    for name in *_COUNT_COLUMNS, "flagged", "passed":
        values[name] = format_numbers(table[name], ",.0f")
    for name in "precision", "recall", "fpr", "f1", "accuracy":
        values[name] = format_numbers(table[name])
    prevalence = class_sizes[1] / class_sizes.sum()
    fixed: dict[str, Any] = {
        "positions": positions,
        "names": list(names),
        "use_dots": use_dots,
        "marks": [
            _compute_dot_layout(group, thresholds) if use_dots else _format_bar_path(table[flagged])
            for group, flagged in ((negatives, "fp"), (positives, "tp"))
        ],
        "class_sizes": format_numbers(class_sizes, ",.0f"),
        "roc": {
            "model": format_svg_path(table["recall"], table["fpr"]),
            "guess": format_svg_path([0, 1]),
        },
        "precision_recall": {
            "model": _format_step_path(table),
            "guess": format_svg_path([prevalence] * 2),
        },
        "cost": None,
    }
    if false_alarm_cost is not None and miss_cost is not None:
        cost = table["fp"] * float(false_alarm_cost) + table["fn"] * float(miss_cost)
        # Clip the y axis: the cost of flagging every case can dwarf the variation near the minimum.
        y_max = min(cost.max(), 4 * min(cost.iloc[0], cost.iloc[-1]) or np.inf)
        height = cost / (y_max or 1)
        values["cost"] = format_numbers(cost, ",.12g")
        values["cost_height"] = format_numbers(height.clip(upper=1))
        fixed["cost"] = {
            "line": format_svg_path(height),
            "unit_costs": format_numbers([false_alarm_cost, miss_cost], ",.12g"),
            "is_clipped": y_max < cost.max(),
        }

    initial = {name: column[positions.start_index] for name, column in values.items()}
    alt = (
        "Threshold explorer. At {threshold}: {tp} found, {fn} missed, {fp} falsely flagged "
        "and {tn} rightly passed."
    ).format_map(initial)
    draw_still = partial(_draw_static_figure, table, positions, list(map(str, names)), use_dots)
    return Explorer("threshold", fixed, values, alt, draw_still)


def _validate_options(names: Sequence[object], *costs: Any) -> None:
    if isinstance(names, str) or len(names) != 2:
        raise ValueError(f"names={names!r} is not a pair. Pass (negative_name, positive_name).")
    if any(cost is not None for cost in costs) and not all(
        isinstance(cost, Real) and 0 <= float(cost) < np.inf for cost in costs
    ):
        raise ValueError(
            f"Invalid false_alarm_cost={costs[0]!r}, miss_cost={costs[1]!r}. "
            "Give both, as finite numbers of 0 or more."
        )


def _count_outcomes(
    is_positive: BoolArray, scores: FloatArray, thresholds: FloatArray, weights: ArrayLike | None
) -> pd.DataFrame:
    """Return `threshold_table` with a row per threshold, ascending, including empty bins."""
    bin_indices = thresholds.searchsorted(scores, "right") - 1
    binned_table = threshold_table(is_positive, bin_indices, sample_weight=weights)
    table = get_threshold_rows(binned_table, np.arange(len(thresholds)))
    tp, fp, fn, tn = (table[name] for name in _COUNT_COLUMNS)
    accuracy = FORMULAS["accuracy"](tp, fn, fp, tn)
    return table.assign(flagged=tp + fp, passed=fn + tn, accuracy=accuracy).reset_index(drop=True)


def _compute_dot_layout(scores: FloatArray, thresholds: FloatArray) -> list[tuple[int, str, str]]:
    """Return each case's (bin index, x, y). Dots that would overlap are stacked vertically."""
    x_values = np.interp(scores, thresholds, np.linspace(0, 1, len(thresholds))).round(3)
    levels: list[int] = []
    for x in x_values:
        occupied = {
            level for level, x0 in zip(levels, x_values, strict=False) if x - x0 < _DOT_WIDTH
        }
        levels.append(next(k for n in count() for k in (n, -n) if k not in occupied))
    used_levels = np.unique(levels)
    y_values = (used_levels.searchsorted(levels) + 0.5) / max(len(used_levels), 1)
    bin_indices = thresholds.searchsorted(scores, "right") - 1
    return list(
        zip(bin_indices.tolist(), format_numbers(x_values), format_numbers(y_values), strict=True)
    )


def _format_bar_path(flagged: "pd.Series[int]") -> str:
    """Format an SVG path with one bar for the number of cases in each bin."""
    heights = _scale_bar_heights(-np.diff(flagged))
    return "".join(f"M{step} 0v-{heights[step]}h.86V0" for step in np.flatnonzero(heights))


def _scale_bar_heights(counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """Scale `counts` to percentages of the maximum. A nonzero count gets at least 3%."""
    return np.where(counts, np.maximum(3, 100 * counts // (counts.max() or 1)), 0).astype(int)


def _format_step_path(table: pd.DataFrame) -> str:
    """Format precision against recall as steps: no threshold attains an interpolated point."""
    return format_svg_path(np.repeat(table["precision"], 2)[:-1], np.repeat(table["recall"], 2)[1:])


def _draw_static_figure(
    table: pd.DataFrame,
    positions: SliderPositions,
    names: list[str],
    use_dots: bool,
    figure: Figure,
) -> None:
    # Matplotlib lacks glyphs for many scripts and parses "$" as maths, so draw only ASCII names.
    if names[0] == names[1] or not all(map(_DRAWABLE_NAME_PATTERN.fullmatch, names)):
        names = ["negative", "positive"]
    axes = figure.subplot_mosaic(
        [["TP", "matrix"], ["FP", "matrix"]], width_ratios=[3, 2], gridspec_kw={"wspace": 0.08}
    )
    for name, flagged, passed in (names[1], "TP", "FN"), (names[0], "FP", "TN"):
        ax, counts = axes[flagged], -np.diff(table[flagged.lower()])
        steps = np.arange(len(counts))
        is_flagged = steps >= positions.start_index
        if use_dots:
            colours = np.where(is_flagged, plots.COLOURS[flagged], plots.COLOURS[passed])
            levels = [level for case_count in counts for level in range(case_count)]
            ax.scatter(steps.repeat(counts), levels, 130, colours.repeat(counts), edgecolors="0.3")
            ax.set(yticks=[], ylim=(-1, max(counts.max(), 1)))
        else:
            heights = _scale_bar_heights(counts)
            for outcome, mask in (passed, ~is_flagged), (flagged, is_flagged):
                ax.stairs(heights * mask, fill=True, color=plots.COLOURS[outcome])
            ax.set_yticks([0, 100], ["0", f"{counts.max():,.0f}"])
        ax.axvline(positions.start_index, color="black", linewidth=1.5)
        ax.set_xticks(list(positions.ticks), list(positions.ticks.values()))
        ax.set(ylabel=name, xlim=(-0.03 * len(counts), 1.03 * len(counts)))
    figure.align_ylabels([axes["TP"], axes["FP"]])
    axes["FP"].set_xlabel("Score, on a stretched axis" if positions.is_stretched else "Score")
    axes["TP"].set_title(f"Flagged from {positions.format_labels()[positions.start_index]} upwards")
    tp, fp, fn, tn = table[_COUNT_COLUMNS].iloc[positions.start_index].round().astype(int)
    plots.outcome_matrix([[tn, fp], [fn, tp]], names=names, ax=axes["matrix"])
