"""Aggregate rows by score level: the sufficient statistics of ROC AUC and average precision."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .arrays import BLOCK_SIZE, FloatArray, IntArray
from .sampling import Sample, sum_by_code


class ScoreLevels(NamedTuple):
    """Row weights at ascending score levels. Every positive's score is one of the levels."""

    positives: FloatArray
    negatives: FloatArray  # From this score up to the next.
    tied: FloatArray  # The part of `negatives` with exactly this score.
    tp: FloatArray  # With this score as the threshold.
    fp: FloatArray


def assign_levels(
    sample: Sample, scores: FloatArray, is_paired: bool
) -> tuple[ScoreLevels, IntArray]:
    """Return a level for each distinct score, and each row's level index.

    Unless `is_paired`, adjacent scores that only negatives have are merged. That is faster, and
    changes neither the metrics nor any row's influence.
    """
    order = scores.argsort()
    sorted_scores = scores.take(order)
    is_new_level = sorted_scores[1:] != sorted_scores[:-1]
    if not is_paired:
        is_untied_negative = ~sample.is_positive.take(order)
        is_untied_negative[1:] &= is_new_level
        is_untied_negative[:-1] &= is_new_level
        is_new_level &= ~(is_untied_negative[1:] & is_untied_negative[:-1])
    level = np.empty_like(order)
    level[order] = np.cumulative_sum(is_new_level, include_initial=True)
    by_class = zip(sample.split_by_class(level), sample.split_by_class(sample.weight), strict=True)
    negatives, positives = (sum_by_code(*rows, length=level[order[-1]] + 1) for rows in by_class)
    tp, fp = (weights[::-1].cumsum()[::-1] for weights in (positives, negatives))
    return ScoreLevels(positives, negatives, negatives, tp, fp), level


def iter_level_blocks(negatives: FloatArray, positives: FloatArray) -> Iterator[ScoreLevels]:
    """Yield blocks of levels, one level per distinct positive score, from sorted class scores.

    Sorting is much faster than argsort, but loses row identity.
    """
    block_edges = np.unique(positives[::BLOCK_SIZE])[1:]
    bounds = (
        pairwise([0, *rows.searchsorted(block_edges), len(rows)]) for rows in (positives, negatives)
    )
    for (first, last), (start, end) in zip(*bounds, strict=True):
        # An initial level with no positives holds the negatives below the block's lowest score.
        block = np.append(-np.inf, positives[first:last])
        lower_positives = np.flatnonzero(block[1:] != block[:-1])
        scores = block[1:].take(lower_positives)
        lower_negatives = start + negatives[start:end].searchsorted(scores)
        # Searching is the slow step, so search again only where there is a tie.
        ties = np.flatnonzero(negatives.take(lower_negatives, mode="clip") == scores)
        tied = np.zeros(1 + len(scores))
        tied[1 + ties] = negatives.searchsorted(scores[ties], "right") - lower_negatives[ties]
        tp = len(positives) - first - np.concatenate([[0.0], lower_positives, [last - first]])
        fp = len(negatives) - np.concatenate([[start], lower_negatives, [end]], dtype=float)
        yield ScoreLevels(tp[:-1] - tp[1:], fp[:-1] - fp[1:], tied, tp[:-1], fp[:-1])
