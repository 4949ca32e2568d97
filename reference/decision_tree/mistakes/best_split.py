from grader.authoring import Catalogue

from ...shared.mistakes import CRASH

wrong = Catalogue("best_split")

MASK = "_goes_left(X[:, feature], rule)"
GAIN = f"information_gain(y, {MASK}, weights)"
COLUMNS = "enumerate(kinds)"
RULES = "candidate_splits(X[:, j], kind)"
BEST = "max(candidates, key=gain_of)"


def strict(*kinds):
    """For these kinds, thresholds are values of the column. The others take midpoints."""
    rules = f"np.unique(X[:, j])[:-1].tolist() if kind in {kinds} else {RULES}"
    return wrong.edit({RULES: rules, MASK: f"{MASK} & (X[:, feature] != rule)"})


def scored_by(score):
    """A score for one side, from the weight `w` of each of its labels."""
    totals = "np.array([*_weight_by_label(y[side], _weights_or_ones(y, weights)[side]).values()])"
    return wrong.edit(GAIN, f"sum({score} for w in [{totals} for side in ({MASK}, ~{MASK})])")


least_gain = wrong.edit(BEST, "min(candidates, key=gain_of)")
"""Your splits match those with the lowest gain. The entropy left should be lowest, and the gain highest."""

# Rounding may lift a gain of 0 just above 0, on cases that depend on how it is summed.
none_at_zero_gain = wrong.edit(
    "not candidates", "max([-1, *map(gain_of, candidates)]) < either(1e-12, -1e-12)"
)
"""You return None on inputs whose best gain is 0. A split that gains nothing is still returned."""

none_below_zero = wrong.edit("not candidates", "max([-1, *map(gain_of, candidates)]) < 0")
"""You return None where a gain of 0 comes out just below 0 by rounding. Start the best so far lower."""

pair_of_nones = wrong.edit("return None", "return (None, None)")
"""With no candidate you return (None, None). The answer then is a single None."""

no_candidate_crashes = wrong.edit("return None", CRASH)
"""Your code fails when no column has a candidate, and only then. The answer then is None."""

gives_up_at_constant_column = wrong.edit("not candidates", "len({j for j, _ in candidates}) < len(kinds)")
"""You return None as soon as one column has no candidate. Another column may still have one."""

first_column_only = wrong.edit(COLUMNS, "enumerate(kinds[:1])")
"""Your splits match the best of the first column alone. Does the search return before it has seen all?"""

last_column_only = wrong.edit(
    COLUMNS, f"[(j, kind) for j, kind in {COLUMNS} if either(True, np.ptp(X[:, j]))][-1:]"
)
"""Your splits match the best of the last column alone. Is the best so far forgotten at each new column?"""

skips_last_column = wrong.edit(COLUMNS, "enumerate(kinds[:-1])")
"""Your splits match a search that leaves out the last column. X holds features only; the labels are in y."""

skips_first_column = wrong.edit(COLUMNS, "list(enumerate(kinds))[1:]")
"""Your splits match a search without column 0. Does the loop start at 1, or is 0 taken for 'none found'?"""

best_not_updated = wrong.edit(BEST, "([each for each in candidates if gain_of(each) > 1e-12] or [None])[-1]")
"""Your splits match the last candidate that gains anything. Is the best gain so far updated too?"""

last_candidate = wrong.edit(BEST, "candidates[-1]")
"""Your splits match the last candidate, whatever its gain. Is the best so far updated, and returned?"""

first_candidate = wrong.edit(BEST, "candidates[0]")
"""Your splits match the first candidate, whatever its gain. Does the search return too early?"""

all_thresholds = wrong.edit(RULES, "candidate_splits(X[:, j], 'continuous')")
"""Your splits match treating unordered features as numbers. Each column's own kind decides its rules."""

single_codes_only = wrong.edit(
    RULES, f"[r for r in {RULES} if kind != 'unordered' or len(r) in (1, len(set(X[:, j])) - 1)]"
)
"""Your splits match trying only one code against the rest. The best set may have several on each side."""

set_given_to_isin = wrong.edit(MASK, f"np.isin(X[:, feature], rule) if isinstance(rule, set) else {MASK}")
"""Your splits match a search in which every set gains 0, as when np.isin is given a set and not a list."""

strict_comparison = strict("binary", "ordered", "continuous")
"""Your splits match thresholds at observed values that are scored with `<`. A rule sends `value <= rule`
left, so the split that you return is not the one that you scored."""

strict_on_discrete = strict("binary", "ordered")
"""Your splits match thresholds at observed values that are scored with `<`. A rule sends `value <= rule`
left, so the split that you return is not the one that you scored."""

strict_on_binary = strict("binary")
"""Your splits match thresholds at observed values that are scored with `<`. A rule sends `value <= rule`
left, so the split that you return is not the one that you scored."""

mean_threshold = wrong.edit(
    RULES, f"[X[:, j].mean()] if kind != 'unordered' and np.ptp(X[:, j]) else {RULES}"
)
"""Your thresholds match each column's mean. Every gap between neighbours is a candidate."""

median_threshold = wrong.edit(
    RULES, f"[np.median(X[:, j])] if kind != 'unordered' and np.ptp(X[:, j]) else {RULES}"
)
"""Your thresholds match each column's median. Every gap between neighbours is a candidate."""

skips_last_candidate = wrong.edit(RULES, f"{RULES}[:-1]")
"""Your splits match a search that leaves out each column's last candidate. Check where the loop ends."""

skips_first_candidate = wrong.edit(RULES, f"{RULES}[1:]")
"""Your splits match a search that leaves out each column's first candidate. Check where the loop starts."""

long_columns_thinned = wrong.edit(RULES, f"{RULES}[:: 2 if len({RULES}) > 32 else 1]")
"""Your splits match trying only every other candidate of a column that has many. Every one must be tried."""

fewest_errors = scored_by("w.max()")
"""Your splits match those that misclassify the least weight. The highest gain can lie elsewhere."""

gain_ratio = wrong.edit(GAIN, f"{GAIN} / entropy({MASK}, weights)")
"""Your splits match those with the highest gain ratio. They are compared by the plain gain."""

gini = scored_by("w @ w / w.sum()")
"""Your splits match those with the least Gini impurity. The highest information gain can lie elsewhere."""

sides_averaged = scored_by("-entropy(range(len(w)), w)")
"""Your splits match comparing the sides' entropies without their shares. A heavier side counts for more."""

rounded_gains = wrong.edit(GAIN, f"round({GAIN}, 2)")
"""Your splits match gains that were rounded before they were compared. A narrow lead is still a lead."""
