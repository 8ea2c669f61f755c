"""Each model's results for each value of one column, such as each month."""

import calendar
import re
from itertools import pairwise
from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd

from ...io.reader.dates import holds_dates, parse_dates
from ...io.reader.numbers import is_number, parse_numbers
from ...io.reader.table import Table
from ...io.reader.text import Column, parse_labels, sample_cells
from ...metrics.evaluation import evaluate
from ...metrics.subgroups import evaluate_recalls, find_shortfalls
from .formatting import format_number
from .results import Results

MAX_GROUP_COUNT, _MIN_GROUP_SIZE = 60, 10
_OTHERS, _BLANK = "(all others)", "(blank)"
_MONTH_NUMBERS = {
    name.lower(): number
    for names in (calendar.month_abbr, calendar.month_name)
    for number, name in enumerate(names)
}


class Breakdown:
    """Each model's metrics within each group of `by`, at the thresholds of the whole report.

    Attributes
    ----------
    rows : dict
        The positions of each group's rows.
    incomplete_groups : list of str
        The groups of which most rows were excluded, as when a month has no scores.
    shortfalls : dict
        For each model that has any, the (group, metric) pairs where it does clearly worse, worst
        first, each with the value that the other groups suggest.
    """

    def __init__(self, results: Results, by: Column) -> None:
        self.results, self.column = results, str(by.name)
        groups = _assign_groups(by, results.dataset.table)
        codes, sizes = groups.loc[results.y_true.index].cat.codes.to_numpy(), groups.value_counts()
        self.rows = {
            name: np.flatnonzero(codes == i) for i, name in enumerate(groups.cat.categories)
        }
        self.incomplete_groups = [g for g, rows in self.rows.items() if len(rows) < sizes[g] / 2]
        # Precision is not tested, because it follows the prevalence.
        self.metrics = ["accuracy", *(f"recall[{name}]" for name in results.dataset.classes)]
        if results.is_binary:
            self.metrics = ["roc_auc"] * bool(results.scores) + ["recall", "specificity"]
        self.tables = {
            (group, model): self._evaluate_rows(rows, model)
            for group, rows in self.rows.items()
            for model in results.models
        }
        self.shortfalls = {m: found for m in results.models if (found := self._test_model(m))}

    def count_rows(self, group: str) -> dict[str, int]:
        y_true = self.results.y_true.iloc[self.rows[group]]
        positives = {"positives": int(y_true.sum())} if self.results.is_binary else {}
        return {"rows": len(y_true), **positives}

    def select_metrics(self, model: str) -> list[str]:
        """Return the few metrics that the page shows."""
        if self.results.is_binary:
            return self.metrics if model in self.results.y_pred else self.metrics[:1]
        worse = [metric for _, metric in self.shortfalls.get(model, ())]
        return list(dict.fromkeys(["accuracy", *worse]))[:3]

    def build_table(self) -> pd.DataFrame:
        """Return the contents of by.csv."""
        return pd.DataFrame(
            {"group": group, **self.count_rows(group), "model": model, "metric": metric, **values}
            for (group, model), table in self.tables.items()
            for metric, values in table[["estimate", "low", "high"]].to_dict("index").items()
        )

    def _evaluate_rows(self, rows: Any, model: str, confidence: float = 0.95) -> pd.DataFrame:
        results = self.results
        metrics = results.tables[model].index.drop("invalid_rate", errors="ignore")
        if len(rows) < _MIN_GROUP_SIZE:  # its figures might describe one person
            columns = ["estimate", "low", "high"]
            return pd.DataFrame(np.nan, metrics if results.is_binary else self.metrics, columns)
        y_true, output = results.y_true.array[rows], (results.scores or results.y_pred)[model]
        output = pd.Series(output, copy=False).array[rows]
        arguments = results.predictions.get_sampling(rows) | {"confidence": confidence}
        if not results.is_binary:
            is_correct = np.asarray(output) == np.asarray(y_true)
            return evaluate_recalls(y_true, is_correct, **arguments).reindex(self.metrics)
        arguments |= results.predictions.get_costs(rows)
        table = evaluate(y_true, output, threshold=results.thresholds.get(model), **arguments)
        return table.loc[metrics]

    def _test_model(self, model: str) -> dict[tuple[str, str], float]:
        """Widen the intervals (Bonferroni), so that luck gives a finding in under 5% of reports."""
        if len(self.rows) < 2:
            return {}
        confidence = 1 - 0.05 / (len(self.tables) * len(self.metrics))
        y_true, weights = self.results.y_true, self.results.predictions.weights
        totals = pd.Series(1 if weights is None else weights, y_true.index)
        class_sizes = {
            group: totals.iloc[rows].groupby(y_true.iloc[rows], observed=True).sum()
            for group, rows in self.rows.items()
        }
        tables = {g: self._evaluate_rows(rows, model, confidence) for g, rows in self.rows.items()}
        return find_shortfalls(tables, pd.DataFrame(class_sizes).fillna(0))


def _assign_groups(by: Column, table: Table) -> Column:
    """Return each row's group, in display order. Small groups are pooled, to name no person."""
    if is_dated := holds_dates(by):
        dates = parse_dates(by).dt
        month_count = (dates.to_period("M").value_counts() >= _MIN_GROUP_SIZE).sum()
        groups = parse_labels(dates.to_period("M" if month_count > 1 else "D"))
    else:
        groups = parse_labels(by)
        is_numeric = np.mean([*map(is_number, sample_cells(by))] or 0) > 0.9
        if is_numeric and len(groups.cat.categories) > MAX_GROUP_COUNT:
            groups = _cut_into_quartiles(parse_numbers(by, table.decimal, table.detected_decimal))
    sizes = groups.value_counts()
    large = list(sizes.index[sizes >= _MIN_GROUP_SIZE])
    shown = sorted(large)[-MAX_GROUP_COUNT:] if is_dated else large[:MAX_GROUP_COUNT]
    shown.sort(key=list(groups.cat.categories).index if groups.cat.ordered else _get_natural_key)
    assigned: Column = groups.cat.set_categories([*shown, _OTHERS, _BLANK])
    assigned = assigned.mask(groups.isna(), _BLANK).fillna(_OTHERS)
    sizes = assigned.value_counts()
    pooled = [name for name in (_OTHERS, _BLANK) if sizes[name] >= _MIN_GROUP_SIZE]
    return assigned.cat.set_categories([*shown, *pooled])


def _cut_into_quartiles(numbers: Column) -> Column:
    finite = numbers[numbers.abs() < np.inf]
    digits = 2 - floor(log10(finite.quantile(0.75) - finite.quantile(0.25) or 1))
    edges = sorted(set(finite.quantile([0.25, 0.5, 0.75]).round(digits)))
    texts = list(map(format_number, edges))
    # The outer bands are open, because their ends are the values of single rows.
    names = [f"over {low}, up to {high}" for low, high in pairwise(texts)]
    names = [f"up to {texts[0]}", *names, f"over {texts[-1]}"]
    return pd.cut(numbers, [-np.inf, *edges, np.inf], labels=names)


def _get_natural_key(name: str) -> list[Any]:
    """Return a sort key that puts "week 2" before "week 10", and January before February."""
    text = str(_MONTH_NUMBERS.get(name.lower(), name.lower()))
    parts = re.split(r"((?:^-)?\d+(?:\.\d+)?)", text)
    return [float(part) if index % 2 else part for index, part in enumerate(parts)]
