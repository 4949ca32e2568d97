"""The axes that arguments share, and taking the same items of each along one."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from grader.data.values import is_array, is_table, items_of, with_entries, with_items
from grader.data.wire import Case

Axes = Mapping[str, str]
Positions = Callable[[int], list[int]]  # the ones to keep, given the length
_MAX_DEPTH = 3


def infer_axes(cases: list[Case]) -> Axes:
    """Lengths that are equal in every case belong to one axis, and so change together."""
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
    if is_array(value):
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
    return _taken(case, axes, axis, lambda length: [at for at in range(length) if at not in dropped])


def rearranged(case: Case, axes: Axes, axis: str, positions: list[int]) -> Case:
    """Each argument keeps, along this axis, the items at these positions."""
    return _taken(case, axes, axis, lambda length: positions)


def _taken(case: Case, axes: Axes, axis: str, positions: Positions) -> Case:
    return Case(
        {name: _take(value, axes.get(name, "").split(), axis, positions) for name, value in dict.items(case)}
    )


def _take(value: Any, names: Sequence[str], axis: str, positions: Positions) -> Any:
    if axis not in names:
        return value
    if is_array(value):
        for depth, name in enumerate(names[: value.ndim]):
            if name == axis:
                value = value[(*[slice(None)] * depth, positions(value.shape[depth]))]
        return np.ascontiguousarray(value) if isinstance(value, np.ndarray) and value.ndim else value
    items = items_of(value)
    if items is None:
        return value
    kept = positions(len(items)) if names[0] == axis else list(range(len(items)))
    if is_table(value):
        is_numbered = value.index.tolist() == list(range(len(value)))
        return value.iloc[kept].reset_index(drop=True) if is_numbered else value.iloc[kept]
    parts = [items[at] for at in kept]
    parts = [part if isinstance(part, str) else _take(part, names[1:], axis, positions) for part in parts]
    if isinstance(value, dict):
        keys = list(value)
        return with_entries(value, [(keys[at], part) for at, part in zip(kept, parts, strict=True)])
    return with_items(value, parts) if type(value) in (str, list, tuple, set, frozenset) else value
