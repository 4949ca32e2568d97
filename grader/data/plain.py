"""Answers as plain data, which is all that leaves the student's process.

Plain data is None, bool, int, float, str, a frozenset of those, a list, or a dict with string keys.
Arrays and tuples become lists. An object becomes a dict of its public attributes, with its class under KIND.
"""

import numbers
from collections.abc import Collection
from decimal import Decimal
from typing import Any

import numpy as np

KIND = "__class__"
TEXT = "__text__"  # in place of attributes, for a value that has no plain form
MAX_VALUES = 100_000
MAX_DEPTH = 100
MAX_TEXT = 10_000

Plain = Any
SCALARS = (type(None), bool, int, float, str)


class TooLarge(Exception):
    pass


def opaque(kind: str, text: str) -> Plain:
    return {KIND: kind, TEXT: text}


def to_plain(value: object, given: Collection[str] = ()) -> Plain:
    """Convert any value. An instance of a subclass of one of the `given` classes counts as that class."""
    if type(value) in (float, np.float64):
        return float(value)  # type: ignore[arg-type]
    try:
        return _Converter(given).convert(value)
    except TooLarge:
        return opaque(type(value).__name__, f"more than {MAX_VALUES:,} values")


class _Converter:
    def __init__(self, given: Collection[str]) -> None:
        self.given = given
        self.budget = MAX_VALUES
        self.ancestors: set[int] = set()

    def spend(self, values: int) -> None:
        self.budget -= values
        if self.budget < 0:
            raise TooLarge

    def convert(self, value: Any) -> Plain:
        kind = type(value)
        self.spend(1)
        if value is None or kind is float or kind is bool:
            return value
        if kind is int:
            return value if -(2**63) <= value < 2**64 else opaque("int", "too large")
        if issubclass(kind, str):
            text = str.encode(value, errors="replace")[:MAX_TEXT].decode(errors="ignore")
            self.spend(len(text) // 8)
            return text
        if issubclass(kind, np.ndarray | np.generic):
            array = np.asarray(value)
            self.spend(array.size or len(array))
            if array.dtype.kind in "biu":
                return array.tolist()
            if array.dtype.kind == "f":
                return array.astype(float, copy=False).tolist()
            return (
                self.convert(array.tolist())
                if array.dtype.kind in "UTO"
                else opaque(kind.__name__, str(value))
            )
        if id(value) in self.ancestors:
            return opaque(kind.__name__, "contains itself")
        if len(self.ancestors) >= MAX_DEPTH:
            return opaque(kind.__name__, "nested too deeply")
        self.ancestors.add(id(value))
        converted = self.container(value)
        self.ancestors.remove(id(value))
        return converted

    def container(self, value: Any) -> Plain:
        kind = type(value)
        if issubclass(kind, list | tuple | range):
            return [self.convert(item) for item in value]
        if issubclass(kind, set | frozenset):
            items = [self.convert(item) for item in value]
            if all(isinstance(item, SCALARS) for item in items):
                return frozenset(items)
            return {KIND: "set", "items": items}
        if issubclass(kind, dict):
            return {self.convert(str(key)): self.convert(item) for key, item in value.items()}
        if issubclass(kind, numbers.Integral):
            return self.convert(int(value))
        if issubclass(kind, numbers.Real | Decimal):
            return float(value)
        name = next((base.__name__ for base in kind.__mro__ if base.__name__ in self.given), kind.__name__)
        names = [*getattr(kind, "__dataclass_fields__", ()), *getattr(kind, "__slots__", ())]
        names += getattr(value, "__dict__", ())
        public = [key for key in dict.fromkeys(names) if not key.startswith("_") and hasattr(value, key)]
        if callable(value) or not public:
            return opaque(name, str(value) if kind is complex else "")
        return {KIND: name} | {key: self.convert(getattr(value, key)) for key in public}


def is_plain(value: object, depth: int = 0) -> bool:
    """Whether decoded data, which a submission may have forged, is of the form that judges expect."""
    if isinstance(value, SCALARS):
        return True
    if depth > MAX_DEPTH + 64:  # the axes of an array add to the depth that `to_plain` counts
        return False
    if isinstance(value, list):
        return all(type(item) is float or is_plain(item, depth + 1) for item in value)
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_plain(item, depth + 1) for key, item in value.items())
    return isinstance(value, frozenset)
