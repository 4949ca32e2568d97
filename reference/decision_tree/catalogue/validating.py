"""Mistakes in cross_validate and choose_depth."""

from functools import partial

from grader.authoring import Mistake

FOLDS = "folds = np.arange(len(y)) % k"
FIT = "make_model().fit(X[~test], y[~test])"
HITS = "model.predict(X[test]) == y[test]"
MEAN = "sum(accuracy_on(folds == fold) for fold in range(k)) / k"
SCORE = "cross_validate(lambda: make_model(depth), X, y, k)"
CHOICE = "min(depths, key=lambda depth: (-score(depth), depth))"
SCORES = "[score(depth) for depth in depths]"

validate = partial(Mistake, "cross_validate")
depth = partial(Mistake, "choose_depth")

MISTAKES = [
    validate(
        "blocks",
        "Your values match folds made of consecutive rows. Row i belongs to fold i % k.",
        {FOLDS: "folds = np.sort(np.arange(len(y)) % k)"},
    ),
    validate(
        "blocks_without_leftovers",
        "Your values match folds of rows // k consecutive rows, with the leftover rows never tested. Row i belongs to fold i % k.",
        {FOLDS: "folds = np.arange(len(y)) // (len(y) // k)"},
    ),
    validate(
        "last_block_takes_leftovers",
        "Your values match folds of consecutive rows, the last of which takes the leftovers. Row i belongs to fold i % k.",
        {FOLDS: "folds = np.minimum(np.arange(len(y)) // (len(y) // k), k - 1)"},
    ),
    validate(
        "leftovers_dropped",
        "Your values match dropping the last rows so that the folds are equal. Every row is used, and folds may differ in size.",
        {FOLDS: f"X, y = X[: len(y) // k * k], y[: len(y) // k * k]\n    {FOLDS}"},
    ),
    validate(
        "leftovers_not_tested",
        "Your values match folds of rows // k rows each, so the last rows are never tested. Folds may differ in size.",
        {FOLDS: f"{FOLDS}\n    folds[len(y) // k * k :] = k"},
    ),
    validate(
        "train_and_test_swapped",
        "Your values match fitting on the fold and scoring on the rest. It is the fold that is held out.",
        {"folds == fold": "folds != fold"},
    ),
    validate(
        "trains_on_everything",
        "Your models are fitted on all the rows, the test fold included, so they have seen the answers.",
        {FIT: "make_model().fit(X, y)"},
    ),
    validate(
        "scores_training_rows",
        "Your models are fitted on the right rows but score perfectly, which matches scoring them on those rows. Score the fold that was held out.",
        {HITS: "model.predict(X[~test]) == y[~test]"},
    ),
    validate(
        "scores_all_rows",
        "Your values match scoring each model on all the rows. Only the held-out fold counts.",
        {HITS: "model.predict(X) == y"},
    ),
    validate(
        "labels_out_of_step",
        "Your values match comparing a fold's predictions with the first few labels of y, not with the fold's own.",
        {"== y[test]": "== y[: test.sum()]"},
    ),
    validate(
        "one_model",
        "Your values match one model that is fitted again for each fold. A model may remember, so make a new one each time.",
        {FOLDS: f"{FOLDS}\n    shared = make_model()", FIT: "shared.fit(X[~test], y[~test])"},
    ),
    validate(
        "pooled",
        "Your values match all correct rows over all rows. When folds differ in size, that is not the plain mean of the folds' accuracies.",
        {MEAN: "sum(accuracy_on(folds == fold) * np.mean(folds == fold) for fold in range(k))"},
    ),
    validate(
        "error_rate",
        "Your values match the share of wrong predictions. Accuracy is the share of right ones.",
        {"== y[test]": "!= y[test]"},
    ),
    validate(
        "percent", "Your values match percentages. An accuracy is from 0 to 1.", {MEAN: f"100 * {MEAN}"}
    ),
    validate(
        "sum_of_folds",
        "Your values match the sum of the folds' accuracies, where their mean is asked for.",
        {"range(k)) / k": "range(k))"},
    ),
    validate(
        "counts",
        "Your values match the mean number of correct rows in a fold. Accuracy divides that by the fold's size.",
        {f"np.mean({HITS})": f"np.sum({HITS})"},
    ),
    validate(
        "over_all_rows",
        "Your values match dividing each fold's correct rows by the number of rows in X, not in the fold.",
        {f"np.mean({HITS})": f"np.sum({HITS}) / len(y)"},
    ),
    validate(
        "first_fold_only",
        "Your values match the accuracy on fold 0 alone. Does the function return before its loop has finished?",
        {MEAN: "accuracy_on(folds == 0)"},
    ),
    validate(
        "last_fold_only",
        "Your values match the accuracy on the last fold alone. Is each fold's accuracy kept?",
        {MEAN: "[accuracy_on(folds == fold) for fold in range(k)][-1]"},
    ),
    validate(
        "skips_first_fold",
        "Your values match the mean without fold 0. The folds are numbered from 0 to k - 1.",
        {"range(k)) / k": "range(1, k)) / (k - 1)"},
    ),
    validate(
        "skips_last_fold",
        "Your values match the mean without the last fold. The folds are numbered from 0 to k - 1.",
        {"range(k)) / k": "range(k - 1)) / (k - 1)"},
    ),
    validate(
        "best_fold",
        "Your values match the best fold's accuracy, where the mean is asked for.",
        {MEAN: "max(accuracy_on(folds == fold) for fold in range(k))"},
    ),
    validate(
        "list_of_folds",
        "Your answers match the list of the folds' accuracies. Return their mean.",
        {MEAN: "[accuracy_on(folds == fold) for fold in range(k)]"},
    ),
    depth(
        "worst",
        "Your depths match the lowest accuracy, where the highest is asked for.",
        {"(-score(depth), depth)": "(score(depth), depth)"},
    ),
    depth(
        "largest_on_tie",
        "On a tie you return the largest of the best depths. The smallest wins: it is the simpler model.",
        {"(-score(depth), depth)": "(-score(depth), -depth)"},
    ),
    depth(
        "first_listed_on_tie",
        "On a tie you return the best depth that is listed first. The list may be in any order, and the smallest depth wins.",
        {"(-score(depth), depth)": "(-score(depth), depths.index(depth))"},
    ),
    depth(
        "last_listed_on_tie",
        "On a tie you return the best depth that is listed last. The smallest depth wins, wherever it is listed.",
        {"(-score(depth), depth)": "(-score(depth), -depths.index(depth))"},
    ),
    depth(
        "index",
        "Your answers match the best depth's position in the list. Return the depth itself.",
        {CHOICE: "depths.index(max(depths, key=score))"},
    ),
    depth(
        "accuracy",
        "Your answers match the best accuracy. Return the depth that reaches it.",
        {CHOICE: f"max({SCORES})"},
    ),
    depth(
        "pair",
        "Your answers match the best depth paired with its accuracy. Return the depth alone.",
        {CHOICE: f"{CHOICE}, max({SCORES})"},
    ),
    depth(
        "scores_out_of_step",
        "Your depths match accuracies in one order looked up in depths in another. The list is given in any order.",
        {CHOICE: f"sorted(depths)[{SCORES}.index(max({SCORES}))]"},
    ),
    depth(
        "stops_at_first_drop",
        "Your depths match stopping as soon as a larger depth does no better. Accuracy can dip and rise again, so try every depth.",
        {
            CHOICE: "next((low for low, high in pairwise(sorted(depths)) if score(high) <= score(low)), max(depths))"
        },
    ),
    depth(
        "training_accuracy",
        "Your depths match those chosen by accuracy on the training rows, which rewards memorising. Score each depth on rows that its model has not seen.",
        {SCORE: "float(np.mean(make_model(depth).fit(X, y).predict(X) == y))"},
    ),
    depth(
        "last_depth",
        "Your answers match the last depth in the list, whatever the accuracies. Is the best so far updated, and is that what you return?",
        {CHOICE: "depths[-1]"},
    ),
    depth(
        "none_at_zero_accuracy",
        "You return None when every accuracy is 0. Some depth is still the best.",
        {CHOICE: f"{CHOICE} if any({SCORES}) else None"},
    ),
    depth(
        "rounded",
        "Your depths match accuracies that were rounded before they were compared. Only an exact tie goes to the smaller depth.",
        {"(-score(depth), depth)": "(-round(score(depth), 2), depth)"},
    ),
]
