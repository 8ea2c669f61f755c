"""Choose the discrete values that a slider can take."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from math import ceil, floor, isclose

import numpy as np

from ..metrics.arrays import FloatArray
from ..metrics.validation import are_probabilities

_STEP_COUNT = 100
_MAX_NEW_TIE_FRACTION = 0.05  # The fraction of positive-negative pairs that the grid may merge.


@dataclass(frozen=True)
class SliderPositions:
    """A slider's values in ascending order, its initial index, and its tick labels by index."""

    values: FloatArray
    start_index: int
    ticks: dict[int, str]
    is_stretched: bool = False

    def format_labels(self) -> list[str]:
        """Format each value in full. Round the initial one, such as 1/6, if the order holds."""
        labels = [f"{value:.15g}" for value in self.values]
        padded_values = [-np.inf, *self.values, np.inf]
        previous, exact, following = padded_values[self.start_index : self.start_index + 3]
        candidates = (float(f"{exact:.{digits}g}") for digits in range(4, 18))
        rounded = next(value for value in candidates if previous < value < following)
        labels[self.start_index] = "≈" * (not isclose(rounded, exact)) + f"{rounded:.15g}"
        return labels


def create_positions(
    start: float, grid: FloatArray, ticks: dict[float, str], is_stretched: bool = False
) -> SliderPositions:
    """Create positions from `grid` and the initial value `start`. `ticks` maps value to label."""
    values = np.union1d(grid, [start])
    labels = {int(values.searchsorted(value)): label for value, label in ticks.items()}
    return SliderPositions(values, int(values.searchsorted(start)), labels, is_stretched)


def create_threshold_positions(
    positives: FloatArray, negatives: FloatArray, threshold: float | None
) -> SliderPositions:
    """Create about 100 round thresholds that span the sorted `positives` and `negatives`.

    The lowest flags every case and the highest flags none. Round thresholds are readable, reveal no
    row's score, and are identical on every processor.
    """
    positives, negatives = _sample_quantiles(positives), _sample_quantiles(negatives)
    scores = np.union1d(positives, negatives)
    low, high = float(scores[0]), float(scores[-1])
    if are_probabilities(scores):
        threshold = 0.5 if threshold is None else threshold
        low, high = (min(low, 0), 1) if high - low > 0.5 else (low, high)
    if threshold is not None and np.isfinite(threshold):
        low, high = min(low, threshold), max(high, threshold)

    grid, ticks = _create_uniform_grid(_to_decimal(low), _to_decimal(high), _to_decimal(scores[-1]))
    in_same_step = np.equal.outer(*(grid.searchsorted(s, "right") for s in (positives, negatives)))
    new_ties = in_same_step & np.not_equal.outer(positives, negatives)
    if is_stretched := bool(new_ties.sum() > _MAX_NEW_TIE_FRACTION * new_ties.size):
        grid, ticks = _create_stretched_grid(scores)
    # Scores that differ only in their lowest bits may have no round number above them.
    grid[-1] = max(grid[-1], float(_to_decimal(np.nextafter(scores[-1], np.inf))))

    start = grid[len(grid) // 2] if threshold is None else threshold
    start = np.nan_to_num(start, neginf=grid[0], posinf=grid[-1])
    return create_positions(start, grid, {grid[i]: f"{grid[i]:.15g}" for i in ticks}, is_stretched)


def _sample_quantiles(scores: FloatArray) -> FloatArray:
    """Return one class's sorted `scores` at evenly spaced ranks, including both extremes."""
    return scores[np.linspace(0, len(scores) - 1, min(_STEP_COUNT // 2, len(scores)), dtype=int)]


def _create_uniform_grid(
    first: Decimal, last: Decimal, max_score: Decimal
) -> tuple[FloatArray, list[int]]:
    """Return a grid whose step is 1, 2 or 5 times a power of ten, and the indices of its ticks."""
    if first == last:
        first, last = first - (abs(first) or 1), last + (abs(last) or 1)
    min_step = (last - first) / _STEP_COUNT
    unit = _floor_power_of_ten(min_step)
    step = next(factor * unit for factor in (1, 2, 5, 10) if factor * unit >= min_step)
    multiples = range(floor(first / step), max(ceil(last / step), floor(max_score / step) + 1) + 1)
    tick_interval = 20 if len(multiples) > 60 else 10
    ticks = [i for i, multiple in enumerate(multiples) if multiple % tick_interval == 0]
    return np.array([float(multiple * step) for multiple in multiples]), ticks


def _create_stretched_grid(scores: FloatArray) -> tuple[FloatArray, list[int]]:
    """Round each score down to the fewest digits that separate it from the previous score."""
    decimals = [_to_decimal(score) for score in scores]
    units = [_floor_power_of_ten(upper - lower) for lower, upper in pairwise(decimals)]
    grid = [floor(x / unit) * unit for x, unit in zip(decimals, [units[0], *units], strict=True)]
    grid.append(grid[-1] + units[-1])
    return np.array(grid, dtype=float), np.linspace(0, len(grid) - 1, 4, dtype=int).tolist()


def _to_decimal(score: float) -> Decimal:
    """Convert `score` through its shortest repr, so that float32's 0.7 is not 0.699999988."""
    return Decimal(str(score))


def _floor_power_of_ten(gap: Decimal) -> Decimal:
    """Return the largest power of ten that does not exceed `gap`."""
    return Decimal(10) ** gap.adjusted()
