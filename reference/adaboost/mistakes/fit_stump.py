from grader.authoring import Catalogue

from ...shared.mistakes import CRASH

wrong = Catalogue("fit_stump")

FEATURES = "range(X.shape[1])"
THRESHOLDS = "np.unique(X[:, feature])"
GOES_LEFT = "X[:, feature] <= threshold"
SCORES = "on_left.max(axis=1) + on_right.max(axis=1)"
BEST = f"best = np.argmax({SCORES})"
SIDES = "left, right = labels[np.argmax(on_left[best])], labels[np.argmax(on_right[best])]"
STUMP = "Stump(feature, float(threshold), left, right)"
LABELS = "labels = np.unique(y)"
NO_STUMP = f"\n    if either(False, True): return None\n    {CRASH}"


def purest(impurity):
    """Choose the cut by an impurity, written in terms of a side's weights `w` and shares `p`."""
    sides = "[(w, w / (w.sum(axis=1, keepdims=True) + 1e-300)) for w in (on_left, on_right)]"
    return wrong.edit(SCORES, f"-sum(({impurity}).sum(axis=1) for w, p in {sides})")


def among(pairs):
    """Search only these pairs of labels, in the manner of code written for +1 and -1."""
    search = f"""
        options = [(cut, *pair) for cut in range(len(cuts)) for pair in {pairs}]
        hits = lambda sides, cut, label: sides[cut][labels.astype(str) == str(label)].sum()
        best, left, right = max(options, key=lambda o: hits(on_left, o[0], o[1]) + hits(on_right, o[0], o[2]))
    """
    return {BEST: search, SIDES: ""}


def by_count(order):
    """Give each side its most frequent label, and on a tie the first in this order."""
    search = f"""
        commonest = lambda rows: min((-rows.count(c), at, c) for at, c in enumerate({order} or y[:1]))[2]
        pairs = [[commonest(y[side].tolist()) for side in (mask, ~mask)] for mask in goes_left]
        best = np.argmax([weights @ (np.where(m, *p) == y) for m, p in zip(goes_left, pairs)])
    """
    return wrong.edit({BEST: search, SIDES: "left, right = pairs[best]"})


RANKS = "X.argsort(0, kind='stable').argsort(0).T[[j for j, _ in cuts]]"

weights_ignored = wrong.edit("weights[:, None]", "1.0")
"""Your stumps match counting every row alike. The stump must have the least weighted error."""

labels_by_count = by_count("labels.tolist()")
"""Your stumps match giving each side its most frequent label, with weights used only to compare cuts. A side
takes its heaviest label."""

labels_by_count_first_seen = by_count("rows")
"""Your stumps match giving each side its most frequent label, with weights used only to compare cuts. A side
takes its heaviest label."""

gini = purest("w * (1 - p)")
"""Your stumps match choosing the cut by Gini impurity. The weighted error can prefer another cut."""

entropy = purest("-w * np.log(p + 1e-300)")
"""Your stumps match choosing the cut by information gain. The weighted error can prefer another cut."""

worst_cut = wrong.edit(BEST, f"best = np.argmin({SCORES})")
"""Your stumps match keeping the cut with the greatest error. Check which way your comparison goes."""

first_feature = wrong.edit(FEATURES, "[0]")
"""Your stumps match searching the first feature only. Every column must be tried."""

last_feature = wrong.edit(FEATURES, "[X.shape[1] - 1]")
"""Your stumps match the best of the last feature only. Is the best so far forgotten at each new column?"""

last_feature_missed = wrong.edit("X.shape[1]", "X.shape[1] - 1 or 1")
"""Your stumps match a search that leaves out the last of several columns. X holds features only."""

feature_not_kept = wrong.edit(STUMP, "Stump(X.shape[1] - 1, float(threshold), left, right)")
"""Your stumps match the best threshold and labels, but name the last feature. Save it with the threshold."""

even_grid = wrong.edit(
    THRESHOLDS, "np.linspace(X[:, feature].min(), X[:, feature].max(), either(10, 11, 20, 50, 101))"
)
"""Your stumps match trying evenly spaced thresholds in a column. A grid misses cuts between close values;
take thresholds from the values themselves."""

whole_thresholds = wrong.edit(THRESHOLDS, "np.unique(np.floor(X[:, feature]))")
"""Your stumps match trying only whole numbers as thresholds. Values may be fractions, and very close."""

mean_threshold = wrong.edit(THRESHOLDS, "[X[:, feature].mean()]")
"""Your stumps match cutting each column only at its mean. Try every cut between neighbouring values."""

median_threshold = wrong.edit(THRESHOLDS, "[np.median(X[:, feature])]")
"""Your stumps match cutting each column only at its median. Try every cut between neighbouring values."""

unsorted_midpoints = wrong.edit(THRESHOLDS, "[*(X[1:, feature] + X[:-1, feature]) / 2, np.inf]")
"""Your stumps match trying midpoints of consecutive rows, in the order given. Midpoints cover every cut only
once the values are sorted."""

