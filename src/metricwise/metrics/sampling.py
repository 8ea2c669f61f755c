"""The sampling design of the test rows, and the resulting uncertainty of a metric.

A row's *influence* is the derivative of a metric with respect to the row's weight. Multiplied by
the weights and summed within each group, the influences give the metric's variance. This is Taylor
linearisation, as used for surveys, and it serves every metric and every difference.

A small sample often lacks the rare, high-loss rows, and then underestimates both loss and variance.
So each metric also reports how much one more row, the *pseudo-row*, could change it. A grouped
sample may lack the groups in which a rare class is concentrated, so it also gets a *pseudo-group*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import truediv
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import BoolArray, FloatArray, IntArray, check_row_alignment
from .validation import encode_groups, validate_weights

# Values for a negative pseudo-row, then values for a positive one.
type ValuesByClass = Sequence[Sequence[float]]
# From this many independent rows of each class, tests use the normal distribution, like DeLong's.
MIN_LARGE_CLASS_SIZE = 25
# A variance below this multiple of one row's squared change is rounding error.
VARIANCE_TOLERANCE = 1e-18
_TINY = float(np.finfo(float).tiny)


class SampleSize(NamedTuple):
    """The weight and effective size of one class, or of the whole sample."""

    total: float  # The sum of the row weights.
    row_weight: float = 1  # The weight of a pseudo-row.
    rows_per_group: float = 1  # The row count of a typical group.
    pseudo_group_weight: float = 0  # The weight of a pseudo-group.

    @property
    def effective_count(self) -> float:
        """Kish's effective number of groups, or of independent rows."""
        return self.total / (self.row_weight * self.rows_per_group)

    def add_group_statistics(
        self,
        squared_weight_sum: float,
        class_weights: FloatArray,
        group_weights: FloatArray,
        overall: "SampleSize",
    ) -> "SampleSize":
        """Return a copy with the group fields set, from the class's and total weight in each group.

        Groups without the class may be omitted. `squared_weight_sum` is over the class's rows.
        """
        if not self.total:
            return overall._replace(total=0)
        class_squares = sum_products(class_weights, class_weights)
        size = self._replace(rows_per_group=class_squares / squared_weight_sum)
        share = self.total / overall.total
        if share >= 1:
            return size
        # The pseudo-group's weight ranges from one row to a whole group with the clustering of the
        # labels: it is the design effect of the class's share. A rare class may fill so few groups
        # that a sample has none, so the measured weight is shrunk towards a typical group's, less
        # so as the number of groups that the class would fill increases.
        typical_weight = overall.row_weight * overall.rows_per_group
        cross_products = sum_products(class_weights, group_weights)
        residual = class_squares - 2 * share * cross_products + share * self.total * typical_weight
        measured_weight = residual / (self.total * (1 - share))
        filled_count = self.total / typical_weight
        shrunk_weight = (filled_count * measured_weight + typical_weight) / (filled_count + 1)
        return size._replace(pseudo_group_weight=shrunk_weight)


class Uncertainty(NamedTuple):
    """The inputs of a confidence interval, other than the estimate."""

    variance: float
    max_decrease: float  # The largest decrease that a pseudo-row can cause.
    max_increase: float  # The largest increase that a pseudo-row can cause.
    df: float = np.inf  # Degrees of freedom of the variance. Infinite in a large sample.
    bessel_factor: float = 1  # Makes the variance unbiased: n / (n - 1) for a mean.
    is_grouped: bool = False


