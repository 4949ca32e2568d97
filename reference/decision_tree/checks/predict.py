from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from grader.authoring import Anything, Case, Plain, SetWith, Task, expect, one_of, pattern, record, require
from grader.authoring import strategies as data
from grader.authoring.strategies import KINDS, Arguments, Array, label_sets, tables, without_conflicts

from ...shared.cases import ALIKE_GROUPS, EDGE, MANY_ROWS
from ..model import MODEL
from ..strategies import grouped_codes, with_queries
from . import _tables
from ._tables import ANY_GRIDS, TABLE, numbers, table
from ._trees import Node, root_in, walk


def asking(case: Arguments, *queries: float) -> Arguments:
    """About these values of its one column, or else about the training rows backwards."""
    return case | {"queries": np.array(queries, float)[:, None] if queries else case["X"][::-1]}


TEXTBOOK = [
    asking(numbers("0011"), 0, 3, 0.5, 2.5),
    asking(numbers("11001"), -5, 0.5, 2.5, 4, 99),
    asking(numbers("0110"), 2),
    asking(_tables.STEPS),
    asking(numbers("0011", "0213", [0.25, 0.5, 0.75, 1.25], "3120")),
    asking(numbers("0010111", max_depth=1)),
    asking(table("011", ("binary", "011"))),
    asking(_tables.TWO_GROUPS),
    asking(table("0112", ("unordered", "0120"), ("ordered", "1114"))),
]
NAMES: data.Names = [["no", "maybe", "yes"], ["maybe", "no"], ["10", "2"], [7, 3, 12]]
EDGES = [
    asking(numbers("11"), 0, 5, 9),
    asking(numbers("100", max_depth=0), 0),
    *(asking(numbers(y)) for y in NAMES + ALIKE_GROUPS),
    asking(numbers("0011", 1e8 + np.arange(4))),
    asking(numbers("0011", -1e6 + np.arange(4) / 128)),
    asking(numbers("011"), *np.arange(MANY_ROWS) % 3),
]
ONE_SPLIT = [numbers("0011"), numbers("100"), table("110", ("ordered", "025"))]
UNSEEN = [
    asking(table("010", ("unordered", "012")), 7),
    asking(table("1010", ("unordered", "1358")), 4),
    asking(table("01", ("unordered", "25")), 0),
]
TWICE = [asking(numbers("0011")), asking(numbers("1011"))]

# Every case grows a tree before it can be asked, so these are smaller than those of `fit`.
ROWS = label_sets((4, 6))
THRESHOLDS = with_queries(tables(ROWS, max_depth=[20, 2]))
_named = tables(label_sets((3, 5), (3, 4), data.ANY_LABELS), ("continuous", *KINDS), grids=ANY_GRIDS)
TOGETHER = with_queries(_named.map(without_conflicts) | grouped_codes())
NUDGED = with_queries(tables(ROWS, ("continuous", *KINDS)).map(without_conflicts), nudged=True)

WITH_TREE = MODEL.ask("predict", "root_")
AT_RULE = MODEL.ask("predict(np.array([[float(model.root_.rule)]]))")


def possible_labels(root: Node, query: Array) -> list[Plain]:
    """Under any right tree, with any form of each rule."""

    @cache
    def below(node: Node) -> set[Plain]:
        labels = set(node.labels if node.stop else ())
        for cut, on_left, on_right in node.branches:
            value, left, right = query[cut.feature], cut.values[cut.left], cut.values[~cut.left]
            is_set = isinstance(cut.rule, set | frozenset)
            labels |= below(on_left) if (value not in right if is_set else value < right.min()) else set()
            labels |= below(on_right) if (value not in left if is_set else value > left.max()) else set()
        return labels

    return sorted(below(root))


def any_labels(case: Case) -> object:
    return list(map(one_of, map(partial(possible_labels, Node(case)), case.queries)))


def telling_labels(case: Case) -> object:
    """For cases that no constant answer passes."""
    options = list(map(partial(possible_labels, Node(case).plain()), case.queries))
    require(not set.intersection(*map(set, options)), "one label would do for every row")
    return list(map(one_of, options))


