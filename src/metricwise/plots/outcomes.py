"""Figures of cases, coloured by their four outcomes."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike, NDArray

from .palette import COLOURS, INK, WORDS

_MAX_TILES = 2_500
_MAX_DOTS = 100_000
# Measuring every label for the figure's layout would take longer than drawing it.
_TILE_TEXT_STYLE: dict[str, Any] = {"ha": "center", "va": "center", "in_layout": False}


def cases(
    y_true: ArrayLike,
    predictions: Mapping[str, ArrayLike],
    *,
    names: Sequence[str] = ("negative", "positive"),
    ax: Axes | None = None,
) -> Axes:
    """Draw a few cases as columns, with a row of outcomes for each model.

    Parameters
    ----------
    y_true : array of 0 and 1
    predictions : mapping
        Each model's name, and its predictions as 0 and 1.
    names : pair of str
        The display names of classes 0 and 1.
    ax : Axes, optional

    Examples
    --------
    >>> ax = cases([1, 0, 0], {"filter": [1, 1, 0]})
    >>> [text.get_text() for text in ax.texts]
    ['TP', 'FP', 'TN']
    """
    _validate_mark_count(np.size(y_true) * len(predictions), _MAX_TILES)
    ax = ax or plt.subplots(figsize=(7.8, 1.7 + 0.55 * len(predictions)))[1]
    grid = np.array([_classify_outcomes(y_true, y_pred) for y_pred in predictions.values()])
    true_names = [names[label] for label in np.asarray(y_true, dtype=int)]
    _draw_tiles(ax, grid, grid, rows=list(predictions), columns=true_names)
    ax.tick_params(axis="x", labelsize=10)
    ax.set_xlabel("The truth about each case")
    _add_outcome_legend(ax)
    return ax


def label_grid(y_true: pd.DataFrame, y_pred: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw the outcome of every label of a few multilabel cases.

    Parameters
    ----------
    y_true : DataFrame of 0 and 1
        A row for each case, and a column for each label.
    y_pred : array of 0 and 1
        The same shape as `y_true`.
    ax : Axes, optional

    Examples
    --------
    >>> ax = label_grid(pd.DataFrame({"action": [1], "comedy": [1]}), [[1, 0]])
    >>> [text.get_text() for text in ax.texts]
    ['TP', 'FN']
    """
    _validate_mark_count(y_true.size, _MAX_TILES)
    ax = ax or plt.subplots(figsize=(7.2, 1.7 + 0.45 * len(y_true)))[1]
    grid = _classify_outcomes(y_true, y_pred)
    _draw_tiles(ax, grid, grid, rows=list(y_true.index), columns=list(y_true.columns))
    _add_outcome_legend(ax)
    return ax


