"""Mistakes in `choose_depth`."""

from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import any_of

SCORE = "cross_validate(lambda: make_model(depth), X, y, k)"
CHOICE = "min(depths, key=lambda depth: (-score(depth), depth))"
SCORES = "[score(depth) for depth in depths]"
ORDER = any_of("sorted(depths)", "depths")

mistake = partial(Mistake, "choose_depth")


def scored_by(summary: str, folds: str = "np.arange(len(y)) % k") -> dict[str, str]:
    """For code that makes its own folds and sums up their `accuracies`."""
    accuracy = "np.mean(make_model(depth).fit(X[~test], y[~test]).predict(X[test]) == y[test])"
    accuracies = f"[{accuracy} for test in np.arange(k)[:, None] == {folds}]"
    return {SCORE: f"(lambda accuracies: float({summary}))({accuracies})"}


MISTAKES = [
    mistake(
        "worst",
        "Your depths match the lowest accuracy, where the highest is asked for.",
        {"(-score(depth), depth)": "(score(depth), depth)"},
    ),
    mistake(
        "largest_on_tie",
        "On a tie you return the largest of the best depths. The smallest wins: it is the simpler model.",
        {"(-score(depth), depth)": "(-score(depth), -depth)"},
    ),
    mistake(
        "first_listed_on_tie",
        "On a tie you return the best depth that is listed first. The list may be in any order, and the"
        " smallest depth wins.",
        {"(-score(depth), depth)": "(-score(depth), depths.index(depth))"},
    ),
    mistake(
        "last_listed_on_tie",
        "On a tie you return the best depth that is listed last. The smallest depth wins, wherever it is"
        " listed.",
        {"(-score(depth), depth)": "(-score(depth), -depths.index(depth))"},
    ),
    mistake(
        "index",
        "Your answers match the best depth's position among the depths. Return the depth itself.",
        {CHOICE: f"{any_of('depths', 'sorted(depths)')}.index(max(depths, key=score))"},
    ),
    mistake(
        "accuracy",
        "Your answers match the best accuracy. Return the depth that reaches it.",
        {CHOICE: f"max({SCORES})"},
    ),
    mistake(
        "pair",
        "Your answers match the best depth paired with its accuracy. Return the depth alone.",
        {CHOICE: f"{CHOICE}, max({SCORES})"},
    ),
    mistake(
        "scores_out_of_step",
        "Your depths match accuracies in one order looked up in depths in another. The list is given in any"
        " order.",
        {CHOICE: f"sorted(depths)[{SCORES}.index(max({SCORES}))]"},
    ),
    mistake(
        "stops_at_first_drop",
        "Your depths match stopping as soon as the next depth does no better. Accuracy can dip and rise"
        " again, so try every depth.",
        {
            CHOICE: f"next(low for order, slack in [({ORDER}, {any_of(0, 1e-9)})]"
            " for low, high in pairwise([*order, None]) if high is None or score(high) + slack <= score(low))"
        },
    ),
    mistake(
        "training_accuracy",
        "Your depths match those chosen by accuracy on the training rows, which rewards memorising. Score"
        " each depth on rows that its model has not seen.",
        {SCORE: "float(np.mean(make_model(depth).fit(X, y).predict(X) == y))"},
    ),
    mistake(
        "depth_not_passed_on",
        "You always return the smallest depth, as if all scored the same. Is each model made with the depth"
        " that is being tried?",
        {"make_model(depth), X": "make_model(depths[0]), X"},
    ),
    mistake(
        "last_depth",
        "Your answers match the last depth in the list, whatever the accuracies. Is the best so far"
        " updated, and is that what you return?",
        {CHOICE: "depths[-1]"},
    ),
    mistake(
        "none_at_zero_accuracy",
        "You return None when every accuracy is 0. Some depth is still the best.",
        {CHOICE: f"{CHOICE} if any({SCORES}) else None"},
    ),
    mistake(
        "rounded",
        "Your depths match accuracies that were rounded before they were compared. Only an exact tie goes"
        " to the smaller depth.",
        {"(-score(depth), depth)": "(-round(score(depth), 2), depth)"},
    ),
    mistake(
        "last_fold_only",
        "Your depths match those chosen by the last fold alone. A depth's score is the mean over all the "
        "folds.",
        scored_by("accuracies[-1]"),
    ),
    mistake(
        "first_fold_only",
        "Your depths match those chosen by fold 0 alone. A depth's score is the mean over all the folds.",
        scored_by("accuracies[0]"),
    ),
    mistake(
        "best_fold",
        "Your depths match those chosen by their best fold. A depth's score is the mean over all the folds.",
        scored_by("max(accuracies)"),
    ),
    mistake(
        "skips_last_depth",
        "Your depths match a search that leaves out the last depth, as listed or by size. Check where the "
        "loop ends.",
        {"min(depths, key": f"min({ORDER}[:-1] or depths, key"},
    ),
    mistake(
        "skips_first_depth",
        "Your depths match a search that leaves out the first depth, as listed or by size. Check where the "
        "loop starts.",
        {"min(depths, key": f"min({ORDER}[1:] or depths, key"},
    ),
    mistake(
        "compared_with_previous",
        "Your depths match the last one that beats the depth just before it. Compare each with the best so "
        "far.",
        {
            CHOICE: f"[high for low, high in pairwise([None, *{ORDER}])"
            " if low is None or score(high) > score(low)][-1]"
        },
    ),
    mistake(
        "largest_depth",
        "You always return the largest depth, whatever the accuracies. Compare the depths' scores, each "
        "worked out afresh.",
        {CHOICE: "max(depths)"},
    ),
]
