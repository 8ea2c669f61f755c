"""ROC AUC and average precision."""

from typing import Self, override

import numpy as np

from . import differences, intervals
from .arrays import FloatArray, IntArray
from .counts import NO_NEGATIVES_NOTE, NO_POSITIVES_NOTE
from .differences import Difference
from .metric import Metric
from .sampling import MIN_LARGE_CLASS_SIZE, Sample, Uncertainty, ValuesByClass, sum_products
from .score_levels import ScoreLevels, assign_levels, iter_level_blocks


class RankingMetric(Metric):
    """A metric equal to 1 minus the positives' mean error, accumulated over blocks of levels.

    A row's influence is (term + offset) / total positive weight. The term depends on the row's
    level and class. The offset is a multiple of the mean error, so it is known only at the end.
    """

    offset_multiples: tuple[float, float]  # For a negative row, and for a positive one.

    def __init__(self, sample: Sample, baseline: float) -> None:
        super().__init__(value=1, baseline=baseline)
        self.sample, (self.negatives, self.positives) = sample, sample.sizes
        self.sums = np.zeros((2, 2))  # Per class: the sum of terms, and the sum of their squares.
        self.level: IntArray | None = None

    def add_levels(self, levels: ScoreLevels, level: IntArray | None = None) -> None:
        """Accumulate one block of `levels`, or all levels if `level` gives each row's index."""
        errors, (above, tied, positive) = self._compute_errors_and_terms(levels)
        mean_error = sum_products(levels.positives, errors) / self.positives.total
        self.value = max(self.value - mean_error, 0)
        if level is not None:
            self.level, self.terms = level, (tied, positive)
            return
        for label, weight, terms in (
            (0, levels.negatives - levels.tied, above),
            (0, levels.tied, tied),
            (1, levels.positives, positive),
        ):
            if weight.any():
                weighted = weight * terms
                self.sums[label] += sum_products(weighted), sum_products(weighted, terms)

    @override
    def compute_interval(self, tail: float) -> tuple[float, float]:
        if self.level is None:
            sample, terms = self.sample.compress_to_moments(self.sums)
            influence = terms + self._compute_offsets().repeat(2)
        else:
            sample = self.sample
            by_class = zip(
                self.terms, sample.split_by_class(self.level), self._compute_offsets(), strict=True
            )
            influence = np.concatenate(
                [(terms + offset)[level] for terms, level, offset in by_class]
            )
        uncertainty = sample.compute_uncertainty(
            influence / self.positives.total, self._compute_pseudo_changes()
        )
        return intervals.compute_beta_interval(self.value, uncertainty, tail)

    def compute_row_influence(self) -> list[FloatArray]:
        """Return the influence that each row would have as a negative, and as a positive."""
        by_class = zip(self.terms, self._compute_offsets(), strict=True)
        return [(terms[self.level] + offset) / self.positives.total for terms, offset in by_class]

    def _compute_offsets(self) -> FloatArray:
        return np.array([(1 - self.value) * multiple for multiple in self.offset_multiples])

    def _compute_errors_and_terms(self, levels: ScoreLevels) -> tuple[FloatArray, list[FloatArray]]:
        """Return a positive's error, and the terms of a higher negative, a tie and a positive."""
        raise NotImplementedError

    def _compute_pseudo_changes(self) -> ValuesByClass:
        raise NotImplementedError


class RocAuc(RankingMetric):
    """The proportion of concordant pairs, with ties as half. Its variance is DeLong's."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample, baseline=0.5)
        self.offset_multiples = self.positives.total / self.negatives.total, 1

    @override
    def _compute_errors_and_terms(self, levels: ScoreLevels) -> tuple[FloatArray, list[FloatArray]]:
        # A positive's error is the share of negatives above it. A negative's term counts the
        # positives below it in the same way.
        negative_weight = self.negatives.total
        errors = (levels.fp - levels.tied / 2) / negative_weight
        below = (self.positives.total - levels.tp) / negative_weight
        tied = levels.positives / negative_weight
        return errors, [-below - tied, -below - tied / 2, -errors]

    @override
    def compare_with(self, other: Self, tail: float) -> Difference:
        difference = self.value - other.value
        uncertainty = _compute_paired_uncertainty(
            self.sample, self.compute_row_influence(), other.compute_row_influence()
        )
        result = differences.run_wald_test(difference, uncertainty, tail)
        if not self.sample.is_iid or uncertainty.df == np.inf:
            return result
        delong = differences.run_wald_test(difference, uncertainty._replace(df=np.inf), tail)
        return result._replace(
            note=f"With under {MIN_LARGE_CLASS_SIZE} rows of a class, "
            f"a t-test replaces DeLong's test (p = {delong.p_value:.3g})."
        )

    @override
    def _compute_pseudo_changes(self) -> ValuesByClass:
        """Return the changes if a pseudo-row loses half an average row's wins, or the reverse."""
        shares = (size.row_weight / size.total for size in self.sample.sizes)
        return [(-self.value / 2 * share, (1 - self.value) / 2 * share) for share in shares]


