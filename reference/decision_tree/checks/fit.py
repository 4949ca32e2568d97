import numpy as np

from grader.authoring import Case, Plain, Task, one_of, require
from grader.authoring.strategies import KINDS, Array, tables, without_conflicts

from ...shared.cases import ALIKE_LABELS, EDGE, Facts
from ..model import MODEL
from . import _tables
from ._cuts import tally
from ._tables import (
    ANY_GRIDS,
    FEW_ROWS,
    MORE_ROWS,
    STEPS,
    WEIGHTED_ROWS,
    legal_table,
    numbers,
    table,
    table_traits,
)
from ._trees import Node, Stop, cut_of, root_in, split_forms

TEXTBOOK = [
    numbers("01"),
    numbers("0110"),
    STEPS,
    _tables.TENNIS,
    _tables.TWO_GROUPS,
    table("0122", ("unordered", "5183")),
]
STOPS = [
    numbers("110", max_depth=0),
    numbers("1002", max_depth=0),
    *(numbers("00101101", max_depth=depth) for depth in (1, 2, 3)),
    numbers("01002232", max_depth=2),  # both children of the root are split
    numbers("011", min_samples=4),
    *(numbers("0000101", min_samples=rows) for rows in (2, 3, 4)),
    numbers("000001", min_samples=6),
    numbers("0011", "0011", min_samples=3),  # equal rows each count
    numbers("0111", min_entropy=0.9),
    *(numbers("00100111", min_entropy=bits) for bits in (0.3, 0.8)),
]
WEIGHTS = [
    numbers("10110", weights="77338", max_depth=1),
    numbers("10110", weights="36242"),
    numbers("01", weights=[0.5, 0.5]),
    numbers("01", weights=[4999, 1]),
    numbers("01", weights=[0.3, 0.302], max_depth=0),
    numbers("001", weights="115", max_depth=0),
    numbers("011", weights="322", max_depth=0),
    numbers("00012", weights="98712", max_depth=1),
    numbers("0101222", weights="1159999", max_depth=2),
    numbers("0101222", weights="9511999", max_depth=2),
    numbers("011", weights="999", min_samples=4),
    numbers("01", weights=[19, 1], min_entropy=0.5),
    numbers("0001", weights="1113", min_entropy=0.9),
    numbers("0012", weights="9991", min_entropy=0.6),  # the right child stops by its own rows' weights
    numbers("001", "222", weights="115"),
]
EDGES = [
    numbers("1"),
    numbers("000"),
    _tables.XOR,
    numbers("0101", "0011"),
    numbers("011", "222"),
    numbers("10002", "11155"),
    numbers("0" * 130 + "1" * 270, "0" * 400),
    numbers("0011", 1e9 + np.arange(4)),
    *(numbers([a, b, b], max_depth=0) for a, b in ALIKE_LABELS),
]
# The fewest rows, the least entropy and the greatest depth at which a node must still be split.
DEFAULTS = [numbers("01"), numbers("0" * 199 + "1", "0" * 199 + "1"), numbers("01" * 9)]
TWICE = [numbers("0110"), numbers("0122")]
STOPPING = (
    tables(MORE_ROWS, max_depth=[1, 2])
    | tables(MORE_ROWS, min_samples=[3, 4, 5])
    | tables(MORE_ROWS, min_entropy=[0.75, 0.85, 0.95, 1.2])
)
TOGETHER = tables(
    WEIGHTED_ROWS,
    ("continuous", *KINDS),
    grids=ANY_GRIDS,
    max_depth=[None, 1, 2],
    min_samples=[2, 3],
    min_entropy=[0.0, 0.5],
).map(without_conflicts)


def any_tree(case: Case) -> object:
    return {"root_": Node(case).pattern}


def plain_tree(case: Case) -> object:
    return {"root_": Node(case).plain().pattern}


def stopped_tree(case: Case) -> object:
    root = Node(case).plain()
    require(root.stops != {Stop.PURE}, "no setting ends a branch")
    return {"root_": root.pattern}


def like(case: Case, answer: Plain) -> object:
    def alike(node: Plain, X: Array) -> object:
        if not (cut := cut_of(node, X)):
            return node
        return one_of(split_forms(cut, alike(node["left"], X[cut.left]), alike(node["right"], X[~cut.left])))

    return {"root_": alike(root_in(answer), case.X)}


def explain(case: Case, answer: Plain) -> str | None:
    if root_in(answer) is None or not (fault := Node(case).first_fault(root_in(answer))):
        return None
    node, path, reason = fault
    rows = f"Rows {node.rows.tolist()}" if len(node.rows) <= 12 else f"{len(node.rows)} rows"
    return f"{rows} reach `{path}`, where the weight is {tally(node.y, node.weights)}. {reason}"


def traits(case: Case) -> Facts:
    root = Node(case)
    return table_traits(case) | {
        "a node's best split gains nothing": root.has_idle_split,
        "equal rows have different labels": Stop.NO_CANDIDATE in root.stops,
        "a leaf is not pure": root.stops - {Stop.PURE},
    }


task = Task("fit", model=MODEL, accept=any_tree, like=like, explain=explain, traits=traits, legal=legal_table)
check = task.check
by_default = MODEL.but(constructor="DecisionTree(kinds)", fit="fit(X, y)")

check("textbook", "Small trees that can be grown by hand, PlayTennis among them.", TEXTBOOK, weight=1.5)
check("stop_examples", "Each setting stops a node exactly at its limit. The root's depth is 0.", STOPS)
check("weight_examples", "Weights count in splits, entropies and labels, but not in min_samples.", WEIGHTS)
check("edges", "A gain of 0 is no reason to stop, but having no candidate is.", EDGES)
check(
    "defaults", "By default a tree grows until its leaves are pure.", DEFAULTS, model=by_default, weight=EDGE
)
check("refit", "A second fit forgets the first.", TWICE, probe=MODEL.second_fit(), weight=EDGE)
check("two_models", "Two models share nothing.", TWICE, probe=MODEL.two_models(), weight=EDGE)
check(
    "growing", "Each node takes a best split of its own rows.", tables(FEW_ROWS), accept=plain_tree, weight=4
)
check(
    "stopping", "max_depth, min_samples and min_entropy make leaves.", STOPPING, accept=stopped_tree, weight=2
)
check(
    "together", "It is right with weights, any labels and any columns.", TOGETHER, accept=plain_tree, weight=2
)
