import math
from collections import Counter


def distances(X, query):
    return [math.dist(row, query) for row in X]


def classify(X, y, query, k):
    votes = Counter(label for _, label in sorted(zip(distances(X, query), y, strict=True))[:k])
    return min(votes, key=lambda label: (-votes[label], label))
