import numpy as np


def distances(X, query):
    return np.linalg.norm(X - query, axis=1)


def classify(X, y, query, k):
    labels, counts = np.unique(y[np.argpartition(distances(X, query), k - 1)[:k]], return_counts=True)
    return labels[counts.argmax()]
