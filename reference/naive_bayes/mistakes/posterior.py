import numpy as np

from grader.authoring import Catalogue, either

wrong = Catalogue("posterior")


@wrong.function
def evidence_left_out(prior, likelihood, evidence):
    """Your values match P(H) P(D | H), the chance of H and D together. Measure that against P(D)."""
    return prior * likelihood


@wrong.function
def evidence_multiplied(prior, likelihood, evidence):
    """Your values match the product of all three arguments. P(D) belongs below the line."""
    return prior * likelihood * evidence


@wrong.function
def base_rate_ignored(prior, likelihood, evidence):
    """Your values match P(D | H) / P(D), with no prior. A rare hypothesis should stay fairly rare."""
    return likelihood / evidence


@wrong.function
def likelihood_returned(prior, likelihood, evidence):
    """Your values match P(D | H), which is not the same thing as P(H | D)."""
    return likelihood


@wrong.function
def prior_and_evidence_swapped(prior, likelihood, evidence):
    """Your values match Bayes' theorem with P(H) and P(D) changing places."""
    return evidence * likelihood / prior


@wrong.function
def likelihood_and_evidence_swapped(prior, likelihood, evidence):
    """Your values match Bayes' theorem with P(D | H) and P(D) changing places."""
    return prior * evidence / likelihood


@wrong.function
def evidence_as_false_alarms(prior, likelihood, evidence):
    """Your values match taking `evidence` for P(D | not H). It is the whole of P(D) already."""
    return prior * likelihood / (prior * likelihood + (1 - prior) * evidence)


@wrong.function
def evidence_from_complements(prior, likelihood, evidence):
    """Your values match working out P(D) as if P(D | not H) were 1 - P(D | H). P(D) is given."""
    return prior * likelihood / (prior * likelihood + (1 - prior) * (1 - likelihood))


@wrong.function
def likelihood_left_out(prior, likelihood, evidence):
    """Your values match P(H) / P(D), with no likelihood."""
    return prior / evidence


@wrong.function
def prior_added(prior, likelihood, evidence):
    """Your values match adding the prior to the likelihood. The two multiply."""
    return (prior + likelihood) / evidence


@wrong.function
def evidence_guarded(prior, likelihood, evidence):
    """Your values match a guard that raises P(D), which shows when it is small. It is above 0 already."""
    return prior * likelihood / either(np.add, np.maximum)(evidence, either(1e-3, 1e-2, 1e-4, 1e-5, 1e-6))
