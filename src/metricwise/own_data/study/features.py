"""Decide how to read each feature, and which features cannot help with new rows."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...exceptions import InputError
from ...io.reader.dates import holds_dates, is_day_first, parse_dates
from ...io.reader.header import find_column
from ...io.reader.numbers import is_number, parse_numbers
from ...io.reader.table import Table
from ...io.reader.text import (
    Column,
    build_categories,
    describe_first_cell,
    factorize_cells,
    is_missing_marker,
    normalize_cell,
    sample_cells,
)
from ..identifiers import IDENTIFIER_NAME, split_name
from ..options import format_argument

NUMBERS, CATEGORIES, DATES, DAY_FIRST_DATES = "numbers", "categories", "dates", "dates, day first"
BLANK = "(blank)"
_MAX_CATEGORY_COUNT = 60
_AMOUNT = r"[^\w\s]?\d[\d.,:]* ?\D{0,6}"  # 132, 4.2k, 8:15 or 12.50 EUR
_POSSIBLE_IDENTIFIER_NAME = re.compile(r"id$|\b(no|num|number|ref|key|index|phone)$|#$")
_UNNAMED_INDEX = "column 1", "unnamed 0"


@dataclass
class FeatureReader:
    """Converts new rows in the same way as the study's own.

    Examples
    --------
    >>> read = FeatureReader({"spend": NUMBERS, "plan": CATEGORIES}, decimal=",")
    >>> read(pd.DataFrame({"Plan": ["Plus "], "spend": ["1.200,5"], "id": [7]}))
        spend  plan
    0  1200.5  plus
    """

    kinds: dict[str, str]
    decimal: str | None = None
    detected_decimal: str | None = None
    categories: dict[str, list[str]] = field(default_factory=dict)

    def __call__(self, rows: pd.DataFrame) -> pd.DataFrame:
        header = list(map(str, rows))
        return pd.DataFrame(
            {n: self._convert_column(n, rows.iloc[:, find_column(n, header)]) for n in self.kinds}
        )

    def _convert_column(self, name: str, cells: Column) -> Column:
        if self.kinds[name] == NUMBERS:
            numbers = parse_numbers(cells, self.decimal, self.detected_decimal)
            # Trees work in single precision anyway, and it halves the memory.
            return numbers.where(numbers.abs() < np.finfo(np.float32).max).astype(np.float32)
        if self.kinds[name] != CATEGORIES:
            return parse_dates(cells, day_first=self.kinds[name] == DAY_FIRST_DATES)
        codes, values = factorize_cells(cells)
        # pandas.read_csv turns 07 into 7 and NA into a blank. An unknown value may be one of those.
        known = self.categories.get(name, [])
        aliases = {BLANK if is_missing_marker(c) else c.lstrip("0") or "0": c for c in known}
        aliases |= {category: category for category in known}
        names = [normalize_cell(value) or BLANK for value in values]
        return build_categories(cells, codes, [aliases.get(n, n) for n in names])


def split_dates(X: pd.DataFrame) -> pd.DataFrame:
    """Replace each column of dates with its year, month, day, hour and weekday.

    Examples
    --------
    >>> split_dates(pd.DataFrame({"sold": pd.to_datetime(["2024-01-31"])})).iloc[0].tolist()
    [2024, 1, 31, 0, 2]
    """
    dates = X.select_dtypes("datetime")
    parts = "year", "month", "day", "hour", "day_of_week"
    columns = {f"{name}: {p}": getattr(dates[name].dt, p) for name in dates for p in parts}
    return X.drop(columns=dates.columns).assign(**columns)


def infer_feature(table: Table, name: str) -> tuple[str, Column]:
    """Return the kind of a column, and its values."""
    if holds_dates(cells := table.get_column(name)):
        return DAY_FIRST_DATES if is_day_first(cells) else DATES, cells
    values = table.infer_column(name)
    return NUMBERS if is_numeric_dtype(values) else CATEGORIES, values


def get_exclusion_reason(column: Column, kind: str) -> str:
    """Return why a column cannot help with new rows, or "". Ask where its values leave doubt.

    Examples
    --------
    >>> get_exclusion_reason(pd.Series(range(100), name="n"), NUMBERS)
    'an identifier'
    """
    filled, name = column.dropna(), str(column.name)
    value_count, words = filled.nunique(), split_name(name)
    if value_count == 0 or (value_count == 1 and len(filled) == len(column)):
        return "the same in every row"
    if value_count <= _MAX_CATEGORY_COUNT or kind in (DATES, DAY_FIRST_DATES):
        return ""
    if kind == NUMBERS and (filled % 1 != 0).any():
        return ""
    is_unique = value_count > 0.95 * len(filled)
    counts_rows = kind == NUMBERS and (filled.sort_index().diff() == 1).mean() > 0.9
    if IDENTIFIER_NAME.search(words) or (is_unique and (counts_rows or words in _UNNAMED_INDEX)):
        return "an identifier"
    keep, drop = format_argument("keep", [name]), format_argument("drop", [name])
    if kind == NUMBERS:
        is_dense = filled.max() - filled.min() < 2 * value_count
        if is_unique and (is_dense or _POSSIBLE_IDENTIFIER_NAME.search(words)):
            raise InputError(
                f"{name!r} holds whole numbers that seldom repeat. If it is an identifier, use "
                f"{drop}. If it is a measurement, use {keep}."
            )
        return ""
    texts = pd.Series(sample_cells(filled, max_count=1000), dtype=object)
    if (
        not _POSSIBLE_IDENTIFIER_NAME.search(words)
        and texts.str.fullmatch(_AMOUNT).mean() > 0.9
        and not texts.map(is_number).all()
    ):
        raise InputError(
            f"{describe_first_cell(filled[~filled.astype(object).map(is_number)])}, which is not a "
            f"plain number. Write that column as numbers in one unit, such as hours, or use "
            f"{drop}, or {keep} to treat it as categories."
        )
    is_prose = value_count > 100 and texts.str.count(" ").mean() >= 5
    return "text that seldom repeats" if is_prose or value_count > len(filled) / 2 else ""
