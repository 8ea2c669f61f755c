"""Comparing methods."""

from math import comb, sqrt

import numpy as np

from metricwise.exercises.exercise_types import Choice, Function, Number, Parts

# (inner, outer): a row for each outer fold, and a column for each candidate.
_NESTED_CV_CASES = [
    (
        np.array([[0.8, 0.7], [0.6, 0.9], [0.75, 0.7]]),
        np.array([[0.6, 0.8], [0.7, 0.65], [0.72, 0.9]]),
    ),
    (
        np.array([[0.5, 0.9, 0.6], [0.7, 0.6, 0.85]]),
        np.array([[0.8, 0.55, 0.9], [0.75, 0.7, 0.6]]),
    ),
]


def _compute_nested_score(inner: np.ndarray, outer: np.ndarray) -> float:
    return outer[np.arange(len(outer)), inner.argmax(axis=1)].mean()


EXERCISES = {
    "two_standard_errors": Parts(
        {
            "plain": Number(
                3 / sqrt(50),
                hint="Count the differences: there is one for each fold of each repeat.",
                known_errors={
                    "That counts the folds of only one repeat.": 3 / sqrt(10),
                    "That counts the repeats. Each repeat gives several differences.": 3 / sqrt(5),
                    "Divide by the square root of the number of differences.": 3 / 50,
                    "That starts from the mean. Start from the standard deviation.": 1.2 / sqrt(50),
                    "Give it in percentage points, as the question does.": 0.03 / sqrt(50),
                },
            ),
            "corrected": Number(
                3 * sqrt(1 / 50 + 1 / 9),
                hint="In each split, how many folds are for testing, and how many for training?",
                known_errors={
                    "Divide the test set's size by the training set's, not the whole table's.": (
                        3 * sqrt(1 / 50 + 1 / 10)
                    ),
                    "That is the term for five folds. How many folds does this paper use?": (
                        3 * sqrt(1 / 50 + 1 / 4)
                    ),
                    "J counts the differences of all the repeats.": 3 * sqrt(1 / 10 + 1 / 9),
                    "The new term is upside down: the test set goes on top.": 3 * sqrt(1 / 50 + 9),
                    "Take the square root of the sum of the two terms.": 3 * (1 / 50 + 1 / 9),
                },
            ),
        },
        explanation="The same scores are much weaker evidence once you allow for the shared rows.",
    ),
    "read_learning_curves": Choice(
        "c",
        explanation=(
            "The slope at the right-hand end says which method can still gain from more rows."
        ),
        known_errors={
            "a": "How much did P gain from the last doubling? Would two more be enough?",
            "b": "That describes the rows that you have. Is either curve still rising?",
            "d": "Repeats make the estimate steadier. They do not make a model better.",
        },
    ),
    "nested_score": Function(
        expected=_compute_nested_score,
        cases=_NESTED_CV_CASES,
        hint="In each row, let inner pick the column, and take that column's score from outer.",
        explanation="The rows that score a winner played no part in choosing it.",
        known_errors={
            "That is her version, in which the outer scores choose the winner.": (
                lambda inner, outer: outer.mean(axis=0).max()
            ),
            "That picks the best outer score in each fold, which is even more optimistic.": (
                lambda inner, outer: outer.max(axis=1).mean()
            ),
            "Those are the scores that chose the winners. Report the winners' outer scores.": (
                lambda inner, outer: inner.max(axis=1).mean()
            ),
            "That picks one winner for all folds, so every fold's rows helped to choose it.": (
                lambda inner, outer: outer[:, inner.mean(axis=0).argmax()].mean()
            ),
            "That scores every winner on every fold. Score each on its own fold only.": (
                lambda inner, outer: outer[:, inner.argmax(axis=1)].mean()
            ),
            "That averages all the candidates. Score only the winner of each fold.": (
                lambda inner, outer: outer.mean()
            ),
        },
    ),
    "bonferroni": Function(
        expected=lambda p_value, n_methods: min(1, p_value * comb(n_methods, 2)),
        cases=[(0.004, 6), (0.03, 2), (0.02, 4), (0.2, 5)],
        hint="Each method meets every other method once. How many pairs is that?",
        explanation="The more comparisons you make, the stronger the evidence that each one needs.",
        known_errors={
            "That counts the methods. Count the pairs of methods.": (
                lambda p_value, n_methods: min(1, p_value * n_methods)
            ),
            "That counts each pair twice, once in each order.": (
                lambda p_value, n_methods: min(1, p_value * n_methods * (n_methods - 1))
            ),
            "That compares one method with the others. This study compares every pair.": (
                lambda p_value, n_methods: min(1, p_value * (n_methods - 1))
            ),
            "Dividing makes the evidence look stronger. The p-value should grow.": (
                lambda p_value, n_methods: p_value / comb(n_methods, 2)
            ),
            "Nearly. Your result can be larger than any probability: limit it with min.": (
                lambda p_value, n_methods: p_value * comb(n_methods, 2)
            ),
        },
    ),
}
