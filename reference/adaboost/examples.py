"""Fixed cases, and ways to write them briefly."""

from itertools import product
from typing import Any

import numpy as np

from ..shared.datasets import penguins, ten_points
from ..shared.strategies import WIDE_LABELS
from .adaboost import Array
from .strategies import Arguments

SIGNS = {"+": 1, "-": -1}


def spelled(text: str) -> Array:
    """Labels, a character each: + and - are 1 and -1, and a letter is itself."""
    return np.array([SIGNS.get(character, character) for character in text])


def lines(text: str) -> Array:
    return np.array([spelled(word) for word in text.split()])


def error_case(y: Any, predicted: Any, weights: list[float]) -> Arguments:
    return {"y": np.array(y), "predicted": np.array(predicted), "weights": np.array(weights, dtype=float)}


def update(weights: Any, correct: Any, alpha: float) -> Arguments:
    return {
        "weights": np.array(weights, dtype=float),
        "correct": np.array(correct, dtype=bool),
        "alpha": alpha,
    }


def table(columns: Any, y: Any, weights: Any = None) -> Arguments:
    """For fit_stump, with the weights made to sum to 1."""
    shares = np.ones(len(y)) if weights is None else np.array(weights)
    labels = spelled(y) if isinstance(y, str) else np.array(y)
    return {"X": np.array(columns).T.copy(), "y": labels, "weights": shares / shares.sum()}


def steps(count: int) -> list[list[float]]:
    return [[float(step) for step in range(count)]]


def boosted(columns: Any, y: Any, rounds: int) -> Arguments:
    problem = table(columns, y)
    return {"X": problem["X"], "y": problem["y"], "rounds": rounds}


def script(y: str, hypotheses: str) -> Arguments:
    return {"y": spelled(y), "script": lines(hypotheses)}


def wrong_on(rows: int, *spans: range) -> Arguments:
    """A script whose hypotheses are each wrong on one span of the rows."""
    y = np.resize([1, -1], rows)
    return {"y": y, "script": np.array([np.where(np.isin(np.arange(rows), span), -y, y) for span in spans])}


def every_ballot(problem: Arguments) -> Arguments:
    """A query for each way in which the hypotheses can vote."""
    ballots = product(np.unique(problem["y"]), repeat=len(problem["script"]))
    return problem | {"says": np.array(list(ballots)).T.copy()}


def renamed(problem: Arguments, *names: Any) -> Arguments:
    """A script with these names in place of its sorted labels."""
    labels = np.unique(problem["y"])
    return {key: np.array(names)[np.searchsorted(labels, old)] for key, old in problem.items()}


def rotation(rows: int, rounds: int) -> Arguments:
    """Hypotheses that err on each of the first three rows in turn."""
    return wrong_on(rows, *(range(turn % 3, turn % 3 + 1) for turn in range(rounds)))


def long_run(rounds: int) -> Arguments:
    """A rotation, and six queries on which its hypotheses vote irregularly."""
    turns, queries = np.ogrid[:rounds, 1:7]
    return rotation(3, rounds) | {"says": np.where((turns * turns // 3 + turns * queries) % 7 < 3, 1, -1)}


def contested(problem: Arguments) -> Arguments:
    """For margins: the queries on which hypotheses differ, each with a true label that one of them names."""
    says = problem["says"][:, (problem["says"] != problem["says"][0]).any(axis=0)]
    queries = np.arange(says.shape[1])
    return problem | {"says": says, "truth": says[queries % len(says), queries]}


def all_positive(problem: Arguments) -> Arguments:
    """For margins: every query's true label is +1."""
    return problem | {"truth": np.ones(problem["says"].shape[1], dtype=int)}


TEN_X, TEN_Y = ten_points()
TEN_SCRIPT = script("+++---+++-", "+++------- +++++++++- ------++++")
TEN_WEIGHTS = [np.ones(10), np.array([3] * 6 + [7] * 3 + [3]), np.array([3] * 3 + [11] * 3 + [7] * 3 + [3])]
FIVE_ROUNDS = script("++++----", "-+++---- +---+--- ++++-+++ -+-+---- ++++++--")
THREE_CLASSES = script("aaabbbcc", "baabbbcc abccbbcc aaabacab aaacbbcc")
PENGUIN_X, PENGUIN_Y = penguins("bill_depth_mm", "flipper_length_mm")
PENGUINS = {"X": PENGUIN_X, "y": PENGUIN_Y, "rounds": 4}
# Strings go beside integers, so that a fit that cannot take them still leaves enough models to judge.
TWO_LABELS = [renamed(TEN_SCRIPT, *names) for names in [(0, 1), (2, -1), ("cat", "catfish"), ("2", "10")]]
TWO_LABELS += [renamed(TEN_SCRIPT, *names) for names in WIDE_LABELS]
THREE_LABELS = [renamed(THREE_CLASSES, *names) for names in [(0, 1, 2), (1, -1, 0), ("n", "yes", "maybe")]]

# Every way to stop, so that a fit with one faulty stop still leaves enough models to judge.
EARLY_STOPS = [
    script("++--", "++-- +++-"),
    script("++--", "+-++ +++-"),
    script("++--", "+++- -+-- ++--"),
    script("++--", "+++- -+-- +--- --++"),
    script("+++--", "++++- -++-- +---- --+++"),
    script("+++--", "++++- -++-- --+--"),
    script("++--", "+++- -+-- +--- +-+-"),
]
CLOSE_VOTES = [
    wrong_on(8, range(2), range(2, 5)),  # both errors are 1/4
    wrong_on(9, range(3), range(3, 7)),  # both are 1/3
    wrong_on(24, range(7), range(7, 17)),  # 7/24 and 5/17, whose alphas are 0.006 apart
    wrong_on(18, range(5), range(5, 12)),  # 5/18 and 7/26: here the second leads
]

CLOSE_CALLS = [
    # Gini impurity and entropy both prefer another cut.
    table(steps(4), "+-+-", [5, 5, 8, 1]),
    table(steps(4), "-+-+", [1, 8, 6, 6]),
    table(steps(5), "-++-+", [1, 5, 4, 5, 5]),
    # Leads of 0.0004, for the first cut and for the last.
    table(steps(4), "+-+-", [3000, 2004, 2000, 2996]),
    table(steps(4), "+-+-", [3000, 2000, 2004, 2996]),
    # With many classes the sides need not hold the two heaviest, and the least error may pass 1/2.
    table(steps(6), "abbcca", [4, 3, 3, 2, 3, 3]),
    table(steps(5), "abcde", [4, 5, 3, 6, 4]),
]
HARD_CUTS = [
    table(steps(4), "+---"),
    table(steps(4), "-+++"),
    table(steps(4), "+++-"),
    table(steps(4), "---+"),
    table([[3.0, 0.0, 2.0, 1.0]], "+-+-"),
    table([[0.0, 1.0, 1.0, 2.0]], "++--", [3, 2, 1, 3]),
    table([[0.0, 1.0, 1.0, 2.0]], "++--", [3, 1, 2, 3]),
    table([[0.0, 0.25, 0.375, 1e6]], "++--"),
    table([[1.0, 1.0001, 1.0002, 1.0003]], "--++"),
    table([[0.0, 1e-7, 2e-7, 3e-7]], "--++"),
    table([[1e6, 1e6 + 0.01, 1e6 + 0.02, 1e6 + 0.03]], "++--"),
    table([[-4, -3, -2, -1]], "++--"),
    table([[0.0, 2.0, 1.0], [1.0, 2.0, 0.0], [2.0, 0.0, 1.0], [0.0, 1.0, 2.0]], "++-"),
]
