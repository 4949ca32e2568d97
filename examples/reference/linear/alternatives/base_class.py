import numpy as np


class Linear:
    def fit(self, X, y):
        rng = np.random.default_rng(self.seed)
        self.weights_, self.bias_ = np.zeros(X.shape[1]), 0.0
        for _ in range(self.epochs):
            order = rng.permutation(len(X))
            for start in range(0, len(X), self.batch_size):
                rows = order[start:][: self.batch_size]
                dw, db = self.step(X[rows], y[rows])
                self.weights_, self.bias_ = self.weights_ + dw, self.bias_ + db
        return self

    def predict(self, queries):
        return np.dot(queries, self.weights_) + self.bias_


class Perceptron(Linear):
    def __init__(self, epochs=5, seed=0):
        self.epochs, self.seed, self.batch_size = epochs, seed, 1

    def step(self, X, y):
        wrong = y * super().predict(X) <= 0
        return y[wrong] @ X[wrong], y[wrong].sum()

    def predict(self, queries):
        return np.where(super().predict(queries) <= 0, -1, 1)


def gradient(X, y, weights, bias):
    residuals = y - np.dot(X, weights) - bias
    return [-2 * np.mean(X * residuals[:, None], axis=0), float(-2 * np.mean(residuals))]


class LinearRegression(Linear):
    def __init__(self, rate=0.05, epochs=5, batch_size=2, seed=0):
        self.rate, self.epochs, self.batch_size, self.seed = rate, epochs, batch_size, seed

    def step(self, X, y):
        return [-self.rate * part for part in gradient(X, y, self.weights_, self.bias_)]
