"""Measure coverage, width, type I error and power through the public functions."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import metricwise as mw

from . import bootstrap
from .populations import (
    IID_DESIGN,
    MulticlassPopulation,
    Population,
    SamplingDesign,
    draw_binary_sample,
    draw_multiclass_sample,
)

RESAMPLE_COUNT = 499
# These have an exact test or DeLong's, and so no target for power.
POWER_EXEMPT_METRICS = ["accuracy", "recall", "specificity", "roc_auc"]


@cache
def _intern_population(population):
    """Return the first equal population seen, so that its true metrics are computed only once."""
    return population


@dataclass(frozen=True)
class Setting:
    """One model, or two if `gap` is a number, and the design of their test sets."""

    model: Population | MulticlassPopulation
    size: int  # The expected positives, or the expected rows of the smallest class.
    gap: float | None = None  # How much lower the second model's AUC, or recall, is.
    correlation: float = 0.8  # Of the two models' noise.
    design: SamplingDesign = IID_DESIGN
    # If set, only this metric is measured. With a `gap` of 0, the models differ but tie on it.
    target_metric: str = ""

    @cached_property
    def models(self):
        if self.target_metric and self.gap == 0:
            return self.model, self.model.match_loss(self.target_metric)
        field_name = "auc" if isinstance(self.model, Population) else "recall"
        weaker = replace(
            self.model, **{field_name: getattr(self.model, field_name) - (self.gap or 0)}
        )
        return _intern_population(self.model), _intern_population(weaker)

    @property
    def has_power_target(self):
        has_fixed_costs = isinstance(self.model, Population) and not self.model.cost_sigma
        return bool(self.gap) and has_fixed_costs and self.design == IID_DESIGN and self.size >= 50

    @threadpool_limits.wrap(1)  # Under load, the bootstrap's BLAS threads block each other.
    def run_simulation(self, sample_count, rng):
        """Return a row per sample and defined metric: value, low, high, truth and bootstrap."""
        a, b = self.models
        is_binary, is_pair = isinstance(a, Population), self.gap is not None
        true_values = a.true_metrics - b.true_metrics if is_pair else a.true_metrics
        if self.target_metric:
            true_values = true_values[[self.target_metric]]
        sampler = draw_binary_sample if is_binary else draw_multiclass_sample
        evaluate, compare = (
            (mw.evaluate, mw.compare) if is_binary else (mw.evaluate_classes, mw.compare_classes)
        )
        if self.has_power_target:
            counts = bootstrap.draw_resample_counts(
                round(self.size / a.prevalence), RESAMPLE_COUNT, rng
            )
        tables, bootstrap_signs = [], []
        for _ in range(sample_count):
            columns, options = sampler(a, b, self.correlation, self.size, self.design, rng)
            if is_binary and not is_pair:
                options["threshold"] = a.threshold
            tables.append(
                compare(*columns, **options) if is_pair else evaluate(*columns[:2], **options)
            )
            if self.has_power_target:
                bootstrap_signs.extend(bootstrap.run_bootstrap_test(counts, *columns, a.threshold))
        results = pd.concat(tables).rename(columns={"estimate": "value", "difference": "value"})
        results = results.assign(bootstrap=bootstrap_signs or np.nan).dropna(subset="value")
        results = results.loc[
            results.index.isin(true_values.index), ["value", "low", "high", "bootstrap"]
        ]
        return results.assign(truth=true_values[results.index].to_numpy())

    def summarise_results(self, results):
        """Summarise `run_simulation` by metric. `failed_targets` names the unmet targets."""
        sign = np.sign(results.truth)
        detected_sign = (results.low > 0).astype(int) - (results.high < 0)
        by_metric = results.assign(
            coverage=(results.low <= results.truth) & (results.truth <= results.high),
            type_i_error=detected_sign != 0 if self.gap == 0 else np.nan,
            power=detected_sign == sign if self.gap else np.nan,
            bootstrap=results.bootstrap == sign if self.has_power_target else np.nan,
            width=results.high - results.low,
        ).groupby(level=0, sort=False)
        summary = by_metric[["coverage", "type_i_error", "power", "bootstrap", "width"]].mean()
        # A normal interval with the true standard error has a width of 1.
        summary["width"] /= 2 * 1.96 * by_metric.value.std()
        summary["relative_power"] = (summary.power / summary.bootstrap).where(
            summary.bootstrap >= 0.5
        )
        failures = {
            "coverage ": summary.coverage < self.min_coverage,
            "type_i_error ": (summary.type_i_error > 0.065) & (self.design == IID_DESIGN),
            "power ": (summary.relative_power < 0.85) & ~summary.index.isin(POWER_EXEMPT_METRICS),
        }
        failed_targets = pd.DataFrame(failures).dot(pd.Index(failures)).str.strip()
        return summary.assign(
            sample_count=by_metric.size(), failed_targets=failed_targets
        ).rename_axis("metric")

    @property
    def min_coverage(self):
        if self.design.has_group_failures:
            return 0  # A documented limit: a sample may contain none of the failing groups.
        if self.design != IID_DESIGN:
            return 0.92
        return 0.90 if self.gap is not None and self.size < 50 else 0.93
