from grader.authoring import Catalogue

wrong = Catalogue("choose_depth")

SCORE = "cross_validate(lambda: make_model(depth), X, y, k)"
RANK = "(-score(depth), depth)"
CHOICE = f"min(depths, key=lambda depth: {RANK})"
SCORES = "[score(depth) for depth in depths]"
ORDER = "either(sorted(depths), depths)"
# For code that makes its own folds.
ACCURACY = "float(np.mean(make_model(depth).fit(X[~test], y[~test]).predict(X[test]) == y[test]))"
ACCURACIES = f"[{ACCURACY} for test in np.arange(k)[:, None] == np.arange(len(y)) % k]"

worst = wrong.edit(RANK, "(score(depth), depth)")
"""Your depths match the lowest accuracy, where the highest is asked for."""

largest_on_tie = wrong.edit(RANK, "(-score(depth), -depth)")
"""On a tie you return the largest of the best depths. The smallest wins: it is the simpler model."""

first_listed_on_tie = wrong.edit(RANK, "(-score(depth), depths.index(depth))")
"""On a tie you return the best depth that is listed first. The smallest wins, wherever it is listed."""

last_listed_on_tie = wrong.edit(RANK, "(-score(depth), -depths.index(depth))")
"""On a tie you return the best depth that is listed last. The smallest depth wins, wherever it is listed."""

index = wrong.edit(CHOICE, "either(depths, sorted(depths)).index(max(depths, key=score))")
"""Your answers match the best depth's position among the depths. Return the depth itself."""

accuracy = wrong.edit(CHOICE, f"max({SCORES})")
"""Your answers match the best accuracy. Return the depth that reaches it."""

pair = wrong.edit(CHOICE, f"{CHOICE}, max({SCORES})")
"""Your answers match the best depth paired with its accuracy. Return the depth alone."""

scores_out_of_step = wrong.edit(CHOICE, f"sorted(depths)[{SCORES}.index(max({SCORES}))]")
"""Your depths match accuracies in one order looked up in depths in another. The list may be unsorted."""

stops_at_first_drop = wrong.edit(
    CHOICE,
    f"next(a for a, b in pairwise([*{ORDER}, None]) if b is None or score(b) + either(0, 1e-9) <= score(a))",
)
"""Your depths match stopping once the next depth does no better. Accuracy can dip and rise again."""

training_accuracy = wrong.edit(SCORE, "float(np.mean(make_model(depth).fit(X, y).predict(X) == y))")
"""Your depths match those chosen by accuracy on the training rows, which rewards memorising. Score each depth
on rows that its model has not seen."""

depth_not_passed_on = wrong.edit("make_model(depth)", "make_model(depths[0])")
"""You always return the smallest depth, as if all scored alike. Is each model made with its own depth?"""

last_depth = wrong.edit(CHOICE, "depths[-1]")
"""Your answers match the last depth listed, whatever its score. Is the best so far updated, and returned?"""

none_at_zero_accuracy = wrong.edit(CHOICE, f"{CHOICE} if any({SCORES}) else None")
"""You return None when every accuracy is 0. Some depth is still the best."""

rounded = wrong.edit(RANK, "(-round(score(depth), 2), depth)")
"""Your depths match rounding accuracies before comparing them. Only an exact tie goes to the smaller."""

last_fold_only = wrong.edit(SCORE, f"{ACCURACIES}[-1]")
"""Your depths match those chosen by the last fold alone. A depth's score is the mean over all the folds."""

first_fold_only = wrong.edit(SCORE, f"{ACCURACIES}[0]")
"""Your depths match those chosen by fold 0 alone. A depth's score is the mean over all the folds."""

best_fold = wrong.edit(SCORE, f"max({ACCURACIES})")
"""Your depths match those chosen by their best fold. A depth's score is the mean over all the folds."""

skips_last_depth = wrong.edit("depths", f"{ORDER}[:-1] or depths")
"""Your depths match a search without the last depth, as listed or by size. Check where the loop ends."""

skips_first_depth = wrong.edit("depths", f"{ORDER}[1:] or depths")
"""Your depths match a search without the first depth, as listed or by size. Check where the loop starts."""

compared_with_previous = wrong.edit(
    CHOICE, f"[b for a, b in pairwise([None, *{ORDER}]) if a is None or score(b) > score(a)][-1]"
)
"""Your depths match the last one that beats the depth just before it. Compare each with the best so far."""

largest_depth = wrong.edit(CHOICE, "max(depths)")
"""You always return the largest depth. Compare the depths' scores, each worked out afresh."""
