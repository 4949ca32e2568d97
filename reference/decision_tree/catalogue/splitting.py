"""Mistakes in candidate_splits and best_split."""

from functools import partial

from grader.authoring import Mistake

DISTINCT = "distinct = np.unique(values).tolist()"
IS_UNORDERED = 'if kind == "unordered":'
OTHERS = "others = distinct[1:]"
SIZES = "range(1, len(distinct))"
SETS = f"[set(chosen) for size in {SIZES} for chosen in combinations(others, size)]"
MIDPOINT = "(low + high) / 2"
PAIRS = "pairwise(distinct)]"
THRESHOLDS = f"[{MIDPOINT} for low, high in {PAIRS}"
MASK = "_goes_left(X[:, feature], rule), weights)"
GAIN = f"information_gain(y, {MASK}"
COLUMNS = "for j, kind in enumerate(kinds)"
RULES = "candidate_splits(X[:, j], kind)]"
NONE = "if not candidates:"
BEST = "return max(candidates, key=gain_of)"

candidates = partial(Mistake, "candidate_splits")
split = partial(Mistake, "best_split")

MISTAKES = [
    candidates(
        "includes_largest",
        "Your thresholds match one for every distinct value. With `value <= rule`, the largest value sends every row left, so it is no split.",
        {THRESHOLDS: "distinct"},
    ),
    candidates(
        "upper_neighbours",
        "Your thresholds match the higher value of each pair, which would suit `value < rule`. With `value <= rule`, a threshold must lie below the higher neighbour.",
        {MIDPOINT: "high"},
    ),
    candidates(
        "last_threshold_missing",
        "Your thresholds lack the one between the two largest values. Check where the loop ends.",
        {PAIRS: "pairwise(distinct[:-1])]"},
    ),
    candidates(
        "first_threshold_missing",
        "Your thresholds lack the one between the two smallest values. Check where the loop starts.",
        {PAIRS: "pairwise(distinct[1:])]"},
    ),
    candidates(
        "repeats_kept",
        "Your thresholds match one for each pair of sorted rows, equal values included. Only distinct values are neighbours.",
        {PAIRS: "pairwise(np.sort(values).tolist())]"},
    ),
    candidates(
        "not_sorted",
        "Your thresholds match midpoints of the distinct values in the order in which they come. Neighbours are next to each other by size.",
        {PAIRS: "pairwise(dict.fromkeys(np.asarray(values).tolist()))]"},
    ),
    candidates(
        "order_of_a_set",
        "Your thresholds match midpoints of the values in the order in which a Python set holds them. A set is not sorted.",
        {PAIRS: "pairwise(set(np.asarray(values).tolist()))]"},
    ),
    candidates(
        "half_the_gap",
        "Your thresholds match half the distance between neighbours, which is not a point between them.",
        {MIDPOINT: "(high - low) / 2"},
    ),
    candidates(
        "missing_brackets",
        "Your thresholds match the lower neighbour plus half the higher. Check the brackets.",
        {MIDPOINT: "low + high / 2"},
    ),
    candidates(
        "floor_division",
        "Your thresholds match midpoints rounded down to whole numbers, as `//` gives. Neighbours can be less than 1 apart.",
        {MIDPOINT: "(low + high) // 2"},
    ),
    candidates(
        "half_above",
        "Your thresholds match the lower neighbour plus 0.5, which passes the higher one when values are close.",
        {MIDPOINT: "low + 0.5"},
    ),
    candidates(
        "rounded",
        "Your thresholds match midpoints rounded to a few decimals, which no longer lie between very close values.",
        {MIDPOINT: f"round({MIDPOINT}, 6)"},
    ),
    candidates(
        "even_grid",
        "Your thresholds match evenly spaced points between the smallest and largest value. The values need not be evenly spaced.",
        {THRESHOLDS: "np.linspace(distinct[0], distinct[-1], len(distinct))[:-1].tolist()"},
    ),
    candidates(
        "binary_is_half",
        "For a binary feature your answer is the same threshold whatever the values. They need not be 0 and 1, and there may be only one.",
        {THRESHOLDS: f'[0.5] if kind == "binary" else {THRESHOLDS}'},
    ),
    candidates(
        "every_whole_number",
        "For ordered and binary features your thresholds match one for each whole number in the range. A code that does not occur adds no split.",
        {PAIRS: 'pairwise(distinct if kind == "continuous" else np.arange(distinct[0], distinct[-1] + 1))]'},
    ),
    candidates(
        "unordered_thresholded",
        "For an unordered feature you give thresholds. Its codes have no order, so its rules are sets.",
        {IS_UNORDERED: "if False:"},
    ),
    candidates(
        "ordered_as_sets",
        "For ordered and binary features you give sets. Only an unordered feature takes sets.",
        {IS_UNORDERED: 'if kind != "continuous":'},
    ),
    candidates(
        "binary_as_set",
        "For a binary feature you give a set. Only an unordered feature takes sets.",
        {IS_UNORDERED: 'if kind in ("unordered", "binary"):'},
    ),
    candidates(
        "one_against_the_rest",
        "Your sets match one for each single code. With four or more codes there are also splits with several on each side, and with two the sets are one split.",
        {SETS: "[{code} for code in distinct] if len(distinct) > 1 else []"},
    ),
    candidates(
        "with_complements",
        "Your list has every split twice, as a set and as its complement. Keep one of each pair.",
        {OTHERS: "others = distinct"},
    ),
    candidates(
        "halves_twice",
        "With an even number of codes, your list has each split into equal halves twice: a set and its complement are one split.",
        {OTHERS: "others = distinct", SIZES: "range(1, len(distinct) // 2 + 1)"},
    ),
    candidates(
        "halves_missing",
        "With an even number of codes, your list lacks the splits into two equal halves.",
        {OTHERS: "others = distinct", SIZES: "range(1, (len(distinct) + 1) // 2)"},
    ),
    candidates(
        "with_empty_side",
        "Your list has one set too many: one that puts every code on the same side. Both sides must be non-empty.",
        {SIZES: "range(len(distinct))"},
    ),
    candidates(
        "whole_power_set",
        "Your list matches every subset of the codes. That counts each split twice, and includes two that leave a side empty.",
        {OTHERS: "others = distinct", SIZES: "range(len(distinct) + 1)"},
    ),
    candidates(
        "prefixes",
        "Your sets match the first few codes in sorted order against the rest, as if the codes were ordered. Any group of codes may go left.",
        {SETS: f"[set(distinct[:size]) for size in {SIZES}]"},
    ),
    split(
        "least_gain",
        "Your splits match those with the lowest gain. It is the entropy after the split that should be lowest, and the gain highest.",
        {BEST: "return min(candidates, key=gain_of)"},
    ),
    split(
        "none_at_zero_gain",
        "You return None when the best gain is 0. None means that there is no candidate; a split that gains nothing is still returned.",
        {NONE: "if not any(gain_of(candidate) > 1e-12 for candidate in candidates):"},
    ),
    split(
        "pair_of_nones",
        "With no candidate you return (None, None). The answer then is a single None.",
        {"return None\n": "return None, None\n"},
    ),
    split(
        "no_candidate_crashes",
        "Your code fails when no column has a candidate, and only then. The answer then is None.",
        {NONE: "if False:"},
    ),
    split(
        "gives_up_at_constant_column",
        "You return None as soon as one column has no candidate. Another column may still have one.",
        {NONE: "if len({j for j, _ in candidates}) < len(kinds):"},
    ),
    split(
        "ignores_weights",
        "Your splits match the best ones with every row counted once. Are the weights passed on to the gain?",
        {MASK: "_goes_left(X[:, feature], rule))"},
    ),
    split(
        "first_column_only",
        "Your splits match the best of the first column alone. Does the search return before it has seen every column?",
        {COLUMNS: "for j, kind in enumerate(kinds[:1])"},
    ),
    split(
        "last_column_only",
        "Your splits match the best of the last column alone. Is the best so far forgotten at each new column?",
        {COLUMNS: "for j, kind in list(enumerate(kinds))[-1:]"},
    ),
    split(
        "skips_last_column",
        "Your splits match a search that leaves out the last column. X holds features only; the labels are in y.",
        {COLUMNS: "for j, kind in enumerate(kinds[:-1])"},
    ),
    split(
        "skips_first_column",
        "Your splits match a search that leaves out column 0. Does the loop start at 1, or is index 0 taken for 'nothing found'?",
        {COLUMNS: "for j, kind in list(enumerate(kinds))[1:]"},
    ),
    split(
        "best_not_updated",
        "Your splits match the last candidate that gains anything. Is the best gain so far updated along with the best split?",
        {BEST: "return ([each for each in candidates if gain_of(each) > 1e-12] or [None])[-1]"},
    ),
    split(
        "last_candidate",
        "Your splits match the last candidate, whatever its gain. Is the best so far updated, and is that what you return?",
        {BEST: "return candidates[-1]"},
    ),
    split(
        "first_candidate",
        "Your splits match the first candidate, whatever its gain. Does the search return too early?",
        {BEST: "return candidates[0]"},
    ),
    split(
        "all_thresholds",
        "Your splits match a search that treats unordered features as numbers. Each column's own kind decides its rules.",
        {RULES: 'candidate_splits(X[:, j], "continuous")]'},
    ),
    split(
        "single_codes_only",
        "Your splits match a search that tries only one code against the rest. The best set may have several codes on each side.",
        {
            RULES: '(candidate_splits(X[:, j], kind) if kind != "unordered" or len(set(X[:, j])) < 4 else [{code} for code in np.unique(X[:, j]).tolist()])]'
        },
    ),
    split(
        "set_given_to_isin",
        "Your splits match a search in which every set gains 0. That is what np.isin gives when it is handed a set and not a list.",
        {MASK: "np.isin(X[:, feature], rule) if isinstance(rule, set) else X[:, feature] <= rule, weights)"},
    ),
    split(
        "strict_comparison",
        "Your splits match thresholds at observed values that are scored with `<`. A rule sends `value <= rule` left, so the split that you return is not the one that you scored.",
        {
            RULES: '(candidate_splits(X[:, j], kind) if kind == "unordered" else np.unique(X[:, j])[:-1].tolist())]',
            MASK: "_goes_left(X[:, feature], rule) & (X[:, feature] != rule), weights)",
        },
    ),
    split(
        "mean_threshold",
        "Your thresholds match each column's mean. Every gap between neighbours is a candidate.",
        {
            RULES: '(candidate_splits(X[:, j], kind) if kind == "unordered" or np.ptp(X[:, j]) == 0 else [X[:, j].mean()])]'
        },
    ),
    split(
        "fewest_errors",
        "Your splits match those that misclassify the least weight. That is not always the split with the highest information gain.",
        {
            GAIN: "sum(max(_weight_by_label(np.asarray(y)[side], _weights_or_ones(y, weights)[side]).values()) for side in (_goes_left(X[:, feature], rule), ~_goes_left(X[:, feature], rule)))"
        },
    ),
    split(
        "rule_then_feature",
        "Your pairs match (rule, feature). The feature comes first.",
        {BEST: f"{BEST}[::-1]"},
    ),
    split(
        "with_gain",
        "Your answers hold the gain as a third item. Return just (feature, rule).",
        {BEST: "best = max(candidates, key=gain_of)\n    return (*best, gain_of(best))"},
    ),
]
