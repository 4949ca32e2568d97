from grader.authoring import Case, Plain, Task

from ...shared.cases import EDGE, MANY_ROWS, PROBABILITY, Facts, calls, listed
from ..strategies import SMALL, hypotheses

EXAMPLES = calls("priors likelihoods", ([0.0001, 0.9999], [0.99, 0.0099]), ([0.3, 0.7], [0.9, 0.2]))
EDGES = calls("priors likelihoods", ([1.0], [0.3]), ([0.5, 0.5], [0.4, 0.4]), ([0.5, 0.5], [0.2, 0.6]))
EDGES += calls("priors likelihoods", ([0.0, 1.0], [0.9, 0.2]), ([0.25, 0.75], [0.0, 1.0]))
EDGES += calls("priors likelihoods", ([0.4, 0.6], [0.0, 0.0]), ([0.4, 0.6], [1.0, 1.0]))
EDGES += calls("priors likelihoods", ([0.5 / MANY_ROWS] * MANY_ROWS + [0.5], [0.2] * MANY_ROWS + [0.9]))
EDGES += calls("priors likelihoods", ([0.25, 0.75], [1, 0]), ([0, 1], [0.5, 0.3]))  # arrays of ints


def explain(case: Case, answer: Plain) -> str:
    terms = (f"{p:g} * {q:g}" for p, q in zip(case.likelihoods, case.priors, strict=True))
    return f"P(D) = {listed(terms, ' + ')} = {case.likelihoods @ case.priors:.6g}."


def traits(case: Case) -> Facts:
    return {"there are three or more hypotheses": len(case.priors) > 2}


task = Task("total_probability", tolerance=PROBABILITY, explain=explain, traits=traits)
check = task.check
check("examples", "The handout's test for a rare disease comes out right.", EXAMPLES, weight=EDGE, weak=True)
check("two_hypotheses", "Each likelihood is weighted by its prior.", hypotheses((2, 2)), weight=2)
check("many_hypotheses", "Every hypothesis counts.", hypotheses((3, 6)) | hypotheses((7, 24)), weight=2)
check("rare_data", "A small P(D) keeps its precision.", hypotheses((2, 2), SMALL))
check("edges", "There may be one hypothesis, equal entries, or entries of 0 and 1.", EDGES, weak=True)
