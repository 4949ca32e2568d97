from grader.authoring import Catalogue

from .predict_proba import FACTORS, WEIGHTS

wrong = Catalogue("predict")

ROWS = "self.predict_proba(X, use_prior)"
BEST = "np.argmax(row)"
LABELS = "np.asarray(self.classes_)[best]"

index_for_label = wrong.edit(LABELS, "np.array(best)")
"""Your answers match the position of the best class in `classes_`, not its label."""

always_maximum_likelihood = wrong.edit("use_prior", "False")
"""Your labels match maximum likelihood even when `use_prior` is true."""

flag_reversed = wrong.edit("use_prior", "not use_prior")
"""Your labels match using the prior when `use_prior` is false, and leaving it out when it is true."""

prior_applied_again = wrong.edit(ROWS, f"{ROWS} * {WEIGHTS}")
"""Your labels match counting the prior twice. `predict_proba` has applied it already."""

divided_by_prior = wrong.edit(ROWS, f"self.predict_proba(X, False) / {WEIGHTS}")
"""Your labels match dividing by the prior, which favours rare classes. Check the sign of its logarithm."""

plain_prior_added = wrong.edit(ROWS, f"np.log({FACTORS}).sum(axis=0) + {WEIGHTS}")
"""Your labels match adding the prior itself to a sum of logs. It needs its logarithm too."""

summed_likelihoods = wrong.edit(ROWS, f"{WEIGHTS} * {FACTORS}.sum(axis=0)")
"""Your labels match the prior times the sum of the likelihoods. They should multiply."""

least_probable = wrong.edit(BEST, "np.argmin(row)")
"""Your labels match the least probable class of each row."""

probability_for_label = wrong.edit(LABELS, "np.max(rows, axis=1)")
"""Your answers match the highest probability of each row, not the label that has it."""

first_two_classes = wrong.edit(BEST, "np.argmax(row[:2])")
"""Your labels match the better of the first two classes. There may be more."""

compared_with_previous = wrong.edit(
    BEST, "np.flatnonzero([True, *either(np.greater, np.greater_equal)(row[1:], row[:-1])])[-1]"
)
"""Your labels match the last class that beats the one just before it. Compare each with the best so far."""

compared_with_first = wrong.edit(BEST, "np.flatnonzero([True, *(row[1:] > row[0])])[-1]")
"""Your labels match the last class that beats the first one. Compare each with the best so far."""

default_changed = wrong.edit("use_prior=True", "use_prior=False")
"""Your labels leave out the prior when `use_prior` is not given. Its default is true."""

last_class_missed = wrong.edit(BEST, "np.argmax(row[:len(row) - 1 or 1])")
"""Your labels match the best of all the classes but the last. Check where your loop ends."""

always_one_end = wrong.edit(LABELS, "[self.classes_[either(0, -1)]] * len(X)")
"""You give every row the first class, or always the last. Is the best so far updated, and does it start below
any log score?"""

compared_with_a_half = wrong.edit(BEST, "int(row[1] > 0.5)")
"""Your labels match choosing the second class if its probability passes 1/2, and otherwise the first. That
works only for two classes."""

products_underflow = wrong.edit(
    {ROWS: f"{WEIGHTS} * {FACTORS}.prod(axis=0)", BEST: f"{BEST} if row.any() else either(*range(len(row)))"}
)
"""Your labels are right until there are many features, and then the same for each row whose scores are all
tiny, as when plain products underflow to 0, or the best log score so far starts too high."""

rounded_before_comparing = wrong.edit(BEST, "np.argmax(np.round(row, 2))")
"""Your labels are right except where the lead is under 0.01, as if probabilities were rounded first."""
