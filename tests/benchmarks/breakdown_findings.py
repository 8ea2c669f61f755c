"""Measure how often `by` reports a finding: by luck alone, and when one group really fails.

uv run python tests/benchmarks/breakdown_findings.py [--reports N]
"""

import argparse
import sys
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

import metricwise as mw

MAX_FALSE_FINDING_RATE = 0.05


def simulate_report(rng, class_count, group_count, group_size, amplitude, has_failure):
    """Report on two equally good models. `amplitude` is the relative swing of the prevalence."""
    group = np.arange(group_count).repeat(group_size)
    prevalence = 0.25 * (1 + amplitude * np.sin(2 * np.pi * (group + 0.5) / group_count))
    y = (rng.random(len(group)) < prevalence) * rng.integers(1, class_count, size=len(group))
    is_failing = has_failure & (group == 0)
    if class_count == 2:
        a, b = expit(1.5 * y - 1 + rng.normal(size=(2, len(y))))
        b, models = np.where(is_failing, rng.permutation(b), b), {"score": ["a", "b"]}
    else:
        is_correct = rng.random((2, len(y))) < np.where(y == 0, 0.9, 0.6)
        a, b = np.where(is_correct, y, (y + 1) % class_count)
        b, models = np.where(is_failing, 0, b), {"prediction": ["a", "b"]}
    table = pd.DataFrame({"y": y, "a": a, "b": b, "month": group})
    return mw.report(table, label="y", by="month", group="none", **models)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=200)
    report_count, rng = parser.parse_args().reports, np.random.default_rng(0)
    print("| Classes | Groups | Rows each | Prevalence | False findings | Failure found |")
    print("|--:|--:|--:|---|--:|--:|")
    false_rates = []
    for class_count, shape, amplitude in product((2, 4), [(2, 2000), (12, 300)], (0, 0.8)):
        false_rate, power = (
            np.mean(
                [
                    bool(simulate_report(rng, class_count, *shape, amplitude, has_failure).alerts)
                    for _ in range(report_count)
                ]
            )
            for has_failure in (False, True)
        )
        false_rates.append(false_rate)
        cells = class_count, *shape, "seasonal" if amplitude else "constant"
        print("|", " | ".join([*map(str, cells), f"{false_rate:.1%}", f"{power:.1%}"]), "|")
    sys.exit(bool(max(false_rates) >= MAX_FALSE_FINDING_RATE))


if __name__ == "__main__":
    main()
