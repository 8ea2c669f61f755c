"""The averaging explorer."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from ..metrics.arrays import FloatArray
from ..metrics.counts import FORMULAS
from .explorer import Explorer, format_numbers, format_svg_path
from .slider_positions import SliderPositions, create_positions

type CountArray = NDArray[np.intp]

_PERCENT_POSITIONS = SliderPositions(np.arange(0.0, 101, 10), 0, {0: "0%", 5: "50%", 10: "100%"})


def averaging(matrix: ArrayLike, *, names: Sequence[object], rare: object = None) -> Explorer:
    """Shrink or misclassify a rare class, and watch the macro, weighted and micro F1 diverge.

    One slider rescales the class's row, from one case to the size of the largest class. The other
    reassigns a fraction of its correct predictions to the largest other class.

    Parameters
    ----------
    matrix : square array of counts
        Truth in rows and predictions in columns, as scikit-learn returns it.
    names : sequence of str
        The classes, in the order of the rows.
    rare : str, optional
        The class that the sliders modify. Defaults to the smallest.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> averaging([[12, 5, 3], [10, 66, 4], [2, 8, 190]], names=["urgent", "normal", "spam"])
    Averaging explorer. With 20 cases of urgent, F1 is 0.778 macro, 0.896 weighted, 0.893 micro.
    """
    names = list(names)
    counts = _validate_matrix(matrix, names, rare)
    support = counts.sum(axis=1)
    rare_index = int(support.argmin()) if rare is None else names.index(rare)
    largest_index = max((i for i in range(len(names)) if i != rare_index), key=lambda i: support[i])
    sizes = _create_size_positions(int(support[rare_index]), int(support.max()))

    # One matrix per pair of slider positions: the class size, and the percentage misclassified.
    matrices = np.tile(counts, (len(sizes.values), len(_PERCENT_POSITIONS.values), 1, 1))
    rare_row, percents = counts[rare_index], _PERCENT_POSITIONS.values.astype(int)
    matrices[:, :, rare_index] = [[_rescale_row(rare_row, int(size))] for size in sizes.values]
    error_counts = (matrices[..., rare_index, rare_index] * percents + 50) // 100
    matrices[..., rare_index, rare_index] -= error_counts
    matrices[..., rare_index, largest_index] += error_counts

    tp, actual, predicted = matrices.diagonal(0, -2, -1), matrices.sum(-1), matrices.sum(-2)
    f1 = FORMULAS["f1"](tp, actual - tp, predicted - tp, None)
    averages = {
        "macro": f1.mean(-1),
        "weighted": np.average(f1, -1, weights=actual),
        "micro": tp.sum(-1) / actual.sum(-1),
    }
    y_min = np.floor(10 * min(np.min(list(averages.values())), 0.9) + 1e-9) / 10

    values: dict[str, list[Any]] = {
        "size": format_numbers(sizes.values[:, None], ",.0f"),
        "misclassified": [[f"{percent:.0f}%" for percent in _PERCENT_POSITIONS.values]],
    }
    for i in range(len(names)):
        values[f"f1_{i}"] = format_numbers(f1[..., i])
        values[f"cell_{i}"] = format_numbers(matrices[..., rare_index, i], ",.0f")
    for name, scores in averages.items():
        height = (scores - y_min) / (1 - y_min)
        values[name] = format_numbers(scores)
        values[f"{name}_by_size"] = [[format_svg_path(column) for column in height.T]]
        values[f"{name}_by_misclassified"] = [[format_svg_path(row)] for row in height]
    fixed = {
        "sizes": sizes,
        "percents": _PERCENT_POSITIONS,
        "names": names,
        "rare_index": rare_index,
        "largest_index": largest_index,
        "matrix": format_numbers(counts, ",.0f"),
        "y_min": f"{y_min:g}",
    }
    initial_scores = ", ".join(f"{values[name][sizes.start_index][0]} {name}" for name in averages)
    rare_cases = f"{support[rare_index]:,} cases of {names[rare_index]}"
    alt = f"Averaging explorer. With {rare_cases}, F1 is {initial_scores}."
    initial_averages = {name: scores[sizes.start_index] for name, scores in averages.items()}
    return Explorer("averaging", fixed, values, alt, partial(_draw_static_figure, initial_averages))


def _validate_matrix(matrix: ArrayLike, names: list[object], rare: object) -> CountArray:
    counts = np.asarray(matrix, dtype=float)
    if len(names) < 2 or counts.shape != (len(names), len(names)):
        raise ValueError(
            f"matrix has shape {counts.shape} and names has length {len(names)}. "
            "Pass a square matrix of two or more classes, and a name for each row."
        )
    is_count = np.isfinite(counts) & (counts >= 0) & (counts == counts.round())
    if not is_count.all():
        value = counts[~is_count][0]
        raise ValueError(f"matrix must hold counts, not {value:g}. Pass it without normalising.")
    if not (has_cases := counts.any(axis=1)).all():
        name = names[has_cases.argmin()]
        raise ValueError(f"matrix needs at least one case per class. Drop the class {name!r}.")
    if rare is not None and rare not in names:
        raise ValueError(f"rare={rare!r} is not one of the names, {names}.")
    return counts.astype(np.intp)


def _create_size_positions(actual_size: int, max_size: int) -> SliderPositions:
    """Create positions at round class sizes, about evenly spaced on a log scale."""
    decades = 10 ** np.arange(len(str(max_size)))
    round_sizes = np.outer(decades, [1, 1.5, 2, 3, 5, 7]).astype(int)
    sizes = np.union1d(round_sizes[round_sizes < max_size], [2.0, max_size])
    ticks: dict[float, str] = {size: f"{size:,}" for size in decades[:4].tolist()}
    return create_positions(actual_size, sizes, ticks)


def _rescale_row(row: CountArray, size: int) -> CountArray:
    """Rescale `row` to integer counts that sum to `size`, by the largest remainder method."""
    quotients, remainders = np.divmod(row * size, row.sum())
    quotients[np.argsort(-remainders, kind="stable")[: size - quotients.sum()]] += 1
    return np.asarray(quotients)


def _draw_static_figure(averages: dict[str, FloatArray], figure: Figure) -> None:
    ax = figure.subplots()
    for (name, scores), style in zip(averages.items(), ["-", "-", "--"], strict=True):
        ax.plot(_PERCENT_POSITIONS.values, scores, style, label=name)
    ax.set(xlabel="Right answers of the rare class that become mistakes (%)", ylabel="F1")
    ax.set_title("Three averages of F1, as the rare class is misclassified")
    ax.legend()