def only_split(case: Case) -> tuple[list[Plain], Plain, Plain]:
    """The forms of the rule, and the two labels, of a tree that can only be one split."""
    (cut, left, right), *others = Node(case).plain().branches
    are_leaves = all(node.stop and len(node.labels) == 1 for node in (left, right))
    require(are_leaves and not others, "not one split")
    return cut.forms, left.labels[0], right.labels[0]


def unseen_code(case: Case, astray: bool = False) -> Any:
    """Which label is on the right depends on whether the tree holds the set or its complement."""
    (forms, *labels), unseen = only_split(case), frozenset(case.queries.ravel().tolist())
    require(case.queries.size == 1 and unseen.isdisjoint(case.X.ravel()), "the query is not one unseen code")
    return one_of(
        {"root_": record("Split", rule=rule), "predict": [sides[goes_right != astray]]}
        for form, sides in zip(forms, [labels, labels[::-1]], strict=True)
        for goes_right, rule in enumerate(
            [SetWith(form.inside | unseen, form.outside), SetWith(form.inside, form.outside | unseen)]
        )
    )


def like_unseen_code(case: Case, answer: Plain) -> object:
    astray = unseen_code(case, astray=True)
    return astray if astray.accepts(answer) else {"predict": answer["predict"]}


def like(case: Case, answer: Plain) -> object:
    if "queries" not in case or not isinstance(answer, list) or len(answer) != len(case.queries):
        return answer
    options = map(partial(possible_labels, Node(case)), case.queries)
    return [label if len(labels) == 1 else Anything() for label, labels in zip(answer, options, strict=True)]


def explain(case: Case, answer: Plain) -> str | None:
    if not (miss := pattern(any_labels(case)).difference(answer)) or not miss.path:
        return f"The answer needs one label for each query row, so its length is {len(case.queries)}."
    node, query, steps = Node(case), case.queries[miss.path[0]], []
    while node.branches:
        cut, left, right = node.branches[0]
        goes_left = replace(cut, values=query[[cut.feature]]).left[0]
        node, side = (left, "left") if goes_left else (right, "right")
        steps.append(f"goes {side} at {cut}, then ")
    return f"In one right tree, row {query.tolist()} {''.join(steps)}reaches the leaf {node.labels[0]!r}."


task = Task("predict", model=MODEL, accept=telling_labels, like=like, explain=explain, **TABLE)
check, edge = task.check, partial(task.check, weight=EDGE)
unseen = partial(edge, probe=WITH_TREE, accept=unseen_code, like=like_unseen_code, explain=None, weak=True)
at_rule = partial(check, probe=AT_RULE, accept=lambda case: [only_split(case)[1]], explain=None, weak=True)

check(
    "textbook",
    "Each row gets the label of the leaf that it reaches.",
    TEXTBOOK,
    accept=any_labels,
    weight=1.5,
)
check("edges", "A tree may be one leaf, labels any, values close and rows many.", EDGES, accept=any_labels)
at_rule("on_threshold", "A value equal to the threshold goes left.", ONE_SPLIT)
unseen("unseen_code", "A code that is not in the set goes right, even a new one.", UNSEEN)
edge("refit", "After a second fit, it follows the new tree.", TWICE, probe=MODEL.latest_fit("predict"))
check("thresholds", "Rows follow thresholds to a leaf.", THRESHOLDS, weight=3)
check("together", "Rows follow sets too, to labels of any kind.", TOGETHER, weight=2.5)


@task.judge(NUDGED, probe=WITH_TREE)
def new_values(case: Case, answer: Plain) -> None:
    """Values that training never saw follow the rules of the model's own tree."""
    # Only a tree that was really grown can show that `predict` walks it.
    expect([walk(root_in(answer), row)[1] for row in case.X], case.y, name="the tree's labels for X")
    expect(answer, {"predict": [walk(root_in(answer), query)[1] for query in case.queries]})
