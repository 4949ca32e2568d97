"""Mistakes in weighted_error, vote_weight and reweight."""

from grader.authoring import Mistake

WRONG = "np.asarray(predicted) != np.asarray(y)"
SHARE = "weights[wrong].sum() / weights.sum()"
ALPHA = "0.5 * np.log((1 - error) / np.float64(error))"
FACTORS = "np.where(correct, np.exp(-alpha), np.exp(alpha))"
SCALED = f"scaled: Array = np.asarray(weights) * {FACTORS}"
NORMALISED = "scaled / scaled.sum()"


def in_error(id: str, explanation: str, old: str, new: str) -> Mistake:
    return Mistake("weighted_error", id, explanation, {old: new})


def in_alpha(id: str, explanation: str, new: str) -> Mistake:
    return Mistake("vote_weight", id, explanation, {ALPHA: new})


def in_update(id: str, explanation: str, old: str, new: str) -> Mistake:
    return Mistake("reweight", id, explanation, {old: new})


MISTAKES = [
    in_error(
        "unweighted",
        "Your values match the fraction of rows that are wrong, with every row counted alike. "
        "A row counts by its weight.",
        SHARE,
        "wrong.mean()",
    ),
    in_error(
        "counts_rows",
        "Your values match the number of wrong rows. The error is their share of the weight.",
        SHARE,
        "wrong.sum()",
    ),
    in_error(
        "total_assumed_one",
        "Your values match the weight of the wrong rows, not divided by the total. "
        "The weights need not sum to 1.",
        SHARE,
        "weights[wrong].sum()",
    ),
    in_error(
        "over_rows",
        "Your values match the weight of the wrong rows divided by the number of rows. "
        "Divide by the total weight.",
        SHARE,
        "weights[wrong].sum() / len(weights)",
    ),
    in_error(
        "count_over_weight",
        "Your values match the number of wrong rows over the total weight. "
        "The wrong rows count by their weights too.",
        SHARE,
        "wrong.sum() / weights.sum()",
    ),
    in_error(
        "accuracy",
        "Your values match the share of the weight that is classified correctly. The error is the rest.",
        WRONG,
        "np.asarray(predicted) == np.asarray(y)",
    ),
    in_error(
        "folded",
        "Your values match the smaller of the error and 1 - error. An error above 1/2 is returned as it is.",
        SHARE,
        "min(weights[wrong].sum(), weights[~wrong].sum()) / weights.sum()",
    ),
    in_error(
        "clipped",
        "Your values match the error held inside 0.01 to 0.99. "
        "An error of 0 or 1 must come out as just that.",
        SHARE,
        f"np.clip({SHARE}, 0.01, 0.99)",
    ),
    in_error(
        "rounded",
        "Your values match the error rounded to two decimals. Return it unrounded.",
        SHARE,
        f"round({SHARE}, 2)",
    ),
    in_error(
        "signs",
        "Your values match calling a row wrong when label times prediction is negative, "
        "which works only for +1 and -1. Ask whether the labels differ.",
        WRONG,
        "np.asarray(predicted) * np.asarray(y) < 0",
    ),
    in_error(
        "distance",
        "Your values match weighting each row by the distance between label and prediction. "
        "Labels are names: a row is either right or wrong.",
        SHARE,
        "weights @ np.abs(np.asarray(predicted) - y) / weights.sum()",
    ),
    in_error(
        "half_distance",
        "Your values match half the distance between label and prediction, "
        "which is 0 or 1 only for +1 and -1. Ask whether the labels differ.",
        SHARE,
        "weights @ np.abs(np.asarray(predicted) - y) / 2 / weights.sum()",
    ),
    in_error(
        "close_labels",
        "Your results match comparing labels as numbers within a tolerance. "
        "Labels, which may be strings or large integers, are the same only if they are equal.",
        WRONG,
        "~np.isclose(predicted, y)",
    ),
    in_error(
        "last_row_missed",
        "Your values match leaving the last row out of the wrong rows' weight. "
        "Check where your loop or slice ends.",
        SHARE,
        "weights[:-1][wrong[:-1]].sum() / weights.sum()",
    ),
    in_alpha(
        "no_half",
        "Your values are twice what they should be: they match the formula without its 1/2.",
        "np.log((1 - error) / error)",
    ),
    in_alpha(
        "log2",
        "Your values match a logarithm in base 2. Alpha uses the natural logarithm.",
        "0.5 * np.log2((1 - error) / error)",
    ),
    in_alpha(
        "log10",
        "Your values match a logarithm in base 10. Alpha uses the natural logarithm.",
        "0.5 * np.log10((1 - error) / error)",
    ),
    in_alpha(
        "inverted",
        "Your values have the wrong sign, as if the ratio were upside down. "
        "A small error should earn a large positive alpha.",
        "0.5 * np.log(error / (1 - error))",
    ),
    in_alpha(
        "no_log",
        "Your values match half of (1 - error) / error, with no logarithm taken.",
        "0.5 * (1 - error) / error",
    ),
    in_alpha(
        "divided_outside",
        "Your values match dividing by the error after taking the logarithm. "
        "The whole ratio belongs inside it.",
        "0.5 * np.log(1 - error) / error",
    ),
    in_alpha(
        "half_inside",
        "Your values match halving the ratio before the logarithm. The 1/2 multiplies the logarithm.",
        "np.log(0.5 * (1 - error) / error)",
    ),
    in_alpha(
        "one_over_error",
        "Your values match 1/2 ln(1 / error). The numerator is 1 - error.",
        "0.5 * np.log(1 / error)",
    ),
    in_alpha(
        "absolute",
        "Your values match the size of alpha without its sign. An error above 1/2 gives a negative alpha.",
        f"abs({ALPHA})",
    ),
    in_alpha(
        "never_negative",
        "Your values match the formula, except for 0 when the error is above 1/2. "
        "Alpha is negative there; stopping is a matter for fit.",
        f"np.maximum(0, {ALPHA})",
    ),
    in_alpha(
        "large_guard",
        "Your values match adding 0.001 to the error in the denominator. "
        "That is enough to move alpha; a guard may be at most 1e-5.",
        "0.5 * np.log((1 - error) / (error + 1e-3))",
    ),
    in_alpha(
        "rounded",
        "Your values match alpha rounded to two decimals. Return it unrounded.",
        f"round({ALPHA}, 2)",
    ),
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
]
