"""The stand-in models that cross-validation is given."""

from typing import Any

import numpy as np


class NearestRow:
    """Gives a row the label of the nearest training row, or the smallest label of those that tie."""

    def fit(self, X: Any, y: Any) -> Any:
        self.X, self.y = np.array(X)[np.argsort(y)], np.sort(y)
        return self

    def predict(self, X: Any) -> Any:
        return self.y[np.abs(np.array(X)[:, None] - self.X).sum(axis=2).argmin(axis=1)]


class Hoarder(NearestRow):
    """A NearestRow that keeps the rows of every earlier fit."""

    def fit(self, X: Any, y: Any) -> Any:
        if hasattr(self, "X"):
            X, y = np.concatenate([self.X, X]), np.concatenate([self.y, y])
        return super().fit(X, y)


class Recorder(NearestRow):
    """A NearestRow that logs the first column of its training rows, sorted, once it is used."""

    def __init__(self, log: list[list[float]]) -> None:
        self.log = log

    def fit(self, X: Any, y: Any) -> Any:
        self.unlogged = [sorted(float(row[0]) for row in X)]
        return super().fit(X, y)

    def predict(self, X: Any) -> Any:
        self.log += self.unlogged
        self.unlogged = []
        return super().predict(X)


class Scripted:
    """Row i is [i]. It knows the labels of its training rows, and answers guesses[i] for any other.

    It cannot learn a row whose guess is negative.
    """

    def __init__(self, guesses: Any) -> None:
        self.answers = dict(enumerate(guesses))

    def fit(self, X: Any, y: Any) -> Any:
        rows = zip(np.ravel(X), y, strict=True)
        self.known = self.answers | {row: label for row, label in rows if self.answers.get(row, 0) >= 0}
        return self

    def predict(self, X: Any) -> Any:
        return np.array([self.known[row[0]] for row in X])
