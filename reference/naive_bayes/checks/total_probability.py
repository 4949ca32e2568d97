from grader.authoring import Case, Plain, Task

from ...shared.cases import EDGE, Facts, calls, listed
from ...shared.strategies import PROBABILITY
from ..strategies import SMALL, hypotheses

EXAMPLES = calls("priors likelihoods", ([0.0001, 0.9999], [0.99, 0.0099]), ([0.3, 0.7], [0.9, 0.2]))
EDGES = calls("priors likelihoods", ([1.0], [0.3]), ([0.5, 0.5], [0.4, 0.4]), ([0.5, 0.5], [0.2, 0.6]))
EDGES += calls("priors likelihoods", ([0.0, 1.0], [0.9, 0.2]), ([0.25, 0.75], [0.0, 1.0]))
EDGES += calls("priors likelihoods", ([0.4, 0.6], [0.0, 0.0]), ([0.4, 0.6], [1.0, 1.0]))


def explain(case: Case, answer: Plain) -> str:
    terms = (f"{p:g} * {q:g}" for p, q in zip(case.likelihoods, case.priors, strict=True))
    return f"P(D) = {listed(terms, ' + ')} = {case.likelihoods @ case.priors:.6g}."


def traits(case: Case) -> Facts:
    return {
        "there are three or more hypotheses": len(case.priors) > 2,
        "the number of hypotheses is not two": len(case.priors) != 2,
        "a prior or a likelihood is 0": not (case.priors.all() and case.likelihoods.all()),
    }


def legal(case: Case) -> bool:
    return all(0 <= p <= 1 for p in [*case.priors, *case.likelihoods]) and abs(sum(case.priors) - 1) < 1e-9


AXES = {"priors": "hypotheses", "likelihoods": "hypotheses"}
task = Task(
    "total_probability", tolerance=PROBABILITY, explain=explain, traits=traits, legal=legal, axes=AXES
)
check = task.check
check("examples", "The handout's test for a rare disease comes out right.", EXAMPLES, weight=EDGE, weak=True)
check("two_hypotheses", "Each likelihood is weighted by its prior.", hypotheses((2, 2)), weight=2)
check("many_hypotheses", "Every hypothesis counts.", hypotheses((3, 6)) | hypotheses((7, 24)), weight=2)
check("rare_data", "A small P(D) keeps its precision.", hypotheses((2, 2), SMALL))
check("edges", "There may be one hypothesis, equal entries, or entries of 0 and 1.", EDGES, weak=True)
