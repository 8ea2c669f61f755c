"""The explorers' values, checked against scikit-learn and exact fractions."""

import re
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure
from sklearn import metrics

from metricwise.explorers import averaging, base_rate, threshold

MATRIX = [[12, 5, 3], [10, 66, 4], [2, 8, 190]]
NAMES = ["urgent", "normal", "spam"]
DISPLAY_TOLERANCE = {"abs": 0.000501, "nan_ok": True}  # three decimals


def parse_column(column):
    parse = np.vectorize(lambda text: float(text.replace(",", "").replace("undefined", "nan")))
    return parse(column)


def make_sample(row_count, prevalence=0.3, centre=-1.0, seed=0):
    rng = np.random.default_rng(seed)
    y_true = rng.random(row_count) < prevalence
    return y_true, 1 / (1 + np.exp(-rng.normal(centre + 2 * y_true)))


@pytest.mark.parametrize("centre", [-1, -12, 12])
def test_values_match_scikit_learn_at_each_threshold(centre):
    y_true, y_score = make_sample(300, centre=centre)
    explorer = threshold(y_true, y_score, false_alarm_cost=2, miss_cost=7.5)
    displayed = {name: parse_column(column) for name, column in explorer.values.items()}
    assert len(set(displayed["flagged"])) > 40
    for step, cutoff in list(enumerate(displayed["threshold"]))[::4]:
        y_pred = y_score >= cutoff
        tn, fp, fn, tp = metrics.confusion_matrix(y_true, y_pred).ravel()
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            y_true, y_pred, average="binary", zero_division=np.nan
        )
        expected = {"tn": tn, "fp": fp, "fn": fn, "tp": tp, "cost": 2 * fp + 7.5 * fn}
        expected |= {"precision": precision, "recall": recall, "f1": f1, "fpr": fp / (fp + tn)}
        expected |= {"accuracy": np.mean(y_true == y_pred), "passed": np.sum(~y_pred)}
        assert {name: displayed[name][step] for name in expected} == pytest.approx(
            expected, **DISPLAY_TOLERANCE
        )


SCORES = st.floats(0, 1) | st.floats(-1e12, 1e12) | st.sampled_from([0, 0.3, 0.1 + 0.2, 0.5, 1])


@settings(deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.booleans(), SCORES), min_size=1), st.none() | SCORES)
@example([(False, 1.0), (True, -1e-81)], None)
def test_positions_span_all_scores_and_include_initial_threshold(rows, start):
    y_true, y_score = map(np.array, zip(*rows, strict=True))
    explorer = threshold(y_true, y_score, threshold=start)
    positions, flagged = explorer.fixed["positions"], parse_column(explorer.values["flagged"])
    assert (flagged[0], flagged[-1]) == (len(rows), 0)
    assert flagged.tolist() == [np.sum(y_score >= cutoff) for cutoff in positions.values]
    assert start is None or positions.values[positions.start_index] == start
    assert 3 <= len(flagged) <= 104
    assert "nan" not in re.findall(r"\w+", explorer._render_script())


@pytest.mark.parametrize(
    ("start", "label", "flagged"),
    [(1 / 6, "≈0.1667", "2"), (0.200001, "0.200001", "1"), (np.inf, "1", "0"), (-np.inf, "0", "3")],
)
def test_initial_threshold_label_is_rounded(start, label, flagged):
    explorer = threshold([0, 1, 1], [0.1, 0.2, 0.9], threshold=start)
    index = explorer.fixed["positions"].start_index
    assert explorer.values["threshold"][index] == label
    assert explorer.values["flagged"][index] == flagged


def test_float32_score_equal_to_threshold_is_flagged():
    scores = np.array([0.1, 0.3, 0.7], dtype=np.float32)
    explorer = threshold([0, 1, 1], scores, threshold=0.7)
    assert "At 0.7: 1 found, 1 missed" in repr(explorer)
    assert threshold([0, 1], scores[1:]).values["flagged"][-1] == "0"


def test_sample_weight_equals_repeated_rows():
    y_true, y_score = make_sample(50)
    weights = np.arange(50) % 4 + 1
    repeated = threshold(y_true.repeat(weights), y_score.repeat(weights))
    assert threshold(y_true, y_score, sample_weight=weights).values == repeated.values