@dataclass(frozen=True)
class Sample:
    """Test rows, negatives first. An *entry* is one row, or a cell that pools rows of one class."""

    is_positive: BoolArray
    weight: FloatArray
    squared_weight: FloatArray  # For a cell, the sum of its rows' squared weights.
    sizes: Sequence[SampleSize]  # Of the negatives and of the positives.
    overall: SampleSize
    is_iid: bool  # Whether the rows are independent and of equal weight.
    group: IntArray | None = None  # Each row's group.
    weight_by_group: FloatArray | None = None  # Each cell's weight in each group.

    def split_by_class(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Split `values` into those of the negative entries and those of the positive entries."""
        negative_count = self.is_positive.searchsorted(True)
        return values[:negative_count], values[negative_count:]

    def select_by_label(self, if_negative: FloatArray, if_positive: FloatArray) -> FloatArray:
        """Select `if_negative` or `if_positive` for each entry, according to its label."""
        return np.concatenate(
            [self.split_by_class(if_negative)[0], self.split_by_class(if_positive)[1]]
        )

    def pool_rows(self, cell: NDArray[np.integer], is_positive: BoolArray) -> "Sample":
        """Pool the rows into cells, given each row's cell and each cell's class."""
        cell_count, weight_by_group = len(is_positive), None
        if self.is_iid:
            return self.replace_with_counts(
                is_positive, np.bincount(cell, minlength=cell_count).astype(float)
            )
        if self.group is not None:
            group_count = int(self.group.max()) + 1
            flat_index = cell.astype(np.intp) * group_count + self.group
            sums = sum_by_code(flat_index, self.weight, cell_count * group_count)
            weight_by_group = sums.reshape(cell_count, group_count)
        weight, squared_weight = (
            sum_by_code(cell, w, cell_count) for w in (self.weight, self.squared_weight)
        )
        return Sample(
            is_positive,
            weight,
            squared_weight,
            self.sizes,
            self.overall,
            False,
            None,
            weight_by_group,
        )

    def replace_with_counts(self, is_positive: BoolArray, counts: FloatArray) -> "Sample":
        """Return this i.i.d. sample as cells with the given row `counts`."""
        return Sample(is_positive, counts, counts, self.sizes, self.overall, is_iid=True)

    def compress_to_moments(self, sums: Any) -> tuple["Sample", FloatArray]:
        """Replace i.i.d. rows by two values per class with the same sum and sum of squares.

        An interval depends only on these moments, so the per-row values need not be stored.
        """
        row_counts = np.array([size.total for size in self.sizes])
        mean, mean_square = np.transpose(sums) / row_counts.clip(min=1)
        deviation = np.sqrt((mean_square - mean**2).clip(min=0))
        values = np.column_stack([mean - deviation, mean + deviation]).ravel()
        cells = self.replace_with_counts(np.repeat([False, True], 2), row_counts.repeat(2) / 2)
        return cells, values

    def compute_mean(self, values: NDArray[Any]) -> float:
        """Return the weighted mean of `values`, which has one element per entry."""
        return sum_products(self.weight, values) / self.overall.total

    def compute_mean_uncertainty(
        self, values: FloatArray, mean: float, pseudo_values: ValuesByClass
    ) -> Uncertainty:
        """Return the uncertainty of `mean`, given the values that a pseudo-row could have."""
        changes = [
            [(value - mean) * size.row_weight / self.overall.total for value in class_values]
            for class_values, size in zip(pseudo_values, self.sizes, strict=True)
        ]
        return self.compute_uncertainty((values - mean) / self.overall.total, changes)

    def compute_uncertainty(
        self, influence: FloatArray, changes: ValuesByClass = ([0], [0])
    ) -> Uncertainty:
        """Return a metric's uncertainty from each entry's `influence` and pseudo-row `changes`."""
        squares = self._sum_products_by_class(self.squared_weight, influence, influence)
        # A class with zero variance is a special case below, so discard rounding error.
        tolerance = VARIANCE_TOLERANCE * max(map(abs, [*changes[0], *changes[1]])) ** 2
        class_variances = [part if part > tolerance else 0 for part in squares]
        variance = independent_variance = sum(class_variances)
        class_df = [max(size.effective_count - 1, 1) for size in self.sizes]
        bessel_factor = (
            1 + sum(map(truediv, class_variances, class_df)) / variance if variance else 1
        )

        group_influence = self._sum_influence_by_group(influence)
        if is_grouped := group_influence is not None:
            variance = sum_products(group_influence, group_influence)
            design_effect = variance / independent_variance if independent_variance else 1
            changes = self._adjust_changes_for_groups(
                influence, class_variances, changes, design_effect
            )

        df = np.inf
        if is_grouped or any(
            0 < size.effective_count < MIN_LARGE_CLASS_SIZE for size in self.sizes
        ):
            # A class with zero variance still contributes, through its pseudo-row.
            parts = [
                part or max(map(abs, class_changes)) ** 2 * (size.total > 0)
                for part, class_changes, size in zip(
                    class_variances, changes, self.sizes, strict=True
                )
            ]
            # The classes may share groups, which the Satterthwaite approximation ignores.
            df = min(
                _compute_satterthwaite_df(parts, class_df), max(self.overall.effective_count - 1, 1)
            )
        all_changes = [0, *changes[0], *changes[1]]
        return Uncertainty(
            variance, -min(all_changes), max(all_changes), df, bessel_factor, is_grouped
        )

    def compute_skewness(self, influence: FloatArray, pseudo_moments: Any = (0, 0)) -> float:
        """Return the skewness of a metric's estimate, from each entry's `influence` on any scale.

        `pseudo_moments` are the second and third moments of the influence of one more row.
        """
        terms = self._sum_influence_by_group(influence)
        if terms is not None:
            second, third = sum_products(terms, terms), sum_products(terms, terms, terms)
        else:
            # A cell's rows are taken to have its typical weight.
            terms = influence if self.is_iid else influence * self._compute_row_weights()
            weighted = self.squared_weight * influence
            weighted *= influence
            second, third = float(weighted.sum()), sum_products(weighted, terms)
        second += pseudo_moments[0] * self.overall.row_weight**2
        third += pseudo_moments[1] * self.overall.row_weight**3
        return float(third / second**1.5) if second > _TINY**0.5 else 0

    def _sum_products_by_class(self, *factors: FloatArray) -> list[float]:
        """Return the sum of the product of `factors` over negative and over positive entries."""
        return [
            sum_products(*parts) for parts in zip(*map(self.split_by_class, factors), strict=True)
        ]

    def _compute_row_weights(self) -> FloatArray:
        return self.squared_weight / np.maximum(self.weight, _TINY)

    def _sum_influence_by_group(self, influence: FloatArray) -> Any:
        if self.weight_by_group is not None:
            return np.einsum("c,cg", influence, self.weight_by_group)
        return None if self.group is None else sum_by_code(self.group, self.weight * influence)

    def _adjust_changes_for_groups(
        self,
        influence: FloatArray,
        class_variances: list[float],
        changes: ValuesByClass,
        design_effect: float,
    ) -> ValuesByClass:
        """Scale each class's pseudo-row by the design effect, and add its pseudo-group."""
        row_variance = self._compute_row_weights() * influence * influence
        fourth_powers = self._sum_products_by_class(self.squared_weight, row_variance, row_variance)
        class_influence, scaled_changes = self._sum_products_by_class(self.weight, influence), []
        for i, size in enumerate(self.sizes):
            # A few errors cannot show whether errors cluster. So shrink the measured design effect
            # towards the group size, less so as more rows contribute to the variance.
            variance, fourth_power = class_variances[i], fourth_powers[i]
            row_count = variance**2 / fourth_power if variance and fourth_power else 0
            effect = max((row_count * design_effect + size.rows_per_group) / (row_count + 1), 1)
            # The pseudo-group's rows are average ones, so they change only the prevalence.
            group_change = class_influence[i] * size.pseudo_group_weight / (size.total or np.inf)
            scaled_changes.append([group_change, *(effect * change for change in changes[i])])
        return scaled_changes


def build_sample(
    is_positive: BoolArray,
    groups: ArrayLike | None,
    sample_weight: ArrayLike | None,
    **columns: Any,
) -> tuple[Sample, IntArray]:
    """Validate `groups` and `sample_weight` against `columns`; return the sample and row indices.

    Rows of weight 0 are dropped. Equal weights and single-row groups have no effect.
    """
    check_row_alignment(**columns, groups=groups, sample_weight=sample_weight)
    weight = None if sample_weight is None else validate_weights(sample_weight)
    negatives, positives = (
        np.flatnonzero(is_in_class if weight is None else is_in_class & (weight > 0))
        for is_in_class in (~is_positive, is_positive)
    )
    rows, counts = np.concatenate([negatives, positives]), [len(negatives), len(positives)]
    is_positive = np.repeat([False, True], counts)
    weight = np.ones(1) if weight is None else weight[rows] / weight.max()
    if is_unweighted := weight.min() == 1:
        weight = np.broadcast_to(1.0, len(rows))

    group = None if groups is None else encode_groups(groups)[rows]
    if group is not None and (max_group_size := np.bincount(group).max()) == 1:
        group = None
    if group is not None and max_group_size == len(group):
        raise ValueError(
            "groups puts every row in one group, so the between-group variance is undefined. "
            "Pass the column that identifies the patient, customer or site."
        )

    if group is None and is_unweighted:
        sizes = [SampleSize(count) for count in counts]
        return Sample(is_positive, weight, weight, sizes, SampleSize(len(rows)), is_iid=True), rows

    squared_weight = weight * weight
    overall = SampleSize(weight.sum(), squared_weight.sum() / weight.sum())
    sizes = compute_class_sizes(is_positive.astype(np.intp), 2, weight, overall)
    if group is not None:
        group_weights = sum_by_code(group, weight)
        overall = overall._replace(
            rows_per_group=sum_products(group_weights, group_weights) / squared_weight.sum()
        )
        for i, class_slice in enumerate([slice(counts[0]), slice(counts[0], None)]):
            class_weights = sum_by_code(group[class_slice], weight[class_slice], len(group_weights))
            sizes[i] = sizes[i].add_group_statistics(
                squared_weight[class_slice].sum(), class_weights, group_weights, overall
            )
    return Sample(is_positive, weight, squared_weight, sizes, overall, False, group), rows


def compute_class_sizes(
    label: IntArray, class_count: int, weight: FloatArray, overall: SampleSize
) -> list[SampleSize]:
    """Return each class's size, ignoring groups. A pseudo-row has the size-biased mean weight.

    Rows with large weights were rarely sampled, so a class may contain none. Weights are therefore
    assumed to vary as much in each class as they do in any other.
    """
    if weight.min() == 1:
        return [SampleSize(count) for count in np.bincount(label, minlength=class_count).tolist()]
    total, min_weight = sum_by_code(label, weight, class_count), np.full(class_count, np.inf)
    typical_weight = sum_by_code(label, weight * weight, class_count) / np.where(total, total, 1)
    np.minimum.at(min_weight, label, weight)
    inflation = (typical_weight / min_weight).max()
    row_weight = np.clip(min_weight * inflation, typical_weight, typical_weight.max())
    row_weight = np.where(total, row_weight, overall.row_weight)
    return list(map(SampleSize, total.tolist(), row_weight.tolist()))


def _compute_satterthwaite_df(variances: Sequence[float], dfs: Sequence[float]) -> float:
    """Return the Satterthwaite degrees of freedom of a sum of `variances`."""
    if not (total := sum(variances)):
        return min(dfs)
    return 1 / sum((part / total) ** 2 / df for part, df in zip(variances, dfs, strict=True))


def sum_by_code(codes: NDArray[np.integer], values: FloatArray, length: int = 0) -> FloatArray:
    """Return the sum of `values` for each code."""
    return np.asarray(np.bincount(codes, values, length), dtype=float)


def sum_products(*factors: FloatArray) -> float:
    """Return the sum of the product of `factors`. Avoids BLAS, whose threads stall under load."""
    return float(np.einsum(",".join("i" * len(factors)) + "->", *factors))
