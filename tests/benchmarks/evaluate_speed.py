"""Time `evaluate`, with all its intervals, against libraries that return only point estimates.

docs/performance.md has the command, which installs those libraries.
"""

import argparse
import tracemalloc
from functools import partial

import numpy as np
import rapidstats
import scors
from sklearn import metrics
from timing import make_rows, measure_best_seconds

import metricwise as mw

CASES = {
    "15% positive": {},
    "50% positive": {"prevalence": 0.5},
    "0.1% positive": {"prevalence": 0.001},
    "tied scores": {"decimals": 2},
    "text labels": {"text": True},
}
# Each is (rows per group, whether group labels are strings, whether rows are weighted).
DESIGNS = (
    (0, False, True),
    (5, False, False),
    (1000, False, False),
    (5, False, True),
    (5, True, False),
)


def to_booleans(y_true, positive):
    """Convert string labels for the peers, which reject them. This counts towards their time."""
    return y_true if positive is True else np.asarray(y_true) == positive


def run_scikit_learn(y_true, positive, y_score, **weights):
    y_true, y_pred = to_booleans(y_true, positive), y_score >= 0.5
    metrics.accuracy_score(y_true, y_pred, **weights)
    metrics.balanced_accuracy_score(y_true, y_pred, **weights)
    metrics.precision_score(y_true, y_pred, **weights)
    metrics.recall_score(y_true, y_pred, **weights)
    metrics.recall_score(y_true, y_pred, pos_label=False, **weights)
    metrics.f1_score(y_true, y_pred, **weights)
    metrics.matthews_corrcoef(y_true, y_pred, **weights)
    metrics.log_loss(y_true, y_score, **weights)
    metrics.brier_score_loss(y_true, y_score, **weights)
    return metrics.roc_auc_score(y_true, y_score, **weights), metrics.average_precision_score(
        y_true, y_score, **weights
    )


def run_rapidstats(y_true, positive, y_score):
    y_true, peer = to_booleans(y_true, positive), rapidstats.metrics
    peer.confusion_matrix(y_true, y_score >= 0.5)
    peer.brier_loss(y_true, y_score)
    return peer.roc_auc(y_true, y_score), peer.average_precision(y_true, y_score)


def run_scors(y_true, positive, y_score):
    y_true = to_booleans(y_true, positive)
    return scors.roc_auc(y_true, y_score), scors.average_precision(y_true, y_score)


def measure_peak_megabytes(call):
    tracemalloc.start()
    call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def measure_case(row_count, case, repeats):
    y_true, positive, a, b = make_rows(row_count, **CASES[case])
    own_calls = {
        "evaluate": partial(mw.evaluate, y_true, a, positive=positive),
        "compare": partial(mw.compare, y_true, a, b, positive=positive),
    }
    peer_calls = {
        "scikit-learn": partial(run_scikit_learn, y_true, positive, a),
        "rapidstats": partial(run_rapidstats, y_true, positive, a),
        "scors": partial(run_scors, y_true, positive, a),
    }
    seconds = measure_best_seconds(own_calls | peer_calls, repeats)
    evaluate_seconds = seconds.pop("evaluate")
    return [
        f"{row_count:,}",
        case,
        f"{1000 * evaluate_seconds:.3g} ms",
        *(f"{seconds[name] / evaluate_seconds:.1f}x" for name in (*peer_calls, "compare")),
        " / ".join(f"{measure_peak_megabytes(call):.0f}" for call in own_calls.values()),
    ]


def measure_design(row_count, group_size, as_text, is_weighted, repeats):
    """Time the calls with groups or weights. scikit-learn gets the weights, but no groups."""
    y_true, positive, a, b = make_rows(row_count)
    rng = np.random.default_rng(1)
    weights = {"sample_weight": rng.uniform(1, 10, row_count)} if is_weighted else {}
    groups = rng.integers(row_count // group_size, size=row_count) if group_size else None
    if as_text:
        groups = groups.astype(str).astype(object)
    calls = {
        "evaluate": partial(mw.evaluate, y_true, a, groups=groups, **weights),
        "scikit-learn": partial(run_scikit_learn, y_true, positive, a, **weights),
        "compare": partial(mw.compare, y_true, a, b, groups=groups, **weights),
    }
    evaluate_seconds, *other_seconds = measure_best_seconds(calls, repeats).values()
    group_label = f"{row_count // group_size:,}{' as text' * as_text}" if group_size else "none"
    design = group_label, "yes" if is_weighted else "no"
    return [
        *design,
        f"{1000 * evaluate_seconds:.3g} ms",
        *(f"{seconds / evaluate_seconds:.1f}x" for seconds in other_seconds),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10**3, 10**6])
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()

    print("| Rows | Case | `evaluate` | scikit-learn | rapidstats | scors | `compare` | Peak MB |")
    print("|---:|---|---:|---:|---:|---:|---:|---:|")
    for row_count in options.rows:
        for case in CASES:
            print("|", " | ".join(measure_case(row_count, case, options.repeats)), "|", flush=True)

    print("\n| Groups | Weights | `evaluate` | scikit-learn | `compare` |\n|--:|---|--:|--:|--:|")
    for design in DESIGNS:
        print("|", " | ".join(measure_design(10**6, *design, options.repeats)), "|", flush=True)

    y_true, _, y_score, _ = make_rows(100_000)
    bootstrap = rapidstats.Bootstrap(iterations=1000, seed=0)
    calls = {
        "ours": partial(mw.evaluate, y_true, y_score),
        "peer": partial(bootstrap.roc_auc, y_true, y_score),
    }
    own_seconds, peer_seconds = measure_best_seconds(calls, options.repeats).values()
    print(
        f"\nAt 100,000 rows: evaluate {1000 * own_seconds:.1f} ms, rapidstats' 1,000-draw "
        f"bootstrap of AUC {peer_seconds:.1f} s, {peer_seconds / own_seconds:,.0f}x."
    )


if __name__ == "__main__":
    main()
