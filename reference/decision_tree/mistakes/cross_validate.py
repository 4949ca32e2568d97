from grader.authoring import Catalogue

wrong = Catalogue("cross_validate")

FOLDS = "np.arange(len(y)) % k"
PLAN = f"folds = {FOLDS}"
FIT = "make_model().fit(X[~test], y[~test])"
HITS = "model.predict(X[test]) == y[test]"
ACCURACY = f"np.mean({HITS})"
MEAN = "sum(accuracy_on(folds == fold) for fold in range(k)) / k"
# The usual ways to spread the leftover rows over blocks.
BLOCKS = "np.sort(i % k), i * k // n, (i * k + k - 1) // n, np.digitize(i, np.round(np.r_[1:k] * n / k))"

blocks = wrong.edit(PLAN, f"n, i = len(y), np.arange(len(y))\nfolds = either({BLOCKS})")
"""Your values match folds made of consecutive rows. Row i belongs to fold i % k."""

blocks_without_leftovers = wrong.edit(FOLDS, "np.arange(len(y)) // (len(y) // k)")
"""Your values match folds of rows // k consecutive rows, the rest untested. Row i belongs to fold i % k."""

last_block_takes_leftovers = wrong.edit(FOLDS, "np.minimum(np.arange(len(y)) // (len(y) // k), k - 1)")
"""Your values match folds of consecutive rows, the last taking the rest. Row i belongs to fold i % k."""

leftovers_dropped = wrong.edit(PLAN, f"X, y = (X[:len(y) // k * k], y[:len(y) // k * k])\n{PLAN}")
"""Your values match dropping the last rows to make the folds equal. Use every row; folds may differ."""

leftovers_not_tested = wrong.edit(PLAN, f"{PLAN}\nfolds[len(y) // k * k:] = k")
"""Your values match folds of rows // k rows, so the last rows go untested. Folds may differ in size."""

train_and_test_swapped = wrong.edit("folds == fold", "folds != fold")
"""Your values match fitting on the fold and scoring on the rest. It is the fold that is held out."""

trains_on_everything = wrong.edit(FIT, "make_model().fit(X, y)")
"""Your models are fitted on all the rows, the test fold included, so they have seen the answers."""

scores_training_rows = wrong.edit(HITS, "model.predict(X[~test]) == y[~test]")
"""Your models are fitted on the right rows but score perfectly, which matches scoring them on those rows.
Score the fold that was held out."""

scores_all_rows = wrong.edit(HITS, "model.predict(X) == y")
"""Your values match scoring each model on all the rows. Only the held-out fold counts."""

labels_out_of_step = wrong.edit(HITS, "model.predict(X[test]) == y[:test.sum()]")
"""Your values match comparing a fold's predictions with the first few labels of y, not with its own."""

one_model = wrong.edit({PLAN: f"{PLAN}\nshared = make_model()", "make_model()": "shared"})
"""Your values match fitting one model again for each fold. A model may remember, so make a new one."""

pooled = wrong.edit(MEAN, "sum((accuracy_on(folds == fold) * np.mean(folds == fold) for fold in range(k)))")
"""Your values match all correct rows over all rows. For unequal folds, that is not their plain mean."""

counts = wrong.edit(ACCURACY, f"np.sum({HITS})")
"""Your values match the mean number of correct rows in a fold. Accuracy divides that by the fold's size."""

over_all_rows = wrong.edit(ACCURACY, f"np.sum({HITS}) / len(y)")
"""Your values match dividing each fold's correct rows by the number of rows in X, not in the fold."""

first_fold_only = wrong.edit(MEAN, "accuracy_on(folds == 0)")
"""Your values match the accuracy on fold 0 alone. Does the function return before its loop has finished?"""

last_fold_only = wrong.edit(MEAN, "[accuracy_on(folds == fold) for fold in range(k)][-1]")
"""Your values match the accuracy on the last fold alone. Is each fold's accuracy kept?"""

skips_first_fold = wrong.edit(MEAN, "sum((accuracy_on(folds == fold) for fold in range(1, k))) / (k - 1)")
"""Your values match the mean without fold 0. The folds are numbered from 0 to k - 1."""

skips_last_fold = wrong.edit(MEAN, "sum((accuracy_on(folds == fold) for fold in range(k - 1))) / (k - 1)")
"""Your values match the mean without the last fold. The folds are numbered from 0 to k - 1."""

best_fold = wrong.edit(MEAN, "max((accuracy_on(folds == fold) for fold in range(k)))")
"""Your values match the best fold's accuracy, where the mean is asked for."""

median_fold = wrong.edit(MEAN, "np.median([accuracy_on(folds == fold) for fold in range(k)])")
"""Your values match the median of the folds' accuracies, where the mean is asked for."""

equal_folds_assumed = wrong.edit(ACCURACY, f"np.sum({HITS}) / (len(y) // k)")
"""Your values match dividing each fold's correct rows by rows // k. Divide by the fold's own size."""

trains_on_one_fold = wrong.edit(
    FIT, "make_model().fit(X[(train := (folds == (folds[test][0] + 1) % k))], y[train])"
)
"""Your models are each fitted on a single other fold. They need all the rows outside the test fold."""
