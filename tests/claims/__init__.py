"""Assertions about the results that each lesson's prose, titles and alt texts state.

In each module, `check_claims(n)` takes the namespace `n` of the executed lesson and yields pairs: a
quotation from the lesson, and whether it is true. `GIVEN_NUMBERS` lists the numbers in the Markdown
that are not results, such as the inputs of an exercise.
"""

from importlib import import_module


def evaluate_claims(lesson_number, run):
    """Return a `(quote, is_true)` pair for each claim of the lesson."""
    return list(_import_claims_module(lesson_number).check_claims(run.variables))


def find_false_claims(lesson_number, run):
    return [quote for quote, is_true in evaluate_claims(lesson_number, run) if not is_true]


def get_given_numbers(lesson_number):
    return _import_claims_module(lesson_number).GIVEN_NUMBERS


def rounds_to(values, *expected):
    """Return whether each value rounds to its string in `expected`, such as "0.83" or "99.8%"."""
    values = values if len(expected) > 1 else [values]
    pairs = zip(values, expected, strict=True)
    return all(_format_number(value, template=text) == text for value, text in pairs)


def _format_number(value, template):
    """Format `value` with the decimal count and the percent sign of `template`."""
    decimal_count = len(template.rstrip("%").partition(".")[2])
    return format(value, f",.{decimal_count}{'%' if template.endswith('%') else 'f'}")


def _import_claims_module(lesson_number):
    return import_module(f".lesson_{lesson_number}", __name__)