def test_curve_areas_match_scikit_learn():
    y_true, y_score = make_sample(40)
    y_score = y_score.round(2)
    fixed = threshold(y_true, y_score).fixed
    for name, area in (
        ("roc", metrics.roc_auc_score),
        ("precision_recall", metrics.average_precision_score),
    ):
        x, y = np.array(re.findall(r"(\d+) (\d+)", fixed[name]["model"]), dtype=float).T / 1000
        assert -np.trapezoid(1 - y, x) == pytest.approx(area(y_true, y_score), abs=0.002)


def test_counts_only_omits_row_level_data():
    y_true = [0, 1, 0, 1]
    scores, shifted_scores = [0.101, 0.401, 0.601, 0.901], [0.108, 0.408, 0.608, 0.908]
    for counts_only in True, False:
        script, shifted_script = (
            threshold(y_true, y_score, counts_only=counts_only)._render_script()
            for y_score in (scores, shifted_scores)
        )
        assert (script == shifted_script) == counts_only


def draw_static_axes(explorer):
    """Draw the static figure, and return the axes of the negative and the positive class."""
    figure = Figure()
    explorer.draw_still(figure)
    axes = {ax.get_label(): ax for ax in figure.axes}
    return axes["FP"], axes["TP"]


@pytest.mark.parametrize(
    ("names", "expected_labels"),
    [(["honest", "spam"], ["honest", "spam"]), (["honest", "$5 to $6"], ["negative", "positive"])],
)
def test_static_figure_has_dot_per_case_and_drawable_names(names, expected_labels):
    axes = draw_static_axes(threshold([0, 1, 1], [0.2, 0.9, 0.9], names=names))
    assert [ax.get_ylabel() for ax in axes] == expected_labels
    dots = [ax.collections[0].get_offsets().tolist() for ax in axes]
    assert dots == [[[20, 0]], [[90, 0], [90, 1]]]


def test_static_figure_shows_single_false_positive_among_thousands():
    negatives, _ = draw_static_axes(threshold([0] * 5001 + [1], [0.1] * 5000 + [0.8, 0.9]))
    heights = sum(patch.get_data().values for patch in negatives.patches)
    low, high = sorted(heights[heights > 0])
    assert low / high >= 0.03


def test_script_for_million_rows_is_under_50_kb():
    assert len(threshold(*make_sample(10**6, 0.001, centre=-8))._render_script()) < 50_000


def test_script_is_invariant_to_floating_point_noise():
    y_true, y_score = make_sample(500)
    scripts = {
        threshold(y_true, y_score * noise, threshold=noise / 6)._render_script()
        + base_rate(0.8137 * noise, 0.9421 * noise)._render_script()
        for noise in (1 - 4e-16, 1, 1 + 4e-16)
    }
    assert len(scripts) == 1


@pytest.mark.parametrize(
    ("sensitivity", "specificity"), [("0.85", "0.92"), ("0.9", "0.9999"), ("1", "0"), ("0", "1")]
)
def test_base_rate_counts_match_bayes_theorem_and_shapes(sensitivity, specificity):
    values = base_rate(float(sensitivity), float(specificity), prevalence=0.037).values
    assert "3.7%" in values["prevalence"]
    for step, text in enumerate(values["prevalence"]):
        prevalence = Fraction(text.removesuffix("%")) / 100
        tp, tn = prevalence * Fraction(sensitivity), (1 - prevalence) * Fraction(specificity)
        fractions = {"tp": tp, "tn": tn, "fn": prevalence - tp, "fp": 1 - prevalence - tn}
        counts = {name: int(parse_column(values[name][step])) for name in fractions}
        assert sum(counts.values()) == 1000
        assert all(abs(counts[name] - 1000 * fraction) <= 1 for name, fraction in fractions.items())
        for name, correct, incorrect in ("precision", "tp", "fp"), ("npv", "tn", "fn"):
            total = counts[correct] + counts[incorrect]
            exact = counts[correct] / total if total else np.nan
            assert parse_column(values[name][step]) == pytest.approx(exact, **DISPLAY_TOLERANCE)
        for name, count in counts.items():
            left, top, width, bottom, right = map(
                int, re.findall(r"\d+", values[f"{name}_shape"][step])[:5]
            )
            assert (bottom - top) * width + right - left == count


