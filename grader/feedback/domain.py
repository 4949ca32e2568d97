"""What a check's strategy can draw, judged from the cases that it did draw.

A simpler case is let in only if it keeps every bound and every relation that all of those keep. A handful of
cases share much by chance, and then little is let in: an error on the safe side.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.data.wire import Case
from grader.feedback.shapes import is_missing, is_number, is_table, items_of, leaves

Path = tuple[object, ...]  # an argument, then "*" for every item, or a position in a record, or a column
Fact = tuple[object, ...]
_GRIDS = (0.125, 0.25, 0.5, 1, 2, 3, 5, 10)
_CONTINUOUS = 12  # with fewer distinct values, they may be all that can be drawn
_MAX_PATHS = 16


class Domain:
    def __init__(self, cases: list[Case]) -> None:
        described = [_Description(case) for case in cases]
        self.facts = set.intersection(*(each.facts for each in described))
        self.lengths: defaultdict[Path, set[int]] = defaultdict(set)
        self.values: defaultdict[Path, set[Any]] = defaultdict(set)
        for each in described:
            for path, lengths in each.lengths.items():
                self.lengths[path].update(lengths)
            for path, values in each.values.items():
                self.values[path].update(values)
        texts: defaultdict[str, list[str]] = defaultdict(list)
        for name, value in (pair for case in cases for pair in dict.items(case) if isinstance(pair[1], str)):
            texts[name].append(value)
        self.choices = {name: set(found) for name, found in texts.items() if not _is_free_text(found)}

    def holds(self, case: Case) -> bool:
        described = _Description(case)
        return (
            self.facts <= described.facts
            and all(
                not isinstance(dict.get(case, name), str) or case[name] in seen
                for name, seen in self.choices.items()
            )
            and all(self.allows_lengths(path, found) for path, found in described.lengths.items())
            and all(self.allows_values(path, found) for path, found in described.values.items())
        )

    def allows_lengths(self, path: Path, found: list[int]) -> bool:
        seen = self.lengths[path]
        if len(seen) < 3:
            return seen.issuperset(found)
        step = math.gcd(*(length - min(seen) for length in seen))
        return all(length >= min(seen) and (length - min(seen)) % step == 0 for length in found)

    def allows_values(self, path: Path, found: set[Any]) -> bool:
        """Only a real number may be new, as it is when it has been rounded."""
        seen = self.values[path]
        if not (new := found - seen):
            return True
        numbers = [value for value in seen if is_number(value)]
        if len(numbers) < _CONTINUOUS or not all(isinstance(value, float) for value in new):
            return False
        least = min(map(abs, numbers))
        grids = [grid for grid in _GRIDS if all(value % grid == 0 for value in numbers)]
        return all(
            min(numbers) <= value <= max(numbers)
            and abs(value) >= least
            and all(value % g == 0 for g in grids)
            for value in new
        )

    def fixed_sum(self, name: str) -> float | None:
        """As for weights that always sum to 1."""
        sums = [fact[2] for fact in self.facts if fact[:2] == ("sum", (name,))]
        return sums[0] if sums and isinstance(sums[0], float) else None


class _Description:
    def __init__(self, case: Case) -> None:
        self.parts: defaultdict[Path, list[Any]] = defaultdict(list)
        for name, value in dict.items(case):
            self.collect((name,), value)
        self.lengths: dict[Path, list[int]] = {}
        self.values: dict[Path, set[Any]] = {}
        self.facts: set[Fact] = set()
        measures: dict[Fact, float] = {}
        for path, parts in self.parts.items():
            sized = [(part, items) for part in parts if (items := items_of(part)) is not None]
            if sized:
                self.lengths[path] = lengths = [len(items) for _, items in sized]
                measures["shortest", path], measures["longest", path] = min(lengths), max(lengths)
                shared = set.intersection(*(set(_facts(*pair)) for pair in sized))
                self.facts.update((fact[0], path, *fact[1:]) for fact in shared)
            if singles := [part for part in parts if _is_single(path, part)]:
                self.values[path] = {None if is_missing(part) else part for part in singles}
                if numbers := [value for value in self.values[path] if is_number(value)]:
                    measures["least", path], measures["most", path] = min(numbers), max(numbers)
                measures["distinct", path] = len(self.values[path])
        for (one, a), (other, b) in itertools.permutations(list(measures.items())[: 3 * _MAX_PATHS], 2):
            if a <= b and one[1] != other[1]:
                self.facts.add(("<=", one, other))
                if a < b:
                    self.facts.add(("<", one, other))
                if type(a) is type(b) is int and b - a <= 2:
                    self.facts.add(("differ by", one, other, b - a))
                if type(a) is type(b) is int and a > 0 and b % a == 0:
                    self.facts.add(("divides", one, other))
        for (here, these), (there, those) in itertools.permutations(
            list(self.values.items())[:_MAX_PATHS], 2
        ):
            if these <= those:
                self.facts.add(("among", here, there))
            if not these.isdisjoint(those):
                self.facts.add(("meets", here, there))

    def collect(self, path: Path, value: Any) -> None:
        self.parts[path].append(value.item() if isinstance(value, np.generic) else value)
        if is_table(value) and value.ndim == 2:
            for at in range(value.shape[1]):
                self.collect((*path, at), value.iloc[:, at].tolist())
        elif isinstance(value, str):
            self.parts[*path, "letter"].extend(value if len(path) == 1 else ())
        else:
            is_record = isinstance(value, tuple) and len(path) > 1
            for at, item in enumerate(items_of(value) or ()):
                self.collect((*path, at if is_record else "*"), item)
            for key in value if isinstance(value, dict) else ():
                self.collect((*path, "key"), key)


def _is_free_text(texts: list[str]) -> bool:
    """As opposed to words from a list, or to text of some form."""
    return min(map(len, texts)) <= 1 and len(set(texts)) > max(4, len(texts) / 2)


def _is_single(path: Path, part: Any) -> bool:
    """A text that is an argument may get shorter, so it is its letters that count."""
    return len(path) > 1 if isinstance(part, str) else items_of(part) is None and part.__hash__ is not None


def _facts(whole: Any, items: list[Any]) -> Iterator[Fact]:
    """Those that a strategy may be keeping true of one collection."""
    texts = [repr(item) for item in items]
    distinct = len(set(texts))
    flags = {
        "no repeats": distinct == len(items),
        "repeats": distinct < len(items),
        "several values": distinct > 1,
        "three values": distinct > 2,
        "palindrome": texts == texts[::-1],
        "gaps": any(map(is_missing, leaves(items))),
    }
    if all(map(is_number, items)) or all(isinstance(item, str) for item in items):
        order = sorted(items)
        flags |= {"rising": items == order, "falling": items == order[::-1], "unsorted": items != order}
        flags["one largest"], flags["one smallest"] = (
            len(set(end)) == len(end) for end in (order[-2:], order[:2])
        )
        flags["tied largest"], flags["tied smallest"] = not flags["one largest"], not flags["one smallest"]
    if all(map(is_number, items)):
        total, ranks = sum(items), sorted(set(items))
        flags |= {"negative": any(item < 0 for item in items), "positive": any(item > 0 for item in items)}
        flags |= {"zero": 0 in items, "sum above 0": total > 0, "sum not 0": total != 0}
        flags |= {"even sum": total % 2 == 0, "odd sum": total % 2 == 1}
        flags |= {f"counts from {at}": ranks == list(range(at, at + len(ranks))) for at in (0, 1)}
        flags["even steps"] = len({round(b - a, 9) for a, b in itertools.pairwise(items)}) <= 1
        yield "sum", round(total, 9)
    if all(isinstance(item, list) and len(item) == len(items) for item in items):
        flags["symmetric"] = repr(items) == repr([list(row) for row in zip(*items, strict=True)])
    if isinstance(whole, str):
        flags |= {"trimmed": whole == whole.strip(), "single spaces": "  " not in whole}
        yield "marks", "".join(letter for letter in whole if not letter.isalnum() and letter != " ")
        for pair in ("()", "[]", "{}"):
            depths = [0, *itertools.accumulate((letter == pair[0]) - (letter == pair[1]) for letter in whole)]
            flags[f"balanced {pair}"] = min(depths) == depths[-1] == 0
    yield from ((name,) for name, holds in flags.items() if holds)
