"""Looking into arguments of any type: their items, their sizes and the numbers in them."""

import numbers
from collections.abc import Iterator
from typing import Any

import numpy as np


def is_table(value: object) -> bool:
    """A DataFrame or a Series, told without importing pandas."""
    return hasattr(type(value), "iloc")


def items_of(value: Any) -> list[Any] | None:
    """Rows for an array or a table, values for a dict, and letters for a text. None for a single value."""
    if is_table(value):
        return list(value.to_numpy().tolist())
    if isinstance(value, np.ndarray):
        return list(value.tolist()) if value.ndim else None
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return list(value) if isinstance(value, list | tuple | str) else None


def leaves(value: Any) -> Iterator[Any]:
    """The single values in it, at any depth. A text is one."""
    items = None if isinstance(value, str) else items_of(value)
    if items is None:
        yield value.item() if isinstance(value, np.generic | np.ndarray) else value
    for item in items or ():
        yield from leaves(item)


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def is_missing(value: Any) -> bool:
    return (
        value is None
        or type(value).__name__ in ("NAType", "NaTType")
        or (is_number(value) and value != value)
    )


def size(case: dict[str, Any]) -> int:
    return sum(1 for value in dict.values(case) for _ in leaves(value))
