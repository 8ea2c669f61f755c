"""A report's verdict on calibration. A fault must be significant, and visible in the figure."""

import pandas as pd

from ...formatting import format_list
from .formatting import format_percent
from .results import Results, compare_interval

_MIN_VISIBLE_GAP = 0.05  # of the figure's axis


def get_axis_limit(results: Results) -> float:
    """Return the upper limit of both axes of the calibration figure."""
    plotted = pd.concat([bins[["forecast", "high"]] for _, bins in results.calibration.values()])
    return min(1.05 * float(plotted.to_numpy().max()), 1)


def describe_worst_bin(results: Results, model: str) -> str:
    """Describe the worst bin that misses the diagonal significantly and visibly, if any does."""
    _, bins = results.calibration[model]
    gap = (bins["forecast"] - bins["observed"]).abs()
    is_miscalibrated = ~bins["forecast"].between(bins["low"], bins["high"])
    is_miscalibrated &= gap > _MIN_VISIBLE_GAP * get_axis_limit(results)
    if not is_miscalibrated.any():
        return ""
    worst = bins.iloc[gap.where(is_miscalibrated).argmax()]
    forecast, observed = format_percent(worst["forecast"]), format_percent(worst["observed"])
    return f"where it says {forecast}, {observed} of the rows are positive"


def find_miscalibrated(results: Results) -> list[str]:
    return [model for model in results.calibration if describe_worst_bin(results, model)]


def describe_calibration(results: Results, model: str) -> str:
    line, _ = results.calibration[model]
    phrases = {"intercept": ("too low", "too high"), "slope": ("too cautious", "too extreme")}
    faults = [
        phrases[term][outcome < 0]
        for term in phrases
        if (outcome := compare_interval(line.loc[term], term, line["baseline"][term]))
    ]
    if example := describe_worst_bin(results, model):
        return f"{(format_list(faults) or 'off in places').capitalize()}: {example}."
    if faults:
        return f"On the whole {format_list(faults)}, but no band in the figure is clearly off."
    return "No fault shows."
