"""Cases like some examples, for input that no named kind describes: text, graphs, tables, nested data.

An example is changed a few times at random. A change stands only if the case still keeps the rules that all
of the examples keep.
"""

import contextlib
import copy
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from grader.authoring.inputs.axes import Axes, axis_lengths, infer_axes, rearranged
from grader.authoring.inputs.domain import EACH, INDEX, KEY, Description, Domain, Path, children
from grader.authoring.inputs.drawing import CaseDraw, Impossible, Kind, with_odd_index, with_punctuation
from grader.authoring.inputs.facts import Fact
from grader.authoring.inputs.ranges import are_codes, span_of
from grader.data.values import (
    is_array,
    is_missing,
    is_number,
    is_table,
    items_of,
    with_entries,
    with_items,
)
from grader.data.wire import Case

Change = Callable[[Any], Any]
_CHANGES, _TRIES = 6, 12
# Facts that could be a rule of a task. Any other, such as an even sum, is taken for chance.
_RULES = {
    *("no repeats", "several values", "gaps", "rising", "falling", "evenly timed", "counts from 0"),
    *("sums to 1", "columns sum to 1", "logarithms of shares", "length 1"),
    *("rectangular", "symmetric", "zero diagonal", "positive definite"),
    *("lower triangular", "upper triangular"),
    *("acyclic", "no loops", "single links", "mutual"),
    *("column at most", "column below", "distinct pairs", "column decides"),
    *("among", "same lengths", "walls", "landmarks", "stands on"),
}
_OF_VARIETY = {"no repeats", "several values", "distinct pairs", "column decides", "column below", "gaps"}
_NUMBER_EDGES = ("ties", "zeros", "constant", "missing")


