import numpy as np

from grader.authoring import Case, Plain, Task, one_of, require
from grader.authoring.strategies import Arguments

from ...shared.cases import Facts, spelt, spelt_rows
from ..strategies import with_truth
from ._boosting import Run, run_traits, runs
from ._examples import TEN_SCRIPT, script
from ._votes import (
    EARLY_STOPS,
    OTHER_LABELS,
    THREE_LABELS,
    VOTES,
    add_common_checks,
    every_ballot,
    tallies,
    working,
)


def contested(problem: Arguments) -> Arguments:
    """The queries on which hypotheses differ, each with a true label that one of them names."""
    says = problem["says"][:, (problem["says"] != problem["says"][0]).any(axis=0)]
    queries = np.arange(says.shape[1])
    return problem | {"says": says, "truth": says[queries % len(says), queries]}


EDGES = [
    *(case | {"truth": np.ones(case["says"].shape[1], dtype=int)} for case in EARLY_STOPS),
    TEN_SCRIPT | {"says": np.array([[1], [-1], [-1]]), "truth": np.array([1])},
    script("+++--", "+++++") | {"says": np.array([[1, -1]]), "truth": np.array([1, 1])},  # a small alpha
    # No hypothesis names the true label, and then all do.
    THREE_LABELS | {"says": spelt_rows("bba bca bba bca"), "truth": spelt("aaa")},
]
UNSEEN = [
    every_ballot(TEN_SCRIPT, 0, 1) | {"truth": np.array([-1, 2, 0, 1] * 2)},
    every_ballot(TEN_SCRIPT, "cat", "dog") | {"truth": np.array(["cattle", "dog", "cat", "dogs"] * 2)},
]
LABELS = [contested(case) for case in OTHER_LABELS]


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
add_common_checks(task, ask=with_truth, fix=contested, classes_weight=3)
task.check("label_kinds", "Labels that look alike keep their own votes.", LABELS)
task.check("edges", "Training may stop early, a vote be unanimous, and X have one row.", EDGES, weight=1.5)
task.check("unseen_label", "A true label that fit never saw has a vote of 0.", UNSEEN)
