"""Mistakes in NaiveBayes.predict_proba."""

from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import DECIMALS, any_of

in_proba = partial(Mistake, "predict_proba")

PRIOR = "scores += np.log(self.priors_)"
IF_PRIOR = "if use_prior:"
LOOP = "for j, codes in enumerate(np.transpose(X)):"
FEATURE = "scores += np.log(likelihoods)"
JOINT = "np.exp(scores - scores.max(axis=1, keepdims=True))"
NORMALISED = "joint / joint.sum(axis=1, keepdims=True)"
# For code that works out scores of its own.
FACTORS = "np.array([np.asarray(self.likelihoods_[j]).T[codes] for j, codes in enumerate(np.transpose(X))])"
WEIGHTS = "(np.asarray(self.priors_) if use_prior else np.ones(len(self.classes_)))"
BASE_RATIO = any_of("1 / np.log(2)", "np.log(2)", "1 / np.log(10)")

IN_PROBABILITIES = [
    in_proba(
        "prior_never_used",
        "Your probabilities match the likelihoods alone, even when `use_prior` is true.",
        {IF_PRIOR: "if False:"},
    ),
    in_proba(
        "prior_always_used",
        "Your probabilities include the prior even when `use_prior` is false.",
        {IF_PRIOR: "if True:"},
    ),
    in_proba(
        "prior_flag_reversed",
        "Your probabilities include the prior when `use_prior` is false, and leave it out when it is true.",
        {IF_PRIOR: "if not use_prior:"},
    ),
    in_proba(
        "default_changed",
        "Your probabilities leave out the prior when `use_prior` is not given. Its default is true.",
        {"proba(self, X: Array, use_prior: bool = True)": "proba(self, X, use_prior=False)"},
    ),
    in_proba(
        "prior_for_every_feature",
        "Your probabilities match using the prior once for each feature, as multiplying P(label | x_i) over "
        "the features does. The prior counts once.",
        {PRIOR: f"{PRIOR} * len(X[0])"},
    ),
    in_proba(
        "prior_twice",
        "Your probabilities match multiplying by the prior twice. Does a helper apply it again?",
        {PRIOR: f"{PRIOR} * 2"},
    ),
    in_proba(
        "prior_not_logged",
        "Your probabilities match adding the prior itself to a sum of logs. It needs its logarithm too.",
        {PRIOR: "scores += self.priors_"},
    ),
    in_proba(
        "prior_in_another_base",
        "Your probabilities match taking the prior's logarithm to one base and the likelihoods' to another. "
        "The two must agree.",
        {PRIOR: f"{PRIOR} * {BASE_RATIO}"},
    ),
    in_proba(
        "prior_divided",
        "Your probabilities match dividing by the prior, which favours rare classes. Check the sign of its "
        "logarithm.",
        {PRIOR: "scores -= np.log(self.priors_)"},
    ),
    in_proba(
        "likelihoods_not_logged",
        "Your probabilities match adding the likelihoods themselves to the log of the prior. They need "
        "their logarithms too.",
        {FEATURE: "scores += likelihoods"},
    ),
    in_proba(
        "likelihoods_added",
        "Your probabilities match the prior times the sum of the likelihoods. They should multiply.",
        {JOINT: f"{WEIGHTS} * {FACTORS}.sum(axis=0)"},
    ),
    in_proba(
        "logs_averaged",
        "Your probabilities match the mean of the features' log likelihoods, not their sum, so more evidence "
        "does not make them surer.",
        {FEATURE: f"{FEATURE} / len(X[0])"},
    ),
    in_proba(
        "log_bases_mixed",
        "Your probabilities match taking logs to one base and undoing them with another. The two must agree.",
        {JOINT: f"{JOINT} ** {BASE_RATIO}"},
    ),
    in_proba(
        "logs_normalised",
        "Your values match each log score divided by the sum of the log scores, which favours the least "
        "likely class. Leave logs before normalising.",
        {JOINT: "scores"},
    ),
    in_proba(
        "log_scores_returned",
        "Your values match the logs of the unnormalised scores. They must be turned back into probabilities.",
        {NORMALISED: "scores"},
    ),
    in_proba(
        "log_probabilities_returned",
        "Your values match the logarithms of the right probabilities.",
        {NORMALISED: "scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)"},
    ),
    in_proba(
        "not_normalised",
        "Your values match the prior times the likelihoods, before dividing by the evidence.",
        {NORMALISED: "np.exp(scores)"},
    ),
    in_proba(
        "best_scaled_to_one",
        "Your values match each score divided by the largest in its row. A row should sum to 1.",
        {NORMALISED: "joint"},
    ),
    in_proba(
        "normalised_down_columns",
        "Your values match normalising each class's column over the rows. Each row should sum to 1.",
        {NORMALISED: "np.exp(scores) / np.exp(scores).sum(axis=0)"},
    ),
    in_proba(
        "shifted_and_normalised_down_columns",
        "Your columns sum to 1, as if the last division ran over the rows. Each row should sum to 1.",
        {NORMALISED: "joint / joint.sum(axis=0)"},
    ),
    in_proba(
        "normalised_over_everything",
        "Your whole table sums to 1, as if the last division ran over all cells. Each row should sum to 1.",
        {NORMALISED: "joint / joint.sum()"},
    ),
    in_proba(
        "evidence_from_marginals",
        "Your values match dividing by the product of each feature's own P(x_i). Features are independent "
        "only given the class, so P(x) must come from a sum over the classes.",
        {NORMALISED: f"np.exp(scores - np.log({FACTORS} @ self.priors_).sum(axis=0)[:, None])"},
    ),
    in_proba(
        "last_feature_only",
        "Your probabilities match the prior and the last feature alone. Is the score overwritten each time?",
        {LOOP: "for j, codes in list(enumerate(np.transpose(X)))[-1:]:"},
    ),
    in_proba(
        "first_feature_only",
        "Your probabilities match the prior and the first feature alone. Does your loop end after one pass?",
        {LOOP: "for j, codes in list(enumerate(np.transpose(X)))[:1]:"},
    ),
    in_proba(
        "last_feature_missing",
        "Your probabilities match leaving out the last feature. X has no column of labels.",
        {LOOP: "for j, codes in list(enumerate(np.transpose(X)))[:-1]:"},
    ),
    in_proba(
        "first_feature_missing",
        "Your probabilities match leaving out the first feature. Check where your loop starts.",
        {LOOP: "for j, codes in list(enumerate(np.transpose(X)))[1:]:"},
    ),
    in_proba(
        "scores_run_on",
        "Your first row is right, but later ones match scores that carry over from the rows before. Start "
        "each row afresh, and from a copy of `priors_`.",
        {
            FEATURE: "scores += np.log(likelihoods).cumsum(axis=0) if j < carried else np.log(likelihoods)",
            LOOP: f"carried = {any_of('len(X[0])', 'len(X[0]) * use_prior', 'use_prior')}\n        {LOOP}",
        },
    ),
    in_proba(
        "codes_shifted",
        "Your probabilities match looking up each code one column too early. Codes start at 0.",
        {".T[codes]": ".T[codes - 1]"},
    ),
    in_proba(
        "plain_product",
        "Your probabilities are right until there are many features, and then NaN, as when every class's "
        "score underflows to 0. Keep the scores in logs until the best of each row has been scaled up.",
        {JOINT: "np.exp(scores)"},
    ),
    in_proba(
        "plain_product_raises",
        "Your probabilities are right until there are many features, and then a division by zero stops you, "
        "as when every class's score underflows to 0. Try sums of logs.",
        {
            JOINT: "np.exp(scores)",
            NORMALISED: "np.array([[p / sum(row) for p in row] for row in joint.tolist()])",
        },
    ),
    in_proba(
        "underflow_gives_zeros",
        "Your probabilities are right until there are many features, and then all 0. A guard on the "
        "division hides underflow but does not cure it: try sums of logs.",
        {JOINT: "np.exp(scores)", NORMALISED: "joint / (joint.sum(axis=1, keepdims=True) + 1e-300)"},
    ),
    in_proba(
        "underflow_gives_equal_shares",
        "Your probabilities are right until there are many features, and then equal for all classes. A "
        "fallback or a floor hides underflow but does not cure it: try sums of logs.",
        {JOINT: "np.exp(scores) + 1e-300"},
    ),
    in_proba(
        "one_shift_for_all_rows",
        "With many features, your likeliest rows are right and others are NaN, as when the log scores are "
        "shifted by the largest in the whole table. Each row needs its own shift.",
        {JOINT: "np.exp(scores - scores.max())"},
    ),
    in_proba(
        "shifted_by_smallest",
        "With many features, you get NaN where one class is far ahead, as when a shifted log score is "
        "still so large that it overflows. Shift so that none is above 0.",
        {JOINT: "np.exp(scores - scores.min(axis=1, keepdims=True))"},
    ),
    in_proba(
        "guard_too_large",
        "Your probabilities match raising each likelihood by a guard. Smoothed estimates are never 0, so "
        "they need no such guard.",
        {
            LOOP: f"guard = {any_of(1e-3, 1e-2, 1e-4)}; raised = {any_of('np.add', 'np.maximum')}"
            f"\n        {LOOP}",
            FEATURE: "scores += np.log(raised(likelihoods, guard))",
        },
    ),
    in_proba(
        "probabilities_rounded",
        "Your probabilities match the right ones rounded to a few decimals, which spoils the small ones.",
        {NORMALISED: f"np.round({NORMALISED}, {DECIMALS})"},
    ),
    in_proba(
        "only_two_columns",
        "Your probabilities match a choice between the first two classes. There may be one class or many.",
        {"joint = np.exp(": "scores = scores[:, [0, 1]]; joint = np.exp("},
    ),
    in_proba(
        "tables_of_first_fit",
        "After a second `fit`, your probabilities still match the likelihoods of the first. Is a copy kept?",
        {"(self.likelihoods_[j])": "(vars(self).setdefault('kept', self.likelihoods_)[j])"},
    ),
    in_proba(
        "single_row_flattened",
        "Your answer loses an axis when there is one row or one class. It should always be rows by classes.",
        {NORMALISED: f"np.squeeze({NORMALISED})"},
    ),
]
