"""Patterns: every acceptable answer to a case, as data that can be stored and matched without a solution."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct

from grader.data.plain import KIND, Plain, to_plain
from grader.data.show import brief

Path = tuple[int | str, ...]


@dataclass(frozen=True)
class Tolerance:
    """A number is right within `absolute`, or within `relative` of the expected value, whichever is more."""

    absolute: float = 1e-3
    relative: float = 0.0


DEFAULT_TOLERANCE = Tolerance()


class Difference(Struct):
    """The first place at which an answer leaves a pattern."""

    found: Plain
    wanted: str
    path: Path = ()
    progress: int = 0  # how many parts matched before it, to pick the nearest of several options

    def within(self, step: int | str, matched: int) -> "Difference":
        return Difference(self.found, self.wanted, (step, *self.path), self.progress + matched + 1)

    @property
    def where(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return "".join(steps).removeprefix(".")

    def __str__(self) -> str:
        subject = "The answer" if not self.path else f"`{self.where}`"
        if self.path and isinstance(self.path[0], int):
            subject = f"Item {subject} of the answer"
        return f"{subject} is {brief(self.found)}, but should be {self.wanted}."


class Pattern(Struct, frozen=True, eq=False):
    def accepts(self, answer: Plain) -> bool:
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError

    def difference(self, answer: Plain) -> Difference | None:
        return None if self.accepts(answer) else Difference(answer, self.describe())


def is_number(answer: Plain) -> bool:
    return isinstance(answer, (int, float))


class Anything(Pattern, frozen=True):
    def accepts(self, answer: Plain) -> bool:
        return True

    def describe(self) -> str:
        return "anything"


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


class Near(Pattern, frozen=True):
    value: float
    margin: float

    def accepts(self, answer: Plain) -> bool:
        if not is_number(answer):
            return False
        if math.isnan(self.value):
            return math.isnan(answer)
        return bool(answer == self.value or abs(answer - self.value) <= self.margin)

    def describe(self) -> str:
        return brief(self.value)


class Between(Pattern, frozen=True):
    """A number from `low` up to but not including `high`. With no bounds, any number but NaN."""

    low: float = -math.inf
    high: float = math.inf

    def accepts(self, answer: Plain) -> bool:
        return is_number(answer) and self.low <= answer and (answer < self.high or self.high == math.inf)

    def describe(self) -> str:
        bounds = [f"at least {brief(self.low)}"] if self.low > -math.inf else []
        bounds += [f"below {brief(self.high)}"] if self.high < math.inf else []
        return " and ".join(bounds) or "a number"


class SetWith(Pattern, frozen=True):
    """A set that holds all of `inside` and none of `outside`."""

    inside: frozenset[Any] = frozenset()
    outside: frozenset[Any] = frozenset()

    def accepts(self, answer: Plain) -> bool:
        return isinstance(answer, frozenset) and self.inside <= answer and self.outside.isdisjoint(answer)

    def describe(self) -> str:
        return f"the set {brief(frozenset(self.inside))}" if self.inside else "a set"


class OneOf(Pattern, frozen=True):
    options: list[Pattern]

    def accepts(self, answer: Plain) -> bool:
        return any(option.accepts(answer) for option in self.options)

    def describe(self) -> str:
        return _listed((option.describe() for option in self.options), " or ")

    def difference(self, answer: Plain) -> Difference | None:
        if self.accepts(answer):
            return None
        misses = [miss for option in self.options if (miss := option.difference(answer))]
        best = max(misses, key=lambda miss: miss.progress)
        wanted = [miss.wanted for miss in misses if (miss.path, miss.progress) == (best.path, best.progress)]
        return Difference(best.found, _listed(wanted, " or "), best.path, best.progress)


class Items(Pattern, frozen=True):
    """A sequence with one item for each pattern, in order."""

    items: list[Pattern]

    def accepts(self, answer: Plain) -> bool:
        if not isinstance(answer, list) or len(answer) != len(self.items):
            return False
        return all(item.accepts(part) for item, part in zip(self.items, answer, strict=True))

    def describe(self) -> str:
        return f"a sequence of length {len(self.items)}"

    def difference(self, answer: Plain) -> Difference | None:
        if not isinstance(answer, list) or len(answer) != len(self.items):
            return Difference(answer, self.describe())
        return _first_difference(zip(range(len(answer)), self.items, answer, strict=True))


class Each(Pattern, frozen=True):
    """A sequence of any length whose items all match one pattern."""

    item: Pattern

    def accepts(self, answer: Plain) -> bool:
        return isinstance(answer, list) and all(map(self.item.accepts, answer))

    def describe(self) -> str:
        return "a sequence"

    def difference(self, answer: Plain) -> Difference | None:
        if not isinstance(answer, list):
            return Difference(answer, self.describe())
        return _first_difference((index, self.item, part) for index, part in enumerate(answer))


class AnyOrder(Pattern, frozen=True):
    """A sequence with one item for each pattern, in any order. No value may match two unlike patterns."""

    items: list[Pattern]

    def accepts(self, answer: Plain) -> bool:
        return isinstance(answer, list) and len(answer) == len(self.items) and not self.difference(answer)

    def describe(self) -> str:
        return f"a sequence of length {len(self.items)}"

    def difference(self, answer: Plain) -> Difference | None:
        if not isinstance(answer, list):
            return Difference(answer, self.describe())
        unmatched = list(self.items)
        for index, part in enumerate(answer):
            match = next((at for at, item in enumerate(unmatched) if item.accepts(part)), None)
            if match is None:
                repeats = any(item.accepts(part) for item in self.items)
                reason = (
                    "an earlier item stands for the same thing"
                    if repeats
                    else "it is not one of those wanted"
                )
                return Difference(part, f"left out: {reason}", (index,))
            del unmatched[match]
        if unmatched:
            return Difference(answer, f"longer: it lacks an item that is {unmatched[0].describe()}")
        return None


class Fields(Pattern, frozen=True):
    """A dict, or an object of the class `kind`, that has at least these fields."""

    fields: dict[str, Pattern]
    kind: str | None = None

    def has_form(self, answer: Plain) -> bool:
        return (
            isinstance(answer, dict) and answer.get(KIND) == self.kind and self.fields.keys() <= answer.keys()
        )

    def accepts(self, answer: Plain) -> bool:
        return self.has_form(answer) and all(field.accepts(answer[key]) for key, field in self.fields.items())

    def describe(self) -> str:
        return f"a {self.kind}" if self.kind else f"a dict with {', '.join(self.fields)}"

    def difference(self, answer: Plain) -> Difference | None:
        if not self.has_form(answer):
            return Difference(answer, self.describe())
        return _first_difference((key, field, answer[key]) for key, field in self.fields.items())


def _first_difference(parts: Iterable[tuple[int | str, Pattern, Plain]]) -> Difference | None:
    for matched, (step, part, answer) in enumerate(parts):
        if miss := part.difference(answer):
            return miss.within(step, matched)
    return None


def _listed(texts: Iterable[str], separator: str) -> str:
    distinct = list(dict.fromkeys(texts))
    return separator.join(distinct[:4] + ["..."] * (len(distinct) > 4))


def pattern(value: Any, tolerance: Tolerance = DEFAULT_TOLERANCE) -> Pattern:
    """The answers that equal `value`, whose parts may be patterns already."""
    if isinstance(value, Pattern):
        return value
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, str | bool):
        return Exactly(value)
    if isinstance(value, int):  # may be a label, so its size earns it no wider margin
        return Near(value, tolerance.absolute)
    if isinstance(value, float):
        scaled = tolerance.relative * abs(value) if math.isfinite(value) else 0.0
        return Near(value, max(tolerance.absolute, scaled))
    if isinstance(value, set | frozenset):
        return Exactly(to_plain(value))
    if isinstance(value, list | tuple):
        return Items([pattern(item, tolerance) for item in value])
    if isinstance(value, Mapping):
        fields = {key: pattern(item, tolerance) for key, item in value.items() if key != KIND}
        return Fields(fields, value.get(KIND))
    return pattern(to_plain(value), tolerance)


def one_of(options: Iterable[Any]) -> Pattern:
    """Any one of these values or patterns."""
    patterns = [pattern(option) for option in options]
    if not patterns:
        raise ValueError("one_of needs at least one option")
    return patterns[0] if len(patterns) == 1 else OneOf(patterns)


def any_order(items: Iterable[Any]) -> Pattern:
    """A sequence of these values or patterns, in any order."""
    return AnyOrder([pattern(item) for item in items])


def record(kind: str, /, **fields: Any) -> Pattern:
    """An object of the class named `kind` with these attributes, which are compared in the order given."""
    return pattern({KIND: kind, **fields})
