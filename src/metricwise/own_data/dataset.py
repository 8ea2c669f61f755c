"""The labelled rows of a user's table, and the reason for each row that is excluded."""

from collections.abc import Collection, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..exceptions import InputError
from ..formatting import format_count, format_suggestion, quote_names
from ..io.reader import TableSource, load_table
from ..io.reader.numbers import parse_numbers
from ..io.reader.text import (
    Column,
    describe_first_cell,
    is_missing_marker,
    normalize_cell,
    parse_labels,
)
from ..metrics.validation import resolve_positive_label
from .class_names import match_labels
from .identifiers import encode_groups, find_group
from .options import NONE, format_argument

MAX_CLASSES = 100
MIN_CLASS_SIZE = 5  # a label on fewer rows may be a note or a typing error
_TOTALS = {"total", "total:", "totals", "grand total"}


class LabeledDataset:
    """A table with the column `label`, and with the other `columns` that options name."""

    def __init__(
        self,
        data: TableSource,
        label: str,
        columns: list[str],
        *,
        group: str,
        weight: str,
        by: str,
        ignore_labels: list[str],
        **read_options: Any,
    ) -> None:
        columns = [*columns, *(name for name in (group, weight) if name != NONE), by]
        if not label or label in columns:
            raise InputError("`label` must name a column of its own, which no other option names.")
        self.table = table = load_table(data, [label, *filter(None, columns)], **read_options)
        self.label, self.labels = label, parse_labels(table.get_column(label))
        self.positive = ""  # stays empty if there are more than two classes
        self.group, self.weight = "", "" if weight == NONE else weight
        self.by = table.get_column(by) if by else None  # it keeps the excluded rows
        self.keeps_all_labels = NONE in ignore_labels
        self.remarks: list[str] = []  # what the report must say about how the rows were read
        self.total_row_count = len(table.cells) + len(table.repeated_header_rows)
        self.excluded_rows: dict[str, Any] = {}
        if table.repeated_header_rows:
            self.excluded_rows["a repeat of the header"] = table.repeated_header_rows

        self.exclude_rows(self.labels.isna(), "no label")
        for last in self.labels.tail(1):
            if normalize_cell(last) in _TOTALS and self.class_sizes[last] == 1:
                self.exclude_rows(self.labels == last, "a total of the other rows")
        ignored = {name: self._match_label(name) for name in ignore_labels if name != NONE}
        self.exclude_rows(self.labels.isin(ignored.values()), "a label that you chose to ignore")
        if unmatched := [name for name in ignored if not ignored[name]]:
            self.remarks.append(
                f"You chose to ignore {quote_names(unmatched)}, which is in no row."
            )
        if self.weight:
            self.exclude_rows(table.get_numbers(self.weight) == 0, "a weight of 0")
        self._validate_classes()

    @property
    def class_sizes(self) -> Column:
        """The row count of each class, largest first."""
        return self.labels.value_counts()

    @property
    def classes(self) -> list[str]:
        """The sorted names of the classes. Of two, the positive comes second."""
        return sorted(self.labels.cat.categories, key=lambda name: (name == self.positive, name))

    def get_main_classes(self, positive: Hashable) -> list[str]:
        """Return the two labels that a two-class model must be about."""
        named = self._match_label(positive)
        return sorted(self.class_sizes.index, key=lambda n: (n != named, is_missing_marker(n)))[:2]

    def get_amounts(self, name: str) -> Any:
        """Return a column of weights or costs."""
        amounts = self.table.get_numbers(name).to_numpy(float)
        if (is_invalid := ~(np.isfinite(amounts) & (amounts >= 0))).any():
            cell = describe_first_cell(self.table.cells[name][is_invalid])
            raise InputError(f"{cell}. Every row needs a number there, of 0 or more.")
        return amounts

    def read_costs(self, costs: dict[str, Any]) -> dict[str, Any]:
        """Replace each cost that names a column with that column's amounts."""
        return {k: self.get_amounts(v) if isinstance(v, str) else v for k, v in costs.items()}

    def exclude_rows(self, is_excluded: Any, reason: str) -> None:
        """Drop rows. `reason` is shown in the report, so it must not quote a cell."""
        if is_excluded.any():
            self.excluded_rows[reason] = self.labels.index[is_excluded]
            self.table.cells = self.table.cells[~is_excluded]
            self.labels = self.labels[~is_excluded].cat.remove_unused_categories()

    def find_doubtful_labels(self, predicted: Collection[str]) -> list[str]:
        """Return the labels outside `predicted` that are rare or that mark a missing value."""
        sizes = self.class_sizes.drop(list(predicted), errors="ignore")
        return [
            str(k) for k, size in sizes.items() if size < MIN_CLASS_SIZE or is_missing_marker(k)
        ]

    def confirm_labels(self, predicted: Collection[str]) -> None:
        """Ask whether the doubtful labels are classes. Either guess would change the result."""
        if not self.keeps_all_labels:
            self.reject_labels(
                self.find_doubtful_labels(predicted),
                f"may not be a class: it marks a missing value or is on under {MIN_CLASS_SIZE} "
                "rows, and no model predicts it",
                f"To keep every label as a class, use {format_argument('ignore_labels', NONE)}",
            )

    def reject_labels(
        self, labels: list[str], problem: str, alternative: str = "Or else correct the labels"
    ) -> None:
        """Refuse the rows with any of `labels`. `problem` completes the sentence "..., which"."""
        if len(cells := self.labels[self.labels.isin(labels)]):
            labels = ["None" if name == NONE else name for name in labels]  # or it would keep all
            raise InputError(
                f"{describe_first_cell(cells)}, which {problem}. To leave out the "
                f"{format_count(len(cells))} with such a label, use "
                f"{format_argument('ignore_labels', labels)}. {alternative}."
            )

    def require_rows(self, min_row_count: int) -> None:
        """Refuse too few rows, and a single class."""
        excluded = "".join(
            f"; {len(rows):,} left out: {reason}" for reason, rows in self.excluded_rows.items()
        )
        if len(self.labels) < min_row_count:
            raise InputError(
                f"Too few rows: {len(self.labels)} can be used{excluded}. "
                f"Give at least {min_row_count}."
            )
        if len(self.class_sizes) < 2:
            raise InputError(
                f"Only one class, {quote_names(self.labels[:1])}, is in {self.label!r}{excluded}. "
                "Add rows of another class, or set `label` to another column."
            )

    def set_positive(self, positive: Hashable) -> None:
        """Record the positive class if there are two classes. Refuse to name one of more."""
        classes, positive = list(self.class_sizes.index), None if positive == "" else positive
        if len(classes) > 2 and positive is None:
            return
        try:
            self.positive = self._match_label(positive) or resolve_positive_label(classes, positive)
        except ValueError:
            raise InputError(
                f"The labels are {quote_names(classes)}. Set `positive` to the one to find."
                if positive is None
                else f"`positive` is {quote_names([positive])}, which is in no row. "
                + format_suggestion(positive, classes)
            ) from None
        others = [name for name in classes if name not in self.get_main_classes(self.positive)]
        self.reject_labels(others, "is a third class, although `positive` is only for two")

    def read_groups(self, option: str, candidates: Iterable[str]) -> Any:
        """Return a code that the rows of one person or case share, or None for independent rows."""
        if option != NONE:
            self.group = option or find_group(self.table.cells, self.labels, candidates)
        if not self.group:
            return None
        codes = encode_groups(self.table.get_column(self.group))
        if (codes == codes[0]).all():
            raise InputError(f"All rows share one {self.group!r}. Set `group` to another column.")
        return codes

    def _match_label(self, value: Hashable) -> str:
        """Return the label that an option's `value` spells, or "" if there is none."""
        [label] = match_labels(pd.Series([value]), list(self.labels.cat.categories))
        return "" if pd.isna(label) else str(label)

    def _validate_classes(self) -> None:
        names = self.labels.cat.categories
        numbers = parse_numbers(pd.Series(names[:1000], names[:1000], object), ".")
        is_numeric = len(names) > 10 and numbers.notna().mean() > 0.9
        if is_numeric and len(names) > min(MAX_CLASSES, len(self.labels) / 3):
            raise InputError(
                f"{self.label!r} holds {len(names):,} different numbers, so it is continuous and "
                "not a class. Set `label` to the column of classes, or cut this one into bands."
            )
        if len(names) > MAX_CLASSES:
            raise InputError(
                f"{self.label!r} holds {len(names):,} classes, and the limit is {MAX_CLASSES}. "
                "Set `label` to another column, or merge the rare classes."
            )
        # 1.1 and 1.10 may be two codes. 1 and 1.0 seldom are, but only the user can merge them.
        integers = numbers[numbers % 1 == 0]
        for name, value in integers[integers.duplicated()].items():
            raise InputError(
                f"{describe_first_cell(self.labels[self.labels == name])}, and other rows write "
                f"that number as {(integers == value).idxmax()!r}. Write each class in one way."
            )
