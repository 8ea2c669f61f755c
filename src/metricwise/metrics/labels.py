"""Parse label columns: find the classes, and the positive rows."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_list_like

from ..formatting import format_list
from .arrays import BoolArray, IntArray, reject_invalid_rows, split_blocks, to_column

_BOOLEAN_STRINGS = {"true": True, "false": False}
_YAML_BOOLEAN_STRINGS = _BOOLEAN_STRINGS | {"yes": True, "no": False, "on": True, "off": False}
_MAX_CLASS_COUNT = 2000
_MULTILABEL_FIX = (
    "Multilabel input is not supported: evaluate each label's 0/1 column separately "
    "(scikit-learn's MultiLabelBinarizer builds those from sets). "
    "If each row has one class and a column per class, pass argmax(axis=1)."
)


def get_positive_mask(y_true: ArrayLike, positive: Hashable = None) -> BoolArray:
    """Return a mask of the rows whose label is `positive`."""
    is_first, labels = _encode_binary_labels(to_column(y_true, "y_true", _MULTILABEL_FIX))
    _reject_mixed_types(labels)
    return is_first if resolve_positive_label(labels, positive) == labels[0] else ~is_first


def resolve_positive_label(labels: Sequence[Any], positive: Hashable = None) -> Any:
    """Return the element of the distinct `labels` that `positive` refers to.

    A command line turns 1 into "1", papermill turns "01" into 1, and YAML turns "yes" into True.
    Each still matches its label. If there is a single label and it does not match, return None
    (it is the negative class), unless it differs from `positive` only in case, whitespace or type.

    Examples
    --------
    >>> resolve_positive_label(["01", "02"], 1), resolve_positive_label(["no", "yes"], True)
    ('01', 'yes')
    """
    if positive is None:
        if any(_parse_label(label) not in (0, 1) for label in labels):
            raise ValueError(
                f"The labels are {_format_labels(labels)}. Say which one is positive, "
                f"as in positive={labels[-1]!r}."
            )
        positive = 1
    matches = [label for label in labels if label == positive] or [
        label for label in labels if _match_parsed_labels(label, positive)
    ]
    if len(matches) == 1:
        return matches[0]
    if len(labels) == 1 and _normalise_label(labels[0]) != _normalise_label(positive):
        return None
    raise ValueError(
        f"positive={positive!r} does not name one of the labels, {_format_labels(labels)}. "
        "Write it exactly as in the data."
    )


def encode_classes(y_true: ArrayLike, **predictions: ArrayLike) -> tuple[list[Any], list[IntArray]]:
    """Return the sorted classes, and each column as class indices: `y_true`, then `predictions`.

    The categories of a categorical `y_true` count as classes even if they have no rows.
    """
    columns = {"y_true": y_true, **predictions}
    encoded = {
        name: _factorize_labels(to_column(values, name, _MULTILABEL_FIX), name)
        for name, values in columns.items()
    }
    _, true_labels = encoded["y_true"]
    class_set = set(getattr(getattr(y_true, "dtype", None), "categories", []))
    for name, (_, labels) in encoded.items():
        unknown_labels = set(labels).difference(true_labels)
        has_scores = any(
            isinstance(label, float) and not label.is_integer() for label in unknown_labels
        )
        if has_scores or len(unknown_labels) == len(labels):
            raise ValueError(
                f"y_true holds {_format_labels(true_labels)}, but {name} holds "
                f"{_format_labels(labels)}. Pass predicted labels, written as in y_true."
            )
        class_set.update(labels)
    if len(class_set) > _MAX_CLASS_COUNT:
        raise ValueError(
            f"{format_list(columns)} hold {len(class_set):,} classes, and the limit is "
            f"{_MAX_CLASS_COUNT:,}. Pass class labels, not identifiers or measurements."
        )
    classes = _sort_labels(class_set)
    _reject_mixed_types(classes)
    class_index = {label: i for i, label in enumerate(classes)}
    return classes, [
        np.array([class_index[label] for label in labels])[codes]
        for codes, labels in encoded.values()
    ]


def _encode_binary_labels(column: Any) -> tuple[BoolArray, list[Any]]:
    """Return a mask of the rows that equal the first row, and the one or two distinct labels."""
    with suppress(TypeError, ValueError):  # pd.NA and arrays cannot be compared. See below.
        if isinstance(column, np.ndarray) and (result := _encode_by_comparison(column)):
            return result
    codes, labels = _factorize_labels(column, "y_true")
    if len(labels) > 2:
        raise ValueError(
            f"y_true must hold two classes, but holds {len(labels):,}: {_format_labels(labels)}. "
            "Pass the true labels first; for more classes, use evaluate_classes."
        )
    return codes == 0, labels


def _encode_by_comparison(column: Any) -> tuple[BoolArray, list[Any]] | None:
    """Encode a valid binary column, or return None. On text, 2 to 20 times as fast as hashing."""
    masks, second_label = [], column[:0]
    for block in split_blocks(column):
        masks.append(block == column[:1])
        other_labels = block.compress(~masks[-1])
        second_label = second_label if len(second_label) else other_labels[:1]
        if (other_labels != second_label).any():
            return None
    labels = column[:1].tolist() + second_label.tolist()
    is_invalid = any(is_list_like(label) or pd.isna(label) for label in labels)
    return None if is_invalid else (np.concatenate(masks), labels)


def _factorize_labels(column: Any, name: str) -> tuple[IntArray, list[Any]]:
    try:
        codes, labels = pd.factorize(column)
    except (TypeError, NotImplementedError):  # Sets, lists and Arrow lists are not hashable.
        _reject_collections(column, name)
        raise
    _reject_collections(labels, name)
    reject_invalid_rows(codes < 0, name, "missing")
    return codes, labels.tolist()


def _reject_collections(labels: Iterable[Any], name: str) -> None:
    for label in filter(is_list_like, labels):
        raise ValueError(f"{name} must hold one label per row, not {label!r}. {_MULTILABEL_FIX}")


def _reject_mixed_types(labels: Sequence[Any]) -> None:
    non_string_labels = {label for label in labels if not isinstance(label, str)}
    for label in labels:
        if isinstance(label, str) and _parse_label(label) in non_string_labels:
            raise ValueError(
                f"The label {label!r} appears both as text and as a number or boolean. "
                "Give all labels one type, for example with .astype(str)."
            )


def _match_parsed_labels(label: object, positive: object) -> bool:
    if isinstance(label, str) and isinstance(positive, str):
        return False  # Neither was type-converted, so "01" does not match "1".
    boolean_strings = _YAML_BOOLEAN_STRINGS if isinstance(positive, bool) else _BOOLEAN_STRINGS
    return _parse_label(label, boolean_strings) == _parse_label(positive)


def _normalise_label(label: object) -> object:
    """Return `label` in a form that ignores case, surrounding whitespace and type."""
    return (
        _parse_label(label.strip().casefold(), _YAML_BOOLEAN_STRINGS)
        if isinstance(label, str)
        else label
    )


def _parse_label(label: object, boolean_strings: dict[str, bool] = _BOOLEAN_STRINGS) -> object:
    """Parse a string as a number or boolean if possible; otherwise return `label` unchanged."""
    if not isinstance(label, str):
        return label
    try:
        return float(label)
    except ValueError:
        return boolean_strings.get(label.lower(), label)


def _sort_labels(labels: Iterable[Any]) -> list[Any]:
    return sorted(labels, key=lambda label: (isinstance(label, str), label))


def _format_labels(labels: Sequence[Any]) -> str:
    # Use repr, so that the number 1 and the string "1" are distinguishable.
    return format_list(map(repr, _sort_labels(labels)))
