"""Mistakes in NaiveBayes.predict_proba and NaiveBayes.predict."""

from functools import partial

from grader.authoring import Mistake

in_proba, in_predict = partial(Mistake, "predict_proba"), partial(Mistake, "predict")

PRIOR = "scores += np.log(self.priors_)"
IF_PRIOR = "if use_prior:"
LOOP = "for j, codes in enumerate(np.transpose(X)):"
FEATURE = "scores += np.log(likelihoods)"
JOINT = "np.exp(scores - scores.max(axis=1, keepdims=True))"
NORMALISED = "joint / joint.sum(axis=1, keepdims=True)"
ROWS = "rows = self.predict_proba(X, use_prior)"
BEST = "np.argmax(row)"
LABELS = "np.asarray(self.classes_)[best]"
# For a predict that works out scores of its own.
FACTORS = "np.array([np.asarray(self.likelihoods_[j]).T[codes] for j, codes in enumerate(np.transpose(X))])"
WEIGHTS = "(np.asarray(self.priors_) if use_prior else np.ones(len(self.classes_)))"

IN_PREDICTING = [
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
        "Your probabilities match taking logs to base 2 and undoing them with e. The two bases must agree.",
        {JOINT: f"{JOINT} ** (1 / np.log(2))"},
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
        "Your probabilities match adding 0.001 to each likelihood. Smoothed estimates are never 0, so they "
        "need no such guard.",
        {FEATURE: "scores += np.log(likelihoods + 1e-3)"},
    ),
    in_proba(
        "probabilities_rounded",
        "Your probabilities match the right ones rounded to two decimals, which spoils the small ones.",
        {NORMALISED: f"np.round({NORMALISED}, 2)"},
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
    in_predict(
        "index_for_label",
        "Your answers match the position of the best class in `classes_`, not its label.",
        {LABELS: "np.array(best)"},
    ),
    in_predict(
        "flag_not_passed_on",
        "Your labels match maximum a posteriori even when `use_prior` is false. Is the argument passed on?",
        {ROWS: "rows = self.predict_proba(X, True)"},
    ),
    in_predict(
        "always_maximum_likelihood",
        "Your labels match maximum likelihood even when `use_prior` is true.",
        {ROWS: "rows = self.predict_proba(X, False)"},
    ),
    in_predict(
        "flag_reversed",
        "Your labels match using the prior when `use_prior` is false, and leaving it out when it is true.",
        {ROWS: "rows = self.predict_proba(X, not use_prior)"},
    ),
    in_predict(
        "prior_applied_again",
        "Your labels match counting the prior twice. `predict_proba` has applied it already.",
        {ROWS: f"{ROWS} * {WEIGHTS}"},
    ),
    in_predict(
        "least_probable",
        "Your labels match the least probable class of each row.",
        {BEST: "np.argmin(row)"},
    ),
    in_predict(
        "probability_for_label",
        "Your answers match the highest probability of each row, not the label that has it.",
        {LABELS: "np.max(rows, axis=1)"},
    ),
    in_predict(
        "first_two_classes",
        "Your labels match the better of the first two classes. There may be more.",
        {BEST: "np.argmax(row[:2])"},
    ),
    in_predict(
        "compared_with_a_half",
        "Your labels match choosing the second class if its probability passes 1/2, and otherwise the first. "
        "That works only for two classes.",
        {BEST: "int(row[1] > 0.5)"},
    ),
    in_predict(
        "products_underflow",
        "Your labels are right until there are many features, and then the same for every row, as when each "
        "class's plain product underflows to 0.",
        {
            ROWS: f"rows = {WEIGHTS} * {FACTORS}.prod(axis=0)",
            # Rows of zeros share one tie-break, which leaves few enough ways for the diagnosis to try.
            "for row in rows]": "for row in rows] if rows.any() else [np.argmax(rows[0])] * len(rows)",
        },
    ),
    in_predict(
        "rounded_before_comparing",
        "Your labels are right except where the lead is under 0.01, as if probabilities were rounded before "
        "being compared.",
        {BEST: "np.argmax(np.round(row, 2))"},
    ),
    in_predict(
        "labels_in_a_column",
        "Your labels are right, but each is in a row of its own. The answer should be 1-D.",
        {LABELS: f"{LABELS}[:, None]"},
    ),
    in_predict(
        "labels_cut_short",
        "Your text labels are cut to their first letter, as in a NumPy array made with `dtype=str`.",
        {LABELS: f"{LABELS}.astype('U1') if isinstance(self.classes_[0], str) else {LABELS}"},
    ),
]
