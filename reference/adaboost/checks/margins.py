import numpy as np

from grader.authoring import Case, Plain, Task, one_of, require
from grader.authoring.strategies import INDEX_LABELS, Arguments

from ...shared.cases import EDGE, Facts
from ..strategies import scripts, with_queries, with_truth
from ._boosting import Run, run_traits, runs
from ._examples import TEN_SCRIPT
from ._votes import EARLY_STOPS, VOTES, add_common_checks, every_ballot, tallies, working


def contested(problem: Arguments) -> Arguments:
    """The queries on which hypotheses differ, each with a true label that one of them names."""
    says = problem["says"][:, (problem["says"] != problem["says"][0]).any(axis=0)]
    queries = np.arange(says.shape[1])
    return problem | {"says": says, "truth": says[queries % len(says), queries]}


def with_unseen_labels(case: Arguments) -> Arguments:
    return case | {"truth": np.array([case["y"].min() - 1, case["y"].max() + 1, *case["truth"][2:]])}


STOPPED = [case | {"truth": np.ones(case["says"].shape[1], dtype=int)} for case in EARLY_STOPS]
LONGER = [every_ballot(TEN_SCRIPT, "cat", "dog") | {"truth": np.array(["cattle", "dog", "cat", "dogs"] * 2)}]
AGREED = with_truth(with_queries(scripts((3, 5))), agreed=True)
UNSEEN = with_truth(with_queries(scripts((3, 5), (2, 3), INDEX_LABELS))).map(with_unseen_labels)


def margins(case: Case, run: Run, alphas: tuple[float, ...]) -> list[float]:
    rows = zip(tallies(case, run, alphas), case.truth.tolist(), strict=True)
    return [(votes.pop(truth, 0.0) - max(votes.values(), default=0.0)) / sum(alphas) for votes, truth in rows]


def accept(case: Case) -> object:
    pairs = [(margins(case, run, run.alphas), margins(case, run, run.guarded_alphas)) for run in runs(case)]
    require(np.abs(np.diff(pairs, axis=1)).max() < 5e-4, "a guard moves a margin")
    return one_of(exact for exact, _ in pairs)


def explain(case: Case, answer: Plain) -> str:
    run = runs(case)[0]
    query, votes = working(case, margins(case, run, run.alphas), answer)
    return f"{votes} Its true label is {case.truth[query].item()!r}; the alphas sum to {sum(run.alphas):.4g}."


def traits(case: Case) -> Facts:
    rows = list(zip(tallies(case, runs(case)[0]), case.truth.tolist(), strict=True))
    return run_traits(case) | {
        "no hypothesis names some row's true label": any(truth not in votes for votes, truth in rows),
        "every hypothesis is right about some row": any(list(votes) == [truth] for votes, truth in rows),
        "a true label did not occur in fit": not np.isin(case.truth, case.y).all(),
    }


task = Task("margins", accept=accept, explain=explain, **VOTES | {"traits": traits})
add_common_checks(task, ask=with_truth, fix=contested, many=3)
task.check("unanimous", "It is 1 where every hypothesis is right, and -1 where all name one other.", AGREED)
task.check("unseen_label", "A true label that fit never saw has a vote of 0.", UNSEEN, count=5, weight=EDGE)
task.check("longer_label", "A true label may start like a known one, and be another.", LONGER, weight=EDGE)
task.check("early_stops", "After an early stop, the kept hypotheses vote.", STOPPED, weight=EDGE)
