"""Read the sampling weights, or ask about a column that may hold them."""

import re
from collections.abc import Iterable
from typing import Any

from ..exceptions import InputError
from ..io.reader.text import Column
from .dataset import LabeledDataset
from .identifiers import split_name
from .options import NONE, format_argument

_WEIGHT_NAME = re.compile(
    r"w|(?P<kind>sampl\w+|survey|design|case|row|obs|freq\w*|final|ipw?|[pf])?"
    r" ?(weights?|wts?|wgt|ipw)"
)


def read_weights(dataset: LabeledDataset, option: str, candidates: Iterable[str]) -> Any:
    """Return each row's weight from the column that `option` names, or None."""
    if dataset.weight:
        return dataset.get_amounts(dataset.weight)
    for name in [] if option == NONE else candidates:
        if match := _WEIGHT_NAME.fullmatch(split_name(name)):
            values = dataset.table.get_numbers(name).dropna()
            if values.nunique() > 1 and (match["kind"] or not _is_measured(values, dataset.labels)):
                raise InputError(
                    f"{name!r} looks like sampling weights, which change the results. If it is, "
                    f"use {format_argument('weight', name)}. If not, use "
                    f"{format_argument('weight', NONE)}."
                )
    return None


def _is_measured(values: Column, labels: Column) -> bool:
    """Whether `values` are like body weights: many and similar, in every class.

    Sampling weights have one value for each stratum, or differ widely between rows or classes.
    """
    medians = values.groupby(labels, observed=True).median()
    return bool(
        values.nunique() >= min(20, len(values) / 3)
        and values.std() <= values.mean() / 2
        and medians.max() < 2 * medians.min()
    )
