"""The result of `check`, and its rendering in a notebook."""

from dataclasses import dataclass
from html import escape
from typing import Literal, override

type Status = Literal["not started", "right", "wrong", "not checked"]

_STATUS_STYLES = {
    "not started": ("○", "#999999"),
    "not checked": ("○", "#999999"),
    "right": ("✓", "#009E73"),
    "wrong": ("✗", "#D55E00"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """The result of checking one answer. It is truthy only when `status` is "right"."""

    status: Status
    message: str

    def __bool__(self) -> bool:
        return self.status == "right"

    @override
    def __repr__(self) -> str:
        return f"{self.status.capitalize()}. {self.message}"

    def _repr_html_(self) -> str:
        # Only the border is coloured, so the text suits light and dark themes alike.
        symbol, colour = _STATUS_STYLES[self.status]
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left: 4px solid {colour}; padding: 4px 12px">'
            f"<b>{symbol} {self.status.capitalize()}.</b> {escape(self.message)}</div>"
        )
