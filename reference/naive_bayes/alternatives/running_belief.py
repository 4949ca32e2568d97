"""No logarithms: Bayes' theorem updates a belief one feature at a time. Results are rounded to 7 places."""

import random
from dataclasses import dataclass

import numpy as np


def total_probability(priors, likelihoods):
    return float(sum(p * q for p, q in zip(priors, likelihoods, strict=True)))


def posterior(prior, likelihood, evidence):
    if evidence <= 0:
        raise ValueError("the evidence must be positive")
    return prior * (likelihood / evidence)


def m_estimate(count, total, prior, m):
    if not (0 <= count <= total and 0 <= prior <= 1 and m >= 0):
        raise ValueError("not a tally")
    return count / total if m == 0 else (count + m * prior) / (total + m)


@dataclass
class NaiveBayes:
    n_values: list[int]
    m: float = 1.0

    def _distribution(self, outcomes, possible):
        return [m_estimate(outcomes.count(v), len(outcomes), 1 / len(possible), self.m) for v in possible]

    def fit(self, X, y):
        self.classes_ = sorted(set(y))
        self.priors_ = self._distribution(list(y), self.classes_)
        by_class = [X[y == label].T.tolist() for label in self.classes_]
        self.likelihoods_ = [
            [self._distribution(columns[j], range(n)) for columns in by_class]
            for j, n in enumerate(self.n_values)
        ]
        return self

    def _belief(self, row, use_prior):
        belief = self.priors_ if use_prior else [1 / len(self.priors_) for _ in self.priors_]
        for table, code in zip(self.likelihoods_, row, strict=True):
            chances = [line[code] for line in table]
            evidence = total_probability(belief, chances)
            belief = [posterior(p, q, evidence) for p, q in zip(belief, chances, strict=True)]
        return belief

    def predict_proba(self, X, use_prior=True):
        return np.round([self._belief(row, use_prior) for row in X.tolist()], 7)

    def predict(self, X, use_prior=True):
        rows = self.predict_proba(X, use_prior)
        tied = ([c for c, p in zip(self.classes_, row, strict=True) if p == max(row)] for row in rows)
        return [random.choice(labels) for labels in tied]
