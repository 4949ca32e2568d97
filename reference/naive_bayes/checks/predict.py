import numpy as np

from grader.authoring import AnyLabel, Case, Pattern, Plain, Task, one_of, pattern, require, tied_for_best

from ._problems import COMMON, problem
from ._scores import NO_PRIOR, PLAIN, STEEP, Scores, add_common_checks, with_prior

GAP = 0.012  # in log score: two probabilities that are each 0.5% off cannot change places
TIES = [problem([2, 2], "00 11", "01", "01 00 10 11"), problem([2], "0 1 1 0 1 1", "012012", "1 0")]
CLOSE = [
    # The better label leads by less than 0.01, once as the first class and once as the second.
    *with_prior(problem([2], "0 0 1 0 1 1", "000111", "0 1", m=110.0)),
    *with_prior(problem([2], "0 0 1 0 1 1 0 1 0", "000111222", "1", m=110.0)),
    *with_prior(*TIES),
    TIES[0] | {"use_prior": False},
]


def best_labels(scores: Scores, use_prior: bool) -> list[list[Plain]]:
    return [[scores.classes[at] for at in tied_for_best(row, gap=GAP)] for row in scores.logs(use_prior)]


def accept(case: Case) -> list[Pattern]:
    scores = Scores(case).clear_of_guards()
    return list(map(one_of, best_labels(scores, scores.use_prior)))


def decided_by_prior(case: Case) -> object:
    rows = zip(best_labels(Scores(case), True), best_labels(Scores(case), False), strict=True)
    require(any(set(with_it).isdisjoint(without) for with_it, without in rows), "the prior decides nothing")
    return accept(case)


def like(case: Case, answer: Plain) -> object:
    """Rounding breaks ties as it pleases, so a row with tied labels is no evidence of any mistake."""
    if not pattern([AnyLabel()] * len(case.queries)).accepts(answer):
        return answer
    scores = Scores(case)
    is_tied = np.asarray((np.diff(np.sort([scores.logs(True), scores.logs(False)])) < 1e-9).any(axis=(0, 2)))
    return [AnyLabel() if tied else label for label, tied in zip(answer, is_tied, strict=True)]


def explain(case: Case, answer: Plain) -> str:
    return f"{Scores(case).working(accept(case), answer)} The largest wins."


task = Task("predict", accept=accept, like=like, explain=explain, **COMMON)
check = task.check
check("most_probable", "Each row gets the label with the highest posterior probability.", PLAIN, weight=4)
check("without_prior", "Without the prior, the likeliest wins.", NO_PRIOR, accept=decided_by_prior, weight=2)
check("close_calls", "A small lead is enough to win, and any tied label is right.", CLOSE, weak=True)
add_common_checks(task, STEEP | {"use_prior": True}, labels_weight=9)
