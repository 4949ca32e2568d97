"""Looking into arguments of any type: their items, their sizes and the numbers in them."""

import importlib
import numbers
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.data.tensors import is_tensor

_PLAIN_NUMBERS = (int, float)  # most values are one, and this is far quicker to ask


class _Pandas:
    """Imports pandas at its first use: it is slow to import, and most courses do not have it."""

    def __getattr__(self, name: str) -> Any:
        found = vars(self)[name] = getattr(importlib.import_module("pandas"), name)
        return found


pd = _Pandas()


def is_table(value: object) -> bool:
    """A DataFrame or a Series, told without importing pandas."""
    return hasattr(type(value), "iloc")


def is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or is_tensor(value)


def cells_of(column: Any) -> Any:
    """The NumPy or pandas array behind a Series or an Index."""
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def columns_of(frame: Any) -> Iterator[Any]:
    """The array behind each column."""
    for _, column in frame.items():
        yield cells_of(column)


def items_of(value: Any) -> list[Any] | None:
    """Rows for an array or a table, values for a dict, and letters for a text. None for a single value."""
    if type(value) in _PLAIN_NUMBERS:
        return None
    if is_table(value):
        return list(value.to_numpy().tolist())
    if is_array(value):
        return list(value.tolist()) if value.ndim else None
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return list(value) if isinstance(value, list | tuple | str) else None


def with_items(value: Any, items: list[Any]) -> Any:
    """The reverse of `items_of`, for all but a DataFrame. A dict keeps its keys."""
    if is_table(value):
        return type(value)(items, index=value.index, name=value.name, dtype=value.dtype)
    if isinstance(value, np.ndarray):
        return np.array(items, None if value.dtype.kind == "U" else value.dtype)
    if is_array(value):
        return value.new_tensor(items, requires_grad=value.requires_grad)
    if isinstance(value, dict):
        return with_entries(value, list(zip(value, items, strict=True)))
    return "".join(items) if isinstance(value, str) else type(value)(items)


def with_entries(mapping: dict[Any, Any], entries: list[tuple[Any, Any]]) -> dict[Any, Any]:
    """A dict of the same kind, such as a Counter or a defaultdict."""
    other = mapping.copy()
    other.clear()
    for key, value in entries:
        other[key] = value
    return other


def leaves(value: Any) -> Iterator[Any]:
    """The single values in it, at any depth. A text is one."""
    items = None if isinstance(value, str) else items_of(value)
    if items is None:
        yield value.item() if isinstance(value, np.generic | np.ndarray) else value
    for item in items or ():
        yield from leaves(item)


def is_real(value: object) -> bool:
    return type(value) in _PLAIN_NUMBERS or (isinstance(value, numbers.Real) and not isinstance(value, bool))


def is_missing(value: Any) -> bool:
    return (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (is_real(value) and value != value)
    )


def size(case: dict[str, Any]) -> int:
    return sum(1 for value in dict.values(case) for _ in leaves(value))


def rescaled(value: Any, total: float) -> Any:
    """Real numbers with this sum, where they can be."""
    items = items_of(value)
    if is_table(value) or not items or not all(isinstance(item, float) for item in items) or not sum(items):
        return value
    scaled = [item * total / sum(items) for item in items]
    if abs(sum(items) - total) < 1e-12 or not isinstance(value, np.ndarray | list | tuple):
        return value
    return np.array(scaled, value.dtype) if isinstance(value, np.ndarray) else type(value)(scaled)
