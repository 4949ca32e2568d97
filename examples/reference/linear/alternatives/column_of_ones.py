from dataclasses import dataclass

import numpy as np


def with_ones(X):
    return np.c_[X, np.ones(len(X))]


@dataclass
class Perceptron:
    epochs: int = 5
    seed: int = 0

    def fit(self, X, y):
        rng, theta = np.random.default_rng(self.seed), np.zeros(X.shape[1] + 1)
        for _ in range(self.epochs):
            for row in (with_ones(X) * y[:, None])[rng.permutation(len(X))]:
                theta += row * (row @ theta <= 0)
        self.theta, self.weights_, self.bias_ = theta, theta[:-1], theta[-1]
        return self

    def predict(self, queries):
        return 2.0 * (with_ones(queries) @ self.theta > 0) - 1


def gradient(X, y, weights, bias):
    slopes = 2 / len(X) * (with_ones(X) @ np.append(weights, bias) - y) @ with_ones(X)
    return slopes[:-1], slopes[-1]


@dataclass
class LinearRegression:
    rate: float = 0.05
    epochs: int = 5
    batch_size: int = 2
    seed: int = 0

    def fit(self, X, y):
        rng, theta = np.random.default_rng(self.seed), np.zeros(X.shape[1] + 1)
        for _ in range(self.epochs):
            for rows in np.split(rng.permutation(len(X)), range(self.batch_size, len(X), self.batch_size)):
                theta -= self.rate * np.append(*gradient(X[rows], y[rows], theta[:-1], theta[-1]))
        self.theta, self.weights_, self.bias_ = theta, theta[:-1], theta[-1]
        return self

    def predict(self, queries):
        return with_ones(queries) @ self.theta
