"""Patterns that are made of other patterns."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.data.patterns.base import Convert, Difference, Pattern
from grader.data.patterns.matching import match_up
from grader.data.plain_types import KIND, TEXT, Key, Plain, thawed
from grader.data.show import brief, first_few, in_full


class OneOf(Pattern, frozen=True):
    options: list[Pattern]

    def with_parts(self, convert: Convert) -> Pattern:
        return OneOf(list(map(convert, self.options)))

    def accepts(self, answer: Plain) -> bool:
        return any(option.accepts(answer) for option in self.options)

    def describe(self) -> str:
        return _listed((option.describe() for option in self.options), " or ")

    def difference(self, answer: Plain) -> Difference | None:
        if self.accepts(answer):
            return None
        differences = [option.difference(answer) for option in self.options]
        misses = [miss for miss in differences if miss]
        best = max(misses, key=lambda miss: miss.progress)
        wanted = [miss.wanted for miss in misses if (miss.path, miss.progress) == (best.path, best.progress)]
        return replace(best, wanted=_listed(wanted, " or "))


class Items(Pattern, frozen=True):
    """A sequence with one item for each pattern, in order."""

    items: list[Pattern]

    def with_parts(self, convert: Convert) -> Pattern:
        return Items(list(map(convert, self.items)))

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

    def with_parts(self, convert: Convert) -> Pattern:
        return Each(convert(self.item))

    def accepts(self, answer: Plain) -> bool:
        return isinstance(answer, list) and all(map(self.item.accepts, answer))

    def describe(self) -> str:
        return "a sequence"

    def difference(self, answer: Plain) -> Difference | None:
        if not isinstance(answer, list):
            return Difference(answer, self.describe())
        return _first_difference((index, self.item, part) for index, part in enumerate(answer))


class AnyOrder(Pattern, frozen=True):
    """A sequence with one item for each pattern, in any order."""

    items: list[Pattern]

    def with_parts(self, convert: Convert) -> Pattern:
        return AnyOrder(list(map(convert, self.items)))

    def accepts(self, answer: Plain) -> bool:
        return isinstance(answer, list) and len(answer) == len(self.items) and not self.difference(answer)

    def describe(self) -> str:
        return f"a sequence of length {len(self.items)}"

    def difference(self, answer: Plain) -> Difference | None:
        if not isinstance(answer, list):
            return Difference(answer, self.describe())
        held, left_over = match_up(self.items, answer)
        for index in left_over:
            repeats = any(item.accepts(answer[index]) for item in self.items)
            reason = (
                "an earlier item stands for the same thing" if repeats else "it is not one of those wanted"
            )
            return Difference(answer[index], f"left out: {reason}", (index,))
        for at, item in enumerate(self.items):
            if at not in held:
                return Difference(answer, f"longer: it lacks an item that is {item.describe()}")
        return None


class Members(Pattern, frozen=True):
    """A set with one member for each pattern. Sets of floats need it, since rounding changes their hashes."""

    items: list[Pattern]
    shown: str

    def with_parts(self, convert: Convert) -> Pattern:
        return Members(list(map(convert, self.items)), self.shown)

    def accepts(self, answer: Plain) -> bool:
        return isinstance(answer, frozenset) and AnyOrder(self.items).accepts(list(map(thawed, answer)))

    def describe(self) -> str:
        return self.shown


class Fields(Pattern, frozen=True):
    """A dict, or an object of the class `kind`, that has at least these fields."""

    fields: dict[Key, Pattern]
    kind: str | None = None
    keys_are_text: bool = True  # as they all are in a bank of format 1, which does not store this

    def with_parts(self, convert: Convert) -> Pattern:
        return replace(self, fields={key: convert(field) for key, field in self.fields.items()})

    def has_form(self, answer: Plain) -> bool:
        return self.is_of_kind(answer) and self.fields.keys() <= answer.keys()

    def is_of_kind(self, answer: Plain) -> bool:
        return isinstance(answer, dict) and answer.get(KIND) == self.kind and TEXT not in answer

    def keyed(self, answer: Plain) -> Plain:
        if self.keys_are_text and isinstance(answer, dict):
            return {key if isinstance(key, str) else in_full(key): item for key, item in answer.items()}
        return answer

    def accepts(self, answer: Plain) -> bool:
        answer = self.keyed(answer)
        return self.has_form(answer) and all(field.accepts(answer[key]) for key, field in self.fields.items())

    def describe(self) -> str:
        names = (key if isinstance(key, str) else brief(key) for key in self.fields)
        return f"a {self.kind}" if self.kind else f"a dict with {_listed(names, ', ', 12)}"

    def difference(self, answer: Plain) -> Difference | None:
        answer = self.keyed(answer)
        if not self.has_form(answer):
            return Difference(answer, self.describe(), flaw=self.lack(answer))
        return _first_difference((key, field, answer[key]) for key, field in self.fields.items())

    def lack(self, answer: Plain) -> str:
        missing = [key for key in self.fields if key not in answer] if self.is_of_kind(answer) else []
        return f"lacks the {'attribute' if self.kind else 'key'} {brief(missing[0])}" if missing else ""


class Entries(Pattern, frozen=True):
    """A dict with these keys and no other."""

    fields: dict[Key, Pattern]

    def with_parts(self, convert: Convert) -> Pattern:
        return Entries({key: convert(field) for key, field in self.fields.items()})

    @property
    def at_least(self) -> Fields:
        """The pattern that lets other keys be."""
        return Fields(self.fields, keys_are_text=False)

    def accepts(self, answer: Plain) -> bool:
        return self.at_least.accepts(answer) and len(answer) == len(self.fields)

    def describe(self) -> str:
        return self.at_least.describe() if self.fields else "an empty dict"

    def difference(self, answer: Plain) -> Difference | None:
        miss = self.at_least.difference(answer)
        if miss:
            return miss if miss.path else replace(miss, wanted=self.describe())
        for key in answer:
            if key not in self.fields:
                return Difference(answer, self.describe(), flaw=f"has the key {brief(key)}, but should not")
        return None


def _first_difference(parts: Iterable[tuple[Key, Pattern, Plain]]) -> Difference | None:
    for matched, (step, part, answer) in enumerate(parts):
        miss = part.difference(answer)
        if miss:
            return miss.within(step, matched)
    return None


def _listed(texts: Iterable[str], separator: str, most: int = 4) -> str:
    return separator.join(first_few(list(dict.fromkeys(texts)), most))
