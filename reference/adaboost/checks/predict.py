import numpy as np

from grader.authoring import Case, Plain, Task, one_of, require, tied_for_best

from ...shared.cases import MANY_ROWS
from ._boosting import Run, runs
from ._examples import TEN_SCRIPT, script, wrong_on
from ._votes import EARLY_STOPS, OTHER_LABELS, VOTES, Tally, add_common_checks, every_ballot, tallies, working

CLOSE = [
    every_ballot(wrong_on(8, range(2), range(2, 5))),  # both errors are 1/4
    every_ballot(wrong_on(9, range(3), range(3, 7))),  # both are 1/3
    every_ballot(wrong_on(24, range(7), range(7, 17))),  # 7/24 and 5/17, whose alphas are 0.006 apart
    every_ballot(wrong_on(18, range(5), range(5, 12))),  # 5/18 and 7/26: here the second leads
]
# Whether a tie is exact depends on how `fit` rounds, and the sign of a sum is wrong only if it is. That sign
# fails the other labels anyway, so with the two in one check the rounding of another task moves no mark.
LABELS = [*OTHER_LABELS, *CLOSE]
EDGES = [
    *EARLY_STOPS,
    TEN_SCRIPT | {"says": np.array([[1], [-1], [-1]])},
    script("++--", "+++-") | {"says": np.resize([1, -1, -1], (1, MANY_ROWS))},
]


def winners(votes: Tally, guarded: Tally) -> object:
    best = [list(votes)[index] for index in tied_for_best(votes.values(), gap=5e-3)]
    drift = max(abs(guarded[label] - votes[label]) for label in votes)
    leads = [votes[best[0]] - votes[label] for label in votes if label not in best]
    require(all(lead > 4 * drift for lead in leads), "a guard could tip the vote")
    return one_of(best)


def labels(case: Case, run: Run) -> list[object]:
    return list(map(winners, tallies(case, run), tallies(case, run, run.guarded_alphas)))


def accept(case: Case) -> object:
    return one_of(labels(case, run) for run in runs(case))


def explain(case: Case, answer: Plain) -> str:
    return working(case, labels(case, runs(case)[0]), answer)[1]


task = Task("predict", accept=accept, explain=explain, **VOTES)
add_common_checks(task, ask=lambda cases: cases, fix=lambda case: case, classes_weight=8)
task.check(
    "label_kinds",
    "Labels come back whole. A narrow lead wins, and a tie is free.",
    LABELS,
    weight=2,
)
task.check("edges", "Training may have stopped early, and X may have one row or many.", EDGES)
