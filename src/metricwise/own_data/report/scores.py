"""Validate columns of scores."""

from math import inf

import pandas as pd
from scipy.special import bdtrc

from ...exceptions import InputError
from ...formatting import format_count, quote_names
from ...io.reader.numbers import find_invalid_cells
from ...io.reader.text import Column, describe_first_cell, normalize_cell
from ...metrics.validation import are_probabilities
from ..class_names import match_labels
from ..dataset import LabeledDataset
from ..options import format_argument

_MAX_STRAY_ROWS = 2


def validate_scores(cells: Column, scores: Column) -> None:
    """Refuse a cell that is not a number, and a stray value among probabilities."""
    if len(invalid := find_invalid_cells(cells, scores)):
        raise InputError(
            f"{describe_first_cell(invalid)}, which is not a number ({format_count(len(invalid))} "
            "in all). Give each row one number, or a blank. For predicted labels, use `prediction`."
        )
    # A total, or a code such as -99, would make probabilities pass for scores on another scale.
    is_outlier = (scores - 0.5).abs().between(1.5, inf, inclusive="neither")
    others = scores[~is_outlier].dropna() if 0 < is_outlier.sum() <= _MAX_STRAY_ROWS else scores[:0]
    if (others % 1 > 0).any() and are_probabilities(others):
        raise InputError(
            f"{describe_first_cell(scores[is_outlier])}, but the other scores are within 0 to 1. "
            "If the row is a total, delete it. If the score is missing, leave it blank."
        )


def resolve_missing(
    dataset: LabeledDataset, scores: pd.DataFrame, missing: str | None
) -> pd.DataFrame:
    """Fill in or exclude the rows that lack a score, as the option `missing` says."""
    is_missing = scores.isna()
    if not (is_incomplete := is_missing.any(axis=1)).any():
        return scores
    row_count = format_count(is_incomplete.sum())
    if missing == "lowest":
        dataset.remarks.append(f"In {row_count}, a missing score counts as the lowest.")
        return scores.fillna({name: min(column.min(), 0) for name, column in scores.items()})
    if not missing and (pattern := _describe_uneven_gaps(is_missing, dataset.labels)):
        raise InputError(
            f"Scores are missing in {row_count} (first at row {is_incomplete.idxmax()}), most "
            f"often {pattern}, so leaving those rows out would bias the result. Fill them in, or "
            'use `missing="lowest"` to count them as never flagged, or `missing="drop"` to leave '
            "them out for every model."
        )
    dataset.exclude_rows(
        is_incomplete, f"no score in {quote_names(scores.columns[is_missing.any()])}"
    )
    return scores[~is_incomplete]


def _describe_uneven_gaps(is_missing: pd.DataFrame, labels: Column) -> str:
    """Name the model or the class that lacks more than its share of the scores, if any does."""
    is_incomplete = is_missing.any(axis=1)
    by_class = is_incomplete.groupby(labels, observed=True).agg(["sum", "mean", "size"])
    affected = by_class[(by_class["sum"] > _MAX_STRAY_ROWS) & (by_class["mean"] > 0.01)]
    if len(affected) and is_missing.all(axis=1).sum() < is_incomplete.sum() / 2:
        return f"for {quote_names([is_missing.sum().idxmax()])}"
    p_values = bdtrc(affected["sum"] - 1, is_incomplete.sum(), affected["size"] / len(labels))
    uneven = affected.index[p_values < 0.01]
    return f"in the class {quote_names(uneven[:1])}" if len(uneven) else ""


def convert_confidence(
    dataset: LabeledDataset, scores: pd.DataFrame, label_columns: list[str]
) -> pd.DataFrame:
    """Convert each confidence in a predicted label to the probability of the positive class."""
    if len(label_columns) != scores.shape[1] or not are_probabilities(scores.to_numpy()):
        raise InputError(
            "Give `score` and `prediction` together only if each score is the confidence, from 0 "
            "to 1, in one column of predicted labels. Otherwise leave one of them out."
        )
    y_probs = {}
    for (name, confidence), column in zip(scores.items(), label_columns, strict=True):
        y_pred = match_labels(cells := dataset.table.get_column(column), dataset.classes)
        if y_pred.isna().any():
            cell = describe_first_cell(cells[y_pred.isna()])
            raise InputError(f"{cell}, which is no class, so its confidence has no meaning.")
        # A model seldom predicts the class that it finds the less likely of the two.
        if confidence.groupby(y_pred, observed=True).median().min() < 0.5:
            raise InputError(
                f"{name!r} is mostly below 0.5 for one of the classes in {column!r}, so it is not "
                "the confidence in the predicted label. Give only `score` to judge the scores, or "
                "only `prediction` to judge the labels."
            )
        y_probs[name] = confidence.where(y_pred == dataset.positive, (1 - confidence).round(12))
    return pd.DataFrame(y_probs)


def reject_confidence(dataset: LabeledDataset, scores: Column, selects_threshold: bool) -> None:
    """Ask about scores that may be the probability of whichever class was predicted."""
    if not 0.5 <= scores.min() < scores.max() or not are_probabilities(scores):
        return
    head = dataset.table.cells.drop(columns=dataset.label).head(1000)
    classes = set(map(normalize_cell, dataset.classes))
    columns = [str(name) for name in head if set(head[name].map(normalize_cell)) == classes]
    is_too_high = scores.mean() > (dataset.labels == dataset.positive).mean() + 0.1
    if columns or (is_too_high and not selects_threshold):
        raise InputError(
            f"No score in {scores.name!r} is below 0.5, so it seems to be the confidence in the "
            f"predicted class, and not the probability of {dataset.positive!r}. If so, name the "
            f"predicted labels with {format_argument('prediction', [*columns, 'COLUMN'][0])}. "
            "If not, set `threshold`."
        )
