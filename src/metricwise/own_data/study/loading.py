"""Read and validate a table of features and a label."""

from collections.abc import Hashable, Sequence
from typing import Any

import pandas as pd

from ...exceptions import InputError
from ...formatting import format_count, format_list, format_suggestion
from ...io.reader import TableSource
from ...io.reader.numbers import find_unparsed_cells
from ..dataset import MIN_CLASS_SIZE, LabeledDataset
from ..options import NONE, parse_name, parse_names
from ..report.formatting import BINARY_METRICS
from ..report.threshold_options import ThresholdOptions
from ..weights import read_weights
from .duplicates import group_duplicates
from .features import CATEGORIES, NUMBERS, FeatureReader, get_exclusion_reason, infer_feature
from .study import Study
from .time_order import sort_by_time, validate_time_columns

MAX_ROWS, _MIN_ROW_COUNT = 1_000_000, 30
_CLASS_METRICS = ["f1_macro", "f1_weighted", "f1_micro", "recall_macro", "accuracy", "log_loss"]


def read_study(
    data: TableSource,
    *,
    label: str,
    positive: Hashable = None,
    metric: str = "",
    group: str = "",
    time: str | Sequence[str] = (),
    weight: str = "",
    keep: Sequence[str] = (),
    drop: Sequence[str] = (),
    ignore_labels: Sequence[Hashable] = (),
    by: str = "",
    threshold: float | None = None,
    cost_fp: float | str | None = None,
    cost_fn: float | str | None = None,
    recall_target: float | None = None,
    precision_floor: float | None = None,
    **read_options: Any,
) -> Study:
    """Read and validate the input of notebook 16, whose parameters cell explains each argument.

    Examples
    --------
    >>> from metricwise.own_data import example_table
    >>> study = read_study(example_table(), label="churn", positive="yes", drop=["state"])
    >>> study.classes, study.metric, study.excluded_columns
    (['no', 'yes'], 'f1', {'state': 'dropped at your request'})
    """
    options = ThresholdOptions(threshold, cost_fp, cost_fn, recall_target, precision_floor)
    if threshold is not None and not 0 < threshold < 1:
        raise InputError(f"`threshold` must be a probability between 0 and 1, not {threshold!r}.")
    label, by, group, weight = map(parse_name, (label, by, group, weight))
    keep, drop, time = parse_names(keep), parse_names(drop), parse_names(time)
    if conflicts := set(keep) & set(drop):
        raise InputError(f"{conflicts.pop()!r} is in both `keep` and `drop`. Take it out of one.")
    dataset = LabeledDataset(
        data,
        label,
        [*keep, *drop, *time, *options.cost_columns],
        group=group,
        weight=weight,
        by=by,
        ignore_labels=parse_names(ignore_labels),
        max_rows=MAX_ROWS,
        **read_options,
    )
    _validate_labels(dataset, positive)
    options.check_applicable(bool(dataset.positive), has_scores=True)
    time_ranks = sort_by_time(dataset, time) if time else None

    unused = dataset.table.cells.columns.drop([label, *keep, *drop, *time, weight], errors="ignore")
    weights, groups = read_weights(dataset, weight, unused), dataset.read_groups(group, unused)
    if dataset.group:
        _validate_groups(dataset, groups)
    roles = dict.fromkeys(time, "orders the rows in time")
    roles |= {dataset.group: "says which rows belong together", dataset.weight: "sampling weights"}
    excluded = dict.fromkeys(drop, "dropped at your request")
    excluded |= {name: role for name, role in roles.items() if name and name not in keep}
    read_columns, X = _read_features(dataset, excluded, keep, is_time_ordered=bool(time))
    if groups is None and group != NONE:
        groups = group_duplicates(X, dataset)
    metric = _resolve_metric(metric, len(dataset.classes), options)
    return Study(
        dataset, X, read_columns, excluded, keep, metric, options, groups, weights, time_ranks
    )


def _validate_labels(dataset: LabeledDataset, positive: Hashable) -> None:
    dataset.require_rows(_MIN_ROW_COUNT)
    sizes = dataset.class_sizes
    rare = list(sizes.index[sizes < MIN_CLASS_SIZE])
    dataset.reject_labels(rare, f"is a class of under {MIN_CLASS_SIZE} rows, too small to split")
    dataset.confirm_labels(dataset.get_main_classes(positive))
    dataset.set_positive(positive)


def _validate_groups(dataset: LabeledDataset, groups: Any) -> None:
    labels = dataset.labels
    counts = pd.Series(groups, labels.index).groupby(labels, observed=True).nunique()
    if counts.min() < MIN_CLASS_SIZE:
        raise InputError(
            f"Each class must be in at least {MIN_CLASS_SIZE} values of {dataset.group!r}, but "
            f"{counts.idxmin()!r} is in {counts.min()}. Add rows, merge that class with another, "
            "or set `group` to another column."
        )


def _read_features(
    dataset: LabeledDataset, excluded: dict[str, str], keep: list[str], is_time_ordered: bool
) -> tuple[FeatureReader, pd.DataFrame]:
    """Read the columns that can help with new rows, and add the others to `excluded`."""
    table, values, kinds = dataset.table, {}, {}
    for name in table.cells.columns.drop([dataset.label, *excluded]):
        kinds[name], values[name] = infer_feature(table, name)
    unconfirmed = {name: kind for name, kind in kinds.items() if name not in keep}
    if not is_time_ordered:
        validate_time_columns(values, unconfirmed, dataset.labels)
    for name, kind in unconfirmed.items():
        if reason := get_exclusion_reason(values[name], kind):
            excluded[name] = reason
            del kinds[name]
    if not kinds:
        reasons = format_list(f"{name!r} ({reason})" for name, reason in excluded.items())
        raise InputError(
            f"No column is left to predict from{reasons and ': '}{reasons}. Add columns of "
            "features, or name one with `keep`."
        )
    for name in (name for name in kinds if kinds[name] == NUMBERS and values[name].hasnans):
        if count := len(find_unparsed_cells(table.cells[name], values[name])):
            dataset.remarks.append(
                f"In {format_count(count)}, {name!r} has a word in place of a number. "
                "That counts as missing."
            )
    reader = FeatureReader(kinds, table.decimal, table.detected_decimal)
    X = reader(pd.DataFrame(values, copy=False))
    reader.categories = {n: list(X[n].unique()) for n in kinds if kinds[n] == CATEGORIES}
    return reader, X


def _resolve_metric(name: str, class_count: int, options: ThresholdOptions) -> str:
    """Validate `name`. By default, models that share a target compete on what it leaves open."""
    allowed = [*BINARY_METRICS, *["cost"] * bool(options.costs)]
    default = "precision" if options.recall_target else "recall" if options.target else "f1"
    metric = name.lower().replace("-", "_") or ("cost" if options.costs else default)
    if class_count > 2:
        allowed = _CLASS_METRICS
        metric = metric.replace("balanced_accuracy", "recall_macro") if name else "f1_macro"
    if metric not in allowed:
        hint = format_suggestion(metric, allowed, f"Choose from {', '.join(allowed)}.")
        raise InputError(f"`metric` cannot be {name!r} with {class_count} classes. {hint}")
    return metric
