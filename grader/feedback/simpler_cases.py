"""Rounder versions of an argument."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.data.values import is_table


def rounder(value: Any) -> Iterator[Any]:
    """Replacements for one argument, the simplest first."""
    if isinstance(value, np.ndarray) and value.size and value.ndim and value.dtype.kind in "fi":
        if value.dtype.kind == "f" and value.ndim == 1:
            yield np.ones_like(value)
            yield _ranks(value) + 1
        yield _ranks(value) if value.ndim == 1 else np.apply_along_axis(_ranks, 0, value)
        if value.dtype.kind == "f":
            yield from (value.round(digits) for digits in (0, 1, 2))
    elif isinstance(value, float):
        yield from (round(value, digits) + 0.0 for digits in (0, 1, 2))
    elif type(value) is int:
        yield from (small for small in (1, 2, 3) if small < value)
    elif type(value) in (list, tuple) and value and all(isinstance(item, float) for item in value):
        yield from (type(value)(round(item, digits) + 0.0 for item in value) for digits in (0, 1, 2))
    elif is_table(value) and value.ndim == 2:
        if reals := [name for name, dtype in value.dtypes.items() if dtype.kind == "f"]:
            yield from (value.round(dict.fromkeys(reals, digits)) for digits in (0, 1, 2))
    elif is_table(value) and value.dtype.kind == "f":
        yield from (value.round(digits) for digits in (0, 1, 2))


def _ranks(column: Any) -> Any:
    return np.unique(column, return_inverse=True)[1].astype(column.dtype)
