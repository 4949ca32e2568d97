from grader.authoring import Case, Plain, Task, any_order, one_of
from grader.authoring.strategies import Arguments

from ...shared.cases import Values, spelt
from ..decision_tree import candidate_splits
from ..strategies import coded_values, distinct_values, measured_values
from ._cuts import Cut, read_cut
from ._tables import ANY_GRIDS, legal_column


def columns(kind: str, *values: Values) -> list[Arguments]:
    return [{"values": spelt(each).astype(float), "kind": kind} for each in values]


TEXTBOOK = [
    *columns("binary", "0110"),
    *columns("ordered", "0122", "9272"),
    *columns("continuous", [48, 40, 72, 60, 90, 80, 48], [0.5, 0.25, 2.75]),
]
SETS = columns("unordered", "01", "2011", "0123", range(9))
EDGES = [
    *columns("binary", "111", "53"),
    *columns("unordered", "111"),
    *columns("ordered", "111", range(8)),
    *columns("continuous", [2.5], [-0.0, 1, 0.0], [-3, 1, -1, -2.5]),
    *columns("continuous", [0, 2e-7, 1e-7], [2e9, 2e9 + 1], 1e6 + spelt("1023") / 32),
    *columns("continuous", [(37 * i % 270) ** 2 for i in range(270)]),
]
THRESHOLDS = measured_values(ANY_GRIDS) | coded_values("ordered", (2, 6))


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
check("edges", "One distinct value has no candidate. Values may be close, large or many.", EDGES)
check("continuous", "One threshold for each pair of neighbours.", distinct_values(), weight=2)
check("any_values", "Values may repeat, be of any scale, or be ordered codes.", THRESHOLDS)
check("unordered", "One set for each way to part the codes.", coded_values("unordered", (2, 5)))
