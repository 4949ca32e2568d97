"""Nearest neighbours."""

import numpy as np


def distances(X: np.ndarray, query: np.ndarray) -> np.ndarray:
    """The Euclidean distance from each row of X, an (n, d) array, to `query`."""
    return np.sqrt(np.sum((X - query) ** 2, axis=1))


def classify(X: np.ndarray, y: np.ndarray, query: np.ndarray, k: int) -> int:
    """The commonest label of the k rows nearest to `query`. Of equally common labels, the smallest."""
    nearest = np.argsort(distances(X, query))[:k]
    return int(np.bincount(y[nearest]).argmax())
