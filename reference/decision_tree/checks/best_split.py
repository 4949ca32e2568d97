from grader.authoring import Case, Plain, Task, one_of, require
from grader.authoring.strategies import KINDS, tables

from ...shared.cases import ALIKE_LABELS
from ..strategies import grouped_codes
from . import _tables
from ._cuts import Cut, best_cuts, compare_cuts, read_cut
from ._tables import ANY_GRIDS, MORE_ROWS, TABLE, WEIGHTED_ROWS, numbers, table, weights_of

TEXTBOOK = [
    *map(numbers, ["01", "0001", "1000", "0001001", "0000100101"]),
    *map(numbers, ["00100101", "10001100"]),  # the best gain leads by very little
    numbers("0011", "3021", "0123", "1302"),
    numbers("01110", "01234", [1, 2, 3, 900, 0]),
    table("000110", ("ordered", "001112"), ("binary", "100110")),
    # Between them, these two move if the weights are squared, shifted, inverted or out of step.
    numbers("10110", weights="77338"),
    numbers("10110", weights="36242"),
]
SETS = [
    _tables.TENNIS,
    _tables.TWO_GROUPS,
    table("010", ("unordered", "012")),
    table("0100", ("ordered", "0122")),
    table("010110", ("unordered", "012345")),
    table("1202021", ("unordered", "0123231")),
]
EXTREMES = [
    numbers("0011", [-4, -3, -2, 5]),
    numbers("0011", [-2, -1, 1, 2]),  # the midpoint is 0, which Python takes for false
    numbers("0011", [-1, 0, 0.5, 2]),  # and here the lower neighbour is
    numbers("0111", [1e-7, 2e-7, 3e-7, 4e-7]),
    numbers("0101", [1e9, 1e9 + 2, 1e9 + 1, 1e9 + 3]),
    table("011", ("binary", "122")),
    numbers("0011", "7777", "0123"),
    table("0111", ("continuous", "0123"), ("binary", "1111")),
    numbers("0" * 128 + "1" * 4),  # a search of every second, third or tenth threshold misses this cut
    numbers("011", *["001"] * 33, "011"),
    numbers("01" * 130 + "1" * 20, "0011" * 65 + "2" * 20),
    *(numbers([a, a, b]) for a, b in ALIKE_LABELS),
]
ZERO = [
    numbers("1"),
    table("011", ("continuous", "222"), ("unordered", "111")),
    _tables.XOR,
    numbers("111"),
    table("0101", ("continuous", "5555"), ("unordered", "3388")),
]
# Both sides have the same mix. However the gain is summed, rounding puts some of these just below 0.
for mix, left, right in [("001", 1, 6), ("012", 1, 4), ("012", 5, 1), ("0001", 1, 5), ("00011", 1, 2)]:
    ZERO.append(numbers(mix * (left + right), "0" * len(mix) * left + "1" * len(mix) * right))
THRESHOLDS = tables(MORE_ROWS, ("continuous", "ordered", "binary"), (2, 3))
UNORDERED = grouped_codes() | tables(MORE_ROWS, KINDS, (2, 2))
WEIGHTED = tables(WEIGHTED_ROWS, grids=ANY_GRIDS)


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
check = task.check
check("textbook", "Small examples that can be worked by hand.", TEXTBOOK)
check("set_examples", "Only an unordered feature is split by a set.", SETS)
check("extremes", "Values may be close, constant or many, and labels alike.", EXTREMES)
check("zero_gain", "A gain of 0 is enough. None means no candidate.", ZERO, accept=any_best, weak=True)
check("thresholds", "The best threshold of all the columns.", THRESHOLDS, weight=3)
check("unordered", "Sets compete with thresholds.", UNORDERED)
check("weighted", "The best by weighted gain, for any labels.", WEIGHTED, accept=moved_by_weights, weight=2)
