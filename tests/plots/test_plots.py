"""The data plotted in each figure, checked against scikit-learn."""

from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from PIL import Image
from sklearn import metrics

import metricwise as mw
from metricwise import plots

OUTCOME_BY_COLOUR = {colour.lower(): outcome for outcome, colour in plots.COLOURS.items()}


@pytest.fixture(params=[12, 200])
def sample(request):
    rng = np.random.default_rng(request.param)
    y_true = rng.permutation(np.arange(request.param) % 3 == 0).astype(int)
    return y_true, rng.integers(0, 5, request.param) / 4  # some scores equal the threshold


def count_outcomes(y_true, y_pred):
    counts = metrics.confusion_matrix(y_true, y_pred).ravel()
    return Counter(dict(zip(["TN", "FP", "FN", "TP"], counts, strict=True)))


def map_colours_to_outcomes(colours):
    return [OUTCOME_BY_COLOUR.get(to_hex(colour)) for colour in colours]


def get_tile_outcomes(ax):
    return map_colours_to_outcomes(patch.get_facecolor() for patch in ax.patches)


def get_dots(ax):
    """Return (x, y, outcome) for each dot."""
    return [
        (x, y, *map_colours_to_outcomes(group.get_facecolors()))
        for group in ax.collections
        for x, y in group.get_offsets()
    ]


def test_cases_colours_and_labels_each_case(sample):
    y_true, y_score = sample
    ax = plots.cases(y_true, {"model": y_score >= 0.5}, names=["no", "yes"])
    assert get_tile_outcomes(ax) == [text.get_text() for text in ax.texts]
    assert Counter(get_tile_outcomes(ax)) == count_outcomes(y_true, y_score >= 0.5)
    assert [label.get_text() == "yes" for label in ax.get_xticklabels()] == list(y_true)


def test_scores_flags_case_equal_to_threshold(sample):
    y_true, y_score = sample
    dots = get_dots(plots.scores(y_true, y_score, 0.5))
    assert Counter(outcome for *_, outcome in dots) == count_outcomes(y_true, y_score >= 0.5)
    assert Counter((x, round(y)) for x, y, _ in dots) == Counter(zip(y_score, y_true, strict=True))
    assert all(outcome.endswith("P") == (x >= 0.5) for x, _, outcome in dots)


def test_pairs_shaded_fraction_equals_auc(sample):
    y_true, y_score = (values[:20] for values in sample)
    shading = plots.pairs(y_true, y_score).collections[0].get_array()
    assert shading.mean() == pytest.approx(metrics.roc_auc_score(y_true, y_score))


@pytest.mark.parametrize("positive", [0, 1, 2])
def test_outcome_matrix_uses_one_vs_rest_outcomes(positive):
    y_true, y_pred = np.random.default_rng(0).integers(3, size=(2, 90))
    names = ["a", "b", "c"]
    matrix = metrics.confusion_matrix(y_true, y_pred)
    ax = plots.outcome_matrix(matrix, names=names, positive=names[positive])
    drawn_counts = Counter()
    for outcome, text in zip(get_tile_outcomes(ax), ax.texts, strict=True):
        column, row = text.get_position()
        assert text.get_text() == f"{outcome}\n{matrix[row, column]}"
        drawn_counts[outcome] += matrix[row, column]
    assert drawn_counts == count_outcomes(y_true == positive, y_pred == positive)


def test_label_grid_has_row_per_case_and_column_per_label():
    y_true, y_pred = np.random.default_rng(0).integers(2, size=(2, 6, 4))
    grid = np.reshape(get_tile_outcomes(plots.label_grid(pd.DataFrame(y_true), y_pred)), (6, 4))
    for label in range(4):
        assert Counter(grid[:, label]) == count_outcomes(y_true[:, label], y_pred[:, label])


def test_ratio_colours_two_cells_and_outlines_numerator():
    ax = plots.ratio("FP", "TP")
    assert get_tile_outcomes(ax)[:4] == [None, "FP", None, "TP"]
    assert ax.patches[4].get_center() == pytest.approx(ax.patches[1].get_center())


def test_crowd_draws_distinct_dot_per_case():
    dots = get_dots(plots.crowd(tp=9, fp=50, fn=1, tn=940))
    assert Counter(outcome for *_, outcome in dots) == {"TP": 9, "FP": 50, "FN": 1, "TN": 940}
    assert len({(x, y) for x, y, _ in dots}) == 1000


def test_bar_heights_equal_table_values():
    table = pd.DataFrame({"a": [0.2, 0.9], "baseline": [0.1, 0.4]}, index=["x", "y"])
    heights = [[bar.get_height() for bar in bars] for bars in plots.bars(table).containers]
    assert heights == table.T.to_numpy().tolist()


def test_intervals_draws_bounds_estimates_and_baselines(sample):
    table = mw.evaluate(*sample)
    ax = plots.intervals(table)
    bounds = [segment[:, 0] for segment in ax.collections[0].get_segments()]
    np.testing.assert_array_equal(bounds, table[["low", "high"]])
    np.testing.assert_array_equal(ax.collections[1].get_offsets()[:, 0], table["estimate"])
    np.testing.assert_array_equal(ax.lines[0].get_xdata(), table["baseline"])


def test_intervals_draws_differences_with_zero_line(sample):
    y_true, y_score = sample
    table = mw.compare(y_true, y_score, y_score[::-1])
    ax = plots.intervals(table)
    np.testing.assert_array_equal(ax.collections[1].get_offsets()[:, 0], table["difference"])
    assert list(ax.lines[0].get_xdata()) == [0, 0]


@pytest.mark.parametrize(
    ("draw_figure", "message"),
    [
        (lambda: plots.scores([1, 2], [0.1, 0.9], 0.5), "y_true contains 2, .* labels as 0 and 1"),
        (lambda: plots.scores([0, 1], [0.1, np.nan], 0.5), "missing values"),
        (lambda: plots.pairs([0, 1], [0.1, None]), "missing values"),
        (lambda: plots.outcome_matrix(np.eye(3, dtype=int)), "one name for each row"),
    ],
)
def test_invalid_input_raises_descriptive_error(draw_figure, message):
    with pytest.raises(ValueError, match=message):
        draw_figure()


@pytest.mark.parametrize(
    "draw_figure",
    [
        lambda y: plots.cases(y, {"model": y}),
        lambda y: plots.label_grid(pd.DataFrame(y), y[:, None]),
        lambda y: plots.outcome_matrix(np.eye(100), names=range(100)),
        lambda y: plots.crowd(tp=len(y), fp=0, fn=0, tn=0),
        lambda y: plots.scores(y, y, 0.5),
        lambda y: plots.pairs(y, y),
    ],
)
def test_mark_count_above_limit_is_rejected(draw_figure):
    with pytest.raises(ValueError, match="marks, and the limit is"):
        draw_figure(np.arange(200_000) % 2)
    assert plt.get_fignums() == []


def test_show_saves_and_closes_figure(tmp_path):
    plt.figure(figsize=(2, 1))
    plots.show("Nothing.", save_as=tmp_path / "new" / "figure.png")
    with Image.open(tmp_path / "new" / "figure.png") as image:
        assert image.width == 2 * image.height
    assert plt.get_fignums() == []
