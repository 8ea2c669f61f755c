"""The lines of a report's figures. The template chart.svg.j2 draws them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from ...metrics import curves
from .calibration import get_axis_limit
from .formatting import format_number
from .results import Results


@dataclass
class Chart:
    """A line for each model, and grey reference lines. A line is its x and its y values."""

    x_label: str
    y_label: str
    lines: dict[str, tuple[Any, Any]]
    references: dict[str, tuple[Any, Any]]
    x_max: float = 1
    y_range: tuple[float, float] = 0, 1
    intervals: list[Any] = field(default_factory=list)  # x, low and high, for the first model

    def scale_points(self, x: Any, y: Any) -> list[list[float]]:
        """Return coordinates in a square of 100 by 100, from its top left corner."""
        low, high = self.y_range
        points = np.column_stack([np.divide(x, self.x_max), np.subtract(high, y) / (high - low)])
        return list((100 * points[np.isfinite(points).all(axis=1)]).round(1).tolist())

    def compute_ticks(self, low: float, high: float) -> dict[str, float]:
        """Return round values on an axis, each with its position in percent."""
        values = np.round(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high), 12) + 0
        return {
            format_number(v): 100 * (v - low) / (high - low) for v in values if low <= v <= high
        }


def build_ranking_charts(results: Results, full_tables: dict[str, pd.DataFrame]) -> dict[str, Any]:
    """Build the ROC, precision-recall and gains curves."""
    tables = {name: curves.downsample_table(table) for name, table in full_tables.items()}
    all_flagged = tables[results.primary_model].iloc[-1]
    prevalence, row_count = all_flagged["precision"], all_flagged["tp"] + all_flagged["fp"]
    diagonal, recall_label = {"no skill": ([0, 1], [0, 1])}, "Recall: positives found"
    roc = {name: (t["fpr"], t["recall"]) for name, t in tables.items()}
    gains = {name: ((t["tp"] + t["fp"]) / row_count, t["recall"]) for name, t in tables.items()}
    # In steps, since a slope would promise what no threshold gives.
    steps = {
        name: (np.repeat(t["recall"], 2)[:-1], np.repeat(t["precision"].bfill(), 2)[1:])
        for name, t in tables.items()
    }
    no_skill = {"no skill": ([0, 1], [prevalence] * 2)}
    return {
        "roc": Chart("False positive rate: negatives flagged", recall_label, roc, diagonal),
        "precision": Chart(recall_label, "Precision: flags that are right", steps, no_skill),
        "gains": Chart("Share of rows, highest scores first", recall_label, gains, diagonal),
        "top_fifth": float(np.interp(0.2, *gains[results.primary_model])),
    }


def build_calibration_chart(results: Results) -> Chart:
    limit, tables = get_axis_limit(results), {n: t for n, (_, t) in results.calibration.items()}
    lines = {name: (bins["forecast"], bins["observed"]) for name, bins in tables.items()}
    bars = next(iter(tables.values()))[["forecast", "low", "high"]].to_numpy().tolist()
    labels = "Predicted probability", "Share that were positive"
    return Chart(*labels, lines, {"perfect": ([0, limit], [0, limit])}, limit, (0, limit), bars)


def build_decision_chart(results: Results, full_tables: dict[str, pd.DataFrame]) -> Chart:
    """Plot the net benefit, up to the threshold at which few positives are still found."""
    tables = {name: full_tables[name] for name in results.calibration}
    first = next(iter(tables.values()))
    prevalence = float(first["precision"].iloc[-1])
    limit = min(max(first["threshold"][first["recall"] >= 0.05].iloc[0], 2 * prevalence), 0.95)
    thresholds, all_flagged = np.linspace(0, limit, 96), pd.DataFrame(first.iloc[-1:])
    lines = {
        n: (
            thresholds,
            curves.compute_net_benefit(curves.get_threshold_rows(t, thresholds), thresholds),
        )
        for n, t in tables.items()
    }
    references = {
        "flag everybody": (thresholds, curves.compute_net_benefit(all_flagged, thresholds)),
        "flag nobody": ([0, limit], [0, 0]),
    }
    labels = "Threshold", "Net benefit per row"
    return Chart(*labels, lines, references, limit, (-0.15 * prevalence, 1.05 * prevalence))
