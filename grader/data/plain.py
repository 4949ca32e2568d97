"""Answers as plain data, which is all that leaves the student's process.

Plain data is None, bool, int, float, str, a frozenset of those, a list, or a dict with string keys.
Arrays and tuples become lists. An object becomes a dict of its public attributes, with its class under KIND.
"""

import math
import numbers
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from itertools import chain
from typing import Any

import numpy as np

KIND = "__class__"
TEXT = "__text__"  # in place of attributes, for a value that has no plain form
MAX_VALUES = 100_000
MAX_DEPTH = 100
MAX_TEXT = 10_000
_MAX_PADDED_TEXT = 10_000_000  # a judge may make an array, which pads each value to the longest string

Plain = Any
_SCALARS = {type(None), bool, int, float, str}
_NUMPY = (np.ndarray, np.generic)


class TooLarge(Exception):
    pass


def opaque(kind: str, text: str) -> Plain:
    return {KIND: kind, TEXT: text}


def to_plain(value: object, given: Collection[str] = (), make_set: Callable[[Any], Any] = frozenset) -> Plain:
    """Convert any value. An instance of a subclass of one of the `given` classes counts as that class."""
    try:
        return _Converter(given, make_set).convert(value)
    except TooLarge:
        return opaque(type(value).__name__, f"more than {MAX_VALUES:,} values")


class _Converter:
    def __init__(self, given: Collection[str], make_set: Callable[[Any], Any]) -> None:
        self.given, self.make_set = given, make_set
        self.budget = MAX_VALUES
        self.ancestors: set[int] = set()

    def convert(self, value: Any) -> Plain:
        kind = type(value)
        self.budget -= 1
        if self.budget < 0:
            raise TooLarge
        if kind is float or kind is bool or value is None:
            return value
        if kind is np.ndarray:
            return self.array(value)
        if kind is str and len(value) <= MAX_TEXT and value.isascii():
            self.budget -= len(value) // 8
            return value
        if kind is int:
            return value if -(2**63) <= value < 2**64 else opaque("int", "too large")
        if kind is np.float64:
            return float(value)
        if issubclass(kind, str):
            text = str.encode(value, errors="replace")[:MAX_TEXT].decode(errors="ignore")
            self.budget -= len(text) // 8
            return text
        if issubclass(kind, _NUMPY):
            return self.array(np.asarray(value))
        if id(value) in self.ancestors:
            return opaque(kind.__name__, "contains itself")
        if len(self.ancestors) >= MAX_DEPTH:
            return opaque(kind.__name__, "nested too deeply")
        self.ancestors.add(id(value))
        converted = self.container(value)
        self.ancestors.remove(id(value))
        return converted

    def array(self, array: Any) -> Plain:
        self.budget -= array.size or math.prod(filter(None, array.shape))
        if self.budget < 0:
            raise TooLarge
        kind = array.dtype.kind
        if kind in "biu" or (kind == "f" and array.itemsize <= 8):
            return array.tolist()
        if kind == "f":
            return array.astype(float).tolist()
        return self.convert(array.tolist()) if kind in "UTO" else opaque(array.dtype.name, str(array))

    def container(self, value: Any) -> Plain:
        kind = type(value)
        if kind is not list and kind is not dict:
            for base in kind.__mro__:
                if base.__name__ in self.given:
                    # What a student adds to its instances, such as links, is no part of the answer.
                    declared = getattr(base, "__dataclass_fields__", None) or getattr(base, "_fields", None)
                    return self.record(base.__name__, value, declared or _data_attributes(value))
        if issubclass(kind, (list, tuple, range)):
            return list(map(self.convert, value))
        if issubclass(kind, dict):
            return {self.convert(str(key)): self.convert(item) for key, item in value.items()}
        if issubclass(kind, (set, frozenset)):
            items = list(map(self.convert, value))
            return (
                self.make_set(items) if set(map(type, items)) <= _SCALARS else {KIND: "set", "items": items}
            )
        if issubclass(kind, numbers.Integral):
            return self.convert(int(value))
        if issubclass(kind, (numbers.Real, Decimal)):
            return float(value)
        if kind is complex or callable(value):
            return opaque(kind.__name__, str(value) if kind is complex else "")
        declared = (*getattr(kind, "__dataclass_fields__", ()), *getattr(kind, "__slots__", ()))
        return self.record(kind.__name__, value, (*declared, *getattr(value, "__dict__", ())))

    def record(self, name: str, value: object, keys: Iterable[str]) -> Plain:
        public = [key for key in dict.fromkeys(keys) if key[:1] != "_" and hasattr(value, key)]
        if not public:
            return opaque(name, "")
        return {KIND: name} | {key: self.convert(getattr(value, key)) for key in public}


def _data_attributes(value: object) -> list[str]:
    """Properties and slots included."""
    return [key for key in dir(value) if not callable(getattr(type(value), key, None))]


def is_plain(value: object) -> bool:
    """Whether decoded data, which a submission may have forged, is of the form that judges expect."""
    level: list[Any] = [value]
    count = longest = 0
    for _ in range(MAX_DEPTH + 64):  # the axes of an array add to the depth that `to_plain` counts
        kinds, count = set(map(type, level)), count + len(level)
        if str in kinds:
            longest = max(longest, *(len(item) for item in level if type(item) is str))
        if count * longest > _MAX_PADDED_TEXT:
            return False
        kinds -= _SCALARS | {frozenset}
        if not kinds or not kinds <= {list, dict}:
            return not kinds
        dicts = [item for item in level if type(item) is dict] if dict in kinds else []
        if not set(map(type, chain.from_iterable(dicts))) <= {str}:
            return False
        level = list(chain(*[item for item in level if type(item) is list], *map(dict.values, dicts)))
    return False
