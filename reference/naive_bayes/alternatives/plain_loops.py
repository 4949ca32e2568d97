"""Lists, loops and the math module. Each task calls the ones before it, on single numbers."""

import math


def total_probability(priors, likelihoods):
    total = 0.0
    for i in range(len(priors)):
        total += priors[i] * likelihoods[i]
    return total


def posterior(prior, likelihood, evidence):
    return prior * likelihood / evidence


def m_estimate(count, total, prior, m):
    if total == 0:
        return prior
    return (count + m * prior) / (total + m)


class NaiveBayes:
    def __init__(self, n_values, m=1.0):
        self.n_values = n_values
        self.m = m

    def fit(self, X, y):
        rows, labels = X.tolist(), y.tolist()
        self.classes_ = sorted(set(labels))
        self.priors_ = []
        for label in self.classes_:
            self.priors_.append(m_estimate(labels.count(label), len(labels), 1 / len(self.classes_), self.m))
        self.likelihoods_ = []
        for j in range(len(self.n_values)):
            table = []
            for label in self.classes_:
                seen = [rows[i][j] for i in range(len(rows)) if labels[i] == label]
                n = self.n_values[j]
                table.append([m_estimate(seen.count(code), len(seen), 1 / n, self.m) for code in range(n)])
            self.likelihoods_.append(table)
        return self

    def predict_proba(self, X, use_prior=True):
        k = len(self.classes_)
        priors = self.priors_ if use_prior else [1 / k] * k
        result = []
        for row in X.tolist():
            logs = [0.0] * k
            for c in range(k):
                for j in range(len(row)):
                    logs[c] += math.log(self.likelihoods_[j][c][row[j]])
            scaled = [math.exp(value - max(logs)) for value in logs]
            evidence = total_probability(priors, scaled)
            result.append([posterior(priors[c], scaled[c], evidence) for c in range(k)])
        return result

    def predict(self, X, use_prior=True):
        result = []
        for row in self.predict_proba(X, use_prior):
            best = 0
            for c in range(len(row)):
                if row[c] >= row[best]:
                    best = c
            result.append(self.classes_[best])
        return result
