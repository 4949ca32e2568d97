"""Naive Bayes: Bayes' theorem, m-estimates and a classifier for discrete features.

No function may change its arguments. Probabilities must be right within 0.5% or 1e-5, whichever is more.
Values count, not types: a list serves as well as an array. You may import NumPy and the standard library.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def total_probability(priors: ArrayLike, likelihoods: ArrayLike) -> Any:
    """P(D), as one number: the sum over all hypotheses H of P(D | H) P(H).

    `priors` and `likelihoods` are 1-D arrays that hold P(H) and P(D | H) for each of one or more
    hypotheses. The priors sum to 1; the likelihoods need not. Any entry may be 0 or 1.
    """
    raise NotImplementedError


def posterior(prior: ArrayLike, likelihood: ArrayLike, evidence: ArrayLike) -> Any:
    """P(H | D) by Bayes' theorem: P(H) P(D | H) / P(D).

    It is graded on single numbers: `prior` is P(H), `likelihood` is P(D | H) and `evidence` is P(D),
    which is above 0. For example, posterior(0.0001, 0.99, 0.01) is 0.0099.
    """
    raise NotImplementedError


def m_estimate(count: ArrayLike, total: ArrayLike, prior: ArrayLike, m: float) -> Any:
    """The probability of an outcome seen `count` times in `total`: (count + m prior) / (total + m).

    It is graded on single numbers. `m` >= 0 need not be whole. Either `total` or `m` may be 0, but not both.
    For example, 7 heads in 10 tosses with a prior of 0.5 and m = 10 give 0.6.
    """
    raise NotImplementedError


class NaiveBayes:
    """A classifier that takes the features to be independent, given the class."""

    def __init__(self, n_values: Sequence[int], m: float = 1.0) -> None:
        """Feature j has the codes in range(n_values[j]). Every m-estimate uses this `m`, which is above 0."""
        raise NotImplementedError

    def fit(self, X: Array, y: Array) -> Self:
        """Estimate the model from the rows of X and their labels y, and return self.

        X is a 2-D integer array of codes, with at least one row and one column. Not every code need occur.
        y is a 1-D array of any integers or strings, with one class or many. Sets three sequences:

        classes_      the distinct labels, sorted. The other two follow this order.
        priors_       one m-estimate a class, from its count among all rows, with prior 1 / number of classes.
        likelihoods_  a list with one table a feature. likelihoods_[j][c][v] is the m-estimate of code v in
                      column j among the rows of class number c, with prior 1 / n_values[j]. A table has
                      a row for every class and a column for every code, and holds probabilities, not logs.

        A second fit forgets the first, and fitting one model has no effect on another.
        """
        raise NotImplementedError

    def predict_proba(self, X: Array, use_prior: bool = True) -> Array:
        """P(class | row) for each row of X: rows by classes, in the order of classes_, even for one row.

        A class's score is its prior times the likelihoods of the row's codes, and each row of scores is
        normalised to sum to 1. The prior is left out when `use_prior` is false. X may hold codes that
        training never met. The result must still be right with 2,000 features, where a plain product
        underflows to 0. Predicting leaves the model as it was.
        """
        raise NotImplementedError

    def predict(self, X: Array, use_prior: bool = True) -> Array:
        """The most probable label for each row of X, as a 1-D sequence of labels from classes_.

        This is maximum a posteriori, or maximum likelihood when `use_prior` is false. Where labels tie,
        any of them is right. Like predict_proba, it must cope with unseen codes and with 2,000 features.
        """
        raise NotImplementedError
