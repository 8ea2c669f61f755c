"""Evaluate models from their predictions, in one call."""

from collections.abc import Hashable, Sequence

from ...exceptions import InputError
from ...io.reader import TableSource
from ..dataset import LabeledDataset
from ..options import parse_name, parse_names
from ..weights import read_weights
from .page import Report
from .predictions import read_predictions
from .results import Results
from .threshold_options import ThresholdOptions
from .threshold_selection import select_thresholds, split_test_half


def report(
    data: TableSource,
    *,
    label: str,
    positive: Hashable = None,
    score: str | Sequence[str] = (),
    prediction: str | Sequence[str] = (),
    threshold: float | None = None,
    cost_fp: float | str | None = None,
    cost_fn: float | str | None = None,
    recall_target: float | None = None,
    precision_floor: float | None = None,
    ignore_labels: Hashable | Sequence[Hashable] = None,
    group: str | None = None,
    weight: str | None = None,
    missing: str | None = None,
    by: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    seed: int = 0,
) -> Report:
    """Judge one or more models on rows that they were not trained on.

    The parameters are the options of `metricwise report`, with _ for -.

    Parameters
    ----------
    data : DataFrame or path
        A row for each case: in pandas or polars, or in a CSV, TSV, gzipped CSV, xlsx or Parquet
        file.
    label : str
        The column of true labels.
    positive : label, optional
        The class to find, of two. Not needed for 0/1 or true/false.
    score : str or list of str, optional
        A column of scores for each model. With more than two classes, one model's probabilities,
        in a column named after each class.
    prediction : str or list of str, optional
        A column of predicted labels for each model. Blank and unknown answers count as wrong.
        Together with `score`, each score is read as the confidence in the predicted label.
    threshold : float, optional
        Flag the rows that score this much or more. The default is 0.5 for probabilities.
    cost_fp, cost_fn : float or str, optional
        The cost of a false alarm and of a miss, each as a number or a column. Without a
        `threshold`, they pick the cheapest one.
    recall_target, precision_floor : float, optional
        Pick the threshold that reaches this recall, or that finds most at this precision.
    ignore_labels : label or list of labels, optional
        Leave out the rows with these labels, or pass "none" to keep every label as a class. Needed
        if a label that no model predicts is on under five rows, or marks a missing value.
    group : str, optional
        The column that says which rows are the same person or case, or "none". By default, a
        column whose name ends in "id" and whose values repeat.
    weight : str, optional
        The column of sampling weights, or "none".
    missing : {"drop", "lowest"}, optional
        Leave out the rows that lack a score, or give them the lowest. Needed only where leaving
        them out could bias the result.
    by : str, optional
        A column to break the results down by. Dates go by month.
    sheet, encoding, decimal : str, optional
        As in `read_table`.
    seed : int, default 0
        Decides which half of the rows picks a threshold.

    Returns
    -------
    Report
        It shows itself in a notebook. `.metrics` is its table, and `.save(folder)` writes
        report.html and the CSV files.

    Raises
    ------
    ValueError
        Where the data can be read in two ways. The message names the parameter that settles it.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"sick": [1, 1, 0, 0] * 50, "test": [0.9, 0.4, 0.5, 0.1] * 50})
    >>> result = report(table, label="sick", score="test", cost_fp=1, cost_fn=5)
    >>> result.decision
    'Use test, and flag scores of 0.4 or more'
    >>> result.metrics.set_index("metric")["estimate"]["roc_auc"].item()
    0.75
    """
    options = ThresholdOptions(threshold, cost_fp, cost_fn, recall_target, precision_floor)
    label, by, group, weight = map(parse_name, (label, by, group, weight))
    score_columns, label_columns = parse_names(score), parse_names(prediction)
    if not (score_columns or label_columns):
        raise InputError("Name columns of scores with `score`, or of labels with `prediction`.")
    if missing not in (None, "", "drop", "lowest"):
        raise InputError(f'`missing` must be "drop" or "lowest", not {missing!r}.')
    columns = [*label_columns, *score_columns, *options.cost_columns]
    dataset = LabeledDataset(
        data,
        label,
        columns,
        group=group,
        weight=weight,
        by=by,
        ignore_labels=parse_names(ignore_labels),
        sheet=sheet,
        encoding=encoding,
        decimal=decimal,
    )
    predictions = read_predictions(
        dataset, score_columns, label_columns, positive, missing, options
    )
    unused = dataset.table.cells.columns.drop([label, *columns, weight], errors="ignore")
    predictions.weights = read_weights(dataset, weight, unused)
    predictions.groups = dataset.read_groups(group, unused)
    predictions.costs, predictions.by = dataset.read_costs(options.costs), dataset.by
    if not (options.selects_threshold and predictions.scores):
        return Report(Results(predictions, dict.fromkeys(predictions.scores, threshold), options))
    is_test = split_test_half(predictions, seed)
    thresholds = select_thresholds(predictions, options, ~is_test)
    return Report(Results(predictions, thresholds, options, is_test))
