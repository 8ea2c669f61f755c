"""Convert cells to numbers, with either decimal mark."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_numeric_dtype

from ...exceptions import InputError
from .text import Column, describe_first_cell, is_missing_marker, parse_text

_OTHER_MARK = {".": ",", ",": "."}
_CURRENCY, _MINUS = "$€£¥₹", "(\N{MINUS SIGN}"  # an accountant writes -15 as (15)
_SPACING = " '\N{RIGHT SINGLE QUOTATION MARK}"
_COMMON_MARKERS = pa.array(["NA", "N/A", "#N/A", "?", "NULL"], pa.large_string())


def _compile_number_pattern(mark: str) -> re.Pattern[str]:
    """Match a number with the decimal `mark`. In India, thousands are grouped as 12,34,567."""
    gap, sign, unit = f"[{_OTHER_MARK[mark]}{_SPACING}]", f"[-+{_MINUS}]?", f"[{_CURRENCY}]?"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{2,3}})*{gap}[0-9]{{3}})"
    digits = f"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    space = f"[{_SPACING}]*"
    prefix = f"{space}(?:{sign}{unit}|{unit}{sign}){space}"
    suffix = f"(?:[eE][-+]?[0-9]+|{space}%)?{space}{unit}[)]?{space}"
    return re.compile(f"(?:{prefix}{digits}{suffix}|[-+]?[Ii]nf(?:inity)?)")


_PATTERNS = {mark: _compile_number_pattern(mark) for mark in _OTHER_MARK}


def is_number(text: str) -> bool:
    """Whether `text` is a number with either decimal mark."""
    return any(pattern.fullmatch(text) for pattern in _PATTERNS.values())


def detect_decimal_mark(texts: Iterable[str]) -> str | None:
    """Return the mark that some of `texts` require, unless others require the other mark.

    Examples
    --------
    >>> detect_decimal_mark(["1.234", "0,5"]), detect_decimal_mark(["1.234"])
    (',', None)
    """
    valid = {tuple(mark for mark in _PATTERNS if _PATTERNS[mark].fullmatch(t)) for t in set(texts)}
    required = [marks[0] for marks in valid if len(marks) == 1]
    return required[0] if len(required) == 1 else None


def parse_numbers(cells: Column, decimal: str | None, detected: str | None = None) -> Column:
    """Return `cells` as floats, with NaN for each cell that is not a number.

    `decimal` is the user's mark, and always applies. Without it, a number such as 1,234 is read
    with the mark that the rest of the column requires, or else with the mark `detected` in the
    rest of the file. With neither, it is refused.

    Examples
    --------
    >>> parse_numbers(pd.Series(["1.200", "?", "2,5", "45%"]), None).tolist()
    [1200.0, nan, 2.5, 0.45]
    """
    if is_numeric_dtype(cells):  # float32 keeps its type, at which thresholds are compared
        is_single = getattr(cells.dtype, "numpy_dtype", cells.dtype) == np.float32
        return cells.astype(np.float32 if is_single else float)
    if not isinstance(cells.dtype, pd.StringDtype):  # text may stand among typed cells
        values = cells.astype(object)
        is_text = values.map(lambda value: isinstance(value, str))
        numbers = parse_numbers(values.where(is_text).astype("string"), decimal, detected)
        return numbers.where(is_text, values.map(_convert_typed_cell).astype(float))
    texts = pa.array(cells, pa.large_string())
    with suppress(pa.ArrowInvalid):
        return pd.Series(_cast_plain(texts, decimal or detected), cells.index, name=cells.name)

    texts = pc.utf8_normalize(texts, "NFKC")  # for full-width digits and no-break spaces
    mark = decimal or detected or "."
    numbers = _parse_with_mark(texts, mark)
    # Without the user's mark, try the other one too, unless the file's mark explains every cell.
    if not decimal and not (detected and np.isnan(numbers).sum() == texts.null_count):
        others = _parse_with_mark(texts, _OTHER_MARK[mark])
        needs_mark = (np.isnan(others) & ~np.isnan(numbers)).any()
        needs_other = (np.isnan(numbers) & ~np.isnan(others)).any()
        is_ambiguous = (numbers < others) | (numbers > others)
        if needs_mark == needs_other and (needs_mark or not detected) and is_ambiguous.any():
            raise InputError(
                f"{describe_first_cell(cells[is_ambiguous])}, which may be decimals or thousands. "
                'Set the decimal mark with `decimal="."` or `decimal=","`.'
            )
        if needs_other:
            numbers = np.where(np.isnan(others), numbers, others)
    return pd.Series(numbers, cells.index, name=cells.name)


def _cast_plain(texts: Any, mark: str | None) -> Any:
    """Cast bare digits and a decimal mark, which is fast. Raise ArrowInvalid for the rest."""
    if mark != "." and pc.any(pc.match_substring(texts, ".")).as_py():
        raise pa.ArrowInvalid("A point may separate thousands.")
    texts = pc.replace_substring(texts, ",", ".") if mark == "," else texts
    with suppress(pa.ArrowInvalid):  # the search for markers takes longer than the cast
        return _cast_to_floats(texts)
    return _cast_to_floats(pc.if_else(pc.is_in(texts, _COMMON_MARKERS), None, texts))


def _cast_to_floats(texts: Any) -> Any:
    texts[:100].cast(pa.float64())  # a cast that fails is slow, so let it fail early
    return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _parse_with_mark(texts: Any, mark: str) -> Any:
    is_valid = pc.match_substring_regex(texts, f"^{_PATTERNS[mark].pattern}$")
    decoration = f"[{_CURRENCY}{_SPACING}{_OTHER_MARK[mark]})]"
    texts = pc.replace_substring_regex(pc.if_else(is_valid, texts, None), decoration, "")
    # 45% becomes 45e-2, because dividing by 100 would round a second time.
    for old, new in {mark: ".", "%": "e-2", **dict.fromkeys(_MINUS, "-")}.items():
        texts = pc.replace_substring(texts, old, new)
    return _cast_to_floats(texts)


def _convert_typed_cell(cell: Any) -> float:
    """Convert a cell of a workbook or a DataFrame. A duration or a time of day becomes hours."""
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second)
    if isinstance(cell, timedelta):
        return cell / timedelta(hours=1)
    return float(cell) if isinstance(cell, Real | Decimal) else np.nan


def find_unparsed_cells(cells: Column, numbers: Column) -> Column:
    """Return the text of the cells that are neither among `numbers` nor missing markers."""
    texts = parse_text(cells[numbers.isna()]).dropna().astype(object)
    return texts[~texts.isin(list(filter(is_missing_marker, texts.unique())))]


def find_invalid_cells(cells: Column, numbers: Column) -> Column:
    """Return the unparsed cells that cannot count as missing values.

    Those are the ones with a digit, such as 4.2k, or all of them if they are a tenth of `cells`.
    """
    unparsed = find_unparsed_cells(cells, numbers)
    are_common = len(unparsed) >= (len(unparsed) + numbers.count()) / 10
    return unparsed if are_common else unparsed[unparsed.str.contains(r"\d")]
