"""Mistakes in `predict`."""

from dataclasses import replace
from functools import partial

from grader.authoring import Mistake

TEST = "_goes_left(row[node.feature], node.rule)"
STEP = f"node = node.left if {TEST} else node.right"
WALK = "while isinstance(node, Split):"
FOUND = "return node.label"
LABELS = "[label_of(row) for row in np.asarray(X)]"
ANSWER = f"return np.array({LABELS})"
OBSERVED = {"(low + high) / 2": "low"}  # as right as midpoints, and more common

mistake = partial(Mistake, "predict")


def strict(id: str, observed: str) -> Mistake:
    """`observed` names the kinds whose thresholds are values of the column. The others take midpoints."""
    return mistake(
        id,
        "Your labels match thresholds at observed values that are applied with `<`, which sends those very"
        " values right. `value <= rule` goes left.",
        {
            "(low + high) / 2": f"low if kind in {observed.split()} else (low + high) / 2",
            TEST: f"{TEST} and row[node.feature] != node.rule",
        },
    )


MISTAKES = [
    mistake(
        "sides_swapped",
        "Your labels match going right where the rule holds. A row that satisfies the rule goes left.",
        {STEP: f"node = node.right if {TEST} else node.left"},
    ),
    mistake(
        "thresholds_swapped",
        "Your labels match sending the larger values left. `value <= rule` goes left.",
        {TEST: f"{TEST} == isinstance(node.rule, set)"},
    ),
    mistake(
        "sets_swapped",
        "Your labels match sending the values in a set right. `value in rule` goes left.",
        {TEST: f"{TEST} != isinstance(node.rule, set)"},
    ),
    mistake(
        "strict_comparison",
        "Your labels match sending a value that equals the threshold right. `value <= rule` goes left.",
        {TEST: f"{TEST} and row[node.feature] != node.rule"},
    ),
    strict("strict_at_observed_values", "binary ordered continuous"),
    strict("strict_at_discrete_values", "binary ordered"),
    strict("strict_at_binary_values", "binary"),
    mistake(
        "equals_threshold",
        "Your labels match going left only when the value equals the threshold. Every smaller value goes"
        " left too.",
        {TEST: f"({TEST} if isinstance(node.rule, set) else row[node.feature] == node.rule)"},
    ),
    mistake(
        "set_as_threshold",
        "Your code fails on trees that have a set, as comparing a number with a set does. A set asks"
        " whether the value is in it.",
        {TEST: "row[node.feature] <= node.rule"},
    ),
    mistake(
        "set_never_matches",
        "Your labels match every row going right at a set. That is what `==` gives, or np.isin when it is"
        " handed a set and not a list.",
        {TEST: f"not isinstance(node.rule, set) and {TEST}"},
    ),
    mistake(
        "always_first_column",
        "Your labels match applying every rule to column 0. Each Split names its own feature.",
        {"row[node.feature]": "row[0]"},
    ),
    mistake(
        "root_feature_throughout",
        "Your labels match applying every rule to the root's feature. Each Split names its own.",
        {"row[node.feature]": "row[self.root_.feature]"},
    ),
    mistake(
        "values_cut_to_integers",
        "Your labels match rows whose values were cut to whole numbers before they met the thresholds.",
        {"for row in np.asarray(X)": "for row in np.asarray(X, dtype=int)"},
    ),
    mistake(
        "values_in_single_precision",
        "Your labels match rows that lost digits before they met the thresholds, as in float32. Close "
        "values must stay apart.",
        {"for row in np.asarray(X)": "for row in np.asarray(X, dtype=np.float32).astype(float)"},
    ),
    mistake(
        "one_step_only",
        "Your code fails on trees deeper than one split, as if it took a single step. Go on until the node"
        " is a Leaf.",
        {WALK: "if isinstance(node, Split):"},
    ),
    mistake(
        "root_taken_for_split",
        "Your code fails just where the whole tree is one Leaf. Test the root's type first.",
        {WALK: f"node.rule\n            {WALK}"},
    ),
    mistake(
        "label_zero_is_no_label",
        "Your answers have None where the label is 0. In Python 0 is false, but it is a label like any"
        " other.",
        {FOUND: "return node.label or None"},
    ),
    mistake(
        "leaf_zero_taken_for_split",
        "Your code fails just where a row's label is 0, as if that Leaf were taken for a Split. In Python 0 "
        "is false, so test the node's type.",
        {FOUND: "return node.label or node.feature"},
    ),
    mistake(
        "leaves_for_labels",
        "Your answers hold the Leaf objects that the rows reach. Return their labels.",
        {FOUND: "return node"},
    ),
    mistake(
        "node_not_reset",
        "Every row gets the first row's label. Does each row start again from the root?",
        {LABELS: "[label_of(np.asarray(X)[0])] * len(X)"},
    ),
    mistake(
        "first_row_only",
        "Your answers match the label of the first row alone. Does the function return before its loop has"
        " finished?",
        {ANSWER: "return label_of(np.asarray(X)[0])"},
    ),
    mistake(
        "array_of_numbers",
        "Your answers match labels stored in an array of numbers, which cannot hold strings. Labels may be"
        " integers or strings.",
        {ANSWER: f"return np.array({LABELS}, dtype=float)"},
    ),
    mistake(
        "array_of_single_letters",
        "Your labels match the first character of the right ones. An array made with dtype=str has room for"
        " one character.",
        {ANSWER: f'return np.array({LABELS}, dtype="U1")'},
    ),
    mistake(
        "cut_to_first_length",
        "Your string labels are cut to the length of the first row's label, as np.apply_along_axis does.",
        {ANSWER: "return np.apply_along_axis(lambda row: np.array(label_of(row)), 1, X)"},
    ),
    mistake(
        "column_of_labels",
        "Your labels are right, but in a column of shape (rows, 1). The answer is one-dimensional.",
        {ANSWER: f"{ANSWER}.reshape(-1, 1)"},
    ),
    mistake(
        "labels_as_text",
        "Your labels are right, but integers come back as text. Return each label as the leaf holds it.",
        {ANSWER: f"{ANSWER}.astype(str)"},
    ),
]

# A row that strays meets thresholds that were not made for it, so its label depends on where they lie.
MISTAKES += [
    replace(known, id=f"{known.id}_at_observed_values", edits={**OBSERVED, **known.edits})
    for known in MISTAKES
    if known.id in ("sides_swapped", "thresholds_swapped", "always_first_column")
]
