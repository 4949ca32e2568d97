"""Mistakes in DecisionTree.fit and DecisionTree.predict."""

from functools import partial

from grader.authoring import Mistake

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
TEST = "_goes_left(row[node.feature], node.rule)"
STEP = f"node = node.left if {TEST} else node.right"
WALK = "while isinstance(node, Split):"
FOUND = "return node.label"
LABELS = "[label_of(row) for row in np.asarray(X)]"
ANSWER = f"return np.array({LABELS})"

fit = partial(Mistake, "fit")
predict = partial(Mistake, "predict")

MISTAKES = [
    fit(
        "one_level_too_deep",
        "Your trees match growing one level past max_depth. The root's depth is 0, and a node whose depth equals max_depth is a leaf.",
        {"depth >= self.max_depth": "depth > self.max_depth"},
    ),
    fit(
        "one_level_too_shallow",
        "Your trees match stopping one level before max_depth. The root's depth is 0, so max_depth=1 allows one split.",
        {START: "_weights_or_ones(y, weights), 1)"},
    ),
    fit(
        "ignores_max_depth",
        "Your trees match those grown with no depth limit, whatever max_depth is.",
        {DEEP: "False"},
    ),
    fit(
        "depth_never_grows",
        "Your trees obey max_depth=0 but no other limit. Does the depth grow by one from a node to its children?",
        {"depth + 1": "depth"},
    ),
    fit(
        "zero_depth_is_no_limit",
        "Your trees match max_depth=0 being read as no limit. In Python 0 is false, but only None means no limit.",
        {"self.max_depth is not None and": "self.max_depth and"},
    ),
    fit(
        "depth_compared_with_none",
        "Your code fails when max_depth is None, as comparing a number with None does. None means no limit.",
        {DEEP: "depth >= self.max_depth"},
    ),
    fit(
        "depth_counts_splits",
        "Your trees match one depth counter for the whole tree, which is never lowered. Each branch has its own depth.",
        {
            GROW: f"made = []\n\n        {GROW}",
            "depth >= self.max_depth": "len(made) >= self.max_depth",
            MASK: f"{MASK}\n            made.append(split)",
        },
    ),
    fit(
        "stops_at_min_samples",
        "Your trees match stopping at a node with exactly min_samples rows. Only fewer rows than that make a leaf.",
        {FEW: "len(y) <= self.min_samples"},
    ),
    fit("ignores_min_samples", "Your trees match those grown without min_samples.", {FEW: "False"}),
    fit(
        "min_samples_by_weight",
        "Your trees match comparing min_samples with a node's total weight. It counts rows, whatever they weigh.",
        {FEW: "weights.sum() < self.min_samples"},
    ),
    fit(
        "min_samples_of_children",
        "Your trees match refusing a split that gives a child fewer than min_samples rows. The rule is about the node's own rows.",
        {
            MASK: f"{MASK}\n            if min(mask.sum(), (~mask).sum()) < self.min_samples:\n                return leaf"
        },
    ),
    fit("ignores_min_entropy", "Your trees match those grown without min_entropy.", {IMPURITY: "False"}),
    fit(
        "min_entropy_unweighted",
        "Your trees match comparing min_entropy with the unweighted entropy. The node's weights count there too.",
        {IMPURITY: "entropy(y) <= self.min_entropy"},
    ),
    fit(
        "min_entropy_as_gain",
        "Your trees match comparing min_entropy with the best split's gain. It is compared with the node's own entropy.",
        {IMPURITY: "False", "if split is None:": f"if split is None or {GAIN} < self.min_entropy - 1e-12:"},
    ),
    fit(
        "splits_pure_nodes",
        "Your trees go on splitting pure nodes when min_entropy is 0. A pure node is always a leaf.",
        {f"len(totals) == 1 or {IMPURITY}": "entropy(y, weights) < self.min_entropy"},
    ),
    fit(
        "stops_at_zero_gain",
        "Your trees match stopping where the best gain is 0. Such a split can still open the way to useful ones, as with XOR.",
        {"if split is None:": f"if split is None or {GAIN} < 1e-12:"},
    ),
    fit(
        "no_candidate_crashes",
        "Your code fails when equal rows have different labels. No split can part them, so best_split gives None and the node is a leaf.",
        {"if split is None:": "if False:"},
    ),
    fit(
        "no_candidate_no_node",
        "Your trees have None where a node has no candidate. Such a node is a Leaf with its heaviest label.",
        {NO_SPLIT: "if split is None:\n                return None"},
    ),
    fit(
        "first_row_label",
        "Your leaves match the label of their first row. A leaf that is not pure takes the label with the most weight.",
        {LABEL: "y[0]"},
    ),
    fit(
        "lightest_label",
        "Your leaves match the label with the least weight, where the most is asked for.",
        {LABEL: "min(totals, key=lambda label: totals[label])"},
    ),
    fit(
        "largest_label",
        "Your leaves match the label that sorts last. Compare the labels' weights, not the labels.",
        {LABEL: "max(totals)"},
    ),
    fit(
        "smallest_label",
        "Your leaves match the label that sorts first. A leaf that is not pure takes the label with the most weight.",
        {LABEL: "min(totals)"},
    ),
    fit(
        "label_by_count",
        "Your leaves match the label with the most rows. Under weights it is the label with the most weight.",
        {LABEL: "max(totals, key=y.tolist().count)"},
    ),
    fit(
        "label_of_heaviest_row",
        "Under weights, your leaves match the label of the single heaviest row. Rows with one label pool their weight.",
        {LABEL: f"y[np.argmax(weights)] if np.ptp(weights) else {LABEL}"},
    ),
    fit(
        "index_for_label",
        "Your leaves match the heaviest label's position among the node's distinct labels. A leaf holds the label itself.",
        {LABEL: f"sorted(totals).index({LABEL})"},
    ),
    fit(
        "labels_by_bincount",
        "Your code fails on strings and negative labels, and only on those, as np.bincount does. Labels may be any integers or strings.",
        {LABEL: "np.argmax(np.bincount(y, weights))"},
    ),
    fit(
        "ignores_weights",
        "Your trees match those grown with every row counted once. Weights count in splits, entropies and leaf labels.",
        {START: "np.ones(len(y)), 0)"},
    ),
    fit(
        "search_unweighted",
        "Your trees match weighted leaves under unweighted splits. Are the weights passed on to the search?",
        {SEARCH: "split = best_split(X, y, self.kinds)"},
    ),
    fit(
        "weights_lost_below_root",
        "Your trees match using the weights at the root only. Each child needs its own rows' weights.",
        {"weights[rows]": "np.ones(rows.sum())"},
    ),
    fit(
        "weights_out_of_step",
        "Your trees match children that read the first few weights, not those of their own rows. Split the weights along with X and y.",
        {"weights[rows]": "weights[: rows.sum()]"},
    ),
    fit(
        "children_swapped",
        "Your trees match the right ones with left and right exchanged. The rows that satisfy the rule go left.",
        {SPLIT: "Split(feature, rule, right, left)"},
    ),
    fit(
        "feature_used_once",
        "Your trees match never using a feature twice on one path. With two-way splits a feature can be useful again lower down.",
        {CHILDREN: f"X = X.copy()\n            X[:, feature] = 0\n            {CHILDREN}"},
    ),
    fit(
        "kinds_ignored",
        "Your trees match treating unordered features as numbers. Their rules are sets.",
        {SEARCH: 'split = best_split(X, y, ["continuous"] * X.shape[1], weights)'},
    ),
    fit(
        "returns_nothing",
        "Your fit grows the right tree but does not return the model. It must end by returning self.",
        {"        return self\n": ""},
    ),
    fit(
        "keeps_first_tree",
        "After a second fit your model still holds the first tree. Each fit starts afresh.",
        {ROOT: 'self.root_ = getattr(self, "root_", None) or grow('},
    ),
    fit(
        "tree_on_the_class",
        "Fitting one model changes another's tree. Store root_ on self, not on the class or in a global.",
        {ROOT: "DecisionTree.root_ = grow("},
    ),
    predict(
        "sides_swapped",
        "Your labels match going right where the rule holds. A row that satisfies the rule goes left.",
        {STEP: f"node = node.right if {TEST} else node.left"},
    ),
    predict(
        "thresholds_swapped",
        "Your labels match sending the larger values left. `value <= rule` goes left.",
        {TEST: f"{TEST} == isinstance(node.rule, set)"},
    ),
    predict(
        "sets_swapped",
        "Your labels match sending the values in a set right. `value in rule` goes left.",
        {TEST: f"{TEST} != isinstance(node.rule, set)"},
    ),
    predict(
        "strict_comparison",
        "Your labels match sending a value that equals the threshold right. `value <= rule` goes left.",
        {TEST: f"{TEST} and row[node.feature] != node.rule"},
    ),
    predict(
        "strict_at_observed_values",
        "Your labels match thresholds at observed values that are applied with `<`, which sends those very values right. `value <= rule` goes left.",
        {"(low + high) / 2": "low", TEST: f"{TEST} and row[node.feature] != node.rule"},
    ),
    predict(
        "equals_threshold",
        "Your labels match going left only when the value equals the threshold. Every smaller value goes left too.",
        {TEST: f"({TEST} if isinstance(node.rule, set) else row[node.feature] == node.rule)"},
    ),
    predict(
        "set_as_threshold",
        "Your code fails on trees that have a set, as comparing a number with a set does. A set asks whether the value is in it.",
        {TEST: "row[node.feature] <= node.rule"},
    ),
    predict(
        "set_never_matches",
        "Your labels match every row going right at a set. That is what `==` gives, or np.isin when it is handed a set and not a list.",
        {TEST: f"not isinstance(node.rule, set) and {TEST}"},
    ),
    predict(
        "always_first_column",
        "Your labels match applying every rule to column 0. Each Split names its own feature.",
        {"row[node.feature]": "row[0]"},
    ),
    predict(
        "root_feature_throughout",
        "Your labels match applying every rule to the root's feature. Each Split names its own.",
        {"row[node.feature]": "row[self.root_.feature]"},
    ),
    predict(
        "values_cut_to_integers",
        "Your labels match rows whose values were cut to whole numbers before they met the thresholds.",
        {"for row in np.asarray(X)": "for row in np.asarray(X, dtype=int)"},
    ),
    predict(
        "one_step_only",
        "Your code fails on trees deeper than one split, as if it took a single step. Go on until the node is a Leaf.",
        {WALK: "if isinstance(node, Split):"},
    ),
    predict(
        "label_zero_is_no_label",
        "Your answers have None where the label is 0. In Python 0 is false, but it is a label like any other.",
        {FOUND: "return node.label or None"},
    ),
    predict(
        "leaves_for_labels",
        "Your answers hold the Leaf objects that the rows reach. Return their labels.",
        {FOUND: "return node"},
    ),
    predict(
        "node_not_reset",
        "Every row gets the first row's label. Does each row start again from the root?",
        {LABELS: "[label_of(np.asarray(X)[0])] * len(X)"},
    ),
    predict(
        "first_row_only",
        "Your answers match the label of the first row alone. Does the function return before its loop has finished?",
        {ANSWER: "return label_of(np.asarray(X)[0])"},
    ),
    predict(
        "array_of_numbers",
        "Your answers match labels stored in an array of numbers, which cannot hold strings. Labels may be integers or strings.",
        {ANSWER: f"return np.array({LABELS}, dtype=float)"},
    ),
    predict(
        "array_of_single_letters",
        "Your labels match the first character of the right ones. An array made with dtype=str has room for one character.",
        {ANSWER: f'return np.array({LABELS}, dtype="U1")'},
    ),
    predict(
        "cut_to_first_length",
        "Your string labels are cut to the length of the first row's label, as np.apply_along_axis does.",
        {ANSWER: "return np.apply_along_axis(lambda row: np.array(label_of(row)), 1, X)"},
    ),
    predict(
        "column_of_labels",
        "Your labels are right, but in a column of shape (rows, 1). The answer is one-dimensional.",
        {ANSWER: f"{ANSWER}.reshape(-1, 1)"},
    ),
]
