from grader.authoring import Catalogue

wrong = Catalogue("predict")

TEST = "_goes_left(row[node.feature], node.rule)"
STRICT = f"{TEST} and row[node.feature] != node.rule"
LABELS = "[label_of(row) for row in np.asarray(X)]"
ANSWER = f"np.array({LABELS})"
# A row that strays meets thresholds that were not made for it, so its label depends on where they lie.
ANY_THRESHOLD = {"(low + high) / 2": "either((low + high) / 2, low)"}


def strict(*kinds):
    """For these kinds, thresholds are values of the column. The others take midpoints."""
    return wrong.edit({"(low + high) / 2": f"low if kind in {kinds} else (low + high) / 2", TEST: STRICT})


sides_swapped = wrong.edit(ANY_THRESHOLD | {TEST: f"not {TEST}"})
"""Your labels match going right where the rule holds. A row that satisfies the rule goes left."""

thresholds_swapped = wrong.edit(ANY_THRESHOLD | {TEST: f"{TEST} == isinstance(node.rule, set)"})
"""Your labels match sending the larger values left. `value <= rule` goes left."""

sets_swapped = wrong.edit(TEST, f"{TEST} != isinstance(node.rule, set)")
"""Your labels match sending the values in a set right. `value in rule` goes left."""

strict_comparison = wrong.edit(TEST, STRICT)
"""Your labels match sending a value that equals the threshold right. `value <= rule` goes left."""

strict_at_observed_values = strict("binary", "ordered", "continuous")
"""Your labels match thresholds at observed values that are applied with `<`, which sends those very values
right. `value <= rule` goes left."""

strict_at_discrete_values = strict("binary", "ordered")
"""Your labels match thresholds at observed values that are applied with `<`, which sends those very values
right. `value <= rule` goes left."""

strict_at_binary_values = strict("binary")
"""Your labels match thresholds at observed values that are applied with `<`, which sends those very values
right. `value <= rule` goes left."""

equals_threshold = wrong.edit(
    TEST, f"{TEST} if isinstance(node.rule, set) else row[node.feature] == node.rule"
)
"""Your labels match going left only when the value equals the threshold. Smaller values go left too."""

set_as_threshold = wrong.edit(TEST, "row[node.feature] <= node.rule")
"""Your code fails on trees that have a set, as comparing a number with one does. Ask if it is in the set."""

set_never_matches = wrong.edit(TEST, f"not isinstance(node.rule, set) and {TEST}")
"""Your labels match every row going right at a set. That is what `==` gives, or np.isin when it is handed a
set and not a list."""

always_first_column = wrong.edit(ANY_THRESHOLD | {"row[node.feature]": "row[0]"})
"""Your labels match applying every rule to column 0. Each Split names its own feature."""

root_feature_throughout = wrong.edit("node.feature", "self.root_.feature")
"""Your labels match applying every rule to the root's feature. Each Split names its own."""

values_cut_to_integers = wrong.edit("np.asarray(X)", "np.asarray(X, dtype=int)")
"""Your labels match rows whose values were cut to whole numbers before they met the thresholds."""

values_in_single_precision = wrong.edit("np.asarray(X)", "np.asarray(X, dtype=np.float32).astype(float)")
"""Your labels match rows that lost digits on the way, as in float32. Close values must stay apart."""

one_step_only = wrong.edit("isinstance(node, Split)", "isinstance(node, Split) and node is self.root_")
"""Your code fails on trees deeper than one split, as if it took a single step. Go on until a Leaf."""

root_taken_for_split = wrong.edit("node = self.root_", "node, _ = self.root_, self.root_.rule")
"""Your code fails just where the whole tree is one Leaf. Test the root's type first."""

label_zero_is_no_label = wrong.edit("node.label", "node.label or None")
"""Your answers have None where the label is 0. In Python 0 is false, but it is a label like any other."""

leaf_zero_taken_for_split = wrong.edit("node.label", "node.label or node.feature")
"""Your code fails just where a row's label is 0, as if that Leaf were taken for a Split. In Python 0 is
false, so test the node's type."""

leaves_for_labels = wrong.edit("node.label", "node")
"""Your answers hold the Leaf objects that the rows reach. Return their labels."""

node_not_reset = wrong.edit(LABELS, "[label_of(np.asarray(X)[0])] * len(X)")
"""Every row gets the first row's label. Does each row start again from the root?"""

first_row_only = wrong.edit(ANSWER, "label_of(np.asarray(X)[0])")
"""Your answers match the label of the first row alone. Does the function return from inside its loop?"""
