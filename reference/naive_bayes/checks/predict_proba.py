from grader.authoring import Case, Plain, Task
from grader.authoring.strategies import Array

from ...shared.cases import PROBABILITY
from ._problems import COMMON
from ._scores import NO_PRIOR, PLAIN, WIDEST, Scores, add_common_checks


def accept(case: Case) -> Array:
    return Scores(case).clear_of_guards().probabilities()


def explain(case: Case, answer: Plain) -> str:
    return f"{Scores(case).working(accept(case), answer)} Each probability is a class's share of the sum."


task = Task("predict_proba", accept=accept, tolerance=PROBABILITY, explain=explain, **COMMON)
task.check("posteriors", "Each row is the prior times its codes' likelihoods, normalised.", PLAIN, weight=4)
task.check("without_prior", "When `use_prior` is false, the prior is left out.", NO_PRIOR, weight=2)
add_common_checks(task, WIDEST, labels_weight=3)
