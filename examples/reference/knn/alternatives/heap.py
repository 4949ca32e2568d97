import heapq
import statistics

import numpy as np


def distances(X, query):
    return np.sqrt(np.maximum(np.einsum("ij,ij->i", X, X) - 2 * X @ query + query @ query, 0))


def classify(X, y, query, k):
    nearest = heapq.nsmallest(k, range(len(X)), key=lambda i: sum((X[i] - query) ** 2))
    return min(statistics.multimode(int(y[i]) for i in nearest))
