"""A large array of floats as one pattern, since a pattern for each of its numbers would take seconds."""

from typing import Any

import numpy as np

from grader.data.patterns.base import DEFAULT_TOLERANCE, Difference, Pattern, Tolerance
from grader.data.patterns.containers import Items
from grader.data.patterns.single import Near
from grader.data.plain_types import Plain

LARGE = 2000  # numbers


class NearArray(Pattern, frozen=True):
    values: Any
    absolute: float
    relative: float
    is_settled: bool = True  # whether the author chose its tolerance

    @staticmethod
    def of(values: Any, tolerance: Tolerance) -> "NearArray":
        return NearArray(values, tolerance.absolute, tolerance.relative, tolerance is not DEFAULT_TOLERANCE)

    def under(self, tolerance: Tolerance) -> Pattern:
        return self if self.is_settled else NearArray.of(self.values, tolerance)

    def accepts(self, answer: Plain) -> bool:
        found = as_numbers(answer)
        if found is None or found.shape != self.values.shape:
            return False
        scale = np.abs(np.nan_to_num(self.values, posinf=0, neginf=0))
        with np.errstate(all="ignore"):
            is_near = np.abs(found - self.values) <= np.maximum(self.absolute, self.relative * scale)
        return bool((is_near | (found == self.values) | (np.isnan(found) & np.isnan(self.values))).all())

    def describe(self) -> str:
        return f"a sequence of length {len(self.values)}"

    def difference(self, answer: Plain) -> Difference | None:
        if self.accepts(answer):
            return None
        tolerance = Tolerance(self.absolute, self.relative)
        if self.values.ndim == 1:
            return Items([Near.of(value, tolerance) for value in self.values.tolist()]).difference(answer)
        return Items([NearArray.of(row, tolerance) for row in self.values]).difference(answer)


def as_numbers(answer: Plain) -> Any:
    """As an array, or None unless it is a regular nest of lists of numbers."""
    try:
        array = np.array(answer)
    except ValueError:
        return None
    return array if array.dtype.kind in "biufc" else None


def large_floats(value: list[Any]) -> Any:
    """As an array, or None unless it is a large one of floats."""
    size = 1
    first: Any = value
    while type(first) is list and first:
        size, first = size * len(first), first[0]
    array = as_numbers(value) if size >= LARGE and type(first) is float else None
    return array if array is not None and array.dtype.kind == "f" else None
