from grader.authoring import Case, Plain, Task

from ...shared.cases import PROBABILITY, Facts, calls
from ..naive_bayes import posterior
from ..strategies import SMALL, observations

EXAMPLES = calls(
    "prior likelihood evidence",
    (0.0001, 0.99, 0.01),
    (0.0, 0.5, 0.25),
    (0.5, 0.0, 0.25),
    (1.0, 0.25, 0.25),
    (0.5, 0.5, 0.25),
    (0.25, 1.0, 1.0),
    (0.001, 0.01, 0.00002),
    (0.00027, 0.3, 0.6),
)
RARE = observations(priors=SMALL) | observations(likelihoods=SMALL)


def explain(case: Case, answer: Plain) -> str:
    return f"P(H | D) = {case.prior:g} * {case.likelihood:g} / {case.evidence:g} = {posterior(**case):.6g}."


def traits(case: Case) -> Facts:
    return {"the evidence is below 0.01": case.evidence < 0.01}


def legal(case: Case) -> bool:
    """From an evidence of 1e-5 up, a guard of 1e-9 on it is well within the tolerance."""
    joint, are_probabilities = case.prior * case.likelihood, all(0 <= p <= 1 for p in case.values())
    return are_probabilities and max(joint, 1e-5) <= case.evidence <= joint + 1 - case.prior


task = Task("posterior", tolerance=PROBABILITY, explain=explain, traits=traits, legal=legal)
check = task.check
check("examples", "It is right for the handout's example, and with values of 0 or 1.", EXAMPLES, weak=True)
check("bayes_rule", "P(H | D) is P(H) P(D | H) / P(D).", observations(), weight=3)
check("rare_events", "It keeps its precision when the hypothesis or the data are unlikely.", RARE, weight=1.5)
