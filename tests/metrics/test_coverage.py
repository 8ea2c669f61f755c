"""A subset of benchmarks/interval_coverage.py, on the populations with the lowest coverage."""

import numpy as np
import pytest
from support import bootstrap
from support.populations import (
    IID_DESIGN,
    SHAPES,
    MulticlassPopulation,
    Population,
    SamplingDesign,
    compute_reference_metrics,
    draw_binary_sample,
)
from support.simulation import Setting

from metricwise.metrics import evaluation, intervals
from metricwise.metrics.sampling import build_sample

HIDDEN_POSITIVES = Population("hidden positives", 0.15, 0.9)
NARROW_POSITIVES = Population("narrow positives", 0.5, 0.9)
NORMAL = Population("normal", 0.15, 0.9)
PATIENT_GROUPS = SamplingDesign(group_count=50, noise_correlation=0.8, shared_label_rate=1)
SAMPLE_COUNT = 300


def simulate_setting(setting):
    return setting.summarise_results(setting.run_simulation(SAMPLE_COUNT, np.random.default_rng(0)))


def find_undercovered_metrics(setting):
    """Return the metrics whose coverage is over two standard errors below the target."""
    target, table = setting.min_coverage, simulate_setting(setting)
    return set(
        table.index[table.coverage < target - 2 * np.sqrt(target * (1 - target) / SAMPLE_COUNT)]
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_large_sample_matches_population_metrics(shape):
    model = Population(shape, 0.15, 0.9)
    (y_true, y_score, _), _ = draw_binary_sample(
        model, model, 0, 15_000, IID_DESIGN, np.random.default_rng(0)
    )
    assert model.true_metrics.roc_auc == pytest.approx(0.9, abs=1e-3)
    assert (
        compute_reference_metrics(y_true, y_score, 0.15) - model.true_metrics
    ).abs().max() < 0.012


def test_bootstrap_metrics_match_sklearn():
    rng, model = np.random.default_rng(0), Population("five levels", 0.15, 0.9)
    (y_true, y_score, _), _ = draw_binary_sample(model, model, 0, 30, IID_DESIGN, rng)
    counts = bootstrap.draw_resample_counts(len(y_true), 2, rng)
    actual = bootstrap.compute_resampled_metrics(counts, y_true, y_score, 0.15)
    for name, value in compute_reference_metrics(
        y_true, y_score, 0.15, sample_weight=counts[1]
    ).items():
        assert actual[name][1] == pytest.approx(value, abs=1e-5)


@pytest.mark.parametrize(
    "setting",
    [
        Setting(HIDDEN_POSITIVES, 10),
        Setting(NARROW_POSITIVES, 10),
        Setting(NARROW_POSITIVES, 25),
        Setting(HIDDEN_POSITIVES, 10, gap=0.07),
        Setting(NARROW_POSITIVES, 50, gap=0, correlation=0.5),
        Setting(HIDDEN_POSITIVES, 0, design=PATIENT_GROUPS),
        Setting(
            Population("normal", 0.05, 0.8),
            0,
            design=SamplingDesign(50, 25, 0.2, shared_label_rate=0.4),
        ),
        Setting(Population("narrow positives", 0.5, 0.97, decimals=2), 100),
        Setting(
            Population("normal", 0.5, 0.9, decimals=3, sharpness=3), 75, target_metric="log_loss"
        ),
        Setting(NORMAL, 0, gap=0.04, design=PATIENT_GROUPS),
        Setting(NORMAL, 50, design=SamplingDesign(weights="label")),
        Setting(NARROW_POSITIVES, 100, gap=0.04, design=SamplingDesign(weights="score")),
        Setting(MulticlassPopulation(10, 1, 0.8), 10),
        Setting(MulticlassPopulation(3, 10, 0.8, neglects_smallest=True), 10, gap=0.08),
        Setting(MulticlassPopulation(3, 2, 0.8), 0, design=PATIENT_GROUPS),
    ],
)
def test_coverage_meets_target(setting):
    assert not find_undercovered_metrics(setting)


@pytest.mark.parametrize(
    ("model", "size", "correlation", "metric"),
    [
        (Population("normal", 0.2, 0.99, sharpness=2), 30, 1, "log_loss"),
        (Population("normal", 0.2, 0.9, custom_threshold=0.5, cost_sigma=1.5), 80, 1, "cost"),
    ],
)
def test_type_i_error_meets_target_for_skewed_losses(model, size, correlation, metric):
    setting = Setting(model, size, 0, correlation, target_metric=metric)
    a, b = setting.models
    assert a != b
    assert a.true_metrics[metric] == pytest.approx(b.true_metrics[metric], rel=2e-3)
    assert simulate_setting(setting).type_i_error[metric] <= 0.065


def test_type_i_error_meets_target_with_few_flagged_rows():
    setting = Setting(Population("normal", 0.15, 0.7, custom_threshold=0.5), 60, 0, 0.5)
    assert (simulate_setting(setting).type_i_error[["precision", "f1", "mcc"]] <= 0.065).all()


def test_power_for_correlated_models_meets_target():
    table = simulate_setting(
        Setting(Population("normal", 0.125, 0.95), 50, gap=0.02, correlation=0.95)
    )
    assert table.power.roc_auc > 0.7
    assert table.power.average_precision > 0.6
    assert (table.relative_power[["average_precision", "log_loss", "brier"]] > 0.85).all()


def test_simulation_detects_missing_pseudo_row(monkeypatch):
    compute_padded_interval = intervals.compute_beta_interval

    def compute_unpadded_interval(estimate, uncertainty, *arguments, **options):
        return compute_padded_interval(
            estimate, uncertainty._replace(max_decrease=0, max_increase=0), *arguments, **options
        )

    monkeypatch.setattr(intervals, "compute_beta_interval", compute_unpadded_interval)
    assert {"roc_auc", "average_precision"} <= find_undercovered_metrics(
        Setting(HIDDEN_POSITIVES, 10)
    )


def test_simulation_detects_ignored_groups(monkeypatch):
    monkeypatch.setattr(
        evaluation, "build_sample", lambda rows, *_, **__: build_sample(rows, None, None)
    )
    assert {"accuracy", "roc_auc", "brier"} <= find_undercovered_metrics(
        Setting(HIDDEN_POSITIVES, 0, design=PATIENT_GROUPS)
    )
