"""From values to the patterns that match them."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from grader.data.patterns.arrays import NearArray, large_floats
from grader.data.patterns.base import DEFAULT_TOLERANCE, Pattern, Tolerance
from grader.data.patterns.containers import AnyOrder, Entries, Fields, Items, Members, OneOf
from grader.data.patterns.labelled import Labelled
from grader.data.patterns.single import Between, Exactly, Near, Nothing
from grader.data.plain import to_key, to_plain
from grader.data.plain_types import KIND, Column, Key, Plain, Ratio, Rows, is_opaque, thawed
from grader.data.show import brief


def pattern(value: Any, tolerance: Tolerance = DEFAULT_TOLERANCE) -> Pattern:
    """The answers that equal `value`, whose parts may be patterns already. A dict ignores other keys."""
    return _Builder(tolerance, allows_other_keys=True).build(value)


def same_as(answer: Plain, tolerance: Tolerance = DEFAULT_TOLERANCE) -> Pattern:
    """The answers that hold what this one does, and no more."""
    return _Builder(tolerance, allows_other_keys=False).build(answer)


class _Builder:
    def __init__(self, tolerance: Tolerance, *, allows_other_keys: bool) -> None:
        self.tolerance, self.allows_other_keys = tolerance, allows_other_keys
        self.settled: dict[int, tuple[Pattern, Pattern]] = {}  # so that a shared part stays shared

    def build(self, value: Any) -> Pattern:
        if isinstance(value, Pattern):
            return value if self.tolerance is DEFAULT_TOLERANCE else self.settle(value)
        if type(value) in (float, int, complex, Ratio):
            return Near.of(value, self.tolerance)
        if isinstance(value, Column | Rows):
            return Labelled.of(value, self.build).under(self.tolerance)
        array = large_floats(value) if type(value) is list else None
        if array is not None:
            return NearArray.of(array, self.tolerance)
        if isinstance(value, list | tuple | Iterator):
            return Items(list(map(self.build, value)))
        if isinstance(value, Mapping):
            return self.mapping(value)
        if type(value) is np.ndarray and value.dtype.kind in "biufO":
            return self.build(value.tolist())
        plain = to_plain(value)
        if isinstance(plain, frozenset) and _has_floats(plain):
            return Members([self.build(thawed(member)) for member in sorted(plain, key=brief)], brief(plain))
        if isinstance(plain, list | dict | int | float | complex) and not isinstance(plain, bool):
            return self.build(plain)
        return Exactly(plain)

    def mapping(self, value: Mapping[Any, Any]) -> Pattern:
        if is_opaque(value):
            return Nothing(brief(value))
        fields = {to_key(key): self.build(value[key]) for key in value if key != KIND}
        if KIND in value or self.allows_other_keys:
            return Fields(fields, value.get(KIND), keys_are_text=False)
        return Entries(fields)

    def settle(self, part: Pattern) -> Pattern:
        if id(part) not in self.settled:
            self.settled[id(part)] = part, part.with_parts(self.settle).under(self.tolerance)
        return self.settled[id(part)][1]


def _has_floats(key: Key) -> bool:
    if isinstance(key, tuple | frozenset):
        return any(map(_has_floats, key))
    return isinstance(key, float | complex)


def one_of(options: Iterable[Any]) -> Pattern:
    """Any one of these values or patterns."""
    patterns = [pattern(option) for option in options]
    if not patterns:
        raise ValueError("one_of needs at least one option")
    return patterns[0] if len(patterns) == 1 else OneOf(patterns)


def any_finite_numbers(whole: Pattern) -> Pattern:
    """The same shape, keys and labels, with any finite number in the place of each number."""
    if isinstance(whole, Near):
        return Between(-sys.float_info.max, sys.float_info.max)
    if isinstance(whole, NearArray):
        return NearArray(whole.values, sys.float_info.max, 0)
    return whole.with_parts(any_finite_numbers)


def any_order(items: Iterable[Any]) -> Pattern:
    """A sequence of these values or patterns, in any order."""
    return AnyOrder([pattern(item) for item in items])


def record(kind: str, /, **fields: Any) -> Pattern:
    """An object of the class named `kind` with these attributes, which are compared in the order given."""
    return pattern({KIND: kind, **fields})
