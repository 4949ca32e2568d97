from grader.authoring import Case, Plain, Task

from ...shared.cases import MANY_ROWS, PROBABILITY, Facts, calls, listed
from ..strategies import PERCENTS, SMALL, hypotheses

EXAMPLES = calls(
    "priors likelihoods",
    ([0.0001, 0.9999], [0.99, 0.0099]),
    ([1.0], [0.3]),
    ([0.5, 0.5], [0.4, 0.4]),
    ([0.5, 0.5], [0.2, 0.6]),
    ([0.25, 0.75], [0.0, 1.0]),
    ([0.4, 0.6], [0.0, 0.0]),
    ([0.25, 0.75], [0.00013, 0.00027]),
    ([0.4, 0.6], [1, 1]),  # an array of ints, as in the next
    ([0, 1], [0.5, 0.3]),
    ([0.5 / MANY_ROWS] * MANY_ROWS + [0.5], [0.2] * MANY_ROWS + [0.9]),
)
MANY = hypotheses((3, 24), PERCENTS) | hypotheses((3, 6), SMALL)


def explain(case: Case, answer: Plain) -> str:
    terms = (f"{p:g} * {q:g}" for p, q in zip(case.likelihoods, case.priors, strict=True))
    return f"P(D) = {listed(terms, ' + ')} = {case.likelihoods @ case.priors:.6g}."


def traits(case: Case) -> Facts:
    return {"there are three or more hypotheses": len(case.priors) > 2}


task = Task("total_probability", tolerance=PROBABILITY, explain=explain, traits=traits)
check = task.check
check("examples", "It is right for the handout's example, and with entries of 0 or 1.", EXAMPLES, weak=True)
check("two_hypotheses", "Each likelihood is weighted by its prior.", hypotheses((2, 2)), weight=2)
check("many_hypotheses", "Every hypothesis counts, and a small P(D) keeps its precision.", MANY, weight=2)