first_cut_missed = wrong.edit(THRESHOLDS, f"[*{THRESHOLDS}[1:], np.inf]")
"""Your stumps match never cutting just above a column's least value. Check where your thresholds begin."""

last_cut_missed = wrong.edit(THRESHOLDS, f"[*{THRESHOLDS}[:-2], np.inf]")
"""Your stumps match never cutting just below a column's greatest value. Check where your thresholds end."""

no_cut_no_stump = wrong.edit(
    {THRESHOLDS: f"{THRESHOLDS}[:-1]", LABELS: f"if not np.ptp(X, axis=0).any():{NO_STUMP}\n{LABELS}"}
)
"""Your code gives no stump when no column varies. A stump with an empty side is still a stump."""

strict_scoring = wrong.edit(GOES_LEFT, "X[:, feature] < threshold")
"""Your stumps match scoring a threshold with <, though Stump.predict sends a value equal to it to the left.
Score it as it will predict."""

flipped_is_strict = wrong.edit(
    "float(threshold)", "min(X[~goes_left[best], feature], default=threshold) if left > right else threshold"
)
"""Your stumps are right one way round, but the other way round the rows at the threshold fall on the wrong
side. That matches scoring the flipped stump as the complement and applying it with a strict inequality."""

cut_between_equals = wrong.edit(
    {
        THRESHOLDS: "np.sort(X[:, feature])",
        f"[{GOES_LEFT} for feature, threshold in cuts]": f"{RANKS} <= np.arange(len(cuts))[:, None] % len(y)",
    }
)
"""Your stumps match scoring a cut after every sorted row, even between equal values. No threshold can part
those, so skip such cuts."""

labels_not_sorted = wrong.edit(GOES_LEFT, "np.sort(X[:, feature]) <= threshold")
"""Your stumps match sorting a column but not its labels and weights. They must move with their rows."""

weights_not_sorted = wrong.edit(
    "goes_left @ weight_by_label, ~goes_left @ weight_by_label",
    f"[(side * weights[{RANKS}]) @ (y[:, None] == labels) for side in (goes_left, ~goes_left)]",
)
"""Your stumps match sorting a column and its labels but not the weights. They must move with their rows."""

sides_swapped = wrong.edit(STUMP, "Stump(feature, float(threshold), right, left)")
"""Your stumps match the best one with its two labels exchanged. `left` is for values up to the threshold."""

index_for_label = wrong.edit(SIDES, "left, right = (np.argmax(on_left[best]), np.argmax(on_right[best]))")
"""Your stumps match the best one with each label's position among the sorted labels in place of the label."""

index_for_threshold = wrong.edit("float(threshold)", f"float(np.searchsorted({THRESHOLDS}, threshold))")
"""Your thresholds match the position of the best cut among the sorted values, not the value there."""

signs_only = wrong.edit(among("[(1, -1), (-1, 1)]"))
"""Your stumps match trying only the labels +1 and -1. Take the labels from y."""

one_way_round = wrong.edit(among("[(labels[0], labels[-1])]"))
"""Your stumps match always having the smallest label left and the largest right. Any may go on any side."""

smaller_label_left = wrong.edit(among("[(a, b) for a in labels for b in labels if a <= b]"))
"""Your stumps match never having a larger label on the left than on the right. Try both ways round."""

larger_label_left = wrong.edit(among("[(a, b) for a in labels for b in labels if a >= b]"))
"""Your stumps match never having a smaller label on the left than on the right. Try both ways round."""

one_class_no_stump = wrong.edit(LABELS, f"{LABELS}\nif len(labels) == 1:{NO_STUMP}")
"""Your code gives no stump when all rows have one label, and only then. Both sides may carry that label."""

two_classes = wrong.edit(LABELS, f"{LABELS}[:2]")
"""Your stumps match using only the two smallest labels. With more classes, a side may take any of them."""

sides_must_differ = wrong.edit(
    among("[(a, b) for a in labels for b in labels if a != b or len(labels) == 1]")
    | {THRESHOLDS: f"{THRESHOLDS}[:-1] if np.ptp(X) else X[:1, feature]"}
)
"""Your stumps match always using two different labels, with rows on both sides. Sometimes one label for all
the rows is best."""

rounded_errors = wrong.edit(SCORES, f"np.round(({SCORES}) / weights.sum(), 2)")
"""Your stumps match comparing errors after rounding them to two decimals. A narrow lead is still a lead."""

rounded_threshold = wrong.edit("float(threshold)", "round(float(threshold), either(2, 3, 4))")
"""Your thresholds match the best one rounded, which can move it past a value. Return it unrounded."""

one_object = wrong.edit(
    f"return {STUMP}",
    f"stump = vars(fit_stump).setdefault('stump', {STUMP})\nvars(stump).update(vars({STUMP}))\nreturn stump",
)
"""Each stump is right when you return it, but a later call changes it. That matches reusing one Stump object;
make a new one each time."""

tuple = wrong.edit(STUMP, "(feature, float(threshold), left, right)")
"""Your answers match a tuple of the right four values. Return a Stump, so that it has a predict method."""
