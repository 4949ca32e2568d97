import numpy as np


def initial_params(inputs, hidden, classes, seed):
    rng = np.random.default_rng(seed)
    shapes = {"W1": (inputs, hidden), "b1": hidden, "W2": (hidden, classes), "b2": classes}
    return {name: rng.normal(size=shape).round(2) for name, shape in shapes.items()}


def softmax(scores):
    return np.array([[np.exp(s - max(row)) / sum(np.exp(row - max(row))) for s in row] for row in scores])


def forward(params, X):
    H = np.array([np.tanh(x.dot(params["W1"]) + params["b1"]) for x in X])
    return [H, softmax(H.dot(params["W2"]) + params["b2"])]


def loss(params, X, y):
    return float(sum(-np.log(forward(params, X)[1][i, y[i]]) for i in range(len(X))) / len(X))


def gradients(params, X, y):
    total = {name: np.zeros_like(values) for name, values in params.items()}
    for x, label, h, delta in zip(X, y, *forward(params, X), strict=True):
        delta[label] -= 1
        back = params["W2"] @ delta * (1 - h * h)
        for name, part in {
            "b2": delta,
            "W2": np.outer(h, delta),
            "b1": back,
            "W1": np.outer(x, back),
        }.items():
            total[name] += part / len(X)
    return total
