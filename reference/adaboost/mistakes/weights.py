"""Mistakes in reweight."""

from grader.authoring import Mistake

from ...shared.mistakes import DECIMALS

FACTORS = "np.where(correct, np.exp(-alpha), np.exp(alpha))"
SCALED = f"scaled: Array = np.asarray(weights) * {FACTORS}"
NORMALISED = "scaled / scaled.sum()"


def in_update(id: str, explanation: str, old: str, new: str) -> Mistake:
    return Mistake("reweight", id, explanation, {old: new})


MISTAKES = [
    in_update(
        "signs_swapped",
        "Your weights match raising the correct rows and lowering the wrong ones. "
        "For a positive alpha it is the wrong rows that gain.",
        FACTORS,
        "np.where(correct, np.exp(alpha), np.exp(-alpha))",
    ),
    in_update(
        "one_side_only",
        "Your weights match changing only one group of rows, or both by half of alpha. "
        "Wrong rows take e^alpha and correct rows e^-alpha.",
        FACTORS,
        "np.where(correct, 1.0, np.exp(alpha))",
    ),
    in_update(
        "alpha_doubled",
        "Your weights match exponents of twice alpha. Wrong rows take e^alpha and correct rows e^-alpha.",
        FACTORS,
        f"{FACTORS} ** 2",
    ),
    in_update(
        "same_factor",
        "Your weights match multiplying every row by the same factor, which normalising undoes. "
        "Correct and wrong rows need different ones.",
        FACTORS,
        "np.exp(alpha)",
    ),
    in_update(
        "old_weights_dropped",
        "Your weights match the factors alone, normalised. Each factor multiplies the row's present weight.",
        SCALED,
        f"scaled = {FACTORS}",
    ),
    in_update(
        "added",
        "Your weights match adding each factor to the old weight. It should multiply it.",
        SCALED,
        f"scaled = np.asarray(weights) + {FACTORS}",
    ),
    in_update(
        "weight_in_exponent",
        "Your weights match e raised to the weight times alpha. The weight stays outside the exponential.",
        SCALED,
        "scaled = np.exp(np.asarray(weights) * np.where(correct, -alpha, alpha))",
    ),
    in_update(
        "base_two",
        "Your weights match powers of 2 where powers of e are asked for.",
        FACTORS,
        "np.where(correct, 2.0**-alpha, 2.0**alpha)",
    ),
    in_update(
        "no_exponential",
        "Your weights match factors of 1 - alpha and 1 + alpha. Alpha belongs in the exponent of e.",
        FACTORS,
        "np.where(correct, 1 - alpha, 1 + alpha)",
    ),
    in_update(
        "absolute_alpha",
        "Your weights match using the size of alpha without its sign. "
        "With a negative alpha the correct rows gain.",
        FACTORS,
        "np.exp(np.where(correct, -abs(alpha), abs(alpha)))",
    ),
    in_update(
        "halves",
        "Your weights match giving half of the total to the wrong rows, whatever alpha is. "
        "That is right only for the alpha of this very error; use the one given.",
        FACTORS,
        "1 / np.where(correct, np.dot(weights, correct), np.dot(weights, np.logical_not(correct)))",
    ),
    in_update(
        "not_normalised",
        "Your weights match the products before they are normalised. They must sum to 1.",
        NORMALISED,
        "scaled",
    ),
    in_update(
        "old_total",
        "Your weights match dividing by the total of the old weights. Divide by the total after multiplying.",
        NORMALISED,
        "scaled / np.sum(weights)",
    ),
    in_update(
        "total_kept",
        "Your weights match keeping the total that came in. The result sums to 1, whatever that was.",
        NORMALISED,
        "scaled / scaled.sum() * np.sum(weights)",
    ),
    in_update(
        "over_rows",
        "Your weights match dividing the products by the number of rows. Divide by their sum.",
        NORMALISED,
        "scaled / len(scaled)",
    ),
    in_update(
        "over_largest",
        "Your weights match dividing by the largest product. It is their sum that must be 1.",
        NORMALISED,
        "scaled / scaled.max()",
    ),
    in_update(
        "unit_length",
        "Your weights match scaling to a Euclidean length of 1. It is their sum that must be 1.",
        NORMALISED,
        "scaled / np.linalg.norm(scaled)",
    ),
    in_update(
        "total_while_dividing",
        "Your weights match dividing one at a time by a sum that is taken afresh after each change. "
        "Take the sum once, first.",
        f"return np.asarray({NORMALISED})",
        "for row in range(len(scaled)):\n        scaled[row] /= scaled.sum()\n    return scaled",
    ),
    in_update(
        "rounded",
        "Your weights match the right ones rounded to a few decimals, which spoils the light rows.",
        NORMALISED,
        f"np.round({NORMALISED}, {DECIMALS})",
    ),
]
