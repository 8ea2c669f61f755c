"""Small test sets: hypothesis strategies with heavy ties, and rows that give chosen counts."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

quick_settings = settings(derandomize=True, deadline=None, max_examples=60, database=None)

tied_scores = st.sampled_from([0.0, 0.1, 0.3, 0.5, 0.5000001, 0.9, 1.0])
probabilities = tied_scores | st.floats(0, 1)


@st.composite
def draw_scored_rows(draw, model_count=1, scores=probabilities, min_class_size=1):
    """Draw labels with at least `min_class_size` rows per class, then each model's scores."""
    labels = [0, 1] * min_class_size + draw(st.lists(st.integers(0, 1), min_size=1, max_size=25))
    column = st.lists(scores, min_size=len(labels), max_size=len(labels))
    return np.array(draw(st.permutations(labels))), *(
        np.array(draw(column)) for _ in range(model_count)
    )


@st.composite
def draw_weighted_rows(draw, model_count=1):
    """Draw as `draw_scored_rows` does, plus weights whose sum in each class is positive."""
    y_true, *scores = draw(draw_scored_rows(model_count))
    column = st.lists(
        st.sampled_from([0, 0.1, 1, 1, 3, 250]), min_size=len(y_true), max_size=len(y_true)
    )
    weights = np.array(draw(column), dtype=float)
    weights[[y_true.argmin(), y_true.argmax()]] += 0.3
    return y_true, *scores, weights


@st.composite
def draw_design_options(draw, row_count):
    """Draw the options for `row_count` rows: groups, weights, both or neither."""
    options = {}
    if row_count > 1 and draw(st.booleans()):
        options["groups"] = np.arange(row_count) % draw(st.integers(2, row_count))
    if draw(st.booleans()):
        options["sample_weight"] = np.resize(draw(st.permutations([0.1, 1, 1, 3, 250])), row_count)
    return options


def make_correlated_scores(row_count, seed=0):
    """Return labels and the scores of two correlated models. The first is slightly better."""
    rng = np.random.default_rng(seed)
    y_true = rng.random(row_count) < 0.3
    logit = 2 * rng.normal(2 * y_true - 1.4)
    return y_true, *(1 / (1 + np.exp(-x)) for x in (logit, rng.normal(logit, 0.9)))


def make_rows_from_counts(tp, fn, fp, tn):
    """Return labels and scores that give these counts at the default threshold."""
    counts = [tp, fn, fp, tn]
    return np.repeat([1, 1, 0, 0], counts), np.repeat([0.8, 0.2, 0.8, 0.2], counts)
