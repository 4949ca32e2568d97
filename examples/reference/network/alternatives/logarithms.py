import numpy as np


def initial_params(inputs, hidden, classes, seed):
    rng = np.random.default_rng(seed)
    shapes = {"W1": (inputs, hidden), "b1": hidden, "W2": (hidden, classes), "b2": classes}
    return {name: rng.normal(size=shape).round(2) for name, shape in shapes.items()}


def log_softmax(scores):
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


def softmax(scores):
    return np.exp(log_softmax(scores))


def forward(params, X):
    H = 2 / (1 + np.exp(-2 * (X @ params["W1"] + params["b1"]))) - 1
    return H, softmax(H @ params["W2"] + params["b2"])


def loss(params, X, y):
    logs = log_softmax(forward(params, X)[0] @ params["W2"] + params["b2"])
    return -np.take_along_axis(logs, y[:, None], axis=1).mean()


def gradients(params, X, y):
    H, delta = forward(params, X)
    delta[range(len(y)), y] -= 1
    result = {}
    for layer, below in (("2", H), ("1", X)):
        result["W" + layer], result["b" + layer] = below.T @ delta / len(X), delta.mean(axis=0)
        delta = delta @ params["W" + layer].T * (1 - below**2)
    return result
