"""A report's decision and its reasons, as sentences computed from the results."""

from math import inf

from ...formatting import format_count, format_list, quote_names
from .formatting import (
    format_estimate,
    format_integer,
    format_model_name,
    format_number,
    format_percent,
    get_metric_name,
)
from .results import BETTER, UNCLEAR, WORSE, Results, compare_interval


def state_decision(results: Results) -> str:
    model, options = results.primary_model, results.options
    if results.thresholds.get(model) == inf and options.precision_floor:
        return f"No threshold reaches a precision of {format_number(options.precision_floor)}"
    if results.thresholds.get(model) == inf:
        return "Flag nobody: no threshold does better than that"
    rule, skill = _describe_rule(results, model), results.compare_with_baseline(results.metric)
    if skill == WORSE:
        return f"Do not use {rule}: it does worse than the baseline"
    if skill == UNCLEAR:
        return f"Do not rely on {rule}: it does not clearly beat the baseline"
    # A model that ranks the rows well is still no use at a threshold that flags all or none.
    is_fixed = options.threshold is not None and not options.costs
    if is_fixed and results.compare_with_baseline("balanced_accuracy") != BETTER:
        return f"Do not rely on {rule}: its flags do not clearly beat chance"
    if options.target and _compare_with_target(results) == WORSE:
        return f"Do not rely on {rule}: it misses your target on new rows"
    if (tied := results.find_rivals(UNCLEAR)) and not results.chosen:
        return f"{format_list([model, *tied], 4)} are tied: use the simplest, or the one in use"
    if options.costs and not (options.selects_threshold and results.scores):
        cost = format_estimate(results.row("cost"))
        return f"{rule} costs {cost} per row, and beats the baseline"
    if _has_custom_threshold(results):
        return f"Use {model}, and flag scores of {format_number(results.thresholds[model])} or more"
    return f"Use {model}" if results.rivals else f"Use {rule}: it beats the baseline"


def describe_counts(results: Results) -> str:
    """Count the primary model's outcomes on all rows, so that its threshold can be checked."""
    model, threshold = results.primary_model, results.thresholds.get(results.primary_model)
    if model not in results.y_pred or threshold == inf:
        return ""
    matrix = results.compute_confusion_matrix(model).to_numpy()
    if not results.is_binary:
        accuracy, baseline = matrix.trace() / matrix.sum(), matrix.sum(axis=1).max() / matrix.sum()
        return (
            f"Of all the rows, {format_model_name(model)} gets {format_percent(accuracy)} right. "
            f"Always naming the commonest class gets {format_percent(baseline)}."
        )
    (_, fp), (fn, tp) = matrix
    subject = model if threshold is None else f"At {format_number(threshold)}, {model}"
    if tp + fp == 0:
        return f"{subject} flags no row at all."
    rows = "weighted rows" if results.dataset.weight else "rows"
    return (
        f"{subject} finds {format_integer(tp)} of the {format_integer(tp + fn)} {rows} labelled "
        f"{results.dataset.positive!r}, and raises {format_count(round(fp), 'false alarm')}."
    )


