"""Every tree that `fit` may grow, and where an answer first leaves them."""

from collections.abc import Iterator
from enum import Enum
from functools import cached_property

import numpy as np

from grader.authoring import Anything, Case, Pattern, Plain, one_of, record, require, tied_for_best
from grader.authoring.strategies import Array

from ..decision_tree import entropy
from ._cuts import NO_GAIN, Cut, best_cuts, clear_gap, compare_cuts, read_cut, weight_by_label
from ._tables import weights_of

LEAF = record("Leaf", label=Anything())
SPLIT = record("Split", feature=Anything(), rule=Anything(), left=Anything(), right=Anything())


class Stop(Enum):
    """Why a node is a leaf."""

    PURE = "it is pure"
    DEPTH = "its depth has reached max_depth"
    SAMPLES = "it has fewer than min_samples rows"
    ENTROPY = "its entropy is at most min_entropy"
    NO_CANDIDATE = "its rows are all alike, so it has no candidate"


class Node:
    """Some rows at some depth, with every right way to go on from there. Trees share their nodes."""

    def __init__(self, case: Case, rows: Array | None = None, parent: "Node | None" = None) -> None:
        self.case, self.rows = case, np.arange(len(case.y)) if rows is None else rows
        self.X, self.y, self.weights = case.X[self.rows], case.y[self.rows], weights_of(case)[self.rows]
        self.depth: int = parent.depth + 1 if parent else 0
        self.known: dict[tuple[bytes, int], Node] = parent.known if parent else {}

    @cached_property
    def stop(self) -> Stop | None:
        if len(set(self.y.tolist())) == 1:
            return Stop.PURE
        if self.depth == self.case.get("max_depth"):
            return Stop.DEPTH
        if len(self.rows) < self.case.get("min_samples", 2):
            return Stop.SAMPLES
        excess = entropy(self.y, self.weights) - self.case.get("min_entropy", 0.0)
        require(abs(excess) > clear_gap(self.weights), "an entropy is near min_entropy")
        return Stop.ENTROPY if excess < 0 else Stop.NO_CANDIDATE if (self.X[0] == self.X).all() else None

    @cached_property
    def labels(self) -> list[Plain]:
        totals = weight_by_label(self.y, self.weights / self.weights.sum())
        return [list(totals)[index] for index in tied_for_best(totals.values(), gap=1e-3)]

    @cached_property
    def branches(self) -> list[tuple[Cut, "Node", "Node"]]:
        def child(side: Array) -> Node:
            key = self.rows[side].tobytes(), 0 if self.case.get("max_depth") is None else self.depth
            return self.known.setdefault(key, Node(self.case, self.rows[side], self))

        cuts = [] if self.stop else best_cuts(self.X, self.y, self.case.kinds, self.weights)
        return [(cut, child(cut.left), child(~cut.left)) for cut in cuts]

    @cached_property
    def pattern(self) -> Pattern:
        if self.stop:
            return record("Leaf", label=one_of(self.labels))
        return one_of(form for cut, a, b in self.branches for form in split_forms(cut, a.pattern, b.pattern))

    @cached_property
    def stops(self) -> set[Stop]:
        """The reasons for which leaves at or below this node stop."""
        return {self.stop} if self.stop else set().union(*(a.stops | b.stops for _, a, b in self.branches))

    @cached_property
    def has_idle_split(self) -> bool:
        """Whether a split at or below this node gains nothing."""
        below = any(a.has_idle_split or b.has_idle_split for _, a, b in self.branches)
        return below or any(cut.gain(self.y, self.weights) < NO_GAIN for cut, _, _ in self.branches)

    def plain(self) -> "Node":
        """For the checks that leave out splits with no gain and nodes with no candidate."""
        require(not self.stop, "the tree is a single leaf")
        require(Stop.NO_CANDIDATE not in self.stops and not self.has_idle_split, "a node has no useful split")
        return self

    def first_fault(self, found: Plain, path: str = "root_") -> tuple["Node", str, str] | None:
        """The right node, the path and the reason. Any of several tied splits is right."""
        if self.pattern.accepts(found):
            return None
        if self.stop:
            labels = " or ".join(map(repr, self.labels))
            return self, path, f"It should be a leaf labelled {labels}, because {self.stop.value}."
        taken = cut_of(found, self.X)
        for cut, on_left, on_right in self.branches:
            for rule, (a, b) in zip(cut.forms, [("left", "right"), ("right", "left")], strict=False):
                if taken and taken.feature == cut.feature and rule.accepts(taken.rule):
                    fault = on_left.first_fault(found[a], f"{path}.{a}")
                    return fault or on_right.first_fault(found[b], f"{path}.{b}")
        comparison = compare_cuts(taken, self.branches[0][0], self.y, self.weights)
        return self, path, comparison if SPLIT.accepts(found) else f"No reason to stop applies. {comparison}"


def split_forms(cut: Cut, left: object, right: object) -> Iterator[Pattern]:
    for rule, (first, second) in zip(cut.forms, [(left, right), (right, left)], strict=False):
        yield record("Split", feature=cut.feature, rule=rule, left=first, right=second)


def cut_of(node: Plain, X: Array) -> Cut | None:
    return read_cut(X, node["feature"], node["rule"]) if SPLIT.accepts(node) else None


def root_in(answer: Plain) -> Plain:
    return answer.get("root_") if isinstance(answer, dict) else None


def walk(node: Plain, row: Array) -> tuple[str, Plain]:
    """The path that a row takes through an answered tree, and the label that it finds, if any."""
    path = "root_"
    while cut := cut_of(node, row[None]):
        side = "left" if cut.left[0] else "right"
        node, path = node[side], f"{path}.{side}"
    return path, node["label"] if LEAF.accepts(node) else None
