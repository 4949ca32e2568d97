"""Mistakes in NaiveBayes.predict."""

from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import any_of
from .predicting import FACTORS, WEIGHTS

in_predict = partial(Mistake, "predict")

ROWS = "rows = self.predict_proba(X, use_prior)"
BEST = "np.argmax(row)"
LABELS = "np.asarray(self.classes_)[best]"


IN_LABELS = [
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
        "divided_by_prior",
        "Your labels match dividing by the prior, which favours rare classes. Check the sign of its "
        "logarithm.",
        {ROWS: f"rows = self.predict_proba(X, False) / {WEIGHTS}"},
    ),
    in_predict(
        "plain_prior_added",
        "Your labels match adding the prior itself to a sum of logs. It needs its logarithm too.",
        {ROWS: f"rows = np.log({FACTORS}).sum(axis=0) + {WEIGHTS}"},
    ),
    in_predict(
        "summed_likelihoods",
        "Your labels match the prior times the sum of the likelihoods. They should multiply.",
        {ROWS: f"rows = {WEIGHTS} * {FACTORS}.sum(axis=0)"},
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
        "compared_with_previous",
        "Your labels match the last class that beats the one just before it. Compare each with the best so "
        "far.",
        {
            ROWS: f"{ROWS}; beats = {any_of('np.greater', 'np.greater_equal')}",
            BEST: "np.flatnonzero([True, *beats(row[1:], row[:-1])])[-1]",
        },
    ),
    in_predict(
        "compared_with_first",
        "Your labels match the last class that beats the first one. Compare each with the best so far.",
        {BEST: "np.flatnonzero([True, *(row[1:] > row[0])])[-1]"},
    ),
    in_predict(
        "default_changed",
        "Your labels leave out the prior when `use_prior` is not given. Its default is true.",
        {"def predict(self, X: Array, use_prior: bool = True)": "def predict(self, X, use_prior=False)"},
    ),
    in_predict(
        "last_class_missed",
        "Your labels match the best of all the classes but the last. Check where your loop ends.",
        {BEST: "np.argmax(row[: len(row) - 1 or 1])"},
    ),
    in_predict(
        "always_one_end",
        "You give every row the first class, or always the last. Is the best so far updated, and does it "
        "start below any log score?",
        {LABELS: f"[self.classes_[{any_of(0, -1)}]] * len(X)"},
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
    in_predict(
        "labels_cut_to_first_length",
        "Your text labels are cut to the length of one of them, as in a NumPy array whose type comes from a "
        "single label.",
        {LABELS: f"{LABELS}.astype(np.array(self.classes_[{any_of(0, 'best[0]')}].item()).dtype)"},
    ),
]
