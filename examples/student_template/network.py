"""A network of three layers: inputs, tanh units and softmax outputs."""

import numpy as np


def initial_params(inputs, hidden, classes, seed):
    """Random weights and biases for a network with layers of these sizes."""
    rng = np.random.default_rng(seed)
    shapes = {"W1": (inputs, hidden), "b1": hidden, "W2": (hidden, classes), "b2": classes}
    return {name: rng.normal(size=shape).round(2) for name, shape in shapes.items()}


def softmax(scores):
    """The softmax of each row of an (n, classes) array. Scores may be as far from 0 as 1000."""
    raise NotImplementedError


def forward(params, X):
    """The pair (H, P), where H = tanh(X @ W1 + b1) and P = softmax(H @ W2 + b2)."""
    raise NotImplementedError


def loss(params, X, y):
    """The mean, over the rows of X, of -ln(the probability of the row's class in y)."""
    raise NotImplementedError


def gradients(params, X, y):
    """The gradient of the loss, by backpropagation: a dict with the keys and shapes of `params`."""
    raise NotImplementedError
