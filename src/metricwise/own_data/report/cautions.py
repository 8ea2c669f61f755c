"""What a reader should know before acting on a report's figures."""

from collections.abc import Iterator

import pandas as pd

from ...formatting import format_count, format_list, quote_names
from .breakdown import Breakdown
from .calibration import describe_worst_bin
from .formatting import (
    format_estimate,
    format_interval,
    format_model_name,
    format_percent,
    format_rounded,
    get_metric_name,
)
from .results import Results

_MIN_CLASS_SIZE, _MIN_GROUP_COUNT = 30, 20
_SUSPICIOUS_SCORE = 0.995


def qualify_decision(breakdown: Breakdown, models: list[str]) -> str:
    """Return a sentence for the headline, if one of the `models` that it offers has a shortfall."""
    if not (affected := [model for model in models if model in breakdown.shortfalls]):
        return ""
    group, _ = next(iter(breakdown.shortfalls[affected[0]]))
    name = format_model_name(affected[0])
    return f". Note that {name} does worse where {breakdown.column} is {group!r}"


def list_breakdown_alerts(breakdown: Breakdown) -> Iterator[str]:
    """Name each model that does worse in some groups, and each group that lost most rows."""
    column = breakdown.column
    for model, shortfalls in breakdown.shortfalls.items():
        (group, metric), *others = shortfalls
        row = breakdown.tables[group, model].loc[metric]
        alert = (
            f"Where {column} is {group!r}, {format_model_name(model)} does worse: its "
            f"{get_metric_name(metric)} is {format_estimate(row)} ({format_interval(row)}), "
            f"against {format_rounded(shortfalls[group, metric], row)} in the other groups."
        )
        if rest := {name: m for name, m in reversed(others) if name != group}:
            cases = (f"{name!r} ({get_metric_name(m)})" for name, m in sorted(rest.items()))
            alert += f" It also falls short for {format_list(cases)}."
        yield alert
    if breakdown.incomplete_groups:
        yield (
            f"Most rows where {column} is {quote_names(breakdown.incomplete_groups)} lack a score "
            "or a usable label, so a failure there would not show."
        )


def list_row_cautions(results: Results) -> Iterator[str]:
    dataset, predictions = results.dataset, results.predictions
    yield from dataset.remarks
    for reason, rows in dataset.excluded_rows.items():
        yield f"{format_count(len(rows))} left out: {reason} (first at row {rows[0]})."
    if dataset.group:
        count = len(pd.unique(predictions.groups))
        warning = ", which is very few" if count < _MIN_GROUP_COUNT else ""
        yield (
            f"Rows with the same {dataset.group!r} count as one group, so the intervals rest on "
            f"{format_count(count, 'group')}{warning}."
        )
    if predictions.is_invalid:
        rates = (
            f"{format_percent(results.row('invalid_rate', model)['estimate'])} for {model}"
            for model in results.models
        )
        yield f"Blank and unknown answers count as wrong. Their rate is {format_list(rates, 20)}."
    if (size := results.y_true[results.is_test].value_counts().min()) < _MIN_CLASS_SIZE:
        rows = format_count(size)
        yield f"The smallest class has only {rows} to test on, so its figures are rough."


def list_model_cautions(results: Results) -> Iterator[str]:
    primary = results.primary_model
    if not results.is_binary:
        is_unused = results.compute_confusion_matrix(primary).sum() == 0
        if is_unused.any():
            yield f"{primary} never predicts {quote_names(is_unused.index[is_unused])}."
    skill = results.tables[primary]["estimate"].filter(["roc_auc", "f1_macro", "balanced_accuracy"])
    if skill.max() >= _SUSPICIOUS_SCORE:
        yield f"{primary} is almost perfect. Check that nothing gave it the answers."
    for model in results.models if results.scores else []:
        if results.row("roc_auc", model)["high"] < 0.5:
            positive = results.dataset.positive
            yield f"{model} ranks rows worse than chance does. Are its scores for {positive!r}?"
        if model not in results.probabilistic_models:
            yield f"The scores of {model} are not probabilities: some are outside 0 to 1."
    if primary in results.probabilistic_models and (fault := describe_worst_bin(results, primary)):
        yield f"The probabilities of {primary} are not well calibrated: {fault}."
