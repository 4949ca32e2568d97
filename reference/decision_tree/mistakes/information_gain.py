from grader.authoring import Catalogue

from ...shared.mistakes import CRASH

wrong = Catalogue("information_gain")

WHOLE = "entropy(y, weights)"
SHARE = "weights[side].sum() / weights.sum()"
SIDE = "entropy(y[side], weights[side])"
GAIN = "float(gain)"
ONE_SIDED = "(left.all() or not left.any())"
# Many students return 0 at once for an empty side, or raise a negative gain to 0, as well.
GUARD = {GAIN: f"0.0 if (gain < 0 or {ONE_SIDED}) and either(False, True) else {GAIN}"}

sides_summed = wrong.edit(GUARD | {SHARE: "1"})
"""Your values match subtracting both sides' entropies in full. Each counts by its share of the weight."""

sides_averaged = wrong.edit(GUARD | {SHARE: "0.5"})
"""Your values match the plain average of the two sides' entropies. A heavier side counts for more."""

shares_swapped = wrong.edit(GUARD | {SHARE: "weights[~side].sum() / weights.sum()"})
"""Your values match each side's entropy multiplied by the other side's share."""

shares_by_rows = wrong.edit(GUARD | {SHARE: "side.mean()"})
"""Your values match weighting each side's entropy by its share of the rows. Use its share of the weight."""

shares_not_divided = wrong.edit(GUARD | {SHARE: "weights[side].sum()"})
"""Your values match each side's entropy times its whole weight or row count. The shares must sum to 1."""

weight_over_rows = wrong.edit(GUARD | {SHARE: "weights[side].sum() / len(y)"})
"""Your values match a side's weight divided by the number of rows. The two shares must always sum to 1."""

total_taken_as_one = wrong.edit(GUARD | {"np.ones(len(y))": "np.ones(len(y)) / len(y)", "weights.sum()": "1"})
"""Your values match a side's weight used as its share. The weights may have any total, not only 1."""

entropies_unweighted = wrong.edit(GUARD | {WHOLE: "entropy(y)", SIDE: "entropy(y[side])"})
"""Your values match weighted shares with unweighted entropies. All three need their rows' weights."""

sides_unweighted = wrong.edit(GUARD | {SIDE: "entropy(y[side])"})
"""Your values match a weighted entropy for y but unweighted ones for the sides. They need weights too."""

whole_unweighted = wrong.edit(GUARD | {WHOLE: "entropy(y)"})
"""Your values match weighted sides subtracted from the unweighted entropy of y."""

remainder = wrong.edit(GAIN, f"float({WHOLE} - gain)")
"""Your values match the entropy left after the split. The gain is how far that is below the entropy of y."""

sides_added = wrong.edit(GUARD | {SIDE: f"-{SIDE}"})
"""Your values match the sides' entropies added to that of y. They are subtracted."""

missing_brackets = wrong.edit(GUARD | {SIDE: f"{SIDE} if side is left else -{SIDE}"})
"""Your values match subtracting the left side's term but adding the right's. Check brackets and signs."""

left_only = wrong.edit(GUARD | {"(left, ~left)": "[left]"})
"""Your values match subtracting the left side's term alone. Rows where the mask is False are a side too."""

left_twice = wrong.edit(GUARD | {SIDE: "entropy(y[left], weights[left])"})
"""Your values match the left side's entropy used for both sides."""

starts_from_one = wrong.edit(GUARD | {WHOLE: "1.0"})
"""Your values match subtracting from 1 bit. The entropy of y is 1 only for two equal classes."""

gain_ratio = wrong.edit(GAIN, "float(gain / (entropy(left, weights) or 1))")
"""Your values match the gain ratio: the gain over the entropy of the mask. The plain gain is asked for."""

empty_side_gains_all = wrong.edit(GAIN, f"{WHOLE} if {ONE_SIDED} else {GAIN}")
"""When a side is empty, you return the entropy of y. Such a split changes nothing, so it gains nothing."""

empty_side_crashes = wrong.edit(f"return {GAIN}", f"if {ONE_SIDED}: {CRASH}\nreturn {GAIN}")
"""Your code fails when a side is empty, and only then. An empty side has a share of 0."""

right_only = wrong.edit(GUARD | {"(left, ~left)": "[~left]"})
"""Your values match subtracting the right side's term alone. Rows where the mask is True are a side too."""

right_twice = wrong.edit(GUARD | {SIDE: "entropy(y[~left], weights[~left])"})
"""Your values match the right side's entropy used for both sides."""

weights_out_of_step = wrong.edit(GUARD | {SIDE: "entropy(y[side], weights[: side.sum()])"})
"""Your values match sides that read the first few weights, not their own. Apply the mask to them too."""
