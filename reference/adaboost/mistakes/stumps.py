"""Mistakes in fit_stump."""

from grader.authoring import Mistake

from ...shared.mistakes import CRASH, DECIMALS, MAYBE

LABELS = "labels = np.unique(y)"
BY_LABEL = "(y[:, None] == labels) * weights[:, None]"
FEATURES = "features = range(X.shape[1])"
THRESHOLDS = "np.unique(X[:, feature])"
GOES_LEFT = "goes_left = np.array([X[:, feature] <= threshold for feature, threshold in cuts])"
SCORES = "on_left.max(axis=1) + on_right.max(axis=1)"
BEST = f"best = np.argmax({SCORES})"
SIDES = "left, right = labels[np.argmax(on_left[best])], labels[np.argmax(on_right[best])]"
SIDE_WEIGHTS = "goes_left @ weight_by_label, ~goes_left @ weight_by_label"
RESULT = "return Stump(feature, float(threshold), left, right)"
NO_STUMP = f"\n        if {MAYBE}: return None\n        {CRASH}"


def mistake(id: str, explanation: str, edits: dict[str, str]) -> Mistake:
    return Mistake("fit_stump", id, explanation, edits)


def purest(impurity: str) -> dict[str, str]:
    """Choose the cut by an impurity, written in terms of a side's weights `w` and shares `p`."""
    sides = "[(w, w / (w.sum(axis=1, keepdims=True) + 1e-300)) for w in (on_left, on_right)]"
    return {BEST: f"best = np.argmin(sum(({impurity}).sum(axis=1) for w, p in {sides}))"}


def grid(points: int) -> Mistake:
    return mistake(
        f"grid_of_{points}",
        f"Your stumps match trying about {round(points, -1)} evenly spaced thresholds in a column. "
        "A grid misses cuts between close values; take thresholds from the values themselves.",
        {THRESHOLDS: f"np.linspace(X[:, feature].min(), X[:, feature].max(), {points})"},
    )


def by_sign(pairs: str) -> dict[str, str]:
    """Search only these pairs of labels, in the manner of code written for +1 and -1."""
    return {
        BEST: f"options = [(cut, *pair) for cut in range(len(cuts)) for pair in {pairs}]\n"
        "    hits = lambda sides, cut, label: sides[cut][labels.astype(str) == str(label)].sum()\n"
        "    best, left, right = max(options, key=lambda o: hits(on_left, o[0], o[1]) + hits(on_right, "
        "o[0], o[2]))",
        SIDES: "",
    }


