"""Simulate the coverage, width, type I error and power. Exit with 1 if a target is missed.

uv run --directory tests python -m benchmarks.interval_coverage
"""

import argparse
import sys
from dataclasses import replace
from itertools import cycle, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from support.populations import (
    DEVELOPMENT_SHAPES,
    HELD_OUT_SHAPES,
    MulticlassPopulation,
    Population,
    SamplingDesign,
)
from support.simulation import Setting


class Grid(NamedTuple):
    shapes: list[str]
    prevalences: list[float]
    aucs: list[float]
    classes: list[MulticlassPopulation]
    groups: list[SamplingDesign]
    weights: list[SamplingDesign]
    rare: dict[str, list[SamplingDesign]]  # More group designs, for the lowest prevalence.
    skewed: list[Population]  # Continuous scores, for pairs of models with skewed loss differences.
    failing: str  # A shape with hidden rows, which fill whole groups in the part "sites".


GRIDS = {
    "held-out": Grid(
        list(HELD_OUT_SHAPES),
        [0.08, 0.2, 0.4],
        [0.75, 0.87, 0.95],
        [
            MulticlassPopulation(4, 1, 0.9),
            MulticlassPopulation(6, 5, 0.7),
            MulticlassPopulation(4, 8, 0.6, True),
            MulticlassPopulation(12, 3, 0.85),
        ],
        [
            SamplingDesign(50, 8, noise_correlation=0.6, shared_label_rate=1),
            SamplingDesign(50, 15, noise_correlation=0.3, shared_label_rate=0.5),
            SamplingDesign(50, 4, noise_correlation=0.9, shared_label_rate=0.8),
            SamplingDesign(
                50, 20, noise_correlation=0.5, shared_label_rate=0.7, weights="label", max_weight=4
            ),
        ],
        [
            SamplingDesign(weights="label", max_weight=8),
            SamplingDesign(weights="score", max_weight=6),
            SamplingDesign(weights="chance", max_weight=15),
        ],
        {
            "shared label": [
                SamplingDesign(50, 22, 0.3, shared_label_rate=0.45),
                SamplingDesign(50, 9, 0.5, shared_label_rate=0.75),
            ],
            "shared risk": [
                SamplingDesign(50, 20, 0.2, label_correlation=0.4),
                SamplingDesign(50, 10, 0.5, label_correlation=0.8),
            ],
            "25 groups": [
                SamplingDesign(25, 15, 0.3, shared_label_rate=0.5),
                SamplingDesign(25, 30, 0.4, label_correlation=0.6),
            ],
            "unrelated rows": [SamplingDesign(50, 8), SamplingDesign(50, 15)],
        },
        [
            Population("skewed", 0.2, 0.99),
            Population("heavy tails", 0.25, 0.95),
            Population("wrong labels", 0.3, 0.93),
        ],
        "wrong labels",
    ),
    "development": Grid(
        list(DEVELOPMENT_SHAPES),
        [0.05, 0.15, 0.5],
        [0.7, 0.9, 0.97],
        [
            MulticlassPopulation(3, 1, 0.95),
            MulticlassPopulation(5, 10, 0.8),
            MulticlassPopulation(3, 10, 0.8, True),
            MulticlassPopulation(20, 1, 0.5),
        ],
        [
            SamplingDesign(50, 6, noise_correlation=0.8, shared_label_rate=1),
            SamplingDesign(50, 10, noise_correlation=0.5),
            SamplingDesign(50, 6),
            SamplingDesign(
                50, 12, noise_correlation=0.4, shared_label_rate=0.9, weights="score", max_weight=3
            ),
        ],
        [
            SamplingDesign(weights="label"),
            SamplingDesign(weights="score"),
            SamplingDesign(weights="chance"),
        ],
        {
            "shared label": [
                SamplingDesign(50, 25, 0.2, shared_label_rate=0.4),
                SamplingDesign(50, 18, 0.1, shared_label_rate=0.85),
                SamplingDesign(50, 16, 0.4, shared_label_rate=0.6, weights="label", max_weight=3),
            ],
            "unrelated rows": [SamplingDesign(50, 6), SamplingDesign(50, 20)],
        },
        [
            Population("normal", 0.2, 0.99),
            Population("normal", 0.15, 0.9),
            Population("wide positives", 0.2, 0.97),
        ],
        "hidden positives",
    ),
}
CORRELATIONS = 0.5, 0.8, 0.95
PARTS = ["evaluate", "rounded", "overconfident", "compare", "nulls", "power", "costs"]
PARTS += ["groups", "rare", "sites", "weights", "classes"]


