"""A task that is a variable's value."""

import re
from collections.abc import Collection, Sized
from typing import Any

import numpy as np

_DATA_PACKAGES = ("builtins", "collections", "datetime", "decimal", "fractions", "numpy", "pandas", "torch")


def is_data(value: object, given: Collection[str]) -> bool:
    """Unlike a plot or a library's model, which two right solutions would not make alike."""
    if isinstance(value, dict | list | tuple | set):
        return all(is_data(item, given) for item in (value.values() if isinstance(value, dict) else value))
    kind = type(value)
    if kind.__name__ in given:
        return True
    is_plain = kind.__module__.partition(".")[0] in _DATA_PACKAGES and not callable(value)
    return is_plain and not re.search("GroupBy|Generator|RandomState", kind.__name__)


def form_of(name: str, value: Any) -> tuple[str, str]:
    """A rule and a probe that do not give its value away.

    It asks no more than the check of the value does, for which a list will do in an array's place.
    """
    own = f"student.{name}"
    if type(value).__name__ == "DataFrame":
        return (
            f"`{name}` has the right length and columns.",
            f"{{'rows': len({own}), 'columns': set({own}.columns)}}",
        )
    if np.isscalar(value):
        return f"`{name}` is a single value.", f"{own} is not None and np.ndim({own}) == 0"
    if getattr(value, "ndim", 0) > 1:
        return f"`{name}` has the right shape.", f"np.shape({own})"
    if isinstance(value, Sized) and getattr(value, "ndim", None) != 0:
        return f"`{name}` has the right length.", f"len({own})"
    return f"`{name}` has a value.", f"{own} is not None"
