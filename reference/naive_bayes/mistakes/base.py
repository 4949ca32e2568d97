"""A right solution for the mistakes to edit, so that they do not depend on the real one's text."""

from itertools import islice, permutations  # noqa: F401 (for an edit)

import numpy as np


def total_probability(priors, likelihoods):
    return np.dot(likelihoods, priors)


def posterior(prior, likelihood, evidence):
    return prior * likelihood / evidence


def m_estimate(count, total, prior, m):
    return (count + m * prior) / (total + m)


class NaiveBayes:
    def __init__(self, n_values, m=1.0):
        self.n_values = n_values
        self.m = m

    def fit(self, X, y):
        classes, class_of_row, sizes = np.unique(y, return_inverse=True, return_counts=True)
        self.classes_ = classes
        self.priors_ = m_estimate(sizes, len(y), 1 / len(classes), self.m)
        self.likelihoods_ = []
        for j, column in enumerate(np.transpose(X)):
            n_codes = self.n_values[j]
            counts = np.zeros((len(classes), n_codes))
            np.add.at(counts, (class_of_row, column), 1)
            table = m_estimate(counts, sizes[:, None], 1 / n_codes, self.m)
            self.likelihoods_.append(table)
        return self

    def predict_proba(self, X, use_prior=True):
        scores = np.zeros((len(X), len(self.classes_)))
        if use_prior:
            scores += np.log(self.priors_)
        for j, codes in enumerate(np.transpose(X)):
            likelihoods = np.asarray(self.likelihoods_[j]).T[codes]
            scores += np.log(likelihoods)
        joint = np.exp(scores - scores.max(axis=1, keepdims=True))
        return joint / joint.sum(axis=1, keepdims=True)

    def predict(self, X, use_prior=True):
        rows = self.predict_proba(X, use_prior)
        best = [np.argmax(row) for row in rows]
        return np.asarray(self.classes_)[best]
