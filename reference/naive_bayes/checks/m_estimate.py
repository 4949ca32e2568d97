from grader.authoring import Case, Plain, Task

from ...shared.cases import PROBABILITY, calls
from ..strategies import tallies
from ._problems import smoothed

EXAMPLES = calls(
    "count total prior m",
    (7, 10, 0.5, 10),
    (700, 1000, 0.5, 10),
    (4, 4, 0.5, 2),
    (4, 4, 0.5, 0),
    (0, 4, 0.5, 0),
    (1, 4, 0.3, 0),
    (1, 4, 0.0, 4),
    (1, 4, 1.0, 2),
    (0, 2000, 0.25, 1),
    (0, 0, 0.25, 2),
    (0, 0, 0.3, 0.001),
    (3 * 10**9, 5 * 10**9, 0.5, 1),
    (2, 9, 0.5, 1e9),
)
ANY_M = (
    tallies(ms=[0.5, 2.5, 0.25, 1.5, 0])
    | tallies(counts=[0], ms=[0.5, 2.5, 7.75])
    | tallies(totals=[1000, 7000, 30_000], counts=[1, 4, 13, 700], ms=[1, 10, 500, 100_000])
)


def explain(case: Case, answer: Plain) -> str:
    return f"The estimate is {smoothed(**case)}."


task = Task("m_estimate", tolerance=PROBABILITY, explain=explain)
check = task.check
check(
    "examples", "It is right for the handout's coins, and with any value at its limit.", EXAMPLES, weak=True
)
check("any_prior", "The estimate is (count + m prior) / (total + m).", tallies(), weight=3)
check("any_m", "m may be 0, a fraction or large, and a count 0.", ANY_M, weight=1.5)