def cycle_populations(grid):
    """Cycle through every combination of shape, prevalence and AUC, in a fixed random order."""
    combinations = list(product(grid.shapes, grid.prevalences, grid.aucs))
    order = np.random.default_rng(0).permutation(len(combinations))
    return cycle(Population(*combinations[i]) for i in order)


def compute_detectable_gap(model, correlation, positive_count):
    """Return an AUC difference of about two standard errors, at which power is about 50%."""
    return round(2.2 * ((1 - model.auc) * (1 - correlation) / positive_count) ** 0.5, 3)


def iter_null_settings(grid):
    """Yield pairs of equally good models, for which a Wald test rejects too often."""
    for model, row_count, correlation in product(grid.skewed, (150, 300, 1000), (0.8, 1)):
        size = round(row_count * model.prevalence)
        overconfident = replace(model, sharpness=2)
        yield "log loss", Setting(overconfident, size, 0, correlation, target_metric="log_loss")
        costly = replace(model, custom_threshold=0.5, cost_sigma=1.5)
        yield "cost", Setting(costly, size, 0, correlation, target_metric="cost")
    for shape, correlation in zip(grid.shapes, cycle(CORRELATIONS), strict=False):
        for auc in grid.aucs[:2]:  # 400 rows, of which few are flagged.
            model = Population(shape, 0.15, auc, custom_threshold=0.5)
            yield "few flags", Setting(model, 60, 0, correlation)


def iter_settings(part, grid):
    """Yield each setting of `part`, with the label of its column in the summary."""
    models = cycle_populations(grid)
    if part == "evaluate":
        for size, count in (10, 30), (25, 15), (100, 15), (1000, 5):
            for _ in range(count):
                yield size, Setting(next(models), size)
    elif part == "rounded":
        for size, _ in product((25, 100, 400), range(5)):
            yield size, Setting(replace(next(models), decimals=2), size)
    elif part == "overconfident":
        for size, sharpness, decimals in product((25, 75, 300), (2, 3, 6), (2, 3, 6, None)):
            model = replace(next(models), sharpness=sharpness, decimals=decimals)
            yield size, Setting(model, size, target_metric="log_loss")
        for model, (sharpness, decimals) in product(grid.skewed, [(2, 2), (2, 3), (3, 3)]):
            model = Population(model.shape, 0.5, 0.9, decimals, sharpness)
            yield 75, Setting(model, 75, target_metric="log_loss")
    elif part == "nulls":
        yield from iter_null_settings(grid)
    elif part == "costs":
        for model, correlation, sigma in product(grid.skewed[1:], CORRELATIONS, (0.5, 1.5)):
            gap = round(1.5 * compute_detectable_gap(model, correlation, 100), 3)
            model = replace(model, cost_sigma=sigma)
            yield f"sigma {sigma}", Setting(model, 100, gap, correlation, target_metric="cost")
    elif part == "sites":
        for group_count, auc in product((10, 25, 50), grid.aucs):
            design = SamplingDesign(group_count, 60, has_group_failures=True)
            yield group_count, Setting(Population(grid.failing, 0.3, auc), 0, design=design)
    elif part == "compare":
        for size, count in (10, 3), (25, 2), (50, 5), (100, 1):
            for correlation, _ in product(CORRELATIONS, range(count)):
                model = next(models)
                for gap in 0, compute_detectable_gap(model, correlation, max(size, 50)):
                    yield size, Setting(model, size, gap, correlation)
    elif part == "power":
        for correlation, _ in product(CORRELATIONS, range(6)):
            model = next(models)
            yield (
                50,
                Setting(
                    model,
                    50,
                    round(1.5 * compute_detectable_gap(model, correlation, 50), 3),
                    correlation,
                ),
            )
    elif part in ("groups", "weights"):
        for design, correlation in product(getattr(grid, part), CORRELATIONS):
            model = next(models)
            yield "one model", Setting(model, 100, design=design)
            gap = compute_detectable_gap(model, correlation, 50)
            yield "difference", Setting(model, 100, gap, correlation, design)
    elif part == "rare":
        for label, designs in grid.rare.items():
            for design, _ in product(designs, range(2)):
                model = replace(next(models), prevalence=min(grid.prevalences))
                yield label, Setting(model, 0, design=design)
    else:
        designs = zip(grid.groups, cycle(grid.weights), strict=False)
        for model, (groups, weights) in zip(grid.classes, designs, strict=True):
            for label, size, design in (
                ("plain", 10, SamplingDesign()),
                ("groups", 0, groups),
                ("weights", 50, weights),
            ):
                yield label, Setting(model, size, design=design)
                yield f"{label}, difference", Setting(model, size, 0.08, design=design)


