"""The public functions that return tables of metrics, with intervals and baselines."""

from collections.abc import Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import averages, counts, labels, losses, ranking, validation
from .arrays import BLOCK_SIZE, FloatArray
from .metric import Metric, build_difference_table, build_estimate_table
from .sampling import Sample, build_sample

_NO_THRESHOLD = Metric(note="Scores are not within [0, 1]: give a threshold.")


def evaluate(
    y_true: ArrayLike,
    y_score: ArrayLike,
    *,
    positive: Hashable = None,
    threshold: float | None = None,
    confidence: float = 0.95,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    cost_fp: ArrayLike | None = None,
    cost_fn: ArrayLike | None = None,
) -> pd.DataFrame:
    """Evaluate a binary classifier on test rows, with a confidence interval for each metric.

    The intervals assume a fixed model, and independent rows or groups. They describe the sampling
    variation of the test rows, not that of training.

    Parameters
    ----------
    y_true : array-like
        The true label of each row.
    y_score : array-like
        The probability of the positive class, or any score that is higher for it.
    positive : label, optional
        The label of interest. It may be left out for 0/1 or boolean labels.
    threshold : float, optional
        A row is flagged when its score is at or above this. The default is 0.5 for scores within
        [0, 1]. Other scores have no default, and the metrics that need one are then undefined.
    confidence : float, default 0.95
        The confidence level: the share of test sets whose interval should contain the true value.
    groups : array-like, optional
        The patient, customer or site of each row, where one of them can have several rows. The
        estimates stay the same, and the intervals allow for correlation within a group.
    sample_weight : array-like, optional
        Sampling weights: how many cases each row stands for. If one negative in ten was kept, give
        the negatives 10 and the positives 1. Only the ratios between the weights matter.
    cost_fp, cost_fn : float or array-like, optional
        The cost of a false positive and of a false negative, as one number or one for each row.
        Together they add the row `cost`: the mean cost per row.

    Returns
    -------
    DataFrame
        A row for each of accuracy, balanced_accuracy, precision, recall, specificity, f1, mcc,
        roc_auc, average_precision, log_loss and brier. The columns are the estimate, the low and
        high ends of its interval, the baseline that a model without skill gets, and a note. An
        undefined metric is NaN, and its note says why.

    Examples
    --------
    >>> y_true = ["churn", "stay", "churn", "stay", "stay"]
    >>> table = evaluate(y_true, [0.9, 0.2, 0.6, 0.7, 0.1], positive="churn")
    >>> table.loc[["accuracy", "recall"], "estimate":"baseline"].round(2)
              estimate   low  high  baseline
    accuracy       0.8  0.28  0.99       0.6
    recall         1.0  0.16  1.00       0.6
    """
    tail = validation.to_tail_probability(confidence)
    (metrics,) = _build_binary_metrics(
        y_true, {"y_score": y_score}, [threshold], positive, groups, sample_weight, cost_fp, cost_fn
    )
    return build_estimate_table(metrics, tail)