class _Like(Kind):
    def __init__(self, examples: Sequence[Mapping[str, Any]]) -> None:
        self.examples = [Case(example) for example in examples]

    @functools.cached_property
    def domain(self) -> Domain:
        return Domain(self.examples)

    @functools.cached_property
    def rules(self) -> list[Fact]:
        return sorted(filter(self.is_rule, self.domain.facts), key=repr)

    def is_rule(self, fact: Fact) -> bool:
        name, here, *rest = fact
        if name == "item below":  # such as the corners of a box
            return self.domain.lengths[here] == {4} and len(here) == 1 and rest in ([0, 2], [1, 3])
        if name not in ("<=", "<", "divides", "differ by"):
            is_of_text = self.is_all(here, str) and name not in ("among", "same lengths")
            is_of_record = here in self.domain.records and name in ("rising", "falling", "counts from 0")
            return name in _RULES and not is_of_text and not is_of_record
        (measure, path), (other_measure, other) = here, rest[0]
        is_length = other_measure == "shortest" and not self.is_all(other, str)
        if name == "differ by":
            return measure == "shortest" and is_length and not self.is_all(path, str)
        if name == "divides":
            return measure == "most" and len(path) == 1 and is_length and self.domain.values[path] != {1}
        # Such as an index or a `k` that a length bounds, or two bounds in their order.
        is_bound = other_measure == "least" and len(other) == 1
        is_whole = self.is_all(path, int)
        return measure == "most" and ((is_whole and (is_length or is_bound)) or (len(path) == 1 and is_bound))

    def is_all(self, path: Path, kind: type) -> bool:
        parts = self.domain.parts(path)
        return bool(parts) and all(isinstance(part, kind) for part in parts)

    @functools.cached_property
    def paths(self) -> list[Path]:
        """Where a change can be made."""
        paths = dict.fromkeys(path for each in self.domain.described for path in each.parts)
        return [path for path in paths if not {KEY, INDEX, "letter"} & set(path) and self.changes_at(path)]

    @functools.cache  # noqa: B019  (it lives as long as the course's checks do)
    def changes_at(self, path: Path) -> str | None:
        """What there is to change: "numbers", "words", "letters", "names" or "items"."""
        parts = [part for part in self.domain.parts(path) if not is_missing(part)]
        if not parts or path in self.domain.records:
            return None
        if all(map(is_number, parts)):
            return "names" if self.holders(path) or (len(path) > 1 and are_codes(parts)) else "numbers"
        if all(isinstance(part, str) for part in parts):
            tables = [value for value in dict.values(self.examples[0]) if is_table(value) and value.ndim == 2]
            if any(part in table.columns for part in parts for table in tables):
                return None  # it names a column, and another might hold another sort of value
            words = [word for part in parts for word in part.split()]
            if len(words) > 2 * len(parts) and sum(word[0].isalpha() for word in words) > 0.7 * len(words):
                return "words"
            is_free = len(path) == 1 and not self.holders(path) and all(part.isalpha() for part in parts)
            return "letters" if is_free else "names"
        if all(isinstance(part, bool) for part in parts):
            return "names"
        is_resizable = all(type(part) in (list, tuple, set) or isinstance(part, dict) for part in parts)
        is_in_table = any(is_table(each) or is_array(each) for each in self.domain.parts(path[:1]))
        return "items" if is_resizable and not is_in_table else None

    @functools.cache  # noqa: B019
    def holders(self, path: Path) -> list[Path]:
        """The paths whose values this one refers to, as a start refers to a graph's nodes."""
        found = []
        for each in self.domain.described:
            own = each.values.get(path, set())
            for other, values in each.values.items():
                if other != path and other[-1] not in ("letter", INDEX) and len(other) > 1:
                    is_named = any(isinstance(value, str) for value in own & {*values, *_words(values)})
                    if is_named or (other[-1] == KEY and ("among", path, other) in self.domain.facts):
                        found.append(other)
        return list(dict.fromkeys(found))

    @functools.cached_property
    def shared_axes(self) -> Axes:
        """Those along which whole arguments can be cut or shuffled together."""
        axes = {}
        for name, names in infer_axes(self.examples).items():
            parts = self.domain.parts((name,))
            if self.changes_at((name,)) in ("items", "letters") or any(map(is_table, parts)):
                axes[name] = names.partition(" ")[0]
            elif any(map(is_array, parts)):
                axes[name] = names
        return axes

    @functools.cached_property
    def length_spans(self) -> dict[Path, tuple[int, int]]:
        spans = {}
        for path, seen in self.domain.lengths.items():
            parts = self.domain.parts(path)
            if self.is_all(path, str) and self.changes_at(path) != "letters":
                continue
            is_repeated = len(set(map(repr, parts))) > 1 or self.is_all((*path, EACH), float)
            if len(seen) == 1 and is_repeated and (max(seen) <= 4 or path[-1] == EACH):  # such as a point
                spans[path] = max(seen), max(seen)
            else:
                spans[path] = max(min(*seen, 3), math.ceil(min(seen) * 0.7)), max(seen) + 3
        return spans

    @property
    def edges(self) -> set[str]:
        return {
            edge for edge in (*_NUMBER_EDGES, "empty", "one_row", "punctuation", "index") if self.at(edge)
        }

    @functools.cache  # noqa: B019
    def at(self, edge: str) -> list[Path]:
        """The paths that can be put at this edge."""
        sorts = {path: self.changes_at(path) for path in self.paths}
        tables = [(name,) for name in self.examples[0] if is_table(self.examples[0][name])]
        if edge in _NUMBER_EDGES:
            paths = [path for path in sorts if sorts[path] == "numbers" and len(path) > 1]
            return paths if edge != "missing" else [path for path in paths if self.is_all(path, float)]
        if edge == "punctuation":
            return [path for path in sorts if sorts[path] == "words"]
        if edge == "index":
            return [path for path in tables if ("counts from 0", (*path, INDEX)) in self.domain.facts]
        if edge == "one_row":
            return [(name,) for name, names in self.shared_axes.items() if names][:1]
        varying = [path for path, (least, most) in self.length_spans.items() if least < most]
        mappings = [path for path in sorts if self.is_all(path, dict) or self.is_all(path, set)]
        return [
            path for path, sort in sorts.items() if sort == "words" or (sort and path in varying + mappings)
        ]

    def drawn(self, drawing: CaseDraw) -> dict[str, Any]:
        case, made = drawing.pick(self.examples), 0
        wanted = drawing.rng.integers(2, _CHANGES + 1)
        for _ in range(_TRIES):
            if made < wanted and (changed := self.tried(self.changed, case, drawing, None)):
                case, made = changed, made + 1
        if drawing.edge:
            for _ in range(_TRIES):
                if changed := self.tried(self.put_at_edge, case, drawing, drawing.edge):
                    return copy.deepcopy(dict(changed))
            raise Impossible
        return copy.deepcopy(dict(case))

    def tried(
        self, change: Callable[[Case, CaseDraw], Case], case: Case, drawing: CaseDraw, edge: str | None
    ) -> Case | None:
        # NumPy and pandas refuse many a change, such as one that leaves rows of two lengths.
        with contextlib.suppress(ValueError, TypeError, IndexError):
            changed = change(case, drawing)
            if self.keeps_rules(Description(changed, self.domain.records), edge):
                return changed
        return None

    def keeps_rules(self, described: Description, edge: str | None) -> bool:
        if edge not in ("empty", "one_row"):
            for path, lengths in described.lengths.items():
                least, most = self.length_spans.get(path, (0, math.inf))
                if min(lengths) < least or max(lengths) > most:
                    return False
        for fact in self.rules:
            name, here = fact[:2]
            if edge == "index" and INDEX in repr(fact):
                continue
            if edge in ("empty", "one_row") and (name in _OF_VARIETY or name == "counts from 0"):
                continue
            if edge in _NUMBER_EDGES and name in _OF_VARIETY and self.is_of_measurements(fact):
                continue
            is_vacuous = edge == "empty" and not described.parts.get(here[1] if name in ("<", "<=") else here)
            if not (is_vacuous or described.has(fact)):
                return False
        return True

    def is_of_measurements(self, fact: Fact) -> bool:
        """That they differ is chance, unlike that names do."""
        name, path, *columns = fact
        if columns:
            is_frame = any(map(is_table, self.domain.parts(path)))
            paths = [(*path, at, EACH) if is_frame else (*path, EACH, at) for at in columns]
        else:
            paths = [(*path, EACH)]
        sorts = [self.changes_at(each) for each in paths]
        return name != "column below" and ("numbers" in sorts or None in sorts)

    def changed(self, case: Case, drawing: CaseDraw) -> Case:
        lengths = axis_lengths(case, self.shared_axes)
        if lengths and (not self.paths or drawing.rng.random() < 0.3):
            axis = drawing.pick(list(lengths))
            positions = _positions(lengths[axis], drawing)
            return rearranged(case, self.shared_axes, axis, positions)
        path = drawing.pick(self.paths)
        share = drawing.pick([0.25, 0.5, 1]) if len(path) > 1 else 1
        change = self.change_for(path, case, drawing)
        return self.applied(case, path, lambda part: change(part) if drawing.rng.random() < share else part)

    def change_for(self, path: Path, case: Case, drawing: CaseDraw) -> Change:
        sort, seen = self.changes_at(path), self.domain.parts(path)
        if sort == "numbers":
            return self.redrawing(path, drawing)
        if sort == "words":
            words = [word for text in seen if isinstance(text, str) for word in text.split()]
            return _unless_missing(lambda text: " ".join(_edited(text.split(" "), words, drawing)))
        if sort == "letters":
            return lambda text: "".join(_edited(list(text), list("".join(seen)), drawing))
        if sort == "names":
            parts = Description(case, self.domain.records).parts
            named = [part for other in self.holders(path) for part in parts.get(other, [])]
            named = [part for part in named if type(part) in set(map(type, seen))]
            if not any(" " in part for part in seen if isinstance(part, str)):
                named = [word for part in named for word in (_words([part]) or [part])]
            return lambda _: drawing.pick(named if named and drawing.rng.random() < 0.7 else seen)
        if isinstance(seen[0], dict):
            entries = [entry for each in seen for entry in each.items()]
            return lambda part: with_entries(part, _edited(list(part.items()), entries, drawing))
        items = self.domain.parts((*path, EACH))
        return lambda part: with_items(part, _edited(items_of(part) or [], items, drawing))

    def redrawing(self, path: Path, drawing: CaseDraw, edge: str | None = None) -> Change:
        """Equal numbers stay equal, half of the time, as the two directions of a link must."""
        seen = [part for part in self.domain.parts(path) if is_number(part) and math.isfinite(part)]
        is_whole = all(isinstance(part, int) for part in seen)
        low, high = (min(seen), max(seen)) if is_whole else span_of(seen)

        def fresh(old: float) -> float:
            if is_whole:
                return int(drawing.rng.integers(int(low), int(high) + 1))
            return float((drawing.coarse if edge else drawing.real)(low, high))

        if edge in ("ties", "constant"):
            few = [fresh(0) for _ in range(3 if edge == "ties" else 1)]
            return _unless_missing(lambda old: drawing.pick(few))
        change = functools.cache(fresh) if drawing.rng.random() < 0.5 else fresh
        return _unless_missing(lambda old: change(old) if math.isfinite(old) and (old or is_whole) else old)

    def put_at_edge(self, case: Case, drawing: CaseDraw) -> Case:
        edge = str(drawing.edge)
        path, chance = drawing.pick(self.at(edge)), drawing.rng.random
        if edge == "index":
            return Case(case | {name: with_odd_index(case[name], drawing) for (name,) in self.at(edge)})
        if edge in ("one_row", "empty") and len(path) == 1 and self.shared_axes.get(path[0]):
            kept = [] if edge == "empty" else [0]
            return rearranged(case, self.shared_axes, self.shared_axes[path[0]].split()[0], kept)
        changes: dict[str, Change] = {
            "empty": lambda part: type(part)() if len(path) == 1 or chance() < 0.4 else part,
            "punctuation": _unless_missing(lambda text: " ".join(with_punctuation(text.split(), drawing))),
            "zeros": lambda number: type(number)(0) if chance() < 0.5 else number,
            "missing": lambda number: math.nan if chance() < 0.3 else number,
        }
        return self.applied(case, path, changes.get(edge) or self.redrawing(path, drawing, edge))

    def applied(self, case: Case, path: Path, change: Change) -> Case:
        return Case(case | {path[0]: self.rebuilt(case[path[0]], path[:1], path, change)})

    def rebuilt(self, value: Any, here: Path, goal: Path, change: Change) -> Any:
        if here == goal:
            value = change(value)
        else:
            parts = children(value, here in self.domain.records)
            step = goal[len(here)]
            if not any(each == step for each, _ in parts):
                return value
            items = [
                self.rebuilt(item, (*here, step), goal, change) if each == step else item
                for each, item in parts
            ]
            if is_table(value) and value.ndim == 2:
                value = value.copy()
                value.isetitem(step, with_items(value.iloc[:, step], items[step]))
                return value
            if ("symmetric", here) in self.domain.facts:
                items = [[items[min(i, j)][max(i, j)] for j in range(len(items))] for i in range(len(items))]
            value = with_items(value, items)
        if ("sums to 1", here) in self.domain.facts and self.is_all((*here, EACH), float):
            items = items_of(value) or []
            return with_items(value, [item / (sum(items) or 1) for item in items])
        return value

    def in_words(self) -> str:
        return (
            f"{', '.join(self.examples[0])}: like your examples, with items dropped, added, moved and changed"
        )


