"""Every tree that `fit` may grow."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from grader.authoring import KIND, Case, Pattern, Plain, one_of, record, require, tied_for_best

from .. import decision_tree as solution
from ..decision_tree import Array
from .inputs import table_traits, weights_of
from .splits import NO_GAIN, Cut, best_cuts, clear_gap, compare_cuts, read_cut, tally


class Stop(Enum):
    """Why a node is a leaf."""

    PURE = "it is pure"
    DEPTH = "its depth has reached max_depth"
    SAMPLES = "it has fewer than min_samples rows"
    ENTROPY = "its entropy is at most min_entropy"
    NO_CANDIDATE = "its rows are all alike, so it has no candidate"


@dataclass(eq=False)
class Node:
    """Some rows at some depth, with every right way to go on from there. Trees share their nodes."""

    case: Case
    rows: Array
    depth: int
    known: dict[tuple[bytes, int], "Node"]

    def __post_init__(self) -> None:
        self.X, self.y = self.case.X[self.rows], self.case.y[self.rows]
        self.weights = weights_of(self.case)[self.rows]

    @cached_property
    def stop(self) -> Stop | None:
        if len(set(self.y.tolist())) == 1:
            return Stop.PURE
        if self.depth == self.case.get("max_depth"):
            return Stop.DEPTH
        if len(self.rows) < self.case.get("min_samples", 2):
            return Stop.SAMPLES
        excess = solution.entropy(self.y, self.weights) - self.case.get("min_entropy", 0.0)
        require(abs(excess) > clear_gap(self.weights), "an entropy is near min_entropy")
        if excess < 0:
            return Stop.ENTROPY
        return Stop.NO_CANDIDATE if (self.X[0] == self.X).all() else None

    @cached_property
    def labels(self) -> list[Any]:
        totals = solution._weight_by_label(self.y, self.weights / self.weights.sum())
        return [list(totals)[index] for index in tied_for_best(totals.values(), gap=1e-3)]

    @cached_property
    def branches(self) -> list[tuple[Cut, "Node", "Node"]]:
        cuts = [] if self.stop else best_cuts(self.X, self.y, self.case.kinds, self.weights)
        return [(cut, self._child(cut.left), self._child(~cut.left)) for cut in cuts]

    def _child(self, side: Array) -> "Node":
        key = self.rows[side].tobytes(), 0 if self.case.get("max_depth") is None else self.depth + 1
        if key not in self.known:
            self.known[key] = Node(self.case, self.rows[side], self.depth + 1, self.known)
        return self.known[key]

    @cached_property
    def pattern(self) -> Pattern:
        if self.stop:
            return record("Leaf", label=one_of(self.labels))
        return one_of(
            option
            for cut, left, right in self.branches
            for option in _split_forms(cut, left.pattern, right.pattern)
        )

    @cached_property
    def stops(self) -> set[Stop]:
        """The reasons for which leaves at or below this node stop."""
        below = (child.stops for _, *children in self.branches for child in children)
        return {self.stop} if self.stop else set().union(*below)

    @cached_property
    def has_idle_split(self) -> bool:
        """Whether a split at or below this node gains nothing."""
        return any(
            cut.gain(self.y, self.weights) < NO_GAIN or left.has_idle_split or right.has_idle_split
            for cut, left, right in self.branches
        )


def root_of(case: Case) -> Node:
    return Node(case, np.arange(len(case.y)), 0, {})


def _split_forms(cut: Cut, left: Any, right: Any) -> Iterator[Pattern]:
    for rule, (first, second) in zip(cut.forms, [(left, right), (right, left)], strict=False):
        yield record("Split", feature=cut.feature, rule=rule, left=first, right=second)


def plain_root(case: Case) -> Node:
    """The root, for the strata that leave out splits with no gain and nodes with no candidate."""
    root = root_of(case)
    require(not root.stop, "the tree is a single leaf")
    require(Stop.NO_CANDIDATE not in root.stops and not root.has_idle_split, "a node has no useful split")
    return root


def any_tree(case: Case) -> Any:
    return {"root_": root_of(case).pattern}


def plain_tree(case: Case) -> Any:
    return {"root_": plain_root(case).pattern}


def tree_stopped_by(stop: Stop) -> Callable[[Case], Any]:
    """Admit only the cases in which this reason ends a branch."""

    def accept(case: Case) -> Any:
        root = root_of(case) if stop is Stop.NO_CANDIDATE else plain_root(case)
        require(stop in root.stops and not root.has_idle_split, f"no leaf stops because {stop.value}")
        return {"root_": root.pattern}

    return accept


def is_a(kind: str, node: Plain) -> bool:
    fields = {"label"} if kind == "Leaf" else {"feature", "rule", "left", "right"}
    return isinstance(node, dict) and node.get(KIND) == kind and fields <= node.keys()


def answered_root(answer: Plain) -> Plain:
    return answer.get("root_") if isinstance(answer, dict) else None


def like_tree(case: Case, answer: Plain) -> Any:
    def alike(node: Plain, X: Array) -> Any:
        cut = read_cut(X, node["feature"], node["rule"]) if is_a("Split", node) else None
        if cut is None:
            return node
        left, right = alike(node["left"], X[cut.left]), alike(node["right"], X[~cut.left])
        return one_of(_split_forms(cut, left, right))

    return {"root_": alike(answered_root(answer), case.X)}


def explain_tree(case: Case, answer: Plain) -> str | None:
    root = answered_root(answer)
    return None if root is None else _first_fault(root_of(case), root, "root_")


def _first_fault(node: Node, found: Plain, path: str) -> str | None:
    rows = f"Rows {node.rows.tolist()}" if len(node.rows) <= 12 else f"{len(node.rows)} rows"
    place = f"{rows} reach `{path}`, where the weight is {tally(node.y, node.weights)}."
    if node.stop:
        if node.pattern.accepts(found):
            return None
        return f"{place} It is a leaf with the heaviest label, because {node.stop.value}."
    best = node.branches[0][0]
    if not is_a("Split", found):
        return f"{place} No reason to stop applies. {compare_cuts(None, best, node.y, node.weights)}"
    for cut, *children in node.branches:
        for rule, sides in zip(cut.forms, [("left", "right"), ("right", "left")], strict=False):
            if found["feature"] == cut.feature and rule.accepts(found["rule"]):
                pairs = zip(children, sides, strict=True)
                faults = (_first_fault(child, found[side], f"{path}.{side}") for child, side in pairs)
                return next(filter(None, faults), None)
    taken = read_cut(node.X, found["feature"], found["rule"])
    return f"{place} {compare_cuts(taken, best, node.y, node.weights)}"


def tree_traits(case: Case) -> Iterator[str]:
    yield from table_traits(case)
    root = root_of(case)
    if root.has_idle_split:
        yield "a node's best split gains nothing"
    if Stop.NO_CANDIDATE in root.stops:
        yield "equal rows have different labels"
    if root.stops - {Stop.PURE}:
        yield "a leaf is not pure"
