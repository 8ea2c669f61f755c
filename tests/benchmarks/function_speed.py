"""Time each public function at several input sizes, against its scikit-learn equivalent if any.

uv run python tests/benchmarks/function_speed.py
"""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import metrics
from timing import make_rows, measure_best_seconds

import metricwise as mw
from metricwise.metrics.diagnostics import fit_calibration_line

SCORE_CASES = {
    "plain": {},
    "0.1% positive": {"prevalence": 0.001},
    "tied scores": {"decimals": 2},
    "text labels": {"text": True},
}


def make_threshold_table_calls(row_count, **case):
    y_true, positive, y_score, _ = make_rows(row_count, **case)
    return (
        partial(mw.threshold_table, y_true, y_score, positive=positive),
        partial(metrics.confusion_matrix_at_thresholds, y_true, y_score, pos_label=positive),
    )


def make_evaluate_classes_calls(row_count, class_count, text=False):
    rng = np.random.default_rng(0)
    y_true, guesses = rng.integers(class_count, size=(2, row_count))
    labels = y_true, np.where(rng.random(row_count) < 0.7, y_true, guesses)
    if text:
        labels = [pd.Series(column).map("class {}".format) for column in labels]
    return partial(mw.evaluate_classes, *labels), partial(metrics.classification_report, *labels)


def make_compare_classes_calls(row_count, class_count):
    rng = np.random.default_rng(0)
    y_true, *guesses = rng.integers(class_count, size=(3, row_count))
    models = (np.where(rng.random(row_count) < 0.7, y_true, guess) for guess in guesses)
    return partial(mw.compare_classes, y_true, *models), None


def make_calibration_calls(row_count):
    y_true, _, y_prob, _ = make_rows(row_count)
    return partial(fit_calibration_line, y_true, y_prob), None


def make_threshold_explorer_calls(row_count):
    y_true, _, y_score, _ = make_rows(row_count)
    return make_explorer_call(lambda: mw.explorers.threshold(y_true, y_score)), None


def make_score_plot_calls(row_count):
    y_true, _, y_score, _ = make_rows(row_count)
    return make_figure_call(lambda: mw.plots.scores(y_true, y_score, 0.5)), None


def make_explorer_call(make_explorer):
    """Return a call that renders an explorer as a notebook does: its script and its PNG."""

    def render_explorer():
        explorer = make_explorer()
        return explorer._render_script(), explorer._repr_png_()

    return render_explorer


def make_figure_call(draw):
    def render_figure():
        mw.plots.as_png(draw().figure, "")
        plt.close()

    return render_figure


def make_small_input_calls():
    """Return calls of the functions whose input is always small, on lesson-sized inputs."""
    y_true, _, y_score, _ = make_rows(10, prevalence=0.5)
    matrix, names = [[12, 5, 3], [10, 66, 4], [2, 8, 190]], ["a", "b", "c"]
    table, grid = mw.evaluate(y_true, y_score), pd.DataFrame(np.eye(6, 4, dtype=int))
    figures = {
        "cases": partial(mw.plots.cases, y_true, {"model": y_score >= 0.5}),
        "label_grid": partial(mw.plots.label_grid, grid, grid[::-1]),
        "outcome_matrix": partial(mw.plots.outcome_matrix, matrix, names=names),
        "ratio": partial(mw.plots.ratio, "TP", "FP"),
        "crowd": partial(mw.plots.crowd, tp=9, fp=50, fn=1, tn=940),
        "pairs": partial(mw.plots.pairs, y_true, y_score),
        "bars": partial(mw.plots.bars, table[["estimate", "baseline"]].head(3)),
        "intervals": partial(mw.plots.intervals, table),
    }
    return {
        "The other figures": [make_figure_call(draw) for draw in figures.values()],
        "The other explorers": [
            make_explorer_call(partial(mw.explorers.base_rate, 0.9, 0.95)),
            make_explorer_call(partial(mw.explorers.averaging, matrix, names=names)),
        ],
        "The loaders": [getattr(mw, name) for name in mw.__all__ if name.startswith("load_")],
        "`check` and `check_parameters`": [
            partial(mw.check, "share_flagged", np.mean),
            partial(mw.check, "auc_from_pairs", metrics.roc_auc_score),
            partial(mw.check_parameters, {"seed": 0}, seed=range(10)),
        ],
    }


def measure_calls(make_calls, row_count):
    own_call, peer_call = make_calls(row_count)
    seconds = measure_best_seconds(
        {"ours": own_call} | ({"peer": peer_call} if peer_call else {}), repeats=3
    )
    ratio = f" ({seconds['peer'] / seconds['ours']:.1f}x)" if peer_call else ""
    return f"{1000 * seconds['ours']:,.1f} ms{ratio}"


def main():
    plt.switch_backend("agg")
    plt.style.use("metricwise.course")
    calls = {
        **{
            f"`threshold_table`, {k}": partial(make_threshold_table_calls, **v)
            for k, v in SCORE_CASES.items()
        },
        "`evaluate_classes`, 4 classes": partial(make_evaluate_classes_calls, class_count=4),
        "`evaluate_classes`, 100 classes": partial(make_evaluate_classes_calls, class_count=100),
        "`evaluate_classes`, 100 as text": partial(
            make_evaluate_classes_calls, class_count=100, text=True
        ),
        "`compare_classes`, 100 classes": partial(make_compare_classes_calls, class_count=100),
        "A report's calibration line": make_calibration_calls,
        "`explorers.threshold`": make_threshold_explorer_calls,
    }
    print("| Call | 1,000 rows | 100,000 rows | 1,000,000 rows |\n|---|--:|--:|--:|")
    for name, make_calls in calls.items():
        print(
            f"| {name} |",
            *(f"{measure_calls(make_calls, row_count)} |" for row_count in (10**3, 10**5, 10**6)),
        )
    plot_timings = (
        f"{measure_calls(make_score_plot_calls, row_count)} |" for row_count in (10**3, 10**5)
    )
    print("| `plots.scores` |", *plot_timings, "refused |")
    print("\n| Calls | Quickest | Slowest |\n|---|--:|--:|")
    for name, group in make_small_input_calls().items():
        seconds = measure_best_seconds(dict(enumerate(group)), repeats=3).values()
        print(f"| {name} | {1000 * min(seconds):.2f} ms | {1000 * max(seconds):.0f} ms |")


if __name__ == "__main__":
    main()
