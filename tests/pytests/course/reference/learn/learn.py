import warnings
from dataclasses import dataclass

import numpy as np


class EmptyError(ValueError):
    pass


@dataclass
class Split:
    left: list
    right: list


def mean(values):
    """Raises EmptyError if there are none."""
    if len(values) == 0:
        raise EmptyError("no values")
    return sum(values) / len(values)


def centre(values):
    """An array of the values, less their mean."""
    return np.asarray(values, dtype=float) - mean(values)


def best_split(values, is_left):
    """Warns if one side is empty."""
    split = Split([v for v in values if is_left(v)], [v for v in values if not is_left(v)])
    if not (split.left and split.right):
        warnings.warn("one side is empty", stacklevel=2)
    return split


def shuffle(values, rng=None):
    """In place, with `rng` or else with NumPy's global generator."""
    (rng or np.random).shuffle(values)


def save(values, path):
    """One to a line. Prints how many."""
    np.savetxt(path, values)
    print(len(values), "saved")


class Net:
    def __init__(self, sizes, rng):
        self.params = {f"W{at}": rng.normal(size=sizes[at - 1 : at + 1]) for at in (1, 2, 3)}

    def _layers(self, X):
        first = np.tanh(X @ self.params["W1"])
        second = np.tanh(first @ self.params["W2"])
        return first, second, second @ self.params["W3"]

    def loss(self, X, y):
        """Half the mean squared error."""
        return 0.5 * np.mean((self._layers(X)[2][:, 0] - y) ** 2)

    def gradients(self, X, y):
        """Of the loss, by parameter."""
        first, second, out = self._layers(X)
        d3 = (out - y[:, None]) / len(X)
        d2 = d3 @ self.params["W3"].T * (1 - second**2)
        d1 = d2 @ self.params["W2"].T * (1 - first**2)
        return {"W1": X.T @ d1, "W2": first.T @ d2, "W3": second.T @ d3}
