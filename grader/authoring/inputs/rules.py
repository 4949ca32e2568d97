"""Which of the facts that some examples share are taken for rules, and what may change in the examples."""

import math
from collections.abc import Iterable
from typing import Any, Literal

from grader.authoring.inputs.domain import EACH, INDEX, KEY, LETTER, RELATIONS, Description, Domain, Path
from grader.authoring.inputs.facts import Fact
from grader.authoring.inputs.ranges import are_codes
from grader.data.values import is_array, is_missing, is_real, is_table
from grader.data.wire import Case

# What there is to change at a path. Names are only swapped for others that occur.
Content = Literal["numbers", "words", "letters", "names", "items"]
EDGES_OF_NUMBERS = ("ties", "zeros", "constant", "missing")
EDGES_OF_LENGTH = ("empty", "one_row")
# Facts that could be a rule of a task. Any other, such as an even sum, is taken for chance.
_OF_VARIETY = {"no repeats", "several values", "distinct pairs", "column decides", "column below", "gaps"}
_OF_ORDER = {"rising", "falling", "counts from 0"}
_OF_SUMS = {"sums to 1", "columns sum to 1", "logarithms of shares", "length 1"}
_OF_MATRICES = {"symmetric", "zero diagonal", "positive definite", "lower triangular", "upper triangular"}
_OF_GRAPHS = {"acyclic", "no loops", "single links", "mutual"}
_OF_GRIDS = {"rectangular", "walls", "landmarks", "stands on"}
_OF_TABLES = {"column at most", "evenly timed"}
_RULES = _OF_VARIETY | _OF_ORDER | _OF_SUMS | _OF_MATRICES | _OF_GRAPHS | _OF_GRIDS | _OF_TABLES


