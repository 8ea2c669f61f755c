"""Sort the rows by time, or ask whether their order matters."""

from typing import Any

import pandas as pd
from scipy.stats.contingency import chi2_contingency

from ...exceptions import InputError
from ...formatting import quote_names
from ...io.reader.dates import holds_dates, parse_dates
from ...io.reader.text import Column, describe_first_cell
from ..dataset import LabeledDataset
from ..identifiers import split_name
from ..options import format_argument
from .features import DATES, DAY_FIRST_DATES, NUMBERS

_DATE_PARTS = "year", "month", "day"


def sort_by_time(dataset: LabeledDataset, names: list[str]) -> Any:
    """Sort `dataset` by the columns `names`, and return a rank that simultaneous rows share."""
    table, keys = dataset.table, []
    for name in names:
        cells = table.get_column(name)
        keys.append(parse_dates(cells) if holds_dates(cells) else table.get_numbers(name))
        if len(unparsed := cells[keys[-1].isna()]):
            raise InputError(
                f"{describe_first_cell(unparsed)}. For `time`, every row needs a date or a number."
            )
    ranks = dataset.labels.groupby(keys).ngroup().sort_values(kind="stable")
    dataset.labels, table.cells = dataset.labels[ranks.index], table.cells.loc[ranks.index]
    return ranks.to_numpy()


def validate_time_columns(values: dict[str, Column], kinds: dict[str, str], labels: Column) -> None:
    """Ask about the columns in `kinds` that may order the rows in time."""
    numeric = {split_name(name): name for name in kinds if kinds[name] == NUMBERS}
    dates = [name for name in kinds if kinds[name] in (DATES, DAY_FIRST_DATES)]
    # A date that many rows lack, such as that of cancelling, cannot order them.
    names = [name for name in dates if parse_dates(values[name]).notna().mean() > 0.9]
    names += [name for words, name in numeric.items() if {"date", "timestamp"} & set(words.split())]
    parts = [numeric[part] for part in _DATE_PARTS if part in numeric]
    if "month" in numeric and len(parts) > 1:
        names += parts
    elif "year" in numeric and _is_associated(values[numeric["year"]], labels):
        names.append(numeric["year"])  # a year alone often just describes a case, such as a car
    if names := [n for n in names if values[n].notna().mean() > 0.9 and values[n].nunique() > 1]:
        raise InputError(
            f"The rows are dated by {quote_names(names)}, and a random split would test the model "
            "on the period that it learned from. To test it on later rows, use "
            f"{format_argument('time', names if set(names) <= set(parts) else names[:1])}. If "
            f"their order does not matter, as with dates of birth, use "
            f"{format_argument('keep', names)} or {format_argument('drop', names)}."
        )


def _is_associated(years: Column, labels: Column) -> bool:
    counts = pd.crosstab(years, labels.cat.codes)
    return len(counts) > 1 and bool(chi2_contingency(counts).pvalue < 0.001)
