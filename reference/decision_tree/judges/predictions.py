"""The labels that `predict` may give: under any right tree, or under the student's own."""

from functools import cache
from typing import Any

import numpy as np

from grader.authoring import (
    AnyLabel,
    Anything,
    Case,
    Plain,
    SetWith,
    Untestable,
    expect,
    one_of,
    record,
    require,
)

from ..decision_tree import Array
from .splits import Cut, read_cut
from .trees import Node, answered_root, is_a, plain_root, root_of


def _possible_sides(cut: Cut, value: float) -> tuple[bool, bool]:
    """Whether some form of the rule sends the value with the left rows, and with the right rows."""
    left, right = cut.values[cut.left], cut.values[~cut.left]
    if isinstance(cut.rule, set | frozenset):
        return value not in right, value not in left
    return value < right.min(), value > left.max()


def _possible_labels(root: Node, query: Array) -> list[Any]:
    @cache
    def below(node: Node) -> set[Any]:
        labels = set(node.labels if node.stop else ())
        for cut, *children in node.branches:
            for child, is_possible in zip(children, _possible_sides(cut, query[cut.feature]), strict=True):
                labels |= below(child) if is_possible else set()
        return labels

    return sorted(below(root))


def any_predictions(case: Case) -> Any:
    root = root_of(case)
    return {"predictions": [one_of(_possible_labels(root, query)) for query in case.queries]}


def telling_predictions(case: Case) -> Any:
    """As `any_predictions`, for cases that no constant answer passes."""
    root = plain_root(case)
    options = [_possible_labels(root, query) for query in case.queries]
    require(not set.intersection(*map(set, options)), "one label would do for every row")
    return {"predictions": [one_of(labels) for labels in options]}


def _only_split(case: Case) -> tuple[Cut, Any, Any]:
    """The cut and the two labels of a tree that can only be one split."""
    branches = root_of(case).branches
    require(len(branches) == 1, "the root has no single best split")
    cut, left, right = branches[0]
    require(all(leaf.stop and len(leaf.labels) == 1 for leaf in (left, right)), "the tree is not one split")
    return cut, left.labels[0], right.labels[0]


def left_label(case: Case) -> Any:
    return {"predictions": [_only_split(case)[1]]}


def _unseen_code_goes(case: Case, *, astray: bool) -> Any:
    """Which label is on the right depends on whether the tree holds the set or its complement."""
    cut, *labels = _only_split(case)
    unseen = frozenset(case.queries[:, cut.feature].tolist())
    require(len(case.queries) == 1 and unseen.isdisjoint(cut.values), "the query is not one unseen code")
    options = []
    for form, (left, right) in zip(cut.forms, [labels, labels[::-1]], strict=True):
        assert isinstance(form, SetWith)
        lacking, holding = (
            SetWith(form.inside, form.outside | unseen),
            SetWith(form.inside | unseen, form.outside),
        )
        for rule, label in zip([lacking, holding], [left, right] if astray else [right, left], strict=True):
            options.append({"root_": record("Split", rule=rule), "predictions": [label]})
    return one_of(options)


def unseen_code_label(case: Case) -> Any:
    return _unseen_code_goes(case, astray=False)


def like_predictions(case: Case, answer: Plain) -> Any:
    found = answer["predictions"]
    if "queries" not in case or not isinstance(found, list) or len(found) != len(case.queries):
        return {"predictions": found}
    root = root_of(case)
    is_settled = [len(_possible_labels(root, query)) == 1 for query in case.queries]
    pairs = zip(found, is_settled, strict=True)
    return {"predictions": [label if settled else Anything() for label, settled in pairs]}


def like_unseen_code(case: Case, answer: Plain) -> Any:
    options = (_unseen_code_goes(case, astray=astray) for astray in (False, True))
    return next((each for each in options if each.accepts(answer)), {"predictions": answer["predictions"]})


def _walk(node: Plain, query: Array) -> tuple[str, Any]:
    """The path that a row takes through the student's tree, and the label that it finds."""
    path = "root_"
    while is_a("Split", node):
        rule = node["rule"]
        if isinstance(rule, list) and all(isinstance(code, int | float) for code in rule):
            rule = frozenset(rule)  # a list for a set is charged to the task that made it
        cut = read_cut(query[None], node["feature"], rule)
        if cut is None:
            raise Untestable(f"`{path}` has no readable feature and rule")
        side = "left" if cut.left[0] else "right"
        node, path = node[side], f"{path}.{side}"
    if not (is_a("Leaf", node) and AnyLabel().accepts(node["label"])):
        raise Untestable(f"`{path}` is neither a Split nor a Leaf with a label")
    return path, node["label"]


def _queries(case: Case, root: Plain) -> Array:
    if "queries" in case:
        return np.asarray(case.queries)
    if not (is_a("Split", root) and isinstance(root["rule"], int | float)):
        raise Untestable("`root_` has no threshold")
    return np.full((1, len(case.kinds)), float(root["rule"]))


def follows_any_tree(case: Case, answer: Plain) -> None:
    root = answered_root(answer)
    expect(answer, {"predictions": [_walk(root, query)[1] for query in _queries(case, root)]})


def follows_own_tree(case: Case, answer: Plain) -> None:
    follows_any_tree(case, answer)
    root = answered_root(answer)
    if not is_a("Split", root):
        raise Untestable("the tree is a single leaf")
    if len(answer["predictions"]) > 1 and len(set(answer["predictions"])) == 1:
        raise Untestable("the tree gives every row the same label")


def explain_predictions(case: Case, answer: Plain) -> str | None:
    root = answered_root(answer)
    try:
        queries = _queries(case, root)
        reached = [_walk(root, query) for query in queries]
    except Untestable:
        return None
    found = answer.get("predictions")
    if not isinstance(found, list) or len(found) != len(queries):
        return f"The answer needs one label for each query row, so its length is {len(queries)}."
    for query, (path, label), given in zip(queries, reached, found, strict=True):
        if given != label:
            return f"In your own tree, the row {query.tolist()} reaches `{path}`, whose label is {label!r}."
    return "These labels follow from your tree, so look at how `fit` grew it."
