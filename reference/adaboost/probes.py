"""How cases are put to a student's module.

A script is a table of labels: script[t][i] is what the hypothesis of the learner's call t says about row i.
"""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Answer = dict[str, Any]


@dataclass
class Scripted:
    """A hypothesis that looks each row's label up by the row's number, which is the only feature."""

    call: int
    _labels: Array

    def predict(self, X: Array) -> Array:
        return np.asarray(self._labels[np.asarray(X, dtype=int)[:, 0]])


def scripted(script: Any, given: list[Array]) -> Callable[[Array, Array, Array], Scripted]:
    """A learner that follows the script, and notes in `given` the weights of each call."""

    def learner(X: Array, y: Array, weights: Array) -> Scripted:
        call = len(given)
        given.append(np.array(weights))
        return Scripted(call, script[call % len(script)])

    return learner


def numbered(rows: int, start: int = 0) -> Array:
    return np.arange(start, start + rows, dtype=float).reshape(-1, 1)


def stump_predictions(student: Any, X: Array, y: Array, weights: Array) -> Any:
    return student.fit_stump(X, y, weights).predict(X)


def first_of_two_stumps(student: Any, X: Array, y: Array, weights: Array) -> Any:
    first = student.fit_stump(X, y, weights)
    student.fit_stump(-X, y.copy(), weights.copy())
    return first


def scripted_rounds(student: Any, y: Array, script: Array) -> Answer:
    given: list[Array] = []
    model = student.AdaBoost(scripted(script, given), len(script))
    model.fit(numbered(len(y)), y)
    return {"weights_given_to_learner": given, "hypotheses_": model.hypotheses_, "alphas_": model.alphas_}


def final_weights(student: Any, y: Array, script: Array) -> Answer:
    model = student.AdaBoost(scripted(script, []), len(script))
    model.fit(numbered(len(y)), y)
    return {"weights_": model.weights_}


def stump_rounds(student: Any, X: Array, y: Array, rounds: int) -> Answer:
    model = student.AdaBoost(rounds=rounds)
    model.fit(X, y)
    return {"each_stump_predicts": [h.predict(X) for h in model.hypotheses_], "alphas_": model.alphas_}


def default_rounds(student: Any, y: Array, script: Array) -> Answer:
    given: list[Array] = []
    student.AdaBoost(learner=scripted(script, given)).fit(numbered(len(y)), y)
    return {"learner_calls": len(given)}


def what_fit_returns(student: Any, y: Array, script: Array) -> Answer:
    model = student.AdaBoost(scripted(script, []), len(script))
    return {"fit_returns_self": model.fit(numbered(len(y)), y) is model}


def second_fit(student: Any, first_y: Array, first_script: Array, y: Array, script: Array) -> Answer:
    given: list[Array] = []
    lines = list(first_script)
    model = student.AdaBoost(scripted(lines, given), len(script))
    model.fit(numbered(len(first_y)), first_y)
    lines[:], given[:] = script, []
    model.fit(numbered(len(y)), y)
    return {"weights_given_to_learner": given, "hypotheses_": model.hypotheses_, "alphas_": model.alphas_}


def two_models(student: Any, first_y: Array, first_script: Array, y: Array, script: Array) -> Answer:
    given: list[Array] = []
    model = student.AdaBoost(scripted(script, given), len(script))
    other = student.AdaBoost(scripted(first_script, []), 1)
    model.fit(numbered(len(y)), y)
    other.fit(numbered(len(first_y)), first_y)
    return {"weights_given_to_learner": given, "hypotheses_": model.hypotheses_, "alphas_": model.alphas_}


def ask(model: Any, queries: Array, truth: Array | None) -> Answer:
    """The model's predictions or, given true labels, its margins; and the votes that they rest on."""
    hypotheses = getattr(model, "hypotheses_", None)
    voters = hypotheses if isinstance(hypotheses, list | tuple | np.ndarray) else []
    ballots = [voter.predict(queries) for voter in voters if hasattr(voter, "predict")]
    returned = None
    with nullcontext() if ballots else suppress(Exception):  # with nobody to vote, the fault is in fit
        returned = model.predict(queries) if truth is None else model.margins(queries, truth)
    return {"returned": returned, "hypotheses_predict": ballots, "alphas_": getattr(model, "alphas_", None)}


def scripted_vote(student: Any, y: Array, script: Array, says: Array, truth: Array | None = None) -> Answer:
    # says[t][q] is what hypothesis t says about query q.
    model = student.AdaBoost(scripted(np.hstack([script, says]), []), len(script))
    model.fit(numbered(len(y)), y.copy())
    return ask(model, numbered(says.shape[1], start=len(y)), truth)


def vote_after_second_fit(
    student: Any, first_y: Array, first_script: Array, y: Array, script: Array, says: Array, truth: Any = None
) -> Answer:
    given: list[Array] = []
    queries = numbered(says.shape[1], start=len(y))
    lines = list(np.hstack([first_script, np.full(says.shape, first_y[0])]))
    model = student.AdaBoost(scripted(lines, given), len(script))
    model.fit(numbered(len(y)), first_y.copy())
    with suppress(Exception):  # only the last answer is judged
        ask(model, queries, truth)
    lines[:], given[:] = np.hstack([script, says]), []
    model.fit(numbered(len(y)), y.copy())
    with suppress(Exception):
        ask(model, queries[::-1].copy(), truth)
    return ask(model, queries, truth)


def stump_vote(student: Any, X: Array, y: Array, rounds: int, queries: Array, truth: Any = None) -> Answer:
    model = student.AdaBoost(rounds=rounds)
    model.fit(X.copy(), y.copy())
    return ask(model, queries, truth)
