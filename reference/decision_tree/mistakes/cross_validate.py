"""Mistakes in `cross_validate`."""

from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import DECIMALS, any_of

FOLDS = "folds = np.arange(len(y)) % k"
FIT = "make_model().fit(X[~test], y[~test])"
HITS = "model.predict(X[test]) == y[test]"
MEAN = "sum(accuracy_on(folds == fold) for fold in range(k)) / k"
# The usual ways to spread the leftover rows over blocks.
BLOCKS = any_of(
    "np.sort(rows % k)",
    "rows * k // n",
    "((rows + 1) * k - 1) // n",
    "np.searchsorted(np.round(np.arange(1, k) * n / k), rows, 'right')",
)

mistake = partial(Mistake, "cross_validate")

MISTAKES = [
    mistake(
        "blocks",
        "Your values match folds made of consecutive rows. Row i belongs to fold i % k.",
        {FOLDS: f"n, rows = len(y), np.arange(len(y))\n    folds = {BLOCKS}"},
    ),
    mistake(
        "blocks_without_leftovers",
        "Your values match folds of rows // k consecutive rows, with the leftover rows never tested. Row i"
        " belongs to fold i % k.",
        {FOLDS: "folds = np.arange(len(y)) // (len(y) // k)"},
    ),
    mistake(
        "last_block_takes_leftovers",
        "Your values match folds of consecutive rows, the last of which takes the leftovers. Row i belongs"
        " to fold i % k.",
        {FOLDS: "folds = np.minimum(np.arange(len(y)) // (len(y) // k), k - 1)"},
    ),
    mistake(
        "leftovers_dropped",
        "Your values match dropping the last rows so that the folds are equal. Every row is used, and folds"
        " may differ in size.",
        {FOLDS: f"X, y = X[: len(y) // k * k], y[: len(y) // k * k]\n    {FOLDS}"},
    ),
    mistake(
        "leftovers_not_tested",
        "Your values match folds of rows // k rows each, so the last rows are never tested. Folds may"
        " differ in size.",
        {FOLDS: f"{FOLDS}\n    folds[len(y) // k * k :] = k"},
    ),
    mistake(
        "train_and_test_swapped",
        "Your values match fitting on the fold and scoring on the rest. It is the fold that is held out.",
        {"folds == fold": "folds != fold"},
    ),
    mistake(
        "trains_on_everything",
        "Your models are fitted on all the rows, the test fold included, so they have seen the answers.",
        {FIT: "make_model().fit(X, y)"},
    ),
    mistake(
        "scores_training_rows",
        "Your models are fitted on the right rows but score perfectly, which matches scoring them on those"
        " rows. Score the fold that was held out.",
        {HITS: "model.predict(X[~test]) == y[~test]"},
    ),
    mistake(
        "scores_all_rows",
        "Your values match scoring each model on all the rows. Only the held-out fold counts.",
        {HITS: "model.predict(X) == y"},
    ),
    mistake(
        "labels_out_of_step",
        "Your values match comparing a fold's predictions with the first few labels of y, not with the"
        " fold's own.",
        {"== y[test]": "== y[: test.sum()]"},
    ),
    mistake(
        "one_model",
        "Your values match one model that is fitted again for each fold. A model may remember, so make a"
        " new one each time.",
        {FOLDS: f"{FOLDS}\n    shared = make_model()", FIT: "shared.fit(X[~test], y[~test])"},
    ),
    mistake(
        "pooled",
        "Your values match all correct rows over all rows. When folds differ in size, that is not the plain"
        " mean of the folds' accuracies.",
        {MEAN: "sum(accuracy_on(folds == fold) * np.mean(folds == fold) for fold in range(k))"},
    ),
    mistake(
        "error_rate",
        "Your values match the share of wrong predictions. Accuracy is the share of right ones.",
        {"== y[test]": "!= y[test]"},
    ),
    mistake("percent", "Your values match percentages. An accuracy is from 0 to 1.", {MEAN: f"100 * {MEAN}"}),
    mistake(
        "sum_of_folds",
        "Your values match the sum of the folds' accuracies, where their mean is asked for.",
        {"range(k)) / k": "range(k))"},
    ),
    mistake(
        "counts",
        "Your values match the mean number of correct rows in a fold. Accuracy divides that by the fold's"
        " size.",
        {f"np.mean({HITS})": f"np.sum({HITS})"},
    ),
    mistake(
        "over_all_rows",
        "Your values match dividing each fold's correct rows by the number of rows in X, not in the fold.",
        {f"np.mean({HITS})": f"np.sum({HITS}) / len(y)"},
    ),
    mistake(
        "first_fold_only",
        "Your values match the accuracy on fold 0 alone. Does the function return before its loop has"
        " finished?",
        {MEAN: "accuracy_on(folds == 0)"},
    ),
    mistake(
        "last_fold_only",
        "Your values match the accuracy on the last fold alone. Is each fold's accuracy kept?",
        {MEAN: "[accuracy_on(folds == fold) for fold in range(k)][-1]"},
    ),
    mistake(
        "skips_first_fold",
        "Your values match the mean without fold 0. The folds are numbered from 0 to k - 1.",
        {"range(k)) / k": "range(1, k)) / (k - 1)"},
    ),
    mistake(
        "skips_last_fold",
        "Your values match the mean without the last fold. The folds are numbered from 0 to k - 1.",
        {"range(k)) / k": "range(k - 1)) / (k - 1)"},
    ),
    mistake(
        "best_fold",
        "Your values match the best fold's accuracy, where the mean is asked for.",
        {MEAN: "max(accuracy_on(folds == fold) for fold in range(k))"},
    ),
    mistake(
        "median_fold",
        "Your values match the median of the folds' accuracies, where the mean is asked for.",
        {MEAN: "np.median([accuracy_on(folds == fold) for fold in range(k)])"},
    ),
    mistake(
        "equal_folds_assumed",
        "Your values match dividing each fold's correct rows by rows // k. Folds may differ in size, so "
        "divide by the fold's own.",
        {f"np.mean({HITS})": f"np.sum({HITS}) / (len(y) // k)"},
    ),
    mistake(
        "rounded",
        "Your values match the mean accuracy rounded to a few decimals. Return it unrounded.",
        {MEAN: f"round({MEAN}, {DECIMALS})"},
    ),
    mistake(
        "trains_on_one_fold",
        "Your models are each fitted on a single other fold. They need all the rows outside the test fold.",
        {FIT: "make_model().fit(X[train := folds == (folds[test][0] + 1) % k], y[train])"},
    ),
    mistake(
        "list_of_folds",
        "Your answers match the list of the folds' accuracies. Return their mean.",
        {MEAN: "[accuracy_on(folds == fold) for fold in range(k)]"},
    ),
]
