from grader.authoring import Catalogue

wrong = Catalogue("predict_proba")

PRIOR = "np.log(self.priors_)"
FEATURE = "np.log(likelihoods)"
COLUMNS = "enumerate(np.transpose(X))"
JOINT = "np.exp(scores - scores.max(axis=1, keepdims=True))"
NORMALISED = "joint / joint.sum(axis=1, keepdims=True)"
# For code that works out scores of its own.
FACTORS = "np.array([np.asarray(self.likelihoods_[j]).T[codes] for j, codes in enumerate(np.transpose(X))])"
WEIGHTS = "(np.asarray(self.priors_) if use_prior else np.ones(len(self.classes_)))"
COUNTS = "(self._rows == X[:, None]).sum(axis=1)"
MARGINALS = f"m_estimate({COUNTS}, len(self._rows), 1 / np.array(self.n_values), either(self.m, 0))"
BASE_RATIO = "either(1 / np.log(2), np.log(2), 1 / np.log(10))"

prior_never_used = wrong.edit("use_prior", "False")
"""Your probabilities match the likelihoods alone, even when `use_prior` is true."""

prior_flag_reversed = wrong.edit("use_prior", "not use_prior")
"""Your probabilities include the prior when `use_prior` is false, and leave it out when it is true."""

default_changed = wrong.edit("use_prior=True", "use_prior=False")
"""Your probabilities leave out the prior when `use_prior` is not given. Its default is true."""

prior_for_every_feature = wrong.edit(PRIOR, f"{PRIOR} * len(X[0])")
"""Your probabilities match using the prior once for each feature, as multiplying P(label | x_i) over the
features does. The prior counts once."""

prior_twice = wrong.edit(PRIOR, f"{PRIOR} * 2")
"""Your probabilities match multiplying by the prior twice. Does a helper apply it again?"""

prior_not_logged = wrong.edit(PRIOR, "self.priors_")
"""Your probabilities match adding the prior itself to a sum of logs. It needs its logarithm too."""

prior_in_another_base = wrong.edit(PRIOR, f"{PRIOR} * {BASE_RATIO}")
"""Your probabilities match taking the logarithms of the prior and the likelihoods to different bases."""

prior_divided = wrong.edit(PRIOR, f"-{PRIOR}")
"""Your probabilities match dividing by the prior, which favours rare classes. Check the sign of its log."""

likelihoods_not_logged = wrong.edit(FEATURE, "likelihoods")
"""Your probabilities match adding the likelihoods themselves to the log of the prior. Take their logs."""

likelihoods_added = wrong.edit(JOINT, f"{WEIGHTS} * {FACTORS}.sum(axis=0)")
"""Your probabilities match the prior times the sum of the likelihoods. They should multiply."""

logs_averaged = wrong.edit(FEATURE, "np.log(likelihoods) / len(X[0])")
"""Your probabilities match the mean of the features' log likelihoods, not their sum, so more evidence does
not make them surer."""

log_bases_mixed = wrong.edit(JOINT, f"{JOINT} ** {BASE_RATIO}")
"""Your probabilities match taking logs to one base and undoing them with another. The two must agree."""

logs_normalised = wrong.edit(JOINT, "scores")
"""Your values match each log score divided by the sum of the log scores, which favours the least likely
class. Leave logs before normalising."""

log_scores_returned = wrong.edit(NORMALISED, "scores")
"""Your values match the logs of the unnormalised scores. They must be turned back into probabilities."""

not_normalised = wrong.edit(NORMALISED, "np.exp(scores)")
"""Your values match the prior times the likelihoods, before dividing by the evidence."""

normalised_down_columns = wrong.edit(NORMALISED, "np.exp(scores) / np.exp(scores).sum(axis=0)")
"""Your values match normalising each class's column over the rows. Each row should sum to 1."""

shifted_and_normalised_down_columns = wrong.edit(NORMALISED, "joint / joint.sum(axis=0)")
"""Your columns sum to 1, as if the last division ran over the rows. Each row should sum to 1."""

normalised_over_everything = wrong.edit(NORMALISED, "joint / joint.sum()")
"""Your whole table sums to 1, as if the last division ran over all cells. Each row should sum to 1."""