def compare(
    y_true: ArrayLike,
    score_a: ArrayLike,
    score_b: ArrayLike,
    *,
    positive: Hashable = None,
    threshold: float | Sequence[float | None] | None = None,
    confidence: float = 0.95,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    cost_fp: ArrayLike | None = None,
    cost_fn: ArrayLike | None = None,
) -> pd.DataFrame:
    """Compare two models on the same test rows, pairing their scores row by row.

    Parameters
    ----------
    y_true : array-like
        The true label of each row.
    score_a, score_b : array-like
        Each model's scores for those rows.
    threshold : float or pair of floats, optional
        One threshold for both models, or a's and then b's. The default is as in `evaluate`.
    positive, confidence, groups, sample_weight, cost_fp, cost_fn
        As in `evaluate`.

    Returns
    -------
    DataFrame
        The rows of `evaluate`. The columns are a, b, their difference a - b, the low and high ends
        of its interval, a two-sided p_value and a note. The p-value is below 1 - confidence exactly
        when the interval excludes zero. None is adjusted for looking at several metrics. For
        log_loss, brier and cost, a negative difference favours a.

    Notes
    -----
    Without groups or weights, the test is McNemar's exact one for accuracy, recall and
    specificity, and DeLong's for ROC AUC from 25 rows of each class. The others are Wald tests or
    t-tests, most with a correction for skewness. docs/intervals.md gives the methods.

    Examples
    --------
    >>> y_true = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
    >>> a = [0.9, 0.8, 0.6, 0.4, 0.7, 0.4, 0.3, 0.2, 0.2, 0.1]
    >>> b = [0.7, 0.3, 0.8, 0.5, 0.6, 0.5, 0.4, 0.1, 0.9, 0.2]
    >>> compare(y_true, a, b).loc[["roc_auc"], ["a", "b", "difference", "p_value"]].round(2)
               a     b  difference  p_value
    roc_auc  0.9  0.65        0.25     0.28
    """
    tail = validation.to_tail_probability(confidence)
    models, thresholds = {"score_a": score_a, "score_b": score_b}, _to_threshold_pair(threshold)
    a, b = _build_binary_metrics(
        y_true, models, thresholds, positive, groups, sample_weight, cost_fp, cost_fn
    )
    return build_difference_table(a, b, tail)


