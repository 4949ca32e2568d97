"""Learners that follow a script: script[t][i] is what the hypothesis of call t says about row i.

A row's only feature is its number.
"""

from types import SimpleNamespace
from typing import Any

import numpy as np


def scripted(script: Any) -> Any:
    """The learner, and a list of the weights that each call was given."""
    given: list[Any] = []

    def learner(X: Any, y: Any, weights: Any) -> Any:
        call, labels = len(given), script[len(given) % len(script)]
        given.append(np.array(weights))
        return SimpleNamespace(call=call, predict=lambda X: np.array([labels[int(row[0])] for row in X]))

    return learner, given


def voting(script: Any, says: Any) -> Any:
    """says[t][q] is what hypothesis t says about query q. The queries are numbered on from the rows."""
    lines = iter(np.hstack([script, says]))

    def learner(X: Any, y: Any, weights: Any) -> Any:
        return SimpleNamespace(predict=lambda X, a=next(lines): np.array([a[int(x[0])] for x in X]))  # noqa: B008

    return learner
