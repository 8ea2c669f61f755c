"""Find the header: its sheet or separator, its row, and the columns that the user named."""

from collections.abc import Mapping, Sequence
from statistics import median_low

from ...exceptions import InputError
from ...formatting import format_suggestion, quote_names
from .numbers import is_number
from .text import normalize_cell

SEARCH_ROW_COUNT = 200
type Grid = list[list[str]]


def trim_row(row: list[str]) -> list[str]:
    """Remove the empty cells at the end of `row`."""
    end = len(row)
    while end and not row[end - 1].strip():
        end -= 1
    return row[:end]


def find_header(grids: Mapping[str, Grid], columns: Sequence[str]) -> dict[str, int]:
    """Return the index of the header row in each of the `grids` that match `columns` best.

    A grid is the first rows of a sheet, or of a text split at one separator. The header holds the
    first of `columns`, but so may a title or a data cell. So prefer the row that holds most of
    `columns` and spans the table, and then the earliest.
    """
    label, expected = normalize_cell(columns[0]), set(map(normalize_cell, columns))
    ranks, first_full_rows = {}, []
    for key, grid in grids.items():
        rows = list(map(trim_row, grid))
        usual_width = median_low([len(row) for row in rows if row] or [0])  # a title is narrower
        first_full_rows.append(next((row for row in rows if len(row) >= usual_width), []))
        for index, row in enumerate(rows):
            # Searching the joined row first is faster than normalizing each cell.
            may_hold_label = f"{label} " in f"{normalize_cell(' '.join(row))} "
            if may_hold_label and label in (cells := set(map(normalize_cell, row))):
                has_columns, is_full = min(len(row), usual_width) > 1, len(row) >= usual_width
                is_first = row is first_full_rows[-1]
                ranks[key, index] = len(expected & cells), has_columns, is_full, is_first
    if ranks:
        best = max(ranks.values())
        return {key: index for key, index in reversed(ranks) if ranks[key, index] == best}
    header = [cell.strip() for cell in max(first_full_rows, key=len) if cell]
    if not header:
        raise InputError("The file is empty. Save the table again, with its header and its rows.")
    no_header = "It seems to have no header. Add a first row that names the columns."
    hint = format_suggestion(columns[0], header, no_header if any(map(is_number, header)) else "")
    raise InputError(f"The file has no column {quote_names(columns[:1])}. {hint}")


def find_column(name: str, header: Sequence[str]) -> int:
    """Return the index of the one column called `name`, in any letter case.

    Examples
    --------
    >>> find_column("score", ["ID", "Score"])
    1
    """
    matches = [index for index, cell in enumerate(header) if cell == name] or [
        index for index, cell in enumerate(header) if normalize_cell(cell) == normalize_cell(name)
    ]
    if not matches:
        hint = format_suggestion(name, filter(None, header))
        raise InputError(f"There is no column {quote_names([name])}. {hint}")
    if len(matches) > 1:
        raise InputError(
            f"{len(matches)} columns are called {quote_names([name])}. Rename all but one."
        )
    return matches[0]