def evaluate_classes(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    confidence: float = 0.95,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """Evaluate a multiclass classifier, with a confidence interval for each metric.

    A class with no true rows is undefined, and so is the precision of a class that is never
    predicted. An average leaves out what is undefined, and its note says which classes it covers.
    scikit-learn counts such a class as 0, so its average is then lower.

    Parameters
    ----------
    y_true, y_pred : array-like
        The true and the predicted label of each row, from up to 2,000 classes.
    confidence, groups, sample_weight
        As in `evaluate`.

    Returns
    -------
    DataFrame
        The columns of `evaluate`. The rows are accuracy; precision_macro, recall_macro and
        f1_macro; the same for micro and weighted; then precision[label], recall[label] and
        f1[label] for each class, in sorted order.

    Examples
    --------
    >>> table = evaluate_classes(["low", "mid", "high", "low"], ["low", "mid", "high", "mid"])
    >>> table.loc[["f1_macro", "recall[low]"], ["estimate", "baseline"]].round(2)
                 estimate  baseline
    f1_macro         0.78      0.33
    recall[low]      0.50      0.25
    """
    tail = validation.to_tail_probability(confidence)
    (metrics,) = _build_multiclass_metrics(y_true, groups, sample_weight, y_pred=y_pred)
    return build_estimate_table(metrics, tail)


def compare_classes(
    y_true: ArrayLike,
    pred_a: ArrayLike,
    pred_b: ArrayLike,
    *,
    confidence: float = 0.95,
    groups: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
) -> pd.DataFrame:
    """Compare two multiclass classifiers, pairing their predictions row by row.

    Parameters
    ----------
    y_true, pred_a, pred_b : array-like
        The true label of each row, and the label that each model predicts for it.
    confidence, groups, sample_weight
        As in `evaluate`.

    Returns
    -------
    DataFrame
        The rows of `evaluate_classes` and the columns of `compare`.

    Examples
    --------
    >>> y_true = ["low", "mid", "high"] * 10
    >>> table = compare_classes(y_true, y_true, ["low", "mid", "mid"] * 10)
    >>> table.loc[["accuracy"], ["a", "b", "difference", "p_value"]].round(3)
                a      b  difference  p_value
    accuracy  1.0  0.667       0.333    0.002
    """
    tail = validation.to_tail_probability(confidence)
    a, b = _build_multiclass_metrics(y_true, groups, sample_weight, pred_a=pred_a, pred_b=pred_b)
    return build_difference_table(a, b, tail)


def _build_binary_metrics(
    y_true: ArrayLike,
    models: Mapping[str, ArrayLike],
    thresholds: Sequence[float | None],
    positive: Hashable,
    groups: ArrayLike | None,
    sample_weight: ArrayLike | None,
    cost_fp: ArrayLike | None,
    cost_fn: ArrayLike | None,
) -> list[dict[str, Metric]]:
    """Validate the arguments, and return each model's metrics in table order."""
    is_positive, columns = validation.validate_binary_inputs(y_true, positive, **models)
    costs = validation.validate_costs(len(is_positive), cost_fp, cost_fn)
    paired_columns = {"y_true": y_true, **models, "cost_fp": cost_fp, "cost_fn": cost_fn}
    sample, rows = build_sample(is_positive, groups, sample_weight, **paired_columns)
    flags = {}
    for model, scores, threshold in zip(models, columns, thresholds, strict=True):
        if threshold is not None:
            flags[model] = validation.flag_rows(models[model], threshold)[rows]
        elif validation.are_probabilities(scores):
            flags[model] = (scores >= 0.5)[rows]
    costs, columns = [cost[rows] for cost in costs], [scores[rows] for scores in columns]
    del rows  # At a million rows, each live array costs time as well as memory.

    count_tables = dict(
        zip(flags, counts.build_count_metrics(sample, list(flags.values())), strict=True)
    )
    tables = []
    for model, score_table in zip(models, _build_score_metrics(sample, columns), strict=True):
        table = count_tables.get(model, dict.fromkeys(counts.FORMULAS, _NO_THRESHOLD)) | score_table
        if costs and model in flags:
            table["cost"] = losses.Cost(sample, flags[model], costs)
        elif costs:
            table["cost"] = _NO_THRESHOLD
        tables.append(table)
    return tables


def _build_score_metrics(sample: Sample, columns: list[FloatArray]) -> list[dict[str, Metric]]:
    """Return the ranking metrics and losses of each score column. May sort `columns` in place."""
    is_paired = len(columns) > 1
    # One model on an i.i.d. sample needs no row identity, and sorted scores are much faster.
    is_sorted = sample.is_iid and not is_paired
    build_ranking_table = partial(
        ranking.build_ranking_metrics, sample, is_sorted=is_sorted, is_paired=is_paired
    )
    build_loss_table = partial(losses.build_probability_metrics, sample, is_sorted=is_sorted)
    with ThreadPoolExecutor(2) as executor:
        # Threads take 2 ms to start. For two models they would only increase peak memory.
        map_function: Any = executor.map if len(columns[0]) > BLOCK_SIZE and not is_paired else map
        if is_sorted:
            list(map_function(np.ndarray.sort, sample.split_by_class(columns[0])))
        ranking_tables = map_function(build_ranking_table, columns)
        loss_tables = map_function(build_loss_table, columns)
        return [a | b for a, b in zip(ranking_tables, loss_tables, strict=True)]


def _build_multiclass_metrics(
    y_true: ArrayLike,
    groups: ArrayLike | None,
    sample_weight: ArrayLike | None,
    **predictions: ArrayLike,
) -> list[dict[str, Metric]]:
    classes, columns = labels.encode_classes(y_true, **predictions)
    # Treat every row as positive, so that accuracy is computed as a recall.
    is_positive = np.ones(len(columns[0]), dtype=bool)
    sample, rows = build_sample(is_positive, groups, sample_weight, y_true=y_true, **predictions)
    return averages.build_multiclass_metrics(classes, sample, [column[rows] for column in columns])


def _to_threshold_pair(threshold: Any) -> list[Any]:
    if np.ndim(threshold) == 0:
        return [threshold, threshold]
    if len(threshold) != 2:
        raise ValueError(
            f"threshold holds {len(threshold):,} values. Pass one number, or one for each model."
        )
    return list(threshold)
