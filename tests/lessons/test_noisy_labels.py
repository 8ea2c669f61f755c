"""Test lesson 20's kappa implementations against statsmodels."""

import numpy as np
import pytest
from pytest import approx
from statsmodels.stats import inter_rater
from support.course import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson("20").variables


@pytest.mark.parametrize("rater_count", [2, 5, 18])
@pytest.mark.parametrize("min_positive_rating", [-3, 1, 4])
def test_fleiss_kappa_matches_statsmodels(lesson, rater_count, min_positive_rating):
    votes = (lesson.ratings[:, :rater_count] >= min_positive_rating).astype(int)
    counts, _ = inter_rater.aggregate_raters(votes)
    assert lesson.fleiss_kappa(votes)["kappa"] == approx(inter_rater.fleiss_kappa(counts))


@pytest.mark.parametrize("min_positive_rating", [-3, 1, 4])
def test_cohen_kappa_matches_statsmodels_with_unequal_marginals(lesson, min_positive_rating):
    labels_a, labels_b = lesson.ratings[:, 0] >= 1, lesson.ratings[:, 1] >= min_positive_rating
    contingency_table = np.bincount(2 * labels_a + labels_b, minlength=4).reshape(2, 2)
    assert lesson.cohen_kappa(labels_a, labels_b) == approx(
        inter_rater.cohens_kappa(contingency_table).kappa
    )
