"""Find the column that identifies the rows of one person or case, or ask about it."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..exceptions import InputError
from ..formatting import quote_names
from ..io.reader.dates import holds_dates
from ..io.reader.numbers import is_number, parse_numbers
from ..io.reader.text import Column, factorize_cells, parse_labels, sample_cells
from ..metrics.subgroups import are_labels_clustered
from .options import NONE, format_argument

_PERSON = (
    "patient|customer|cust|client|user|person|subject|participant|member|account|employee|student"
)
_PERSON_NAME = re.compile(
    rf"^({_PERSON}|id)$|\b({_PERSON}) ?(id|no|nr|nbr|num|number|code|ref|name|key|#)$"
)
IDENTIFIER_NAME = re.compile(rf"{_PERSON_NAME.pattern}|\b(id|uuid|guid|nr|mrn|row ?names?)$|^id ")
_MIN_PERSON_COUNT, _MIN_VALUE_COUNT = 5, 20  # six values of plan_id are a category


def split_name(name: object) -> str:
    """Return a column's name as lower-case words.

    Examples
    --------
    >>> split_name("patientID"), split_name("Order-No.")
    ('patient id', 'order no')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+|#", spaced)).lower()


def find_group(cells: pd.DataFrame, labels: Column, candidates: Iterable[str]) -> str:
    """Return the identifier whose values repeat and whose name ends in "id", or "" if none does.

    Any other sign of an identifier raises an InputError that asks the user.

    Examples
    --------
    >>> visits = pd.DataFrame({"PID": [*range(100)] * 3, "age": range(300)})
    >>> find_group(visits, visits["PID"] % 2, ["PID", "age"])
    'PID'
    """
    named: list[str] = []
    doubtful: list[str] = []
    for name in candidates:
        words = split_name(name)
        if (encoded := _encode_repeating_values(cells[name], words)) is None:
            continue
        is_identifier = IDENTIFIER_NAME.search(words)
        is_clustered = not is_identifier and are_labels_clustered(labels, *encoded)
        # PID and loanid end in "id", but so does triglycerid. So their labels must cluster too.
        if is_identifier or (is_clustered and re.fullmatch(r"\w+id", words)):
            named.append(name)
        elif is_clustered and not holds_dates(cells[name]):
            doubtful.append(name)
    for name in named:
        # Keeping a customer's rows together also keeps those of each of their orders together.
        if split_name(name).endswith("id") and all(
            other == name or cells.groupby(other, observed=True)[name].nunique().max() <= 1
            for other in named
        ):
            return name
    if suspects := named or doubtful:
        raise InputError(
            f"Values repeat in {quote_names(suspects)}, and the name or the labels suggest an "
            "identifier. If a value stands for one person or case, name the one column to group "
            f"by, as in {format_argument('group', suspects[0])}. If it is a category or a "
            f"measurement, use {format_argument('group', NONE)}."
        )
    return ""


def encode_groups(cells: Column) -> Any:
    """Return a code that the rows of a group share. A row with a blank is a group of its own."""
    groups = parse_labels(cells).cat
    return np.where(groups.codes >= 0, groups.codes, len(groups.categories) + np.arange(len(cells)))


def _encode_repeating_values(cells: Column, words: str) -> tuple[Any, bool] | None:
    """Return each row's code and whether the codes are ordered, if `cells` may identify rows."""
    sample = sample_cells(cells, max_count=50)
    is_numeric = all(map(is_number, sample))
    if is_numeric and any(re.search(r"[.,]\d*[1-9]", text) for text in sample):
        return None
    codes, values = factorize_cells(cells)
    sizes = np.bincount(codes + 1)[1:]
    min_count = _MIN_PERSON_COUNT if _PERSON_NAME.search(words) else _MIN_VALUE_COUNT
    if not min_count <= len(sizes) < sizes.sum():
        return None
    if is_numeric:
        ranks = parse_numbers(pd.Series(values[:-1]), ".").to_numpy().argsort().argsort()
        codes = np.append(ranks, -1)[codes]
    return codes, is_numeric
