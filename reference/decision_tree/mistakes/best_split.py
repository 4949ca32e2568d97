"""Mistakes in `best_split`."""

from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import CRASH, MAYBE

MASK = "_goes_left(X[:, feature], rule), weights)"
GAIN = f"information_gain(y, {MASK}"
COLUMNS = "for j, kind in enumerate(kinds)"
RULES = "candidate_splits(X[:, j], kind)]"
NONE = "if not candidates:"
BEST = "return max(candidates, key=gain_of)"

mistake = partial(Mistake, "best_split")


def strict(id: str, observed: str) -> Mistake:
    """`observed` names the kinds whose thresholds are values of the column. The others take midpoints."""
    return mistake(
        id,
        "Your splits match thresholds at observed values that are scored with `<`. A rule sends `value <="
        " rule` left, so the split that you return is not the one that you scored.",
        {
            RULES: f"(np.unique(X[:, j])[:-1].tolist() if kind in {observed.split()} else {RULES[:-1]})]",
            MASK: "_goes_left(X[:, feature], rule) & (X[:, feature] != rule), weights)",
        },
    )


def among(rules: str) -> dict[str, str]:
    """Search only part of each column's list of `rules`."""
    return {RULES: f"(lambda rules: {rules})({RULES[:-1]})]"}


