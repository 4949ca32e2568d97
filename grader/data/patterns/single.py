"""Patterns that hold no other pattern."""

import cmath
import math
import operator
import sys
from fractions import Fraction
from itertools import takewhile
from typing import Any

from grader.data.patterns.base import DEFAULT_TOLERANCE, Difference, Pattern, Tolerance
from grader.data.plain_types import Plain, Ratio
from grader.data.show import brief, in_full

_SHORT = 40  # characters, or members, that a reader can compare by eye


def is_number(answer: Plain) -> bool:
    """Of a size that a judge can compute with."""
    return isinstance(answer, float) or (isinstance(answer, int) and abs(answer) <= sys.float_info.max)


class Anything(Pattern, frozen=True):
    def accepts(self, answer: Plain) -> bool:
        return True

    def describe(self) -> str:
        return "anything"


class Nothing(Pattern, frozen=True):
    """For a value that could not be carried, so that no answer is known to equal it."""

    shown: str

    def accepts(self, answer: Plain) -> bool:
        return False

    def describe(self) -> str:
        return f"data that can be compared, unlike {self.shown}"


class AnyLabel(Pattern, frozen=True):
    """A string or a finite number."""

    def accepts(self, answer: Plain) -> bool:
        return isinstance(answer, str) or (is_number(answer) and math.isfinite(answer))

    def describe(self) -> str:
        return "a label"


class Exactly(Pattern, frozen=True):
    value: Plain

    def accepts(self, answer: Plain) -> bool:
        return bool(answer == self.value)

    def describe(self) -> str:
        return brief(self.value)

    def difference(self, answer: Plain) -> Difference | None:
        if self.accepts(answer):
            return None
        flaw, value = "", self.value
        if type(answer) is type(value) and isinstance(value, str | bytes) and len(value) > _SHORT:
            at = sum(takewhile(bool, map(operator.eq, answer, value)))
            found, wanted = (brief(text[at : at + _SHORT // 2]) for text in (answer, value))
            flaw = f"goes on with {found} at position {at}, but should go on with {wanted}"
        elif type(answer) is type(value) is frozenset and len(brief(value)) > _SHORT:
            member = brief(min(value - answer or answer - value, key=brief))
            flaw = f"lacks {member}" if value - answer else f"holds {member}, but should not"
        return Difference(answer, self.describe(), flaw=flaw)


class Near(Pattern, frozen=True):
    value: Any  # an int, float, Ratio or complex
    margin: float
    is_settled: bool = True  # whether the author chose its tolerance

    @staticmethod
    def of(value: Any, tolerance: Tolerance) -> "Near":
        # An int may be a label, so its size earns it no wider margin.
        is_scaled = not isinstance(value, int) and cmath.isfinite(value)
        margin = max(tolerance.absolute, tolerance.relative * abs(value) if is_scaled else 0.0)
        return Near(value, float(margin), tolerance is not DEFAULT_TOLERANCE)

    def under(self, tolerance: Tolerance) -> Pattern:
        return self if self.is_settled else Near.of(self.value, tolerance)

    def accepts(self, answer: Plain) -> bool:
        value = self.value
        if not isinstance(answer, float | int | complex):
            return False
        try:
            if type(value) is Ratio or (type(value) is int and abs(value) >= 2**53):
                # Subtracting floats would round away the very digits that differ.
                return bool(abs(_exact(answer) - _exact(value)) <= self.margin)
            if value != value:
                return bool(answer != answer)
            return bool(answer == value or abs(answer - value) <= self.margin)
        except (OverflowError, ValueError):  # the answer is not finite, or too large to be a float
            return False

    def describe(self) -> str:
        return brief(self.value)

    def difference(self, answer: Plain) -> Difference | None:
        if self.accepts(answer):
            return None
        looks_equal = isinstance(answer, int | float) and brief(answer) == self.describe()
        flaw = f"is {in_full(answer)}, but should be {in_full(self.value)}" if looks_equal else ""
        return Difference(answer, self.describe(), flaw=flaw)


def _exact(number: Any) -> Fraction:
    if isinstance(number, Ratio):
        return number.exact
    return Fraction(math.nan if number.imag else number.real)


class Between(Pattern, frozen=True):
    """A number from `low` up to but not including `high`. With no bounds, any number but NaN."""

    low: float = -math.inf
    high: float = math.inf

    def accepts(self, answer: Plain) -> bool:
        return is_number(answer) and self.low <= answer and (answer < self.high or self.high == math.inf)

    def describe(self) -> str:
        if -self.low == self.high == sys.float_info.max:
            return "a finite number"
        bounds = [f"at least {brief(self.low)}"] if self.low > -math.inf else []
        bounds += [f"below {brief(self.high)}"] if self.high < math.inf else []
        return " and ".join(bounds) or "a number"


class SetWith(Pattern, frozen=True):
    """A set that holds all of `inside` and none of `outside`."""

    inside: frozenset[Any] = frozenset()
    outside: frozenset[Any] = frozenset()

    def accepts(self, answer: Plain) -> bool:
        return (
            isinstance(answer, frozenset)
            and answer.issuperset(self.inside)
            and answer.isdisjoint(self.outside)
        )

    def describe(self) -> str:
        return f"the set {brief(frozenset(self.inside))}" if self.inside else "a set"
