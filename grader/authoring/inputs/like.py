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
from grader.authoring.inputs.domain import EACH, INDEX, KEY, LETTER, Description, Path, children
from grader.authoring.inputs.drawing import CaseDraw, Impossible, Kind, with_odd_index, with_punctuation
from grader.authoring.inputs.ranges import span_of
from grader.authoring.inputs.rules import EDGES_OF_LENGTH, EDGES_OF_NUMBERS, ExampleRules, words_in
from grader.data.values import is_array, is_missing, is_real, is_table, items_of, with_entries, with_items
from grader.data.wire import Case

Change = Callable[[Any], Any]
_CHANGES, _TRIES = 6, 12  # the most that a case gets, and the most that are tried


class _Like(Kind):
    """The examples are studied when first needed, since grading imports checks.py and draws nothing."""

    def __init__(self, examples: Sequence[Mapping[str, Any]]) -> None:
        self.examples = [Case(example) for example in examples]

    @functools.cached_property
    def rules(self) -> ExampleRules:
        return ExampleRules(self.examples)

    @functools.cached_property
    def paths(self) -> list[Path]:
        """Where a change can be made."""
        contents = self.rules.contents
        return [path for path in contents if contents[path] and {KEY, INDEX, LETTER}.isdisjoint(path)]

    @functools.cached_property
    def shared_axes(self) -> Axes:
        """Those along which whole arguments can be cut or shuffled together."""
        axes = {}
        for name, names in infer_axes(self.examples).items():
            parts = self.rules.domain.parts((name,))
            if self.rules.contents[name,] in ("items", "letters") or any(map(is_table, parts)):
                axes[name] = names.partition(" ")[0]
            elif any(map(is_array, parts)):
                axes[name] = names
        return axes

    @functools.cached_property
    def paths_at(self) -> dict[str, list[Path]]:
        """For each edge, the paths that can be put at it."""
        rules, first = self.rules, self.examples[0]
        numbers = [path for path in self.paths if rules.contents[path] == "numbers" and len(path) > 1]
        words = [path for path in self.paths if rules.contents[path] == "words"]
        varying = [path for path, (least, most) in rules.length_spans.items() if least < most]
        mappings = [path for path in self.paths if rules.is_all(path, dict) or rules.is_all(path, set)]
        tables = [name for name in first if is_table(first[name])]
        return dict.fromkeys(EDGES_OF_NUMBERS, numbers) | {
            "missing": [path for path in numbers if rules.is_all(path, float)],
            "punctuation": words,
            "index": [(name,) for name in tables if ("counts from 0", (name, INDEX)) in rules.domain.facts],
            "one_row": [(name,) for name, names in self.shared_axes.items() if names][:1],
            "empty": [path for path in self.paths if path in words + varying + mappings],
        }

    @property
    def edges(self) -> set[str]:
        return {edge for edge, paths in self.paths_at.items() if paths}

    def drawn(self, drawing: CaseDraw) -> dict[str, Any]:
        case = drawing.pick(self.examples)
        wanted = drawing.rng.integers(2, _CHANGES + 1)
        for _ in range(_TRIES):
            changed = self.tried(case, drawing, edge=None)
            if changed:
                case, wanted = changed, wanted - 1
            if not wanted:
                break
        if not drawing.edge:
            return copy.deepcopy(dict(case))
        for _ in range(_TRIES):
            changed = self.tried(case, drawing, drawing.edge)
            if changed:
                return copy.deepcopy(dict(changed))
        raise Impossible

    def tried(self, case: Case, drawing: CaseDraw, edge: str | None) -> Case | None:
        """The case with one more change, if that keeps the rules."""
        # NumPy and pandas refuse many a change, such as one that leaves rows of two lengths.
        with contextlib.suppress(ValueError, TypeError, IndexError):
            changed = self.put_at_edge(case, drawing, edge) if edge else self.changed(case, drawing)
            if self.rules.are_kept_by(changed, case, edge):
                return changed
        return None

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
        content, seen = self.rules.contents[path], self.rules.domain.parts(path)
        if content == "numbers":
            return self.redrawing(path, drawing)
        if content == "words":
            words = words_in(seen)
            return _unless_missing(lambda text: " ".join(_edited(text.split(" "), words, drawing)))
        if content == "letters":
            return lambda text: "".join(_edited(list(text), list("".join(seen)), drawing))
        if content == "names":
            named = self.names_for(path, case)
            return lambda _: drawing.pick(named if named and drawing.rng.random() < 0.7 else seen)
        if isinstance(seen[0], dict):
            entries = [entry for each in seen for entry in each.items()]
            return lambda part: with_entries(part, _edited(list(part.items()), entries, drawing))
        items = self.rules.domain.parts((*path, EACH))
        return lambda part: with_items(part, _edited(items_of(part) or [], items, drawing))

    def names_for(self, path: Path, case: Case) -> list[Any]:
        """Those that the case holds elsewhere, and to which this path may refer."""
        if not self.rules.holders[path]:
            return []
        seen, parts = self.rules.domain.parts(path), Description(case, self.rules.domain.records).parts
        types = set(map(type, seen))
        named = [part for other in self.rules.holders[path] for part in parts[other] if type(part) in types]
        if any(" " in part for part in seen if isinstance(part, str)):
            return named
        return [word for part in named for word in words_in([part]) or [part]]

    def redrawing(self, path: Path, drawing: CaseDraw, edge: str | None = None) -> Change:
        """Equal numbers stay equal, half of the time, as the two directions of a link must."""
        seen = [part for part in self.rules.domain.parts(path) if is_real(part) and math.isfinite(part)]
        is_whole = all(isinstance(part, int) for part in seen)
        # One missing value makes floats of a whole column of counts or ratings, and of any part of it.
        parts = self.rules.domain.parts
        may_be_counts = any(map(is_table, parts(path[:1]))) or any(map(is_missing, parts(path)))
        is_whole |= may_be_counts and all(part % 1 == 0 for part in seen)
        low, high = (min(seen), max(seen)) if is_whole else span_of(seen)

        def fresh(old: float) -> float:
            if is_whole:
                number = int(drawing.rng.integers(int(low), int(high) + 1))
                return float(number) if self.rules.is_all(path, float) else number
            return float((drawing.coarse if edge else drawing.real)(low, high))

        if edge in ("ties", "constant"):
            few = [fresh(0) for _ in range(3 if edge == "ties" else 1)]
            return _unless_missing(lambda old: drawing.pick(few))
        change = functools.cache(fresh) if drawing.rng.random() < 0.5 else fresh
        return _unless_missing(lambda old: change(old) if math.isfinite(old) and (old or is_whole) else old)

    def put_at_edge(self, case: Case, drawing: CaseDraw, edge: str) -> Case:
        path, chance = drawing.pick(self.paths_at[edge]), drawing.rng.random
        if edge == "index":
            return Case(case | {name: with_odd_index(case[name], drawing) for (name,) in self.paths_at[edge]})
        if edge in EDGES_OF_LENGTH and len(path) == 1 and self.shared_axes.get(path[0]):
            rows = self.shared_axes[path[0]].split()[0]
            return rearranged(case, self.shared_axes, rows, [] if edge == "empty" else [0])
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
        """With the change made at `goal`. What was symmetric, or summed to 1, is made so again."""
        domain = self.rules.domain
        if here == goal:
            value = change(value)
        elif is_table(value) and value.ndim == 2:
            at = goal[len(here)]
            column, value = value.iloc[:, at], value.copy()
            value.isetitem(at, with_items(column, self.rebuilt(column.tolist(), (*here, at), goal, change)))
            return value
        else:
            step, parts = goal[len(here)], children(value, here in domain.records)
            if step not in dict(parts):
                return value
            items = [
                self.rebuilt(item, (*here, step), goal, change) if at == step else item for at, item in parts
            ]
            if ("symmetric", here) in domain.facts:
                items = [[items[min(i, j)][max(i, j)] for j in range(len(items))] for i in range(len(items))]
            value = with_items(value, items)
        if ("sums to 1", here) in domain.facts and self.rules.is_all((*here, EACH), float):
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
