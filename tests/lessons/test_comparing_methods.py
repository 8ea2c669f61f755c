"""Test lesson 17's significance tests on problems with known results."""

import ast
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold
from support.course import get_code_cells, read_lesson


def load_lesson_functions(number):
    """Define a lesson's top-level functions without executing its other statements."""
    namespace = {"np": np, "stats": stats}
    for cell in get_code_cells(read_lesson(number)):
        definitions = [
            node for node in ast.parse(cell.source).body if isinstance(node, ast.FunctionDef)
        ]
        exec(compile(ast.Module(definitions, []), "<cell>", "exec"), namespace)
    return SimpleNamespace(**namespace)


@pytest.fixture(scope="module")
def lesson():
    return load_lesson_functions("17")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(("k", "repeat_count"), [(2, 5), (5, 10), (10, 10)])
def test_corrected_interval_is_exact_under_assumed_correlation(lesson, rng, k, repeat_count):
    """The correction assumes a correlation of 1 / k between any two differences."""
    shared_noise, independent_noise = (
        rng.normal(size=20_000),
        rng.normal(size=(k * repeat_count, 20_000)),
    )
    differences = np.sqrt(1 / k) * shared_noise + np.sqrt(1 - 1 / k) * independent_noise
    is_significant = lesson.is_significant(differences, lesson.corrected_se(differences, k))
    assert is_significant.mean() == approx(0.05, abs=0.005)


def test_t_tests_exceed_nominal_error_rate_for_nearest_neighbours(lesson, rng):
    labels = np.arange(100) % 2
    features = (labels + rng.normal(size=(1000, 2, 100))).astype(np.float32)
    differences = []
    splitter = RepeatedStratifiedKFold(n_splits=5, n_repeats=10, random_state=0)
    for train, test in splitter.split(labels, labels):
        nearest = abs(features[..., test, None] - features[..., None, train]).argmin(axis=-1)
        accuracy = np.mean(labels[train][nearest] == labels[test], axis=-1)
        differences.append(accuracy[:, 0] - accuracy[:, 1])
    single_repeat, repeated = np.array(differences[:5]), np.array(differences)
    assert (
        0.08 < lesson.is_significant(single_repeat, lesson.plain_se(single_repeat)).mean() < 0.125
    )
    assert 0.06 < lesson.is_significant(repeated, lesson.corrected_se(repeated, 5)).mean() < 1 / 8


def test_more_trees_reduce_variance_across_seeds(rng):
    y = np.arange(400) % 2
    X = y[:, None] / 2 + rng.normal(size=(400, 4))

    def compute_auc_std(tree_count):
        forests = (RandomForestClassifier(tree_count, random_state=seed) for seed in range(10))
        scores = (forest.fit(X[:200], y[:200]).predict_proba(X[200:])[:, 1] for forest in forests)
        return np.std([roc_auc_score(y[200:], score) for score in scores])

    assert compute_auc_std(100) < compute_auc_std(5) / 2


def compute_delong_se(lesson, placement_differences):
    return np.hypot(*map(lesson.plain_se, placement_differences))


def test_placements_reproduce_reference_delong_p_value(lesson):
    y_true = np.repeat([1, 0], [4, 6])
    placements_a = lesson.placements(y_true, np.array([9, 8, 6, 4, 7, 4, 3, 2, 2, 1]))
    placements_b = lesson.placements(y_true, np.array([7, 3, 8, 5, 6, 5, 4, 1, 9, 2]))
    placement_differences = placements_a[0] - placements_b[0], placements_a[1] - placements_b[1]
    assert (placements_a[0].mean(), placements_b[1].mean()) == approx((43 / 48, 31 / 48))
    assert 2 * stats.norm.sf(
        placement_differences[0].mean() / compute_delong_se(lesson, placement_differences)
    ) == approx(0.24291, abs=1e-5)


@pytest.mark.parametrize(("positive_count", "low", "high"), [(10, 0.8, 0.9), (200, 0.93, 0.97)])
def test_delong_interval_undercovers_only_with_few_positives(
    lesson, rng, positive_count, low, high
):
    labels = np.repeat([1, 0], [positive_count, 200])
    # Two unit normal distributions whose means differ by this much have an AUC of 0.9.
    mean_shift = np.sqrt(2) * stats.norm.ppf(0.9)
    samples = rng.normal(mean_shift * labels, size=(1000, len(labels)))
    sample_placements = (lesson.placements(labels, y_score) for y_score in samples)
    is_covered = [
        abs(placements[0].mean() - 0.9) <= 1.96 * compute_delong_se(lesson, placements)
        for placements in sample_placements
    ]
    assert low < np.mean(is_covered) < high
