"""The votes behind `predict` and `margins`, and the checks that the two have in common."""

import math
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from grader.authoring import Case, Plain, Task
from grader.authoring.strategies import INDEX_LABELS, ODD_LABELS, Arguments, Cases

from ...shared.cases import ALIKE_GROUPS, EDGE, first_wrong, spelt_rows
from ..model import FIRST_ROWS, QUERIES, ROWS, STUMPS, VOTING
from ..strategies import scripts, with_queries
from ._boosting import Run, legal_run, run_traits, runs
from ._examples import FIVE_ROUNDS, TEN_SCRIPT, after, boosted, rotation, script, table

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


def in_pairs(labels: list[Plain]) -> Arguments:
    """Three hypotheses that take some labels for their partners, and a query on which each label wins."""
    y = np.array(labels * 2)
    rows = np.arange(len(y))
    partners = y.reshape(-1, 2)[:, ::-1].ravel()
    hypotheses = [np.where(rows % 4 == turn, partners, y) for turn in range(3)]
    return {
        "y": y,
        "script": np.array(hypotheses),
        "says": np.array([y, partners, y])[:, : len(labels)].copy(),
    }


SIGNS = [every_ballot(TEN_SCRIPT), every_ballot(FIVE_ROUNDS), long_run(55)]
# The first hypothesis always says "no", so its array has no room for "yes".
_short_first = every_ballot(TEN_SCRIPT, "no", "yes")
_short_first["says"] = _short_first["says"][:, :4].copy()
THREE_LABELS = script("aaabbbcc", "baabbbcc abccbbcc aaabacab aaacbbcc")
OTHER_LABELS = [
    every_ballot(TEN_SCRIPT, 0, 1),
    every_ballot(TEN_SCRIPT, 2, -1),
    every_ballot(TEN_SCRIPT, "2", "10"),
    _short_first,
    *map(in_pairs, ALIKE_GROUPS),
    every_ballot(THREE_LABELS, 1, -1, 0),
]
EARLY_STOPS = [
    every_ballot(script("++--", "++-- +++-")),  # perfect at once
    every_ballot(script("++--", "+-++ +++-")),  # weak at once
    every_ballot(script("++--", "+++- -+-- ++--")),  # perfect later
    every_ballot(script("++--", "+++- -+-- +--- --++")),  # weak later
    every_ballot(script("+++--", "++++- -++-- --+--")),
]
# The first fit lacks one of the labels.
_two_labels = script("aaabbbbb", "baabbbbb abbbbbbb aaaaabbb aaabbaab")
TWICE = [
    after(_two_labels, THREE_LABELS) | {"says": spelt_rows("abcab bccab cabca abbcc")},
    after(script("+-" * 5, "+-+-+-+-++ --+-+-+-+- +++-+-+-+-"), SIGNS[0]),
]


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


def add_common_checks(
    task: Task, ask: Callable[[Cases], Cases], fix: Callable[[Arguments], Arguments], classes_weight: float
) -> None:
    """`ask` adds to drawn cases what the method is told, and `fix` to fixed ones."""
    truth = ", truth" if task.id == "margins" else ""
    refitted = f"""
        from contextlib import suppress
        lines, queries = list(np.hstack([first_script, np.full(says.shape, first_y[0])])), {QUERIES}
        learner, given = scripted(lines)
        model = AdaBoost(learner, len(script))
        model.fit({FIRST_ROWS}, first_y)
        with suppress(Exception): model.{task.id}(queries{truth})
        lines[:], given[:] = np.hstack([script, says]), []
        model.fit({ROWS}, y)
        model.{task.id}(queries{truth})
    """
    asked_twice = STUMPS.then(
        f"model.{task.id}(queries[::-1].copy(){truth})", f"model.{task.id}(queries{truth})"
    )
    ten_points = boosted(table(TEN_SCRIPT["y"]), 3)
    ten_points["queries"] = ten_points["X"][:0:-1].copy()
    if truth:
        ten_points["truth"] = ten_points["y"][:0:-1].copy()
    signs = ask(with_queries(scripts((3, 6))))
    classes = ask(with_queries(scripts((4, 7), (3, 5), INDEX_LABELS)))
    named = ask(with_queries(scripts((3, 5), (2, 3), ODD_LABELS)))

    check = task.check
    check("signs", "It is right for every way to vote for +1 and -1.", list(map(fix, SIGNS)))
    check("weighted_vote", "Each hypothesis votes with its alpha.", signs, weight=3)
    check("many_classes", "Each label has its own vote.", classes, weight=classes_weight)
    check("any_labels", "Labels may be any integers or strings.", named)
    check("second_fit", "It follows the latest fit.", list(map(fix, TWICE)), probe=refitted, weight=EDGE)
    check(
        "stumps",
        "It is right for boosted stumps, whatever was asked before.",
        [ten_points],
        probe=asked_twice,
    )