class ExampleRules:
    def __init__(self, examples: list[Case]) -> None:
        self.domain = Domain(examples)
        self.frames = [value for value in dict.values(examples[0]) if is_table(value) and value.ndim == 2]
        paths = list(dict.fromkeys(path for each in self.domain.described for path in each.parts))
        self.holders = {path: self._holders_of(path) for path in paths}
        self.contents = {path: self._content_at(path) for path in paths}
        self.length_spans = self._length_spans()
        self.facts = sorted(filter(self._is_rule, self.domain.facts), key=repr)

    def is_all(self, path: Path, kind: type) -> bool:
        parts = self.domain.parts(path)
        return bool(parts) and all(isinstance(part, kind) for part in parts)

    def are_kept_by(self, case: Case, before: Case, edge: str | None) -> bool:
        """By a case that was made from one which keeps them. An edge breaks those that it must."""
        described = Description(case, self.domain.records)
        if edge not in EDGES_OF_LENGTH:
            for path, lengths in described.lengths.items():
                least, most = self.length_spans.get(path, (0, math.inf))
                if min(lengths) < least or max(lengths) > most:
                    return False
        untouched = {name for name, value in dict.items(case) if value is dict.get(before, name)}
        for fact in self.facts:
            name, path = fact[:2]
            is_of_one_argument = name in _RULES and name != "stands on"
            if (is_of_one_argument and path[0] in untouched) or (
                edge and self._is_waived(fact, edge, described)
            ):
                continue
            if not described.has(fact):
                return False
        return True

    def _is_waived(self, fact: Fact, edge: str, described: Description) -> bool:
        name, here = fact[:2]
        if edge == "index":
            return INDEX in repr(fact)
        if edge in EDGES_OF_NUMBERS:
            return name in _OF_VARIETY and name != "column below" and self._is_of_measurements(fact)
        path = here[1] if name in ("<", "<=") else here
        if edge == "empty" and not described.parts.get(path):
            return True
        return edge in EDGES_OF_LENGTH and (name in _OF_VARIETY or name == "counts from 0")

    def _is_of_measurements(self, fact: Fact) -> bool:
        """That they differ is chance, unlike that names do."""
        _, path, *columns = fact
        if not columns:
            paths = [(*path, EACH)]
        elif any(map(is_table, self.domain.parts(path))):
            paths = [(*path, at, EACH) for at in columns]
        else:
            paths = [(*path, EACH, at) for at in columns]
        return any(self.contents.get(each) in ("numbers", None) for each in paths)

    def _is_rule(self, fact: Fact) -> bool:
        name, path, *rest = fact
        if name in RELATIONS:
            return self._is_rule_between_measures(fact)
        if name in ("among", "same lengths"):
            return True
        if name == "item below":  # such as the corners of a box
            return len(path) == 1 and self.domain.lengths[path] == {4} and rest in ([0, 2], [1, 3])
        if name in _OF_ORDER and path in self.domain.records:
            return False
        return name in _RULES and not self.is_all(path, str)

    def _is_rule_between_measures(self, fact: Fact) -> bool:
        name, (measure, path), (other_measure, other), *_ = fact
        is_argument = len(path) == 1
        is_length = other_measure == "shortest" and not self.is_all(other, str)
        if name == "differ by":
            return measure == "shortest" and is_length and not self.is_all(path, str)
        if measure != "most":
            return False
        if name == "divides":
            return is_argument and is_length and self.domain.values[path] != {1}
        # Such as an index or a `k` that a length bounds, or two bounds in their order.
        is_bound = other_measure == "least" and len(other) == 1
        if self.is_all(path, int):
            return is_length or is_bound
        return is_argument and is_bound

    def _holders_of(self, path: Path) -> list[Path]:
        """The paths whose values this one refers to, as a start refers to a graph's nodes."""
        holders = []
        for each in self.domain.described:
            own = {value for value in each.values.get(path, ()) if isinstance(value, str)}
            for other, values in each.values.items():
                if other == path or len(other) == 1 or other[-1] in (LETTER, INDEX):
                    continue
                is_among_keys = other[-1] == KEY and ("among", path, other) in self.domain.facts
                if is_among_keys or (own and own & {*values, *words_in(values)}):
                    holders.append(other)
        return list(dict.fromkeys(holders))

    def _content_at(self, path: Path) -> Content | None:
        parts = [part for part in self.domain.parts(path) if not is_missing(part)]
        if not parts or path in self.domain.records:
            return None
        if all(map(is_real, parts)):
            return "names" if self.holders[path] or (len(path) > 1 and are_codes(parts)) else "numbers"
        if all(isinstance(part, bool) for part in parts):
            return "names"
        if all(isinstance(part, str) for part in parts):
            return self._content_of_texts(path, parts)
        is_resizable = all(type(part) in (list, tuple, set) or isinstance(part, dict) for part in parts)
        is_in_table = any(is_table(each) or is_array(each) for each in self.domain.parts(path[:1]))
        return "items" if is_resizable and not is_in_table else None

    def _content_of_texts(self, path: Path, texts: list[str]) -> Content | None:
        if any(text in frame.columns for text in texts for frame in self.frames):
            return None  # it names a column, and another might hold another sort of value
        words = words_in(texts)
        is_prose = len(words) > 2 * len(texts) and sum(word[0].isalpha() for word in words) > 0.7 * len(words)
        if is_prose:
            return "words"
        if len(path) == 1 and not self.holders[path] and all(text.isalpha() for text in texts):
            return "letters"
        return "names"

    def _length_spans(self) -> dict[Path, tuple[int, int]]:
        """A little beyond those of the examples. What always has one short length, like a point, keeps it."""
        spans = {}
        for path, seen in self.domain.lengths.items():
            if self.is_all(path, str) and self.contents[path] != "letters":
                continue
            least, most = min(seen), max(seen)
            is_telling = len(set(map(repr, self.domain.parts(path)))) > 1 or self.is_all((*path, EACH), float)
            if least == most and is_telling and (most <= 4 or path[-1] == EACH):
                spans[path] = most, most
            else:
                spans[path] = max(min(least, 3), math.ceil(least * 0.7)), most + 3
        return spans


def words_in(values: Iterable[Any]) -> list[str]:
    return [word for value in values if isinstance(value, str) for word in value.split()]
