from grader.authoring import Catalogue

wrong = Catalogue("candidate_splits")

IS_UNORDERED = "kind == 'unordered'"
OTHERS = "distinct[1:]"
SIZES = "range(1, len(distinct))"
SETS = f"[set(chosen) for size in {SIZES} for chosen in combinations(others, size)]"
MIDPOINT = "(low + high) / 2"
PAIRS = "pairwise(distinct)"
THRESHOLDS = f"[{MIDPOINT} for low, high in {PAIRS}]"

includes_largest = wrong.edit(THRESHOLDS, "distinct")
"""Your thresholds match one for every distinct value. With `value <= rule`, the largest value sends every row
left, so it is no split."""

upper_neighbours = wrong.edit(MIDPOINT, "high")
"""Your thresholds match the higher value of each pair, which would suit `value < rule`. With `value <= rule`,
a threshold must lie below the higher neighbour."""

last_threshold_missing = wrong.edit(PAIRS, "pairwise(distinct[:-1])")
"""Your thresholds lack the one between the two largest values. Check where the loop ends."""

first_threshold_missing = wrong.edit(PAIRS, "pairwise(distinct[1:])")
"""Your thresholds lack the one between the two smallest values. Check where the loop starts."""

repeats_kept = wrong.edit(PAIRS, "pairwise(np.sort(values).tolist())")
"""Your thresholds match one for each pair of sorted rows, even equal ones. Drop the repeats first."""

not_sorted = wrong.edit(PAIRS, "pairwise(dict.fromkeys(np.asarray(values).tolist()))")
"""Your thresholds match midpoints of the distinct values in the order in which they come. Neighbours are next
to each other by size."""

order_of_a_set = wrong.edit(PAIRS, "pairwise(set(np.asarray(values).tolist()))")
"""Your thresholds match midpoints of the values in the order of a Python set. A set is not sorted."""

unsorted_values = wrong.edit(THRESHOLDS, "list(either(dict.fromkeys, set)(np.asarray(values).tolist()))[:-1]")
"""Your thresholds match all the distinct values but one, which is not always the largest. Are they sorted
before the last is dropped?"""

neighbouring_rows = wrong.edit(PAIRS, "pairwise(np.asarray(values).tolist())")
"""Your thresholds match midpoints of consecutive rows, as given. Sort the values and drop repeats first."""

repeats_as_thresholds = wrong.edit(
    THRESHOLDS, "list({(low + high) / 2 for low, high in pairwise(sorted(values))})"
)
"""Your thresholds match the distinct midpoints of the sorted rows, so a repeated value is a threshold as
well. Only distinct values are neighbours."""

close_values_merged = wrong.edit(
    PAIRS, f"[(a, b) for a, b in {PAIRS} if b - a > either(1e-2, 1e-3, 1e-4, 1e-6)]"
)
"""Your thresholds match treating close values as one, as rounding does. Any two values can be parted."""

values_cut_to_integers = wrong.edit(PAIRS, "pairwise(sorted({int(value) for value in distinct}))")
"""Your thresholds match values that were cut to whole numbers first. A continuous feature has fractions."""

half_the_gap = wrong.edit("low + high", "high - low")
"""Your thresholds match half the distance between neighbours, which is not a point between them."""

missing_brackets = wrong.edit(MIDPOINT, "low + high / 2")
"""Your thresholds match the lower neighbour plus half the higher. Check the brackets."""

floor_division = wrong.edit(MIDPOINT, "(low + high) // 2")
"""Your thresholds match midpoints rounded down, as `//` gives. Neighbours can be less than 1 apart."""

half_above = wrong.edit(MIDPOINT, "low + 0.5")
"""Your thresholds match the lower neighbour plus 0.5, which passes the higher one when values are close."""

rounded = wrong.edit(THRESHOLDS, f"np.round({THRESHOLDS}, either(6, 4, 3, 2, 1)).tolist()")
"""Your thresholds match rounded midpoints, which no longer lie between very close values."""

even_grid = wrong.edit(THRESHOLDS, "np.linspace(distinct[0], distinct[-1], len(distinct))[:-1].tolist()")
"""Your thresholds match evenly spaced points over the range. The values need not be evenly spaced."""

binary_is_half = wrong.edit(
    THRESHOLDS, f"[0.5] * either(1, len(distinct) > 1) if kind == 'binary' else {THRESHOLDS}"
)
"""For a binary feature your answer is the same threshold whatever the values. They need not be 0 and 1, and
both need not occur."""

every_whole_number = wrong.edit(
    PAIRS, f"{PAIRS} if kind == 'continuous' else pairwise(np.arange(distinct[0], distinct[-1] + 1))"
)
"""For ordered and binary features your thresholds match one for each whole number in the range. A code that
does not occur adds no split."""

unordered_thresholded = wrong.edit(IS_UNORDERED, "False")
"""For an unordered feature you give thresholds. Its codes have no order, so its rules are sets."""

ordered_as_sets = wrong.edit(IS_UNORDERED, "kind != 'continuous'")
"""For ordered and binary features you give sets. Only an unordered feature takes sets."""

binary_as_set = wrong.edit(IS_UNORDERED, "kind in ('unordered', 'binary')")
"""For a binary feature you give a set. Only an unordered feature takes sets."""

only_ordered_as_sets = wrong.edit(IS_UNORDERED, "kind in ('unordered', 'ordered')")
"""For an ordered feature you give sets. Only an unordered feature takes sets."""

one_against_the_rest = wrong.edit(SETS, "[{code} for code in distinct[len(distinct) == either(1, 2) :]]")
"""Your sets match one for each single code. With four or more codes there are also splits with several on
each side, and two codes make just one split."""

with_complements = wrong.edit(OTHERS, "distinct")
"""Your list has every split twice, as a set and as its complement. Keep one of each pair."""

halves_twice = wrong.edit({OTHERS: "distinct", SIZES: "range(1, len(distinct) // 2 + 1)"})
"""With an even number of codes, you list each split into equal halves twice: as a set and its complement."""

halves_missing = wrong.edit({OTHERS: "distinct", SIZES: "range(1, (len(distinct) + 1) // 2)"})
"""With an even number of codes, your list lacks the splits into two equal halves."""

with_empty_side = wrong.edit(SIZES, "range(len(distinct))")
"""Your list has one set too many: one that puts every code on the same side. Both sides must be non-empty."""

whole_power_set = wrong.edit({OTHERS: "distinct", SIZES: "range(len(distinct) + 1)"})
"""Your list matches every subset of the codes. That has each split twice, and two with an empty side."""

sequences_for_sets = wrong.edit("set(chosen)", "chosen")
"""Your groups of codes are right, but they are lists or tuples. Such a rule is a set or frozenset."""

prefixes = wrong.edit(SETS, f"[set(distinct[:size]) for size in {SIZES}]")
"""Your sets match the first few codes in sorted order against the rest, as if the codes were ordered. Any
group of codes may go left."""

positions_for_codes = wrong.edit(OTHERS, f"either({SIZES}, range(len(distinct) - 1))")
"""Your sets match the positions 0, 1, 2 and so on, not the codes that occur. Codes may have gaps."""

one_set_missing = wrong.edit(
    SETS, f"[rule for rule in {SETS} if {{distinct[either(0, -1)]}} not in (rule, set(distinct) - rule)]"
)
"""For an unordered feature, your list lacks one split: the smallest or the largest code alone against the
rest. Check the bounds of your loop."""
