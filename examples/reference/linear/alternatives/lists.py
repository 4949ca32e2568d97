import numpy as np


def score(row, weights, bias):
    return sum(x * w for x, w in zip(row, weights, strict=True)) + bias


class Perceptron:
    def __init__(self, epochs=5, seed=0):
        self.epochs, self.seed = epochs, seed

    def fit(self, X, y):
        rng = np.random.default_rng(self.seed)
        self.weights_, self.bias_ = [0] * len(X[0]), 0
        for i in [i for _ in range(self.epochs) for i in rng.permutation(len(X))]:
            if y[i] * score(X[i], self.weights_, self.bias_) <= 0:
                self.weights_ = [w + y[i] * x for w, x in zip(self.weights_, X[i], strict=True)]
                self.bias_ += y[i]
        return self

    def predict(self, queries):
        return [1 if score(row, self.weights_, self.bias_) > 0 else -1 for row in queries]


def gradient(X, y, weights, bias):
    slopes = [2 * (score(X[i], weights, bias) - y[i]) / len(X) for i in range(len(X))]
    return [score(column, slopes, 0) for column in X.T], sum(slopes)


class LinearRegression:
    def __init__(self, rate=0.05, epochs=5, batch_size=2, seed=0):
        self.rate, self.epochs, self.batch_size, self.seed = rate, epochs, batch_size, seed

    def fit(self, X, y):
        rng = np.random.default_rng(self.seed)
        self.weights_, self.bias_ = [0] * len(X[0]), 0
        for _ in range(self.epochs):
            left = list(rng.permutation(len(X)))
            while left:
                batch, left = left[: self.batch_size], left[self.batch_size :]
                dw, db = gradient(X[batch], y[batch], self.weights_, self.bias_)
                self.weights_ = [w - self.rate * d for w, d in zip(self.weights_, dw, strict=True)]
                self.bias_ -= self.rate * db
        return self

    def predict(self, queries):
        return [score(row, self.weights_, self.bias_) for row in queries]
