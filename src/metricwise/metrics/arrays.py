"""Convert input columns to validated arrays."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

type IntArray = NDArray[np.intp]
type BoolArray = NDArray[np.bool_]
type FloatArray = NDArray[np.float64]

# Rows per block. A block fits in the CPU cache, where arithmetic is three times as fast.
BLOCK_SIZE = 2**15
_SCORE_SHAPE_FIX = "Pass a single column, such as predict_proba(X)[:, 1] for scores."


def split_blocks(values: NDArray[Any]) -> list[NDArray[Any]]:
    """Return views of `values` with up to `BLOCK_SIZE` rows each; always at least one."""
    return [values[start : start + BLOCK_SIZE] for start in range(0, len(values) or 1, BLOCK_SIZE)]


def to_column(values: ArrayLike, name: str, shape_fix: str = _SCORE_SHAPE_FIX) -> Any:
    """Return a non-empty 1-D array: NumPy, or a pandas array where conversion would be slow.

    `shape_fix` ends the error message if `values` is not one-dimensional.
    """
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype) or getattr(dtype, "storage", None) == "pyarrow":
        column: Any = getattr(values, "array", values)
    else:
        try:
            column = np.asarray(values)
        except ValueError:
            raise ValueError(
                f"{name} must hold one value per row, but its rows differ in length. {shape_fix}"
            ) from None
        if column.dtype.kind == "U" and not isinstance(values, np.ndarray):
            column = np.asarray(values, dtype=object)  # NumPy would convert NaN to "nan".
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        shape = getattr(values, "shape", column.shape)  # NumPy treats a sparse matrix as a scalar.
        raise ValueError(
            f"{name} must hold one value per row, but its shape is {shape}. {shape_fix}"
        )
    if len(column) == 0:
        raise ValueError(f"{name} is empty. Pass at least one row.")
    return column


def to_finite_floats(values: ArrayLike, name: str) -> FloatArray:
    """Return `values` as a float64 column of finite numbers."""
    column = np.asarray(to_column(values, name))
    if column.dtype.kind not in "biuf":
        reject_invalid_rows(pd.isna(column), name, "missing")
        column = pd.to_numeric(column.astype(object), errors="coerce")
        reject_invalid_rows(
            pd.isna(column), name, "not a number", "Pass numbers, not labels or text."
        )
    numbers = column.astype(np.float64, copy=False)
    if not np.isfinite(numbers).all():
        reject_invalid_rows(np.isnan(numbers), name, "missing")
        reject_invalid_rows(
            np.isinf(numbers), name, "infinite", "Clip the values to a finite range."
        )
    return numbers


def to_non_negative_floats(values: ArrayLike, name: str) -> FloatArray:
    """Return `values` as a float64 column of non-negative numbers, such as weights or costs."""
    numbers = to_finite_floats(values, name)
    reject_invalid_rows(numbers < 0, name, "negative", "Pass numbers that are 0 or more.")
    return numbers


def reject_invalid_rows(
    is_invalid: BoolArray, name: str, problem: str, fix: str = "Drop such rows or fill them in."
) -> None:
    """Raise ValueError with the count and first index of the invalid rows, if there are any."""
    if is_invalid.any():
        raise ValueError(
            f"{name} is {problem} in {is_invalid.sum():,} of {len(is_invalid):,} rows, "
            f"first in row {is_invalid.argmax()} (counting from 0). {fix}"
        )


def check_row_alignment(**columns: Any) -> None:
    """Raise ValueError if lengths or pandas indexes conflict, since rows are paired by position."""
    sized_columns = {name: column for name, column in columns.items() if hasattr(column, "__len__")}
    for (name_a, a), (name_b, b) in combinations(sized_columns.items(), 2):
        if len(a) != len(b):
            raise ValueError(
                f"{name_a} has {len(a):,} rows, but {name_b} has {len(b):,}. "
                "Pass the same rows in both."
            )
        indexes = [c.index for c in (a, b) if isinstance(c, pd.Series | pd.DataFrame)]
        if len(indexes) == 2 and _have_conflicting_indexes(*indexes):
            raise ValueError(
                f"The indexes of {name_a} and {name_b} differ in order or content. Align them with "
                f"{name_b}.loc[{name_a}.index], or pair by position with {name_b}.to_numpy()."
            )


def _have_conflicting_indexes(a: "pd.Index[Any]", b: "pd.Index[Any]") -> bool:
    if a.equals(b):
        return False
    # pd.Series(predictions) has the default index, which does not identify its rows.
    default_index = pd.RangeIndex(len(a))
    return (
        not (a.equals(default_index) or b.equals(default_index))
        or a.symmetric_difference(b, sort=False).empty
    )
