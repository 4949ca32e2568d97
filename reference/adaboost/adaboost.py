"""AdaBoost: many weak hypotheses, and one weighted vote.

X is a 2-D array of numbers with at least one row and one column. y is a 1-D array with a label for each
row: any integers or strings, of one class or many. weights is a 1-D array of positive floats with any total.
No function may change its arguments. Where stumps or labels tie, any of them is right.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Learner = Callable[[Array, Array, Array], Any]


@dataclass
class Stump:
    """A hypothesis that asks one question: `left` where X[:, feature] <= threshold, else `right`."""

    feature: int
    threshold: float
    left: Any
    right: Any

    def predict(self, X: Array) -> Array:
        """One label for each row of X."""
        labels: Array = np.where(np.asarray(X)[:, self.feature] <= self.threshold, self.left, self.right)
        return labels


def weighted_error(y: Array, predicted: Array, weights: Array) -> float:
    """The share of the total weight that is on the rows whose `predicted` label is not their label in y.

    The weights need not sum to 1. The result is from 0 to 1, and may be above 1/2.
    """
    weights = np.asarray(weights)
    wrong = np.asarray(predicted) != np.asarray(y)
    return float(weights[wrong].sum() / weights.sum())


def vote_weight(error: float) -> float:
    """The say that a hypothesis with this error gets: alpha = 1/2 ln((1 - error) / error).

    0.01 <= error <= 0.99. Alpha is negative for an error above 1/2.
    """
    # NumPy divides by 0 without an exception. A student's fit may ask for alpha before it tests the error.
    return float(0.5 * np.log((1 - error) / np.float64(error)))


def reweight(weights: Array, correct: Array, alpha: float) -> Array:
    """New weights, one a row, that sum to 1.

    `correct` is a boolean mask. Each weight is multiplied by e^-alpha where it is true and by e^alpha
    elsewhere, and the products are normalised. Alpha may be any number, 0 and negative ones included.
    """
    scaled: Array = np.asarray(weights) * np.where(correct, np.exp(-alpha), np.exp(alpha))
    return np.asarray(scaled / scaled.sum())


def fit_stump(X: Array, y: Array, weights: Array) -> Stump:
    """A new Stump with the least weighted error of all stumps, over every feature, threshold and label.

    Both sides may carry the same label, and a side may be empty, so there is an answer even for one row,
    one class or a column that never varies. Any threshold that parts the rows in the same way is as good.
    """
    X, y, weights = np.asarray(X), np.asarray(y), np.asarray(weights)
    labels = np.unique(y)
    weight_by_label = (y[:, None] == labels) * weights[:, None]

    features = range(X.shape[1])
    cuts = [(feature, threshold) for feature in features for threshold in np.unique(X[:, feature])]
    goes_left = np.array([X[:, feature] <= threshold for feature, threshold in cuts])
    on_left, on_right = goes_left @ weight_by_label, ~goes_left @ weight_by_label

    # Each side does best to name its heaviest label, and then gets just that label's weight right.
    best = np.argmax(on_left.max(axis=1) + on_right.max(axis=1))
    feature, threshold = cuts[best]
    left, right = labels[np.argmax(on_left[best])], labels[np.argmax(on_right[best])]
    return Stump(feature, float(threshold), left, right)


class AdaBoost:
    """Boosts a learner for at most `rounds` >= 1 rounds.

    `learner(X, y, weights)` returns a hypothesis: any object whose `.predict(X)` gives an array of labels,
    one a row. It need not be a Stump. Two models share nothing.
    """

    def __init__(self, learner: Learner = fit_stump, rounds: int = 50) -> None:
        """Keep the learner and the number of rounds for `fit`."""
        self.learner = learner
        self.rounds = rounds

    def fit(self, X: Array, y: Array) -> Self:
        """Set `hypotheses_`, `alphas_` and `weights_`, forgetting any earlier fit, and return self.

        Start from uniform weights that sum to 1. Each round calls the learner once, with X, y and the
        current weights, appends the hypothesis to `hypotheses_` and its vote weight to `alphas_`, and
        reweights the rows. Only two things end training early, and neither reweights:

        - A weighted error of 0. That hypothesis is kept alone, with alpha 1; earlier ones are dropped.
        - A weighted error of 1/2 or more. That hypothesis is left out, unless it is the first: then it
          stays, with alpha 1.

        `weights_` is the last distribution made, which is uniform if there was no reweighting.
        """
        self.hypotheses_: list[Any] = []
        self.alphas_: list[float] = []
        weights = np.full(len(y), 1 / len(y))
        for _ in range(self.rounds):
            hypothesis = self.learner(X, y, weights)
            predicted = np.asarray(hypothesis.predict(X))
            error = weighted_error(y, predicted, weights)
            if error == 0:
                self.hypotheses_, self.alphas_ = [hypothesis], [1.0]
                break
            if error >= 0.5:
                if not self.hypotheses_:
                    self.hypotheses_, self.alphas_ = [hypothesis], [1.0]
                break
            alpha = vote_weight(error)
            self.hypotheses_.append(hypothesis)
            self.alphas_.append(alpha)
            weights = reweight(weights, predicted == y, alpha)
        self.weights_ = weights
        return self

    def predict(self, X: Array) -> Array:
        """For each row of X, the label with the largest sum of the alphas of the hypotheses that name it.

        The labels are those given to `fit`: any integers or strings, not only +1 and -1.
        """
        tallies = _tallies(self.hypotheses_, self.alphas_, X)
        return np.array([max(votes, key=votes.__getitem__) for votes in tallies])

    def margins(self, X: Array, y: Array) -> Array:
        """For each row of X, (vote for its label in y - largest vote for another label) / sum of the alphas.

        A label's vote is the sum of the alphas of the hypotheses that name it for that row. It is 0 if none
        does, as for a label that `fit` never saw. The largest other vote is 0 if no other label has one.
        """

        def lead(votes: dict[Any, float], truth: Any) -> float:
            rivals = [vote for label, vote in votes.items() if label != truth]
            return votes.get(truth, 0.0) - max(rivals, default=0.0)

        leads = list(map(lead, _tallies(self.hypotheses_, self.alphas_, X), y))
        return np.asarray(np.array(leads) / sum(self.alphas_))


def _tallies(hypotheses: list[Any], alphas: list[float], X: Array) -> list[dict[Any, float]]:
    """For each row, the vote of every label that some hypothesis names."""
    tallies: list[dict[Any, float]] = [{} for _ in X]
    for number, hypothesis in enumerate(hypotheses):
        for row, label in enumerate(np.asarray(hypothesis.predict(X)).tolist()):
            tallies[row][label] = tallies[row].get(label, 0.0) + alphas[number]
    return tallies
