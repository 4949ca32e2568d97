"""Mistakes in `information_gain`."""

from dataclasses import replace
from functools import partial

from grader.authoring import Mistake

from ...shared.mistakes import CRASH, DECIMALS, MAYBE

WHOLE = "gain = entropy(y, weights)"
SIDES = "for side in (left, ~left):"
SHARE = "share = weights[side].sum() / weights.sum()"
SIDE_ENTROPY = "entropy(y[side], weights[side])"
GAIN = "return float(gain)"
ONE_SIDED = "(left.all() or not left.any())"

mistake = partial(Mistake, "information_gain")

MISTAKES = [
    mistake(
        "sides_summed",
        "Your values match subtracting both sides' entropies in full. Each side counts only by its share of"
        " the weight.",
        {SHARE: "share = 1"},
    ),
    mistake(
        "sides_averaged",
        "Your values match the plain average of the two sides' entropies. A heavier side counts for more.",
        {SHARE: "share = 0.5"},
    ),
    mistake(
        "shares_swapped",
        "Your values match each side's entropy multiplied by the other side's share.",
        {SHARE: "share = weights[~side].sum() / weights.sum()"},
    ),
    mistake(
        "shares_by_rows",
        "Your values match weighted entropies combined by each side's share of the rows. Use its share of"
        " the weight.",
        {SHARE: "share = side.mean()"},
    ),
    mistake(
        "shares_not_divided",
        "Your values match each side's entropy multiplied by its whole weight or row count. The two shares"
        " must sum to 1.",
        {SHARE: "share = weights[side].sum()"},
    ),
    mistake(
        "weight_over_rows",
        "Your values match a side's weight divided by the number of rows. The two shares must sum to 1,"
        " whatever the weights add up to.",
        {SHARE: "share = weights[side].sum() / len(y)"},
    ),
    mistake(
        "total_taken_as_one",
        "Your values match a side's weight used as its share, which is right only when the weights sum to"
        " 1. They may have any total.",
        {
            "y, left, weights = np": "divisor = len(y) if weights is None else 1\n    y, left, weights = np",
            SHARE: "share = weights[side].sum() / divisor",
        },
    ),
    mistake(
        "ignores_weights",
        "Your values match the gain with every row counted once. The weights count in all three entropies"
        " and in both shares.",
        {"dtype=bool), _weights_or_ones(y, weights)": "dtype=bool), np.ones(len(y))"},
    ),
    mistake(
        "entropies_unweighted",
        "Your values match weighted shares with unweighted entropies. All three entropies need their rows'"
        " weights.",
        {WHOLE: "gain = entropy(y)", SIDE_ENTROPY: "entropy(y[side])"},
    ),
    mistake(
        "sides_unweighted",
        "Your values match a weighted entropy for y but unweighted ones for the sides. Each side needs its"
        " own rows' weights.",
        {SIDE_ENTROPY: "entropy(y[side])"},
    ),
    mistake(
        "whole_unweighted",
        "Your values match weighted sides subtracted from the unweighted entropy of y.",
        {WHOLE: "gain = entropy(y)"},
    ),
    mistake(
        "remainder",
        "Your values match the entropy that is left after the split. The gain is how far that lies below"
        " the entropy of y.",
        {GAIN: "return float(entropy(y, weights) - gain)"},
    ),
    mistake(
        "reversed",
        "Your values are the right size but negative. The gain is the entropy before the split, less the"
        " entropy after it.",
        {GAIN: "return -float(gain)"},
    ),
    mistake(
        "sides_added",
        "Your values match the sides' entropies added to that of y. They are subtracted.",
        {"gain -= share": "gain += share"},
    ),
    mistake(
        "missing_brackets",
        "Your values match subtracting the left side's term but adding the right side's. Check the brackets"
        " and signs.",
        {"gain -= share": "gain -= (1 if side is left else -1) * share"},
    ),
    mistake(
        "left_only",
        "Your values match subtracting the left side's term alone. The rows where the mask is False are a"
        " side too.",
        {SIDES: "for side in (left,):"},
    ),
    mistake(
        "left_twice",
        "Your values match the left side's entropy used for both sides.",
        {SIDE_ENTROPY: "entropy(y[left], weights[left])"},
    ),
    mistake(
        "starts_from_one",
        "Your values match subtracting from 1 bit. The entropy of y is 1 only for two equal classes.",
        {WHOLE: "gain = 1.0"},
    ),
    mistake(
        "gain_ratio",
        "Your values match the gain ratio, in which the gain is divided by the entropy of the mask. The"
        " plain gain is asked for.",
        {GAIN: "return float(gain / (entropy(left, weights) or 1))"},
    ),
    mistake(
        "empty_side_gains_all",
        "When a side is empty, you return the entropy of y. Such a split changes nothing, so it gains "
        "nothing.",
        {GAIN: f"return entropy(y, weights) if {ONE_SIDED} else float(gain)"},
    ),
    mistake(
        "empty_side_crashes",
        "Your code fails when a side is empty, and only then. An empty side has a share of 0.",
        {WHOLE: f"if {ONE_SIDED}: {CRASH}\n    {WHOLE}"},
    ),
    mistake(
        "right_only",
        "Your values match subtracting the right side's term alone. The rows where the mask is True are a "
        "side too.",
        {SIDES: "for side in (~left,):"},
    ),
    mistake(
        "right_twice",
        "Your values match the right side's entropy used for both sides.",
        {SIDE_ENTROPY: "entropy(y[~left], weights[~left])"},
    ),
    mistake(
        "weights_out_of_step",
        "Your values match sides that read the first few weights, not those of their own rows. Apply the "
        "mask to the weights too.",
        {SIDE_ENTROPY: "entropy(y[side], weights[: side.sum()])"},
    ),
    mistake(
        "rounded",
        "Your values match the gain rounded to a few decimals. Return it unrounded: close gains must be "
        "told apart.",
        {GAIN: f"return round(float(gain), {DECIMALS})"},
    ),
]


def guarded(known: Mistake) -> Mistake:
    """Many students return 0 at once for an empty side, or raise a negative gain to 0, as well."""
    if GAIN in known.edits or known.id == "empty_side_crashes":
        return known
    is_zeroed = f"(gain < 0 or {ONE_SIDED}) and {MAYBE}"
    return replace(known, edits={**known.edits, GAIN: f"return 0.0 if {is_zeroed} else float(gain)"})


MISTAKES = [guarded(known) for known in MISTAKES]