def outcome_matrix(
    matrix: ArrayLike,
    *,
    names: Sequence[str] = ("negative", "positive"),
    positive: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a confusion matrix with each cell named and coloured by its outcome.

    Parameters
    ----------
    matrix : square array of counts
        Truth in rows and predictions in columns, as scikit-learn returns it.
    names : sequence of str
        The classes, in the order of the rows.
    positive : str, optional
        The positive class, in a one-vs-rest comparison. Defaults to the last name.
    ax : Axes, optional

    Examples
    --------
    >>> ax = outcome_matrix([[5, 1], [2, 3]])
    >>> [text.get_text().split() for text in ax.texts]
    [['TN', '5'], ['FP', '1'], ['FN', '2'], ['TP', '3']]
    """
    counts = np.asarray(matrix)
    _validate_mark_count(counts.size, _MAX_TILES)
    positive = names[-1] if positive is None else positive
    if counts.shape != (len(names), len(names)) or positive not in names:
        raise ValueError(
            f"matrix has shape {counts.shape}, with names={names!r} and positive={positive!r}. "
            "Pass one name for each row of a square matrix, including positive."
        )
    ax = ax or plt.subplots(figsize=(5.6, 3.8))[1]
    is_positive = np.array(names) == positive
    grid = _classify_outcomes(*np.meshgrid(is_positive, is_positive, indexing="ij"))
    texts = np.vectorize("{}\n{:,}".format)(grid, counts)
    _draw_tiles(ax, grid, texts, rows=names, columns=names, font_size=17 if len(names) == 2 else 13)
    ax.set(xlabel="Predicted", ylabel="Truth")
    return ax


def ratio(part: str, rest: str, *, ax: Axes | None = None) -> Axes:
    """Show which cells of the confusion matrix the metric part / (part + rest) uses.

    The numerator, `part`, is outlined.

    Parameters
    ----------
    part, rest : {"TP", "FP", "FN", "TN"}
    ax : Axes, optional

    Examples
    --------
    >>> ratio("TP", "FP").get_xlabel()
    'TP / (TP + FP)'
    """
    ax = ax or plt.subplots(figsize=(2.6, 2.6))[1]
    grid = np.array([["TN", "FP"], ["FN", "TP"]])
    highlighted = np.where(np.isin(grid, [part, rest]), grid, "")
    _draw_tiles(ax, highlighted, grid, rows=["is 0", "is 1"], columns=["said 0", "said 1"])
    [[row, column]] = np.argwhere(grid == part)
    ax.add_patch(Rectangle((column - 0.46, row - 0.46), 0.92, 0.92, fill=False, lw=3))
    ax.set_xlabel(f"{part} / ({part} + {rest})", fontweight="bold")
    return ax


def crowd(*, tp: int, fp: int, fn: int, tn: int, ax: Axes | None = None) -> Axes:
    """Draw one dot per case, coloured by outcome, with the flagged cases first.

    Parameters
    ----------
    tp, fp, fn, tn : int
        The four counts. The figure is legible up to a total of about 1,000.
    ax : Axes, optional

    Examples
    --------
    >>> ax = crowd(tp=9, fp=50, fn=1, tn=940)
    >>> [len(dots.get_offsets()) for dots in ax.collections]
    [9, 1, 50, 940]
    """
    _validate_mark_count(tp + fp + fn + tn, _MAX_DOTS)
    ax = ax or plt.subplots(figsize=(7.8, 4))[1]
    counts = {"TP": tp, "FP": fp, "FN": fn, "TN": tn}
    outcomes = np.repeat(list(counts), list(counts.values()))
    height = max(1, round(np.sqrt(len(outcomes) / 2.5)))
    column, row = np.divmod(np.arange(len(outcomes)), height)
    _draw_dots(ax, column, row, outcomes, s=(160 / height) ** 2, linewidths=0)
    ax.set(xlim=(-1, column.max() + 1), ylim=(height - 0.4, -0.6))
    ax.set_axis_off()
    _add_outcome_legend(ax, outcomes)
    return ax


def scores(
    y_true: ArrayLike,
    y_score: ArrayLike,
    threshold: float,
    *,
    names: Sequence[str] = ("negative", "positive"),
    ax: Axes | None = None,
) -> Axes:
    """Draw the cases along the score axis, one row per class, split by a threshold.

    Parameters
    ----------
    y_true : array of 0 and 1
    y_score : array of float
    threshold : float
        A case is flagged when its score is at or above this value.
    names : pair of str
        The display names of classes 0 and 1.
    ax : Axes, optional

    Examples
    --------
    >>> ax = scores([0, 1, 1], [0.2, 0.4, 0.9], 0.4)
    >>> ax.figure.legends[0].get_texts()[0].get_text()
    'Found (TP): 2'
    """
    _validate_mark_count(np.size(y_true), _MAX_DOTS)
    outcomes = _classify_outcomes(y_true, _validate_scores(y_score) >= threshold)
    ax = ax or plt.subplots(figsize=(7.8, 3.2))[1]
    is_small_sample = len(outcomes) <= 30
    jitter = 0 if is_small_sample else np.random.default_rng(0).uniform(-0.35, 0.35, len(outcomes))
    size, edge_width = (260, 0.8) if is_small_sample else (22, 0.25)
    y = np.asarray(y_true, dtype=float) + jitter
    _draw_dots(ax, y_score, y, outcomes, s=size, edgecolors="0.3", linewidths=edge_width, zorder=2)
    ax.axvline(threshold, color="black", linewidth=1.5, zorder=1)
    ax.text(threshold, 1.72, f"threshold {threshold:.3g}", ha="center", backgroundcolor="white")
    ax.set(xlabel="Score", ylabel="Truth", ylim=(-0.5, 1.95))
    ax.set_yticks([0, 1], names)
    _add_outcome_legend(ax, outcomes)
    return ax


def pairs(y_true: ArrayLike, y_score: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw every positive-negative pair as a tile, shaded when the positive scores higher.

    The shaded region is the area under the ROC curve. A tie is half shaded.

    Parameters
    ----------
    y_true : array of 0 and 1
    y_score : array of float
    ax : Axes, optional

    Examples
    --------
    >>> pairs([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.4]).collections[0].get_array().tolist()
    [[1.0, 1.0], [0.0, 0.5]]
    """
    is_positive = _validate_labels(y_true, "y_true")
    values = _validate_scores(y_score).astype(float)
    positives, negatives = np.sort(values[is_positive])[::-1], np.sort(values[~is_positive])[::-1]
    _validate_mark_count(len(positives) * len(negatives), _MAX_TILES)
    ax = ax or plt.subplots(figsize=(5, 4.2))[1]
    credit = (np.sign(positives[:, None] - negatives) + 1) / 2
    ax.pcolormesh(credit, cmap="Purples", vmin=-0.08, vmax=2.2, edgecolors="white", linewidth=2)
    for (row, column), pair_credit in np.ndenumerate(credit):
        symbol = {1: "✓", 0.5: "=", 0: "✗"}[pair_credit]
        ax.text(column + 0.5, row + 0.5, symbol, fontsize=15, **_TILE_TEXT_STYLE)
    ax.set_xticks(np.arange(len(negatives)) + 0.5, [f"{value:g}" for value in negatives])
    ax.set_yticks(np.arange(len(positives)) + 0.5, [f"{value:g}" for value in positives])
    ax.set(xlabel="Score of the negative case", ylabel="Score of the positive case")
    return ax


def _validate_mark_count(mark_count: int, max_count: int) -> None:
    if mark_count > max_count:
        raise ValueError(
            f"This figure would have {mark_count:,} marks, and the limit is {max_count:,}. "
            "Pass a sample of the rows, or use explorers.threshold, which has no limit."
        )


def _validate_labels(labels: ArrayLike, name: str) -> NDArray[np.bool_]:
    if not (is_binary := np.isin(labels, [0, 1])).all():
        raise ValueError(
            f"{name} contains {np.asarray(labels)[~is_binary].item(0)!r}, but figures take "
            f'labels as 0 and 1. Convert it first, as in {name} == "spam".'
        )
    return np.asarray(labels, dtype=bool)


def _validate_scores(y_score: ArrayLike) -> NDArray[Any]:
    if pd.isna(scores := np.asarray(y_score)).any():
        raise ValueError("y_score has missing values. Drop those rows, or give them a score.")
    return scores


def _classify_outcomes(y_true: ArrayLike, y_pred: ArrayLike) -> NDArray[np.str_]:
    names = np.array(["TN", "FP", "FN", "TP"])
    indices = 2 * _validate_labels(y_true, "y_true") + _validate_labels(y_pred, "y_pred")
    return np.asarray(names[indices])


def _draw_dots(
    ax: Axes, x: ArrayLike, y: ArrayLike, outcomes: NDArray[np.str_], **style: Any
) -> None:
    # Matplotlib draws dots of one colour many times faster than dots with a colour each.
    for outcome, colour in COLOURS.items():
        mask = outcomes == outcome
        ax.scatter(np.asarray(x)[mask], np.asarray(y)[mask], color=colour, **style)


def _draw_tiles(
    ax: Axes,
    outcomes: NDArray[np.str_],
    texts: NDArray[np.str_],
    *,
    rows: Sequence[str],
    columns: Sequence[str],
    font_size: int = 13,
) -> None:
    """Draw a grid of labelled tiles. A tile with no outcome is greyed out."""
    for (row, column), outcome in np.ndenumerate(outcomes):
        fill_colour, text_colour = COLOURS.get(outcome, "0.96"), INK.get(outcome, "0.42")
        ax.add_artist(Rectangle((column - 0.5, row - 0.5), 1, 1, fc=fill_colour, ec="white", lw=3))
        text = texts.item(row, column)
        ax.text(column, row, text, color=text_colour, size=font_size, **_TILE_TEXT_STYLE)
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    ax.set_xticks(range(len(columns)), columns)
    ax.set_yticks(range(len(rows)), rows)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _add_outcome_legend(ax: Axes, outcomes: NDArray[np.str_] | None = None) -> None:
    labels = [
        f"{WORDS[name]} ({name})" + ("" if outcomes is None else f": {np.sum(outcomes == name):,}")
        for name in COLOURS
    ]
    handles = [
        Line2D([], [], marker="o", ms=10, ls="", color=colour) for colour in COLOURS.values()
    ]
    ax.figure.legend(
        handles, labels, loc="outside lower center", ncols=4, handletextpad=0.1, columnspacing=0.8
    )
