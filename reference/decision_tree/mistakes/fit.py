from grader.authoring import Catalogue

from ...shared.mistakes import CRASH

wrong = Catalogue("fit")

LABEL = "max(totals, key=lambda label: totals[label])"
DEEP = "self.max_depth is not None and depth >= self.max_depth"
FEW = "len(y) < self.min_samples"
IMPURITY = "entropy(y, weights) <= self.min_entropy"
SEARCH = "best_split(X, y, self.kinds, weights)"
NO_SPLIT = "if split is None: return leaf"
MASK = "mask = _goes_left(X[:, feature], rule)"
TREE = "grow(np.asarray(X), np.asarray(y), _weights_or_ones(y, weights), 0)"
ROOT = f"self.root_ = {TREE}"
GAIN = "information_gain(y, _goes_left(X[:, split[0]], split[1]), weights)"


def deeper_on(side):
    """A set's complement puts the same rows on the other side."""
    is_left = "(rows is mask) ^ (type(rule) is set and either(False, True, anew=True))"
    return wrong.edit("depth + 1", f"depth + (({is_left}) == {side == 'left'}) if self.max_depth else 1")


one_level_too_deep = wrong.edit("depth >= self.max_depth", "depth > self.max_depth")
"""Your trees match growing one level past max_depth. The root is at 0, and a node at max_depth is a leaf."""

one_level_too_shallow = wrong.edit("depth >= self.max_depth", "depth + 1 >= self.max_depth")
"""Your trees match stopping one level before max_depth. The root is at 0, so max_depth=1 allows a split."""

depth_never_grows = wrong.edit("depth + 1", "depth")
"""Your trees obey max_depth=0 but no other limit. Does the depth grow by one from a node to its children?"""

depth_grows_on_the_left = deeper_on("left")
"""Your trees match adding 1 to the depth for only one of a node's children. Both lie one level below it."""

depth_grows_on_the_right = deeper_on("right")
"""Your trees match adding 1 to the depth for only one of a node's children. Both lie one level below it."""

zero_depth_is_no_limit = wrong.edit("self.max_depth is not None", "self.max_depth")
"""Your trees match max_depth=0 being read as no limit. In Python 0 is false, but only None means no limit."""

depth_compared_with_none = wrong.edit(DEEP, "depth >= self.max_depth")
"""Your code fails when max_depth is None, as comparing a number with None does. None means no limit."""

depth_counts_splits = wrong.edit(
    {
        ROOT: f"made = []\n{ROOT}",
        "depth >= self.max_depth": "len(made) >= self.max_depth",
        MASK: f"{MASK}\nmade.append(split)",
    }
)
"""Your trees match one depth counter for the whole tree, never lowered. Each branch has its own depth."""

stops_at_min_samples = wrong.edit(FEW, "len(y) <= self.min_samples")
"""Your trees match stopping at a node with exactly min_samples rows. Only fewer than that make a leaf."""

min_samples_by_weight = wrong.edit(FEW, "weights.sum() < self.min_samples")
"""Your trees match comparing min_samples with a node's total weight. It counts rows, whatever they weigh."""

min_samples_of_children = wrong.edit(
    MASK, f"{MASK}\nif min(mask.sum(), (~mask).sum()) < self.min_samples: return leaf"
)
"""Your trees match asking for min_samples rows in each child. The rule is about the node's own rows."""

min_entropy_unweighted = wrong.edit("entropy(y, weights)", "entropy(y)")
"""Your trees match comparing min_entropy with the unweighted entropy. The node's weights count there too."""

min_entropy_as_gain = wrong.edit(
    {IMPURITY: "False", "split is None": f"split is None or {GAIN} < self.min_entropy - 1e-12"}
)
"""Your trees match comparing min_entropy with the best gain. It is compared with the node's own entropy."""

splits_pure_nodes = wrong.edit(f"len(totals) == 1 or {IMPURITY}", IMPURITY.replace("<=", "<"))
"""Your trees go on splitting pure nodes when min_entropy is 0. A pure node is always a leaf."""

