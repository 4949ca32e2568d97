"""How each case is put to the student's code, and the stand-in models that cross-validation is given."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def rescaled_entropy(student: Any, y: Array, weights: Array) -> Any:
    return {"as_given": student.entropy(y, weights), "times_ten": student.entropy(y, 10 * weights)}


def mirrored_gain(student: Any, y: Array, left: Array) -> Any:
    return {"as_given": student.information_gain(y, left), "swapped": student.information_gain(y, ~left)}


def repeated_values(student: Any, values: Array, kind: str) -> Any:
    twice = np.concatenate([values[::-1], values])
    return {"once": student.candidate_splits(values, kind), "twice": student.candidate_splits(twice, kind)}


def fitted_tree(
    student: Any,
    X: Array,
    y: Array,
    kinds: list[str],
    weights: Array | None = None,
    max_depth: int | None = None,
    min_samples: int = 1,  # so that a slip in this rule costs only the cases that set it
    min_entropy: float = 0.0,
) -> Any:
    model = student.DecisionTree(kinds, max_depth, min_samples, min_entropy)
    model.fit(X, y, weights)
    return {"root_": model.root_}


def default_tree(student: Any, X: Array, y: Array, kinds: list[str]) -> Any:
    model = student.DecisionTree(kinds)
    model.fit(X, y)
    return {"root_": model.root_}


def fit_result(student: Any, X: Array, y: Array, kinds: list[str]) -> Any:
    model = student.DecisionTree(kinds)
    return {"returns_self": model.fit(X, y) is model}


def refitted_tree(student: Any, X: Array, y: Array, kinds: list[str], max_depth: int | None = None) -> Any:
    model = student.DecisionTree(kinds, max_depth)
    model.fit(X + 100, y[::-1], np.arange(1.0, len(y) + 1))
    model.fit(X, y)
    return {"root_": model.root_}


def first_of_two_trees(
    student: Any, X: Array, y: Array, kinds: list[str], max_depth: int | None = None
) -> Any:
    first = student.DecisionTree(kinds, max_depth)
    second = student.DecisionTree(kinds, max_depth=0)
    first.fit(X, y)
    second.fit(X + 100, y[::-1])
    return {"root_": first.root_}


# The probes of predict use the settings under which a faulty fit most often still grows a tree.
def grow(model: Any, X: Array, y: Array) -> None:
    try:
        model.fit(X, y)
    except Exception:
        model.fit(X, y, np.ones(len(y)))


def predictions(
    student: Any, X: Array, y: Array, kinds: list[str], queries: Array, max_depth: int = 20
) -> Any:
    model = student.DecisionTree(kinds, max_depth, min_samples=1)
    grow(model, X, y)
    return {"predictions": model.predict(queries), "root_": getattr(model, "root_", None)}


def predictions_after_refit(
    student: Any, X: Array, y: Array, kinds: list[str], queries: Array, max_depth: int = 20
) -> Any:
    model = student.DecisionTree(kinds, max_depth, min_samples=1)
    grow(model, X, y[::-1])
    model.predict(queries)
    grow(model, X, y)
    return {"predictions": model.predict(queries), "root_": getattr(model, "root_", None)}


def prediction_at_threshold(student: Any, X: Array, y: Array, kinds: list[str]) -> Any:
    model = student.DecisionTree(kinds, max_depth=20, min_samples=1)
    grow(model, X, y)
    root = getattr(model, "root_", None)
    on_threshold = np.full((1, X.shape[1]), getattr(root, "rule", 0.0), dtype=float)
    return {"predictions": model.predict(on_threshold), "root_": root}


def together_and_alone(student: Any, X: Array, y: Array, kinds: list[str]) -> Any:
    model = student.DecisionTree(kinds, max_depth=20, min_samples=1)
    grow(model, X, y)
    return {"together": model.predict(X), "alone": [model.predict(row[None]) for row in X]}


class NearestRow:
    """Gives a row the label of the nearest training row, measured on the first `columns` columns."""

    def __init__(self, columns: int | None = None) -> None:
        self.columns = columns

    def fit(self, X: Array, y: Array) -> Self:
        order = np.argsort(y)  # equal distances favour the smaller label, whatever the order of the rows
        self.X, self.y = np.array(X)[order], np.array(y)[order]
        return self

    def predict(self, X: Array) -> Any:
        differences = np.array(X)[:, None, : self.columns] - self.X[:, : self.columns]
        return self.y[np.abs(differences).sum(axis=2).argmin(axis=1)]


class Hoarder(NearestRow):
    """A NearestRow that keeps the rows of every earlier fit."""

    def fit(self, X: Array, y: Array) -> Self:
        if hasattr(self, "X"):
            X, y = np.concatenate([self.X, X]), np.concatenate([self.y, y])
        return super().fit(X, y)


class Recorder(NearestRow):
    """A NearestRow that logs the first column of its training rows, sorted, once it is used."""

    def __init__(self, log: list[list[float]]) -> None:
        super().__init__()
        self.log = log

    def fit(self, X: Array, y: Array) -> Self:
        self.unlogged = [sorted(float(row[0]) for row in X)]
        return super().fit(X, y)

    def predict(self, X: Array) -> Any:
        self.log += self.unlogged
        self.unlogged = []
        return super().predict(X)


class Scripted:
    """Row i is [i]. It knows the labels of its training rows, and answers guesses[i] for any other."""

    def __init__(self, guesses: Array) -> None:
        self.guesses = guesses

    def fit(self, X: Array, y: Array) -> Self:
        self.answers = self.guesses.copy()
        self.answers[np.array(X, dtype=int)[:, 0]] = y
        return self

    def predict(self, X: Array) -> Any:
        return self.answers[np.array(X, dtype=int)[:, 0]]


def validated(student: Any, X: Array, y: Array, k: int) -> Any:
    return student.cross_validate(lambda: NearestRow(), X, y, k)


def validated_hoarder(student: Any, X: Array, y: Array, k: int) -> Any:
    return student.cross_validate(lambda: Hoarder(), X, y, k)


def training_rows(student: Any, X: Array, y: Array, k: int) -> Any:
    log: list[list[float]] = []
    student.cross_validate(lambda: Recorder(log), X, y, k)
    return {"trained_on": log}


def depth_of_nearest_row(student: Any, X: Array, y: Array, depths: list[int], k: int) -> Any:
    return student.choose_depth(lambda depth: NearestRow(columns=depth), X, y, depths, k)


def depth_of_scripted(student: Any, y: Array, guesses: Array, depths: list[int], k: int) -> Any:
    X = np.arange(len(y), dtype=float).reshape(-1, 1)
    guesses_at = dict(zip(depths, guesses, strict=True))
    return student.choose_depth(lambda depth: Scripted(guesses_at[depth]), X, y, depths, k)
