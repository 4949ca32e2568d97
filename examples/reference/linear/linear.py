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
                # BEGIN SOLUTION
                if y[i] * (X[i] @ self.weights_ + self.bias_) <= 0:
                    self.weights_ += y[i] * X[i]
                    self.bias_ += y[i]
                # END SOLUTION
        return self

    def predict(self, queries):
        """For each row, 1 if weights . row + bias > 0, and otherwise -1."""
        # BEGIN SOLUTION
        return np.where(queries @ self.weights_ + self.bias_ > 0, 1, -1)
        # END SOLUTION


def gradient(X, y, weights, bias):
    """The gradient of mean((X @ weights + bias - y) ** 2), as a pair: (by the weights, by the bias)."""
    # BEGIN SOLUTION
    errors = X @ weights + bias - y
    return 2 * X.T @ errors / len(X), 2 * errors.mean()
    # END SOLUTION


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
            # BEGIN SOLUTION
            for start in range(0, len(X), self.batch_size):
                batch = order[start : start + self.batch_size]
                by_weights, by_bias = gradient(X[batch], y[batch], self.weights_, self.bias_)
                self.weights_ -= self.rate * by_weights
                self.bias_ -= self.rate * by_bias
            # END SOLUTION
        return self

    def predict(self, queries):
        """For each row, weights . row + bias."""
        # BEGIN SOLUTION
        return queries @ self.weights_ + self.bias_
        # END SOLUTION
