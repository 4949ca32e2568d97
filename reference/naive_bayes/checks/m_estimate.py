from grader.authoring import Case, Plain, Task

from ...shared.cases import EDGE, PROBABILITY, calls
from ..strategies import tallies
from ._problems import smoothed

NAMES = "count total prior m"
COINS = calls(NAMES, (7, 10, 0.5, 10), (700, 1000, 0.5, 10), (7, 10, 0.5, 2), (7, 10, 0.5, 1))
EDGES = calls(NAMES, (4, 4, 0.5, 2), (4, 4, 0.5, 0), (0, 4, 0.5, 0), (1, 4, 0.0, 4), (1, 4, 1.0, 2))
EDGES += calls(NAMES, (0, 2000, 0.25, 1), (0, 0, 0.25, 2), (0, 0, 0.6, 1))
EDGES += calls(NAMES, (3 * 10**9, 5 * 10**9, 0.5, 1), (0, 0, 0.3, 0.001), (2, 9, 0.5, 1e9))
LARGE = tallies(totals=[1000, 7000, 30_000], counts=[1, 4, 13, 700], ms=[1, 10, 500, 100_000])


def explain(case: Case, answer: Plain) -> str:
    return f"The estimate is {smoothed(**case)}."


task = Task("m_estimate", tolerance=PROBABILITY, explain=explain)
check = task.check
check("coins", "The prior moves a few tosses of a coin far, and many hardly.", COINS, weight=EDGE, weak=True)
check("any_prior", "The estimate is (count + m prior) / (total + m).", tallies(), weight=4)
check("fractional_m", "m need not be a whole number.", tallies(ms=[0.5, 2.5, 0.25, 1.5, 7.75]))
check("zero_count", "An outcome that was never seen gets its share of m.", tallies(counts=[0]))
check("zero_m", "With m = 0 the estimate is the observed frequency.", tallies(ms=[0]))
check("large_numbers", "The formula is the same for large totals, large m and small estimates.", LARGE)
check("edges", "A count may be 0 or the whole total, a total 0, and a prior 0 or 1.", EDGES, weak=True)
