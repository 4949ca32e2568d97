from functools import partial

from grader.authoring import Case, Plain, Task, one_of, require
from grader.authoring.strategies import tables

from ...shared.cases import ALIKE_LABELS, EDGE
from ..strategies import grouped_codes
from . import _tables
from ._cuts import Cut, best_cuts, compare_cuts, read_cut
from ._tables import MORE_ROWS, TABLE, numbers, penguin_table, table, weights_of

TEXTBOOK = [_tables.TEN_POINTS, *map(numbers, ["0001", "1000", "0001001", "0000100101", "01"])]
TEXTBOOK += [numbers("0011", "3021", "0123", "1302"), numbers("0011", "3210", "0213")]
TEXTBOOK += [numbers("01110", "01234", [1, 2, 3, 900, 0])]
TEXTBOOK += [table("000110", ("ordered", "001112"), ("binary", "100110"))]
SETS = [_tables.TENNIS, _tables.TWO_GROUPS, table("010", ("unordered", "012"))]
SETS += [table("0100", ("ordered", "0122")), table("010110", ("unordered", "012345"))]
SETS += [table("01101001", ("unordered", range(8))), table("1202021", ("unordered", "0123231"))]
WEIGHTS = [numbers("0101", weights="1159"), numbers("01001", weights=[0.4, 0.3, 0.1, 0.1, 0.1])]
SCALES = [numbers("0011", values) for values in ([-4, -3, -2, 5], [-2, -1, 1, 2], [-1, 0, 0.5, 2])]
SCALES += [numbers("0111", [1e-7, 2e-7, 3e-7, 4e-7]), table("011", ("binary", "122"))]
SCALES += [numbers("0" * 38 + "1" * 94), numbers("0011", *["0213"] * 10, "0123", "0213")]
SCALES += [numbers("0101", [1e9, 1e9 + 2, 1e9 + 1, 1e9 + 3]), numbers("0011", *["0213"] * 33, "0123")]
SCALES.append(numbers("01" * 130 + "1" * 20, "0011" * 65 + "2" * 20))
SCALES += [numbers([a, a, a, b]) for a, b in ALIKE_LABELS]
CONSTANT = [numbers("0011", "7777", "0123"), table("0111", ("continuous", "0123"), ("binary", "1111"))]
CLOSE = list(map(numbers, ["00100101", "10100100", "00110001", "10001100"]))
ZERO = [_tables.XOR, numbers("111"), table("0101", ("continuous", "5555"), ("unordered", "3388"))]
# Both sides have the same mix. However the gain is summed, rounding puts some of these just below 0.
for mix, left, right in [("001", 1, 6), ("012", 1, 4), ("012", 5, 1), ("0001", 1, 5), ("00011", 1, 2)]:
    ZERO.append(numbers(mix * (left + right), "0" * len(mix) * left + "1" * len(mix) * right))
NONE = [numbers("1"), table("011", ("continuous", "222"), ("unordered", "111"))]
PENGUINS = [
    _tables.PENGUINS,
    penguin_table("island", "sex", "year"),
]
DISCRETE = tables(MORE_ROWS, ("ordered", "binary", "continuous"), (2, 3))


def best(case: Case) -> list[Cut]:
    return best_cuts(case.X, case.y, case.kinds, weights_of(case))


def any_best(case: Case) -> object:
    cuts = best(case)
    return one_of([cut.feature, one_of(cut.forms)] for cut in cuts) if cuts else None


def gainful(case: Case) -> object:
    require(any(cut.gain(case.y, weights_of(case)) > 0.02 for cut in best(case)), "there is next to no gain")
    return any_best(case)


def moved_by_weights(case: Case) -> object:
    weighted, equal = (set(map(str, best(each))) for each in (case, Case(case, weights=None)))
    require(weighted.isdisjoint(equal), "the weights do not change the best split")
    return gainful(case)


def answered(case: Case, answer: Plain) -> Cut | None:
    return read_cut(case.X, *answer) if isinstance(answer, list) and len(answer) == 2 else None


def like(case: Case, answer: Plain) -> object:
    return [cut.feature, one_of(cut.forms)] if (cut := answered(case, answer)) else answer


def explain(case: Case, answer: Plain) -> str:
    if not (cuts := best(case)):
        return "Each column has a single value, so there is no candidate."
    return compare_cuts(answered(case, answer), cuts[0], case.y, weights_of(case))


task = Task("best_split", accept=gainful, like=like, explain=explain, **TABLE)
check, edge = task.check, partial(task.check, weight=EDGE)
check("textbook", "Small examples that can be worked by hand.", TEXTBOOK)
edge("set_examples", "Only an unordered feature is split by a set.", SETS)
edge("weight_examples", "Weights can move the best split.", WEIGHTS)
edge("scale_examples", "Values may be close, negative, zero or many.", SCALES)
edge("constant_column", "A column with one value is passed over.", CONSTANT)
edge("close_gains", "A small lead in gain is still a lead.", CLOSE)
check("zero_gain", "A candidate is returned even if it gains 0.", ZERO, accept=any_best, weak=True)
edge("no_candidate", "With no candidate the answer is None.", NONE, accept=any_best, weak=True)
edge("penguins", "The best split of the penguins.", PENGUINS)
check("continuous", "The best threshold of all the columns.", tables(MORE_ROWS, columns=(2, 4)))
check("discrete", "Binary and ordered columns, whose values repeat.", DISCRETE)
check("unordered", "Sets compete with thresholds.", grouped_codes() | _tables.ALL_KINDS)
check("weighted", "The best split by weighted gain.", tables(_tables.WEIGHTED_ROWS), accept=moved_by_weights)
check("any_labels", "Labels may be any integers or strings, of many classes.", _tables.NAMED)
check("any_scale", "Values may be close together, large or negative.", _tables.ANY_SCALE)
