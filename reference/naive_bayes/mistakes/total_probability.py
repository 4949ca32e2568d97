import numpy as np

from grader.authoring import Catalogue, either

wrong = Catalogue("total_probability")


@wrong.function
def priors_left_out(priors, likelihoods):
    """Your values match the plain sum of the likelihoods. Each should count in proportion to its prior."""
    return np.sum(likelihoods)


@wrong.function
def mean_likelihood(priors, likelihoods):
    """Your values match the plain mean of the likelihoods, as if all hypotheses were equally probable."""
    return np.mean(likelihoods)


@wrong.function
def terms_multiplied(priors, likelihoods):
    """Your values match the product of the terms. The hypotheses exclude each other, so their terms add."""
    return np.prod(np.multiply(likelihoods, priors))


@wrong.function
def first_term_only(priors, likelihoods):
    """Your values match the first hypothesis's term alone. Does your loop end after one pass?"""
    return likelihoods[0] * priors[0]


@wrong.function
def last_term_only(priors, likelihoods):
    """Your values match the last hypothesis's term alone. Does each term overwrite the running total?"""
    return likelihoods[-1] * priors[-1]


@wrong.function
def two_hypotheses(priors, likelihoods):
    """Your values match the sum of the first two terms. There may be any number of hypotheses."""
    return np.dot(likelihoods[:2], priors[either(slice(2), [0, 1])])


@wrong.function
def hypothesis_and_complement(priors, likelihoods):
    """Your values match the formula for just H and not H. There may be any number of hypotheses."""
    return likelihoods[0] * priors[0] + likelihoods[1] * (1 - priors[0])


@wrong.function
def largest_term(priors, likelihoods):
    """Your values match the largest term alone. Every hypothesis contributes to P(D)."""
    return np.max(np.multiply(likelihoods, priors))


@wrong.function
def likelihoods_normalised(priors, likelihoods):
    """Your values match P(D) divided by the sum of the likelihoods. They need not sum to 1."""
    return np.dot(likelihoods, priors) / np.sum(likelihoods)


@wrong.function
def terms_added(priors, likelihoods):
    """Your values match adding each prior to its likelihood. The two multiply."""
    return np.sum(np.add(likelihoods, priors))


@wrong.function
def pairs_reversed(priors, likelihoods):
    """Your values match pairing the priors with the likelihoods in reverse order."""
    return np.dot(likelihoods[::-1], priors)
