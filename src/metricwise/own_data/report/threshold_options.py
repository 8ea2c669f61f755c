"""The options that set a threshold, or say what to select one for."""

from dataclasses import dataclass
from math import inf, isfinite
from numbers import Real
from typing import Any

from ...exceptions import InputError
from ...formatting import format_list

# For each option: its exclusive minimum, its inclusive maximum, and a description of both.
_COST = 0, inf, "a number above 0, or a column"
_SHARE = 0, 1, "a share above 0 and at most 1, such as 0.9"
_RANGES = {
    "threshold": (-inf, inf, "a number, such as 0.3"),
    "cost_fp": _COST,
    "cost_fn": _COST,
    "recall_target": _SHARE,
    "precision_floor": _SHARE,
}


@dataclass(frozen=True)
class ThresholdOptions:
    threshold: float | None = None
    cost_fp: float | str | None = None
    cost_fn: float | str | None = None
    recall_target: float | None = None
    precision_floor: float | None = None

    def __post_init__(self) -> None:
        for name, value in self.given.items():
            low, high, expected = _RANGES[name]
            is_valid = isinstance(value, Real) and isfinite(value) and low < float(value) <= high
            if not (is_valid or (isinstance(value, str) and name in self.costs)):
                raise InputError(f"`{name}` must be {expected}, not {value!r}.")
        if len(self.costs) == 1:
            raise InputError("Give both costs: `cost_fp` for a false alarm, `cost_fn` for a miss.")
        names = [f"`{name}`" for name in self.given if name != "cost_fn"]
        if len(names) > 1 and names != ["`threshold`", "`cost_fp`"]:
            raise InputError(f"{format_list(names)} each set the threshold. Give only one of them.")

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def costs(self) -> dict[str, Any]:
        return {name: value for name, value in self.given.items() if _RANGES[name] is _COST}

    @property
    def cost_columns(self) -> list[str]:
        return [cost for cost in self.costs.values() if isinstance(cost, str)]

    @property
    def target(self) -> tuple[Any, ...]:
        """The metric that has a target and its value, or an empty tuple."""
        targets = {"recall": self.recall_target, "precision": self.precision_floor}
        return next(((metric, value) for metric, value in targets.items() if value), ())

    @property
    def selects_threshold(self) -> bool:
        return bool(self.given) and self.threshold is None

    def check_applicable(self, is_binary: bool, has_scores: bool) -> None:
        """Costs apply to any model of two classes. The other options also need its scores."""
        for name in self.given:
            if not (is_binary and (has_scores or name in self.costs)):
                missing = "scores, not predicted labels" if is_binary else "two classes"
                raise InputError(f"`{name}` needs {missing}. Leave it out.")
