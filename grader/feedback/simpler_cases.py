"""Simpler versions of a case: fewer rows and columns first, then rounder numbers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from grader.data.wire import Case

Axes = Mapping[str, str]


def axis_lengths(case: Case, axes: Axes) -> dict[str, int]:
    lengths: dict[str, int] = {}
    for name, names in axes.items():
        value = case.get(name)
        for axis in names.split():
            if not isinstance(value, np.ndarray | list) or not np.ndim(value[:1] if len(value) else 0):
                break
            lengths.setdefault(axis, len(value))
            value = value[0]
    return lengths


def without(case: Case, axes: Axes, axis: str, dropped: range) -> Case:
    return Case(
        {name: _drop(value, axes.get(name, "").split(), axis, dropped) for name, value in case.items()}
    )


def _drop(value: Any, names: Sequence[str], axis: str, dropped: range) -> Any:
    if axis not in names or not isinstance(value, np.ndarray | list):
        return value
    depth = names.index(axis)
    if isinstance(value, np.ndarray):
        if depth >= value.ndim:
            return value
        return value.take([at for at in range(value.shape[depth]) if at not in dropped], axis=depth)
    if depth:
        return [_drop(item, names[1:], axis, dropped) for item in value]
    return [item for at, item in enumerate(value) if at not in dropped]


def rounder(value: Any) -> Iterator[Any]:
    """Replacements for one argument, the simplest first."""
    if isinstance(value, np.ndarray) and value.size and value.dtype.kind in "fi":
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
    elif isinstance(value, list) and value and all(isinstance(item, float) for item in value):
        yield from ([round(item, digits) for item in value] for digits in (1, 2))


def _ranks(column: Any) -> Any:
    return np.unique(column, return_inverse=True)[1].astype(column.dtype)
