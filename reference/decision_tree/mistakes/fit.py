"""Mistakes in `fit`."""

from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import CRASH, MAYBE, any_of

LABEL = "max(totals, key=lambda label: totals[label])"
DEEP = "self.max_depth is not None and depth >= self.max_depth"
FEW = "len(y) < self.min_samples"
IMPURITY = "entropy(y, weights) <= self.min_entropy"
SEARCH = "split = best_split(X, y, self.kinds, weights)"
NO_SPLIT = "if split is None:\n                return leaf"
MASK = "mask = _goes_left(X[:, feature], rule)"
CHILDREN = "left, right = (grow(X[rows], y[rows], weights[rows], depth + 1) for rows in (mask, ~mask))"
SPLIT = "Split(feature, rule, left, right)"
ROOT = "self.root_ = grow("
START = "_weights_or_ones(y, weights), 0)"
GROW = "def grow(X: Array"
GAIN = "information_gain(y, _goes_left(X[:, split[0]], split[1]), weights)"

mistake = partial(Mistake, "fit")

MISTAKES = [
    mistake(
        "one_level_too_deep",
        "Your trees match growing one level past max_depth. The root's depth is 0, and a node whose depth"
        " equals max_depth is a leaf.",
        {"depth >= self.max_depth": "depth > self.max_depth"},
    ),
    mistake(
        "one_level_too_shallow",
        "Your trees match stopping one level before max_depth. The root's depth is 0, so max_depth=1 allows"
        " one split.",
        {START: "_weights_or_ones(y, weights), 1)"},
    ),
    mistake(
        "ignores_max_depth",
        "Your trees match those grown with no depth limit, whatever max_depth is.",
        {DEEP: "False"},
    ),
    mistake(
        "depth_never_grows",
        "Your trees obey max_depth=0 but no other limit. Does the depth grow by one from a node to its"
        " children?",
        {"depth + 1": "depth"},
    ),
    mistake(
        "depth_grows_on_one_side",
        "Your trees match adding 1 to the depth for only one of a node's children. Both lie one level below "
        "it.",
        {
            GROW: f"stuck_left = bool(self.max_depth) and {MAYBE}\n\n        {GROW}",
            # A set's complement puts the same rows on the other side.
            MASK: f"{MASK}; stuck = stuck_left != bool(self.max_depth and isinstance(rule, set) and {MAYBE})",
            "depth + 1": "depth + ((rows is mask) != stuck)",
        },
    ),
    mistake(
        "zero_depth_is_no_limit",
        "Your trees match max_depth=0 being read as no limit. In Python 0 is false, but only None means no"
        " limit.",
        {"self.max_depth is not None and": "self.max_depth and"},
    ),
    mistake(
        "depth_compared_with_none",
        "Your code fails when max_depth is None, as comparing a number with None does. None means no limit.",
        {DEEP: "depth >= self.max_depth"},
    ),
    mistake(
        "depth_counts_splits",
        "Your trees match one depth counter for the whole tree, which is never lowered. Each branch has its"
        " own depth.",
        {
            GROW: f"made = []\n\n        {GROW}",
            "depth >= self.max_depth": "len(made) >= self.max_depth",
            MASK: f"{MASK}\n            made.append(split)",
        },
    ),
    mistake(
        "stops_at_min_samples",
        "Your trees match stopping at a node with exactly min_samples rows. Only fewer rows than that make"
        " a leaf.",
        {FEW: "len(y) <= self.min_samples"},
    ),
    mistake("ignores_min_samples", "Your trees match those grown without min_samples.", {FEW: "False"}),
    mistake(
        "min_samples_by_weight",
        "Your trees match comparing min_samples with a node's total weight. It counts rows, whatever they"
        " weigh.",
        {FEW: "weights.sum() < self.min_samples"},
    ),
    mistake(
        "min_samples_of_children",
        "Your trees match refusing a split that gives a child fewer than min_samples rows. The rule is"
        " about the node's own rows.",
        {
            MASK: f"{MASK}\n            if min(mask.sum(), (~mask).sum()) < self.min_samples:"
            "\n                return leaf"
        },
    ),
    mistake("ignores_min_entropy", "Your trees match those grown without min_entropy.", {IMPURITY: "False"}),
    mistake(
        "min_entropy_unweighted",
        "Your trees match comparing min_entropy with the unweighted entropy. The node's weights count there"
        " too.",
        {IMPURITY: "entropy(y) <= self.min_entropy"},
    ),
    mistake(
        "min_entropy_as_gain",
        "Your trees match comparing min_entropy with the best split's gain. It is compared with the node's"
        " own entropy.",
        {IMPURITY: "False", "if split is None:": f"if split is None or {GAIN} < self.min_entropy - 1e-12:"},
    ),
    mistake(
        "splits_pure_nodes",
        "Your trees go on splitting pure nodes when min_entropy is 0. A pure node is always a leaf.",
        {f"len(totals) == 1 or {IMPURITY}": "entropy(y, weights) < self.min_entropy"},
    ),
    mistake(
        "stops_at_zero_gain",
        "Your trees match stopping where the best gain is 0. Such a split can still open the way to useful"
        " ones, as with XOR.",
        {"if split is None:": f"if split is None or {GAIN} < 1e-12:"},
    ),
    mistake(
        "no_candidate_crashes",
        "Your code fails when equal rows have different labels. No split can part them, so best_split gives"
        " None and the node is a leaf.",
        {NO_SPLIT: f"if split is None: {CRASH}"},
    ),
    mistake(
        "no_candidate_no_node",
        "Your trees have None where a node has no candidate. Such a node is a Leaf with its heaviest label.",
        {NO_SPLIT: "if split is None:\n                return None"},
    ),
    mistake(
        "no_candidate_any_label",
        "Where a node has no candidate, your leaf has a label that is picked by its position, or none. It "
        "takes the heaviest label, like any other leaf.",
        {
            GROW: f"picks = []\n\n        {GROW}",
            NO_SPLIT: f"if split is None: picks.append(picks[0] if picks else {any_of(0, 1, 2, 3)});"
            " return Leaf([y[0], y[-1], min(totals), None][picks[0]])",
        },
    ),
    mistake(
        "first_row_label",
        "Your leaves match the label of their first row. A leaf that is not pure takes the label with the"
        " most weight.",
        {LABEL: "y[0]"},
    ),
    mistake(
        "lightest_label",
        "Your leaves match the label with the least weight, where the most is asked for.",
        {LABEL: "min(totals, key=lambda label: totals[label])"},
    ),
    mistake(
        "largest_label",
        "Your leaves match the label that sorts last. Compare the labels' weights, not the labels.",
        {LABEL: "max(totals)"},
    ),
    mistake(
        "smallest_label",
        "Your leaves match the label that sorts first. A leaf that is not pure takes the label with the"
        " most weight.",
        {LABEL: "min(totals)"},
    ),
    mistake(
        "label_by_count",
        "Your leaves match the label with the most rows. Under weights it is the label with the most weight.",
        {LABEL: "max(totals, key=y.tolist().count)"},
    ),
    mistake(
        "label_of_heaviest_row",
        "Under weights, your leaves match the label of the single heaviest row. Rows with one label pool"
        " their weight.",
        {LABEL: f"y[np.argmax(weights)] if np.ptp(weights) else {LABEL}"},
    ),
    mistake(
        "label_of_all_rows",
        "Your impure leaves match the heaviest label of the whole training set. A leaf counts only its own "
        "rows.",
        {
            GROW: f"overall = _weight_by_label(y, weights)\n\n        {GROW}",
            LABEL: "max(overall, key=overall.get) if len(totals) > 1 else y[0]",
        },
    ),
    mistake(
        "index_for_label",
        "Your leaves match the heaviest label's position among the sorted labels. A leaf holds the label"
        " itself.",
        {GROW: f"classes = np.unique(y).tolist()\n\n        {GROW}", LABEL: f"classes.index({LABEL})"},
    ),
    mistake(
        "labels_by_bincount",
        "Your code fails on strings and negative labels, and only on those, as np.bincount does. Labels may"
        " be any integers or strings.",
        {LABEL: "np.argmax(np.bincount(y, weights))"},
    ),
    mistake(
        "needs_weights",
        "Your code fails when `weights` is None, and only then. None means that every row weighs the same.",
        {ROOT: f"if weights is None: {CRASH}\n        {ROOT}"},
    ),
    mistake(
        "ignores_weights",
        "Your trees match those grown with every row counted once. Weights count in splits, entropies and"
        " leaf labels.",
        {START: "np.ones(len(y)), 0)"},
    ),
    mistake(
        "search_unweighted",
        "Your trees match weighted leaves under unweighted splits. Are the weights passed on to the search?",
        {SEARCH: "split = best_split(X, y, self.kinds)"},
    ),
    mistake(
        "weights_lost_below_root",
        "Your trees match using the weights at the root only. Each child needs its own rows' weights.",
        {"weights[rows]": "np.ones(rows.sum())"},
    ),
    mistake(
        "weights_out_of_step",
        "Your trees match children that read the first few weights, not those of their own rows. Split the"
        " weights along with X and y.",
        {"weights[rows]": "weights[: rows.sum()]"},
    ),
    mistake(
        "children_swapped",
        "Your trees match the right ones with left and right exchanged. The rows that satisfy the rule go"
        " left.",
        {SPLIT: "Split(feature, rule, right, left)"},
    ),
    mistake(
        "feature_used_once",
        "Your trees match never using a feature twice on one path. With two-way splits a feature can be"
        " useful again lower down.",
        {CHILDREN: f"X = X.copy()\n            X[:, feature] = 0\n            {CHILDREN}"},
    ),
    mistake(
        "kinds_ignored",
        "Your trees match treating unordered features as numbers. Their rules are sets.",
        {SEARCH: 'split = best_split(X, y, ["continuous"] * X.shape[1], weights)'},
    ),
    mistake(
        "returns_nothing",
        "Your fit grows the right tree but does not return the model. It must end by returning self.",
        {"        return self\n": ""},
    ),
    mistake(
        "keeps_first_tree",
        "After a second fit your model still holds the first tree. Each fit starts afresh.",
        {ROOT: 'self.root_ = getattr(self, "root_", None) or grow('},
    ),
    mistake(
        "tree_on_the_class",
        "Fitting one model changes another's tree. Store root_ on self, not on the class or in a global.",
        {ROOT: "DecisionTree.root_ = grow("},
    ),
]
