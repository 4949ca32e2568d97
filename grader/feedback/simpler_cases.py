"""Simpler versions of a case: fewer rows and columns first, then rounder numbers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from grader.data.wire import Case
from grader.feedback.shapes import is_table, items_of

Axes = Mapping[str, str]
_MAX_DEPTH = 3


def infer_axes(cases: list[Case]) -> Axes:
    """Lengths that are equal in every case belong to one axis, and so shrink together."""
    names: dict[tuple[int | None, ...], str] = {}
    axes = {}
    for name in dict.fromkeys(name for case in cases for name in case):
        shapes = [_shape(dict.get(case, name)) for case in cases]
        depths = range(max(map(len, shapes)))
        lengths = [
            tuple(shape[depth] if depth < len(shape) else None for shape in shapes) for depth in depths
        ]
        axes[name] = " ".join(_axis_for(each, names) for each in lengths)
    return axes


def _axis_for(lengths: tuple[int | None, ...], names: dict[tuple[int | None, ...], str]) -> str:
    for other, name in names.items():
        both = [(a, b) for a, b in zip(lengths, other, strict=True) if a is not None and b is not None]
        if both and all(a == b for a, b in both):
            return name
    return names.setdefault(lengths, f"axis{len(names)}")


def _shape(value: Any, depth: int = 0) -> list[int]:
    """The greatest length at each depth. The columns of a table, and a text within a list, stay whole."""
    if isinstance(value, np.ndarray):
        return list(value.shape)
    if is_table(value):
        return [len(value)]
    items = items_of(value)
    if items is None or depth == _MAX_DEPTH or (isinstance(value, str) and depth):
        return []
    inner = [_shape(item, depth + 1) for item in items]
    deepest = range(max(map(len, inner), default=0))
    return [len(items), *(max(shape[at] for shape in inner if at < len(shape)) for at in deepest)]


def axis_lengths(case: Case, axes: Axes) -> dict[str, int]:
    lengths: dict[str, int] = {}
    for name, names in axes.items():
        for axis, length in zip(names.split(), _shape(dict.get(case, name)), strict=False):
            lengths.setdefault(axis, length)
    return lengths


def without(case: Case, axes: Axes, axis: str, dropped: range) -> Case:
    return Case(
        {name: _drop(value, axes.get(name, "").split(), axis, dropped) for name, value in dict.items(case)}
    )


def _drop(value: Any, names: Sequence[str], axis: str, dropped: range) -> Any:
    if axis not in names:
        return value
    if isinstance(value, np.ndarray):
        for depth, name in enumerate(names[: value.ndim]):
            if name == axis:
                value = value.take([at for at in range(value.shape[depth]) if at not in dropped], axis=depth)
        return value
    items = items_of(value)
    if items is None:
        return value
    kept = [at for at in range(len(items)) if names[0] != axis or at not in dropped]
    if is_table(value):
        is_numbered = value.index.tolist() == list(range(len(value)))
        return value.iloc[kept].reset_index(drop=True) if is_numbered else value.iloc[kept]
    if isinstance(value, str):
        return "".join(items[at] for at in kept)
    parts = [
        item if isinstance(item := items[at], str) else _drop(item, names[1:], axis, dropped) for at in kept
    ]
    if isinstance(value, dict):
        keys, smaller = list(value), value.copy()
        smaller.clear()
        for at, part in zip(kept, parts, strict=True):
            smaller[keys[at]] = part
        return smaller
    return type(value)(parts) if type(value) in (list, tuple, set, frozenset) else value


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
    elif is_table(value) and "f" in {
        kind.kind for kind in (value.dtypes if value.ndim == 2 else [value.dtype])
    }:
        yield from (value.round(digits) for digits in (0, 1, 2))


def rescaled(value: Any, total: float) -> Any:
    """Real numbers with this sum, where they can be."""
    items = items_of(value)
    if is_table(value) or not items or not all(isinstance(item, float) for item in items) or not sum(items):
        return value
    scaled = [item * total / sum(items) for item in items]
    if abs(sum(items) - total) < 1e-12 or not isinstance(value, np.ndarray | list | tuple):
        return value
    return np.array(scaled, value.dtype) if isinstance(value, np.ndarray) else type(value)(scaled)


def _ranks(column: Any) -> Any:
    return np.unique(column, return_inverse=True)[1].astype(column.dtype)