def like(examples: Sequence[Mapping[str, Any]]) -> Kind:
    """Whole cases that are like these, as the first argument of `inputs`."""
    if not examples or len({frozenset(example) for example in examples}) != 1:
        raise ValueError("`like` takes a list of cases, all with the same parameters")
    return _Like(examples)


def _unless_missing(change: Change) -> Change:
    return lambda value: value if is_missing(value) else change(value)


def _words(values: Any) -> list[str]:
    return [word for value in values if isinstance(value, str) for word in value.split()]


def _positions(length: int, drawing: CaseDraw) -> list[int]:
    """A stretch, a selection, a shuffle, or all of them with a few twice."""
    rng, count = drawing.rng, int(drawing.rng.integers(math.ceil(length * 0.7), length + 1))
    start = int(rng.integers(length - count + 1))
    options = [
        range(start, start + count),
        sorted(rng.permutation(length)[:count]),
        rng.permutation(length),
        sorted([*range(length), *rng.integers(length, size=rng.integers(1, 3))]),
    ]
    return [int(at) for at in drawing.pick(options)]


def _edited(items: list[Any], pool: list[Any], drawing: CaseDraw) -> list[Any]:
    """With an item dropped, one or two added or replaced, or all of them shuffled."""
    items, rng = list(items), drawing.rng
    edit = drawing.pick(["drop", "add", "add", "replace", "shuffle"]) if items else "add"
    if edit == "drop" and len(items) > 1:
        del items[rng.integers(len(items))]
    elif edit == "shuffle":
        items = [items[at] for at in rng.permutation(len(items))]
    elif pool:
        for _ in range(rng.integers(1, 3)):
            at = int(rng.integers(len(items) + (edit == "add")))
            items[at : at + (edit != "add")] = [drawing.pick(pool)]
    return items
