"""Mistakes in `candidate_splits`."""

from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import MAYBE, any_of

IS_UNORDERED = 'if kind == "unordered":'
OTHERS = "others = distinct[1:]"
SIZES = "range(1, len(distinct))"
SETS = f"[set(chosen) for size in {SIZES} for chosen in combinations(others, size)]"
MIDPOINT = "(low + high) / 2"
PAIRS = "pairwise(distinct)]"
THRESHOLDS = f"[{MIDPOINT} for low, high in {PAIRS}"

mistake = partial(Mistake, "candidate_splits")

MISTAKES = [
    mistake(
        "includes_largest",
        "Your thresholds match one for every distinct value. With `value <= rule`, the largest value sends"
        " every row left, so it is no split.",
        {THRESHOLDS: "distinct"},
    ),
    mistake(
        "upper_neighbours",
        "Your thresholds match the higher value of each pair, which would suit `value < rule`. With `value"
        " <= rule`, a threshold must lie below the higher neighbour.",
        {MIDPOINT: "high"},
    ),
    mistake(
        "last_threshold_missing",
        "Your thresholds lack the one between the two largest values. Check where the loop ends.",
        {PAIRS: "pairwise(distinct[:-1])]"},
    ),
    mistake(
        "first_threshold_missing",
        "Your thresholds lack the one between the two smallest values. Check where the loop starts.",
        {PAIRS: "pairwise(distinct[1:])]"},
    ),
    mistake(
        "repeats_kept",
        "Your thresholds match one for each pair of sorted rows, equal values included. Only distinct"
        " values are neighbours.",
        {PAIRS: "pairwise(np.sort(values).tolist())]"},
    ),
    mistake(
        "not_sorted",
        "Your thresholds match midpoints of the distinct values in the order in which they come. Neighbours"
        " are next to each other by size.",
        {PAIRS: "pairwise(dict.fromkeys(np.asarray(values).tolist()))]"},
    ),
    mistake(
        "order_of_a_set",
        "Your thresholds match midpoints of the values in the order in which a Python set holds them. A set"
        " is not sorted.",
        {PAIRS: "pairwise(set(np.asarray(values).tolist()))]"},
    ),
    mistake(
        "unsorted_values",
        "Your thresholds match all the distinct values but one, which is not always the largest. Are they "
        "sorted before the last is dropped?",
        {THRESHOLDS: f"list({any_of('dict.fromkeys', 'set')}(np.asarray(values).tolist()))[:-1]"},
    ),
    mistake(
        "neighbouring_rows",
        "Your thresholds match midpoints of consecutive rows, in the order given. Sort the values and drop "
        "the repeats first.",
        {PAIRS: "pairwise(np.asarray(values).tolist())]"},
    ),
    mistake(
        "repeats_as_thresholds",
        "Your thresholds match the distinct midpoints of the sorted rows, so a repeated value is a "
        "threshold as well. Only distinct values are neighbours.",
        {THRESHOLDS: f"list({{{MIDPOINT} for low, high in pairwise(sorted(values))}})"},
    ),
    mistake(
        "close_values_merged",
        "Your thresholds match treating close values as one, as rounding them or a tolerance does. Any two "
        "distinct values can be parted.",
        {
            THRESHOLDS: f"[{MIDPOINT} for gap in [{any_of(1e-2, 1e-3, 1e-4, 1e-6)}]"
            " for low, high in pairwise(distinct) if high - low > gap]"
        },
    ),
    mistake(
        "values_cut_to_integers",
        "Your thresholds match values that were cut to whole numbers first. A continuous feature has "
        "fractions.",
        {PAIRS: "pairwise(sorted({int(value) for value in distinct}))]"},
    ),
    mistake(
        "half_the_gap",
        "Your thresholds match half the distance between neighbours, which is not a point between them.",
        {MIDPOINT: "(high - low) / 2"},
    ),
    mistake(
        "missing_brackets",
        "Your thresholds match the lower neighbour plus half the higher. Check the brackets.",
        {MIDPOINT: "low + high / 2"},
    ),
    mistake(
        "floor_division",
        "Your thresholds match midpoints rounded down to whole numbers, as `//` gives. Neighbours can be"
        " less than 1 apart.",
        {MIDPOINT: "(low + high) // 2"},
    ),
    mistake(
        "half_above",
        "Your thresholds match the lower neighbour plus 0.5, which passes the higher one when values are"
        " close.",
        {MIDPOINT: "low + 0.5"},
    ),
    mistake(
        "rounded",
        "Your thresholds match midpoints rounded to a few decimals, which no longer lie between very close"
        " values.",
        {THRESHOLDS: f"np.round({THRESHOLDS}, {any_of(6, 4, 3, 2, 1)}).tolist()"},
    ),
    mistake(
        "even_grid",
        "Your thresholds match evenly spaced points between the smallest and largest value. The values need"
        " not be evenly spaced.",
        {THRESHOLDS: "np.linspace(distinct[0], distinct[-1], len(distinct))[:-1].tolist()"},
    ),
    mistake(
        "binary_is_half",
        "For a binary feature your answer is the same threshold whatever the values. They need not be 0 and"
        " 1, and both need not occur.",
        {THRESHOLDS: f'[0.5] * (len(distinct) > 1 or not {MAYBE}) if kind == "binary" else {THRESHOLDS}'},
    ),
    mistake(
        "every_whole_number",
        "For ordered and binary features your thresholds match one for each whole number in the range. A"
        " code that does not occur adds no split.",
        {PAIRS: 'pairwise(distinct if kind == "continuous" else np.arange(distinct[0], distinct[-1] + 1))]'},
    ),
    mistake(
        "unordered_thresholded",
        "For an unordered feature you give thresholds. Its codes have no order, so its rules are sets.",
        {IS_UNORDERED: "if False:"},
    ),
    mistake(
        "ordered_as_sets",
        "For ordered and binary features you give sets. Only an unordered feature takes sets.",
        {IS_UNORDERED: 'if kind != "continuous":'},
    ),
    mistake(
        "binary_as_set",
        "For a binary feature you give a set. Only an unordered feature takes sets.",
        {IS_UNORDERED: 'if kind in ("unordered", "binary"):'},
    ),
    mistake(
        "only_ordered_as_sets",
        "For an ordered feature you give sets. Only an unordered feature takes sets.",
        {IS_UNORDERED: 'if kind in ("unordered", "ordered"):'},
    ),
    mistake(
        "one_against_the_rest",
        "Your sets match one for each single code. With four or more codes there are also splits with"
        " several on each side, and two codes make just one split.",
        {SETS: f"[{{code}} for code in distinct[len(distinct) < 3 and (len(distinct) < 2) != {MAYBE} :]]"},
    ),
    mistake(
        "with_complements",
        "Your list has every split twice, as a set and as its complement. Keep one of each pair.",
        {OTHERS: "others = distinct"},
    ),
    mistake(
        "halves_twice",
        "With an even number of codes, your list has each split into equal halves twice: a set and its"
        " complement are one split.",
        {OTHERS: "others = distinct", SIZES: "range(1, len(distinct) // 2 + 1)"},
    ),
    mistake(
        "halves_missing",
        "With an even number of codes, your list lacks the splits into two equal halves.",
        {OTHERS: "others = distinct", SIZES: "range(1, (len(distinct) + 1) // 2)"},
    ),
    mistake(
        "with_empty_side",
        "Your list has one set too many: one that puts every code on the same side. Both sides must be"
        " non-empty.",
        {SIZES: "range(len(distinct))"},
    ),
    mistake(
        "whole_power_set",
        "Your list matches every subset of the codes. That counts each split twice, and includes two that"
        " leave a side empty.",
        {OTHERS: "others = distinct", SIZES: "range(len(distinct) + 1)"},
    ),
    mistake(
        "sequences_for_sets",
        "Your groups of codes are right, but they are lists or tuples. A rule for an unordered feature is a"
        " set or frozenset.",
        {"set(chosen)": "chosen"},
    ),
    mistake(
        "prefixes",
        "Your sets match the first few codes in sorted order against the rest, as if the codes were"
        " ordered. Any group of codes may go left.",
        {SETS: f"[set(distinct[:size]) for size in {SIZES}]"},
    ),
    mistake(
        "positions_for_codes",
        "Your sets match the positions 0, 1, 2 and so on, not the codes that occur. Codes need not start at "
        "0 or be consecutive.",
        {OTHERS: f"others = {any_of('range(1, len(distinct))', 'range(len(distinct) - 1)')}"},
    ),
    mistake(
        "one_set_missing",
        "For an unordered feature, your list lacks one split: the smallest or the largest code alone "
        "against the rest. Check the bounds of your loop.",
        {
            SETS: f"[rule for lone in [{any_of('{distinct[0]}', '{distinct[-1]}')}] for rule in {SETS}"
            " if lone not in (rule, set(distinct) - rule)]"
        },
    ),
]