@pytest.mark.parametrize("rare", [None, "spam"])
def test_averages_match_scikit_learn_for_displayed_matrix(rare):
    explorer = averaging(MATRIX, names=NAMES, rare=rare)
    values, rare_index = explorer.values, NAMES.index(rare or "urgent")
    rows = np.stack([parse_column(values[f"cell_{i}"]) for i in range(3)], axis=-1)
    assert rows[explorer.fixed["sizes"].start_index, 0].tolist() == MATRIX[rare_index]
    assert (rows.sum(axis=-1) == parse_column(values["size"])).all()
    tp = rows[..., rare_index]
    assert np.abs(tp - tp[:, :1] * np.linspace(1, 0, 11)).max() <= 0.5 + 1e-9
    y_true, y_pred = np.indices((3, 3)).reshape(2, -1)
    for size, misclassified in list(np.ndindex(tp.shape))[::7]:
        matrix = np.array(MATRIX)
        matrix[rare_index] = rows[size, misclassified]
        for average in "macro", "weighted", "micro", None:
            f1 = metrics.f1_score(y_true, y_pred, average=average, sample_weight=matrix.ravel())
            columns = [average] if average else ["f1_0", "f1_1", "f1_2"]
            displayed = [float(values[column][size][misclassified]) for column in columns]
            assert displayed == pytest.approx(np.atleast_1d(f1), **DISPLAY_TOLERANCE)


@pytest.mark.parametrize(
    "create_explorer",
    [
        lambda name: threshold([0, 1], [0.2, 0.7], names=[name, name]),
        lambda name: threshold([1, 1], [3, 3], names=[name, name], false_alarm_cost=0, miss_cost=0),
        lambda name: base_rate(0.9, 0.8, names=[name, name]),
        lambda name: averaging([[1, 0], [0, 1]], names=[name, name]),
    ],
)
def test_mime_bundle_has_script_png_and_alt_text(create_explorer):
    explorer = create_explorer(r"</script><!-- $\nosuch$ 詐欺")
    data, metadata = DisplayFormatter().format(explorer)
    assert data.keys() == {"text/javascript", "image/png", "text/plain"}
    assert "<" not in data["text/javascript"]
    assert metadata["image/png"]["alt"] == data["text/plain"] == explorer.alt


@pytest.mark.parametrize(
    ("create_explorer", "message"),
    [
        (lambda: threshold(["a", "b"], [0, 1]), "Say which one is positive"),
        (lambda: threshold([0, 1], [0, 1], names="ab"), "not a pair"),
        (lambda: threshold([0, 1], [0, 1], threshold=np.nan), "not a number"),
        (lambda: threshold([0, 1], [0, 1], miss_cost=5), "=None, miss_cost=5. Give both"),
        (lambda: threshold([0, 1], [0, 1], miss_cost=5, false_alarm_cost=-1), "0 or more"),
        (lambda: base_rate(90, 0.9), "sensitivity=90"),
        (lambda: base_rate(0.9, 0.9, prevalence=np.nan), "prevalence=nan"),
        (lambda: averaging(MATRIX, names=NAMES[:2]), "a name for each row"),
        (lambda: averaging(np.divide(MATRIX, 300), names=NAMES), "must hold counts"),
        (lambda: averaging([[0, 0], [1, 1]], names=NAMES[:2]), "at least one case"),
        (lambda: averaging(MATRIX, names=NAMES, rare="junk"), "not one of the names"),
    ],
)
def test_invalid_input_raises_descriptive_error(create_explorer, message):
    with pytest.raises(ValueError, match=message):
        create_explorer()


def test_explorers_load_neither_jupyter_nor_xgboost():
    code = "import sys, metricwise as mw; mw.explorers.base_rate(0.9, 0.9); print(*sys.modules)"
    loaded_modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"IPython", "jupyterlab", "nbconvert", "nbformat", "xgboost"} & set(loaded_modules)
