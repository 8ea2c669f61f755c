"""Read each model's predictions from columns of scores or of predicted labels."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ...exceptions import InputError
from ...formatting import format_count, quote_names
from ...io.reader.numbers import is_number
from ...io.reader.text import Column, parse_labels
from ...metrics.curves import drop_single_group
from ...metrics.validation import are_probabilities
from ..class_names import get_class_key, match_column_names, match_labels
from ..dataset import LabeledDataset
from .scores import convert_confidence, reject_confidence, resolve_missing, validate_scores
from .threshold_options import ThresholdOptions

MAX_MODELS = 20
INVALID = "(invalid)"
_MIN_ROW_COUNT = 10
_ROUNDING_ERROR = 0.005 + 1e-9  # of a probability with two decimals


@dataclass
class Predictions:
    """The true labels and each model's output, indexed by row number.

    With two classes, `y_true` is True for the positive one. A model then has `scores`, or
    `labels` that are True where it flags. With more classes, `y_true` and `labels` are text, and
    a model may also have `probabilities`, a column for each class.
    """

    dataset: LabeledDataset
    y_true: Column
    scores: dict[str, Column] = field(default_factory=dict)
    labels: dict[str, Column] = field(default_factory=dict)
    probabilities: dict[str, pd.DataFrame] = field(default_factory=dict)
    is_invalid: dict[str, Column] = field(default_factory=dict)
    groups: Any = None
    weights: Any = None
    costs: dict[str, Any] = field(default_factory=dict)
    by: Column | None = None  # it may also hold rows that were excluded

    def get_sampling(self, rows: Any = slice(None)) -> dict[str, Any]:
        """Return the groups and weights of `rows`, as arguments for `evaluate`."""
        groups, weights = (None if c is None else c[rows] for c in (self.groups, self.weights))
        return {"groups": drop_single_group(groups), "sample_weight": weights}

    def get_costs(self, rows: Any) -> dict[str, Any]:
        return {name: cost[rows] if np.ndim(cost) else cost for name, cost in self.costs.items()}


def read_predictions(
    dataset: LabeledDataset,
    score_columns: list[str],
    label_columns: list[str],
    positive: Hashable,
    missing: str | None,
    options: ThresholdOptions,
) -> Predictions:
    """Read `score_columns`, or else `label_columns`. With both, each score is a confidence."""
    dataset.require_rows(_MIN_ROW_COUNT)
    if not score_columns:
        predictions = _read_labels(dataset, label_columns, positive)
    else:
        scores = pd.DataFrame({n: dataset.table.get_numbers(n) for n in score_columns}, copy=False)
        classes = {} if label_columns else _match_classes(dataset, scores, positive)
        predicted = list(classes.values()) or dataset.get_main_classes(positive)
        dataset.confirm_labels(predicted)
        others = [name for name in dataset.classes if name not in predicted]
        dataset.reject_labels(others, f"is not among the scored classes, {quote_names(predicted)}")
        for name, column in scores.items():
            validate_scores(dataset.table.cells[name], column)
        scores = resolve_missing(dataset, scores.where(scores.abs() < np.inf), missing)
        dataset.require_rows(_MIN_ROW_COUNT)
        if classes:
            predictions = _read_probabilities(dataset, scores, classes, positive)
        else:
            predictions = _read_scores(dataset, scores, label_columns, positive, options)
    if len(predictions.scores or predictions.labels) > MAX_MODELS:
        raise InputError(f"The limit is {MAX_MODELS} models in a report. Name fewer columns.")
    options.check_applicable(bool(dataset.positive), has_scores=bool(predictions.scores))
    return predictions


def _read_scores(
    dataset: LabeledDataset,
    scores: pd.DataFrame,
    label_columns: list[str],
    positive: Hashable,
    options: ThresholdOptions,
) -> Predictions:
    dataset.set_positive(positive)
    if label_columns:
        scores = convert_confidence(dataset, scores, label_columns)
    elif options.threshold is None:
        for name in scores:
            reject_confidence(dataset, scores[name], options.selects_threshold)
    y_true = dataset.labels == dataset.positive
    return Predictions(dataset, y_true, {str(name): column for name, column in scores.items()})


def _match_classes(
    dataset: LabeledDataset, scores: pd.DataFrame, positive: Hashable
) -> dict[str, str]:
    """Return each column's class if `scores` are one model's probabilities, and otherwise {}."""
    names, head = list(scores.columns), scores.head(1000).dropna()
    doubtful = dataset.find_doubtful_labels(dataset.get_main_classes(positive))
    classes = [name for name in dataset.classes if name not in doubtful]
    model_count = 0  # each model's class probabilities add 1 to a row's sum
    if len(names) > 1 and len(head) and are_probabilities(head.to_numpy()):
        sums, nearest = head.sum(axis=1), round(head.sum(axis=1).median())
        if np.isclose(sums, nearest, atol=_ROUNDING_ERROR * len(names)).mean() > 0.9:
            model_count = nearest
    if model_count > 1 and len(names) >= model_count * len(classes):
        raise InputError(
            f"These columns hold the class probabilities of {model_count} models. With two "
            "classes, name only each model's column for the positive one. With more, report on "
            "one model at a time, or compare their labels with `prediction`."
        )
    matched = match_column_names(names, dataset.classes)
    if matched and (len(dataset.classes) > 2 or model_count):
        return matched
    if len(names) > 1 and (len(classes) > 2 or model_count == 1):
        raise InputError(
            f"The classes are {quote_names(classes)}, but the names {quote_names(names)} do not "
            f"match them. Give `score` a column named after each class, such as p_{classes[0]}, or "
            "with two classes only the column of the positive one."
        )
    return {}


def _read_probabilities(
    dataset: LabeledDataset, scores: pd.DataFrame, classes: dict[str, str], positive: Hashable
) -> Predictions:
    sums, tolerance = scores.sum(axis=1), _ROUNDING_ERROR * min(len(classes), 10)
    if (is_invalid := ((sums - 1).abs() > tolerance) | (scores < 0).any(axis=1)).any():
        raise InputError(
            f"The scores in row {is_invalid.idxmax()} are not probabilities that add up to 1 "
            f"({format_count(is_invalid.sum())} in all). Give one model's probability for every "
            "class."
        )
    if len(classes) == 2:
        dataset.set_positive(positive)
        name = next(name for name in classes if classes[name] == dataset.positive)
        return Predictions(dataset, dataset.labels == dataset.positive, {name: scores[name]})
    if positive not in ("", None):
        raise InputError(f"`positive` needs two classes, not {len(classes)}. Leave it out.")
    y_prob = scores.div(sums, axis=0).rename(columns=classes).sort_index(axis=1)
    labels, probabilities = {"model": y_prob.idxmax(axis=1)}, {"model": y_prob}
    return Predictions(dataset, dataset.labels, labels=labels, probabilities=probabilities)


def _read_labels(dataset: LabeledDataset, names: list[str], positive: Hashable) -> Predictions:
    classes = list(dataset.class_sizes.index)
    y_pred = {name: match_labels(dataset.table.get_column(name), classes) for name in names}
    is_invalid = {name: labels.isna() for name, labels in y_pred.items()}
    for name in (name for name in names if is_invalid[name].all()):
        given = parse_labels(dataset.table.cells[name]).cat.categories
        if len(given) == len(classes) or (len(given) and all(map(is_number, given[:100]))):
            raise InputError(
                f"{name!r} holds {quote_names(given)}, but the labels are {quote_names(classes)}. "
                "Spell both alike, or name a column of scores with `score`."
            )
    is_binary = positive not in ("", None) or set(map(get_class_key, classes)) == {"0", "1"}
    named = dataset.get_main_classes(positive) if is_binary else []
    dataset.confirm_labels({*named, *(x for labels in y_pred.values() for x in labels.unique())})
    dataset.set_positive(positive)
    y_true = dataset.labels
    if dataset.positive:
        y_true = dataset.labels == dataset.positive
        y_pred = {n: (y_pred[n] == dataset.positive) | (is_invalid[n] & ~y_true) for n in names}
    else:
        y_pred = {n: y_pred[n].cat.add_categories(INVALID).fillna(INVALID) for n in names}
    has_invalid = any(column.any() for column in is_invalid.values())
    return Predictions(dataset, y_true, labels=y_pred, is_invalid=is_invalid if has_invalid else {})
