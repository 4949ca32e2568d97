"""Mistakes in the three functions, each of which is one formula."""

from grader.authoring import Mistake

from ...shared.mistakes import DECIMALS, MAYBE, any_of

FORMULAS = {
    "total_probability": "np.dot(likelihoods, priors)",
    "posterior": "np.multiply(prior, likelihood) / np.asarray(evidence)",
    "m_estimate": "(np.asarray(count) + m * np.asarray(prior)) / (np.asarray(total) + m)",
}


def returning(task: str, wrong: dict[str, tuple[str, str]]) -> list[Mistake]:
    """A mistake for each id: (what is returned instead, the explanation).

    The formulas work on the numbers as given, so that they divide by zero as a student's would.
    """
    return [
        Mistake(task, id, explanation, {f"return {FORMULAS[task]}": f"return {formula}"})
        for id, (formula, explanation) in wrong.items()
    ]


TOTAL_PROBABILITY = {
    "priors_left_out": (
        "np.sum(likelihoods)",
        "Your values match the plain sum of the likelihoods. Each should count in proportion to its prior.",
    ),
    "mean_likelihood": (
        "np.mean(likelihoods)",
        "Your values match the plain mean of the likelihoods, as if all hypotheses were equally probable.",
    ),
    "mean_of_terms": (
        "np.mean(np.multiply(likelihoods, priors))",
        "Your values match P(D) divided by the number of hypotheses. The priors do the averaging already.",
    ),
    "terms_multiplied": (
        "np.prod(np.multiply(likelihoods, priors))",
        "Your values match the product of the terms. The hypotheses exclude each other, so their terms add.",
    ),
    "terms_not_summed": (
        "np.multiply(likelihoods, priors)",
        "You return P(D | H) P(H) for each hypothesis. P(D) is one number that gathers them all.",
    ),
    "first_term_only": (
        "likelihoods[0] * priors[0]",
        "Your values match the first hypothesis's term alone. Does your loop end after one pass?",
    ),
    "last_term_only": (
        "likelihoods[-1] * priors[-1]",
        "Your values match the last hypothesis's term alone. Does each term overwrite the running total?",
    ),
    "last_term_missing": (
        "np.dot(likelihoods[:-1], priors[:-1])",
        "Your values match the sum without its last term. Check where your loop ends.",
    ),
    "first_term_missing": (
        "np.dot(likelihoods[1:], priors[1:])",
        "Your values match the sum without its first term. Check where your loop starts.",
    ),
    "two_hypotheses": (
        f"np.dot(likelihoods[:2], priors[:2] if {MAYBE} else priors[[0, 1]])",
        "Your values match the sum of the first two terms. There may be any number of hypotheses.",
    ),
    "hypothesis_and_complement": (
        "likelihoods[0] * priors[0] + likelihoods[1] * (1 - priors[0])",
        "Your values match the formula for just H and not H. There may be any number of hypotheses.",
    ),
    "largest_term": (
        "np.max(np.multiply(likelihoods, priors))",
        "Your values match the largest term alone. Every hypothesis contributes to P(D).",
    ),
    "likelihoods_normalised": (
        "np.dot(likelihoods, priors) / np.sum(likelihoods)",
        "Your values match P(D) divided by the sum of the likelihoods. Likelihoods under different "
        "hypotheses need not sum to 1.",
    ),
    "terms_added": (
        "np.sum(np.add(likelihoods, priors))",
        "Your values match adding each prior to its likelihood. The two multiply.",
    ),
    "pairs_reversed": (
        "np.dot(likelihoods[::-1], priors)",
        "Your values match pairing the priors with the likelihoods in reverse order.",
    ),
    "total_rounded": (
        f"np.round(np.dot(likelihoods, priors), {DECIMALS})",
        "Your values match P(D) rounded to a few decimals, which spoils a small probability.",
    ),
}

POSTERIOR = {
    "evidence_left_out": (
        "prior * likelihood",
        "Your values match P(H) P(D | H), the probability of H and D together. Given D, that must be "
        "measured against P(D).",
    ),
    "evidence_multiplied": (
        "prior * likelihood * evidence",
        "Your values match the product of all three arguments. P(D) belongs below the line.",
    ),
    "base_rate_ignored": (
        "likelihood / evidence",
        "Your values match P(D | H) / P(D), with no prior. A rare hypothesis should stay fairly rare.",
    ),
    "likelihood_returned": (
        "likelihood",
        "Your values match P(D | H), which is not the same thing as P(H | D).",
    ),
    "prior_and_evidence_swapped": (
        "evidence * likelihood / prior",
        "Your values match Bayes' theorem with P(H) and P(D) changing places.",
    ),
    "likelihood_and_evidence_swapped": (
        "prior * evidence / likelihood",
        "Your values match Bayes' theorem with P(D | H) and P(D) changing places.",
    ),
    "evidence_as_false_alarms": (
        "prior * likelihood / (prior * likelihood + (1 - prior) * evidence)",
        "Your values match taking `evidence` for P(D | not H). It is the whole of P(D) already.",
    ),
    "evidence_from_complements": (
        "prior * likelihood / (prior * likelihood + (1 - prior) * (1 - likelihood))",
        "Your values match working out P(D) as if P(D | not H) were 1 - P(D | H). It need not be, and "
        "P(D) is given.",
    ),
    "likelihood_left_out": (
        "prior / evidence",
        "Your values match P(H) / P(D), with no likelihood.",
    ),
    "prior_added": (
        "(prior + likelihood) / evidence",
        "Your values match adding the prior to the likelihood. The two multiply.",
    ),
    "evidence_guarded": (
        f"prior * likelihood / {any_of('np.add', 'np.maximum')}"
        f"(evidence, {any_of(1e-3, 1e-2, 1e-4, 1e-5, 1e-6)})",
        "Your values match a guard that raises P(D), which shows when P(D) is small. It is above 0, so it "
        "needs none.",
    ),
    "posterior_rounded": (
        f"np.round(prior * likelihood / evidence, {DECIMALS})",
        "Your values match the posterior rounded to a few decimals, which spoils a small probability.",
    ),
}