def run_part(part, options):
    summaries = []
    for index, (label, setting) in enumerate(iter_settings(part, GRIDS[options.grid])):
        print(part, setting, file=sys.stderr, flush=True)
        rng = np.random.default_rng([options.seed, *map(ord, part), index])
        results = setting.run_simulation(options.samples, rng)
        # Among many estimates, some miss a target by chance. More samples resolve those cases.
        if setting.summarise_results(results).failed_targets.any() and options.more:
            results = pd.concat([results, setting.run_simulation(options.more, rng)])
        summaries.append(
            setting.summarise_results(results).assign(label=label, setting=repr(setting))
        )
    return pd.concat(summaries)


def format_summary(summaries):
    """Format a Markdown table of each metric's worst setting, and its typical power and width."""
    summaries = pd.concat([summaries, summaries.rename(lambda _: "all")])
    min_coverage = summaries.pivot_table("coverage", "metric", "label", "min", sort=False)
    by_metric = summaries.groupby("metric", sort=False)
    columns = {f"Coverage, {label}": min_coverage[label] for label in min_coverage}
    columns["Mean coverage"] = by_metric.coverage.mean()
    columns["False alarms"] = by_metric.type_i_error.max()
    columns["Power, mean"] = by_metric.power.mean()
    columns["Relative power, lowest"] = by_metric.relative_power.min()
    columns["Relative power, mean"] = by_metric.relative_power.mean()
    table = pd.DataFrame(columns).dropna(axis=1, how="all").map("{:.1%}".format)
    table = table.replace("nan%", "")
    table["Width, median"] = by_metric.width.median().map("{:.2f}".format)
    table["Width, highest"] = by_metric.width.max().map("{:.2f}".format)
    table = table.reset_index(names="Metric")
    lines = [table.columns, ["---"] + ["---:"] * (table.shape[1] - 1), *table.to_numpy()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--grid", choices=GRIDS, default="held-out")
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--more", type=int, default=2000, help="samples to add after a miss")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--out", type=Path, help="output directory for the results of every setting"
    )
    options = parser.parse_args()

    has_failed = False
    for part in options.parts:
        summaries = run_part(part, options)
        if options.out:
            options.out.mkdir(parents=True, exist_ok=True)
            summaries.to_csv(options.out / f"{part}.csv")
        failures = summaries[summaries.failed_targets != ""]
        print(f"\n## {part}\n\n{format_summary(summaries)}\n")
        print(f"{len(failures)} of {len(summaries)} miss a target.")
        for metric, row in failures.iterrows():
            numbers = row[["coverage", "type_i_error", "relative_power"]].dropna()
            print(
                metric, row.failed_targets, *map("{:.1%}".format, numbers), row.setting, flush=True
            )
            has_failed = True
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
