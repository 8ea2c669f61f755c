"""The cells under a header, from any file format, and the limits on their size."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from ...exceptions import InputError
from ...formatting import quote_names
from .header import find_column
from .numbers import find_invalid_cells, is_number, parse_numbers
from .text import Column, clean_cell, factorize_cells, normalize_cell, parse_text, sample_cells

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 10**9, 10_000_000, 2_000
TOO_MANY_CELLS = (
    "Row {} has more cells than the header has names. Clear the cells beside the table, "
    "name the extra column, or quote a cell that holds the separator."
)


def check_size(
    byte_count: int = 0, row_count: int = 0, column_count: int = 0, max_rows: int = MAX_ROWS
) -> None:
    """Refuse a table that exceeds a limit."""
    if byte_count > MAX_BYTES:
        raise InputError(
            f"The file holds over {MAX_BYTES / 1e9:g} GB once decompressed, which is the limit. "
            "Use a sample of its rows, or fewer columns."
        )
    if row_count > max_rows:
        raise InputError(f"The table has over {max_rows:,} rows, the limit. Use a sample.")
    if column_count > MAX_COLUMNS:
        raise InputError(
            f"The table has {column_count:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Remove some."
        )


@dataclass
class Table:
    """Cells indexed by row number: text from a text file, and otherwise with their stored types."""

    cells: pd.DataFrame
    header: list[str]
    format: str  # how the file was read, in words
    detected_decimal: str | None = None
    decimal: str | None = None  # as the user set it
    path: Path | None = None
    repeated_header_rows: list[int] = field(default_factory=list)
    # By normalized column name, the address of the first formula with no value, such as B3.
    uncalculated_formulas: dict[str, str] = field(default_factory=dict)

    def get_column(self, name: str) -> Column:
        if address := self.uncalculated_formulas.get(normalize_cell(name)):
            raise InputError(
                f"Cell {address} of {quote_names([name])} holds a formula with no saved value. "
                "Open the workbook in Excel or LibreOffice and save it, to calculate its formulas."
            )
        return self.cells[name]

    def get_text(self, name: str) -> Column:
        return parse_text(self.get_column(name))

    def get_numbers(self, name: str) -> Column:
        return parse_numbers(self.get_column(name), self.decimal, self.detected_decimal)

    def infer_column(self, name: str) -> Column:
        """Return a column as numbers if it holds at most a few words besides, or else as text."""
        cells = self.get_column(name)
        if is_datetime64_any_dtype(cells) or (is_numeric_dtype(cells) and not is_bool_dtype(cells)):
            return cells
        # A sample rules out a column of words, which would be slow to parse as numbers.
        sample = sample_cells(cells, max_count=50)
        if sum(text[:1].isalpha() and not is_number(text) for text in sample) > len(sample) / 2:
            return parse_text(cells)
        numbers = self.get_numbers(name)
        if numbers.hasnans and len(find_invalid_cells(cells, numbers)):
            return parse_text(cells)
        if (
            any("." in text or "," in text for text in sample)
            or (numbers > np.floor(numbers)).any()
        ):
            return numbers
        # As floats, the code 07 would lose its zero, and a long ID its last digits.
        has_leading_zero = cells.astype(str).str.lstrip().str.startswith("0") & (numbers > 0)
        if has_leading_zero.any() or numbers.abs().between(1e15, np.inf, "left").any():
            return parse_text(cells)
        return numbers.astype(int) if np.isfinite(numbers).all() else numbers

    def name_columns(self, columns: list[str]) -> None:
        """Name each column as the header does, but spell `columns` as the user did."""
        self.header, width = list(map(clean_cell, self.header)), len(self.header)
        user_names = {find_column(name, self.header): name for name in columns}
        if len(user_names) < len(columns):
            raise InputError(f"{quote_names(columns)} name one column twice. Name each once.")
        overflow = self.cells.iloc[:, width:].dropna(how="all")
        if len(long_rows := overflow.index.difference(_select_rows(overflow, {""}).index)):
            raise InputError(TOO_MANY_CELLS.format(long_rows[0]))
        is_duplicate = pd.Index(self.header).duplicated()
        unique_names = [
            name if name and not is_duplicate[index] else f"{name} (column {index + 1})".strip()
            for index, name in enumerate(self.header)
        ]
        names = [user_names.get(index, name) for index, name in enumerate(unique_names)]
        self.cells = self.cells.iloc[:, :width].set_axis(names, axis="columns")

    def drop_blanks_and_headers(self, label: str) -> None:
        """Drop empty rows, repeats of the header, and columns with neither a name nor a cell."""
        header = list(map(normalize_cell, self.header))
        candidates = _select_rows(self.cells[[label]], {"", *header})
        if not candidates.empty:
            candidates = _select_rows(self.cells.loc[candidates.index], {"", *header})
        empty_rows = _select_rows(candidates, {""}).index
        for row in candidates.index.difference(empty_rows):
            texts = list(map(normalize_cell, candidates.loc[row]))
            if texts == header:
                self.repeated_header_rows.append(row)
            elif sorted(texts) == sorted(header):
                raise InputError(
                    f"Row {row} repeats the header in another order. Give all rows the same order."
                )
        if not candidates.empty:  # dropping nothing would still copy the table
            self.cells = self.cells.drop(index=[*empty_rows, *self.repeated_header_rows])
        for name in self.cells.columns[[not name for name in header]]:
            if self.cells[name].isna().all():
                del self.cells[name]
        if self.cells.empty:
            raise InputError("The table has a header but no rows. Save it again with its rows.")


def _select_rows(rows: pd.DataFrame, texts: set[str]) -> pd.DataFrame:
    """Keep the rows whose normalized cells are all in `texts`. The first columns rule out most."""
    for name in rows:
        if not rows.empty:
            codes, values = factorize_cells(rows[name])
            rows = rows[np.array([normalize_cell(value) in texts for value in values])[codes]]
    return rows
