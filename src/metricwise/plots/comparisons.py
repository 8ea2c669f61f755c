"""Figures that display a table of metrics."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .palette import BASELINE

# Plain grey and the second model's green look alike to a deuteranope.
_BASELINE_BAR_STYLE: dict[str, Any] = {"facecolor": "0.93", "edgecolor": "0.45", "hatch": "//"}


def bars(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw a group of labelled bars for each row of a table, with a colour for each column.

    Parameters
    ----------
    table : DataFrame
        Metrics in rows and models in columns. NaN is labelled "undefined", and a column with
        "baseline" in its name is hatched.
    ax : Axes, optional

    Examples
    --------
    >>> ax = bars(pd.DataFrame({"tree": [0.5, None]}, index=["recall", "precision"]))
    >>> [text.get_text() for text in ax.texts]
    ['0.50', 'undefined']
    """
    ax = ax or plt.subplots(figsize=(7.8, 4.2))[1]
    width = 0.8 / table.shape[1]
    for index, (name, values) in enumerate(table.items()):
        x = np.arange(len(table)) - 0.4 + width * (index + 0.5)
        style = _BASELINE_BAR_STYLE if _is_baseline(name) else {}
        container = ax.bar(x, values.fillna(0), 0.92 * width, label=str(name), **style)
        labels = ["undefined" if pd.isna(value) else f"{value:.2f}" for value in values]
        ax.bar_label(container, labels, padding=2, fontsize=10)
    ax.set_xticks(range(len(table)), table.index)
    ax.margins(y=0.1)
    ax.figure.legend(loc="outside lower center", ncols=table.shape[1])
    return ax


def intervals(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Draw each row's estimate with its interval, and its baseline if it has one.

    Parameters
    ----------
    table : DataFrame
        Rows from `evaluate`, `evaluate_classes` or `compare`. The baseline of a difference is 0.
    ax : Axes, optional

    Examples
    --------
    >>> table = pd.DataFrame({"estimate": [0.8], "low": [0.7], "high": [0.85]}, index=["recall"])
    >>> intervals(table).collections[0].get_segments()[0][:, 0].tolist()
    [0.7, 0.85]
    """
    ax = ax or plt.subplots(figsize=(7.8, 1.9 + 0.36 * len(table)))[1]
    y_values = np.arange(len(table))
    is_paired = "difference" in table
    colours = ["0.45" if _is_baseline(name) else "C0" for name in table.index]
    # A pale band under a thin mark remains visible however short the interval is.
    ax.hlines(
        y_values, table["low"], table["high"], colours, linewidth=11, alpha=0.4, label="interval"
    )
    estimates = table["difference" if is_paired else "estimate"]
    ax.scatter(estimates, y_values, 220, colours, marker="|", linewidths=2, label="estimate")
    if is_paired:
        ax.axvline(0, **BASELINE, label="no difference")
    elif "baseline" in table:
        ax.plot(table["baseline"], y_values, "x", color="0.45", ms=8, mew=2, label="baseline")
    ax.set_yticks(y_values, table.index)
    ax.set_ylim(len(table) - 0.5, -0.5)
    ax.grid(axis="x")
    ax.figure.legend(loc="outside lower center", ncols=3)
    return ax


def _is_baseline(name: object) -> bool:
    return "baseline" in str(name).lower()
