"""Recognise a column of dates, and parse it."""

import re
from typing import Any

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from ...exceptions import InputError
from ...formatting import quote_names
from .text import Column, factorize_cells, parse_text, sample_cells

_DAY_AND_MONTH = r"^(\d\d?)[-/.](\d\d?)[-/.](\d\d|\d{4})\b"  # in either order, then a year
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MONTH_AND_NUMBER = rf"(?i)^({_MONTH})([-., ]+)(\d\d)$"  # Excel writes January 2026 as Jan-26
_MONTH_AND_YEAR = r"^(0?[1-9]|1[0-2])[-/.]((?:19|20)\d\d)$"
# pandas would also parse May, 1.5 or 2019 as a date, so a cell must start in one of these ways.
_DATE_PATTERNS = (
    _DAY_AND_MONTH,  # 31/01/2024
    r"\d{4}[-/]\d\d?\b",  # 2024-01-31 or 2024-01
    r"\d{4}\.\d\d?\.\d",  # 2024.01.31
    _MONTH_AND_YEAR,  # 01/2024
    r"(?:19|20)\d\d[01]\d[0-3]\d$",  # 20240131
    rf"(?:\w+,? ){{0,2}}(?:\d\d?-)?{_MONTH}[-., ]+(?:\d\d?,? )?\d{{2,4}}\b",  # Wed, 31 Jan 2024
)
_DATE = re.compile("|".join(_DATE_PATTERNS), re.IGNORECASE)
# The end of a cell: a time of day, which is captured, and an optional time zone.
_TIME = r"[T ](\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?)(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?$"
_EPOCH = "1970-01-01"


def holds_dates(cells: Column) -> bool:
    """Whether nearly every filled cell is a date.

    Examples
    --------
    >>> holds_dates(pd.Series(["31 Jan 2024", "?"])), holds_dates(pd.Series(["May", "1.5"]))
    (True, False)
    """
    sample = sample_cells(cells)
    if sum(map(bool, map(_DATE.match, sample))) <= 0.9 * len(sample):
        return False
    return bool(parse_dates(pd.Series(sample), day_first=True).notna().mean() > 0.9)


def is_day_first(cells: Column) -> bool:
    """Whether 01/02/2024 is in February. Refuse dates that can be read in two ways."""
    if is_datetime64_any_dtype(cells):
        return False
    days = _factorize_text(cells)[1].str.replace(_TIME, "", regex=True).drop_duplicates()
    first, second, third = days.str.extract(_DAY_AND_MONTH).dropna().astype(int).T.to_numpy()
    _, gaps, suffixes = days.str.extract(_MONTH_AND_NUMBER).dropna().T.to_numpy()
    years = suffixes.astype(int)
    if (first != second).any() and (first > 12).any() == (second > 12).any():
        problem = "whether the day or the month comes first"
    elif len(first) > 1 and first.min() > 12 and third.max() <= 31 and _may_be_years(first):
        problem = "whether the day or the year comes first"
    elif len(years) and years.max() <= 31 and not (_may_be_years(years) and set(gaps) == {"-"}):
        problem = "whether the number after the month is a day or a year"
    else:
        return bool((first > 12).any())
    raise InputError(
        f"The dates in {quote_names([cells.name])} do not show {problem}. Write them as 2024-12-31."
    )


def parse_dates(cells: Column, day_first: bool | None = None) -> Column:
    """Return `cells` as local times, with NaT for each cell that is not a date.

    Examples
    --------
    >>> parse_dates(pd.Series(["25/01/2024", "03/04/2024", "Feb-26"])).astype(str).tolist()
    ['2024-01-25', '2024-04-03', '2026-02-01']
    """
    if is_datetime64_any_dtype(cells):
        return pd.Series(cells.dt.tz_localize(None))
    day_first = is_day_first(cells) if day_first is None else day_first
    codes, texts = _factorize_text(cells)
    # pandas is slow on any format but ISO 8601. Parsed apart, days and times mostly repeat.
    days = texts.str.replace(_TIME, "", regex=True)
    times = texts.str.replace(f"^.*?{_TIME}|^.*$", rf"{_EPOCH} \1", regex=True).str.strip()
    time_of_day = _parse_distinct(times, day_first) - pd.Timestamp(_EPOCH)
    dates = _parse_distinct(days, day_first) + time_of_day
    return pd.Series(dates.to_numpy()[codes], cells.index, name=cells.name)


def _may_be_years(numbers: Any) -> bool:
    """Days of the month soon span more than ten."""
    return bool(numbers.max() - numbers.min() <= 10)


def _factorize_text(cells: Column) -> tuple[Any, Column]:
    codes, values = factorize_cells(parse_text(cells))
    return codes, pd.Series([*values[:-1], ""])


def _parse_distinct(cells: Column, day_first: bool) -> pd.DatetimeIndex:
    """Parse each distinct cell once, ISO dates first so that `day_first` cannot affect them."""
    codes, values = pd.factorize(cells)
    texts = pd.Series(values)
    iso = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    rest = texts[iso.isna()]
    rest = rest[rest.map(_DATE.match).notna()].str.replace(_MONTH_AND_YEAR, r"\1/\2", regex=True)
    rest = rest.str.replace(_MONTH_AND_NUMBER, r"\1 1, \3", regex=True)
    others = pd.to_datetime(rest, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    dates = iso.dt.as_unit("us").fillna(others.dt.as_unit("us")).dt.tz_localize(None)
    # pandas gives year 1 to a date that has no year.
    return pd.DatetimeIndex(dates.where(dates.dt.year > 1))[codes]
