"""The votes behind `predict` and `margins`, and the checks that the two have in common."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from grader.authoring import Case, Plain, Task
from grader.authoring.strategies import INDEX_LABELS, INTEGER_LABELS, Arguments, Cases, Span

from ...shared.cases import ALIKE_LABELS, EDGE, MANY_ROWS, first_wrong
from ..model import FIRST_ROWS, QUERIES, ROWS, STUMPS, VOTING
from ..strategies import MANY, after_another, scripts, with_queries
from ._boosting import Run, legal_run, run_traits, runs
from ._examples import FIVE_ROUNDS, TEN_SCRIPT, boosted, rotation, script, table

Asking = Callable[[Cases], Cases]
Tally = dict[Plain, float]


def every_ballot(problem: Arguments, *names: Plain) -> Arguments:
    """A query for each way in which the hypotheses can vote, with any `names` for the sorted labels."""
    labels = np.unique(problem["y"])
    problem = problem | {"says": np.array(list(product(labels, repeat=len(problem["script"])))).T.copy()}
    return {key: np.array(names or labels)[np.searchsorted(labels, old)] for key, old in problem.items()}


def long_run(rounds: int) -> Arguments:
    """A rotation, and six queries on which its hypotheses vote irregularly."""
    turns, queries = np.ogrid[:rounds, 1:7]
    return rotation(3, rounds) | {"says": np.where((turns * turns // 3 + turns * queries) % 7 < 3, 1, -1)}


SIGNS = [every_ballot(TEN_SCRIPT), every_ballot(FIVE_ROUNDS)]
LONG = [long_run(7), long_run(55), SIGNS[0] | {"says": np.tile(SIGNS[0]["says"], MANY_ROWS // 8)}]
_pairs: list[Sequence[Plain]] = [
    (0, 1),
    (2, -1),
    ("cat", "catfish"),
    ("2", "10"),
    *ALIKE_LABELS,
    ("no", "yes"),
]
TWO_LABELS = [every_ballot(TEN_SCRIPT, *names) for names in _pairs]
# Here the first hypothesis always says "no", so its array has no room for "yes".
TWO_LABELS[-1]["says"] = TWO_LABELS[-1]["says"][:, :4].copy()
_three = script("aaabbbcc", "baabbbcc abccbbcc aaabacab aaacbbcc")
THREE_LABELS = [every_ballot(_three, *names) for names in [(0, 1, 2), (1, -1, 0), ("n", "yes", "maybe")]]
_stops = ["++-- +++-", "+-++ +++-", "+++- -+-- ++--", "+++- -+-- +--- --++", "+++- -+-- +--- +-+-"]
EARLY_STOPS = [every_ballot(script("++--", hypotheses)) for hypotheses in _stops]
EARLY_STOPS += [every_ballot(script("+++--", h)) for h in ("++++- -++-- +---- --+++", "++++- -++-- --+--")]


def tallies(case: Case, run: Run, alphas: Sequence[float] | None = None) -> list[Tally]:
    """For each query, the vote of each label that is named."""
    if "says" in case:
        ballots = case.says[list(run.kept)]
    else:
        rows = [case.X.tolist().index(query) for query in case.queries.tolist()]
        ballots = np.array([run.predictions[call][rows] for call in run.kept])
    weights = np.array(alphas or run.alphas)
    return [{label: math.fsum(weights[said == label]) for label in said.tolist()} for said in ballots.T]


def working(case: Case, right: object, answer: Plain) -> tuple[int, str]:
    """The first query on which the answer differs, and its votes."""
    query = first_wrong(right, answer)
    votes = (f"{vote:.4g} for {label!r}" for label, vote in tallies(case, runs(case)[0])[query].items())
    return query, f"On query {query} the alphas add up to {', '.join(votes)}."


def legal(case: Case) -> bool:
    """Queries are training rows, since a valid threshold may fall on either side of any other value."""
    return legal_run(case) and all(query.tolist() in case.X.tolist() for query in case.get("queries", []))


VOTES = {"model": VOTING, "traits": run_traits, "legal": legal}


def add_common_checks(task: Task, ask: Asking, fix: Callable[[Arguments], Arguments], many: float) -> None:
    """`ask` adds to drawn cases what the method is told, and `fix` to fixed ones. `many` is a weight."""
    truth = ", truth" * (task.id == "margins")
    refitted = f"""
        from contextlib import suppress
        lines, queries = list(np.hstack([first_script, np.full(says.shape, first_y[0])])), {QUERIES}
        learner, given = scripted(lines)
        model = AdaBoost(learner, len(script))
        model.fit({FIRST_ROWS}, first_y)
        with suppress(Exception): model.{task.id}(queries{truth})
        lines[:], given[:] = np.hstack([script, says]), []
        model.fit({ROWS}, y)
        with suppress(Exception): model.{task.id}(queries[::-1].copy(){truth})
        model.{task.id}(queries{truth})
    """

    def own_rows(problem: Arguments) -> Arguments:
        backwards = {"queries": problem["X"][:0:-1].copy(), "truth": problem["y"][:0:-1].copy()}
        return problem | (backwards if truth else {"queries": backwards["queries"]})

    def drawn(id: str, rule: str, problems: Cases, queries: Span = (5, 10), **options: Any) -> None:
        task.check(id, rule, ask(with_queries(problems, queries)), **options)

    task.check("signs", "It is right for every way to vote for +1 and -1.", list(map(fix, SIGNS)))
    task.check("two_labels", "It is right for any two integers or strings.", list(map(fix, TWO_LABELS)))
    task.check("three_labels", "It is right for every way to vote for three.", list(map(fix, THREE_LABELS)))
    drawn("weighted_vote", "Each hypothesis votes with its alpha.", scripts((3, 7)), weight=3)
    drawn("any_integers", "Labels may be any integers.", scripts((3, 6), (2, 3), INTEGER_LABELS))
    drawn("many_classes", "Each label has its own vote.", scripts((4, 8), MANY, INDEX_LABELS), weight=many)
    task.check("many_rounds", "All the hypotheses vote, on all the rows.", list(map(fix, LONG)), weight=EDGE)
    drawn("one_row", "One row gives one value.", scripts((3, 5)), (1, 1), count=4, weak=True, weight=EDGE)
    twice = after_another(scripts((3, 5), (3, 3), INDEX_LABELS), same_rows=True)
    drawn("second_fit", "It follows the latest fit.", twice, probe=refitted, count=4, weight=EDGE)
    at_once = "\n".join(line for line in refitted.split("\n") if "[::-1]" not in line)
    drawn("asked_again", "The same rows may be asked again.", twice, probe=at_once, count=1, weight=EDGE)
    ten_points = [own_rows(boosted(table(TEN_SCRIPT["y"]), 3))]
    task.check("stumps", "It is right for the boosted stumps of the ten points.", ten_points, model=STUMPS)
