"""Format lists, counts and suggestions for messages."""

from collections.abc import Iterable
from difflib import get_close_matches

_MAX_NAME_LENGTH = 60


def format_list(items: Iterable[object], max_items: int = 6) -> str:
    """Join `items` with commas and "and", summarising any beyond `max_items` as a count.

    Examples
    --------
    >>> format_list("abc"), format_list("abcd", max_items=2)
    ('a, b and c', 'a, b and 2 more')
    """
    words = [str(item) for item in items]
    if len(words) > max_items:
        words[max_items:] = [f"{len(words) - max_items:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quote_names(names: Iterable[object]) -> str:
    """Format `names` as a quoted, single-line list, escaping control characters.

    Examples
    --------
    >>> print(quote_names(["yes", "no"]))
    'yes' and 'no'
    """
    return format_list(repr(str(name)[:_MAX_NAME_LENGTH]).replace("\\\\", "\\") for name in names)


def format_suggestion(typed: object, choices: Iterable[str], default: str = "") -> str:
    """Suggest the `choices` closest to `typed`. If none is close, return `default` or list them.

    Examples
    --------
    >>> print(format_suggestion("chrun", ["id", "Churn"]))
    Did you mean 'Churn'?
    >>> print(format_suggestion("x", ["id", "Churn"]))
    Choose from 'id' and 'Churn'.
    """
    choices_by_casefold = {choice.casefold(): choice for choice in choices}
    if close_matches := get_close_matches(str(typed).casefold(), choices_by_casefold):
        suggestions = (quote_names([choices_by_casefold[match]]) for match in close_matches)
        return f"Did you mean {' or '.join(suggestions)}?"
    return default or f"Choose from {quote_names(choices_by_casefold.values())}."


def format_count(number: int, noun: str = "row") -> str:
    """Format `number` with `noun`, pluralised unless `number` is 1.

    Examples
    --------
    >>> format_count(1), format_count(1200, "column")
    ('1 row', '1,200 columns')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
