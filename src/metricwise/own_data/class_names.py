"""Match a model's predicted labels, and the names of its columns, to the classes."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from ..io.reader.text import Column, normalize_cell, parse_labels


def match_labels(cells: Column, classes: list[str]) -> Column:
    """Return `cells` in the spelling of `classes`, with NaN for each cell that names no class."""
    labels = parse_labels(cells).cat
    codes = {get_class_key(name): code for code, name in enumerate(classes)}
    codes |= {name.casefold(): code for code, name in enumerate(classes)}
    matched = [codes.get(n.casefold(), codes.get(get_class_key(n), -1)) for n in labels.categories]
    row_codes = np.array([*matched, -1])[labels.codes]  # a blank has the code -1
    return pd.Series(pd.Categorical.from_codes(row_codes, pd.Index(classes)), cells.index)


def match_column_names(names: list[str], classes: list[str]) -> dict[str, str]:
    """Return the class of each column, ignoring a prefix and a suffix that all `names` share.

    Examples
    --------
    >>> match_column_names(["p_low", "p_lower"], ["Lower", "Low"]), match_column_names(["a"], ["x"])
    ({'p_low': 'Low', 'p_lower': 'Lower'}, {})
    """
    class_by_key = {get_class_key(name): name for name in classes}
    prefix, suffix = _count_common_prefix(names), _count_common_prefix([n[::-1] for n in names])
    # The classes themselves may start or end alike, so also try removing less than is shared.
    candidates = (
        [name[start : len(name) - end] for name in names]
        for start in range(prefix, -1, -1)
        for end in range(suffix, -1, -1)
    )
    stems = max(candidates, key=lambda stems: len(class_by_key.keys() & map(get_class_key, stems)))
    keys = list(map(get_class_key, stems))
    if len(class_by_key.keys() & keys) < 2 or len(set(keys)) < len(keys):
        return {}
    return {n: class_by_key.get(key, stem) for n, key, stem in zip(names, keys, stems, strict=True)}


def _count_common_prefix(names: list[str]) -> int:
    columns = zip(*names, strict=False)
    return len(list(takewhile(lambda characters: len(set(characters)) == 1, columns)))


def get_class_key(text: str) -> str:
    """Return what two spellings of a class share, such as "1.0" and "True", or "A_b" and "a b"."""
    key = normalize_cell(text.replace("_", " "))
    return re.sub(r"^0*(-?\d+)(\.0+)?$", r"\1", {"true": "1", "false": "0"}.get(key, key))
