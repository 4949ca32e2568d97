"""Two linear models, each trained in small steps. Fill in the gaps."""

import numpy as np


class Perceptron:
    def __init__(self, epochs=5, seed=0):
        self.epochs = epochs
        self.seed = seed

    def fit(self, X, y):
        """Learn `weights_` and `bias_` from labels of -1 and 1, and return self.

        A row is a mistake if label * (weights . row + bias) <= 0. A mistake adds label * row to the
        weights, and the label to the bias.
        """
        rng = np.random.default_rng(self.seed)
        self.weights_ = np.zeros(X.shape[1])
        self.bias_ = 0.0
        for _ in range(self.epochs):
            for i in rng.permutation(len(X)):
                # YOUR CODE HERE
                raise NotImplementedError
        return self

    def predict(self, queries):
        """For each row, 1 if weights . row + bias > 0, and otherwise -1."""
        # YOUR CODE HERE
        raise NotImplementedError


def gradient(X, y, weights, bias):
    """The gradient of mean((X @ weights + bias - y) ** 2), as a pair: (by the weights, by the bias)."""
    # YOUR CODE HERE
    raise NotImplementedError


class LinearRegression:
    def __init__(self, rate=0.05, epochs=5, batch_size=2, seed=0):
        self.rate = rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.seed = seed

    def fit(self, X, y):
        """Learn `weights_` and `bias_`, and return self.

        Each epoch cuts `order` into batches of `batch_size` rows, of which the last may be shorter.
        Each batch in turn subtracts `rate` times its gradient from the weights and the bias.
        """
        rng = np.random.default_rng(self.seed)
        self.weights_ = np.zeros(X.shape[1])
        self.bias_ = 0.0
        for _ in range(self.epochs):
            order = rng.permutation(len(X))
            # YOUR CODE HERE
            raise NotImplementedError
        return self

    def predict(self, queries):
        """For each row, weights . row + bias."""
        # YOUR CODE HERE
        raise NotImplementedError
