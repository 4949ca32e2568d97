from functools import partial

from grader.authoring import Case, Plain, Task, one_of, require
from grader.authoring.strategies import Array, tables

from ...shared.cases import ALIKE_LABELS, EDGE, Facts
from ..model import MODEL
from . import _tables
from ._cuts import tally
from ._tables import MORE_ROWS, STEPS, legal_table, numbers, table, table_traits
from ._trees import Node, Stop, cut_of, root_in, split_forms

TEXTBOOK = [_tables.TEN_POINTS, numbers("01"), numbers("0110"), STEPS]
SETS = [_tables.TENNIS, _tables.TWO_GROUPS, table("0122", ("unordered", "5183"))]
ONE_LEAF = [numbers("1"), numbers("000"), numbers("110", max_depth=0), numbers("1002", max_depth=0)]
ONE_LEAF += [numbers("011", min_samples=4), numbers("0111", min_entropy=0.9)]
ONE_LEAF += [numbers("0" * 130 + "1" * 270, "0" * 400), numbers("01", weights=[0.3, 0.302], max_depth=0)]
ONE_LEAF += [numbers([a, b, b], max_depth=0) for a, b in ALIKE_LABELS]
DEPTHS = [numbers("0010001111101", max_depth=depth) for depth in (1, 2, 3, 9)]
DEPTHS += [STEPS | {"max_depth": 1}, numbers("0100000222232", max_depth=2)]
SAMPLES = [numbers("0000101", min_samples=rows) for rows in (2, 3, 4, 7)]
ENTROPIES = [numbers("00100001111", min_entropy=bits) for bits in (0.3, 0.7, 0.95)]
WEIGHTS = [numbers("0101", weights="1159"), *(numbers("01", weights=w) for w in ([0.5, 0.5], [4999, 1]))]
WEIGHTS += [numbers(y, weights=w, max_depth=0) for y, w in [("001", "115"), ("0101", "5113"), ("011", "322")]]
WEIGHTS += [numbers(y, weights=w, max_depth=1) for y, w in [("00012", "98712"), ("000112", "987113")]]
WEIGHTS += [numbers("0010111", weights="1159125", max_depth=1), numbers("011", weights="999", min_samples=4)]
WEIGHTS += [numbers("0101222", weights=w, max_depth=2) for w in ("1159999", "9511999")]
WEIGHTS += [numbers("01", weights=[19, 1], min_entropy=0.5), numbers("0001", weights="1113", min_entropy=0.9)]
PARITY = table("01101001", ("binary", "00001111"), ("binary", "00110011"), ("binary", "01010101"))
CONFLICTS = [numbers("011", "222"), numbers("10002", "11155"), numbers("001", "222", weights="115")]
DEFAULTS = list(map(numbers, ["01", "010", "0" * 29 + "1", "01" * 9]))
TWICE = [numbers("001100"), numbers("0001011", max_depth=1), numbers("00122", max_depth=2)]
BY_DEPTH, BY_ROWS = tables(MORE_ROWS, max_depth=[1, 2, 3]), tables(MORE_ROWS, min_samples=[3, 4, 5, 6])
BY_ENTROPY = tables(MORE_ROWS, min_entropy=[0.75, 0.85, 0.95, 1.2])
WEIGHTED = tables(_tables.WEIGHTED_ROWS, max_depth=[None, 1, 2], min_samples=[2, 3], min_entropy=[0.0, 0.5])


def any_tree(case: Case) -> object:
    return {"root_": Node(case).pattern}


def ending_with(stop: Stop, case: Case) -> object:
    """For the cases in which this reason ends a branch."""
    root = Node(case).plain()
    require(stop in root.stops and not root.has_idle_split, f"no leaf stops because {stop.value}")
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
check, edge = task.check, partial(task.check, weight=EDGE)
plain = partial(check, accept=lambda case: {"root_": Node(case).plain().pattern})
until = {stop: partial(check, accept=partial(ending_with, stop)) for stop in Stop}
by_default = MODEL.but(constructor="DecisionTree(kinds)", fit="fit(X, y)")

check("textbook", "Small trees that can be grown by hand.", TEXTBOOK)
edge("set_examples", "PlayTennis, and other trees that split by sets.", SETS)
edge("one_leaf", "The root itself may be a leaf.", ONE_LEAF, weak=True)
edge("depth_examples", "The root's depth is 0, and each branch has its own.", DEPTHS)
edge("row_examples", "A node with exactly min_samples rows is split.", SAMPLES)
edge("entropy_examples", "min_entropy is compared with a node's own entropy.", ENTROPIES)
edge("weight_examples", "Weights count in splits, entropies and labels, but not in min_samples.", WEIGHTS)
check("zero_gain", "A gain of 0 is no reason to stop.", [_tables.XOR, PARITY, numbers("0101", "0011")])
edge("conflict_examples", "A node with no candidate is a leaf.", CONFLICTS)
edge("defaults", "By default a tree grows until its leaves are pure.", DEFAULTS, model=by_default)
edge("refit", "A second fit forgets the first.", TWICE, probe=MODEL.second_fit())
edge("two_models", "Two models share nothing.", TWICE, probe=MODEL.two_models())
plain("continuous", "Each node takes a best split of its own rows.", tables(_tables.FEW_ROWS), weight=2)
plain("any_labels", "Labels may be any integers or strings, of many classes.", _tables.NAMED)
plain("any_scale", "Values may be close together, large or negative.", _tables.ANY_SCALE, weight=EDGE)
until[Stop.DEPTH]("max_depth", "A node is a leaf if its depth has reached max_depth.", BY_DEPTH)
until[Stop.SAMPLES]("min_samples", "A node is a leaf if it has fewer than min_samples rows.", BY_ROWS)
until[Stop.ENTROPY]("min_entropy", "A node is a leaf if its entropy is at most min_entropy.", BY_ENTROPY)
plain("weighted", "Weighted trees, under any of the settings.", WEIGHTED)
plain("together", "Weights, sets and any labels, all at once.", _tables.EVERYTHING, count=3, weight=EDGE)