M_ESTIMATE = {
    "no_smoothing": (
        "count / total",
        "Your values match the plain frequency, count / total. The m imagined observations are missing.",
    ),
    "m_missing_below": (
        "(count + m * prior) / total",
        "Your values match adding the imagined observations to the count but not to the total.",
    ),
    "prior_not_scaled": (
        "(count + prior) / (total + m)",
        "Your values match adding the prior to the count just once. There are m imagined observations.",
    ),
    "prior_left_out": (
        "(count + m) / (total + m)",
        "Your values match adding all m imagined observations to the count. Only the prior's share of them "
        "have this outcome.",
    ),
    "nothing_added_above": (
        "count / (total + m)",
        "Your values match adding the imagined observations to the total but not to the count.",
    ),
    "prior_added_below": (
        "(count + m * prior) / (total + m * prior)",
        "Your values match adding the same amount to count and total. The total grows by all m imagined "
        "observations.",
    ),
    "one_added_below": (
        "(count + m * prior) / (total + 1)",
        "Your values match adding 1 to the total, whatever m is.",
    ),
    "add_one_rule": (
        "(count + 1) / (total + 2)",
        "Your values match Laplace's add-one rule for two outcomes, which uses neither m nor the prior.",
    ),
    "m_as_alpha": (
        "(count + m) / (total + m / prior)",
        "Your values match adding m observations of every outcome. Here m is the number added in all.",
    ),
    "fair_prior_assumed": (
        "(count + m / 2) / (total + m)",
        "Your values match a prior of 1/2, whatever prior is given.",
    ),
    "no_brackets_below": (
        "(count + m * prior) / total + m",
        "Your values match dividing by the total and then adding m. Check the brackets of the denominator.",
    ),
    "no_brackets_above": (
        "count + m * prior / (total + m)",
        "Your values match dividing only the imagined part and then adding the count. Check the brackets of "
        "the numerator.",
    ),
    "count_scaled_by_prior": (
        "(count + m) * prior / (total + m)",
        "Your values match multiplying the count by the prior too. It applies only to the imagined part.",
    ),
    "m_made_whole": (
        "(count + int(m) * prior) / (total + int(m))",
        "Your values match cutting m down to a whole number. It may be a fraction.",
    ),
    "zero_m_replaced": (
        "(count + (m or 1) * prior) / (total + (m or 1))",
        "Your values match using m = 1 when m is 0. An m of 0 is allowed, and means no smoothing.",
    ),
    "zero_count_gives_zero": (
        "np.where(count == 0, 0.0, (count + m * prior) / (total + m))",
        "Your values match the m-estimate, except that a count of 0 gives 0. That is the very case that "
        "smoothing is for.",
    ),
    "zero_count_gives_prior": (
        "np.where(count == 0, prior, (count + m * prior) / (total + m))",
        "Your values match the m-estimate, except that a count of 0 gives the prior. The observations "
        "without this outcome are evidence too.",
    ),
    "zero_total_gives_zero": (
        "np.where(total == 0, 0.0, (count + m * prior) / (total + m))",
        "Your values match the m-estimate, except that a total of 0 gives 0. With no observations, the m "
        "imagined ones still count.",
    ),
    "zero_total_divides": (
        "(count / total * total + m * prior) / (total + m)",
        "Your code fails when the total is 0, and only then, as working out count / total does. The formula "
        "divides by total + m alone.",
    ),
    "zero_m_gives_prior": (
        "(count + m * prior) / (total + m) if m else prior",
        "Your values match the m-estimate, except that m = 0 gives the prior. With no imagined "
        "observations, only the real ones count.",
    ),
    "one_added_above": (
        "(count + 1) / (total + m)",
        "Your values match adding 1 to the count, whatever m and the prior are.",
    ),
    "estimate_rounded": (
        f"np.round((count + m * prior) / (total + m), {DECIMALS})",
        "Your values match the estimate rounded to a few decimals, which spoils a small probability.",
    ),
}

IN_FORMULAS = [
    *returning("total_probability", TOTAL_PROBABILITY),
    *returning("posterior", POSTERIOR),
    *returning("m_estimate", M_ESTIMATE),
]