MISTAKES = [
    mistake(
        "least_gain",
        "Your splits match those with the lowest gain. It is the entropy after the split that should be"
        " lowest, and the gain highest.",
        {BEST: "return min(candidates, key=gain_of)"},
    ),
    mistake(
        "none_at_zero_gain",
        "You return None when the best gain is 0. None means that there is no candidate; a split that gains"
        " nothing is still returned.",
        {NONE: "if not any(gain_of(candidate) > 1e-12 for candidate in candidates):"},
    ),
    mistake(
        "pair_of_nones",
        "With no candidate you return (None, None). The answer then is a single None.",
        {"return None\n": "return None, None\n"},
    ),
    mistake(
        "no_candidate_crashes",
        "Your code fails when no column has a candidate, and only then. The answer then is None.",
        {"return None\n": f"{CRASH}\n"},
    ),
    mistake(
        "gives_up_at_constant_column",
        "You return None as soon as one column has no candidate. Another column may still have one.",
        {NONE: "if len({j for j, _ in candidates}) < len(kinds):"},
    ),
    mistake(
        "ignores_weights",
        "Your splits match the best ones with every row counted once. Are the weights passed on to the gain?",
        {MASK: "_goes_left(X[:, feature], rule))"},
    ),
    mistake(
        "first_column_only",
        "Your splits match the best of the first column alone. Does the search return before it has seen"
        " every column?",
        {COLUMNS: "for j, kind in enumerate(kinds[:1])"},
    ),
    mistake(
        "last_column_only",
        "Your splits match the best of the last column alone. Is the best so far forgotten at each new"
        " column?",
        {
            COLUMNS: f"for skips in [{MAYBE}] for j, kind in"
            " [(j, kind) for j, kind in enumerate(kinds) if np.ptp(X[:, j]) or not skips][-1:]"
        },
    ),
    mistake(
        "skips_last_column",
        "Your splits match a search that leaves out the last column. X holds features only; the labels are"
        " in y.",
        {COLUMNS: "for j, kind in enumerate(kinds[:-1])"},
    ),
    mistake(
        "skips_first_column",
        "Your splits match a search that leaves out column 0. Does the loop start at 1, or is index 0 taken"
        " for 'nothing found'?",
        {COLUMNS: "for j, kind in list(enumerate(kinds))[1:]"},
    ),
    mistake(
        "best_not_updated",
        "Your splits match the last candidate that gains anything. Is the best gain so far updated along"
        " with the best split?",
        {BEST: "return ([each for each in candidates if gain_of(each) > 1e-12] or [None])[-1]"},
    ),
    mistake(
        "last_candidate",
        "Your splits match the last candidate, whatever its gain. Is the best so far updated, and is that"
        " what you return?",
        {BEST: "return candidates[-1]"},
    ),
    mistake(
        "first_candidate",
        "Your splits match the first candidate, whatever its gain. Does the search return too early?",
        {BEST: "return candidates[0]"},
    ),
    mistake(
        "all_thresholds",
        "Your splits match a search that treats unordered features as numbers. Each column's own kind"
        " decides its rules.",
        {RULES: 'candidate_splits(X[:, j], "continuous")]'},
    ),
    mistake(
        "single_codes_only",
        "Your splits match a search that tries only one code against the rest. The best set may have"
        " several codes on each side.",
        {RULES: f"{RULES[:-1]} if not isinstance(rule, set) or len(rule) in (1, len(set(X[:, j])) - 1)]"},
    ),
    mistake(
        "set_given_to_isin",
        "Your splits match a search in which every set gains 0. That is what np.isin gives when it is"
        " handed a set and not a list.",
        {MASK: "np.isin(X[:, feature], rule) if isinstance(rule, set) else X[:, feature] <= rule, weights)"},
    ),
    strict("strict_comparison", "binary ordered continuous"),
    strict("strict_on_discrete", "binary ordered"),
    strict("strict_on_binary", "binary"),
    mistake(
        "mean_threshold",
        "Your thresholds match each column's mean. Every gap between neighbours is a candidate.",
        {
            RULES: '(candidate_splits(X[:, j], kind) if kind == "unordered" or np.ptp(X[:, j]) == 0'
            " else [X[:, j].mean()])]"
        },
    ),
    mistake(
        "median_threshold",
        "Your thresholds match each column's median. Every gap between neighbours is a candidate.",
        among('rules if kind == "unordered" or not rules else [np.median(X[:, j])]'),
    ),
    mistake(
        "skips_last_candidate",
        "Your splits match a search that leaves out each column's last candidate. Check where the loop ends.",
        among("rules[:-1]"),
    ),
    mistake(
        "skips_first_candidate",
        "Your splits match a search that leaves out each column's first candidate. Check where the loop "
        "starts.",
        among("rules[1:]"),
    ),
    mistake(
        "long_columns_thinned",
        "Your splits match trying only every other candidate of a column that has many. Every one must be "
        "tried.",
        among("rules[::2] if len(rules) > 32 else rules"),
    ),
    mistake(
        "fewest_errors",
        "Your splits match those that misclassify the least weight. That is not always the split with the"
        " highest information gain.",
        {
            GAIN: "sum(max(_weight_by_label(y[side], _weights_or_ones(y, weights)[side]).values())"
            " for left in [_goes_left(X[:, feature], rule)] for side in (left, ~left))"
        },
    ),
    mistake(
        "gain_ratio",
        "Your splits match those with the highest gain ratio. They are compared by the plain gain.",
        {GAIN: f"{GAIN} / entropy({MASK}"},
    ),
    mistake(
        "gini",
        "Your splits match those with the least Gini impurity. That is not always the split with the "
        "highest information gain.",
        {
            GAIN: "sum(np.dot(totals, totals) / sum(totals)"
            " for left in [_goes_left(X[:, feature], rule)] for side in (left, ~left)"
            " for totals in [[*_weight_by_label(y[side], _weights_or_ones(y, weights)[side]).values()]])"
        },
    ),
    mistake(
        "sides_averaged",
        "Your splits match comparing the two sides' entropies without their shares. A heavier side counts "
        "for more.",
        {
            GAIN: "-sum(entropy(y[side], _weights_or_ones(y, weights)[side])"
            " for left in [_goes_left(X[:, feature], rule)] for side in (left, ~left))"
        },
    ),
    mistake(
        "rounded_gains",
        "Your splits match gains that were rounded before they were compared. A narrow lead is still a lead.",
        {GAIN: f"round({GAIN}, 2)"},
    ),
    mistake(
        "rule_then_feature",
        "Your pairs match (rule, feature). The feature comes first.",
        {BEST: f"{BEST}[::-1]"},
    ),
    mistake(
        "with_gain",
        "Your answers hold the gain as a third item. Return just (feature, rule).",
        {BEST: "best = max(candidates, key=gain_of)\n    return (*best, gain_of(best))"},
    ),
]
