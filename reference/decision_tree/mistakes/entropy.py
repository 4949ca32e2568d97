import numpy as np

from grader.authoring import Catalogue

from ...shared.mistakes import CRASH

wrong = Catalogue("entropy")

TOTALS = "_weight_by_label(y, weights).values()"
SHARES = "[total / sum(totals) for total in totals if total > 0]"
SUM = "sum(-share * math.log2(share) for share in shares)"
RESULT = f"return {SUM}"
SORTED = "[total for _, total in sorted(_weight_by_label(y, weights).items())]"
SHARE = "total / sum(totals)"

natural_log = wrong.edit("math.log2", "math.log")
"""Your values are in nats: they match ln where log2 is asked for."""

base_is_class_count = wrong.edit("math.log2(share)", "math.log(share, max(len(shares), 2))")
"""Your values match a logarithm whose base is the number of classes, so they never pass 1. In bits, four
equal classes have entropy 2."""

gini = wrong.edit("-share * math.log2(share)", "share * (1 - share)")
"""Your values match the Gini impurity, another measure. Entropy takes the logarithm of each share."""

logs_not_weighted = wrong.edit("-share * math.log2(share)", "-math.log2(share)")
"""Your values match the plain sum of -log2(p). Each term is also multiplied by its share p."""

mean_of_terms = wrong.edit(SUM, f"{SUM} / max(len(shares), 1)")
"""Your values match the mean of the classes' terms, where their sum is asked for."""

last_term_only = wrong.edit({TOTALS: SORTED, SHARES: f"{SHARES}[-1:]"})
"""Your values match the term of the largest label alone. Does each term replace the running total?"""

first_term_only = wrong.edit({TOTALS: SORTED, SHARES: f"{SHARES}[:1]"})
"""Your values match the term of the smallest label alone. Does the function return from inside its loop?"""

term_for_each_row = wrong.edit(SHARES, "[_weight_by_label(y, weights)[label] / sum(totals) for label in y]")
"""Your values match a sum with one term for each row. There is one term for each distinct label."""

entropy_of_weights = wrong.edit(TOTALS, "_weights_or_ones(y, weights).tolist()")
"""Your values match the entropy of the rows' weights. Rows with one label pool theirs into one share."""

divides_by_rows = wrong.edit(SHARE, "total / len(y)")
"""Your values match a label's weight divided by the number of rows. The shares must always sum to 1."""

weights_taken_as_shares = wrong.edit("sum(totals)", "len(y) if weights is None else 1")
"""Your values match weights used as shares just as they come. They may have any total, not only 1."""

counts_not_shares = wrong.edit(SHARE, "total")
"""Your values match -c log2(c) for each label's count or weight c. The formula takes shares of 1."""

labels_zero_and_one = wrong.edit(
    SHARES, "[_weight_by_label(y, weights)[c] / sum(totals) for c in (0, 1) if c in list(y)]"
)
"""Your values match a sum over the labels 0 and 1 only. There may be any classes, with any names."""


@wrong.function
def bincount_with_gaps(y, weights=None):
    """Your results match counting with np.bincount, whose share of 0 for a label that does not occur gives
    NaN. Count only the labels that are there."""
    totals = np.bincount(y, weights) if len(y) else []
    shares = np.divide(totals, np.sum(totals))
    return -np.sum(shares * np.log2(shares))


at_most_one_bit = wrong.edit(SUM, f"min(1.0, {SUM})")
"""Your values match the entropy cut off at 1. With three or more classes it can be higher."""

zero_log_zero = wrong.edit(SUM, f"math.nan if len(shares) == 1 else {SUM}")
"""Your values are NaN when there is only one class, as 0 log 0 gives. A share of 0 adds nothing."""

empty_crashes = wrong.edit(RESULT, f"if not shares: {CRASH}\n{RESULT}")
"""Your code fails when y is empty, and only then. An empty y has entropy 0."""

empty_is_not_zero = wrong.edit(SUM, f"{SUM} if shares else either(1.0, None, math.inf)")
"""Your value is wrong when y is empty, and only then. An empty y has entropy 0."""

two_classes = wrong.edit(
    {TOTALS: f"either({SORTED}, [*{TOTALS}])[: either(None, 2)]", SHARES: f"{SHARES}[:2]"}
)
"""Your values match the terms of two of the classes only. There may be any number of classes."""

one_share_and_its_complement = wrong.edit(
    TOTALS, "_weight_by_label([c == either(min(y), max(y), y[0], 1) for c in y], weights).values()"
)
"""Your values match the two-class formula, with one label against the rest. Each class has its own term."""

weights_overwritten = wrong.edit(
    TOTALS, "(_weight_by_label(y, None) if weights is None else dict(zip(y, weights))).values()"
)
"""Under weights, your values match keeping only that of each label's last row. A label's weights add up."""

large_guard = wrong.edit("math.log2(share)", "math.log2(share + either(1e-2, 1e-3))")
"""Your values match adding a guard to each share inside the logarithm, large enough to move the result. Leave
out shares of 0 instead."""

small_shares_dropped = wrong.edit("total > 0", "total > either(0.05, 0.02, 0.01, 0.001) * sum(totals)")
"""Your values match leaving out the classes with a small share. Only a share of 0 adds nothing."""
