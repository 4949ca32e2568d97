"""What some cases have in common. It is the one model of inputs: for drawing more, and for shrinking one.

A handful of cases share much by chance. Shrinking keeps all of it, which errs on the safe side. Drawing
keeps the facts that could be a rule of the task.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from typing import Any

import numpy as np

from grader.authoring.inputs.facts import Fact, facts_of
from grader.data.values import is_missing, is_real, is_table, items_of
from grader.data.wire import Case

Path = tuple[Any, ...]  # an argument, then "*" for every item, or a field of a record, or a column
Measure = tuple[str, Path]  # such as the length of the shortest collection there
EACH, KEY, INDEX, LETTER = "*", "<key>", "<index>", "<letter>"
RELATIONS = ("<=", "<", "divides", "differ by")  # between two measures
_OF_EVERY_ROW = ("column at most", "column below")
_GRIDS = (0.125, 0.25, 0.5, 1, 2, 3, 5, 10)  # a new number stays a multiple of those that all the others are
_CONTINUOUS = 12  # with fewer distinct values, they may be all that can be drawn
_MAX_PATHS = 16  # whose pairs are compared
_MAX_FIELDS = 6  # a longer list is no record


class Domain:
    def __init__(self, cases: list[Case]) -> None:
        self.records = _records(cases)
        self.described = [Description(case, self.records) for case in cases]
        self.facts = set.intersection(*(set(each.facts()) for each in self.described))
        self.lengths: defaultdict[Path, set[int]] = defaultdict(set)
        self.values: defaultdict[Path, set[Any]] = defaultdict(set)
        for each in self.described:
            for path, lengths in each.lengths.items():
                self.lengths[path].update(lengths)
            for path, values in each.values.items():
                self.values[path].update(values)
        texts: defaultdict[str, list[str]] = defaultdict(list)
        for case in cases:
            for name, value in dict.items(case):
                if isinstance(value, str):
                    texts[name].append(value)
        self.free_texts = {(name,) for name, found in texts.items() if _is_free_text(found)}

    def parts(self, path: Path) -> list[Any]:
        return [part for each in self.described for part in each.parts.get(path, [])]

    def holds(self, case: Case) -> bool:
        """Whether it keeps every bound and every relation that all of the cases keep."""
        described = Description(case, self.records)
        return (
            all(map(described.has, self.facts))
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
        new = found - seen
        if not new or path in self.free_texts:  # of which only the letters count
            return True
        numbers = [value for value in seen if is_real(value)]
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


class Description:
    """One case, taken apart."""

    def __init__(self, case: Case, records: Collection[Path]) -> None:
        self.records = records
        self.parts: defaultdict[Path, list[Any]] = defaultdict(list)
        self.collections: dict[Path, list[tuple[Any, list[Any]]]] = {}  # each with its items
        self.lengths: dict[Path, list[int]] = {}
        self.values: dict[Path, set[Any]] = {}  # the single ones, and texts
        self.measures: dict[Measure, float] = {}
        self.shared: dict[Path, set[Fact]] = {}
        for name, value in dict.items(case):
            self.collect((name,), value)
        for path, parts in self.parts.items():
            self.measure(path, parts)

    def collect(self, path: Path, value: Any) -> None:
        self.parts[path].append(value.item() if isinstance(value, np.generic) else value)
        if isinstance(value, int | float):
            return
        if isinstance(value, str):
            if len(path) == 1:
                self.parts[*path, LETTER].extend(value)
            return
        for step, item in children(value, path in self.records):
            self.collect((*path, step), item)
        if isinstance(value, dict):
            for key in value:
                self.collect((*path, KEY), key)
        if is_table(value):
            self.collect((*path, INDEX), value.index.tolist())

    def measure(self, path: Path, parts: list[Any]) -> None:
        collections = []
        values: set[Any] = set()
        for part in parts:
            items = items_of(part)
            if items is not None:
                collections.append((part, items))
            if isinstance(part, str) or (items is None and isinstance(part, Hashable)):
                values.add(None if is_missing(part) else part)
        if collections:
            self.collections[path] = collections
            self.lengths[path] = lengths = [len(items) for _, items in collections]
            self.measures["shortest", path], self.measures["longest", path] = min(lengths), max(lengths)
        if values:
            self.values[path] = values
            numbers = [value for value in values if is_real(value)]
            if numbers:
                self.measures["least", path], self.measures["most", path] = min(numbers), max(numbers)
            self.measures["distinct", path] = len(values)

    def shared_at(self, path: Path) -> set[Fact]:
        """What is true of every collection there."""
        if path not in self.shared:
            collections = self.collections.get(path, [])
            filled = [set(facts_of(whole, items)) for whole, items in collections if items]
            empty = [set(facts_of(whole, items)) for whole, items in collections if not items]
            shared = set.intersection(*(filled + empty)) if collections else set()
            if filled and empty:  # an empty one has no row to break a rule, such as start < end
                shared |= {fact for fact in set.intersection(*filled) if fact[0] in _OF_EVERY_ROW}
            self.shared[path] = shared
        return self.shared[path]

    def facts(self) -> Iterator[Fact]:
        for path in self.collections:
            yield from ((name, path, *rest) for name, *rest in self.shared_at(path))
        candidates: list[Fact] = []
        for one, other in itertools.permutations(list(self.measures)[: 3 * _MAX_PATHS], 2):
            if one[1] != other[1]:
                candidates += [(name, one, other) for name in ("<=", "<", "divides")]
                candidates += [("differ by", one, other, gap) for gap in (0, 1, 2)]
        for here, there in itertools.permutations(list(self.values)[:_MAX_PATHS], 2):
            candidates += [("among", here, there), ("meets", here, there)]
        for here, there in itertools.combinations(list(self.lengths)[:_MAX_PATHS], 2):
            candidates.append(("same lengths", here, there))
        arguments = [path for path in self.lengths if len(path) == 1]
        for place, grid in itertools.permutations(arguments, 2):
            cell = self.cell(place, grid)
            if cell:
                candidates.append(("stands on", place, grid, cell))
        yield from filter(self.has, candidates)

    def cell(self, place: Path, grid: Path) -> str | None:
        """What one argument holds at the row and column that another gives, if it does."""
        position: Any = self.parts[place][0] if self.parts.get(place) else None
        if type(position) not in (tuple, list) or list(map(type, position)) != [int, int]:
            return None
        row, column = position
        try:
            return repr((items_of(self.parts[grid][0]) or [])[row][column]) if min(row, column) >= 0 else None
        except (TypeError, LookupError):
            return None

    def has(self, fact: Fact) -> bool:
        name, here, *rest = fact
        if name in RELATIONS:
            return self.has_relation(*fact)
        if name in ("among", "meets"):
            these, those = self.values.get(here), self.values.get(rest[0])
            if these is None or those is None:
                return False
            return these <= those if name == "among" else not these.isdisjoint(those)
        if name == "stands on":
            return bool(self.cell(here, rest[0]) == rest[1])
        if name == "same lengths":
            return self.lengths.get(here) == self.lengths.get(rest[0])
        return (name, *rest) in self.shared_at(here)

    def has_relation(self, name: str, one: Measure, other: Measure, gap: int = 0) -> bool:
        a, b = self.measures.get(one), self.measures.get(other)
        if a is None or b is None or not a <= b:
            return False
        if name in ("<=", "<"):
            return name == "<=" or a < b
        if not (type(a) is int and type(b) is int):
            return False
        return b - a == gap if name == "differ by" else a > 0 and b % a == 0


def children(value: Any, is_record: bool) -> list[tuple[Any, Any]]:
    """Its items, each with its step in a path. Those of a DataFrame are its columns."""
    if is_table(value) and value.ndim == 2:
        return [(at, column.tolist()) for at, (_, column) in enumerate(value.items())]
    items = [] if isinstance(value, str) else items_of(value) or []
    if not is_record:
        return [(EACH, item) for item in items]
    return list(value.items() if isinstance(value, dict) else enumerate(items))


def _records(cases: list[Case]) -> set[Path]:
    """Where each position or key has a meaning of its own, as in (node, cost) or {"W": ..., "b": ...}."""
    records = set()
    level = defaultdict[Path, list[Any]](list)
    for case in cases:
        for name, value in dict.items(case):
            level[(name,)].append(value)
    while level:
        below = defaultdict[Path, list[Any]](list)
        for path, parts in level.items():
            if _are_records(path, parts):
                records.add(path)
            for part in parts:
                for step, item in children(part, path in records):
                    below[*path, step].append(item)
        level = below
    return records


def _are_records(path: Path, parts: list[Any]) -> bool:
    dicts = [part for part in parts if isinstance(part, dict)]
    if dicts:
        if not all(isinstance(key, str) for each in dicts for key in each):
            return False
        is_mixed = any(_is_mixed(each.values()) for each in dicts)
        return is_mixed or (len(path) > 1 and len(dicts) > 2 and len({tuple(each) for each in dicts}) == 1)
    sequences = [part for part in parts if type(part) in (tuple, list)]
    if len({len(each) for each in sequences}) != 1 or len(sequences[0]) > _MAX_FIELDS:
        return False
    if isinstance(sequences[0], tuple):
        return len(path) > 1 or any(map(_is_mixed, sequences))
    return path[-1] == EACH and len(sequences) > 2 and not all(isinstance(item, str) for item in sequences[0])


def _is_mixed(items: Collection[Any]) -> bool:
    sorts = {"number" if is_real(item) else type(item) for item in items if item is not None}
    return len(sorts) > 1 or np.ndarray in sorts


def _is_free_text(texts: list[str]) -> bool:
    """As opposed to words from a list, or to text of some form."""
    return min(map(len, texts)) <= 1 and len(set(texts)) > max(4, len(texts) / 2)