MISTAKES = [
    mistake(
        "weights_ignored",
        "Your stumps match counting every row alike. The stump must have the least weighted error.",
        {BY_LABEL: "(y[:, None] == labels) * 1.0"},
    ),
    mistake(
        "labels_by_count",
        "Your stumps match giving each side its most frequent label, "
        "with weights used only to compare cuts. A side takes its heaviest label.",
        {
            BEST: "picks = [(side @ (y[:, None] == labels).astype(int)).argmax(axis=1) "
            "for side in (goes_left, ~goes_left)]\n"
            "    at = np.arange(len(cuts))\n    best = np.argmax(on_left[at, picks[0]] + on_right[at, "
            "picks[1]])",
            SIDES: "left, right = labels[picks[0][best]], labels[picks[1][best]]",
        },
    ),
    mistake(
        "labels_by_count_first_seen",
        "Your stumps match giving each side its most frequent label, with weights used only to compare "
        "cuts. A side takes its heaviest label.",
        {
            BEST: "commonest = lambda rows: sorted(rows or y[:1], key=rows.count, reverse=True)[0]\n"
            "    pairs = [[commonest(y[side].tolist()) for side in (mask, ~mask)] for mask in goes_left]\n"
            "    best = np.argmax([weights @ (np.where(m, *p) == y) for m, p in zip(goes_left, pairs)])",
            SIDES: "left, right = pairs[best]",
        },
    ),
    mistake(
        "gini",
        "Your stumps match choosing the cut by Gini impurity. "
        "A stump is chosen by its weighted error, which can prefer another cut.",
        purest("w * (1 - p)"),
    ),
    mistake(
        "entropy",
        "Your stumps match choosing the cut by information gain. "
        "A stump is chosen by its weighted error, which can prefer another cut.",
        purest("-w * np.log(p + 1e-300)"),
    ),
    mistake(
        "worst_cut",
        "Your stumps match keeping the cut with the greatest error. Check which way your comparison goes.",
        {BEST: f"best = np.argmin({SCORES})"},
    ),
    mistake(
        "first_feature",
        "Your stumps match searching the first feature only. Every column must be tried.",
        {FEATURES: "features = [0]"},
    ),
    mistake(
        "last_feature",
        "Your stumps match the best of the last feature only. "
        "Is the best so far forgotten at each new column?",
        {FEATURES: "features = [X.shape[1] - 1]"},
    ),
    mistake(
        "last_feature_missed",
        "Your stumps match a search that leaves out the last of several columns. X holds features only.",
        {FEATURES: "features = range(X.shape[1] - 1 or 1)"},
    ),
    mistake(
        "feature_not_kept",
        "Your stumps match the best threshold and labels, but always name the last feature. "
        "Save the feature together with the threshold.",
        {RESULT: "return Stump(X.shape[1] - 1, float(threshold), left, right)"},
    ),
    *map(grid, [10, 11, 20, 50, 101]),
    mistake(
        "whole_thresholds",
        "Your stumps match trying only whole numbers as thresholds. "
        "Values may be fractions, and very close together.",
        {THRESHOLDS: "np.unique(np.floor(X[:, feature]))"},
    ),
    mistake(
        "mean_threshold",
        "Your stumps match cutting each column only at its mean. "
        "Every cut between two neighbouring values must be tried.",
        {THRESHOLDS: "[X[:, feature].mean()]"},
    ),
    mistake(
        "median_threshold",
        "Your stumps match cutting each column only at its median. "
        "Every cut between two neighbouring values must be tried.",
        {THRESHOLDS: "[np.median(X[:, feature])]"},
    ),
    mistake(
        "unsorted_midpoints",
        "Your stumps match trying midpoints of consecutive rows, in the order given. "
        "Midpoints cover every cut only once the values are sorted.",
        {THRESHOLDS: "[*(X[1:, feature] + X[:-1, feature]) / 2, np.inf]"},
    ),
    mistake(
        "first_cut_missed",
        "Your stumps match never cutting just above a column's least value. "
        "Check where your thresholds begin.",
        {THRESHOLDS: f"[*{THRESHOLDS}[1:], np.inf]"},
    ),
    mistake(
        "last_cut_missed",
        "Your stumps match never cutting just below a column's greatest value. "
        "Check where your thresholds end.",
        {THRESHOLDS: f"[*{THRESHOLDS}[:-2], np.inf]"},
    ),
    mistake(
        "no_cut_no_stump",
        "Your code matches one that finds no candidate when no column varies. "
        "A stump with an empty side is still a stump.",
        {THRESHOLDS: f"{THRESHOLDS}[:-1]", GOES_LEFT: f"if not cuts: {NO_STUMP}\n    {GOES_LEFT}"},
    ),
    mistake(
        "strict_scoring",
        "Your stumps match scoring a threshold with <, "
        "though Stump.predict sends a value equal to it to the left. Score it as it will predict.",
        {GOES_LEFT: GOES_LEFT.replace("<=", "<")},
    ),
    mistake(
        "flipped_is_strict",
        "Your stumps are right one way round, but the other way round the rows at the threshold fall on "
        "the wrong side. "
        "That matches scoring the flipped stump as the complement and applying it with a strict inequality.",
        {
            RESULT: "above = X[X[:, feature] > threshold, feature]\n    if left > right and len(above):\n"
            "        threshold = above.min()\n    " + RESULT
        },
    ),
    mistake(
        "cut_between_equals",
        "Your stumps match scoring a cut after every sorted row, even between equal values. "
        "No threshold can part those, so skip such cuts.",
        {
            THRESHOLDS: "np.sort(X[:, feature])",
            GOES_LEFT: "ranks = X.argsort(axis=0, kind='stable').argsort(axis=0)\n"
            "    goes_left = np.array([ranks[:, feature] <= rank for feature in features for "
            "rank in range(len(y))])",
        },
    ),
    mistake(
        "labels_not_sorted",
        "Your stumps match sorting a column but leaving labels and weights in their old order. "
        "They must move with their rows.",
        {GOES_LEFT: GOES_LEFT.replace("X[:, feature]", "np.sort(X[:, feature])")},
    ),
    mistake(
        "weights_not_sorted",
        "Your stumps match sorting a column and its labels but leaving the weights in their old order. "
        "They must move with their rows.",
        {
            SIDE_WEIGHTS: "np.zeros((2, len(cuts), len(labels)))\n"
            "    for cut, (feature, _) in enumerate(cuts):\n"
            "        ranks = X[:, feature].argsort(kind='stable').argsort()\n"
            "        mixed = (y[:, None] == labels) * weights[ranks, None]\n"
            "        on_left[cut], on_right[cut] = goes_left[cut] @ mixed, ~goes_left[cut] @ mixed"
        },
    ),
    mistake(
        "sides_swapped",
        "Your stumps match the best one with its two labels exchanged. "
        "`left` is for values up to the threshold.",
        {RESULT: "return Stump(feature, float(threshold), right, left)"},
    ),
    mistake(
        "index_for_label",
        "Your stumps match the best one with each label's position among the sorted labels "
        "in place of the label.",
        {SIDES: "left, right = np.argmax(on_left[best]), np.argmax(on_right[best])"},
    ),
    mistake(
        "index_for_threshold",
        "Your thresholds match the position of the best cut among the sorted values, not the value there.",
        {RESULT: f"return Stump(feature, float(np.searchsorted({THRESHOLDS}, threshold)), left, right)"},
    ),
    mistake(
        "signs_only",
        "Your stumps match trying only the labels +1 and -1. Take the labels from y.",
        by_sign("[(1, -1), (-1, 1)]"),
    ),
    mistake(
        "one_way_round",
        "Your stumps match always putting the smallest label on the left and the largest on the right. "
        "Either side may take any label.",
        by_sign("[(labels[0], labels[-1])]"),
    ),
    mistake(
        "smaller_label_left",
        "Your stumps match never putting a larger label on the left than on the right. Try each pair of "
        "labels both ways round.",
        by_sign("[(a, b) for a in labels for b in labels if a <= b]"),
    ),
    mistake(
        "larger_label_left",
        "Your stumps match never putting a smaller label on the left than on the right. Try each pair of "
        "labels both ways round.",
        by_sign("[(a, b) for a in labels for b in labels if a >= b]"),
    ),
    mistake(
        "one_class_no_stump",
        "Your code gives no stump when every row has the same label, and only then. Both sides may carry "
        "the same label.",
        {FEATURES: f"if len(labels) == 1: {NO_STUMP}\n    {FEATURES}"},
    ),
    mistake(
        "two_classes",
        "Your stumps match using only the two smallest labels. "
        "With more classes, either side may take any of them.",
        {LABELS: "labels = np.unique(y)[:2]"},
    ),
    mistake(
        "sides_must_differ",
        "Your stumps match always using two different labels, with rows on both sides. "
        "Sometimes one label for all the rows is best.",
        by_sign("[(a, b) for a in labels for b in labels if a != b or len(labels) == 1]")
        | {THRESHOLDS: f"({THRESHOLDS}[:-1] if np.ptp(X) else X[:1, feature])"},
    ),
    mistake(
        "rounded_errors",
        "Your stumps match comparing errors after rounding them to two decimals. "
        "A narrow lead is still a lead.",
        {BEST: f"best = np.argmax(np.round(({SCORES}) / weights.sum(), 2))"},
    ),
    mistake(
        "rounded_threshold",
        "Your thresholds match the best one rounded to a few decimals, which can move it past a value. "
        "Return it unrounded.",
        {RESULT: f"return Stump(feature, round(float(threshold), {DECIMALS}), left, right)"},
    ),
    mistake(
        "one_object",
        "Each stump is right when you return it, but a later call changes it. "
        "That matches reusing one Stump object; make a new one each time.",
        {
            RESULT: "stump = vars(fit_stump).setdefault('stump', Stump(0, 0.0, left, right))\n"
            "    vars(stump).update(feature=feature, threshold=float(threshold), left=left, right=right)\n"
            "    return stump"
        },
    ),
    mistake(
        "tuple",
        "Your answers match a tuple of the right four values. "
        "Return a Stump, so that it has a predict method.",
        {RESULT: "return feature, float(threshold), left, right"},
    ),
]
