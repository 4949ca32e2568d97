from grader.authoring import Case, Plain, Task, any_order, one_of
from grader.authoring.strategies import KINDS, ODD_GRIDS, Arguments, spread

from ...shared.cases import EDGE, Values, spelt
from ..decision_tree import candidate_splits
from ..strategies import coded_values, features, repeating_values
from ._cuts import Cut, read_cut
from ._tables import legal_column


def columns(kind: str, *values: Values) -> list[Arguments]:
    return [{"values": spelt(each).astype(float), "kind": kind} for each in values]


TEXTBOOK = columns("binary", "0110") + columns("ordered", "0122")
TEXTBOOK += columns("continuous", [48, 40, 72, 60, 90, 80, 48], [0.5, 0.25, 2.75])
SETS = columns("unordered", "01", "2011", "0123", "83514", "4102563", range(9))
NONE = [case for kind in KINDS for case in columns(kind, "111")] + columns("continuous", [2.5])
CODES = columns("binary", "121", "53") + columns("ordered", "9272")
SCALES = columns("continuous", [1.0001, 1.0, 1.0003], [0, 2e-7, 1e-7], [-3, 1, -1, -2.5], [2e9, 2e9 + 1])
SCALES += columns("continuous", 1e6 + spelt("1023") / 32, [(37 * i % 270) ** 2 for i in range(270)])
SCALES += columns("continuous", [-0.0, 1, 0.0]) + columns("ordered", range(8))
ANY_SCALE = features("continuous", (3, 24), lambda rows: spread(rows, ODD_GRIDS))


def accept(case: Case) -> object:
    return any_order(one_of(Cut(case["values"], rule).forms) for rule in candidate_splits(**case))


def like(case: Case, answer: Plain) -> object:
    def alike(item: Plain) -> object:
        if isinstance(item, list):  # in place of a set, so either side in any order
            return one_of(map(any_order, [item, sorted(set(case["values"].tolist()) - set(item))]))
        cut = read_cut(case["values"][:, None], 0, item)
        return one_of(cut.forms) if cut else item

    return any_order(map(alike, answer)) if isinstance(answer, list) else answer


def explain(case: Case, answer: Plain) -> str:
    distinct, wanted = len(set(case["values"].tolist())), len(candidate_splits(**case))
    formula = f"2^{distinct - 1} - 1" if case.kind == "unordered" else f"{distinct} - 1"
    yours = f" Your list has {len(answer)}." if isinstance(answer, list) and len(answer) != wanted else ""
    return f"The number of distinct values is {distinct}, so that of rules is {formula} = {wanted}.{yours}"


def legal(case: Case) -> bool:
    return legal_column(**case)


AXES = {"values": "rows"}  # and not the letters of `kind`
task = Task("candidate_splits", accept=accept, like=like, explain=explain, legal=legal, axes=AXES)
check = task.check
check("textbook", "k distinct values have k - 1 thresholds.", TEXTBOOK)
check("set_examples", "k unordered codes have 2^(k-1) - 1 sets.", SETS)
check("one_value", "A single distinct value has no candidate.", NONE, weak=True)
check("any_codes", "Codes need not start at 0 or be consecutive.", CODES, weight=EDGE)
check("scale_examples", "Values may be close, large, negative or many.", SCALES, weight=EDGE)
check("continuous", "One threshold for each pair of neighbours.", features("continuous", (3, 24), spread))
check("repeats", "A repeated value counts once.", repeating_values())
check("ordered", "An ordered feature takes thresholds.", coded_values("ordered", (2, 6)))
check("unordered", "One set for each way to part the codes.", coded_values("unordered", (2, 5)))
check("any_scale", "Thresholds part neighbours at any scale.", ANY_SCALE)