evidence_from_marginals = wrong.edit(
    {
        NORMALISED: f"np.exp(scores - np.log({FACTORS} @ shares).sum(axis=0)[:, None])",
        f"joint = {JOINT}": f"shares = either(self.priors_, {WEIGHTS} / {WEIGHTS}.sum(), {WEIGHTS})",
    }
)
"""Your values match dividing by the product of each feature's own P(x_i). Features are independent only given
the class, so P(x) must come from a sum over the classes."""

evidence_from_counts = wrong.edit(
    {
        "self.classes_ = classes": "self.classes_, self._rows = classes, X",
        NORMALISED: f"np.exp(scores - np.log({MARGINALS}).sum(axis=1, keepdims=True))",
    }
)
"""Your values match dividing by the product of each code's frequency among all the rows. Features are
independent only given the class, so P(x) must come from a sum over the classes."""

last_feature_only = wrong.edit(COLUMNS, f"list({COLUMNS})[-1:]")
"""Your probabilities match the prior and the last feature alone. Is the score overwritten each time?"""

first_feature_only = wrong.edit(COLUMNS, f"list({COLUMNS})[:1]")
"""Your probabilities match the prior and the first feature alone. Does your loop end after one pass?"""

last_feature_missing = wrong.edit(COLUMNS, f"list({COLUMNS})[:-1]")
"""Your probabilities match leaving out the last feature. X has no column of labels."""

first_feature_missing = wrong.edit(COLUMNS, f"list({COLUMNS})[1:]")
"""Your probabilities match leaving out the first feature. Check where your loop starts."""

scores_run_on = wrong.edit(
    FEATURE, f"{FEATURE}.cumsum(axis=0) if either(True, use_prior, j < use_prior) else {FEATURE}"
)
"""Your first row is right, but later ones match scores that carry over from the rows before. Start each row
afresh, and from a copy of `priors_`."""

codes_shifted = wrong.edit("np.transpose(X)", "np.transpose(X) - 1")
"""Your probabilities match looking up each code one column too early. Codes start at 0."""

plain_product = wrong.edit(JOINT, "np.exp(scores)")
"""Your probabilities are right until there are many features, and then NaN, as when every class's score
underflows to 0. Keep the scores in logs until the best of each row has been scaled up."""

plain_product_raises = wrong.edit(
    NORMALISED, "np.array([[p / sum(row) for p in row] for row in np.exp(scores).tolist()])"
)
"""Your probabilities are right until there are many features, and then a division by zero stops you, as when
every class's score underflows to 0. Try sums of logs."""

underflow_gives_zeros = wrong.edit(
    NORMALISED, "np.exp(scores) / (np.exp(scores).sum(axis=1, keepdims=True) + 1e-300)"
)
"""Your probabilities are right until there are many features, and then whole rows are 0. A guard on the
division hides underflow but does not cure it: try sums of logs."""

underflow_gives_equal_shares = wrong.edit(JOINT, "np.exp(scores) + 1e-300")
"""Your probabilities are right until there are many features, and then a row has equal shares. A fallback or
a floor hides underflow but does not cure it: try sums of logs."""

one_shift_for_all_rows = wrong.edit(JOINT, "np.exp(scores - scores.max())")
"""With many features, your likeliest rows are right and others are NaN, as when the log scores are shifted by
the largest in the whole table. Each row needs its own shift."""

shifted_by_smallest = wrong.edit("scores.max", "scores.min")
"""With many features, you get NaN where one class is far ahead, as when a shifted log score is still so large
that it overflows. Shift so that none is above 0."""

guard_too_large = wrong.edit(
    FEATURE, "np.log(either(np.add, np.maximum)(likelihoods, either(1e-3, 1e-2, 1e-4)))"
)
"""Your probabilities match raising each likelihood by a guard. Smoothed estimates are never 0 anyway."""

only_two_columns = wrong.edit(JOINT, "np.exp(scores[:, [0, 1]] - scores[:, :2].max(axis=1, keepdims=True))")
"""Your probabilities match a choice between the first two classes. There may be one class or many."""

tables_of_first_fit = wrong.edit("self.likelihoods_", "vars(self).setdefault('kept', self.likelihoods_)")
"""After a second `fit`, your probabilities still match the likelihoods of the first. Is a copy kept?"""
