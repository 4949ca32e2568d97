"""A network of three layers: inputs, tanh units and softmax outputs."""

import numpy as np


def initial_params(inputs, hidden, classes, seed):
    """Random weights and biases for a network with layers of these sizes."""
    rng = np.random.default_rng(seed)
    shapes = {"W1": (inputs, hidden), "b1": hidden, "W2": (hidden, classes), "b2": classes}
    return {name: rng.normal(size=shape).round(2) for name, shape in shapes.items()}


def softmax(scores):
    """The softmax of each row of an (n, classes) array. Scores may be as far from 0 as 1000."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def forward(params, X):
    """The pair (H, P), where H = tanh(X @ W1 + b1) and P = softmax(H @ W2 + b2)."""
    H = np.tanh(X @ params["W1"] + params["b1"])
    return H, softmax(H @ params["W2"] + params["b2"])


def loss(params, X, y):
    """The mean, over the rows of X, of -ln(the probability of the row's class in y)."""
    _, P = forward(params, X)
    return -np.log(P[np.arange(len(X)), y]).mean()


def gradients(params, X, y):
    """The gradient of the loss, by backpropagation: a dict with the keys and shapes of `params`."""
    H, P = forward(params, X)
    at_output = (P - np.eye(P.shape[1])[y]) / len(X)
    at_hidden = at_output @ params["W2"].T * (1 - H**2)
    return {
        "W1": X.T @ at_hidden,
        "b1": at_hidden.sum(axis=0),
        "W2": H.T @ at_output,
        "b2": at_output.sum(axis=0),
    }
