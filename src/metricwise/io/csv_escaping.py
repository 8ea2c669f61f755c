"""Escape user text in CSV files, so that a spreadsheet does not evaluate it as a formula."""

import csv
import re
from collections.abc import Iterable
from io import StringIO

FORMULA_STARTS = ("=", "+", "-", "@")
_SIGNED_NUMBER = re.compile(r"[+-](\d+([.,]\d+)?%?)?")  # a lone "-" means "no mark" in gradebooks


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula.

    Examples
    --------
    >>> escape_formula("=1+1"), escape_formula("-1"), escape_formula("spam")
    ("'=1+1", '-1', 'spam')
    """
    is_formula = text.lstrip().startswith(FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def format_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """Serialise `rows`, with every cell escaped."""
    buffer = StringIO()
    csv.writer(buffer).writerows(map(escape_formula, row) for row in rows)
    text = buffer.getvalue()
    # Excel needs a byte order mark to read accents, but some course sites do not expect one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")