stops_at_zero_gain = wrong.edit("split is None", f"split is None or {GAIN} < 1e-12")
"""Your trees match stopping where the best gain is 0. Such a split can lead to useful ones, as with XOR."""

no_candidate_crashes = wrong.edit(NO_SPLIT, f"if split is None: {CRASH}")
"""Your code fails when equal rows have different labels. No split can part them, so best_split gives None and
the node is a leaf."""

no_candidate_no_node = wrong.edit(NO_SPLIT, "if split is None: return None")
"""Your trees have None where a node has no candidate. Such a node is a Leaf with its heaviest label."""

no_candidate_any_label = wrong.edit(
    NO_SPLIT, "if split is None: return Leaf(either(y[0], y[-1], min(totals), None))"
)
"""Where a node has no candidate, your leaf has a label that is picked by its position, or none. It takes the
heaviest label, like any other leaf."""

first_row_label = wrong.edit(LABEL, "y[0]")
"""Your leaves match the label of their first row. A leaf takes the label with the most weight."""

lightest_label = wrong.edit(LABEL, "min(totals, key=lambda label: totals[label])")
"""Your leaves match the label with the least weight, where the most is asked for."""

largest_label = wrong.edit(LABEL, "max(totals)")
"""Your leaves match the label that sorts last. Compare the labels' weights, not the labels."""

smallest_label = wrong.edit(LABEL, "min(totals)")
"""Your leaves match the label that sorts first. A leaf takes the label with the most weight."""

label_by_count = wrong.edit(LABEL, "max(totals, key=y.tolist().count)")
"""Your leaves match the label with the most rows. Under weights it is the label with the most weight."""

label_of_heaviest_row = wrong.edit(LABEL, f"y[np.argmax(weights)] if np.ptp(weights) else {LABEL}")
"""Under weights, your leaves match the label of the heaviest row. Rows with one label pool their weight."""

label_of_all_rows = wrong.edit(
    {
        ROOT: f"overall = _weight_by_label(y, weights)\n{ROOT}",
        LABEL: "max(overall, key=overall.get) if len(totals) > 1 else y[0]",
    }
)
"""Your impure leaves match the heaviest label of the whole training set. A leaf counts only its own rows."""

index_for_label = wrong.edit({ROOT: f"classes = sorted(set(y))\n{ROOT}", LABEL: f"classes.index({LABEL})"})
"""Your leaves match the heaviest label's position among the sorted labels. A leaf holds the label itself."""

needs_weights = wrong.edit(ROOT, f"if weights is None: {CRASH}\n{ROOT}")
"""Your code fails when `weights` is None, and only then. None means that every row weighs the same."""

search_unweighted = wrong.edit(SEARCH, "best_split(X, y, self.kinds)")
"""Your trees match weighted leaves under unweighted splits. Are the weights passed on to the search?"""

weights_lost_below_root = wrong.edit("weights[rows]", "np.ones(rows.sum())")
"""Your trees match using the weights at the root only. Each child needs its own rows' weights."""

weights_out_of_step = wrong.edit("weights[rows]", "weights[:rows.sum()]")
"""Your trees match children that read the first few weights. Split the weights along with X and y."""

children_swapped = wrong.edit("Split(feature, rule, left, right)", "Split(feature, rule, right, left)")
"""Your trees match the right ones with left and right exchanged. The rows that satisfy the rule go left."""

feature_used_once = wrong.edit(MASK, f"{MASK}\nX = X.copy()\nX[:, feature] = 0")
"""Your trees match never using a feature twice on one path. It can be useful again lower down."""

kinds_ignored = wrong.edit("self.kinds", "['continuous'] * X.shape[1]")
"""Your trees match treating unordered features as numbers. Their rules are sets."""

keeps_first_tree = wrong.edit(TREE, f"getattr(self, 'root_', None) or {TREE}")
"""After a second fit your model still holds the first tree. Each fit starts afresh."""

tree_on_the_class = wrong.edit("self.root_", "DecisionTree.root_")
"""Fitting one model changes another's tree. Store root_ on self, not on the class or in a global."""
