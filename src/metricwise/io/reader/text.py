"""Read cells as text or as labels. Nothing here converts a cell to a number."""

import re
import unicodedata
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ...formatting import quote_names
from ..csv_escaping import FORMULA_STARTS

type Column = pd.Series[Any]

# Among numbers and dates, these mark a missing value. Among labels, they may be classes.
MISSING_MARKERS = frozenset(
    {"", "?", "-", ".", "\N{EN DASH}", "\N{EM DASH}", "na", "n/a", "nan", "null", "none"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
)
_INVISIBLE = re.compile("[\N{BYTE ORDER MARK}\N{ZERO WIDTH SPACE}]")
_ALREADY_CLEAN = r"[!-&(-~](?: ?[!-~])*"  # ASCII with single spaces, and no leading apostrophe


def clean_cell(cell: Any) -> str:
    """Return `cell` as text, without stray spaces or the apostrophe that escapes a formula.

    Examples
    --------
    >>> clean_cell(" very  fast "), clean_cell("'=A"), clean_cell(1.0), clean_cell(None)
    ('very fast', '=A', '1', '')
    """
    if not isinstance(cell, str):
        return "" if pd.isna(cell) is True else str(cell).removesuffix(".0")
    text = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", cell)).split())
    return text[1:] if text[:1] == "'" and text[1:].startswith(FORMULA_STARTS) else text


def normalize_cell(cell: object) -> str:
    """Return a key that is equal for cells that differ only in letter case and spacing."""
    return clean_cell(cell).casefold()


def is_missing_marker(cell: object) -> bool:
    return normalize_cell(cell) in MISSING_MARKERS


def factorize_cells(cells: Column) -> tuple[Any, list[Any]]:
    """Return each row's index into the list of distinct cells, and that list.

    A blank has the index -1, so the list ends in None.
    """
    try:
        codes, values = pd.factorize(cells)
    except TypeError:  # Parquet cells can hold lists, which are not hashable
        codes, values = pd.factorize(cells.map(str))
    return codes, [*values.tolist(), None]


def build_categories(cells: Column, codes: Any, names: list[str]) -> Column:
    """Give each row the name at its index from `factorize_cells`. The name "" is a blank."""
    categorical = pd.Categorical([name or None for name in names])
    values = pd.Categorical.from_codes(
        categorical.codes[codes], categorical.categories, validate=False
    )
    return pd.Series(values, cells.index, name=cells.name)


def parse_labels(cells: Column) -> Column:
    """Return `cells` as categories. Those that differ only in case take the commonest spelling.

    Examples
    --------
    >>> parse_labels(pd.Series(["YES ", "Yes", "1.10", " Yes", " "])).tolist()
    ['Yes', 'Yes', '1.10', 'Yes', nan]
    """
    codes, values = factorize_cells(cells)
    texts, row_counts = list(map(clean_cell, values)), Counter[str]()
    for text, count in zip(texts, np.bincount(codes + 1)[1:].tolist(), strict=False):
        row_counts[text] += count
    # In ascending order of frequency, so that the commonest spelling is assigned last.
    spellings = {text.casefold(): text for text in sorted(texts, key=lambda s: (row_counts[s], s))}
    return build_categories(cells, codes, [spellings[text.casefold()] for text in texts])


def parse_text(cells: Column) -> Column:
    """Apply `clean_cell` to a column. A blank stays missing."""
    is_text = isinstance(cells.dtype, pd.StringDtype)
    if is_text and cells.str.fullmatch(_ALREADY_CLEAN, na=True).all():
        return cells
    codes, values = factorize_cells(cells)
    texts = pd.Series([clean_cell(value) or None for value in values]).array
    return pd.Series(texts.take(codes), cells.index, name=cells.name)


def sample_cells(cells: Column, max_count: int = 200) -> list[str]:
    """Return evenly spaced cells as text, without blanks and missing markers."""
    filled = cells.dropna() if cells.hasnans else cells
    texts = map(clean_cell, filled.iloc[:: len(filled) // max_count + 1].tolist())
    return [text for text in texts if text.casefold() not in MISSING_MARKERS]


def describe_first_cell(cells: Column) -> str:
    """Return the start of an error message: the row, column and text of the first of `cells`."""
    name, text = quote_names([cells.name]), quote_names([clean_cell(cells.iloc[0])])
    return f"Row {cells.index[0]} of {name} holds {text}"