class AveragePrecision(RankingMetric):
    """The mean, over the positives, of the precision with their score as the threshold."""

    offset_multiples = 0, 1

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample, baseline=sample.sizes[1].total / sample.overall.total)
        self.cumulative_derivatives = [0.0, 0.0]  # Cumulative sums from the lower levels.
        self.total_precision_drop = 0.0  # Due to a negative pseudo-row, summed over positives.

    @override
    def _compute_errors_and_terms(self, levels: ScoreLevels) -> tuple[FloatArray, list[FloatArray]]:
        flagged = levels.tp + levels.fp
        errors, slope = levels.fp / flagged, levels.positives / flagged
        # A row is flagged at its own level and at every lower one, and changes the precision there.
        # These are the derivatives at one level, for a negative row and for a positive one.
        derivatives = [slope * (errors - 1), slope * errors]
        self._add_negative_pseudo_row(levels, flagged, -derivatives[0])
        for derivative, start in zip(derivatives, self.cumulative_derivatives, strict=True):
            derivative[0] += start
            derivative.cumsum(out=derivative)
        self.cumulative_derivatives = [derivative[-1] for derivative in derivatives]
        return errors, [derivatives[0], derivatives[0], derivatives[1] - errors]

    def _add_negative_pseudo_row(
        self, levels: ScoreLevels, flagged: FloatArray, precision_drop: FloatArray
    ) -> None:
        """Add a negative that scores like a random positive, but no lower than other negatives."""
        # Each further negative lowers the precision less, so take the mean over a group of them.
        group_weight = self.negatives.row_weight * self.negatives.rows_per_group
        precision_drop *= flagged / (flagged + group_weight)
        above_negatives = slice(np.count_nonzero(levels.fp), None)
        precision_drop[above_negatives] *= levels.tp[above_negatives] / self.positives.total
        self.total_precision_drop += self.negatives.row_weight * precision_drop.sum()

    @override
    def compare_with(self, other: Self, tail: float) -> Difference:
        sample, a, b = self.sample, self.compute_row_influence(), other.compute_row_influence()
        # The standard error of a low average precision is proportional to its value, which costs
        # a test of the difference power. So test log(a / b), rescaled to the difference's units.
        difference, log_ratio = self.value - other.value, np.log(self.value / other.value)
        scale = difference / log_ratio if abs(log_ratio) > 1e-9 else self.value
        log_ratio_influence = (
            sample.select_by_label(*a) / self.value - sample.select_by_label(*b) / other.value
        )
        ratio_uncertainty = sample.compute_uncertainty(log_ratio_influence)
        variance = scale**2 * ratio_uncertainty.variance * ratio_uncertainty.bessel_factor
        uncertainty = _compute_paired_uncertainty(sample, a, b)
        return differences.run_wald_test(difference, uncertainty, tail, test_variance=variance)

    @override
    def _compute_pseudo_changes(self) -> ValuesByClass:
        """Return the pseudo-row changes. A positive pseudo-row is ranked last, or first."""
        share = self.positives.row_weight / self.positives.total
        negative_change = -self.total_precision_drop / self.positives.total
        return [negative_change], [-self.value * share, (1 - self.value) * share]


def build_ranking_metrics(
    sample: Sample, scores: FloatArray, is_sorted: bool, is_paired: bool
) -> dict[str, Metric]:
    """Return ROC AUC and average precision. `is_sorted` is faster, but rules out paired tests."""
    negatives, positives = sample.sizes
    if not (positives.total and negatives.total):
        undefined = Metric(note=NO_NEGATIVES_NOTE if positives.total else NO_POSITIVES_NOTE)
        return {"roc_auc": undefined, "average_precision": undefined}
    auc, average_precision = metrics = RocAuc(sample), AveragePrecision(sample)
    if is_sorted:
        for levels in iter_level_blocks(*sample.split_by_class(scores)):
            for metric in metrics:
                metric.add_levels(levels)
    else:
        levels, level = assign_levels(sample, scores, is_paired)
        for metric in metrics:
            metric.add_levels(levels, level)
    auc.note = _format_auc_note(auc.value, scores)
    return {"roc_auc": auc, "average_precision": average_precision}


def _compute_paired_uncertainty(
    sample: Sample, a: list[FloatArray], b: list[FloatArray]
) -> Uncertainty:
    """Return the uncertainty of a - b. A pseudo-row has any row's score pair, and either label."""
    influence_differences = list(map(np.subtract, a, b))
    changes = [
        (values.min() * size.row_weight, values.max() * size.row_weight)
        for values, size in zip(influence_differences, sample.sizes, strict=True)
    ]
    return sample.compute_uncertainty(sample.select_by_label(*influence_differences), changes)


def _format_auc_note(auc: float, scores: FloatArray) -> str:
    notes, distinct_count = [], len(np.unique(scores[:: len(scores) // 100 + 1]))
    if distinct_count <= 2:  # The subsample usually makes the full count unnecessary.
        distinct_count = len(np.unique(scores))
    if distinct_count == 1:
        notes.append("Every row has the same score.")
    elif distinct_count == 2:
        notes.append("With only two distinct scores, this is balanced accuracy.")
    if round(auc, 9) < 0.5:
        notes.append("Below 0.5: check the positive label.")
    return " ".join(notes)
