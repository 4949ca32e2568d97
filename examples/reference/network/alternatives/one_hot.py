import numpy as np


def initial_params(inputs, hidden, classes, seed):
    rng = np.random.default_rng(seed)
    shapes = {"W1": (inputs, hidden), "b1": hidden, "W2": (hidden, classes), "b2": classes}
    return {name: rng.normal(size=shape).round(2) for name, shape in shapes.items()}


def softmax(scores):
    powers = np.exp(scores.T - scores.max(axis=1))
    return (powers / powers.sum(axis=0)).T


def forward(params, X):
    H = np.tanh(np.einsum("nd,dh->nh", X, params["W1"]) + params["b1"])
    return H, softmax(np.einsum("nh,hc->nc", H, params["W2"]) + params["b2"])


def targets(params, y):
    return y[:, None] == np.arange(params["b2"].size)


def loss(params, X, y):
    return -np.sum(targets(params, y) * np.log(forward(params, X)[1] + 1e-15)) / len(y)


def gradients(params, X, y):
    H, P = forward(params, X)
    outer = (P - targets(params, y)) / len(y)
    inner = np.einsum("nc,hc->nh", outer, params["W2"]) / np.cosh(X @ params["W1"] + params["b1"]) ** 2
    return {"W1": X.T @ inner, "W2": H.T @ outer, "b1": inner.sum(0), "b2": outer.sum(0)}