def describe_threshold(results: Results) -> str:
    """Say where the threshold came from, and whether it meets its target."""
    options, threshold = results.options, results.thresholds.get(results.primary_model)
    if not results.scores or (results.chosen and not options.given):
        return ""
    if not options.given:
        status = "0.5 is only the default threshold" if threshold else "There is no threshold yet"
        return f"{status}. To have one picked, give costs, a recall target or a precision floor."
    selector, tester = "Half of the rows", "the other half"
    if results.chosen:
        selector, tester = "Cross-validation", "the test set"
    if options.target:
        if threshold == inf:
            return "Even the highest scores hold too many negatives. Try a lower floor."
        metric, target = options.target
        verdicts = {
            BETTER: "is met",
            UNCLEAR: "may or may not be met in the long run",
            WORSE: "is missed",
        }
        return (
            f"{selector} picked the threshold for a {metric} of {format_number(target)}. On "
            f"{tester}, {metric} is {format_estimate(results.row(metric))}: the target "
            f"{verdicts[_compare_with_target(results)]}."
        )
    if not options.costs:
        return ""
    cost_fp, cost_fn = (
        quote_names([cost]) if isinstance(cost, str) else format_number(cost)
        for cost in options.costs.values()
    )
    costs = f"a false alarm costs {cost_fp} and a miss costs {cost_fn}"
    if results.compare_with_baseline("cost") != BETTER:
        costs += ". The baseline flags every row or none, whichever is cheaper"
    if options.selects_threshold:
        return f"{selector} picked the cheapest threshold, given that {costs}."
    return f"This prices your threshold, given that {costs}. Without one, the costs pick it."


def describe_comparison(results: Results) -> str:
    """Say how the primary model compares with the others, and what to do about a tie."""
    metric, model, tied = results.metric, results.primary_model, results.find_rivals(UNCLEAR)
    phrases = {
        BETTER: f"{model} beats",
        UNCLEAR: f"these rows cannot tell {model} from",
        WORSE: f"{model} loses to",
    }
    clauses = [
        f"{phrase} {format_list(rivals)}"
        for outcome, phrase in phrases.items()
        if (rivals := results.find_rivals(outcome))
    ]
    if not clauses:
        return ""
    text = f"On {get_metric_name(metric)}, {'; '.join(clauses)}.{_describe_other_metrics(results)}"
    if not tied or results.compare_with_baseline(metric) != BETTER:
        return text
    if results.chosen:
        return f"{text} So you can also take a tied model, if it is simpler to run."
    rules = [_describe_rule(results, name) for name in (model, tied[0])]
    choices = ", or else ".join(rules) if _has_custom_threshold(results) else rules[0]
    return f"{text} With no other reason to choose, use {choices}."


def select_headline_metrics(results: Results) -> list[str]:
    if not results.is_binary:
        metrics = ["accuracy", "invalid_rate", "recall_macro", "log_loss", "precision_macro"]
    elif results.thresholds.get(results.primary_model) == inf:
        metrics = ["roc_auc", "average_precision", "log_loss"]
    else:
        metrics = ["recall", "precision", "invalid_rate", "roc_auc", "average_precision", "f1"]
    defined = results.tables[results.primary_model]["estimate"].dropna().index
    return [metric for metric in dict.fromkeys([results.metric, *metrics]) if metric in defined][:4]


def find_hardest_class(results: Results) -> str:
    classes: list[str] = list(results.y_true.unique())
    return min(classes, key=lambda name: results.row(f"f1[{name}]")["estimate"])


def _has_custom_threshold(results: Results) -> bool:
    return bool(results.scores and (results.options.given or results.chosen))


def _describe_rule(results: Results, model: str) -> str:
    """Return a model's name, with its threshold unless that is the default."""
    if _has_custom_threshold(results) and results.thresholds[model] < inf:
        return f"{model} at a threshold of {format_number(results.thresholds[model])}"
    return format_model_name(model)


def _compare_with_target(results: Results) -> int:
    metric, target = results.options.target
    return compare_interval(results.row(metric), metric, target)


def _describe_other_metrics(results: Results) -> str:
    # Not precision or recall: either alone may only show that a model flags few rows, or many.
    metrics = ["roc_auc", "average_precision"] if results.scores else ["accuracy", "f1", "f1_macro"]
    for rival, table in results.comparisons.items():
        rows = table.reindex([*metrics, "log_loss"]).to_dict("index")
        lost = [str(m) for m, row in rows.items() if compare_interval(row, str(m), 0) == WORSE]
        if lost and rival not in results.find_rivals(WORSE):
            return f" But {rival} is better on {format_list(map(get_metric_name, lost), 3)}."
    return ""
